"""What learned clauses prove of many examples, by joins of arrays where the background is only tuples."""

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation.counting import Consulted, Proofs
from ilp.logic.builtins import COMMITTING
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.program.program import Program
from ilp.relations.columns import ColumnCoverage
from ilp.relations.window import spread
from ilp.task.task import Task

FEWEST_JOINED = 20_000
"""Prolog proves fewer examples before the indexes for joins are built."""
CONFIRMED = 1_000
"""The examples on which Prolog runs the text as well."""


class JoinedRules:
    """Gives the proofs that the consulted text would, and leaves to it whatever joins cannot settle."""

    def __init__(self, task: Task, program: Program, consulted: Consulted) -> None:
        self._clauses, self._consulted, self._coverage = program.clauses, consulted, ColumnCoverage(task)
        has_helpers = len(program.own) < len(program.clauses)
        self._may_join = (
            not task.background.has_text and not has_helpers and all(map(_stands_alone, program.own))
        )

    def proofs(self, rows: Ids) -> Proofs:
        if not self._may_join or len(rows) < FEWEST_JOINED:
            return self._consulted.proofs(rows)
        by_clause = self._coverage.outcomes(self._clauses, rows)
        if (by_clause == STUCK).any():
            return self._consulted.proofs(rows)
        some = spread(len(rows), CONFIRMED)
        in_prolog, joined = self._consulted.proofs(rows[some]), _proofs(by_clause[:, some])
        if not all(map(np.array_equal, vars(in_prolog).values(), vars(joined).values())):
            return self._consulted.proofs(rows)
        return _proofs(by_clause)


def _stands_alone(clause: Clause) -> bool:
    """Whether it neither needs the other clauses nor hides them."""
    return not clause.is_recursive and all(goal.predicate not in COMMITTING for goal in clause.body)


def _proofs(by_clause: NDArray[np.int8]) -> Proofs:
    is_proved = by_clause == PROVED
    rows, clauses = np.nonzero(is_proved.T)
    return Proofs(np.where(is_proved.any(axis=0), np.int8(PROVED), np.int8(FAILED)), rows, clauses)
