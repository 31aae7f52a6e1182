"""What learned clauses prove of many examples, by joins of arrays where the background is only tuples."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation.counting import Consulted, Proofs
from ilp.evaluation.least_model import derived_by_clause
from ilp.logic.builtins import COMMITTING
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, among
from ilp.program.program import Program
from ilp.relations.columns import ColumnCoverage
from ilp.relations.window import spread
from ilp.task.task import Task

FEWEST_JOINED = 20_000
"""Prolog proves fewer examples before the indexes for joins are built."""
CONFIRMED = 1_000
"""The examples on which Prolog runs the text as well."""
CELLS_AN_EXAMPLE = 200
"""Joins that take a fraction of the time in which Prolog proves one example with tabling."""


class JoinedRules:
    """Gives the proofs that the consulted text would, and leaves to it whatever joins cannot settle."""

    def __init__(self, task: Task, program: Program, consulted: Consulted) -> None:
        self._task, self._program, self._consulted = task, program, consulted
        self._coverage = ColumnCoverage(task)

    def proofs(self, rows: Ids) -> Proofs:
        if self._task.background.has_text or len(rows) < FEWEST_JOINED:
            return self._consulted.proofs(rows)
        by_clause = self._outcomes(rows)
        if by_clause is None or (by_clause == STUCK).any():
            return self._consulted.proofs(rows)
        some = spread(len(rows), CONFIRMED)
        in_prolog, joined = self._consulted.proofs(rows[some]), _proofs(by_clause[:, some])
        if not all(map(np.array_equal, vars(in_prolog).values(), vars(joined).values())):
            return self._consulted.proofs(rows)
        return _proofs(by_clause)

    def _outcomes(self, rows: Ids) -> NDArray[np.int8] | None:
        """A row for each of the target's clauses: from the examples down, or else from the facts up."""
        own = self._program.own
        if len(own) == len(self._program.clauses) and all(map(_stands_alone, own)):
            return self._coverage.outcomes(own, rows)
        if self._derived is None:
            return None
        is_proved = np.array([among(rows, tuples) for tuples in self._derived])
        return np.where(is_proved, np.int8(PROVED), np.int8(FAILED))

    @cached_property
    def _derived(self) -> list[Ids] | None:
        examples = len(self._task.pos) + len(self._task.neg or ())
        return derived_by_clause(self._program, self._coverage.relations, CELLS_AN_EXAMPLE * examples)


def _stands_alone(clause: Clause) -> bool:
    """Whether it neither needs the other clauses nor hides them."""
    return not clause.is_recursive and all(goal.predicate not in COMMITTING for goal in clause.body)


def _proofs(by_clause: NDArray[np.int8]) -> Proofs:
    is_proved = by_clause == PROVED
    rows, clauses = np.nonzero(is_proved.T)
    return Proofs(np.where(is_proved.any(axis=0), np.int8(PROVED), np.int8(FAILED)), rows, clauses)
