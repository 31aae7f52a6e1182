"""Coverage by Prolog query and by columns give the same outcomes on random programs and clauses."""

import random
from itertools import product

import numpy as np
import pytest

from ilp import Background, Task
from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.logic.clauses import Clause
from ilp.logic.goals import negation
from ilp.logic.printer import format_clause
from ilp.logic.terms import Predicate, Real, Struct, Var
from ilp.relations.columns import ColumnCoverage
from ilp.relations.query import QueryCoverage

VALUES = [0, 1, 2, 3, Real(2.0), Real(2.5), "a", "Ann Lee", (), (1, "a")]
TABLES = {"p": 1, "q": 2, "r": 2, "s": 3}
RULES = """
joined(X, Z) :- q(X, Y), r(Y, Z).
either(X) :- p(X) ; s(X, _, _).
absent(X) :- \\+ p(X).
first(X, Y) :- q(X, Y), !.
apart(X, Y) :- X \\== Y, r(X, Y).
next(X, Y) :- Y is X + 1.
parts([H|T], H, T).
:- table reach/2.
reach(X, Y) :- q(X, Y).
reach(X, Y) :- reach(X, Z), q(Z, Y).
"""
CALLS = TABLES | {"joined": 2, "either": 1, "absent": 1, "first": 2, "apart": 2, "next": 2, "parts": 3}
CALLS |= {"reach": 2, "t": 2}


def random_task(rng, values):
    def rows(arity, count):
        return [tuple(rng.choices(values, k=arity)) for _ in range(count)]

    facts = {Predicate(name, arity): rows(arity, 3 * arity * arity) for name, arity in TABLES.items()}
    pos = set(rows(2, 20))
    pairs = list(product(values, repeat=2))
    return Task(
        "t/2", Background(facts, RULES), [p for p in pairs if p in pos], [p for p in pairs if p not in pos]
    )


def random_goal(rng, bound, values):
    def old():
        return rng.choice(values) if rng.random() < 0.15 else rng.choice(bound)

    kind = rng.random()
    if kind < 0.15:
        return Struct(rng.choice(["=", "\\="]), (old(), old()))
    if kind < 0.27:
        return Struct(rng.choice(["<", "=<", ">", ">="]), (rng.choice(bound), old()))
    name = rng.choice(list(CALLS))
    new = [Var(max(variable.id for variable in bound) + rng.randint(1, 2)) for _ in range(CALLS[name])]
    args = tuple(fresh if rng.random() < 0.35 else old() for fresh in new)
    bound += [arg for arg in args if isinstance(arg, Var) and arg not in bound]
    return Struct(name, args)


def random_clause(rng, values):
    x, y = Var(0), Var(1)
    head = rng.choice([(x, y)] * 6 + [(x, x), (x, rng.choice(values))])
    bound, body = [arg for arg in head if isinstance(arg, Var)], []
    for _ in range(rng.randint(0, 4)):
        if rng.random() < 0.3:
            inner = list(bound)
            body.append(negation(*(random_goal(rng, inner, values) for _ in range(rng.randint(1, 2)))))
        else:
            body.append(random_goal(rng, bound, values))
    return Clause(Struct("t", head), tuple(body))


@pytest.mark.parametrize("seed", range(6))
def test_routes_agree(seed):
    rng = random.Random(seed)
    values = VALUES if seed % 2 else VALUES[:6]
    task = random_task(rng, values)
    clauses = [random_clause(rng, values) for _ in range(250)]
    examples = np.concatenate([task.pos.ids, task.neg.ids])
    with task.background:
        by_query = QueryCoverage(task).outcomes(clauses, examples)
        by_columns = ColumnCoverage(task).outcomes(clauses, examples)
    differing = np.flatnonzero((by_query != by_columns).any(axis=1))
    assert [format_clause(clauses[number]) for number in differing] == []
    assert set(np.unique(by_query)) == {FAILED, PROVED, STUCK}
