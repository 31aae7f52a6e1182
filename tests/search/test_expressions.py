"""Whatever an expression computes in Python, its clauses compute in Prolog, and nothing else."""

import random
from itertools import product

import pytest

import ilp
from ilp.logic.printer import format_clause, format_term
from ilp.logic.terms import String, Struct
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.search.synthesis import loops, schemes
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import Expression, Lambda
from ilp.search.synthesis.guards import guards_of
from ilp.search.synthesis.operations import CASES, GREATER, IN_FRONT, KNOWN, PLUS, Item, constant
from ilp.search.synthesis.toolbox import Toolbox
from ilp.search.synthesis.writing import ClauseWriter, Helpers
from ilp.task.inference import infer_language
from ilp.work.events import Run
from ilp.work.meter import Meter

LISTS = ((), (4,), (3, 3), (1, 5, 2, 2), (7, 0, 6, 1, 9), (2, 8, 8, 0, 3, 5))
TEXTS = ("ab cd", "R2-D2 & co", "", "x", "It's 10.30", "é à l'Œil")


@pytest.fixture
def problem(write):
    task = ilp.load(write("task.pl", "pos(f('a b',b)).\npos(f('c d',d)).\neven(N) :- 0 is N mod 2.\n"))
    with task.background:
        yield Problem(task, infer_language(task), Options())


def disagreements(problem, given, expressions, swipl):
    """The goals whose answers are not just the expression's value."""
    helpers, lines = Helpers(problem), []
    for number, expression in enumerate(expressions):
        clause = ClauseWriter(helpers)
        head = Struct(f"e{number}", (clause.bind(given, clause.fresh()), clause.term(expression)))
        lines.append(format_clause(clause.finished(head)))
        for row, (term, value) in enumerate(zip(given.values, expression.values, strict=True)):
            if not expression.stuck >> row & 1:
                answers = format_term(() if value is None else (value,))
                lines.append(f"check(e{number}({format_term(term)},X),X,{answers}).")
    lines += (format_clause(clause) for each in helpers.inventions.values() for clause in each.clauses)
    wrong = "wrong(G) :- check(G,X,Right), findall(X,G,Found), Found \\== Right."
    header = [":- encoding(utf8).", ":- discontiguous check/3.", "even(N) :- 0 is N mod 2."]
    return swipl.answers("wrong(_)", "\n".join([*header, *lines, wrong]))


def test_each_scheme(swipl):
    rng = random.Random(0)

    def drawn(sort):
        if sort in (schemes.ANY_LIST, schemes.NUMBERS):
            return tuple(rng.randrange(4) for _ in range(rng.randrange(5)))
        if sort == schemes.LISTS:
            return tuple(drawn(schemes.NUMBERS) for _ in range(rng.randrange(4)))
        return rng.randrange(4 if sort in (schemes.AN_ITEM, schemes.ANYTHING) else 6)

    program, checks = [], []
    for scheme in (*schemes.SCHEMES, schemes.APPEND, schemes.NOT_EMPTY):
        program.append(scheme.text.replace("h(", f"h_{scheme.name}(").replace("g(", f"g_{scheme.name}("))
        for args in ([drawn(sort) for sort in scheme.takes] for _ in range(25)):
            value, given = scheme.value(*args), ",".join(map(format_term, args))
            answers = format_term(() if value is None else (value,))
            checks.append(f"check(h_{scheme.name}({given},X),X,{answers}).")
    wrong = "wrong(G) :- check(G,X,Right), findall(X,G,Found), Found \\== Right."
    assert swipl.answers("wrong(_)", "\n".join([*program, *checks, wrong])) == set()


def test_each_loop_with_each_view(problem, swipl):
    given, found = Expression(LISTS), []
    for views in ((), (loops.PLACE,), (loops.EARLIER,), (loops.LATER,), loops.VIEWS):
        item, *seen = parameters = tuple(map(Expression, loops.spread_over_items([given], views)))
        size, other = len(item.values), constant(3, len(item.values))
        for each in seen:
            other = PLUS(other, each) if each.sort == "number" else PLUS(other, Item(0)(IN_FRONT(item, each)))
        test = KNOWN(Item(0)(seen[-1])) if len(views) > 1 else GREATER(other, PLUS(item, item))
        empty = constant((), size)
        steps = [
            *product(loops.SELECTIONS, [test]),
            (loops.EACH, CASES(test, other, item)),
            (loops.SPLICED, CASES(test, IN_FRONT(other, IN_FRONT(item, empty)), empty)),
            *((loops.SPLICED, each) for each in seen if each.sort != "number"),
        ]
        found += (loops.Loop(pattern, Lambda(parameters, step), views)(given) for pattern, step in steps)
    found.append(schemes.ORDERED(found[len(loops.SELECTIONS)], given))
    assert disagreements(problem, given, found, swipl) == set()


@pytest.mark.parametrize(
    "values", [LISTS, TEXTS, tuple(map(String, TEXTS))], ids=["lists", "atoms", "strings"]
)
def test_a_bank_and_its_guards(values, problem, swipl):
    given = Expression(values)
    bank = Bank(Toolbox(problem, Meter(Run())), [given], values)
    bank.grow_to(1500)
    tests = [each.test() for each in guards_of(bank)]
    assert disagreements(problem, given, [*bank.expressions[::5], *tests], swipl) == set()
