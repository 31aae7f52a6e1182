"""The tables, views and declared keys of a SQL database."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias, TypeVar

from ilp.errors import InputError
from ilp.formats.tables.column_types import categories, typed_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.tables.store import Cells, Store, cause
from ilp.formats.text import MAX_CELLS
from ilp.task.column_type import ColumnType
from ilp.task.database import Reference
from ilp.task.table import Column, Storage

T = TypeVar("T")


@dataclass(frozen=True)
class Layout:
    """A table before any of its rows is read."""

    store: Store
    name: str
    quoted: str
    """How a query names it."""
    declared: Mapping[str, str]
    """By heading, the name of the column's type."""
    rows: int

    def whole(self) -> Sheet:
        if self.rows * len(self.declared) > MAX_CELLS:
            raise InputError(f"it has more than the limit of {MAX_CELLS:,} cells")
        return self.sheet(self.first_cells())

    def first_cells(self, most: int | None = None) -> list[Cells]:
        """Those of all its rows, or of so many."""
        store, limit = self.store, "" if most is None else f" LIMIT {most}"
        selected = (store.selected(store.server.quoted(name), kind) for name, kind in self.declared.items())
        return store.cells(f"SELECT {', '.join(selected)} FROM {self.quoted}{limit}", len(self.declared))

    def sheet(self, gathered: list[Cells], others: Callable[[str], Sequence[object]] = lambda _: ()) -> Sheet:
        """`others` gives more of a column's cells, by which to tell how it is stored."""
        names = zip(column_names(list(self.declared)), self.declared, strict=True)
        columns = [self._column(name, heading, gathered.pop(0), others(heading)) for name, heading in names]
        return Sheet(self.name, columns, self.store.source, dialect=self.store.server.dialect)

    def _column(self, name: str, heading: str, gathered: Cells, others: Sequence[object]) -> Column:
        """The column, with what SQL will need: its name as the database spells it, and how it is stored."""
        codes, cells = gathered
        storage = self.store.storage(self.declared[heading], [*cells, *others] if others else cells)
        column = typed_column(name, codes, cells, _declared_type(storage, cells))
        assert column.written
        return replace(column, written=replace(column.written, heading=heading, storage=storage))


Reader: TypeAlias = Callable[[Layout], Sheet]
ReaderFor: TypeAlias = Callable[[list[Layout]], Reader]


def read_sheets(store: Store, reader_for: ReaderFor | None = None) -> list[Sheet]:
    """Every table, whole unless `reader_for` them gives another way. One that is unreadable has a `fault`."""
    with store.connected():
        sheets = _Catalog(store).sheets(reader_for)
    if not any(sheet.columns or sheet.fault for sheet in sheets):
        raise InputError("the database has no tables that may be read", store.source)
    return sheets


class _Catalog:
    def __init__(self, store: Store) -> None:
        self._store, self._server = store, store.server
        self._types = {(table, column): kind for table, column, kind in store.ask(self._server.column_types)}

    def sheets(self, reader_for: ReaderFor | None) -> list[Sheet]:
        keys = defaultdict(list)
        for table, column in self._store.ask(self._server.primary_keys):
            keys[table].append(" ".join(column.split()))
        tables, references, sheets = self._store.ask(self._server.tables), list(self._references()), []
        found = [
            self._or_fault(name, view, partial(self._layout, name, quoted))
            if may_read
            else self._denied(name)
            for name, quoted, view, may_read in tables
        ]
        layouts = [each for each in found if isinstance(each, Layout)]
        read = reader_for(layouts) if reader_for else Layout.whole
        for (name, _, view, _), each in zip(tables, found, strict=True):
            sheet = self._or_fault(name, view, partial(read, each)) if isinstance(each, Layout) else each
            key, own = tuple(keys[name]), tuple(each for each in references if each.child == name)
            index = key if len(key) == 1 else sheet.index
            sheets.append(replace(sheet, key=key, references=own, view=view, index=index))
        return sheets

    def _references(self) -> Iterator[Reference]:
        pairs = defaultdict(list)
        for child, name, column, parent, parent_column in self._store.ask(self._server.foreign_keys):
            pairs[child, name, parent].append((column, parent_column))
        for (child, _, parent), columns in pairs.items():
            own, theirs = zip(*columns, strict=True)
            yield Reference(child, own, parent, tuple(filter(None, theirs)))

    def _denied(self, name: str) -> Sheet:
        notice = f"Left out, since this user may not read it: {name}."
        return Sheet(name, (), self._store.source, notices=(notice,))

    def _or_fault(self, name: str, view: str | None, read: Callable[[], T]) -> T | Sheet:
        """A table that fails leaves the connection fit to read the others."""
        source = self._store.source
        with self._store.connected() as connection:
            try:
                with connection.transaction() if self._server.dialect == "postgres" else nullcontext():
                    return read()
            except self._store.error as error:
                reason = cause(error)
            except InputError as error:
                reason = error.message
        fault = InputError(f"the {'view' if view else 'table'} {name} cannot be read: {reason}", source)
        return Sheet(name, (), source, fault=fault)

    def _layout(self, table: str, quoted: str) -> Layout:
        with self._store.connected() as connection:
            headings = [each[0] for each in connection.execute(f"SELECT * FROM {quoted} LIMIT 0").description]
        column_names(headings)
        [(rows,)] = self._store.ask(f"SELECT count(*) FROM {quoted}")
        declared = {heading: self._types.get((table, heading), "") for heading in headings}
        return Layout(self._store, table, quoted, declared, rows)


def _declared_type(storage: Storage, cells: Sequence[object]) -> ColumnType | None:
    if storage == "enum":
        return categories([cell for cell in cells if cell is not None])
    return ColumnType("durations") if storage == "interval" else None
