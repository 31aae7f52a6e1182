"""The tables of a database as sets of rows, and the links between them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeAlias

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Predicate
from ilp.relations.sources import NULL
from ilp.task.database import Reference, Way
from ilp.task.table import Column


@dataclass(frozen=True, eq=False)
class Field:
    column: Column
    reader: str | None = None
    """The relation `reader(Row, Value)`. Without one, it is the row itself."""
    parts: Mapping[str, str] = field(default_factory=dict)
    """Of a date, the relation that gives each part."""
    margin: float | None = None
    """Set if it is seen only where it is before the example's own date, by at least so many days."""
    is_known_ahead: bool = False
    """In the example's own row, it is seen all the same."""

    @property
    def scale_part(self) -> str:
        """Of a time, the part whose differences are durations. A count of days, say, is that itself."""
        return "days" if self.column.is_date else ""


class OwnFacts(NamedTuple):
    """The answers of a predicate of the user's own, whose first argument is a row."""

    predicate: Predicate
    rows: Ids
    others: Sequence[Column]
    """Its other arguments."""


@dataclass(eq=False)
class Entity:
    name: str
    size: int
    fields: tuple[Field, ...]
    """Those that rules may test."""
    row: Field
    """Its rows' names."""
    dated_by: Field | None = None
    is_passage: bool = False
    """Rules may join through it, but say nothing of it."""
    requires: Field | None = None
    """It has only those rows of its table in which this is filled."""
    ways: frozenset[Way] | None = None
    """If the examples are a sample, the only ones along which they have all their rows."""
    links: list[Join] = field(default_factory=list, repr=False)
    own_facts: list[OwnFacts] = field(default_factory=list, repr=False)


@dataclass(eq=False)
class Join:
    """It leads from a row of `source` to the rows of `target` that agree with it on each of the `pairs`."""

    source: Entity
    target: Entity
    step: Reference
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
        keys = self.target_keys, self.source_keys
        return Join(self.target, self.source, self.step.reversed(), pairs, *keys, is_single)

    def undoes(self, earlier: Join) -> bool:
        return self.pairs == tuple((theirs, own) for own, theirs in earlier.pairs)

    @cached_property
    def partners(self) -> Ids:
        """For each row of the source, and then for NULL, one row that it leads to, or NULL."""
        rows = np.full(self._keys + 1, NULL, np.int32)
        rows[self.target_keys] = np.arange(self.target.size)
        rows[NULL] = NULL
        return np.asarray(rows[np.append(self.source_keys, NULL)])

    def visits(self, visits: Floats) -> Floats:
        """How often each row of the target is reached, if those of the source are reached so often."""
        by_key = np.bincount(self.source_keys + 1, visits, self._keys + 1)
        by_key[0] = 0
        return np.asarray(by_key[self.target_keys + 1], np.float64)

    @property
    def _keys(self) -> int:
        return int(max(self.source_keys.max(initial=0), self.target_keys.max(initial=0))) + 1


Route: TypeAlias = tuple[Join, ...]
"""Links from the examples' own entity."""


def are_distinct(keys: Ids) -> bool:
    return bool(np.bincount(keys[keys >= 0]).max(initial=0) <= 1)


def rows_reached(start: Entity, route: Route) -> Ids:
    """The row that each row of an entity leads to along single links, or NULL."""
    rows = np.arange(start.size, dtype=np.int32)
    for link in route:
        rows = link.partners[rows]
    return rows
