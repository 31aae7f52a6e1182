"""What a database is asked about all the rows of a table, in place of reading them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce
from typing import Any, NamedTuple

from sqlglot import exp

from ilp.formats.tables.cells import MISSING
from ilp.formats.tables.columns import Sheet
from ilp.formats.tables.store import Cells
from ilp.formats.tables.stored import Layout
from ilp.task.table import Column, Storage, Table

MOST_LISTED = 10_000
"""The different cells of a column that are fetched."""
_COLUMNS_AT_ONCE = 500
NUMBERS: frozenset[Storage] = frozenset({"integer", "double", "decimal"})
WRITTEN: frozenset[Storage] = frozenset({"text", "enum", "other"})
_ORDERED = ("integer", "date", "timestamp", "zoned")
_ROWS = "t"


class OtherCells(NamedTuple):
    """Cells from all over a column, that show how it is to be read."""

    cells: Sequence[object]
    are_all: bool = True
    """The column has no other text."""


class LargeTable:
    """A `StoredTable`. Each answer is kept, since it may take a pass over all the rows."""

    def __init__(self, layout: Layout, *, is_tall: bool) -> None:
        self.layout, self.rows, self.is_tall = layout, layout.rows, is_tall
        self._store, self.dialect = layout.store, layout.store.server.dialect
        self._answers: dict[str, list[Any]] = {}

    def sheet(self, gathered: list[Cells]) -> Sheet:
        """Some of its rows as a table."""
        others = self.extremes if self.dialect == "sqlite" else lambda _: ()
        return replace(self.layout.sheet(gathered, others), stored=self)

    def source(self, alias: str) -> exp.Table:
        return exp.table_(self.layout.name, alias=exp.to_identifier(alias, quoted=True), quoted=True)

    def cell(self, heading: str, alias: str) -> exp.Expr:
        return exp.column(heading, alias, quoted=True)

    def text(self, heading: str, alias: str) -> exp.Expr:
        cell = self.cell(heading, alias)
        return cell if self.storage(heading) == "text" else exp.cast(cell, "text")

    def selected(self, heading: str, alias: str) -> exp.Expr:
        """The cell in the form that is fetched."""
        return exp.var(
            self._store.selected(self.sql(self.cell(heading, alias)), self.layout.declared[heading])
        )

    def storage(self, heading: str) -> Storage:
        cells = self.extremes(heading) if self.dialect == "sqlite" else ()
        return self._store.storage(self.layout.declared[heading], cells)

    def sql(self, query: exp.Expr) -> str:
        return query.sql(dialect=self.dialect)

    def ask(self, query: exp.Query) -> list[Any]:
        if (text := self.sql(query)) not in self._answers:
            self._answers[text] = self._store.ask(text)
        return self._answers[text]

    def cells(self, query: exp.Select) -> list[Cells]:
        return self._store.cells(self.sql(query), len(query.expressions))

    def batches(self, query: exp.Query) -> Iterator[list[Any]]:
        return self._store.batches(self.sql(query))

    def extremes(self, heading: str) -> Sequence[object]:
        return self._extremes.get(heading, ())

    @cached_property
    def _extremes(self) -> dict[str, list[object]]:
        """SQLite puts text above all numbers, so there they also show what a column holds."""
        store, found = self._store, {}
        headings = [
            heading
            for heading, declared in self.layout.declared.items()
            if self.dialect == "sqlite" or store.storage(declared) in _ORDERED
        ]
        for start in range(0, len(headings), _COLUMNS_AT_ONCE):
            some = headings[start : start + _COLUMNS_AT_ONCE]
            ends = [end(this=self.selected(each, _ROWS)) for each in some for end in (exp.Min, exp.Max)]
            cells = [cell for _, [cell] in self.cells(self._of(*ends))]
            for place, heading in enumerate(some):
                found[heading] = [cell for cell in cells[2 * place : 2 * place + 2] if cell is not None]
        return found

    def other_cells(self, column: Column, *, are_words: bool) -> OtherCells:
        """All, if they are few. Otherwise the marks for no word, or two of each form of number or date."""
        heading = column.stored_heading
        if (storage := self.storage(heading)) not in WRITTEN:
            return OtherCells(self.extremes(heading) if storage in _ORDERED else ())
        text, cell = self.text(heading, _ROWS), exp.column("cell")
        different = self._of(text.as_("cell")).where(text.is_(exp.null()).not_()).distinct()
        if len(column.values) <= MOST_LISTED:
            found = self.ask(different.limit(MOST_LISTED + 1))
            if len(found) <= MOST_LISTED:
                return OtherCells(sorted(each for (each,) in found))
        if are_words:
            query = different.where(trimmed(text).isin(*map(exp.Literal.string, sorted(MISSING))))
        else:
            ends = exp.select(exp.Min(this=cell), exp.Max(this=cell.copy()))
            query = ends.from_(different.subquery("cells")).group_by(_form(cell.copy()))
        cells = {each for row in self.ask(query.limit(MOST_LISTED)) for each in row}
        return OtherCells(sorted(cells), are_all=False)

    def distinct(self, headings: Sequence[str]) -> tuple[int, int]:
        return self.distinct_values([self.cell(heading, _ROWS) for heading in headings], _ROWS)

    def distinct_values(self, cells: Sequence[exp.Expr], alias: str) -> tuple[int, int]:
        """As `distinct`, of any expressions over the table under that alias."""
        count = exp.Count(this=exp.Star())
        known = (cell.is_(exp.null()).not_() for cell in cells)
        groups = exp.select(count.as_("n")).from_(self.source(alias)).where(*known).group_by(*cells)
        [(values, rows)] = self.ask(exp.select(count, "SUM(n)").from_(groups.subquery("sizes")))
        return values, int(rows or 0)

    def holding(self, heading: str, values: Collection[object]) -> int:
        cell, is_among = self._among(heading, values)
        [(count,)] = self.ask(self._of(exp.Count(this=exp.Distinct(expressions=[cell]))).where(is_among))
        return int(count)

    def rows_with(self, heading: str, values: Collection[object]) -> exp.Select:
        return self.all_columns(_ROWS).from_(self.source(_ROWS)).where(self._among(heading, values)[1])

    def all_columns(self, alias: str) -> exp.Select:
        return exp.select(*(self.selected(heading, alias) for heading in self.layout.declared))

    def _among(self, heading: str, values: Collection[object]) -> tuple[exp.Expr, exp.Expr]:
        """The cell as it is compared, and the condition that it is one of the values."""
        if self.storage(heading) in NUMBERS:
            cell = self.cell(heading, _ROWS)
            wanted = [exp.Literal.number(n) for n in sorted(n for n in values if isinstance(n, int))]
        else:
            cell = trimmed(self.text(heading, _ROWS))
            wanted = [exp.Literal.string(text) for text in sorted(map(str, values)) if "\0" not in text]
        return cell, cell.isin(*wanted) if wanted else exp.false()

    def _of(self, *columns: exp.Expr) -> exp.Select:
        return exp.select(*columns).from_(self.source(_ROWS))


def large_table(table: Sheet | Table) -> LargeTable:
    assert isinstance(table.stored, LargeTable)
    return table.stored


def trimmed(text: exp.Expr, *, folds: bool = False) -> exp.Expr:
    """The text with no space around it. With `folds`, in lower case."""
    bare = exp.Trim(this=text.copy())
    return exp.Lower(this=bare) if folds else bare


def numbered(table: Table, heading: str, dialect: str) -> exp.Select:
    """The table with one more column, that numbers its rows from 1."""
    order = "ORDER BY MONOTONICALLY_INCREASING_ID()" if dialect == "spark" else ""
    number = exp.alias_(exp.var(f"ROW_NUMBER() OVER ({order})"), heading, quoted=True)
    return exp.select(number, "*").from_(exp.table_(table.stored_name or table.name, quoted=True))


def _form(text: exp.Expr) -> exp.Expr:
    """The text with a 9 for each digit."""
    return reduce(
        lambda inner, digit: exp.func("REPLACE", inner, exp.Literal.string(digit), exp.Literal.string("9")),
        "012345678",
        text,
    )
