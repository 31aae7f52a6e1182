"""Works out a database's `Timeline`. Time fails closed: what cannot be dated is left out, and named."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import choose, fold, says_birth, says_time, words_of
from ilp.formats.tables import date_roles
from ilp.formats.tables.implied import with_own_ids
from ilp.formats.tables.views import is_selection, origin_of, tables_read
from ilp.logic.rows import Floats
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.database import Database, Place, Reference
from ilp.task.own_predicates import OwnPredicates
from ilp.task.table import Column
from ilp.task.task import Task
from ilp.task.timeline import Dating, Timeline

_MOST_PARTS = 30
"""Rows that one event has on average, as an order has lines. A row with more is a thing that lasts."""
_NEARLY_ALL = 0.9
_CALENDAR = re.compile(r"\b(dates?|days?|calendar)\b")


def timeline_of(
    task: Task, before: Sequence[str], timeless: Sequence[str], labels_after: float | None = None
) -> Timeline:
    """The first of `before` dates the examples, and any others date the rows of their own tables."""
    assert task.database
    database, notices = with_own_ids(task.database)
    if labels_after is not None and not any(each.child == database.root for each in database.references):
        raise InputError(
            "--labels-after needs a column of ids, such as customer_id, that rows have in common"
        )
    timeline = _Dater(task, database, before, timeless).timeline()
    return replace(timeline, notices=(*notices, *timeline.notices), labels_after=labels_after)


class _Dater:
    def __init__(
        self, task: Task, database: Database, before: Sequence[str], timeless: Sequence[str]
    ) -> None:
        self._task, self._database, self._root = task, database, database.root_table.name
        excluded = task.bias.excluded
        self._tables = {
            name: table
            for name, table in database.tables.items()
            if name == self._root or database.row_predicate(name) not in excluded
        }
        self._references = [r for r in database.references if {r.child, r.parent} <= self._tables.keys()]
        self._clock, *others = (self._date_named(name) for name in before)
        self._chosen: dict[str, tuple[str, ...]] = {self._clock[0]: (self._clock[1],)}
        for table, heading in others:
            if self._number(table, heading).is_date != self._has_dates:
                raise InputError(f"--before cannot compare {before[0]} with {table}.{heading}")
            self._chosen[table] = (*self._chosen.get(table, ()), heading)
        self._own = OwnPredicates(database, task.background) if database.programs else None
        self._timeless = set(map(self._timeless_named, timeless))
        self._causes: dict[str, str] = {}
        """Why a table has no dating."""
        self._datings: dict[str, Dating | None] = {}

    def timeline(self) -> Timeline:
        rows = {name: dating for name in self._tables if (dating := self._dating(name)) is not None}
        lookups = {r: dating for r in self._references if (dating := self._lookup(r)) is not None}
        seen = self._reached(rows, lookups)
        margins = {place: self._margin(place) for place in self._guarded_dates()}
        ahead = frozenset(place for place in margins if date_roles.is_planned(self._number(*place)))
        columns = sorted(set(self._hidden_columns(seen, lookups)) - self._timeless_columns)
        hidden = self._database.relations_of((), columns)
        summing = list(self._summing_predicates(lookups, {*margins, *columns} - ahead))
        notices = [
            *self._notices(seen, rows, columns, summing),
            *self._own_later_dates(margins, ahead, columns),
        ]
        return Timeline(
            self._database,
            self._clock,
            rows,
            lookups,
            margins,
            ahead,
            frozenset({*hidden, *summing}),
            tuple(notices),
        )

    # The user's names

    def _date_named(self, name: str) -> Place:
        places = {f"{t}.{c.name}": (t, c.name) for t, table in self._tables.items() for c in table.source}
        own = f"{self._root}.{name}"
        place = places[choose(own if own in places else name, places, "column")]
        if not any(c.heading == place[1] and c.numeric for c in self._tables[place[0]].features):
            dates = [
                f"{t}.{c.heading}" for t, table in self._tables.items() for c in table.features if c.is_date
            ]
            raise InputError(
                f"--before needs dates, and {name} holds none; these do: {listing(dates) or 'none'}"
            )
        return place

    def _timeless_named(self, name: str) -> str:
        tables = self._database.tables
        columns = [f"{table}.{column.name}" for table in tables for column in tables[table].source]
        predicates = {each.name for each in self._own or ()}
        if name.rpartition("/")[0] in predicates:
            return name.rpartition("/")[0]
        return choose(name, [*tables, *columns, *sorted(predicates)], "table for --timeless")

    @cached_property
    def _timeless_columns(self) -> set[Place]:
        places = ((name, column.name) for name, table in self._tables.items() for column in table.source)
        return {(t, heading) for t, heading in places if {t, f"{t}.{heading}"} & self._timeless}

    def _number(self, table: str, heading: str) -> Column:
        return next(c for c in self._tables[table].features if c.heading == heading and c.numeric)

    @cached_property
    def _has_dates(self) -> bool:
        """Otherwise the clock is a number, such as a year, and only columns named like it are times."""
        return self._number(*self._clock).is_date

    # Which dates a row has

    @cached_property
    def _ways_up(self) -> dict[str, tuple[Reference, ...]]:
        """For each table in which the example's keys look up a row, the shortest way there."""
        ways: dict[str, tuple[Reference, ...]] = {self._root: ()}
        pending = [self._root]
        for table in pending:
            for each in self._references:
                if each.child == table and each.parent not in ways:
                    ways[each.parent] = (*ways[table], each)
                    pending.append(each.parent)
        return ways

    def _dating(self, table: str) -> Dating | None:
        """How its rows are dated, or None if they cannot be."""
        if table not in self._datings:
            self._datings[table] = None  # A table gets no date by way of itself.
            self._datings[table] = self._new_dating(table)
        return self._datings[table]

    def _new_dating(self, table: str) -> Dating | None:
        if table in self._timeless:
            return Dating()
        if self._sums_up(table):
            self._causes[table] = "a view that may sum up later rows"
            return None
        if table in self._chosen:
            return Dating(self._chosen[table])
        for step in self._ways_up.get(self._clock[0], ()):
            if step.child == table:
                return Dating(parents=(step,))
        if self._has_dates and (unread := date_roles.unread_date(self._tables[table])):
            self._causes[table] = f"its {unread} is not read as dates"
            return None
        dates = self._own_dates(table)
        parents = [each for each in self._references if each.child == table and self._lends_its_date(each)]
        if dates:  # A row is no earlier than the event that it belongs to, whatever its own date is of.
            own = self._moments(table, Dating(dates))
            parents = [
                each for each in parents if (own < self._moments(table, Dating((), (each,)))).mean() > 0.5
            ]
        return Dating(dates, tuple(parents)) if dates or parents else None

    def _own_dates(self, table: str) -> tuple[str, ...]:
        if self._has_dates:
            return tuple(date.heading for date in date_roles.completing_dates(self._tables[table]))
        columns = [c for c in self._tables[table].features if c.numeric]
        same = [c.heading for c in columns if fold(c.heading) == fold(self._clock[1])]
        alike = [c.heading for c in columns if self._is_on_the_clocks_scale(c)]
        return tuple(same[:1] or (alike if len(alike) == 1 else ()))

    def _is_on_the_clocks_scale(self, column: Column) -> bool:
        """Whether it counts the same unit, as `event_day` does beside `cutoff_day`, over the same times."""
        unit, now = words_of(self._clock[1])[-1:], self._number(*self._clock).value_numbers[:-1]
        is_named = words_of(column.heading)[-1:] == unit and says_time("".join(unit))
        is_other_date = (
            date_roles.is_deadline(column) or date_roles.is_planned(column) or says_birth(column.heading)
        )
        if not is_named or is_other_date or not column.values or not len(now):
            return False
        own = column.value_numbers[:-1]
        return bool(own.min() < now.max() and now.min() <= own.max() + np.ptp(own))

    def _lends_its_date(self, reference: Reference) -> bool:
        """Whether the parent is an event, so that what refers to it is as old as it is."""
        parent, dating = self._tables[reference.parent], self._dating(reference.parent)
        if dating is None or dating == Dating():
            return False
        if any(self._is_calendar(parent.name, heading) for heading in dating.dates):
            return True
        dates = [self._number(parent.name, heading) for heading in dating.dates]
        if parent.name in self._ways_up or (
            parent.name not in self._chosen and date_roles.lasts(parent, dates)
        ):
            return False
        return parent.name in self._chosen or self._has_few_parts(reference)

    def _has_few_parts(self, reference: Reference) -> bool:
        """A sample has only some of the rows that refer to a product, say, so it would look like an event."""
        child = self._tables[reference.child]
        if child.stored and child.is_cut:
            parents, _ = child.stored.distinct([child.column(n).stored_heading for n in reference.columns])
            return child.stored.rows <= _MOST_PARTS * parents
        rows = self._database.parent_rows(reference)
        return len(rows) <= _MOST_PARTS * len(np.unique(rows[rows >= 0]))

    def _is_calendar(self, table: str, heading: str) -> bool:
        """Whether it has a row for each day, as a warehouse's table of dates does."""
        own = self._tables[table]
        has_days = len(self._number(table, heading).values) == len(own)
        return has_days and (own.key == heading or bool(_CALENDAR.search(fold(table))))

    def _moments(self, table: str, dating: Dating) -> Floats:
        """For each row, the last of the dates that it is seen by. NaN if it lacks one."""
        dates = [self._number(table, heading).numbers() for heading in dating.dates]
        for each in dating.parents:
            theirs = self._moments(each.parent, self._dating(each.parent) or Dating())
            dates.append(np.append(theirs, np.nan)[self._database.parent_rows(each)])
        return np.asarray(np.max(dates, axis=0)) if dates else np.full(len(self._tables[table]), np.nan)

    def _sums_up(self, table: str) -> bool:
        """Whether it is a view in which a row may depend on later rows."""
        if table == self._root or table not in self._database.views:
            return False
        return not is_selection(self._database, table) and self._reads_history(table)

    def _reads_history(self, view: str) -> bool:
        """Whether it reads anything but undated tables that are looked up."""
        parents, read = {each.parent for each in self._references}, tables_read(self._database, view)
        for name in read:
            if name in self._database.views:
                if self._reads_history(name):
                    return True
            elif name not in self._timeless:
                table = self._tables.get(name)
                if table is None or name not in parents or name in self._chosen or self._own_dates(name):
                    return True
        return not read

    # Rows that a key looks up

    def _lookup(self, reference: Reference) -> Dating | None:
        """What the row that a key leads to must pass. It is seen, unless it may have come about later."""
        name = reference.parent
        if name in self._timeless or name in self._chosen or self._sums_up(name):
            return self._dating(name)
        parent, rows = self._tables[name], self._database.parent_rows(reference)
        is_extension = reference.columns == (self._tables[reference.child].key,)
        if is_extension and len(rows) and (rows >= 0).mean() < _NEARLY_ALL:  # Its absence may be the news.
            return self._dating(name)
        if not self._has_dates:
            headings = self._own_dates(name)
        else:
            headings = (first.heading,) if (first := date_roles.beginning_date(parent)) else ()
        if not headings:
            is_event = (rows < 0).any() and len(np.unique(rows)) > _NEARLY_ALL * np.count_nonzero(rows >= 0)
            return self._dating(name) if is_event and self._own_dates(name) else Dating()
        theirs = np.floor(np.append(self._number(name, headings[0]).numbers(), np.nan)[rows])
        own = np.floor(self._moments(reference.child, self._dating(reference.child) or Dating()))
        was_there = not (theirs > own).any() and (theirs < own).sum() > (theirs == own).sum()
        return Dating() if was_there else Dating(headings)

    def _reached(self, rows: dict[str, Dating], lookups: dict[Reference, Dating]) -> list[str]:
        seen = [self._root, self._clock[0]]
        for table in seen:
            seen += {r.parent: None for r in lookups if r.child == table and r.parent not in seen}
            seen += {
                r.child: None for r in self._references if r.parent == table and r.child in rows.keys() - seen
            }
        return list(dict.fromkeys(seen))

    # Cells

    def _guarded_dates(self) -> Iterator[Place]:
        for name in self._tables:
            if self._has_dates:
                headings = [
                    c.heading for c in self._tables[name].features if c.is_date and not says_birth(c.heading)
                ]
            else:
                headings = list(self._own_dates(name))
            yield from ((name, heading) for heading in self._chosen.get(name, ()))
            yield from (
                (name, heading) for heading in headings if (name, heading) not in self._timeless_columns
            )

    def _margin(self, place: Place) -> float:
        if not self._has_dates or not self._number(*place).values:
            return 0
        own, clock = (
            (self._number(*each), self._tables[each[0]].column(each[1])) for each in (place, self._clock)
        )
        return 0 if place == self._clock else date_roles.margin(*own, *clock)

    def _hidden_columns(self, seen: Sequence[str], lookups: dict[Reference, Dating]) -> Iterator[Place]:
        """The columns that no comparison with the clock makes safe."""
        looked_up = {self._root, *(each.parent for each in lookups if each.child in seen)}
        for name in seen:
            for date in date_roles.dates_of(self._tables[name]):
                is_chosen = date.heading in self._chosen.get(name, ())
                is_off_scale = not self._has_dates and not (
                    name == self._root and date_roles.is_planned(date)
                )
                moves_on = name in looked_up and date_roles.is_overwritten(date) and not is_chosen
                if is_off_scale or moves_on:
                    yield name, date.heading
        root = self._tables[self._root]
        if self._root in self._database.views and self._reads_history(self._root):
            for heading in {column.heading for column in root.features} - {self._clock[1]}:
                if origin_of(self._database, self._root, heading).sums_up:
                    yield self._root, heading

    def _summing_predicates(
        self, lookups: dict[Reference, Dating], guarded: set[Place]
    ) -> Iterator[Predicate]:
        """The user's own predicates that may read later rows."""
        if self._own is None:
            return
        plain = {
            self._root,
            *(t for t, way in self._ways_up.items() if all(lookups.get(r) == Dating() for r in way)),
        }
        allowed = self._database.relations_of(plain | self._timeless)
        allowed -= self._database.relations_of((), guarded - {self._clock})
        for predicate in self._own:
            is_usable = predicate in self._task.usable() and predicate not in self._task.bias.excluded
            if (
                is_usable
                and predicate.name not in self._timeless
                and not self._own.only_looks_up(predicate, allowed)
            ):
                yield predicate

    # What the user is told

    def _notices(
        self,
        seen: Sequence[str],
        rows: dict[str, Dating],
        columns: Sequence[Place],
        summing: Sequence[Predicate],
    ) -> Iterator[str]:
        joined = {
            name for r in self._references if {r.child, r.parent} & {*seen} for name in (r.child, r.parent)
        }
        left = [f"{name} ({self._causes.get(name, 'no date')})" for name in sorted(joined - set(seen))]
        left += (f"{table}.{heading} (it may tell of later events)" for table, heading in columns)
        left += (f"{predicate} (it may read later rows)" for predicate in summing)
        if left:
            yield (
                f"Left out under --before, as not known to be earlier: {listing(left)}. "
                "Name any that was all known in time with --timeless."
            )
        for name in seen:
            dates = date_roles.dates_of(self._tables[name]) if self._has_dates else []
            is_child = any(each.child == name and each.parent in seen for each in self._references)
            if len(dates) > 1 and is_child and name not in self._chosen and name in rows and rows[name].dates:
                yield (
                    f"A row of {name} is dated by its {' and '.join(rows[name].dates)}. "
                    f"To go by another date, add {name}.COLUMN to --before."
                )

    def _own_later_dates(
        self, margins: dict[Place, float], ahead: frozenset[Place], hidden: Sequence[Place]
    ) -> Iterator[str]:
        now = self._moments(self._root, self._dating(self._root) or Dating())
        own = [
            place
            for place in margins
            if place[0] == self._root and place not in (self._clock, *ahead, *hidden)
        ]
        if later := [
            f"{t}.{heading}" for t, heading in own if (self._number(t, heading).numbers() >= now).any()
        ]:
            yield (
                f"Seen only where earlier than {'.'.join(self._clock)}: {listing(later)}. "
                "Name any that is known ahead with --timeless."
            )
