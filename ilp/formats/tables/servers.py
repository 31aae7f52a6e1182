"""The engines that hold tables: a connection that only reads, and the questions that each is asked."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeAlias

from ilp.errors import InputError
from ilp.formats.names import sql_quoted
from ilp.formats.sources import database_kind
from ilp.formats.tables import postgres, spark
from ilp.formats.text import library
from ilp.task.table import Storage

Question: TypeAlias = str | Callable[[Any], Iterable[Any]]
"""A query, or a function from the connection to the rows."""

_DUCKDB_MEGABYTES, _MEGABYTES_A_CORE = 2_000, 250


@dataclass(frozen=True)
class Server:
    name: str
    dialect: str
    driver: Callable[[], Any]
    connect: Callable[[Any, Any], AbstractContextManager[Any]]
    """From the driver and the place, such as a path or a URL."""
    tables: Question
    """Gives each one's name, how a query names it, its SQL if it is a view, and whether it may be read."""
    column_types: Question
    """Gives a table, a column and the name of its declared type."""
    primary_keys: Question
    """Gives a table and a column, in the key's order."""
    foreign_keys: Question
    """Gives a table, a name for the key, a column, the parent and its column, in the key's order."""
    fetched_as: Mapping[Storage, str] = field(default_factory=dict)
    """How to select the column `{0}`, where the driver would change its values or need another package."""
    quoted: Callable[[str], str] = sql_quoted
    error: str = "Error"
    """The driver's name for what it raises."""


def server_of(place: str | Path) -> Server:
    if not isinstance(place, Path):
        return POSTGRES
    if not os.access(place, os.R_OK):
        raise InputError("Permission denied", place)
    return DUCKDB if database_kind(place) == "duckdb" else SQLITE


def _sqlite_driver() -> Any:
    import sqlite3

    return sqlite3


def _connect_to_sqlite(sqlite3: Any, path: Path) -> AbstractContextManager[Any]:
    connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
    connection.create_function("md5", 1, _md5, deterministic=True)  # The other engines have it.
    return closing(connection)


def _md5(text: str | None) -> str | None:
    from hashlib import md5

    return None if text is None else md5(text.encode(), usedforsecurity=False).hexdigest()


@contextmanager
def _duckdb_settings() -> Iterator[dict[str, object]]:
    """What does not fit in its memory goes to a temporary folder, and not beside the data."""
    megabytes = max(_DUCKDB_MEGABYTES, _MEGABYTES_A_CORE * (os.cpu_count() or 1))
    with TemporaryDirectory(prefix="ilp-") as folder:
        yield {
            "autoinstall_known_extensions": False,
            "memory_limit": f"{megabytes}MB",
            "temp_directory": folder,
        }


@contextmanager
def _connect_to_duckdb(duckdb: Any, path: Path) -> Iterator[Any]:
    with _duckdb_settings() as settings, closing(_opened(duckdb, path, settings)) as connection:
        yield connection


def _opened(duckdb: Any, path: Path, settings: dict[str, object]) -> Any:
    """A process has one configuration for a file, so where the caller has it open, theirs is joined."""
    with suppress(duckdb.ConnectionException):
        return duckdb.connect(str(path), read_only=True, config=settings)
    with suppress(duckdb.ConnectionException):
        return duckdb.connect(str(path), read_only=True)
    return duckdb.connect(str(path))


@contextmanager
def _connect_to_parquet(duckdb: Any, files: Sequence[Path]) -> Iterator[Any]:
    """DuckDB in memory, with a view of each file."""
    import glob

    with _duckdb_settings() as settings, closing(duckdb.connect(config=settings)) as connection:
        for file in files:
            rows = connection.read_parquet(glob.escape(str(file.resolve())), hive_partitioning=False)
            rows.create_view(file.stem)
        yield connection


def _no_keys(_: object) -> Iterable[Any]:
    return ()


SQLITE = Server(
    "SQLite",
    "sqlite",
    _sqlite_driver,
    _connect_to_sqlite,
    # A virtual table, such as a full-text index, keeps its data in shadow tables that are named after it.
    """SELECT name, '"' || replace(name, '"', '""') || '"', CASE type WHEN 'view' THEN sql END, 1
       FROM sqlite_master AS m
       WHERE type IN ('table', 'view') AND name NOT GLOB 'sqlite_*' AND sql NOT LIKE 'CREATE VIRTUAL%'
         AND NOT EXISTS (
           SELECT 1 FROM sqlite_master AS v
           WHERE v.sql LIKE 'CREATE VIRTUAL%' AND substr(m.name, 1, length(v.name) + 1) = v.name || '_'
             AND substr(m.name, length(v.name) + 2) IN ('data', 'idx', 'config', 'content', 'docsize',
                                                 'segments', 'segdir', 'stat', 'node', 'rowid', 'parent'))""",
    """SELECT m.name, c.name, c.type FROM sqlite_master AS m, pragma_table_info(m.name) AS c
       WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%' """,
    """SELECT m.name, c.name FROM sqlite_master AS m, pragma_table_info(m.name) AS c
       WHERE m.type = 'table' AND m.sql NOT LIKE 'CREATE VIRTUAL%' AND c.pk ORDER BY m.name, c.pk""",
    """SELECT m.name, k.id, k."from", k."table", k."to"
       FROM sqlite_master AS m, pragma_foreign_key_list(m.name) AS k
       WHERE m.type = 'table' ORDER BY m.name, k.id DESC, k.seq""",
)

_HERE = "database_name = current_database() AND schema_name = current_schema()"
DUCKDB = Server(
    "DuckDB",
    "duckdb",
    lambda: library("duckdb", "duckdb"),
    _connect_to_duckdb,
    f"""SELECT name, '"' || replace(name, '"', '""') || '"', sql, true FROM (
          SELECT table_name AS name, NULL AS sql FROM duckdb_tables() WHERE {_HERE}
          UNION ALL SELECT view_name, sql FROM duckdb_views() WHERE {_HERE} AND NOT internal)
        ORDER BY name""",
    f"SELECT table_name, column_name, data_type FROM duckdb_columns() WHERE {_HERE}",
    f"""SELECT table_name, unnest(constraint_column_names) FROM duckdb_constraints()
        WHERE {_HERE} AND constraint_type = 'PRIMARY KEY'""",
    f"""SELECT table_name, constraint_index, unnest(constraint_column_names),
               referenced_table, unnest(referenced_column_names)
        FROM duckdb_constraints() WHERE {_HERE} AND constraint_type = 'FOREIGN KEY'""",
    {
        "zoned": "timezone('UTC', {0})::VARCHAR || CASE WHEN isfinite({0}) THEN '+00:00' ELSE '' END",
        "single": "{0}::VARCHAR::DOUBLE",
        "interval": "{0}::VARCHAR",
    },
)

PARQUET = replace(
    DUCKDB,
    name="Parquet",
    connect=_connect_to_parquet,
    tables=f"""SELECT view_name, '"' || replace(view_name, '"', '""') || '"', NULL, true
               FROM duckdb_views() WHERE {_HERE} AND NOT internal ORDER BY view_name""",
)

SPARK = Server(
    "Spark",
    "spark",
    lambda: library("pyspark.errors", "spark"),
    lambda _, session: closing(spark.Connection(session)),
    spark.tables,
    spark.column_types,
    _no_keys,
    _no_keys,
    {
        "zoned": f"CAST({spark.IN_UTC} AS STRING) || '+00:00'",
        "single": "CAST(CAST({0} AS STRING) AS DOUBLE)",
    },
    spark.quoted,
    "PySparkException",
)

# The standard information_schema hides the keys from a user who may only read.
_VISIBLE = "pg_table_is_visible(t.oid) AND t.relnamespace <> 'pg_catalog'::regnamespace"
POSTGRES = Server(
    "PostgreSQL",
    "postgres",
    lambda: library("psycopg", "postgres"),
    lambda psycopg, url: closing(postgres.connect(psycopg, url)),
    # A table that inherits is a selection of its parent's rows, as a view is.
    f"""SELECT relname, oid::regclass::text,
               coalesce(pg_get_viewdef(oid), (
                 SELECT 'SELECT * FROM ' || string_agg(quote_ident(p.relname), ', ')
                 FROM pg_inherits JOIN pg_class AS p ON p.oid = inhparent WHERE inhrelid = t.oid)),
               has_table_privilege(oid, 'SELECT')
        FROM pg_class AS t
        WHERE {_VISIBLE} AND relkind IN ('r', 'p', 'v', 'm', 'f') AND NOT relispartition
        ORDER BY relname""",
    f"""SELECT t.relname, a.attname, CASE
                 WHEN y.typtype = 'e' THEN 'enum'
                 WHEN y.typtype = 'd' THEN format_type(y.typbasetype, NULL)
                 ELSE format_type(y.oid, NULL) END
        FROM pg_class AS t JOIN pg_attribute AS a ON a.attrelid = t.oid
             JOIN pg_type AS y ON y.oid = a.atttypid
        WHERE {_VISIBLE} AND a.attnum > 0""",
    f"""SELECT t.relname, a.attname
        FROM pg_constraint AS k JOIN pg_class AS t ON t.oid = k.conrelid,
             unnest(k.conkey) WITH ORDINALITY AS c(number, place), pg_attribute AS a
        WHERE {_VISIBLE} AND k.contype = 'p' AND a.attrelid = t.oid AND a.attnum = c.number
        ORDER BY t.relname, c.place""",
    f"""SELECT t.relname, k.conname, a.attname, p.relname, b.attname
        FROM pg_constraint AS k JOIN pg_class AS t ON t.oid = k.conrelid
             JOIN pg_class AS p ON p.oid = k.confrelid,
             unnest(k.conkey, k.confkey) WITH ORDINALITY AS c(own, theirs, place),
             pg_attribute AS a, pg_attribute AS b
        WHERE {_VISIBLE} AND pg_table_is_visible(p.oid) AND k.contype = 'f'
          AND a.attrelid = t.oid AND a.attnum = c.own AND b.attrelid = p.oid AND b.attnum = c.theirs
        ORDER BY t.relname, k.conname, c.place""",
)
