"""Sets of rows and the links between them: the tables of a database, or the relations of a Prolog program."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids
from ilp.relations.sources import Relation
from ilp.task.table import Column


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    reader: str | None = None
    """The relation `reader(Row, Value)`. Without one, it is the row itself or an argument of its fact."""
    parts: Mapping[str, str] = field(default_factory=dict)
    """Of a date, the relation that gives each part."""
    margin: float | None = None
    """Set if it is seen only where it is before the example's own date, by at least so many days."""
    is_known_ahead: bool = False
    """In the example's own row, it is seen all the same."""


@dataclass(eq=False)
class Entity:
    name: str
    size: int
    fields: tuple[Field, ...]
    """Those that rules may test."""
    row: Field | None = None
    """Of a table: its rows' names."""
    arguments: tuple[Field, ...] = ()
    """Of a relation, whose facts are its rows."""
    may_repeat: bool = False
    """Prolog may prove one of those facts several times."""
    dated_by: Field | None = None
    is_passage: bool = False
    """Rules may join through it, but say nothing of it."""
    links: list[Join] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Join:
    """It leads from a row of `source` to the rows of `target` that agree with it on each of the `pairs`."""

    source: Entity
    target: Entity
    pairs: tuple[tuple[Field, Field], ...]
    source_keys: Ids = field(repr=False)
    target_keys: Ids = field(repr=False)
    """Equal where rows agree, and -1 for a row that is linked to none."""
    is_single: bool = False
    """It leads to at most one row."""
    dated_by: tuple[tuple[Route, Field], ...] = field(default=(), repr=False)
    """The dates that must be earlier for a row to be seen: its own, or those of rows that it refers to."""

    def reversed(self, *, is_single: bool) -> Join:
        pairs = tuple((theirs, own) for own, theirs in self.pairs)
        return Join(self.target, self.source, pairs, self.target_keys, self.source_keys, is_single)

    def undoes(self, earlier: Join) -> bool:
        return self.pairs == tuple((theirs, own) for own, theirs in earlier.pairs)

    def leaves_as_entered(self, earlier: Join) -> bool:
        return [own for own, _ in self.pairs] == [theirs for _, theirs in earlier.pairs]

    def counts(self, rows: NDArray[np.integer]) -> Ids:
        """How many rows each of these leads to. Here and below, row -1 is no row."""
        return self._relation.counts[self._keys(rows)]

    def follow(self, rows: NDArray[np.integer]) -> tuple[NDArray[np.intp], Ids]:
        """Which of `rows` led to each row that is reached, and that row."""
        origins, reached = self._relation.join(self._keys(rows))
        return origins, reached[:, 0]

    def only(self, rows: NDArray[np.integer]) -> Ids:
        """The one row that each leads to."""
        origins, reached = self.follow(rows)
        found = np.full(len(rows), -1, np.int32)
        found[origins] = reached
        return found

    def _keys(self, rows: NDArray[np.integer]) -> Ids:
        keys = np.full(len(rows), -1, np.int32)
        keys[rows >= 0] = self.source_keys[rows[rows >= 0]]
        return keys

    @cached_property
    def _relation(self) -> Relation:
        most = max(self.source_keys.max(initial=0), self.target_keys.max(initial=0))
        return Relation.of_grouped_rows(self.target_keys, most + 1)


Route: TypeAlias = tuple[Join, ...]
"""Links from the examples' own entity."""


def are_distinct(keys: Ids) -> bool:
    return bool(np.bincount(keys[keys >= 0]).max(initial=0) <= 1)


def many_part(route: Route) -> Route:
    """The route up to its last link that leads to several rows."""
    while route and route[-1].is_single:
        route = route[:-1]
    return route
