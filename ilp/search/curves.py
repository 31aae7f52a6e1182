"""How well scores rank examples: the ROC and precision-recall curves, and the areas under them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Mask
from ilp.relations.window import spread

_MOST_POINTS = 300


@dataclass(frozen=True)
class Curves:
    """A point for each threshold, from the highest down, or for a few hundred of them."""

    auc: float
    """The chance that a positive scores above a negative. A tie counts as half."""
    average_precision: float
    false_positive_rates: tuple[float, ...]
    recalls: tuple[float, ...]
    precisions: tuple[float, ...]

    @classmethod
    def of(cls, scores: Floats, is_positive: Mask, weights: Floats) -> Curves | None:
        """None unless there are examples of both signs."""
        if is_positive.all() or not is_positive.any():
            return None
        ranks = np.unique(-scores, return_inverse=True)[1]
        pos, neg = (np.bincount(ranks, weights * each) for each in (is_positive, ~is_positive))
        recalls, rates = pos.cumsum() / pos.sum(), neg.cumsum() / neg.sum()
        precisions = pos.cumsum() / (pos + neg).cumsum()
        auc = (recalls - pos / pos.sum() / 2) @ neg / neg.sum()
        kept = spread(len(pos), _MOST_POINTS)
        points = (tuple(each[kept].tolist()) for each in (rates, recalls, precisions))
        return cls(float(auc), float(precisions @ pos / pos.sum()), *points)


@dataclass(frozen=True)
class Ranking:
    curves: Mapping[int, Curves]
    """By class, of each against the rest. Of two, only the positive one is here."""

    @property
    def auc(self) -> float:
        return fmean(each.auc for each in self.curves.values())

    @property
    def average_precision(self) -> float:
        return fmean(each.average_precision for each in self.curves.values())


def ranking_of(
    scores: Floats, classes: NDArray[np.integer], weights: Floats, positive: int | None
) -> Ranking | None:
    """`scores` are examples by classes. `positive` counts only if there are two."""
    labels = [positive] if scores.shape[1] == 2 and positive is not None else range(scores.shape[1])
    curves = {label: Curves.of(scores[:, label], classes == label, weights) for label in labels}
    known = {label: each for label, each in curves.items() if each}
    return Ranking(known) if known else None
