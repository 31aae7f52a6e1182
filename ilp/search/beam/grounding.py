"""Looking a recursive call up in the positives lets examples prove each other in a circle. This finds out."""

from collections.abc import Sequence

import numpy as np

from ilp.engine.client import PROVED
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Var, variables
from ilp.relations.bindings import NeedsPrologError, Solver, TooLargeError
from ilp.relations.kernel import KeyIndex
from ilp.search.problem import Problem
from ilp.work.meter import Meter

MOST_DEPTH = 24
"""A goal that is deeper than this is left to the other clauses."""

MOST_GOALS = 20_000
"""That are followed in all."""
ALL_POSITIVES = 4000
"""Up to so many, all are followed and not just those of the window."""


def grounded(clause: Clause, bases: Sequence[Clause], problem: Problem, examples: Ids, meter: Meter) -> Mask:
    """The positives that `clause` derives from goals which other clauses will have to prove."""
    goals = KeyIndex(examples.shape[1])
    goals.add(examples)
    if len(problem.task.pos) <= ALL_POSITIVES:
        goals.add(problem.task.pos.ids)
    steps, done = [], 0
    try:
        for _ in range(MOST_DEPTH):
            if done == len(goals) or done > MOST_GOALS:
                break
            first, done = done, len(goals)
            owner, calls = _calls(clause, problem, goals.keys[first:done])
            steps.append(np.column_stack([owner + first, *map(goals.add, calls)]))
            meter.arrays(steps=clause.size, rows=clause.size * (done - first + len(owner)))
    except (TooLargeError, NeedsPrologError):
        return np.zeros(len(examples), np.bool_)
    needs = np.concatenate(steps)
    left_to_others = np.ones(len(goals), np.bool_)
    left_to_others[needs[:, 0]] = False
    derived = _closure(needs, left_to_others)
    if bases and not derived.all():
        # On cyclic data the circle is broken by a base clause, which then has to stay in the theory.
        by_base = np.any([problem.outcomes(base, goals.keys) == PROVED for base in bases], axis=0)
        derived |= _closure(needs, left_to_others | by_base) & ~by_base
    return (derived & ~left_to_others)[: len(examples)]


def _calls(clause: Clause, problem: Problem, goals: Ids) -> tuple[Ids, list[Ids]]:
    """The goal, and the tuple that each recursive literal calls, for each way of satisfying the body."""
    recursive = [literal for literal in clause.body if literal.predicate == clause.head.predicate]
    solver = Solver(problem.relations)
    rows = solver.solve(solver.match(clause.head, goals), clause.body, set(variables(tuple(recursive))))
    intern = problem.relations.symbols.intern

    def column(arg: object) -> Ids:
        return rows.values[arg] if isinstance(arg, Var) else np.full(len(rows), intern(arg), np.int32)  # type: ignore[arg-type]

    return rows.owner, [np.column_stack([column(arg) for arg in literal.args]) for literal in recursive]


def _closure(needs: Ids, given: Mask) -> Mask:
    """The least set with `given` that has a row's first goal whenever it has all the row's others."""
    known = given.copy()
    while len(needs := needs[~known[needs[:, 0]]]):
        ready = known[needs[:, 1:]].all(axis=1)
        if not ready.any():
            break
        known[needs[ready, 0]] = True
    return known
