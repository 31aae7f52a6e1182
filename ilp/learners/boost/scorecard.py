"""Weighted clauses as a model, which classifies a table's rows in Python."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilp.learners.attributes.clause_table import RowClauses
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Term
from ilp.models.logistic import softmax
from ilp.program.scorecard import WeightedClause
from ilp.task.table import Table

DIGITS = 3
"""After the point, in a weight."""


@dataclass(frozen=True)
class Scorecard:
    """A class's probability is in proportion to e raised to its points. Of two classes, one gets them all."""

    classes: tuple[Term, ...]
    points: tuple[WeightedClause, ...]
    """The heaviest first. A clause's head has only the subject."""
    stakes: tuple[float, ...]
    """The answer is the class whose probability is greatest over its stake. Of two, these are thresholds."""

    def probabilities(self, table: Table) -> Floats:
        return softmax(self._clauses.holding(table).T @ self._weights)

    @cached_property
    def _clauses(self) -> RowClauses:
        return RowClauses([each.clause for each in self.points])

    @cached_property
    def _weights(self) -> Floats:
        """Clauses by classes."""
        weights = np.zeros((len(self.points), len(self.classes)))
        for row, each in zip(weights, self.points, strict=True):
            row[self.classes.index(each.label)] = each.weight
        return weights

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`."""
        return self.decided(self.probabilities(table))

    def decided(self, probabilities: Floats) -> Ids:
        if len(self.classes) > 2:
            return np.asarray((probabilities / self.stakes).argmax(axis=1), np.int32)
        scored = self.classes.index(self.points[0].label)
        return np.where(probabilities[:, scored] > self.stakes[scored], scored, 1 - scored).astype(np.int32)
