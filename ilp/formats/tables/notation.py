"""What a cell of a text file means where it reads two ways, as 1,234 and 01/02/2024 do."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables import dates
from ilp.formats.tables.cells import PLAIN_DECIMAL, Mark, all_match, is_number, read_number
from ilp.formats.tables.column_types import infer_type, mark_of, other_mark, read_column
from ilp.task.column_type import ColumnType
from ilp.task.table import Column


class Notation:
    """`usual` is the decimal mark of this kind of file, and `line` says where a row starts."""

    def __init__(
        self, columns: Sequence[Column], usual: Mark, is_sure: bool, source: Path, line: Callable[[int], int]
    ) -> None:
        self._usual, self._source, self._line = usual, source, line
        self._shown = {column.name: _mark_shown(column) for column in columns}
        marks = {mark for mark in self._shown.values() if mark}
        self._is_disputed = is_sure and marks == {other_mark(usual)}
        self._is_sure = is_sure or len(marks) == 1
        self._mark = marks.pop() if len(marks) == 1 else usual

    def read(self, written: Column, stored: ColumnType | None) -> Column:
        """By the type that was `stored` in training. Without one, the column decides, then the others."""
        shown = self._shown[written.name]
        if stored is None:
            shown = shown or self._disputed_mark(written)
            column_type = infer_type(written, shown or self._mark, self._usual)
            if column_type.holds.startswith("numbers") and not shown and not self._is_sure:
                self._refuse_numbers(written, other_mark(self._usual))
            return read_column(written, column_type)
        if stored.holds == "dates":
            stored = self._date_order(written, stored)
        elif stored.holds.startswith("numbers"):
            if stored.details[1:] != (self._usual,) and shown:  # Another kind of file, in its own notation.
                stored = replace(stored, details=(shown, self._usual))
            elif shown == other_mark(mark_of(stored)) or (
                stored.details[1:] != (self._usual,) and mark_of(stored) != self._usual
            ):
                self._refuse_numbers(written, "")
        return read_column(written, stored)

    def _disputed_mark(self, written: Column) -> Mark | None:
        """Other columns that speak against the kind of file are too little reason to multiply by 1,000."""
        marked = _marked(written)
        if not self._is_disputed or any(other_mark(self._usual) in cell for cell in marked):
            return None
        if any(isinstance(cell, str) and cell.strip().isdecimal() for cell in written.values):
            self._refuse_numbers(written, self._usual)
        return self._usual

    def _refuse_numbers(self, written: Column, holding: str) -> None:
        """The first cell that reads two ways and has this mark."""
        for cell in _marked(written):
            if holding in cell and is_number(cell, ".") and is_number(cell, ","):
                point, comma = read_number(cell, "."), read_number(cell, ",")
                if point != comma:
                    advice = "without a thousands separator, and with one decimal mark in the whole file"
                    self._refuse(written, cell, f"could be {point} or {comma}: write it {advice}")

    def _date_order(self, written: Column, stored: ColumnType) -> ColumnType:
        """That of training. If its dates needed none, the column must show its own."""
        if all_match(dates.ISO, [cell for cell in written.values if cell != ""]):
            return stored
        cells = [cell.strip() for cell in written.values if isinstance(cell, str)]
        orders = set(stored.details or dates.ORDERS).intersection(*map(dates.possible_orders, cells))
        if len(orders) == 1:
            return replace(stored, details=tuple(orders))
        for cell in written.values:
            if isinstance(cell, str) and dates.depends_on_order(cell.strip()):
                self._refuse(written, cell, "could have its day or its month first: write it as YYYY-MM-DD")
        return stored

    def _refuse(self, written: Column, cell: str, fault: str) -> None:
        line = self._line(written.first_row(cell))
        raise InputError(f"{cell.strip()} in column {written.name} {fault}", self._source, line)


def doubts_about(column: Column) -> Iterator[str]:
    words = [value for value in column.values if isinstance(value, str)]
    if column.type is None or column.type.holds != "words":
        return
    if words and all(map(dates.looks_like_date, words)):
        example = next(filter(dates.depends_on_order, words), words[0])
        yield (
            f"Column {column.name} has no order, since {example} could have its day or its month first. "
            "Write its dates as YYYY-MM-DD."
        )
    elif dotted := {word for word in words if word.endswith(".")} & {f"{word}." for word in words}:
        word = min(dotted)
        yield f"Column {column.name} has both {word[:-1]!r} and {word!r}, which count as different values."


def _marked(written: Column) -> list[str]:
    return [cell for cell in written.values if isinstance(cell, str) and ("." in cell or "," in cell)]


def _mark_shown(written: Column) -> Mark | None:
    """The decimal mark with which more of its cells are numbers."""
    cells = _marked(written)
    if all_match(PLAIN_DECIMAL, cells):
        return "." if any(not is_number(cell, ",") for cell in cells) else None
    point, comma = sum(is_number(cell, ".") for cell in cells), sum(is_number(cell, ",") for cell in cells)
    return "." if point > comma else "," if comma > point else None
