"""What is known of tables that are too large to read whole, and stay in their database."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Protocol


@dataclass(frozen=True)
class Drawing:
    """The sample that a learner needs."""

    is_forecast: bool = False
    """Long histories that examples share may be read."""
    favours_rare: bool = True
    """Each class gets equally many examples, as far as it has them. Otherwise all rows are equally likely."""
    excluded: frozenset[str] = frozenset()
    """The folded names of what rules may not read. A table among them is not followed."""


class StoredTable(Protocol):
    """All the rows of a table, of which some are in memory. A column goes by its stored heading."""

    rows: int
    is_tall: bool
    """The table has more rows than are read to get to know it."""

    def extremes(self, heading: str) -> Sequence[object]:
        """The least and the greatest cell, of whole numbers or of dates. Otherwise there may be none."""

    def distinct(self, headings: Sequence[str]) -> tuple[int, int]:
        """How many different values those columns have together, and how many rows have one."""

    def holding(self, heading: str, values: Collection[object]) -> int:
        """How many of the values are in the column."""
