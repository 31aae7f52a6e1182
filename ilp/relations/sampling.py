"""Seeded draws that keep each class's share."""

import numpy as np
from numpy.typing import NDArray

Numbers = NDArray[np.integer]

FEW_EXAMPLES = 40
"""Up to this many examples were probably chosen by hand: clean, but too few to tell a rule from chance."""
FOLDS = 3
"""Of the validation inside the training examples."""


def deal(strata: Numbers, count: int, rng: np.random.Generator) -> Numbers:
    """A fold for each item. Folds differ in size by at most one, in all and within each stratum."""
    shuffled = rng.permutation(len(strata))
    folds = np.empty(len(strata), np.int64)
    folds[shuffled[np.argsort(strata[shuffled], kind="stable")]] = np.arange(len(strata)) % count
    return folds


def even_sample(strata: Numbers, most: int, rng: np.random.Generator) -> NDArray[np.intp]:
    """The sorted places of about `most` items, as equally many of each stratum as their sizes allow."""
    shuffled = rng.permutation(len(strata))
    grouped = shuffled[np.argsort(strata[shuffled], kind="stable")]
    sizes = np.bincount(strata)
    ranks = np.arange(len(strata)) - np.repeat(np.cumsum(sizes) - sizes, sizes)
    return np.sort(grouped[np.argsort(ranks, kind="stable")[:most]])
