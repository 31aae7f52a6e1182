"""Labelled examples with their attributes, ready for a learner that tests one value at a time."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilp.language.derived.attributes import (
    Aggregate,
    Attribute,
    Cell,
    Condition,
    Viewpoint,
    categories,
    routes_in,
)
from ilp.language.derived.offer import derive
from ilp.language.derived.routes import many_routes
from ilp.language.derived.scope import Scope, passes
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.sampling import even_sample
from ilp.relations.window import spread
from ilp.task.table import Column
from ilp.work.events import Progress, Run
from ilp.work.meter import Meter

MOST_AT_ONCE = 50_000
"""Examples whose attributes are computed together."""
FEWEST_AT_ONCE = 200
"""Examples that are looked at, however many rows they reach."""
SCREENED = 2_000
"""The examples on which attributes are chosen."""
SCREENED_ROWS = 200_000
"""The related rows that those may have."""
MOST_ROWS = 2_000_000
"""Related to the examples whose attributes are computed together."""


@dataclass(frozen=True)
class Flattening:
    viewpoint: Viewpoint
    rows: NDArray[np.intp]
    """The examples, as rows of the root."""
    classes: Ids
    gains: Mapping[Attribute, float]
    """The attributes on offer, the simplest first, each with the bits that it tells of some of the examples.
    """
    related: float
    """The rows that an example reaches along its widest route, on average."""
    groups: NDArray[np.intp] | None = None
    """Examples with the same number are about one thing, and so are held out together."""
    stands_for: Floats | None = None
    """For each example, how many it was drawn from, if they are a sample."""

    @classmethod
    def of(
        cls, viewpoint: Viewpoint, rows: NDArray[np.intp], classes: Ids, rng: np.random.Generator, run: Run
    ) -> Flattening:
        if viewpoint.root.links:
            run.emit(Progress("counting related rows"))
        probe = Scope(viewpoint, rows[spread(len(rows), FEWEST_AT_ONCE)])
        related = max((probe.size_at(route) / len(probe) for route in many_routes(probe)), default=1)
        most = np.clip(SCREENED_ROWS / max(1, related), FEWEST_AT_ONCE, SCREENED)
        sample = even_sample(classes, int(most), rng)
        return cls(
            viewpoint, rows, classes, derive(viewpoint, rows[sample], classes[sample], Meter(run)), related
        )

    @property
    def capacity(self) -> int:
        """How many examples can have all their attributes in memory together."""
        return int(np.clip(MOST_ROWS / max(1, self.related), FEWEST_AT_ONCE, MOST_AT_ONCE))

    def best(self, most: int) -> list[Attribute]:
        """The root's own columns, and so many of the others."""
        own = [each for each in self.gains if is_plain(each)]
        others = sorted(
            (each for each in self.gains if not is_plain(each)), key=lambda each: -self.gains[each]
        )
        return [*own, *others[:most]]

    def values(self, attributes: Sequence[Attribute], places: NDArray[np.integer]) -> Floats:
        """Attributes by examples, for the examples at those places."""
        values = np.empty((len(attributes), len(places)))
        by_route: dict[object, list[int]] = {}
        for number, attribute in enumerate(attributes):
            by_route.setdefault(attribute.route if isinstance(attribute, Aggregate) else (), []).append(
                number
            )
        for start in range(0, len(places), self.capacity):
            batch = slice(start, start + self.capacity)
            scope = Scope(self.viewpoint, self.rows[places[batch]])
            for numbers in by_route.values():
                for number in numbers:
                    values[number, batch] = scope.values(attributes[number])
                scope.forget()
        return values

    def passing(self, tests: Sequence[Condition]) -> Mask:
        """Tests by examples."""
        values = self.values([test.attribute for test in tests], np.arange(len(self.rows)))
        return np.array([passes(test, each) for test, each in zip(tests, values, strict=True)])

    def columns(self, named: Mapping[str, Attribute], places: NDArray[np.integer]) -> Iterator[Column]:
        derived = [each for each in named.values() if not is_plain(each)]
        values = dict(zip(derived, self.values(derived, places), strict=True))
        for name, attribute in named.items():
            if isinstance(attribute, Cell) and is_plain(attribute):
                yield attribute.field.column.take(self.rows[places])
            elif names := categories(attribute):
                codes = np.nan_to_num(values[attribute], nan=-1).astype(np.int32)
                yield Column(name, codes, names, numeric=False).take(np.arange(len(codes)))
            else:
                yield Column.of_numbers(name, values[attribute])

    def notes(self, used: Sequence[Attribute]) -> Iterator[str]:
        """Which rows rules with these attributes see, where rows have dates."""
        root, clock = self.viewpoint.root, self.viewpoint.clock
        routes = list(dict.fromkeys(route for attribute in used for route in routes_in(attribute)))
        dates = {route: Cell(route, field) for route in routes if (field := route[-1].target.dated_by)}
        if any(route[-1].target is root for route in routes):
            yield f"The rules read other rows of {root.name}: keep them in the tables that you predict on."
        if clock:
            guards = [self._name(date) for route in routes for date in self.viewpoint.row_dates(route)]
            if guards:
                names = " and ".join(dict.fromkeys(guards))
                yield f"The rules see only rows whose {names} is before {self._name(clock)}."
        elif root.dated_by:
            scope, own = (
                Scope(self.viewpoint, self.rows[spread(len(self.rows), self.capacity)]),
                Cell((), root.dated_by),
            )
            later = [
                self._name(date)
                for route, date in dates.items()
                if (scope.at(route).values(date) >= scope.at(route).values(own)).any()
            ]
            if later:
                yield (
                    f"The rules read later rows: some have a {_or(later)} at or after the example's own "
                    f"{self._name(own)}. If the answer is needed by then, use --before {self._name(own)}."
                )

    def _name(self, cell: Cell) -> str:
        entity = cell.route[-1].target if cell.route else self.viewpoint.root
        return f"{entity.name}.{cell.field.column.heading}"


def is_plain(attribute: Attribute) -> bool:
    """Whether it is a column of the examples' own table, which is seen whole."""
    if not isinstance(attribute, Cell) or attribute.route or attribute.part:
        return False
    return attribute.field.margin is None or attribute.field.is_known_ahead


def _or(names: Sequence[str]) -> str:
    return " or ".join(dict.fromkeys(names))
