"""Every test of one feature that a rule could add, all counted in one pass over binned values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import isfinite
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.language.calls import MOST_CATEGORIES
from ilp.language.features.kinds import DENIED, Operator, interval, passing
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.bits import Bits, pack
from ilp.relations.kernel import best_gap, rows_within, sums_by_test, tally
from ilp.relations.window import spread
from ilp.work.meter import Meter

FEW_NUMBERS = 12
"""A measure with so few is also tested for equality."""
BINS = 32
"""Of one feature, among which a threshold is first placed. It is then moved to the best gap of all."""
COST_POWER = 0.3
"""How far a feature's cost counts against its gain, while a rule grows."""

_FLAGS_A_COLUMN = BINS.bit_length() - 1
_DENIALS: Mapping[Operator, Operator] = {plain: denial for denial, plain in DENIED.items()}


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

    @property
    def has_threshold(self) -> bool:
        return DENIED.get(self.operator, self.operator) in ("=<", ">")

    @property
    def value(self) -> float:
        """What a value is compared with."""
        return self.low / 2 + self.high / 2 if self.has_threshold and isfinite(self.high) else self.low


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
        self.measures, self.meter, self._negation = measures, meter, negation
        numbers = {n: each for n, each in enumerate(measures) if isinstance(each, Measure)}
        flags = {n: each for n, each in enumerate(measures) if isinstance(each, Indicator)}
        columns = (column for n, each in numbers.items() for column in _binned(n, each, sample))
        self._columns = sorted(columns, key=lambda column: column.highs is None)
        self._ends = np.array([0, sum(c.highs is not None for c in self._columns), len(self._columns)])
        """Where the columns of thresholds, of values and of flags begin."""
        binned = [_bins(column, numbers[column.measure].values) for column in self._columns]
        binned += _packed([flag.holds for flag in flags.values()])
        self._bins = np.column_stack(binned) if binned else np.zeros((0, 0), np.uint8)
        self._has_gaps = {n: bool(np.isnan(each.values).any()) for n, each in numbers.items()}
        self._ranked: dict[int, tuple[Floats, Ids]] = {}
        """By measure, its distinct values and the rank of each example's."""
        self.columns = np.arange(len(binned), dtype=np.int32)
        self._kinds = (self._ends.searchsorted(self.columns, side="right") - 1).astype(np.int32)

        owner = np.full((len(binned), 2, BINS), -1)
        for place, column in enumerate(self._columns):
            owner[place, :, : 1 + len(column.lows)] = column.measure
        if not negation:
            owner[: self._ends[2], 0, 0] = owner[self._ends[1] : self._ends[2], 1, 1:] = -1
        for count, (number, flag) in enumerate(flags.items()):
            place, bit = divmod(count, _FLAGS_A_COLUMN)
            owner[self._ends[2] + place, : 1 + (negation and flag.may_negate), bit] = number
        allowed = np.flatnonzero(owner >= 0)
        self._places = allowed[np.argsort(owner.ravel()[allowed], kind="stable")]
        self.owners = owner.ravel()[self._places]
        """For each test, the number of its measure."""
        self.tests = np.full((len(binned), 2 * BINS), -1)
        """For each column, the numbers of its tests, and -1 in the places that have none."""
        self.tests.flat[self._places] = np.arange(len(self._places))
        self.costs = np.array([each.cost for each in measures])[self.owners]
        self.worth: Floats = np.append(self.costs**-COST_POWER, 0)
        """What each test's gain is multiplied by, and then 0 for the number -1."""
        leads = np.array([isinstance(each, Indicator) and each.leads for each in measures], np.bool_)
        self._leading = leads if leads.any() else ~leads
        self.may_lead = self._leading[self.owners]
        """The tests that may be a rule's first."""

    def __len__(self) -> int:
        return len(self._places)

    def sums(self, rows: Ids, weights: Floats) -> tuple[Floats, Floats]:
        """Each of two weights summed, for each test, over those of the rows that pass it."""
        by_test = self.by_test(self.tallied(rows, self.columns, weights)[None], self.columns)
        first, second = by_test.reshape(2, -1).take(self._places, axis=1)
        return first, second

    def tallied(self, rows: Ids, columns: Ids, weights: Floats) -> Floats:
        """Each of two weights summed over those rows: those columns by bins by two."""
        self.meter.arrays(steps=4, words=len(rows) * len(columns), cells=2 * BINS * len(columns))
        return tally(self._bins, rows, columns, weights, BINS)

    def by_test(self, tallies: Floats, columns: Ids) -> Floats:
        """The sums over the rows that pass each test: two by tallies by columns by the places in `tests`."""
        return sums_by_test(tallies, self._kinds.take(columns))

    def leads(self, split: Split) -> bool:
        return bool(self._leading[split.measure])

    def opposite(self, split: Split) -> Split | None:
        """The test that the other rows pass. Without negation, only those that have a value, or else none."""
        measure, operator = self.measures[split.measure], split.operator
        if operator in DENIED:
            return split._replace(operator=DENIED[operator])
        if split.has_threshold and not (self._negation and self._has_gaps[split.measure]):
            return split._replace(operator=">" if operator == "=<" else "=<")
        may_negate = self._negation and (isinstance(measure, Measure) or measure.may_negate)
        return split._replace(operator=_DENIALS[operator]) if may_negate else None

    def best(self, merits: Floats) -> tuple[Split, float]:
        """The best test and its merit. The earliest wins a tie."""
        test = int(np.argmax(merits > merits.max() - 1e-9))
        return self.split(test), float(merits[test])

    def split(self, test: int) -> Split:
        place, measure = int(self._places[test]), int(self.owners[test])
        if isinstance(self.measures[measure], Indicator):
            return Split(measure, "missing" if place // BINS % 2 else "known")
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

    def passes(self, split: Split, rows: Ids | None = None) -> Mask:
        """Whether each of the rows does, or else each example."""
        measure = self.measures[split.measure]
        if isinstance(measure, Indicator):
            holds = measure.holds if rows is None else measure.holds.take(rows)
            return np.asarray(holds == (split.operator == "known"))
        values = measure.values if rows is None else measure.values.take(rows)
        return passing(values, split.operator, split.value)

    def covers(self, splits: Sequence[Split], rows: Ids) -> Bits:
        """For each test, the places among the rows that pass it, as a set."""
        passed, values = np.empty((len(splits), len(rows)), np.bool_), dict[int, Floats]()
        for own, split in zip(passed, splits, strict=True):
            if isinstance(measure := self.measures[split.measure], Indicator):
                own[:] = self.passes(split, rows)
                continue
            if split.measure not in values:
                values[split.measure] = measure.values.take(rows)
            own[:] = passing(values[split.measure], split.operator, split.value)
        return pack(passed)

    def passing(self, splits: Sequence[Split], rows: Ids) -> Ids:
        """The rows that pass all the tests."""
        self.meter.arrays(steps=len(splits) / 4, cells=len(rows))
        for split in splits:
            rows = self.sides(split, rows)[0]
        return rows

    def holding(self, splits: Sequence[Split]) -> Mask:
        """Whether each example passes all the tests."""
        holds = np.ones(len(self._bins), np.bool_)
        self.meter.arrays(steps=len(splits) / 4, cells=len(holds))
        for split in splits:
            holds &= self.passes(split)
        return holds

    def sides(self, split: Split, rows: Ids) -> tuple[Ids, Ids]:
        """The rows that pass the test, and those that fail it."""
        measure = self.measures[split.measure]
        if isinstance(measure, Indicator):
            passes = self.passes(split, rows)
            return rows.compress(passes), rows.compress(~passes)
        low, high, is_denied = interval(split.operator, split.value)
        within, others = rows_within(measure.values, rows, low, high)
        return (others, within) if is_denied else (within, others)

    def tuned(self, split: Split, rows: Ids, worth: Floats) -> Split:
        """The test with its threshold in the gap between the rows' values where passing is worth most.

        `worth` has an entry for each example.
        """
        measure = self.measures[split.measure]
        if isinstance(measure, Indicator) or split.operator not in ("=<", ">"):
            return split
        if split.measure not in self._ranked:
            distinct, places = np.unique(measure.values, return_inverse=True)
            self._ranked[split.measure] = distinct[~np.isnan(distinct)], places.astype(np.int32)
        values, ranks = self._ranked[split.measure]
        self.meter.arrays(rows=len(rows))
        low, high = best_gap(ranks, len(values), rows, worth, 1 if split.operator == "=<" else -1)
        return split if low < 0 else Split(split.measure, split.operator, values.item(low), values.item(high))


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
