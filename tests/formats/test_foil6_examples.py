"""FOIL6's own examples, judged in plain swipl."""

from itertools import product

import pytest

import ilp
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct


def proved(theory, rows, swipl):
    goals = "".join(f"goal({format_term(Struct(theory.target.name, row))}).\n" for row in rows)
    return int(swipl("aggregate_all(count, (goal(G), \\+ \\+ G), N), write(N)", theory, goals))


def learned(path):
    task = ilp.load(path)
    with task.background:
        return task, ilp.learn(task, standalone=True)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["member", "ackermann", "ncm", "qs44", "sort"])
def test_definitions_are_exact(name, shared, swipl):
    task, theory = learned(shared / f"data/foil6/{name}.d")
    world = product(*(task.bias.domains[kind] for kind in task.bias.head.types))
    negatives = task.neg or set(world) - set(task.pos)
    assert (proved(theory, task.pos, swipl), proved(theory, negatives, swipl)) == (len(task.pos), 0)


@pytest.mark.slow
def test_credit_approval(shared, swipl):
    task, theory = learned(shared / "data/foil6/crx.d")
    pos, neg = task.test
    assert len(pos) - proved(theory, pos, swipl) + proved(theory, neg, swipl) <= 36
