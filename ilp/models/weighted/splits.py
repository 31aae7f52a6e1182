"""Every test of one feature that a rule could add, all counted in one pass over binned values."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.language.calls import MOST_CATEGORIES
from ilp.language.features.kinds import Operator, passing
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.kernel import tally
from ilp.relations.window import spread
from ilp.work.meter import Meter

FEW_NUMBERS = 12
"""A measure with so few is also tested for equality."""
BINS = 32
"""Of one feature, among which a threshold is first placed. It is then moved to the best gap of all."""
COST_POWER = 0.3
"""How far an feature's cost counts against its gain, while a rule grows."""

_FLAGS_A_COLUMN = BINS.bit_length() - 1
_FLAGS_IN_BIN = (np.arange(BINS)[:, None] >> np.arange(_FLAGS_A_COLUMN) & 1).astype(np.float64)


class Measure(NamedTuple):
    values: Floats
    """For each example. NaN is missing."""
    is_ordered: bool
    may_equal: bool
    cost: float
    """Of one test, where that of a plain column costs 1."""


class Indicator(NamedTuple):
    """It is `known` where it holds, and else `missing`."""

    holds: Mask
    cost: float
    may_negate: bool
    leads: bool = False


class Split(NamedTuple):
    measure: int
    operator: Operator
    low: float = 0.0
    """The value to equal, or the last below a threshold."""
    high: float = 0.0
    """The first value above the threshold."""


Conjunction: TypeAlias = tuple[Split, ...]


class _Binned(NamedTuple):
    measure: int
    lows: Floats
    highs: Floats | None
    """Around each threshold. None if the bins are the values `lows`, and then all others."""


class Splitter:
    """Tests are numbered in the order of their measures.

    A measure's values fall into bins, of which the first holds the missing. A bin gives a test and its
    opposite. Indicators share a column, in which each is one bit of the bin's number.
    """

    def __init__(
        self,
        measures: Sequence[Measure | Indicator],
        sample: NDArray[np.integer],
        meter: Meter,
        *,
        negation: bool,
    ) -> None:
        """Thresholds are spread over the rows of `sample`."""
        self.measures, self.meter = measures, meter
        numbers = {n: each for n, each in enumerate(measures) if isinstance(each, Measure)}
        flags = {n: each for n, each in enumerate(measures) if isinstance(each, Indicator)}
        self._columns = [column for n, each in numbers.items() for column in _binned(n, each, sample)]
        self._are_values = np.array([column.highs is None for column in self._columns], np.bool_)
        binned = [_bins(column, numbers[column.measure].values) for column in self._columns]
        binned += _packed([flag.holds for flag in flags.values()])
        self._bins = np.column_stack(binned) if binned else np.zeros((0, 0), np.uint8)

        in_bins = np.zeros((len(self._columns), 2, BINS), np.bool_)
        for place, column in enumerate(self._columns):
            in_bins[place, :, : 1 + len(column.lows)] = True
        if not negation:
            in_bins[:, 0, 0] = in_bins[self._are_values, 1, 1:] = False
        of_flags = np.array([(True, negation and flag.may_negate) for flag in flags.values()], np.bool_)
        owners = [np.repeat([c.measure for c in self._columns], 2 * BINS), np.repeat(list(flags), 2)]
        owner = np.concatenate(owners).astype(np.intp)
        allowed = np.flatnonzero(np.concatenate([in_bins.ravel(), of_flags.ravel()]))
        self._places = allowed[np.argsort(owner[allowed], kind="stable")]
        self.owners = owner[self._places]
        """For each test, the number of its measure."""
        self.costs = np.array([each.cost for each in measures])[self.owners]
        leads = np.array([isinstance(each, Indicator) and each.leads for each in measures], np.bool_)[
            self.owners
        ]
        self.may_lead = leads if leads.any() else ~leads
        """The tests that may be a rule's first."""

    def __len__(self) -> int:
        return len(self._places)

    @property
    def width(self) -> int:
        """The values of one example that a pass reads."""
        return int(self._bins.shape[1])

    def sums(self, rows: Ids, weights: Floats) -> tuple[Floats, Floats]:
        """Each of two weights summed, for each test, over those of the rows that pass it."""
        tallied = tally(self._bins, rows, weights, BINS).transpose(2, 0, 1)
        self.meter.arrays(steps=4, words=len(rows) * self.width, cells=tallied.size)
        total = tallied[:, :1].sum(axis=2, keepdims=True)
        inside, packed = np.split(tallied, [len(self._columns)], axis=1)
        running = np.cumsum(inside, axis=2)
        is_value = self._are_values[:, None] | (np.arange(BINS) == 0)
        passing = np.where(is_value, inside, running - inside[:, :, :1])
        failing = total - np.where(is_value, inside, running)
        holding = (np.ascontiguousarray(packed) @ _FLAGS_IN_BIN).reshape(2, -1, 1)
        sides = np.concatenate([passing, failing], axis=2), np.concatenate([holding, total - holding], axis=2)
        first, second = np.concatenate([each.reshape(2, -1) for each in sides], axis=1)[:, self._places]
        return first, second

    def best(self, merits: Floats) -> tuple[Split, float]:
        """The best test and its merit. The earliest wins a tie."""
        test = int(np.argmax(merits > merits.max() - 1e-9))
        return self.split(test), float(merits[test])

    def split(self, test: int) -> Split:
        place, measure = int(self._places[test]), int(self.owners[test])
        if isinstance(self.measures[measure], Indicator):
            return Split(measure, "missing" if place % 2 else "known")
        column, (side, number) = (
            self._columns[place // (2 * BINS)],
            divmod(place % (2 * BINS), BINS),
        )
        if not number:
            return Split(measure, "known" if side else "missing")
        low = float(column.lows[number - 1])
        if column.highs is None:
            return Split(measure, "\\=" if side else "=", low)
        return Split(measure, ">" if side else "=<", low, float(column.highs[number - 1]))

    def passes(self, split: Split, rows: Ids) -> Mask:
        measure = self.measures[split.measure]
        if isinstance(measure, Indicator):
            return np.asarray(measure.holds[rows] == (split.operator == "known"))
        has_gap = split.operator in ("=<", ">") and np.isfinite(split.high)
        value = split.low / 2 + split.high / 2 if has_gap else split.low
        return passing(measure.values[rows], split.operator, value)

    def passing(self, splits: Sequence[Split], rows: Ids) -> Ids:
        self.meter.arrays(steps=len(splits) / 4, cells=len(rows))
        for split in splits:
            rows = rows[self.passes(split, rows)]
        return rows

    def tuned(self, split: Split, rows: Ids, worth: Floats) -> Split:
        """The test with its threshold in the gap between the rows' values where passing is worth most."""
        measure = self.measures[split.measure]
        if isinstance(measure, Indicator) or split.operator not in ("=<", ">"):
            return split
        values = measure.values[rows]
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
        if len(distinct) >= BINS:
            ordered = np.sort(values[sample][~np.isnan(values[sample])])
            lows = np.intersect1d(ordered[spread(len(ordered), BINS)[1:-1]], lows)
        yield _Binned(number, lows, distinct[distinct.searchsorted(lows) + 1])
    if measure.may_equal and (not measure.is_ordered or 2 < len(distinct) <= FEW_NUMBERS):
        commonest = distinct[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES]]
        for start in range(0, len(commonest), BINS - 2):
            yield _Binned(number, np.sort(commonest[start : start + BINS - 2]), None)


def _bins(column: _Binned, values: Floats) -> NDArray[np.uint8]:
    bins = 1 + column.lows.searchsorted(values)
    if column.highs is None:
        bins[~np.isin(values, column.lows)] = BINS - 1
    return np.where(np.isnan(values), 0, bins).astype(np.uint8)


def _packed(flags: Sequence[Mask]) -> Iterator[NDArray[np.uint8]]:
    for start in range(0, len(flags), _FLAGS_A_COLUMN):
        yield np.packbits(flags[start : start + _FLAGS_A_COLUMN], axis=0, bitorder="little")[0]
