"""When each row and each date comes into sight, if examples may see only what is earlier than they are."""

from __future__ import annotations

from math import inf

import numpy as np

from ilp.language.database.entities import Entity, Field, Join, Route, rows_reached
from ilp.logic.rows import Floats, Ids
from ilp.relations.sources import NULL
from ilp.task.calendar import DAY, moments_of, numbers_of, part_of

_INSTANT = 1e-7
"""In days: less than a second."""


class Clock:
    """The example's own date. A tick is the place of a date among the distinct ones that examples have."""

    def __init__(self, root: Entity, route: Route, field: Field) -> None:
        self.route, self.field = route, field
        self.times = dates = np.append(field.column.numbers(), np.nan)[rows_reached(root, route)]
        """For each example."""
        self._dates = np.unique(dates[~np.isnan(dates)])
        self.never = len(self._dates)
        self.ticks: Ids = np.where(np.isnan(dates), NULL, self._dates.searchsorted(dates)).astype(np.int32)
        """For each example. With no date it sees nothing."""

    def later(self, days: float) -> Floats:
        """Each example's time, so many days on."""
        if not self.field.column.is_date:
            return np.asarray(self.times + days)
        is_known, later = ~np.isnan(self.times), self.times.copy()
        later[is_known] = numbers_of(moments_of(later[is_known]) + np.timedelta64(round(days * DAY), "s"))
        return np.asarray(later)

    def guards(self, route: Route) -> bool:
        """Whether the rows at the end of a route can be later. Those that lead to the date are its own."""
        return route != self.route[: len(route)]

    def hides(self, route: Route, field: Field) -> bool:
        """Whether it is a date that is seen only if it is earlier, such as when a loan was repaid."""
        if field.margin is None or (route, field) == (self.route, self.field):
            return False
        guards = (
            (route[place + 1 :], link) for place, link in enumerate(route) if self.guards(route[: place + 1])
        )
        if any((onward, field) in link.dated_by for onward, link in guards):
            return False  # The row would not have been reached.
        return self.guards(route) or not field.is_known_ahead

    def first_seen(self, date: Field) -> Ids:
        """For each of its values, and then for an empty cell, the first tick at which it is earlier."""
        column = date.column
        if not date.margin:
            ends = column.value_ends if column.is_date else column.value_numbers
            return self._dates.searchsorted(ends, "right").astype(np.int32)
        now, days = self._dates, column.value_numbers
        if column.is_date:
            now, days = part_of(now, "days"), part_of(days, "days")
        now = np.append(now, inf)
        ticks = np.minimum(now.searchsorted(days + date.margin - _INSTANT), self.never)
        # The rules subtract, which may round the other way.
        return np.asarray(ticks + (now[ticks] - days < date.margin), np.int32)

    def rows_first_seen(self, link: Join) -> Ids:
        """For each row that a link can lead to, the first tick at which all its dates are earlier."""
        ticks = np.zeros(link.target.size, np.int32)
        for onward, date in link.dated_by:
            codes = np.append(date.column.codes, NULL)[rows_reached(link.target, onward)]
            ticks = np.maximum(ticks, self.first_seen(date)[codes])
        return ticks
