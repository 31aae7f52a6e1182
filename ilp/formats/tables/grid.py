"""Rows of text as people lay them out, with titles, gaps and totals, and numbers in their own notation."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.cells import Mark, column, factorize, numbers_in, text_term
from ilp.formats.tables.columns import Sheet, column_names
from ilp.logic.rows import Ids
from ilp.logic.terms import Term
from ilp.task.table import Column

_TOP = 50  # rows among which the header is looked for
_DIGITS = re.compile(r"[-+]?[\d.,\s]*|\?")
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?", re.I)


@dataclass(frozen=True)
class Grid:
    rows: Sequence[Sequence[str]]
    source: Path
    line: Callable[[int], int]
    """Where the row of this index starts."""
    mark: Mark
    """The decimal mark that is usual in such a file."""
    sure_of_mark: bool


def grid_sheet(name: str, grid: Grid, expected: Collection[str] = (), header: bool = True) -> Sheet:
    rows = grid.rows
    filled = [index for index, row in enumerate(rows) if any(map(str.strip, row))]
    if not filled:
        raise InputError("the table is empty", grid.source)
    top = _header_place([rows[index] for index in filled[:_TOP]], expected) if header else -1
    names = rows[filled[top]] if header else [f"x{place}" for place in range(len(rows[filled[0]]))]
    body = [index for index in filled[top + 1 :] if rows[index] != names]  # joined files repeat their header
    skipped = filled[: max(top, 0)]
    while body and _is_footer(grid, body, names):
        skipped.append(body.pop())
    _check_widths(grid, body, names)
    if len(body) > 1 and _is_units(rows[body[0]], rows[body[1]], grid.mark):
        skipped.append(body.pop(0))
    pairs = zip_longest(names, zip_longest(*(rows[index] for index in body), fillvalue=""), fillvalue=())
    used = [(title or "", cells) for title, cells in pairs if title or any(map(str.strip, cells))]
    titles = column_names([title for title, _ in used], grid.source)
    texts = [_Text(title, *factorize(cells)) for title, (_, cells) in zip(titles, used, strict=True)]
    columns = _typed(texts, grid, body)
    notices = [
        notice
        for text, read in zip(texts, columns, strict=True)
        for notice in (_stray_text(text, read), _look_alikes(read))
        if notice
    ]
    if skipped:
        lines = ", ".join(str(grid.line(index)) for index in sorted(skipped))
        notices.append(
            f"{grid.source.name}: taken for a title, units, a note or a total, and skipped: line {lines}"
        )
    written = [Column(text.name, text.codes, tuple(text.cells), numeric=False) for text in texts]
    return Sheet(name, columns, grid.source, notices=tuple(notices), written=written)


def _count(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def _header_place(rows: Sequence[Sequence[str]], expected: Collection[str]) -> int:
    """The first row that is mostly filled, or the fullest such row that has an expected name."""
    width = max(map(_count, rows))
    indexed = width == 2 and len(rows[0]) == 2 and not rows[0][0]  # pandas leaves its index unnamed
    wide = [place for place, row in enumerate(rows) if 2 * _count(row) > width or indexed]
    wanted = set(map(fold, expected))
    named = [place for place in wide if wanted & set(map(fold, rows[place]))]
    first = named[0] if named else wide[0]
    return first if _count(rows[wide[0]]) < _count(rows[first]) else wide[0]


def _is_footer(grid: Grid, body: Sequence[int], names: Sequence[str]) -> bool:
    row = grid.rows[body[-1]]
    words = [cell.strip() for cell in row if cell.strip()]
    if _TOTAL.fullmatch(words[0]) and numbers_in(words[1:], grid.mark):
        return not any(words[0] in grid.rows[index] for index in body[:-1])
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
        cell != "?" and not re.search(r"^\W*\d", cell) and numbers_in([below], mark) for cell, below in pairs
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


class _Text:
    """A column's distinct cells, and what they would be as numbers with each decimal mark."""

    def __init__(self, name: str, codes: Ids, cells: list[str]) -> None:
        self.name, self.codes, self.cells = name, codes, cells
        point = numbers_in(cells, ".")
        marked = any(mark in "".join(cells) for mark in ".,")
        comma = numbers_in(cells, ",") if marked else point
        readings: dict[Mark, list[Term | None] | None] = {".": point, ",": comma}
        self.readings = {mark: terms for mark, terms in readings.items() if terms}


def _typed(texts: Sequence[_Text], grid: Grid, body: Sequence[int]) -> list[Column]:
    """1,234 and 1.234 read two ways. Their column decides, then other columns, then the kind of file."""
    shown = {mark for text in texts if len(text.readings) == 1 for mark in text.readings}
    sure = len(shown) == 1 or grid.sure_of_mark
    mark = shown.pop() if len(shown) == 1 else grid.mark
    columns = []
    for text in texts:
        terms = text.readings.get(mark) or next(iter(text.readings.values()), None)
        if len(text.readings) == 2 and not sure:
            _refuse_ambiguity(text, grid, body)
        columns.append(column(text.name, text.codes, terms or list(map(text_term, text.cells))))
    return columns


def _refuse_ambiguity(text: _Text, grid: Grid, body: Sequence[int]) -> None:
    for code, (cell, point, comma) in enumerate(zip(text.cells, *text.readings.values(), strict=True)):
        if point != comma and grid.mark not in cell:
            raise InputError(
                f"{cell} in column {text.name} could be {point} or {comma}: write it without a thousands "
                f"separator, or with the decimal mark '{grid.mark}'",
                grid.source,
                grid.line(body[int((text.codes == code).argmax())]),
            )


def _stray_text(text: _Text, read: Column) -> str | None:
    """A few words among numbers cost a column its thresholds, which the user should hear of."""
    words = [] if read.numeric else [cell for cell in text.cells if not _DIGITS.fullmatch(cell)]
    if not 0 < 5 * len(words) <= len(text.cells):
        return None
    return f"Column {text.name} is read as categories, not numbers, because it holds {words[0]!r}."


def _look_alikes(read: Column) -> str | None:
    """`Yes` and `yes.` may be slips or may be meant, so they stay apart and are named."""
    spellings: dict[str, str] = {}
    for value in (each for each in read.values if isinstance(each, str)):
        first = spellings.setdefault(unicodedata.normalize("NFKC", value).casefold().rstrip("."), value)
        if first != value:
            return f"Column {read.name} has both {first!r} and {value!r}, which count as different values."
    return None
