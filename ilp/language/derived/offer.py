"""Chooses the attributes that learners are offered.

Joined cells, and plain aggregates of an example's own parts, are offered as they are. The rest are too many
for that. They are searched for, and one is offered only if it tells more than what it was made from, by the
bits that it took to pick it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from math import log2

import numpy as np
from numpy.typing import NDArray

from ilp.language.derived.attributes import (
    Aggregate,
    Attribute,
    Cell,
    Comparison,
    Condition,
    Viewpoint,
    aggregates_in,
    categories,
    cells_in,
    is_date,
    size,
)
from ilp.language.derived.candidates import MOST_COMPARED, Candidates
from ilp.language.derived.entities import Route
from ilp.language.derived.neighbours import neighbour_counts
from ilp.language.derived.routes import is_shared, many_routes
from ilp.language.derived.scope import Scope
from ilp.language.derived.screening import Screen
from ilp.work.meter import SECOND, Meter

_BATCH = 256

FIRST_COUNTS = 4
"""The counts along the shortest routes, which are refined before all else."""
MOST_CONDITIONS = 3
"""Inside one aggregate."""
MOST_REFINED = 12
"""Aggregates that are tried with a further condition."""
MOST_ATTRIBUTES = 300
"""Joined cells, and as many aggregates, that are offered beside a table's own columns."""
THRESHOLD_BITS = 4
"""What the best threshold on one attribute gains by chance."""
DERIVING = 1.5 * SECOND
"""For the search for conditions inside aggregates."""


def derive(
    viewpoint: Viewpoint, examples: NDArray[np.integer], classes: NDArray[np.integer], meter: Meter
) -> dict[Attribute, float]:
    """Attributes of those rows of the root, each with the bits that it gains on them.

    The simplest come first.
    """
    return _Search(Scope(viewpoint, examples), Screen(classes), meter).offered()


class _Search:
    def __init__(self, examples: Scope, screen: Screen, meter: Meter) -> None:
        self._examples, self._screen, self._meter = examples, screen, meter
        self._own = Candidates(examples, ())
        self._related: dict[Route, Candidates] = {}
        self._tests: dict[Route, list[Condition]] = {}
        self._gains: dict[Attribute, float] = {}

    def offered(self) -> dict[Attribute, float]:
        own = self._own
        columns = [cell for cell in own.cells if not cell.route]
        cells = self._measured([*own.cells, *own.parts, *own.differences])
        plain, doubtful = list[Attribute](), list[Attribute]()
        for route in many_routes(self._examples, self._meter.run.effort):
            if route[-1].target.is_passage or self._meter.run.over:
                continue
            self._related[route] = related = Candidates(self._examples.at(route), route, own)
            (doubtful if is_shared(route) else plain).extend(self._measured(related.aggregates()))
            tests = dict.fromkeys((*related.category_tests(), *related.telling_tests(self._screen)))
            doubtful += self._measured(Aggregate("count", route, None, (test,)) for test in tests)
        plain += self._measured(neighbour_counts(list(self._related)))
        chance = log2(len(doubtful) + 1) + THRESHOLD_BITS
        kept = plain + [each for each in doubtful if self._gains[each] > self._echo(each) + chance]
        self._meter.allow(DERIVING)
        kept += self._comparisons(self._best(plain, MOST_COMPARED))
        kept += self._refined([each for each in kept if aggregates_in(each)])
        joined = self._best((each for each in cells if each not in columns), MOST_ATTRIBUTES)
        best = [*joined, *self._best(dict.fromkeys(kept), MOST_ATTRIBUTES)]
        return {
            each: self._gains[each]
            for each in (
                *columns,
                *sorted(best, key=lambda each: (size(each), not isinstance(each, Comparison))),
            )
        }

    def _measured(self, attributes: Iterable[Attribute]) -> list[Attribute]:
        """The same attributes, with their gains now known."""
        attributes = list(attributes)
        new = (each for each in attributes if each not in self._gains)
        while batch := list(islice(new, _BATCH)):
            values = {each: self._examples.values(each) for each in batch}
            if numbers := [each for each in batch if not categories(each)]:
                gains = self._screen.by_threshold(np.array([values[each] for each in numbers]))
                self._gains.update(zip(numbers, gains.tolist(), strict=True))
            self._gains.update(
                {each: self._screen.by_category(values[each]) for each in batch if categories(each)}
            )
            rows = sum(len(self._examples.at(part.route)) for each in batch for part in aggregates_in(each))
            self._meter.arrays(steps=len(batch), cells=rows, rows=len(batch) * len(self._examples))
        return attributes

    def _echo(self, attribute: Attribute) -> float:
        """An example is among its own siblings, so what is said of them may only repeat its own cell."""
        own = (replace(cell, route=()) for cell in cells_in(attribute))
        return max((self._gains.get(cell, 0) for cell in own), default=0)

    def _merit(self, attribute: Attribute) -> float:
        return self._gains[attribute] - size(attribute)

    def _best(self, attributes: Iterable[Attribute], most: int) -> list[Attribute]:
        return sorted(attributes, key=self._merit, reverse=True)[:most]

    def _comparisons(self, aggregates: list[Attribute]) -> Iterator[Comparison]:
        """Two dates are of one kind for sure. Other columns have to show it, by saying more together."""
        tried = list(self._own.comparisons(aggregates, self._merit))
        self._measured(tried)
        for each in tried:
            alone = max(self._gains[each.left], self._gains[each.right])
            are_dates = is_date(each.left) and isinstance(each.left, Cell)
            if are_dates or self._gains[each] > alone + log2(len(tried) + 1):
                yield each

    def _refined(self, parents: list[Attribute]) -> Iterator[Attribute]:
        """Best first, from each route's count and from the best use of each of the best columns.

        Each parent is an aggregate, or compares one with a cell.
        """
        leaders: dict[object, Attribute] = {}
        for each in self._best(parents, len(parents)):
            (part,) = aggregates_in(each)
            leaders.setdefault((part.route, part.value, part.tests and part.tests[0].attribute), each)
        counts = [Aggregate("count", route) for route in self._related]
        pending = list(
            dict.fromkeys([*counts[:FIRST_COUNTS], *list(leaders.values())[:MOST_REFINED], *counts])
        )
        while pending and not self._meter.over and max(self._gains.values()) < self._screen.entropy - 1e-6:
            parent = pending.pop(0)
            tried = self._measured(_variants(parent, self._refinements))
            for found in map(self._tuned, self._best(tried, 1)):
                if self._gains[found] > max(self._gains[parent], self._echo(found)) + log2(len(tried)) + 1:
                    pending.insert(0, found)
                    yield found

    def _refinements(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        """The aggregate with one more condition, or with the same ones under another function."""
        route, related = aggregate.route, self._related[aggregate.route]
        if route not in self._tests:
            self._tests[route] = [*related.category_tests(), *related.other_tests()]
        if len(aggregate.tests) < MOST_CONDITIONS:
            yield from (replace(aggregate, tests=(*aggregate.tests, test)) for test in self._tests[route])
        if aggregate.tests:
            yield from (replace(each, tests=aggregate.tests) for each in related.aggregates())

    def _moves(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        tests = aggregate.tests
        for place, test in enumerate(tests):
            for moved in self._related[aggregate.route].moved(test):
                yield replace(aggregate, tests=(*tests[:place], moved, *tests[place + 1 :]))

    def _tuned(self, attribute: Attribute) -> Attribute:
        """The attribute with its thresholds moved for as long as that gains."""
        while not self._meter.run.over:
            moves = self._measured(_variants(attribute, self._moves))
            best = max([attribute, *moves], key=self._gains.__getitem__)
            if best is attribute:
                break
            attribute = best
        return attribute


def _variants(attribute: Attribute, vary: Callable[[Aggregate], Iterable[Aggregate]]) -> Iterator[Attribute]:
    """The attribute with each variant of its aggregate. A date is still compared only with a date."""
    match attribute:
        case Aggregate():
            yield from vary(attribute)
        case Comparison(left, operator, right):
            sides = [(new, right) for new in _variants(left, vary)]
            sides += [(left, new) for new in _variants(right, vary)]
            yield from (
                Comparison(one, operator, other) for one, other in sides if is_date(one) == is_date(other)
            )
