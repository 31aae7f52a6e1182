"""Looking a recursive call up in the positives lets examples prove each other in a circle. This finds out."""

from collections.abc import Sequence
from functools import cache, partial

import numpy as np

from ilp.engine.client import PROVED
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, distinct_rows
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


class Grounder:
    """For some positives."""

    def __init__(self, problem: Problem, examples: Ids, meter: Meter) -> None:
        self._problem, self._examples, self._meter = problem, examples, meter
        others = problem.task.pos.ids if problem.pos <= ALL_POSITIVES else examples
        self._starts = distinct_rows(examples, others)
        """The goals that are followed for every clause."""
        self._proved_starts = cache(partial(self._proved, goals=self._starts))

    def grounded(self, clause: Clause, bases: Sequence[Clause]) -> Mask:
        """The positives that `clause` derives from goals which other clauses will have to prove."""
        try:
            goals, needs = self._steps(clause)
        except (TooLargeError, NeedsPrologError):
            return np.zeros(len(self._examples), np.bool_)
        left_to_others = np.ones(len(goals), np.bool_)
        left_to_others[needs[:, 0]] = False
        derived = _closure(needs, left_to_others)
        if bases and not derived.all():
            # On cyclic data the circle is broken by a base clause, which then has to stay in the theory.
            further = goals[len(self._starts) :]
            by_base = np.any(
                [np.append(self._proved_starts(base), self._proved(base, further)) for base in bases], axis=0
            )
            derived |= _closure(needs, left_to_others | by_base) & ~by_base
        return (derived & ~left_to_others)[: len(self._examples)]

    def _steps(self, clause: Clause) -> tuple[Ids, Ids]:
        """The goals that are reached; and rows of their numbers, each a goal and those that prove it."""
        goals, solver = KeyIndex(self._starts.shape[1]), Solver(self._problem.relations)
        goals.add(self._starts)
        steps, done = [], 0
        for _ in range(MOST_DEPTH):
            if done == len(goals) or done > MOST_GOALS:
                break
            first, done = done, len(goals)
            owner, calls = _calls(clause, solver, goals.keys[first:done])
            steps.append(np.column_stack([owner + first, *map(goals.add, calls)]))
        self._meter.arrays(steps=clause.size * len(steps), cells=2 * solver.cells, rows=sum(map(len, steps)))
        return goals.keys, np.concatenate(steps)

    def _proved(self, base: Clause, goals: Ids) -> Mask:
        return np.asarray(self._problem.outcomes(base, goals) == PROVED)


def _calls(clause: Clause, solver: Solver, goals: Ids) -> tuple[Ids, list[Ids]]:
    """The goal, and the tuple that each recursive literal calls, for each way of satisfying the body."""
    recursive = [literal for literal in clause.body if literal.predicate == clause.head.predicate]
    rows = solver.solve(solver.match(clause.head, goals), clause.body, set(variables(tuple(recursive))))
    intern = solver.relations.symbols.intern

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
