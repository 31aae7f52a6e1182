"""Tables, the keys that join them, and the relations that they give to rules."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.rows import Floats, Ids, Mask, Symbols
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.calendar import PARTS, part_of
from ilp.task.joins import join_keys
from ilp.task.large import Drawing
from ilp.task.table import Column, Table

EARLIER = "earlier_"
MOST_LINKS = 3
"""Calls between an example and the rows of an aggregate."""
MOST_RELATED = 100
"""Rows an example, on average, along a route through a hub. Prolog reads them all for each answer."""
MOST_REREAD = 4
"""Times that the examples may read each row along a route, on average."""

Place: TypeAlias = tuple[str, str]
"""A table, and the heading of one of its columns."""


@dataclass(frozen=True)
class Reference:
    """A foreign key: those columns of `child` hold the values of one row of `parent`."""

    child: str
    columns: tuple[str, ...]
    parent: str
    parent_columns: tuple[str, ...]

    def reversed(self) -> Reference:
        """The way from the parent's rows to the child's."""
        return Reference(self.parent, self.parent_columns, self.child, self.columns)


Way: TypeAlias = tuple[Reference, ...]
"""Steps from the examples' table, each from `child` to `parent`. A step to a row's children is reversed."""


@dataclass(frozen=True, eq=False)
class Sample:
    """How some rows were drawn from a larger database."""

    drawing: Drawing
    stands_for: Floats
    """For each row of the root, how many examples it was drawn from; 0 if it was only reached."""
    ways: frozenset[Way]
    """Those along which an example has all its rows."""


@dataclass(frozen=True, eq=False)
class TableFacts:
    """A relation with a tuple for each row of a table that has a value in all of some columns."""

    table: str
    columns: tuple[Column, ...]
    part: str = ""
    """The part that it gives of the dates in its last column, if it does not give them whole."""

    def __len__(self) -> int:
        return int(self._is_complete().sum())

    def take(self, rows: NDArray[np.integer]) -> TableFacts:
        return replace(self, columns=tuple(column.take(rows) for column in self.columns))

    def ids(self, symbols: Symbols) -> Ids:
        *first, last = self.columns
        columns = [*first, Column.of_numbers("", part_of(last.numbers(), self.part)) if self.part else last]
        is_complete = self._is_complete()
        return np.column_stack([symbols.intern_all(c.values)[c.codes[is_complete]] for c in columns])

    def _is_complete(self) -> Mask:
        return np.asarray(np.all([column.codes >= 0 for column in self.columns], axis=0))


@dataclass(frozen=True, eq=False)
class Database:
    tables: Mapping[str, Table]
    """Each column has the name of its relation."""
    relations: Mapping[Predicate, TableFacts]
    root: str | None = None
    """The table whose rows are classified, if any are."""
    references: tuple[Reference, ...] = ()
    aliases: Mapping[Predicate, TableFacts] = field(default_factory=dict)
    """Other names and shapes, which are facts only for rules that call them."""
    views: Mapping[str, str] = field(default_factory=dict)
    """The SQL of each table that is a view."""
    programs: tuple[Path, ...] = ()
    called: frozenset[Predicate] = frozenset()
    """The aliases that the programs seem to call."""
    unread: Mapping[str, InputError | None] = field(default_factory=dict)
    """The input's other tables. One with a fault must be excluded, or nothing is learned."""
    sample: Sample | None = None

    @classmethod
    def of(cls, table: Table) -> Database:
        """Of one table, whose columns have safe names."""
        columns = (*table.features, *table.others)
        relations = {column.predicate: TableFacts(table.name, (table.names, column)) for column in columns}
        return cls({table.name: table}, relations, table.name)

    @property
    def root_table(self) -> Table:
        assert self.root is not None
        return self.tables[self.root]

    @cached_property
    def known(self) -> Mapping[Predicate, TableFacts]:
        """All that rules may call: its relations, the parts of its dates, and the aliases."""
        named = {**self.aliases, **self.relations}
        parts = {
            Predicate(self.part_name(predicate.name, part), 2): replace(facts, part=part)
            for predicate, facts in named.items()
            if facts.columns[-1].is_date
            for part in PARTS
        }
        labels = [self.earlier_labels] if self.root is not None and self.root_table.label else []
        return {**self.aliases, **parts, **dict(labels), **self.relations}

    @property
    def earlier_labels(self) -> tuple[Predicate, TableFacts]:
        """The relation by which rules read other rows' labels, since the label's own name is the target's."""
        root = self.root_table
        assert root.label
        name = EARLIER + root.label.name
        while Predicate(name, 2) in self.relations:
            name += "_"
        return Predicate(name, 2), TableFacts(root.name, (root.names, root.label))

    def part_name(self, date: str, part: str) -> str:
        """`due_month` for the relation `due_number`, or `due_month_` if a column has that name."""
        name = f"{date.rstrip('_').removesuffix('_number')}_{part}"
        while Predicate(name, 2) in self.relations:
            name += "_"
        return name

    def parent_rows(self, reference: Reference) -> Ids:
        """For each row of the child, the row of the parent that it refers to, or -1."""
        child, parent = self.tables[reference.child], self.tables[reference.parent]
        names = zip(reference.columns, reference.parent_columns, strict=True)
        own, theirs = join_keys([(child.column(one), parent.column(other)) for one, other in names])
        rows = np.full(max(own.max(initial=0), theirs.max(initial=0)) + 2, -1, np.int32)
        rows[theirs[theirs >= 0]] = np.flatnonzero(theirs >= 0)
        return rows[own]

    def relations_of(self, tables: Collection[str], columns: Collection[Place] = ()) -> set[Predicate]:
        """All that read one of those tables, or one of those columns."""
        return {
            predicate
            for predicate, facts in self.known.items()
            if facts.table in tables
            or any((facts.table, c.heading) in columns for c in facts.columns if c.name)
        }

    def check_read(self, excluded: Collection[str] = ()) -> None:
        """Refuse to go on without a table that could not be read, unless the user has excluded it."""
        for table, fault in self.unread.items():
            if fault and table not in excluded:
                raise InputError(f"{fault.message}; or --exclude {table}", fault.file, fault.line)

    def row_predicate(self, table: str) -> Predicate | None:
        """The relation that lists a table's rows. A table that is alone has none."""
        listing = (p for p, facts in self.relations.items() if facts.table == table and p.arity == 1)
        return next(listing, None)

    def background(self, called: Iterable[Predicate] = (), symbols: Symbols | None = None) -> Background:
        """All its relations, and any others that are `called`. Facts are made when they are first read."""
        extra = {
            predicate: self.known[predicate]
            for predicate in sorted({*called, *self.called})
            if predicate in self.known
        }
        return Background({**self.relations, **extra}, files=self.programs, symbols=symbols)
