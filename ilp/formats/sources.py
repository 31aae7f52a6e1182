"""The files of one input, and the endings that tell their format."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ilp.task.expectations import Expectations

TABLE_SUFFIXES = frozenset({".csv", ".tsv", ".tab", ".arff", ".parquet", ".pq", ".xlsx", ".xlsm"})
C45_SUFFIXES = frozenset({".names", ".data", ".test"})
DATABASE_SUFFIXES = frozenset({".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".ddb"})
RDF_SUFFIXES = frozenset({".nt", ".ttl"})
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
    expected: Expectations = field(default_factory=Expectations)
    """By the rules that are to be run on several tables."""
    urls: tuple[str, ...] = field(default=(), repr=False)
    """Of database servers. They may hold passwords."""
    frames: Mapping[str, object] = field(default_factory=dict, repr=False)
    """Tables in memory, by name."""
    schemas: tuple[Path, ...] = ()
    """SQL files that declare the tables' keys."""
    is_held_out: bool = False
    """Rules are to be run on it, so a table in parts is read from its test part."""

    @property
    def first(self) -> str | Path:
        """The first file of data or server, to blame in a message."""
        return self.files[0] if self.files else self.urls[0]

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.files, *self.programs, *self.examples, *self.schemas)


def suffix(path: Path) -> str:
    return path.suffix.lower()


def database_kind(path: Path) -> Literal["sqlite", "duckdb"] | None:
    """By its first bytes, since a database's name often has no usual ending."""
    with path.open("rb") as stream:
        start = stream.read(16)
    return "sqlite" if start == b"SQLite format 3\0" else "duckdb" if start[8:12] == b"DUCK" else None
