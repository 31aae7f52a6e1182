"""What an example may see of a database, when it must see only what is known to be earlier."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ilp.logic.terms import Predicate
from ilp.task.database import Database, Place, Reference


@dataclass(frozen=True)
class Dating:
    """A row is seen if all these dates of its own are earlier, and all these parents of it are seen."""

    dates: tuple[str, ...] = ()
    parents: tuple[Reference, ...] = ()


@dataclass(frozen=True)
class Timeline:
    database: Database
    """With a table for each id by which the examples have a history."""
    clock: Place
    """The example's own date."""
    rows: Mapping[str, Dating]
    """By table, for the rows that refer to one that is seen. Those of any other table are never seen."""
    lookups: Mapping[Reference, Dating]
    """For the row that a key leads to. Any other key is not followed."""
    margins: Mapping[Place, float]
    """For each date that is seen only where it is earlier: by how many days, if its moment is in doubt."""
    known_ahead: frozenset[Place]
    """Those of the dates that are seen all the same in the example's own row, such as a deadline."""
    hidden: frozenset[Predicate]
    notices: tuple[str, ...]
    labels_after: float | None = None
    """The days after its own date from which a row's label is known, if rules may read earlier labels."""
