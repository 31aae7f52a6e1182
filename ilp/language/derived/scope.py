"""The rows that examples reach along a route, and the values that attributes have there."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ilp.language.derived.attributes import (
    Aggregate,
    Attribute,
    Cell,
    Comparison,
    Condition,
    Difference,
    Finding,
    Match,
    Operator,
    Viewpoint,
    aggregates_in,
    categories,
    decimals_summed,
)
from ilp.language.derived.entities import Route, many_part
from ilp.logic.rows import Floats, Ids, Mask
from ilp.task.calendar import part_of


class Scope:
    """A binding for each way in which an example reaches a row.

    A category is its code, and NaN is missing.
    """

    def __init__(self, viewpoint: Viewpoint, examples: NDArray[np.integer]) -> None:
        """The examples themselves, which are rows of the root."""
        self.viewpoint, self.examples = viewpoint, len(examples)
        self.route: Route = ()
        self.owner: NDArray[np.intp] = np.arange(len(examples))
        """For each binding, the place of its example."""
        self._rows: dict[Route, Ids] = {(): examples.astype(np.int32)}
        self._values: dict[Attribute, Floats] = {}
        self._below: dict[Route, Scope] = {}
        self._top: Scope | None = None
        """That of the examples themselves, unless this is it."""

    def __len__(self) -> int:
        return len(self.owner)

    def at(self, route: Route) -> Scope:
        """The scope of a longer route."""
        route = many_part(route)
        if route == self.route:
            return self
        if route not in self._below:
            self._below[route] = self.at(route[:-1])._extended(route)
        return self._below[route]

    def size_at(self, route: Route) -> int:
        """How many bindings that would have at most, without making them."""
        return int(route[-1].counts(self.at(route[:-1]).rows(route[:-1])).sum())

    def forget(self) -> None:
        """Free the longer routes' bindings."""
        self._below.clear()

    def _extended(self, route: Route) -> Scope:
        origins, rows = route[-1].follow(self.rows(route[:-1]))
        is_seen = self._are_seen(route, rows, origins)
        origins, longer = origins[is_seen], Scope(self.viewpoint, np.empty(0, np.int32))
        longer.examples, longer.route, longer.owner = self.examples, route, self.owner[origins]
        longer._rows = {route[:n]: self.rows(route[:n])[origins] for n in range(len(route))}
        longer._rows[route], longer._top = rows[is_seen], self if self._top is None else self._top
        return longer

    def rows(self, route: Route) -> Ids:
        """Each binding's row at the end of a route that branches no further; or -1."""
        if route not in self._rows:
            rows = route[-1].only(self.rows(route[:-1]))
            self._rows[route] = np.where(self._are_seen(route, rows, np.arange(len(rows))), rows, -1)
        return self._rows[route]

    def _are_seen(self, route: Route, rows: Ids, bindings: NDArray[np.intp]) -> Mask:
        """Which rows at the end of a route are seen. Each was reached from one of `bindings`."""
        is_seen = np.ones(len(rows), np.bool_)
        for date in self.viewpoint.row_dates(route):
            if date.route[: len(route)] == route:
                dated = rows
                for link in date.route[len(route) :]:
                    dated = link.only(dated)
            else:
                dated = self.rows(date.route)[bindings]
            is_seen &= self._are_earlier(date, dated, bindings)
        return is_seen

    def _are_earlier(self, date: Cell, rows: Ids, bindings: NDArray[np.intp]) -> Mask:
        assert self.viewpoint.clock
        now, column = self.values(self.viewpoint.clock), date.field.column
        if not column.is_date:
            return _cells(date, rows) < now[bindings]
        codes = _codes(date, rows)
        if date.field.margin:
            days = part_of(now, "days")[bindings] - part_of(column.value_numbers, "days")[codes]
            return days >= date.field.margin
        return np.asarray(column.value_ends[codes] < now[bindings])

    def values(self, attribute: Attribute) -> Floats:
        if aggregates_in(attribute):  # There are too many of these to keep.
            return self._computed(attribute)
        if attribute not in self._values:
            self._values[attribute] = self._computed(attribute)
        return self._values[attribute]

    def passes(self, test: Condition) -> Mask:
        return passes(test, self.values(test.attribute))

    def _computed(self, attribute: Attribute) -> Floats:
        match attribute:
            case Aggregate():
                return self._aggregate(attribute)
            case Finding(_, holds):
                return np.where(holds[self.rows(())], 0, np.nan)
            case Match():
                return np.where(self._matches(attribute), 0, np.nan)
            case Cell(route, field, part) if part:
                return part_of(self.values(Cell(route, field)), part)
            case Cell(route):
                rows = self.rows(route)
                if self.viewpoint.must_precede(attribute):
                    rows = np.where(self._are_earlier(attribute, rows, np.arange(len(rows))), rows, -1)
                return _cells(attribute, rows)
            case Difference(later, earlier):
                days = (self.values(Cell(each.route, each.field, "days")) for each in (later, earlier))
                return next(days) - next(days)
            case Comparison(left, operator, right):
                one, other = self.values(left), self.values(right)
                is_missing = np.isnan(one) | np.isnan(other)
                if isinstance(left, Cell) and isinstance(right, Cell) and categories(left):
                    codes = left.field.column.places_in(right.field.column)
                    one = codes[np.where(np.isnan(one), -1, one).astype(np.intp)].astype(np.float64)
                return np.where(is_missing, np.nan, one > other if operator == ">" else one == other)

    def _matches(self, match: Match) -> Mask:
        theirs = (self if self._top is None else self._top).at(match.other.route)
        own, other = match.own.field.column, match.other.field.column
        codes = own.places_in(other)[_codes(match.own, self.rows(match.own.route))]
        known = _codes(match.other, theirs.rows(match.other.route))
        width = len(other.values)
        pairs = (theirs.owner * width + known)[known >= 0]
        return np.asarray((codes >= 0) & np.isin(self.owner * width + codes, pairs))

    def _aggregate(self, aggregate: Aggregate) -> Floats:
        scope = self.at(aggregate.route)
        values = scope.values(aggregate.value) if aggregate.value else np.ones(len(scope))
        counted = ~np.isnan(values) & (scope.rows(aggregate.route) >= 0)
        for test in aggregate.tests:
            counted &= scope.passes(test)
        owner, values = scope.owner[counted], values[counted]
        if aggregate.function in ("min", "max"):
            extremes = np.full(self.examples, np.nan)
            if len(owner):
                starts = np.flatnonzero(np.diff(owner, prepend=-1))
                extreme = np.minimum if aggregate.function == "min" else np.maximum
                extremes[owner[starts]] = extreme.reduceat(values, starts)
            return extremes
        sums = np.bincount(owner, values, self.examples).astype(np.float64)
        scale = 10.0 ** decimals_summed(aggregate.value) if aggregate.value else 1
        divisors = np.bincount(owner, minlength=self.examples) if aggregate.function == "mean" else 1
        with np.errstate(invalid="ignore"):  # A mean over no rows is missing.
            return np.asarray(np.round(sums * scale) / (scale * divisors))


def passes(test: Condition, values: Floats) -> Mask:
    """Which of these values of its attribute do."""
    if test.operator in ("known", "missing"):
        return compared(values, test.operator, 0)
    names = categories(test.attribute)
    value = test.value if names is None else names.index(test.value)
    assert isinstance(value, int | float)
    return compared(values, test.operator, value)


def compared(values: Floats, operator: Operator, value: float) -> Mask:
    if operator in ("known", "missing"):
        return np.asarray(np.isnan(values) == (operator == "missing"))
    compare = {"=": np.equal, "\\=": np.not_equal, "=<": np.less_equal, ">": np.greater}[operator]
    return np.asarray(compare(values, value))


def _codes(cell: Cell, rows: Ids) -> NDArray[np.int64]:
    codes = np.full(len(rows), -1)
    codes[rows >= 0] = cell.field.column.codes[rows[rows >= 0]]
    return codes


def _cells(cell: Cell, rows: Ids) -> Floats:
    column, codes = cell.field.column, _codes(cell, rows)
    return column.value_numbers[codes] if column.numeric else np.where(codes < 0, np.nan, codes)
