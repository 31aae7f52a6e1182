"""The files of one input, and the endings that tell their format."""

import math
from dataclasses import dataclass
from pathlib import Path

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

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.files, *self.programs, *self.examples)


def suffix(path: Path) -> str:
    return path.suffix.lower()
