"""Joins derive bottom-up just what Prolog proves, or decline."""

import random
from itertools import product

import numpy as np
import pytest

import ilp
from ilp.evaluation.counting import consult
from ilp.evaluation.least_model import derived_by_clause
from ilp.logic.rows import among
from ilp.program.emit import emit
from ilp.program.program import Program
from ilp.relations.sources import Relations

PAIRS = list(product(range(12), repeat=2))
PLENTY = 10**8


@pytest.fixture(scope="module")
def task():
    rng = random.Random(0)
    facts = {"e": rng.sample(PAIRS, 16), "f": rng.sample(PAIRS, 16), "odd/1": range(1, 12, 2)}
    with ilp.Background(facts) as background:
        yield ilp.Task("t/2", background, PAIRS)


def program_of(task, rules, *, tabled=True):
    clauses = tuple(task.background.engine.parse(rules))
    defined = frozenset(clause.head.predicate for clause in clauses)
    return Program((task.target,), clauses, tabled=defined if tabled else frozenset())


def random_clause(rng, name, tables, *, recurs):
    names = rng.choices(tables, k=rng.randint(1, 2)) + [name] * recurs
    rng.shuffle(names)
    chain = ["A", *"CD"[: len(names) - 1], "B"]
    body = [f"{each}({','.join(rng.sample(chain[n : n + 2], 2))})" for n, each in enumerate(names)]
    x, y = rng.sample(chain, 2)
    tests = [f"{x} \\= {y}", f"odd({x})", f"\\+ {rng.choice(tables)}({x},_)", f"\\+ (e({x},Z), f(Z,{y}))"]
    head = rng.choice(["A,B", "A,B", "A,B", "A,A", "3,B"])
    return f"{name}({head}) :- {', '.join(body + rng.sample(tests, rng.randint(0, 1)))}.\n"


@pytest.mark.parametrize("seed", range(40))
def test_each_clause_derives_what_prolog_proves_with_it(task, seed):
    rng = random.Random(seed)
    rules = "".join(
        random_clause(rng, name, tables, recurs=recurs)
        for name, tables in (("t", ["e", "f", "h"]), ("h", ["e", "f"]))
        for recurs in (False, True, rng.random() < 0.5)
    )
    program = program_of(task, rules)
    derived = derived_by_clause(program, Relations(task), PLENTY)
    with consult(task.background.engine, emit(program, task.background), task.target) as consulted:
        proofs = consulted.proofs(task.pos.ids)
    for number, tuples in enumerate(derived):
        proved = proofs.rows[proofs.clauses == number]
        assert np.flatnonzero(among(task.pos.ids, tuples)).tolist() == proved.tolist()


@pytest.mark.parametrize(
    "rules",
    [
        "t(A,B) :- e(A,B), A > B.",
        "t(A,_) :- odd(A).",
        "t(A,B) :- \\+ odd(A), e(A,B).",
        "t(A,B) :- e(A,B), !.",
        "t(A,g(B)) :- e(A,B).",
        "t(A,B) :- e(A,B), \\+ t(B,A).",
        "t(A,B) :- e(A,B).\nt(A,B) :- t(A,C), t(C,B).",
        "t(A,B) :- h(A,B).\nh(A,B) :- e(A,C), t(C,B).",
    ],
)
def test_other_programs_are_left_to_prolog(task, rules):
    assert derived_by_clause(program_of(task, rules), Relations(task), PLENTY) is None


def test_a_recursion_that_may_loop_or_costs_too_much_is_left_to_prolog(task):
    rules = "t(A,B) :- e(A,B).\nt(A,B) :- e(A,C), t(C,B)."
    assert derived_by_clause(program_of(task, rules), Relations(task), PLENTY) is not None
    assert derived_by_clause(program_of(task, rules, tabled=False), Relations(task), PLENTY) is None
    assert derived_by_clause(program_of(task, rules), Relations(task), 1_000) is None
