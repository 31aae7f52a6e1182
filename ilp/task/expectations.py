"""What rules expect of the tables that they are run on."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from ilp.logic.terms import Predicate
from ilp.task.column_type import ColumnType


@dataclass(frozen=True)
class Expectations:
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    """By a column's heading or, where there were several tables, by `table.column`."""
    keys: Mapping[str, str] = field(default_factory=dict)
    """By table, the column that names its rows."""
    table: str | None = None
    """Of several tables, the one whose rows they classify."""
    calls: frozenset[Predicate] = frozenset()

    def types_of(self, table: str) -> dict[str, ColumnType]:
        """By column. Hand-written rules file them under a relation's name."""
        return {
            name.removeprefix(prefix): column_type
            for prefix in ("", f"{table}_", f"{table}.")
            for name, column_type in self.types.items()
            if name.startswith(prefix)
        }
