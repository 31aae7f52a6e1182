"""A plan's aggregates by arrays. The rows of a history are read once, however many examples see them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from ilp.logic.rows import Floats, Mask, row_keys
from ilp.program.plan.arrays import Places, Scope
from ilp.program.plan.nodes import (
    Cell,
    Compare,
    Condition,
    Formula,
    Number,
    PlanError,
    Row,
    Same,
    Total,
    free_in,
)
from ilp.relations.arithmetic import reduced
from ilp.relations.ranges import Chains, Ranges, Series

MOST_PAIRS = 2_000_000
"""Of an example and a row, that are looked at together."""
MOST_JOINED = 100_000_000
"""Combinations of rows that a join may give."""

_COMBINED = {"count": np.add, "sum": np.add, "min": np.fmin, "max": np.fmax}


class Arrays(Scope):
    def total(self, total: Total) -> Floats:
        key = total.rows, total.links
        if key not in self._joins:
            self._joins[key] = _Join(self, *key)
        return self._joins[key].total(total)

    @cached_property
    def _joins(self) -> dict[object, _Join]:
        return {}


class _Join:
    """The combinations of some rows that the links allow, once for all the owners that have the same keys."""

    def __init__(self, owners: Arrays, rows: Sequence[Row], links: Sequence[Same]) -> None:
        self._owners, self._own = owners, frozenset(rows)
        pairs = [(a, b) for each in links for a, b in ((each.left, each.right), (each.right, each.left))]
        cells = [(a, b) for a, b in pairs if isinstance(a, Cell) and isinstance(b, Cell)]
        keys = [owners.code(cell, cell.field) + 1 for cell, _ in cells if self._own.isdisjoint(cell.free)]
        keys.append(np.zeros(owners.size, np.int32))
        _, firsts, self._key = np.unique(
            row_keys(np.column_stack(keys)), return_index=True, return_inverse=True
        )
        key, found = np.arange(len(firsts)), dict[Row, Places]()
        for row in rows:
            so_far = Arrays(owners.columns, len(key), found, [(owners, firsts[key])])
            given = [
                (own, other)
                for own, other in cells
                if own.row is row and other.free & self._own <= found.keys()
            ]
            extended, places = _extended(so_far, row, given)
            key, found = key[extended], {**{old: each[extended] for old, each in found.items()}, row: places}
        is_linked = Arrays(owners.columns, len(key), found, [(owners, firsts[key])]).holding(tuple(links))
        self._key_of_row = key[is_linked]
        self._rows = Arrays(
            owners.columns, int(is_linked.sum()), {n: each[is_linked] for n, each in found.items()}
        )
        self._chains: dict[tuple[Cell, ...], tuple[Places, Ranges]] = {}
        self._ranges: dict[tuple[tuple[Cell, ...], tuple[Compare, ...]], Ranges] = {}

    def total(self, total: Total) -> Floats:
        own, outer, ties = list[Condition](), list[Condition](), list[Condition]()
        for each in total.conditions:
            if each not in total.links:
                (
                    outer if self._own.isdisjoint(each.free) else own if each.free <= self._own else ties
                ).append(each)
        axes, bounds = self._bounds(ties)
        order, ranges = self._ordered(axes)[0], self._within(axes, bounds)
        is_taken, ties = self._rows.holding(tuple(own)), [each for each in ties if each not in bounds]
        if ties or not free_in(total.value) <= self._own:
            results = self._by_pairs(total, ranges, order, is_taken, ties)
        else:
            values = None if total.value is None else self._rows.sure_number(total.value, is_taken)[order]
            results = ranges.reduced(total.function, Series(is_taken[order], values))
        return np.where(self._owners.holding(tuple(outer)), results, _over_no_rows(total))

    def _bounds(self, ties: Sequence[Condition]) -> tuple[tuple[Cell, ...], tuple[Compare, ...]]:
        """Some cells that mostly ascend together, and the ties that set a bound on one of them."""
        axes, bounds = dict[Cell, None](), []
        for each in ties:
            if isinstance(each, Compare) and (bound := self._bound(each)):
                first, cell = next(iter(axes), bound[0]), bound[0]
                if cell.field is first.field or (cell.field.column.is_date and first.field.column.is_date):
                    axes[cell] = None
                    bounds.append(each)
        return tuple(axes), tuple(bounds)

    def _bound(self, tie: Compare) -> tuple[Cell, bool] | None:
        """The one cell of the rows that a comparison reads, and whether its left side gains as that rises."""
        return self._trend(Formula("-", (tie.left, tie.right))) if tie.operator != "=\\=" else None

    def _trend(self, value: Number) -> tuple[Cell, bool] | None:
        if isinstance(value, Cell):
            return value, True
        if not isinstance(value, Formula):
            return None
        moving = [n for n, each in enumerate(value.args) if not self._own.isdisjoint(free_in(each))]
        if len(moving) != 1 or (trend := self._trend(value.args[moving[0]])) is None:
            return None
        match value.operator, value.args:
            case "+" | "round", _:
                return trend
            case "*", (_, int() | float() as factor) if factor > 0:
                return trend
            case "-", (_, _):
                return trend[0], trend[1] != bool(moving[0])
        return None

    def _ordered(self, axes: tuple[Cell, ...]) -> tuple[Places, Ranges]:
        """The rows that have those cells, in an order in which they ascend, and each owner's runs."""
        if axes not in self._chains:
            numbers = [self._rows.sure_number(each, np.ones(self._rows.size, np.bool_)) for each in axes]
            known = np.flatnonzero(~np.isnan(sum(numbers, np.zeros(self._rows.size))))
            chains = Chains(self._key_of_row[known], [each[known] for each in numbers])
            self._chains[axes] = known[chains.order], chains.ranges(self._key)
        return self._chains[axes]

    def _within(self, axes: tuple[Cell, ...], bounds: tuple[Compare, ...]) -> Ranges:
        order, ranges = self._ordered(axes)
        if bounds and (axes, bounds) not in self._ranges:
            ranges, bound = self._within(axes, bounds[:-1]), bounds[-1]
            trend = self._bound(bound)
            assert trend
            for operator in ("=<", ">=") if bound.operator == "=:=" else (bound.operator,):
                passes = partial(self._passing, Compare(operator, bound.left, bound.right), order)
                ranges = ranges.narrowed(passes, keeps_start=trend[1] == ("<" in operator))
            self._ranges[axes, bounds] = ranges
        return self._ranges.get((axes, bounds), ranges)

    def _by_pairs(
        self, total: Total, ranges: Ranges, order: Places, is_taken: Mask, ties: Sequence[Condition]
    ) -> Floats:
        results = np.full(self._owners.size, _over_no_rows(total))
        for part in ranges.in_parts(MOST_PAIRS):
            owner, places = part.pairs()
            is_kept = is_taken[order[places]]
            owner, rows = owner[is_kept], order[places[is_kept]]
            pairs = self._pairs(owner, rows)
            holds = pairs.holding(tuple(ties))
            values = None if total.value is None else pairs.sure_number(total.value, holds)[holds]
            found = reduced(total.function, owner[holds].astype(np.int32), values, len(results))
            results = _COMBINED[total.function](results, found)
        return results

    def _passing(self, test: Compare, order: Places, owner: Places, rows: Places) -> Mask:
        return self._pairs(owner, order[rows]).holding((test,))

    def _pairs(self, owner: Places, rows: Places) -> Arrays:
        return Arrays(self._owners.columns, len(owner), {}, [(self._owners, owner), (self._rows, rows)])


def _extended(scope: Arrays, row: Row, given: Sequence[tuple[Cell, Cell]]) -> tuple[Places, Places]:
    """Each combination with each row that has the most telling of the given cells, or else with every row."""
    if given:
        own, other = max(given, key=lambda pair: len(scope.columns.of(pair[0].field).values))
        index, codes = scope.columns.index(own.field), scope.code(other, own.field)
        ranges = index.ranges(np.where(codes < 0, -1, codes + 1))
    else:
        index = Chains(np.zeros(len(scope.columns.of(row.names).codes), np.int32), [])
        ranges = index.ranges(np.zeros(scope.size, np.int32))
    if ranges.size > MOST_JOINED:
        raise PlanError("so large a join")
    extended, places = ranges.pairs()
    return extended, index.order[places]


def _over_no_rows(total: Total) -> float:
    return 0.0 if total.function in ("count", "sum") else np.nan
