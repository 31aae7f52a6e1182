"""Has the database select a sample: some examples, and the rows that they reach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.formats.tables.column_types import infer_type, read_column, written_column
from ilp.formats.tables.columns import Sheet
from ilp.formats.tables.large.examples import Examples
from ilp.formats.tables.large.questions import WRITTEN, LargeTable, large_table
from ilp.formats.tables.large.reach import Reach
from ilp.formats.tables.large.ways import Choice, chosen
from ilp.formats.tables.store import Cells
from ilp.logic.rows import Floats
from ilp.phrases import listing, quantity
from ilp.task.database import Database, Sample
from ilp.task.large import Drawing
from ilp.task.table import Column

_TOO_FEW = 100


@dataclass(frozen=True)
class Drawn:
    sheets: Sequence[Sheet]
    sample: Sample
    notices: Sequence[str]


class Drawer:
    def __init__(self, previews: Sequence[Sheet]) -> None:
        self._previews = previews
        self._fetched: dict[tuple[Choice, bool], tuple[list[Sheet], Floats]] = {}
        """Different options often lead to one sample."""

    def drawn(self, database: Database, label: Column | None, drawing: Drawing) -> Drawn | None:
        """None if a sample would have too few examples.

        `database` is that of the previews. With a `label`, only rows that have one are drawn.
        """
        examples = Examples(database.root_table, label)
        if not examples.count:
            raise InputError(
                f"no row has a value in column {label.name}" if label else "the table has no rows"
            )
        choice = chosen(database, examples, drawing)
        if choice.examples < min(examples.count, _TOO_FEW):
            return None
        if (key := (choice, drawing.favours_rare)) not in self._fetched:
            rates = examples.rates(choice.examples, favours_rare=drawing.favours_rare)
            reach = Reach(database, examples, rates.tolist(), choice.among)
            self._fetched[key] = self._fetch(database.root_table.name, reach, choice, examples)
        sheets, stands_for = self._fetched[key]
        pairs = zip(sheets, self._previews, strict=True)
        rows = sum(len(sheet.columns[0].codes) for sheet, preview in pairs if sheet is not preview)
        notices = _notices(
            database.root_table.name, int(np.count_nonzero(stands_for)), examples.count, rows, choice
        )
        return Drawn(sheets, Sample(drawing, stands_for, frozenset(choice.ways)), list(notices))

    def _fetch(
        self, root: str, reach: Reach, choice: Choice, examples: Examples
    ) -> tuple[list[Sheet], Floats]:
        """The tables, and `Sample.stands_for`. One that no way leads to stays as it is."""
        sheets = []
        for sheet in self._previews:
            if ways := [way for way in choice.ways if (way[-1].parent if way else root) == sheet.name]:
                stored = large_table(sheet)
                is_cut = stored.is_tall or sheet.name == root
                cells = _in_order(
                    stored.cells(reach.query(sheet.name, ways)) if is_cut else stored.layout.first_cells()
                )
                if sheet.name == root:
                    stands_for = _weights(cells.pop(), examples)
                sheet = replace(sheet, columns=[_typed(each, stored) for each in stored.sheet(cells).columns])
            sheets.append(sheet)
        return sheets, stands_for


def _weights(strata: Cells, examples: Examples) -> Floats:
    """The examples of a stratum share its rows equally."""
    codes, places = strata
    sizes = np.array([0 if place is None else examples.strata[place].rows for place in places], np.float64)
    return np.asarray((sizes / np.bincount(codes))[codes])


def _in_order(columns: list[Cells]) -> list[Cells]:
    """The rows, sorted by their cells. An engine gives them in any order, and the search's ties go by it."""
    ranks: list[NDArray[np.intp]] = []
    for codes, cells in columns:
        ranks.append(_ranks(cells)[codes])
        if len(cells) == len(codes):
            break
    order, result = np.lexsort(ranks[::-1]), []
    for codes, cells in columns:
        met = np.argsort(np.unique(codes[order], return_index=True)[1])
        result.append(
            (np.argsort(met).astype(np.int32)[codes[order]], [cells[code] for code in met.tolist()])
        )
    return result


def _ranks(cells: list[Any]) -> NDArray[np.intp]:
    """Numbers go by size, and then all else by its text."""

    def key(cell: Any) -> tuple[bool, Any]:
        is_number = isinstance(cell, int | float | Decimal) and cell == cell
        return not is_number, cell if is_number else "" if cell is None else str(cell)

    keys = cells if set(map(type, cells)) in ({int}, {str}) else list(map(key, cells))
    return np.argsort(sorted(range(len(cells)), key=keys.__getitem__))


def _typed(column: Column, stored: LargeTable) -> Column:
    """The column, read by a type that suits the cells outside the sample too. Words suit any."""
    written = column.written
    assert written and column.type
    holds = column.type.holds
    is_open_text = written.storage in WRITTEN - {"enum"} and (holds != "words" or not column.values)
    if not stored.is_tall or not (is_open_text or holds == "dates"):
        return column
    others = stored.other_cells(column, are_words=False).cells
    every = written_column(column.name, written.codes, list(dict.fromkeys([*written.values, *others])))
    return read_column(written, infer_type(every, ".", ".", keep_text=True))


def _notices(table: str, count: int, examples: int, rows: int, choice: Choice) -> Iterator[str]:
    others = f", and {quantity(rows - count, 'related row')}" if rows > count else ""
    yield f"The data is large, so the search saw a sample: {count:,} of {examples:,} rows of {table}{others}."
    if among := choice.among:
        ids = f"one {among.step.columns[0]} in {1 / among.share:.0f}"
        yield f"Histories are long, so those rows are of only about {ids}."
    if choice.too_wide:
        ways = (f"{way[-1].parent} by way of {way[-2].parent}" for way in choice.too_wide)
        yield f"Left out, since a sample would reach too many of their rows: {listing(dict.fromkeys(ways))}."
