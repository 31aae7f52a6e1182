"""Measures of information, in bits."""

from math import log2

import numpy as np
from numpy.typing import ArrayLike, NDArray


def entropy(counts: ArrayLike) -> NDArray[np.float64]:
    """-sum(p * log2(p)) over the class counts along the last axis; 0 where there are no examples."""
    counts = np.asarray(counts, np.float64)
    totals = counts.sum(axis=-1, keepdims=True)
    shares = np.divide(counts, totals, out=np.ones_like(counts), where=counts > 0)
    return np.asarray(0.0 - (shares * np.log2(shares)).sum(axis=-1))


def foil_gain(pos: int, neg: int, pos_before: int, neg_before: int) -> float:
    """p * (log2(p/(p+n)) - log2(P/(P+N))), where a literal leaves p of P positives and n of N negatives."""
    if pos == 0:
        return 0.0
    return pos * (log2(pos / (pos + neg)) - log2(pos_before / (pos_before + neg_before)))
