"""Every test of one attribute that a rule could add, all counted in one pass over binned values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.kernel import tally
from ilp.learners.derived.attributes import Operator
from ilp.learners.derived.scope import Floats
from ilp.logic.rows import Ids, Mask
from ilp.search import tuning
from ilp.search.meter import Meter
from ilp.search.window import spread


class Measure(NamedTuple):
    values: Floats
    """For each example. NaN is missing."""
    is_ordered: bool
    may_equal: bool
    cost: float
    """Of one test, where that of a plain column costs 1."""


class Split(NamedTuple):
    measure: int
    operator: Operator
    low: float = 0.0
    """The value to equal, or the last below a threshold."""
    high: float = 0.0
    """The first value above the threshold."""


class _Binned(NamedTuple):
    measure: int
    lows: Floats
    highs: Floats | None
    """Around each threshold. None if the bins are the values `lows`, and then all others."""


class Splitter:
    """A test's place is (side, binned column, bin).

    Side 1 is the opposite test, and bin 0 holds the missing.
    """

    def __init__(
        self, measures: Sequence[Measure], sample: NDArray[np.integer], meter: Meter, *, negation: bool
    ) -> None:
        """Thresholds are spread over the rows of `sample`."""
        self.measures, self.meter = measures, meter
        self._columns = [each for n, measure in enumerate(measures) for each in _binned(n, measure, sample)]
        count = len(measures[0].values) if measures else 0
        self._bins = np.zeros((count, len(self._columns)), np.uint8)
        self.allowed = np.zeros((2, len(self._columns), tuning.BINS), np.bool_)
        for place, column in enumerate(self._columns):
            self._bins[:, place] = _bins(column, measures[column.measure].values)
            self.allowed[:, place, : 1 + len(column.lows)] = True
        self._are_values = np.array([column.highs is None for column in self._columns], np.bool_)
        if not negation:
            self.allowed[0, :, 0] = self.allowed[1, self._are_values, 1:] = False
        self.costs = np.array([measures[column.measure].cost for column in self._columns])[None, :, None]

    def __bool__(self) -> bool:
        return bool(self._columns)

    def sums(self, rows: Ids, weights: Floats) -> tuple[Floats, Floats]:
        """For each test, each of two weights summed over those of the rows that pass it."""
        inside = tally(self._bins, rows, weights, tuning.BINS).transpose(2, 0, 1)
        self.meter.arrays(steps=4, words=len(rows) * len(self._columns), cells=inside.size)
        running = np.cumsum(inside, axis=2)
        total = running[:, :, -1:]
        is_value = self._are_values[:, None] | (np.arange(tuning.BINS) == 0)
        passing = np.where(is_value, inside, running - inside[:, :, :1])
        failing = total - np.where(is_value, inside, running)
        first, second = np.stack([passing, failing], axis=1) * self.allowed
        return first, second

    def best(self, merits: Floats) -> tuple[Split, float]:
        """Of equal tests, one on the earliest measure."""
        merits = np.where(self.allowed, merits, -np.inf).transpose(1, 0, 2)
        place, side, number = np.unravel_index(np.argmax(merits > merits.max() - 1e-9), merits.shape)
        column, merit = self._columns[place], float(merits[place, side, number])
        if not number:
            return Split(column.measure, "known" if side else "missing"), merit
        low = float(column.lows[number - 1])
        if column.highs is None:
            return Split(column.measure, "\\=" if side else "=", low), merit
        return Split(column.measure, ">" if side else "=<", low, float(column.highs[number - 1])), merit

    def passes(self, split: Split, rows: Ids) -> Mask:
        values = self.measures[split.measure].values[rows]
        if split.operator in ("known", "missing"):
            return np.asarray(np.isnan(values) == (split.operator == "missing"))
        if split.operator in ("=", "\\="):
            return np.asarray((values == split.low) == (split.operator == "="))
        cut = split.low / 2 + split.high / 2 if np.isfinite(split.high) else split.low
        return np.asarray(values > cut if split.operator == ">" else values <= cut)

    def passing(self, splits: Sequence[Split], rows: Ids) -> Ids:
        self.meter.arrays(steps=len(splits) / 4, cells=len(rows))
        for split in splits:
            rows = rows[self.passes(split, rows)]
        return rows

    def tuned(self, split: Split, rows: Ids, worth: Floats) -> Split:
        """With its threshold in that gap between the rows' values where those that pass are worth most."""
        if split.operator not in ("=<", ">"):
            return split
        values = self.measures[split.measure].values[rows]
        order = np.argsort(values)[: np.count_nonzero(~np.isnan(values))]
        self.meter.arrays(rows=len(rows))
        values, below = values[order], np.cumsum(worth[rows[order]])[:-1]
        merits = np.where(values[:-1] < values[1:], below if split.operator == "=<" else -below, -np.inf)
        if not len(merits) or merits.max() == -np.inf:
            return split
        tied = np.flatnonzero(merits > merits.max() - 1e-9)
        gap = tied[len(tied) // 2]
        return split._replace(low=float(values[gap]), high=float(values[gap + 1]))


def _binned(number: int, measure: Measure, sample: NDArray[np.integer]) -> Iterator[_Binned]:
    values = measure.values
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < 2 and counts.sum() in (0, len(values)):
        return
    if measure.is_ordered:
        lows = distinct[:-1]
        if len(distinct) >= tuning.BINS:
            ordered = np.sort(values[sample][~np.isnan(values[sample])])
            lows = np.intersect1d(ordered[spread(len(ordered), tuning.BINS)[1:-1]], lows)
        yield _Binned(number, lows, distinct[distinct.searchsorted(lows) + 1])
    if measure.may_equal and (not measure.is_ordered or 2 < len(distinct) <= 2 * tuning.FEW_VALUES):
        commonest = distinct[np.argsort(-counts, kind="stable")[: tuning.MOST_CATEGORIES]]
        for start in range(0, len(commonest), tuning.BINS - 2):
            yield _Binned(number, np.sort(commonest[start : start + tuning.BINS - 2]), None)


def _bins(column: _Binned, values: Floats) -> NDArray[np.intp]:
    bins = 1 + column.lows.searchsorted(values)
    if column.highs is None:
        bins[~np.isin(values, column.lows)] = tuning.BINS - 1
    return np.where(np.isnan(values), 0, bins)
