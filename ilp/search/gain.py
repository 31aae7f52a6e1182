"""Measures of information, in bits."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ilp.logic.rows import Floats
from ilp.relations.bits import Bits, size_of
from ilp.relations.kernel import count

_TINY = 1e-300


def entropy(counts: ArrayLike) -> NDArray[np.float64]:
    """-sum(p * log2(p)) over the class counts along the last axis; 0 where there are no examples."""
    by_class = np.moveaxis(np.asarray(counts, np.float64), -1, 0)
    return np.asarray(total_entropy(by_class) / np.maximum(by_class.sum(axis=0), _TINY))


def total_entropy(counts: Floats) -> Floats:
    """The entropy times the number of examples, for class counts along the first axis."""

    def times_log(values: Floats) -> Floats:
        return np.asarray(values * np.log2(np.maximum(values, _TINY)))

    return np.asarray(times_log(counts.sum(axis=0)) - times_log(counts).sum(axis=0))


def foil_gain(pos: int, neg: int, pos_before: int, neg_before: int) -> float:
    return float(foil_gains(pos, neg, pos_before, neg_before))


def foil_gains(
    pos: ArrayLike, neg: ArrayLike, pos_before: ArrayLike, neg_before: ArrayLike
) -> NDArray[np.float64]:
    """p * (log2(p/(p+n)) - log2(P/(P+N))), where a literal leaves p of P positives and n of N negatives."""
    with np.errstate(divide="ignore", invalid="ignore"):
        before = np.log2(np.divide(pos_before, np.add(pos_before, neg_before)))
        after = np.log2(np.divide(pos, np.add(pos, neg)))
        return np.where(np.greater(pos, 0), np.multiply(pos, after - before), 0.0)


def gains_for_cost(positives: Bits, negatives: Bits, overhead: float, covers: Bits, costs: Floats) -> Floats:
    """The gain of each cover among those examples, for its cost and an overhead."""
    pos, neg = count(covers, positives), count(covers, negatives)
    return foil_gains(pos, neg, size_of(positives), size_of(negatives)) / (overhead + costs)
