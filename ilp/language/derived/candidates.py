"""The attributes and the tests that a scope has to offer, before any class is looked at."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, islice, product
from math import log2

import numpy as np

from ilp.language.derived.attributes import (
    PRESENCE,
    TRUE,
    Aggregate,
    Attribute,
    Cell,
    Comparison,
    Condition,
    Difference,
    Function,
    categories,
    cells_in,
    is_date,
)
from ilp.language.derived.entities import Route
from ilp.language.derived.routes import names_parent, single_routes
from ilp.language.derived.scope import Scope
from ilp.language.derived.screening import Screen
from ilp.language.thresholds import threshold
from ilp.logic.rows import Floats
from ilp.logic.terms import Term
from ilp.relations.window import spread
from ilp.task.calendar import CALENDAR_PARTS, date_between
from ilp.task.table import number_term

_FUNCTIONS: tuple[Function, ...] = ("sum", "min", "max", "mean")
_TELLING_VALUES = 16
_CUTS = 7
"""Tried at first for a number inside an aggregate. The best is then moved to where it fits."""

MOST_INNER_COMPARISONS = 48
"""That are tried as conditions inside an aggregate."""
COMMON_VALUES = 48
"""Of a column, that are each counted. A rarer one must first show that it tells something."""
FEW_NUMBERS = 6
"""A column with so few is also a set of categories."""
ONE_IN = 6
"""A value is worth denying if more than one row in so many has it."""
MOST_ROUTES = 24
"""Pairs of dates whose differences are tried."""
MOST_COMPARED = 30
"""Columns whose pairs are tried."""


class Candidates:
    """Those about one row of a scope: its own, and those of the single rows that it leads to."""

    def __init__(self, scope: Scope, route: Route, outer: Candidates | None = None) -> None:
        self._scope, self._route, root = scope, route, scope.viewpoint.root
        first_many = next((n for n, link in enumerate(route, 1) if not link.is_single), 0)
        passed = (route[:length] for length in range(first_many, len(route)))
        self.cells = [
            cell
            for each in (*single_routes(root, route), *passed)
            for field in (each[-1].target if each else root).fields
            if not self._is_given(cell := Cell(each, field)) and self._is_known(cell)
            if route or not names_parent(each[-1].target if each else root, field)
        ]
        self._outer = (
            [cell for cell in outer.cells if not cell.route or cell == scope.viewpoint.clock] if outer else []
        )
        dates = list(filter(is_date, self.cells))
        self.parts = [Cell(c.route, c.field, part) for c in dates for part in CALENDAR_PARTS]
        pairs = (*product(filter(is_date, self._outer), dates), *combinations(reversed(dates), 2))
        self.differences = [Difference(*pair) for pair in pairs[:MOST_ROUTES]]

    def _is_given(self, cell: Cell) -> bool:
        """The column that a row was found by only repeats what led to it."""
        column = cell.field.column
        if column.part == PRESENCE:
            return not cell.route or not cell.route[-1].is_single or len(cell.route[-1].target.fields) > 2
        return bool(cell.route) and any(cell.field is theirs for _, theirs in cell.route[-1].pairs)

    def _is_known(self, cell: Cell) -> bool:
        return not np.isnan(self._scope.values(cell)).all()

    def comparisons(
        self, others: Sequence[Attribute] = (), merit: Callable[[Cell], float] | None = None
    ) -> Iterator[Comparison]:
        """Between two of its cells of one kind, or one of them and one of the example's, or of `others`.

        Of many cells it takes the nearest, and some more with the most `merit`.
        """
        cells = sorted(self.cells, key=lambda cell: len(cell.route))[:MOST_COMPARED]
        if merit:
            further = (cell for cell in self.cells if cell not in cells)
            cells += sorted(further, key=merit, reverse=True)[: MOST_COMPARED // 3]
        others = (*self._outer[:MOST_COMPARED], *others)
        ranges = {
            each: _usual_range(self._scope.values(each)) for each in (*cells, *others) if not categories(each)
        }
        for one, other in (*combinations(cells, 2), *product(others, cells)):
            if categories(one) and categories(other):
                if _share_values(one, other):
                    yield Comparison(one, "==", other)
            elif one in ranges and other in ranges and is_date(one) == is_date(other):
                (low, high), (other_low, other_high) = ranges[one], ranges[other]
                if low <= other_high and other_low <= high:
                    yield from (Comparison(one, ">", other), Comparison(other, ">", one))

    def aggregates(self) -> Iterator[Aggregate]:
        yield Aggregate("count", self._route)
        values: list[Cell | Difference] = [*self.cells, *self.differences]
        for value in values:
            is_own = any(cell.route[: len(self._route)] == self._route for cell in cells_in(value))
            if is_own and not categories(value) and not np.isinf(self._scope.values(value)).any():
                is_time = is_date(value) or isinstance(value, Difference)
                functions = _FUNCTIONS[1:3] if is_date(value) else _FUNCTIONS[1:] if is_time else _FUNCTIONS
                yield from (Aggregate(function, self._route, value) for function in functions)

    def category_tests(self) -> Iterator[Condition]:
        """That a cell is missing, or has one of its commonest values."""
        for cell in self.cells:
            values, names = self._scope.values(cell), categories(cell)
            if np.isnan(values).any():
                yield Condition(cell, "missing")
            distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
            if names or len(distinct) <= FEW_NUMBERS:
                commonest = np.argsort(-counts, kind="stable")[:COMMON_VALUES]
                for value in distinct[commonest[counts[commonest] > 1]].tolist():
                    yield Condition(cell, "=", names[int(value)] if names else number_term(value))

    def telling_tests(self, screen: Screen) -> Iterator[Condition]:
        """That a cell has one of its rarer values: those whose presence tells most of the classes."""
        for cell in self.cells:
            names = categories(cell)
            if names and len(names) > COMMON_VALUES:
                gains = screen.by_presence(self._scope.owner, self._scope.values(cell))
                best = np.argsort(-gains, kind="stable")[:_TELLING_VALUES]
                for code in best[gains[best] > log2(len(names))].tolist():
                    yield Condition(cell, "=", names[code])

    def other_tests(self) -> Iterator[Condition]:
        """A few thresholds on each number, the comparisons, and that a cell lacks a common value."""
        attributes: list[Attribute] = [*self.differences, *self.cells, *self.parts]
        for attribute in attributes:
            values = self._scope.values(attribute)
            ordered = np.sort(values[np.isfinite(values)])
            if not categories(attribute) and len(ordered):
                lows = np.unique(ordered[spread(len(ordered), _CUTS + 2)[:-1]])
                for low in lows[lows < ordered[-1]].tolist():
                    cut = cut_between(attribute, low, ordered[ordered.searchsorted(low, "right")])
                    yield from (Condition(attribute, "=<", cut), Condition(attribute, ">", cut))
        yield from (Condition(each, "=", TRUE) for each in islice(self.comparisons(), MOST_INNER_COMPARISONS))
        for test in self.category_tests():
            if test.operator == "=" and self._scope.passes(test).mean() > 1 / ONE_IN:
                yield Condition(test.attribute, "\\=", test.value)

    def moved(self, test: Condition) -> Iterator[Condition]:
        """The test with its threshold 1, 2, 4... values further up or down."""
        if test.operator in ("=<", ">") and isinstance(test.value, int | float):
            values = self._scope.values(test.attribute)
            distinct = np.unique(values[np.isfinite(values)])
            here = int(distinct.searchsorted(test.value, "right"))
            for step in (sign * 2**power for power in range(len(distinct).bit_length()) for sign in (1, -1)):
                if 0 < (place := here + step) < len(distinct):
                    yield Condition(
                        test.attribute,
                        test.operator,
                        cut_between(test.attribute, *distinct[place - 1 : place + 1]),
                    )


def cut_between(attribute: Attribute, below: float, above: float) -> Term:
    """A threshold T that reads well, with below =< T < above."""
    return number_term(date_between(below, above)) if is_date(attribute) else threshold(below, above)


def _usual_range(values: Floats) -> tuple[float, float]:
    ordered = np.sort(values[np.isfinite(values)])
    return (
        (ordered[len(ordered) // 10], ordered[-1 - len(ordered) // 10]) if len(ordered) else (np.inf, -np.inf)
    )


def _share_values(one: Attribute, other: Attribute) -> bool:
    """Two columns of yes and no, or of small ids, have their values in common by chance."""
    own, theirs = (
        {v for v in (categories(each) or ())[:1000] if isinstance(v, str)} for each in (one, other)
    )
    return len(own & theirs) > max(2, min(len(own), len(theirs)) / 2)
