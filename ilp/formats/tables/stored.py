"""The tables, views and declared keys of a SQL database."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any

from ilp.errors import InputError, without_password
from ilp.formats.names import sql_quoted
from ilp.formats.tables.cells import Factorized
from ilp.formats.tables.column_types import typed_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.tables.servers import DUCKDB, POSTGRES, Server, server_of
from ilp.formats.text import MAX_CELLS
from ilp.task.database import Reference
from ilp.task.table import Column

_ROWS_A_FETCH = 50_000


def read_sheets(place: str | Path) -> list[Sheet]:
    """`place` is a file, or the URL of a PostgreSQL database."""
    server = server_of(place)
    driver, source = server.driver(), place if isinstance(place, Path) else without_password(place)
    try:
        with closing(server.connect(driver, place)) as connection:
            sheets = _CatalogReader(server, connection, driver.Error, source).sheets()
    except driver.Error as error:
        cause = " ".join(str(error).split())
        raise InputError(f"cannot be read as {server.name}: {cause}", source) from None
    if not sheets:
        raise InputError("the database has no tables that may be read", source)
    return sheets


class _CatalogReader:
    def __init__(self, server: Server, connection: Any, error: type[Exception], source: str | Path) -> None:
        self._server, self._connection, self._error, self._source = server, connection, error, source

    def sheets(self) -> list[Sheet]:
        keys = defaultdict(list)
        for table, column in self._ask(self._server.primary_keys):
            keys[table].append(" ".join(column.split()))
        references, sheets, notices = list(self._references()), [], []
        for name, quoted, view, may_read in self._ask(self._server.tables):
            if not may_read:
                notices.append(f"Left out, since this user may not read it: {name}.")
            elif view and (fault := self._fault_of_view(quoted)):
                notices.append(f"The view {name} is left out: {fault}")
            else:
                own = tuple(each for each in references if each.child == name)
                key = tuple(keys[name])
                sheet = replace(self._sheet(name, quoted), key=key, references=own, view=view)
                sheets.append(replace(sheet, index=key) if len(key) == 1 else sheet)
        return [replace(sheet, notices=tuple(notices)) for sheet in sheets]

    def _ask(self, query: str) -> list[Any]:
        return list(self._connection.execute(query).fetchall())

    def _references(self) -> Iterator[Reference]:
        pairs = defaultdict(list)
        for child, name, column, parent, parent_column in self._ask(self._server.foreign_keys):
            pairs[child, name, parent].append((column, parent_column))
        for (child, _, parent), columns in pairs.items():
            own, theirs = zip(*columns, strict=True)
            yield Reference(child, own, parent, tuple(filter(None, theirs)))

    def _fault_of_view(self, quoted: str) -> str | None:
        """SQLite and DuckDB keep a view whose tables are gone."""
        try:
            if self._server is not POSTGRES:
                self._ask(f"SELECT * FROM {quoted} LIMIT 0")
        except self._error as error:
            return str(error).partition("\n")[0]
        return None

    def _sheet(self, table: str, quoted: str) -> Sheet:
        description = self._connection.execute(f"SELECT * FROM {quoted} LIMIT 0").description
        headings = [each[0] for each in description]
        names = column_names(headings, self._source)
        [(count,)] = self._ask(f"SELECT count(*) FROM {quoted}")
        if count * len(names) > MAX_CELLS:
            raise InputError(f"table {table} has more than the limit of {MAX_CELLS:,} cells", self._source)
        gathered = [Factorized() for _ in names]
        for rows in self._batches(quoted, description):
            for column, cells in zip(gathered, zip(*rows, strict=True), strict=True):
                column.extend(cells)
        columns = [
            _column(name, heading, gathered.pop(0)) for name, heading in zip(names, headings, strict=True)
        ]
        return Sheet(table, columns, self._source, dialect=self._server.dialect)

    def _batches(self, quoted: str, description: Sequence[Any]) -> Iterator[list[Any]]:
        selected = ", ".join(map(_in_utc, description)) if self._server is DUCKDB else "*"
        # A named cursor leaves the rows with the server until they are fetched.
        with closing(self._connection.cursor(*(["rows"] if self._server is POSTGRES else []))) as cursor:
            cursor.execute(f"SELECT {selected} FROM {quoted}")
            while rows := cursor.fetchmany(_ROWS_A_FETCH):
                yield rows


def _column(name: str, heading: str, gathered: Factorized) -> Column:
    """It remembers what SQL will need: its name as the database spells it, and how its cells are stored."""
    codes, cells = gathered.result()
    kinds = {each.__name__ for each in set(map(type, cells))} - {"NoneType"}
    if kinds & {"float", "Decimal"} and any(cell != cell for cell in cells):
        kinds.add("nan")
    if "datetime" in kinds and any(getattr(cell, "tzinfo", None) for cell in cells):
        kinds.add("zoned")
    column = typed_column(name, codes, cells)
    assert column.written
    return replace(column, written=replace(column.written, heading=heading, stored_as=frozenset(kinds)))


def _in_utc(described: Sequence[Any]) -> str:
    """DuckDB's driver gives a time with a zone only if another package is installed."""
    quoted = sql_quoted(described[0])
    return (
        f"timezone('UTC', {quoted})::VARCHAR || '+00:00'"
        if str(described[1]) == "TIMESTAMP WITH TIME ZONE"
        else quoted
    )
