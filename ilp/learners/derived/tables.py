"""A database's tables as entities."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.formats.names import choose
from ilp.learners.derived.attributes import Cell, Viewpoint
from ilp.learners.derived.entities import Entity, Field, Join, are_distinct
from ilp.learners.derived.relations import relation_entity
from ilp.learners.derived.routes import single_routes
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.database import Database, Reference
from ilp.task.joins import join_keys
from ilp.task.table import Column, Table
from ilp.task.task import Task

_BIRTH = re.compile(r"birth|born|(?<![a-z])dob(?![a-z])", re.I)


def table_viewpoint(task: Task, use: frozenset[Predicate] | None, before: Sequence[str]) -> Viewpoint:
    """The first of `before` dates the examples, and any others date the rows of their own tables."""
    assert task.database
    graph = _Graph(task, task.database, use)
    root = graph.entities[task.database.root_table.name]
    if not before:
        return Viewpoint(root)
    (entity, field), *others = (graph.date_named(name) for name in before)
    route = next((r for r in single_routes(root, ()) if (r[-1].target if r else root) is entity), None)
    if route is None:
        raise InputError(
            f"--before needs a date of the example's own, and no key leads from {root.name} to {before[0]}"
        )
    if not field.column.is_date:  # A year, say: only a column of the same name is on the same scale.
        for each in graph.entities.values():
            each.dated_by = graph.number(each.name, field.column.heading)
    for each, own in ((entity, field), *others):
        if own.column.is_date != field.column.is_date:
            raise InputError(f"--before cannot compare {before[0]} with {each.name}.{own.column.heading}")
        each.dated_by = own
    return Viewpoint(root, Cell(route, field))


class _Graph:
    def __init__(self, task: Task, database: Database, use: frozenset[Predicate] | None) -> None:
        self._task, self._database, self._use = task, database, use
        self._fields: dict[int, Field] = {}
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
        for predicate in task.usable() if database.programs else ():
            if predicate.arity and predicate not in database.known and self._may_test(predicate):
                self._add_users(predicate)

    def _may_test(self, predicate: Predicate) -> bool:
        return predicate not in self._task.bias.excluded and (self._use is None or predicate in self._use)

    def _field(self, column: Column) -> Field:
        return self._fields.setdefault(id(column), Field(column, column.name or None))

    def _entity(self, table: Table) -> Entity:
        fields = tuple(self._field(column) for column in table.features if self._may_test(column.predicate))
        dates = (
            [
                column
                for column in table.features
                if column.is_date and not _BIRTH.search(column.heading) and (column.codes >= 0).mean() > 0.5
            ]
            if len(table)
            else []
        )
        first = min(dates, key=lambda column: bool((column.codes < 0).any()), default=None)
        return Entity(
            table.name,
            len(table),
            fields,
            self._field(table.names),
            dated_by=self._field(first) if first else None,
        )

    def _join(self, reference: Reference) -> None:
        own = [self._whole(reference.child, name) for name in reference.columns]
        theirs = [self._whole(reference.parent, name) for name in reference.parent_columns]
        pairs = tuple((one, other) for one, other in zip(own, theirs, strict=True) if one and other)
        if len(pairs) == len(own):
            keys = join_keys([(one.column, other.column) for one, other in pairs])
            _link(self.entities[reference.child], self.entities[reference.parent], pairs, *keys)

    def _whole(self, table: str, heading: str) -> Field | None:
        """The field that holds a column's own values. None if it is the label or is excluded."""
        own = self._database.tables[table]
        if table not in self.entities:
            return None
        if heading == own.key:
            return self._field(own.names)
        columns = (c for c in (*own.features, *own.others) if c.heading == heading and not c.part)
        return next((self._field(c) for c in columns if c.predicate not in self._task.bias.excluded), None)

    def number(self, table: str, heading: str) -> Field | None:
        columns = self._database.tables[table].features
        return next((self._field(c) for c in columns if c.heading == heading and c.numeric), None)

    def date_named(self, name: str) -> tuple[Entity, Field]:
        tables = self._database.tables
        places = {
            f"{table}.{c.name}": (table, c.name) for table in self.entities for c in tables[table].source
        }
        own = f"{self._database.root}.{name}"
        table, heading = places[choose(own if own in places else name, places, "column")]
        if not (field := self.number(table, heading)):
            dates = [
                key for key, place in places.items() if (each := self.number(*place)) and each.column.is_date
            ]
            raise InputError(
                f"--before needs dates, and {name} holds none; these do: {listing(dates) or 'none'}"
            )
        return self.entities[table], field

    def _add_users(self, predicate: Predicate) -> None:
        """A predicate of the user's own describes the rows of the table that its first argument names."""
        background = self._task.background
        for entity, facts in self._answers(predicate):
            assert entity.row
            rest = range(1, predicate.arity)
            relation = relation_entity(background, predicate, facts, rest, rest)
            own, theirs = join_keys([(relation.arguments[0].column, entity.row.column)])
            if len(facts) and (own >= 0).all():
                pairs = ((entity.row, relation.arguments[0]),)
                entity.links.append(Join(entity, relation, pairs, theirs, own, are_distinct(own)))
                return

    def _answers(self, predicate: Predicate) -> Iterator[tuple[Entity, Ids]]:
        """For the tables that it reads and then the others, the root first, its facts about their rows."""
        background, known = self._task.background, self._database.known
        read = {known[each].table for each in background.predicates()[predicate].calls if each in known}
        listed = background.table(predicate) if background.is_table(predicate) else None
        for entity in sorted(
            self.entities.values(), key=lambda e: (e.name not in read, e.name != self._database.root)
        ):
            if listed is not None:
                yield entity, listed
            elif entity.row and (entity.name in read or entity.name == self._database.root):
                rows = background.symbols.intern_all(entity.row.column.values)
                found = background.engine.answers(predicate, (0,), rows[:, None])
                if (found.status == OK).all():
                    yield entity, np.column_stack([rows[found.owner], found.outputs])


def _link(
    child: Entity, parent: Entity, pairs: tuple[tuple[Field, Field], ...], own: Ids, theirs: Ids
) -> None:
    """Only a key makes the way back single: a child that happens to be alone today may get company."""
    up = Join(child, parent, pairs, own, theirs, are_distinct(theirs))
    child.links.append(up)
    parent.links.append(up.reversed(is_single=any(field is child.row for field, _ in pairs)))
