"""A `SparkSession` as a connection: the tables of its current schema, and its temporary views."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

EPOCH = "CAST('1970-01-01' AS TIMESTAMP_NTZ)"
IN_UTC = f"TIMESTAMPADD(SECOND, UNIX_SECONDS({{0}}), {EPOCH})"
"""The timestamp `{0}`, whatever the session's time zone."""


def quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def without_variables(query: str) -> str:
    """The query, in which `${name}` stays text. Spark would fill it in, even inside a string."""
    return query.replace("${", "$\\u007b")


class Connection:
    """The part of Python's database interface that is used. It is its own cursor."""

    def __init__(self, session: Any) -> None:
        self.session = session
        self._frame: Any = None
        self._rows: Iterator[Any] | None = None

    def cursor(self) -> Connection:
        return Connection(self.session)

    def execute(self, query: str) -> Connection:
        self._frame, self._rows = self.session.sql(without_variables(query)), None
        return self

    @property
    def description(self) -> list[tuple[str]]:
        return [(name,) for name in self._frame.columns]

    def fetchall(self) -> list[Any]:
        return list(self._frame.collect())

    def fetchmany(self, count: int) -> list[Any]:
        if self._rows is None:
            self._rows = self._frame.toLocalIterator()
        return list(islice(self._rows, count))

    def close(self) -> None:
        """The session is the caller's, and stays open."""


def tables(connection: Connection) -> Iterator[tuple[str, str, str | None, bool]]:
    """As `Server.tables`. Spark keeps no SQL for a temporary view."""
    stored_views = {name for _, name, is_temporary in _shown(connection, "VIEWS") if not is_temporary}
    for name in sorted({name for _, name, _ in _shown(connection, "TABLES")}):
        details = (
            connection.execute(f"DESCRIBE EXTENDED {quoted(name)}").fetchall() if name in stored_views else []
        )
        yield name, quoted(name), next((row[1] for row in details if row[0] == "View Text"), None), True


def column_types(connection: Connection) -> Iterator[tuple[str, str, str]]:
    """As `Server.column_types`, under the standard names where Spark's mean something else."""
    standard = {"timestamp": "timestamp with time zone", "string": "text", "binary": "blob"}
    for _, name, _ in _shown(connection, "TABLES"):
        for column, kind in connection.session.table(quoted(name)).dtypes:
            yield name, column, standard.get(kind, kind)


def _shown(connection: Connection, what: str) -> list[Any]:
    return [row[:3] for row in connection.execute(f"SHOW {what}").fetchall()]
