"""What a model's scores are fitted to. Scores are examples by columns."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ilp.logic.rows import Floats, Ids, Mask
from ilp.models.logistic import Calibration

LONGEST_STEP = 4
"""In log-odds."""
_LARGEST_EXPONENT = 700
SMOOTHING = 0.5
"""Of the median error. Within about so much, the sign of an error counts for less."""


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

    def calibrated(self, scores: Floats, rows: Ids) -> Floats:
        """The scores, as sure as those rows bear out."""
        return scores

    def curvatures_between(self, scores: Floats, others: Floats, rows: Ids) -> Floats:
        """The mean curvature on the way from some scores to others."""
        return self.slopes(others, rows)[1]

    def step(self, scores: Floats, rows: Ids, newton: float) -> float:
        """What to add to the scores of those rows, given Newton's step. `scores` are those of all."""
        return newton


class LogLoss(Loss):
    """The truth is a class. Each has its log-odds against the rest; of two classes, only the second does."""

    @cached_property
    def _is_own(self) -> Mask:
        count = int(self.truth.max()) + 1
        return np.asarray(self.truth[:, None] == np.arange(count == 2, count))

    def constant(self, rows: Ids) -> Floats:
        own = self.weights[rows] @ self._is_own[rows]
        return np.asarray(np.log((own + 0.5) / (self.weights[rows].sum() - own + 0.5)))

    def of(self, scores: Floats, rows: Ids) -> Floats:
        against = np.where(self._is_own.take(rows, axis=0), -scores, scores)
        losses = np.maximum(against, 0) + np.log(1 + np.exp(-np.abs(scores)))
        return np.asarray(self.weights[rows] * losses.sum(axis=1))

    def slopes(self, scores: Floats, rows: Ids) -> tuple[Floats, Floats]:
        weights, shares = self.weights[rows, None], _logistic(scores)
        gradients = weights * (self._is_own.take(rows, axis=0) - shares)
        return gradients, weights * np.maximum(shares * (1 - shares), 1e-6)

    def step(self, scores: Floats, rows: Ids, newton: float) -> float:
        """Newton's would go much too far for a rare class."""
        return min(max(newton, -LONGEST_STEP), LONGEST_STEP)

    def calibrated(self, scores: Floats, rows: Ids) -> Floats:
        if scores.shape[1] > 1:
            return scores
        calibration = Calibration.of(by_class(scores), self.truth[rows].astype(np.int32), self.weights[rows])
        return np.diff(calibration.applied(by_class(scores)))

    def curvatures_between(self, scores: Floats, others: Floats, rows: Ids) -> Floats:
        gaps = np.where(np.abs(others - scores) > 1e-3, others - scores, 1e-3)
        return self.weights[rows, None] * np.maximum(
            (_logistic(scores + gaps) - _logistic(scores)) / gaps, 1e-6
        )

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
        errors, weights = self.truth[rows, None] - scores, self.weights[rows, None]
        sizes = np.abs(errors)
        signs = errors / (sizes + SMOOTHING * np.median(sizes) + np.finfo(np.float64).tiny)
        return weights * signs, weights / (float(sizes.mean()) or 1)

    def step(self, scores: Floats, rows: Ids, newton: float) -> float:
        """The median error, which suits large errors and small ones alike."""
        errors = np.sort(self.truth[rows] - scores[rows, 0])
        return float(errors[len(rows) // 2]) * len(rows) / (len(rows) + 1) if len(rows) else 0

    def nat(self, scores: Floats, rows: Ids) -> float:
        return float(self.of(scores, rows).mean())


def by_class(scores: Floats) -> Floats:
    """The scores with a column for each class."""
    return np.column_stack([np.zeros(len(scores)), scores]) if scores.shape[1] == 1 else scores


def _logistic(scores: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(np.minimum(-scores, _LARGEST_EXPONENT))))
