"""Seeded draws that keep each class's share, and periods that keep the order of time."""

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Mask

Numbers = NDArray[np.integer]

FEW_EXAMPLES = 40
"""Up to this many examples were probably chosen by hand: clean, but too few to tell a rule from chance."""
FOLDS = 3
"""Of the validation inside the training examples."""
LEAST_PAST = 0.3
LEAST_PERIOD = 0.1
"""The shares of the examples that a validation by time must learn from, and must hold out."""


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


def later_periods(times: Floats) -> list[Mask]:
    """The items of the last quarter of the times, and of the quarter before, as far as equal times allow.

    A period is left out if it is too small to judge by, or leaves too few earlier items to learn from.
    """
    starts, counts = np.unique(times[~np.isnan(times)], return_counts=True)
    shares_before = (np.cumsum(counts) - counts) / max(1, counts.sum())
    periods, end, share_left = [], np.inf, 1.0
    for wanted in (3 / 4, 1 / 2):
        is_possible = (shares_before >= LEAST_PAST) & (shares_before <= share_left - LEAST_PERIOD)
        if not is_possible.any():
            break
        first = int(np.where(is_possible, np.abs(shares_before - wanted), np.inf).argmin())
        periods.append((times >= starts[first]) & (times < end))
        end, share_left = starts[first], shares_before[first]
    return periods
