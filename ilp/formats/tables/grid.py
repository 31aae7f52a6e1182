"""Rows of text as people lay them out, with titles, gaps and totals, and numbers in their own notation."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.cells import Factorized, Mark, is_number, says_no_number
from ilp.formats.tables.column_types import written_column
from ilp.formats.tables.columns import Expected, Sheet, column_names
from ilp.formats.tables.notation import Notation
from ilp.task.column_type import NUMBERS
from ilp.task.table import Column

_TOP = 50  # rows among which the header is looked for
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.I)


class TypedCell(str):
    """A cell that has a value of its own. Its text serves only to find the header and the totals."""

    value: object


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Sequence[str]]
    source: Path
    line: Callable[[int], int]
    """Where the row of this index starts."""
    mark: Mark
    """The decimal mark that is usual in such a file."""
    sure_of_mark: bool
    more: Iterable[Sequence[Sequence[str]]] = ()
    """Further batches of rows. A large file's cells would not fit in memory all together."""
    text_places: Collection[int] = ()
    """Of the columns that the file marks as text."""


def grid_sheet(name: str, grid: Grid, expected: Expected, header: bool | None = True) -> Sheet:
    """If `header` is None, the first line is one if it looks like one."""
    rows = grid.rows
    filled = list(islice((index for index, row in enumerate(rows) if _count(row)), _TOP))
    if not filled:
        raise InputError("the table is empty", grid.source)
    first_rows = [rows[index] for index in filled]
    if header is None:
        header = _looks_like_header(first_rows, expected.names)
    top = _header_place(first_rows, expected.names) if header else -1
    names = rows[filled[top]] if header else [f"x{place}" for place in range(len(rows[filled[0]]))]

    body = _Cells(grid, names, expected.every_row)
    body.read(filled[top] + 1 if header else 0)
    written = body.columns()
    notation = Notation(written, grid.mark, grid.sure_of_mark, grid.source, body.line)
    texts = {" ".join(names[place].split()) for place in grid.text_places if place < len(names)}

    def read(column: Column) -> Column:
        is_needed = column is written[0] or expected.may_need(column.name)
        if not is_needed and column.is_plain and any(column.values):
            return replace(column, type=NUMBERS)  # Its cells stay text, since they are only written back.
        return notation.read(column, expected.type_of(column.name), is_text=column.name in texts)

    columns = list(map(read, written))
    notices = []
    if skipped := [*body.skipped, *filled[: max(top, 0)]]:
        lines = ", ".join(str(grid.line(index)) for index in sorted(skipped))
        notices.append(
            f"{grid.source.name}: taken for a title, units, a note or a total, and skipped: line {lines}"
        )
    return Sheet(name, columns, grid.source, notices=tuple(notices), is_text=header)


class _Cells:
    """Gathers the rows below the header that are data."""

    def __init__(self, grid: Grid, names: Sequence[str], every_row: bool) -> None:
        self._grid, self._names, self._every_row = grid, names, every_row
        self._columns = [Factorized() for _ in names]
        self._indices: list[NDArray[np.intp]] = []
        self.skipped: list[int] = []

    def read(self, start: int) -> None:
        rows, offset = self._grid.rows, 0
        for following in self._grid.more:
            if len(following) < _TOP:  # What a last row is depends on those above it.
                rows = [*rows, *following]
                continue
            self._add(rows, offset, start, is_last=False)
            rows, offset, start = following, offset + len(rows), 0
        self._add(rows, offset, start, is_last=True)

    def _add(self, rows: Sequence[Sequence[str]], offset: int, start: int, *, is_last: bool) -> None:
        names, skipped = self._names, list[int]()
        grid = replace(self._grid, rows=rows, line=lambda index: self._grid.line(offset + index))
        filled = [index for index, row in enumerate(rows[start:], start) if _is_filled(row)]
        body = [index for index in filled if rows[index] != names]  # Joined files repeat their header.
        while is_last and body and (_is_note(grid, body, names) or self._is_total(grid, body)):
            skipped.append(body.pop())
        _check_widths(grid, body, names)
        if self._every_row and body:
            between = range(0 if offset else filled[0], body[-1] if is_last else len(rows))
            empty = (i for i in set(between).difference(body) if not _count(rows[i]))
            body = sorted([*body, *(i for i in empty if len(rows[i]) == len(names))])
        elif not offset and len(body) > 1 and _is_units(rows[body[0]], rows[body[1]], grid.mark):
            skipped.append(body.pop(0))
        cells = list(zip_longest(*(rows[index] for index in body), fillvalue=""))
        for place, column in enumerate(self._columns):
            column.extend(cells[place] if place < len(cells) else [""] * len(body))
        self._indices.append(offset + np.array(body, np.intp))
        self.skipped += (offset + index for index in skipped)

    def _is_total(self, grid: Grid, body: Sequence[int]) -> bool:
        word, *sums = (cell.strip() for cell in grid.rows[body[-1]] if cell.strip())
        if self._every_row or not (
            _TOTAL.fullmatch(word) and sums and all(is_number(c, grid.mark) for c in sums)
        ):
            return False
        is_earlier = any(word in column for column in self._columns)
        return not is_earlier and not any(word in grid.rows[index] for index in body[:-1])

    def line(self, row: int) -> int:
        return self._grid.line(int(np.concatenate(self._indices)[row]))

    def columns(self) -> list[Column]:
        """Less those with neither a heading nor a cell."""
        gathered = ((name, *self._columns.pop(0).result()) for name in self._names)
        used = [(name, codes, cells) for name, codes, cells in gathered if name or any(map(str.strip, cells))]
        titles = column_names([name for name, *_ in used], self._grid.source)
        return [
            written_column(title, codes, _values(cells))
            for title, (_, codes, cells) in zip(titles, used, strict=True)
        ]


def _values(cells: Sequence[str]) -> Sequence[object]:
    if TypedCell not in set(map(type, cells)):
        return cells
    return [cell.value if isinstance(cell, TypedCell) else cell for cell in cells]


def _looks_like_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> bool:
    """It has an expected name, or it is words that never come again, above numbers or words that do."""
    first = [cell.strip() for cell in rows[0]]
    below = [[cell.strip() for cell in cells] for cells in zip(*rows[1:], strict=False)]
    if any(cell in cells or is_number(cell, ".") for cell, cells in zip(first, below, strict=False)):
        return False
    if set(map(fold, expected)) & set(map(fold, first)):
        return True
    are_numbers = any(all(is_number(cell, ".") for cell in cells) for cells in below)
    return "?" not in first and (
        are_numbers or (bool(below) and all(len(set(c)) ** 2 < len(c) for c in below))
    )


def lacks_header(rows: Sequence[Sequence[str]], expected: Collection[str]) -> bool:
    """Whether the first line is plainly data: each cell is a number above numbers, or comes again below."""
    first, *others = [row for row in rows if any(map(str.strip, row))] or [[]]
    first = list(map(str.strip, first))
    if len(first) < 2 or "" in first or _are_consecutive(first):  # Columns may be numbered, or years.
        return False
    if not set(map(fold, expected)).isdisjoint(map(fold, first)):
        return False
    # Joined files repeat their header.
    others = [row for row in others if row[0].strip() != first[0] or list(map(str.strip, row)) != first]
    if not others or any(len(row) != len(first) for row in others[:_TOP]):
        return False
    return all(
        is_number(cell, ".") or any(row[place].strip() == cell for row in others if place < len(row))
        for place, cell in enumerate(first)
    )


def _are_consecutive(cells: Sequence[str]) -> bool:
    return all(map(str.isdecimal, cells)) and all(int(b) == int(a) + 1 for a, b in pairwise(cells))


def _is_filled(row: Sequence[str]) -> bool:
    return bool(row and (row[0].strip() or _count(row)))


def _count(row: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, row)))


def _header_place(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """The first row that is mostly filled, or the fullest such row that has an expected name."""
    width = max(map(_count, rows))
    indexed = width == 2 and len(rows[0]) == 2 and not rows[0][0]  # pandas leaves its index unnamed
    wide = [place for place, row in enumerate(rows) if 2 * _count(row) > width or indexed]
    wanted = set(map(fold, expected))
    named = [place for place in wide if wanted & set(map(fold, rows[place]))]
    first = named[0] if named else wide[0]
    return first if _count(rows[wide[0]]) < _count(rows[first]) else wide[0]


def _is_note(grid: Grid, body: Sequence[int], names: Sequence[str]) -> bool:
    row = grid.rows[body[-1]]
    words = [cell.strip() for cell in row if cell.strip()]
    if len(words) > 1 or _count(names) < 2:
        return False
    notes = [
        index for index in body[-_TOP:] if all(_count(grid.rows[i]) <= 1 for i in range(index, body[-1]))
    ]
    set_apart = not _count(grid.rows[notes[0] - 1]) or not _count(grid.rows[body[-1] - 1])
    return " " in words[0] and (set_apart or len(row) == 1)


def _is_units(row: Sequence[str], following: Sequence[str], mark: Mark) -> bool:
    """A second line of the header: words above numbers, and nothing above words."""
    pairs = [(cell.strip(), below) for cell, below in zip(row, following, strict=False) if cell.strip()]
    if len(pairs) == _count(following) == 1:
        return False
    return all(
        not says_no_number(cell) and not re.search(r"^\W*\d", cell) and is_number(below, mark)
        for cell, below in pairs
    )


def _check_widths(grid: Grid, body: Sequence[int], names: Sequence[str]) -> None:
    """A row of another width would put its cells under the wrong names."""
    least = max((place for place, name in enumerate(names, 1) if name.strip()), default=len(names))
    for index in body:
        row = grid.rows[index]
        if len(row) != len(names) and (len(row) < least or _count(row[len(names) :])):
            advice = (
                "quote a cell that holds the separator" if len(row) > least else "leave a missing cell empty"
            )
            message = f"this row has {len(row)} cells where the header has {least}; {advice}"
            raise InputError(message, grid.source, grid.line(index))
