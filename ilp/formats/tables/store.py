"""A database that is asked questions. It is connected to only while it answers them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, TypeAlias

from ilp.errors import InputError
from ilp.formats.tables.cells import Factorized
from ilp.formats.tables.servers import Question, Server
from ilp.logic.rows import Ids
from ilp.task.table import Storage

Cells: TypeAlias = tuple[Ids, list[Any]]
"""A column: each row's place among the different cells, and those."""

ROWS_A_FETCH = 50_000
_STORAGE: Mapping[Storage, str] = {
    "nested": r".*[\]>]|(struct|map|union)\(.*|jsonb?",
    "integer": r"u?(tiny|small|big|huge)?int(eger)?",
    "single": r"real|float",
    "double": r"double( precision)?",
    "decimal": r"(decimal|numeric).*",
    "boolean": r"boolean",
    "text": r"text|varchar|character varying",
    "enum": r"enum.*",
    "date": r"date",
    "zoned": r"timestamp.* with time zone",
    "timestamp": r"timestamp.*",
    "interval": r"interval( day.*)?",
    "bytes": r"blob|bytea",
}
"""By the name of a declared type."""
_SQLITE_STORAGE: Mapping[type, Storage] = {int: "integer", float: "double", str: "text", bytes: "bytes"}


class Store:
    def __init__(self, server: Server, place: Any, source: str | Path) -> None:
        """`place` is what the server connects to, and `source` how messages name that."""
        self.server, self._place, self.source = server, place, source
        self._connection: Any = None

    @contextmanager
    def connected(self) -> Iterator[Any]:
        """One connection serves all that is asked inside."""
        if self._connection is not None:
            yield self._connection
            return
        driver = self.server.driver()
        try:
            with self.server.connect(driver, self._place) as self._connection:
                yield self._connection
        except self.error as error:
            raise InputError(f"cannot be read as {self.server.name}: {cause(error)}", self.source) from None
        finally:
            self._connection = None

    @property
    def error(self) -> type[Exception]:
        error: type[Exception] = getattr(self.server.driver(), self.server.error)
        return error

    def ask(self, question: Question) -> list[Any]:
        with self.connected() as connection:
            return list(
                connection.execute(question).fetchall() if isinstance(question, str) else question(connection)
            )

    def batches(self, query: str) -> Iterator[list[Any]]:
        # A named cursor leaves the rows with the server until they are fetched.
        name = ["rows"] if self.server.dialect == "postgres" else []
        with self.connected() as connection, closing(connection.cursor(*name)) as cursor:
            cursor.execute(query)
            while rows := cursor.fetchmany(ROWS_A_FETCH):
                yield rows

    def cells(self, query: str, width: int) -> list[Cells]:
        """Each of the query's columns."""
        with self.connected() as connection:
            try:
                return self._gathered(query, width)
            except self.error as error:
                if self.server.dialect != "sqlite" or "decode" not in str(error):
                    raise
            connection.text_factory = bytes  # SQLite lets text be any bytes. They are decoded cell by cell.
            try:
                return self._gathered(query, width)
            finally:
                connection.text_factory = str

    def _gathered(self, query: str, width: int) -> list[Cells]:
        gathered = [Factorized() for _ in range(width)]
        for rows in self.batches(query):
            for column, cells in zip(gathered, zip(*rows, strict=True), strict=True):
                column.extend(cells)
        return [gathered.pop(0).result() for _ in range(width)]

    def storage(self, declared: str, cells: Sequence[object] = ()) -> Storage:
        """How a column of that declared type, which has those cells, is held."""
        if self.server.dialect == "sqlite":
            return _sqlite_storage(declared, cells)
        kinds = (kind for kind, names in _STORAGE.items() if re.fullmatch(names, declared, re.I | re.S))
        return next(kinds, "other")

    def selected(self, column: str, declared: str) -> str:
        """A quoted column as it is selected."""
        return self.server.fetched_as.get(self.storage(declared), "{0}").format(column)


def _sqlite_storage(declared: str, cells: Sequence[object]) -> Storage:
    """SQLite lets a column hold anything, so its declared type counts only where it has no values."""
    kinds = {_SQLITE_STORAGE[kind] for kind in set(map(type, cells)) if kind in _SQLITE_STORAGE}
    if not kinds:
        return "double" if re.search("int|real|floa|doub|num|dec", declared, re.I) else "text"
    if kinds == {"integer", "double"}:
        return "double"
    if "bytes" in kinds:
        return "bytes"
    return kinds.pop() if len(kinds) == 1 else "other"


def cause(error: Exception) -> str:
    return " ".join(str(error).partition("\n\n")[0].split())
