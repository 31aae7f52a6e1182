"""The files of one input, and the endings that tell their format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ilp.task.column_type import ColumnType

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".arff", ".parquet", ".pq", ".xlsx", ".xlsm"})
C45_SUFFIXES = frozenset({".names", ".data", ".test"})
SQLITE_SUFFIXES = frozenset({".db", ".db3", ".sqlite", ".sqlite3"})
GRAPH_PARTS = frozenset({"facts", "train", "valid", "dev", "test"})


@dataclass(frozen=True)
class Sources:
    format: str
    files: tuple[Path, ...]
    programs: tuple[Path, ...]
    """Prolog files."""
    examples: tuple[Path, ...] = ()
    """Files of bare facts, whose names say whether they are positive or negative."""
    seconds: float = math.inf
    """For the part of reading that is a computation, and may not end."""
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    """Of the columns of several tables, as decided in training."""
    is_held_out: bool = False
    """Rules are to be run on it, so a table in parts is read from its test part."""

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.files, *self.programs, *self.examples)


def suffix(path: Path) -> str:
    return path.suffix.lower()
