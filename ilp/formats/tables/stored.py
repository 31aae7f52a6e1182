"""The tables, views and declared keys of a SQL database."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from ilp.errors import InputError, without_password
from ilp.formats.names import sql_quoted
from ilp.formats.tables.cells import Factorized
from ilp.formats.tables.column_types import categories, typed_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.tables.servers import DUCKDB, POSTGRES, SQLITE, Server, server_of
from ilp.formats.text import MAX_CELLS
from ilp.task.column_type import ColumnType
from ilp.task.database import Reference
from ilp.task.table import Column, Storage

_ROWS_A_FETCH = 50_000
_STORAGE: Mapping[Storage, str] = {
    "nested": r".*\]|(struct|map|union)\(.*|jsonb?",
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
    "interval": r"interval",
    "bytes": r"blob|bytea",
}
"""By the name of a declared type."""
_SQLITE_STORAGE: Mapping[type, Storage] = {int: "integer", float: "double", str: "text", bytes: "bytes"}


def read_sheets(place: str | Path) -> list[Sheet]:
    """Every table of a file, or of the URL of a PostgreSQL database. One that is unreadable has a `fault`."""
    server = server_of(place)
    driver, source = server.driver(), place if isinstance(place, Path) else without_password(place)
    try:
        with closing(server.connect(driver, place)) as connection:
            sheets = _CatalogReader(server, connection, driver.Error, source).sheets()
    except driver.Error as error:
        raise InputError(f"cannot be read as {server.name}: {_cause(error)}", source) from None
    if not any(sheet.columns or sheet.fault for sheet in sheets):
        raise InputError("the database has no tables that may be read", source)
    return sheets


class _CatalogReader:
    def __init__(self, server: Server, connection: Any, error: type[Exception], source: str | Path) -> None:
        self._server, self._connection, self._error, self._source = server, connection, error, source
        self._types = {(table, column): kind for table, column, kind in self._ask(server.column_types)}

    def sheets(self) -> list[Sheet]:
        keys = defaultdict(list)
        for table, column in self._ask(self._server.primary_keys):
            keys[table].append(" ".join(column.split()))
        references, sheets = list(self._references()), []
        for name, quoted, view, may_read in self._ask(self._server.tables):
            key = tuple(keys[name])
            own = tuple(each for each in references if each.child == name)
            if may_read:
                sheet = self._sheet_or_fault(name, quoted, view)
            else:
                notice = f"Left out, since this user may not read it: {name}."
                sheet = Sheet(name, (), self._source, notices=(notice,))
            sheets.append(
                replace(sheet, key=key, references=own, view=view, index=key if len(key) == 1 else ())
            )
        return sheets

    def _ask(self, query: str) -> list[Any]:
        return list(self._connection.execute(query).fetchall())

    def _references(self) -> Iterator[Reference]:
        pairs = defaultdict(list)
        for child, name, column, parent, parent_column in self._ask(self._server.foreign_keys):
            pairs[child, name, parent].append((column, parent_column))
        for (child, _, parent), columns in pairs.items():
            own, theirs = zip(*columns, strict=True)
            yield Reference(child, own, parent, tuple(filter(None, theirs)))

    def _sheet_or_fault(self, name: str, quoted: str, view: str | None) -> Sheet:
        """A table that fails leaves the connection fit to read the others."""
        try:
            with self._connection.transaction() if self._server is POSTGRES else nullcontext():
                return self._sheet(name, quoted)
        except self._error as error:
            cause = _cause(error)
        except InputError as error:
            cause = error.message
        fault = InputError(f"the {'view' if view else 'table'} {name} cannot be read: {cause}", self._source)
        return Sheet(name, (), self._source, fault=fault)

    def _sheet(self, table: str, quoted: str) -> Sheet:
        description = self._connection.execute(f"SELECT * FROM {quoted} LIMIT 0").description
        headings = [each[0] for each in description]
        names = column_names(headings)
        [(count,)] = self._ask(f"SELECT count(*) FROM {quoted}")
        if count * len(names) > MAX_CELLS:
            raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")
        declared = [self._types.get((table, heading), "") for heading in headings]
        selected = ", ".join(map(self._selected, headings, declared))
        gathered = self._cells(f"SELECT {selected} FROM {quoted}", len(names))
        columns = [
            self._column(name, heading, kind, gathered.pop(0))
            for name, heading, kind in zip(names, headings, declared, strict=True)
        ]
        return Sheet(table, columns, self._source, dialect=self._server.dialect)

    def _selected(self, heading: str, declared: str) -> str:
        """A column as it is selected. DuckDB's driver changes some values, or needs another package."""
        quoted = sql_quoted(heading)
        if self._server is not DUCKDB:
            return quoted
        zone = f"CASE WHEN isfinite({quoted}) THEN '+00:00' ELSE '' END"
        return {
            "zoned": f"timezone('UTC', {quoted})::VARCHAR || {zone}",
            "single": f"{quoted}::VARCHAR::DOUBLE",
            "interval": f"{quoted}::VARCHAR",
        }.get(_storage(declared), quoted)

    def _cells(self, query: str, width: int) -> list[Factorized]:
        try:
            return self._fetched(query, width)
        except self._error as error:
            if self._server is not SQLITE or "decode" not in str(error):
                raise
        self._connection.text_factory = bytes  # SQLite lets text be any bytes. They are decoded cell by cell.
        try:
            return self._fetched(query, width)
        finally:
            self._connection.text_factory = str

    def _fetched(self, query: str, width: int) -> list[Factorized]:
        gathered = [Factorized() for _ in range(width)]
        # A named cursor leaves the rows with the server until they are fetched.
        with closing(self._connection.cursor(*(["rows"] if self._server is POSTGRES else []))) as cursor:
            cursor.execute(query)
            while rows := cursor.fetchmany(_ROWS_A_FETCH):
                for column, cells in zip(gathered, zip(*rows, strict=True), strict=True):
                    column.extend(cells)
        return gathered

    def _column(self, name: str, heading: str, declared: str, gathered: Factorized) -> Column:
        """The column, with what SQL will need: its name as the database spells it, and how it is stored."""
        codes, cells = gathered.result()
        if self._server is SQLITE:
            storage = _sqlite_storage(declared, cells)
        else:
            storage = _storage(declared)
        column = typed_column(name, codes, cells, _declared_type(storage, cells))
        assert column.written
        return replace(column, written=replace(column.written, heading=heading, storage=storage))


def _storage(declared: str) -> Storage:
    return next(
        (kind for kind, names in _STORAGE.items() if re.fullmatch(names, declared, re.I | re.S)), "other"
    )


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


def _declared_type(storage: Storage, cells: Sequence[object]) -> ColumnType | None:
    if storage == "enum":
        return categories([cell for cell in cells if cell is not None])
    return ColumnType("durations") if storage == "interval" else None


def _cause(error: Exception) -> str:
    return " ".join(str(error).partition("\n\n")[0].split())
