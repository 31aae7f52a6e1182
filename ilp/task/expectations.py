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
    label: str = ""
    is_relation: bool = False
    """They prove facts, so a column of amounts is a relation to them and no label."""

    @property
    def tables(self) -> list[str]:
        """Of several tables, those that they read."""
        if self.table is None and not self.keys:
            return []
        named = [*filter(None, [self.table]), *self.keys]
        others = (name for name in self.types if not any(name.startswith(f"{table}.") for table in named))
        return list(dict.fromkeys([*named, *(name.partition(".")[0] for name in others if "." in name)]))

    def columns_of(self, table: str) -> list[str]:
        """The headings that they read in one of several tables."""
        return [name.removeprefix(f"{table}.") for name in self.types if name.startswith(f"{table}.")]

    def types_of(self, table: str) -> dict[str, ColumnType]:
        """By column. Hand-written rules file them under a relation's name."""
        return {
            name.removeprefix(prefix): column_type
            for prefix in ("", f"{table}_", f"{table}.")
            for name, column_type in self.types.items()
            if name.startswith(prefix)
        }
