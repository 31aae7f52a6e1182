"""What a model's scores are fitted to. Scores are examples by columns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.logistic import softmax

SCALE_GROUPS = 12
"""Of examples with like scores, each of which has its own typical error."""
SMOOTHING = 0.1
"""The share of the typical error within which the absolute loss is rounded off."""


@dataclass(frozen=True)
class Loss(ABC):
    truth: Floats
    weights: Floats
    """Both have an entry for each example."""

    @abstractmethod
    def constant(self, rows: Ids) -> Floats:
        """The best scores for those rows, if they must all have the same."""

    @abstractmethod
    def of(self, scores: Floats, rows: Ids) -> Floats:
        """The weighted loss of each of the rows, which have those scores."""

    @abstractmethod
    def slopes(self, scores: Floats, rows: Ids) -> tuple[Floats, Floats]:
        """How fast each weighted loss falls as a score rises, and its curvature."""

    @abstractmethod
    def nat(self, scores: Floats, rows: Ids) -> float:
        """The loss that makes the rows e times less likely."""


class LogLoss(Loss):
    """The truth is a class. Two classes have one column of scores: the second's log-odds."""

    def constant(self, rows: Ids) -> Floats:
        count = int(self.truth.max()) + 1
        logs = np.log(np.bincount(self.truth[rows].astype(np.intp), self.weights[rows], count) + 1 / count)
        return np.asarray(np.diff(logs) if count == 2 else logs - logs.mean())

    def of(self, scores: Floats, rows: Ids) -> Floats:
        own = softmax(by_class(scores))[np.arange(len(rows)), self.truth[rows].astype(np.intp)]
        return np.asarray(-self.weights[rows] * np.log(np.maximum(own, 1e-300)))

    def slopes(self, scores: Floats, rows: Ids) -> tuple[Floats, Floats]:
        weights, truth = self.weights[rows, None], self.truth[rows, None]
        if scores.shape[1] == 1:
            shares, is_own = (1 + np.tanh(scores / 2)) / 2, truth
        else:
            shares, is_own = softmax(scores), truth == np.arange(scores.shape[1])
        return weights * (is_own - shares), weights * np.maximum(shares * (1 - shares), 1e-6)

    def nat(self, scores: Floats, rows: Ids) -> float:
        return 1


class SquaredLoss(Loss):
    """Its best constant is the mean."""

    def constant(self, rows: Ids) -> Floats:
        return np.array([np.average(self.truth[rows], weights=self.weights[rows])])

    def of(self, scores: Floats, rows: Ids) -> Floats:
        return self.weights[rows] * (self.truth[rows] - scores[:, 0]) ** 2 / 2

    def slopes(self, scores: Floats, rows: Ids) -> tuple[Floats, Floats]:
        weights = self.weights[rows, None]
        return weights * (self.truth[rows, None] - scores), weights

    def nat(self, scores: Floats, rows: Ids) -> float:
        return 2 * float(self.of(scores, rows).mean())


class AbsoluteLoss(Loss):
    """Its best constant is the median. Its curvature is the density of errors near 0, by Laplace's law."""

    def constant(self, rows: Ids) -> Floats:
        return np.quantile(self.truth[rows], [0.5], weights=self.weights[rows], method="inverted_cdf")

    def of(self, scores: Floats, rows: Ids) -> Floats:
        return np.asarray(self.weights[rows] * np.abs(self.truth[rows] - scores[:, 0]))

    def slopes(self, scores: Floats, rows: Ids) -> tuple[Floats, Floats]:
        errors, own = self.truth[rows] - scores[:, 0], scores[:, 0]
        groups = np.sort(own)[np.arange(1, SCALE_GROUPS) * len(rows) // SCALE_GROUPS].searchsorted(own)
        sizes = np.abs(errors)
        scales = ((np.bincount(groups, sizes) + sizes.mean()) / (np.bincount(groups) + 1))[groups] + 1e-300
        weights = self.weights[rows]
        return (weights * errors / (sizes + SMOOTHING * scales))[:, None], (weights / scales)[:, None]

    def nat(self, scores: Floats, rows: Ids) -> float:
        return float(self.of(scores, rows).mean())


def by_class(scores: Floats) -> Floats:
    """The scores with a column for each class."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores
