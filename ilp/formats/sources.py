"""The files of one input, and the endings that tell their format."""

import math
import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from ilp.task.expectations import Expectations
from ilp.task.large import Drawing

PARQUET_SUFFIXES = frozenset({".parquet", ".pq"})
TABLE_SUFFIXES = PARQUET_SUFFIXES | {".csv", ".tsv", ".tab", ".arff", ".xlsx", ".xlsm"}
C45_SUFFIXES = frozenset({".names", ".data", ".test"})
DATABASE_SUFFIXES = frozenset({".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".ddb"})
RDF_SUFFIXES = frozenset({".nt", ".ttl"})
_NEVER_DATABASES = TABLE_SUFFIXES | RDF_SUFFIXES | {".pl", ".b", ".f", ".n", ".txt", ".facts", ".expected"}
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
    spark: object = field(default=None, repr=False)
    """A `SparkSession`."""
    is_in_part: bool = False
    """If its database is large, only the first rows of each table are read."""
    drawing: Drawing | None = None
    """The sample that the tasks get of a large database. Without one, they get all its rows."""

    @property
    def first(self) -> str | Path:
        """The first file of data or server, to blame in a message."""
        return self.files[0] if self.files else self.urls[0] if self.urls else "Spark"

    @property
    def paths(self) -> tuple[Path, ...]:
        return (*self.files, *self.programs, *self.examples, *self.schemas)


def suffix(path: Path) -> str:
    return path.suffix.lower()


def is_database(path: Path) -> bool:
    """Whether its ending says so or, where that is not a plain program's or table's, its content."""
    if suffix(path) in DATABASE_SUFFIXES:
        return True
    return suffix(path) not in _NEVER_DATABASES and path.is_file() and database_kind(path) is not None


def database_kind(path: Path) -> Literal["sqlite", "duckdb"] | None:
    """The kind that its first bytes show, since a database's name often has no usual ending.

    Another process reads them. Closing the file here would drop the locks of any connection that the
    caller has open on it, and committed rows could then be lost.
    """
    import subprocess

    command = [shutil.which("head", path=os.defpath) or "head", "-c", "16", os.path.abspath(path)]
    start = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).stdout
    if start == b"SQLite format 3\0":
        return "sqlite"
    return "duckdb" if start[8:12] == b"DUCK" else None
