"""Coverage by columns: clauses are run as array joins, and Prolog settles what those cannot."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, PROVED
from ilp.logic.builtins import DIFFERENT, UNIFY
from ilp.logic.clauses import Clause, independent_parts
from ilp.logic.rows import Ids, distinct_ids
from ilp.logic.terms import variables
from ilp.relations.bindings import NeedsPrologError, Solver, TooLargeError
from ilp.relations.query import QueryCoverage
from ilp.relations.sources import Relations
from ilp.task.task import Task

BATCH = 1 << 17
"""Examples joined at a time, so that the tables stay in the processor's cache."""


class ColumnCoverage:
    """Gives the same outcomes as `QueryCoverage`. Recursive literals are looked up in the positives."""

    def __init__(self, task: Task) -> None:
        self.relations = Relations(task)
        self._task = task
        self._by_query: QueryCoverage | None = None

    def outcomes(self, clauses: Sequence[Clause], examples: Ids) -> NDArray[np.int8]:
        """FAILED, PROVED or STUCK, with a row for each clause and a column for each example."""
        outcomes = np.empty((len(clauses), len(examples)), np.int8)
        for row, clause in zip(outcomes, clauses, strict=True):
            for start in range(0, len(examples), BATCH):
                row[start : start + BATCH] = self._outcomes(clause, examples[start : start + BATCH])
        return outcomes

    def _outcomes(self, clause: Clause, examples: Ids) -> NDArray[np.int8]:
        called = (self.relations.predicates.get(predicate) for predicate in clause.calls)
        if any(info and info.changes_database for info in called):
            return self._ask(clause, examples)
        try:
            return self._join(clause, examples)
        except NeedsPrologError:
            return self._ask(clause, examples)
        except TooLargeError:
            if len(examples) == 1:
                return self._ask(clause, examples)
            return np.concatenate([self._outcomes(clause, half) for half in np.array_split(examples, 2)])

    def _join(self, clause: Clause, examples: Ids) -> NDArray[np.int8]:
        solver = Solver(self.relations)
        bindings = solver.match(clause.head, examples)
        covered = np.zeros(len(examples), np.bool_)
        covered[bindings.owner] = True
        parts = independent_parts(clause)
        # Where parts interleave, Prolog may throw in a later one before an earlier one fails.
        may_skip = sum(parts, ()) == clause.body or all(
            map(self.relations.is_table, clause.calls - {UNIFY, DIFFERENT})
        )
        for part in parts:
            satisfied = np.zeros(len(examples), np.bool_)
            satisfied[solver.solve(bindings.keeping(set(variables(part))), part, ()).owner] = True
            covered &= satisfied
            bindings = bindings.take(covered[bindings.owner]) if may_skip else bindings
        outcomes = np.where(covered, np.int8(PROVED), np.int8(FAILED))
        if solver.doubtful:
            doubtful = distinct_ids(np.concatenate(solver.doubtful))
            outcomes[doubtful] = self._ask(clause, examples[doubtful])
        return outcomes

    def _ask(self, clause: Clause, examples: Ids) -> NDArray[np.int8]:
        self._by_query = self._by_query or QueryCoverage(self._task)
        outcomes: NDArray[np.int8] = self._by_query.outcomes([clause], examples)[0]
        return outcomes
