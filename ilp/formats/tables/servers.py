"""SQLite, DuckDB and PostgreSQL: a connection that can only read, and the questions that each is asked."""

from __future__ import annotations

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ilp.errors import InputError
from ilp.formats.sources import database_kind
from ilp.formats.tables import postgres
from ilp.formats.text import library


@dataclass(frozen=True)
class Server:
    name: str
    dialect: str
    driver: Callable[[], Any]
    connect: Callable[[Any, Any], Any]
    """From the driver and a path or URL."""
    tables: str
    """Gives each one's name, how a query names it, its SQL if it is a view, and whether it may be read."""
    column_types: str
    """Gives a table, a column and the name of its declared type."""
    primary_keys: str
    """Gives a table and a column, in the key's order."""
    foreign_keys: str
    """Gives a table, a name for the key, a column, the parent and its column, in the key's order."""


def server_of(place: str | Path) -> Server:
    if not isinstance(place, Path):
        return POSTGRES
    if not os.access(place, os.R_OK):
        raise InputError("Permission denied", place)
    return DUCKDB if database_kind(place) == "duckdb" else SQLITE


def _sqlite_driver() -> Any:
    import sqlite3

    return sqlite3


def _connect_to_duckdb(duckdb: Any, path: Path) -> Any:
    """A process has one configuration for a file, so where the caller has it open, theirs is joined."""
    with suppress(duckdb.ConnectionException):
        return duckdb.connect(str(path), read_only=True, config={"autoinstall_known_extensions": False})
    with suppress(duckdb.ConnectionException):
        return duckdb.connect(str(path), read_only=True)
    return duckdb.connect(str(path))


SQLITE = Server(
    "SQLite",
    "sqlite",
    _sqlite_driver,
    lambda sqlite3, path: sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True),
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
)

# The standard information_schema hides the keys from a user who may only read.
_VISIBLE = "pg_table_is_visible(t.oid) AND t.relnamespace <> 'pg_catalog'::regnamespace"
POSTGRES = Server(
    "PostgreSQL",
    "postgres",
    lambda: library("psycopg", "postgres"),
    postgres.connect,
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
