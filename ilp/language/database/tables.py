"""A database's tables as entities."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.formats.names import says_time, says_year
from ilp.formats.tables.date_roles import beginning_date
from ilp.language.database.clock import Clock
from ilp.language.database.entities import Entity, Field, Join, OwnFacts, Route, are_distinct
from ilp.language.database.routes import single_routes
from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import Predicate
from ilp.relations.sources import fits_a_float
from ilp.task.calendar import PARTS
from ilp.task.database import Database, Reference
from ilp.task.joins import join_keys
from ilp.task.own_predicates import OwnPredicates
from ilp.task.table import Column, Table
from ilp.task.task import Task
from ilp.task.timeline import Dating, Timeline


def table_entities(
    task: Task, use: frozenset[Predicate] | None, timeline: Timeline | None
) -> tuple[Entity, Clock | None]:
    """The target's table, linked to the others. With a `timeline`, also the date that each row has."""
    assert task.database
    return _Graph(task, timeline.database if timeline else task.database, use, timeline).rooted()


class _Graph:
    def __init__(
        self, task: Task, database: Database, use: frozenset[Predicate] | None, timeline: Timeline | None
    ) -> None:
        self._task, self._database, self._use, self._timeline = task, database, use, timeline
        self._fields: dict[int, Field] = {}
        self._ups: dict[Reference, Join] = {}
        self._downs: dict[Reference, Join] = {}
        self.entities = {
            name: self._entity(table)
            for name, table in database.tables.items()
            if name == database.root or database.row_predicate(name) not in task.bias.excluded
        }
        for name, entity in self.entities.items():
            entity.is_passage = (
                use is not None and not entity.fields and database.row_predicate(name) not in use
            )
        for reference in database.references:
            self._join(reference)
        if database.programs:
            own = OwnPredicates(database, task.background)
            for predicate in own:
                if predicate in task.usable() and self._may_test(predicate):
                    self._add_users(predicate, own.table_of(predicate))

    def rooted(self) -> tuple[Entity, Clock | None]:
        root = self.entities[self._database.root_table.name]
        root.ways = self._database.sample.ways if self._database.sample else None
        if _only_asks(self._database):
            for link in self._downs.values():
                if link.target is root:
                    link.source.links.remove(link)
        return root, self._dated(root, self._timeline) if self._timeline else None

    def _dated(self, root: Entity, timeline: Timeline) -> Clock:
        """The clock. Each link learns which dates guard it, and one that none can guard is dropped."""
        table, heading = timeline.clock
        routes = (r for r in single_routes(root, ()) if (r[-1].target if r else root) is self.entities[table])
        route = next(routes, None)
        if route is None:
            raise InputError(
                f"--before needs a date of the example's own, and no key leads from {root.name} to "
                f"{table}.{heading}"
            )
        links = [(link, each.parent, timeline.lookups.get(each)) for each, link in self._ups.items()]
        links += [(link, each.child, timeline.rows.get(each.child)) for each, link in self._downs.items()]
        for link, target, dating in links:
            dates = self._dates(target, dating, timeline)
            if dates is not None:
                link.dated_by = tuple(dict.fromkeys(dates))
            elif link not in route and link in link.source.links:
                link.source.links.remove(link)
        for reference, link in self._ups.items():
            if timeline.lookups.get(reference) != Dating() and link not in route and _may_be_empty(link):
                keys = [own for own, _ in link.pairs]  # That there is such a row may be the news.
                link.source.fields = tuple(field for field in link.source.fields if field not in keys)
        clock = Clock(root, route, self._number(table, heading))
        if timeline.labels_after is not None:
            self._add_earlier_labels(root, clock, timeline.labels_after)
        return clock

    def _add_earlier_labels(self, root: Entity, clock: Clock, days: float) -> None:
        """Each of the example's parents leads to its rows that have a label, once that is known."""
        predicate, facts = self._database.earlier_labels
        label = Field(replace(facts.columns[1], name=predicate.name), predicate.name)
        labelled = Entity(predicate.name, root.size, (label,), root.row, requires=label)
        for link in self._downs.values():
            if link.target is root:
                keys = np.where(label.column.codes >= 0, link.target_keys, np.int32(-1))
                dated_by = ((clock.route, replace(clock.field, margin=days)),)
                link.source.links.append(replace(link, target=labelled, target_keys=keys, dated_by=dated_by))

    def _dates(
        self, table: str, dating: Dating | None, timeline: Timeline
    ) -> list[tuple[Route, Field]] | None:
        """The dates that a row of a table is seen by. None if some cannot be reached."""
        if dating is None:
            return None
        dates: list[tuple[Route, Field]] = [((), self._number(table, heading)) for heading in dating.dates]
        for each in dating.parents:
            for further in (timeline.lookups.get(each), timeline.rows.get(each.parent)):
                theirs = self._dates(each.parent, further, timeline)
                if theirs is None or each not in self._ups:
                    return None
                dates += [((self._ups[each], *route), field) for route, field in theirs]
        return dates

    def _may_test(self, predicate: Predicate) -> bool:
        if predicate in self._task.bias.excluded or (self._timeline and predicate in self._timeline.hidden):
            return False
        return self._use is None or predicate in self._use

    def _field(self, table: str, column: Column) -> Field:
        if id(column) not in self._fields:
            field, timeline, place = (
                Field(column, column.name or None),
                self._timeline,
                (table, column.heading),
            )
            if column.is_date:
                field = replace(field, parts={p: self._database.part_name(column.name, p) for p in PARTS})
            if timeline and column.numeric and place in timeline.margins:
                is_own_clock = place == timeline.clock
                is_known_ahead = is_own_clock or place in timeline.known_ahead
                field = replace(field, margin=timeline.margins[place], is_known_ahead=is_known_ahead)
            self._fields[id(column)] = field
        return self._fields[id(column)]

    def _entity(self, table: Table) -> Entity:
        fields = tuple(self._field(table.name, c) for c in table.features if self._may_test(c.predicate))
        first = beginning_date(table)
        return Entity(
            table.name,
            len(table),
            fields,
            self._field(table.name, table.names),
            dated_by=self._field(table.name, first) if first else None,
        )

    def _join(self, reference: Reference) -> None:
        own = [self._whole(reference.child, name) for name in reference.columns]
        theirs = [self._whole(reference.parent, name) for name in reference.parent_columns]
        pairs = tuple((one, other) for one, other in zip(own, theirs, strict=True) if one and other)
        if len(pairs) == len(own):
            child, parent = self.entities[reference.child], self.entities[reference.parent]
            keys = join_keys([(one.column, other.column) for one, other in pairs])
            up = Join(child, parent, reference, pairs, *keys, are_distinct(keys[1]))
            # Only a key makes the way back single: a child that happens to be alone today may get company.
            down = up.reversed(is_single=any(field is child.row for field, _ in pairs))
            self._ups[reference], self._downs[reference] = up, down
            child.links.append(up)
            parent.links.append(down)

    def _whole(self, table: str, heading: str) -> Field | None:
        """The field that holds a column's own values. None if it is the label or is excluded."""
        own = self._database.tables[table]
        if table not in self.entities:
            return None
        if heading == own.key:
            return self._field(table, own.names)
        columns = (c for c in (*own.features, *own.others) if c.heading == heading and not c.part)
        return next(
            (self._field(table, c) for c in columns if c.predicate not in self._task.bias.excluded), None
        )

    def _number(self, table: str, heading: str) -> Field:
        columns = self._database.tables[table].features
        return next(self._field(table, c) for c in columns if c.heading == heading and c.numeric)

    def _add_users(self, predicate: Predicate, table: str | None) -> None:
        """A predicate of the user's own describes the rows of the table that its first argument names."""
        symbols = self._task.background.symbols
        for entity, facts in self._answers(predicate, table):
            first, *others = (_column(predicate.name, Rows(ids[:, None], symbols)) for ids in facts.T)
            rows = first.places_in(entity.row.column)[first.codes]
            if len(facts) and (table is not None or (rows >= 0).all()):
                is_known = rows >= 0
                entity.own_facts.append(
                    OwnFacts(predicate, rows[is_known], [c.take(is_known) for c in others])
                )
                return

    def _answers(self, predicate: Predicate, table: str | None) -> Iterator[tuple[Entity, Ids]]:
        """Its facts about the rows of that table. With none, those of each table, the root first."""
        background = self._task.background
        listed = background.table(predicate) if background.is_table(predicate) else None
        entities = [each for each in self.entities.values() if table in (None, each.name)]
        for entity in sorted(entities, key=lambda each: each.name != self._database.root):
            if listed is not None:
                yield entity, listed
            elif entity.name in (table, self._database.root):
                rows = background.symbols.intern_all(entity.row.column.values)
                found = background.engine.answers(predicate, (0,), rows[:, None])
                if (found.status == OK).all():
                    yield entity, np.column_stack([rows[found.owner], found.outputs])


def _column(name: str, cells: Rows) -> Column:
    column = Column.of(name, (cell for (cell,) in cells))
    return replace(column, numeric=all(map(fits_a_float, column.values)))


def _may_be_empty(link: Join) -> bool:
    return bool((link.source_keys < 0).any())


def _only_asks(database: Database) -> bool:
    """Whether the target's table only poses questions: it has ids, dates and the label, and nothing else.

    Later it will hold other questions, so its rows are no evidence.
    """
    root = database.root_table
    is_alone = not any(table.features for table in database.tables.values() if table is not root)
    if is_alone or any(each.parent == root.name for each in database.references):
        return False
    keys = {name for each in database.references if each.child == root.name for name in each.columns}
    others = [column for column in root.features if column.heading not in keys]
    asks_when = [
        column
        for column in others
        if column.is_date or says_time(column.heading) or says_year(column.heading)
    ]
    says_nothing = all(
        len(column.values) <= 1 or any(column is each for each in asks_when) for column in others
    )
    return says_nothing and (bool(asks_when) or len(keys) == 1)
