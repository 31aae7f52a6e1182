"""What a cell of a text file means where it reads two ways, as 1,234 and 01/02/2024 do."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from ilp.errors import InputError
from ilp.formats.tables import dates
from ilp.formats.tables.cells import PLAIN_DECIMAL, Mark, all_match, is_number, read_number
from ilp.formats.tables.column_types import (
    UnreadableCellError,
    as_trained,
    infer_type,
    mark_of,
    other_mark,
    read_column,
    texts_of,
)
from ilp.formats.tables.columns import Sheet
from ilp.logic.terms import Term
from ilp.phrases import listing
from ilp.task.column_type import ColumnType
from ilp.task.table import Column

_DAY_COUNT = re.compile(r"[1-9]\d{4}(?:[.,]\d+)?")
_SAMPLED = 200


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

    def read(self, written: Column, stored: ColumnType | None, *, is_text: bool) -> Column:
        """By the type that was `stored` in training. Without one, the column decides, then the others."""
        shown = self._shown[written.name]
        if stored is None:
            shown = shown or self._disputed_mark(written)
            column_type = infer_type(written, shown or self._mark, self._usual, keep_text=is_text)
            if column_type.holds.startswith("numbers") and not shown and not self._is_sure:
                self._refuse_numbers(written, other_mark(self._usual))
            if column_type.holds == "dates":
                self._refuse_day_counts(written, column_type)
            return read_column(written, column_type)
        try:
            stored = as_trained(written, stored)
        except UnreadableCellError as error:
            self._refuse(written, error.cell, error.fault)
        if stored.holds.startswith("numbers"):
            if stored.details[1:] != (self._usual,) and shown:  # Another kind of file, in its own notation.
                stored = replace(stored, details=(shown, self._usual))
            elif shown == other_mark(mark_of(stored)) or (
                stored.details[1:] != (self._usual,) and mark_of(stored) != self._usual
            ):
                self._refuse_numbers(written, "")
        return read_column(written, stored)

    def _disputed_mark(self, written: Column) -> Mark | None:
        """Other columns that speak against the kind of file are too little reason to multiply by 1,000."""
        if not self._is_disputed or any(other_mark(self._usual) in cell for cell in _marked(written)):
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

    def _refuse_day_counts(self, written: Column, column_type: ColumnType) -> None:
        """A spreadsheet that lost a cell's format shows its date as a count of days."""
        style = dates.DateStyle.of_details(column_type.details)
        if style.odd_forms & {"9", "9.9"}:
            for cell in written.values:
                if _DAY_COUNT.fullmatch(str(cell).strip()):
                    self._refuse(written, cell, "is a number among dates: write it as YYYY-MM-DD")

    def _refuse(self, written: Column, cell: Term, fault: str) -> NoReturn:
        line = self._line(written.first_row(cell))
        raise InputError(f"{str(cell).strip()} in column {written.name} {fault}", self._source, line)


def notices_about(sheet: Sheet, *, is_alone: bool) -> list[str]:
    """Its reader's notices, and those on cells that may not have been read as they were meant."""
    columns = (c if is_alone else replace(c, name=f"{sheet.name}.{c.name}") for c in sheet.columns)
    return [*sheet.notices, *(doubt for column in columns for doubt in _doubts_about(column))]


def _doubts_about(column: Column) -> Iterator[str]:
    if column.type is not None and column.type.holds == "dates":
        yield from _doubts_about_dates(column, dates.DateStyle.of_details(column.type.details))
    if column.type is None or column.type.holds != "words":
        return
    words = [value for value in column.values if isinstance(value, str)]
    if words and all(map(dates.looks_like_date, words)) and any(map(dates.depends_on_order, words)):
        example = next(filter(dates.depends_on_order, words))
        yield (
            f"Column {column.name} has no order, since {example} could have its day or its month first. "
            "Write its dates as YYYY-MM-DD."
        )
    elif dotted := {word for word in words if word.endswith(".")} & {f"{word}." for word in words}:
        word = min(dotted)
        yield f"Column {column.name} has both {word[:-1]!r} and {word!r}, which count as different values."


def _doubts_about_dates(column: Column, style: dates.DateStyle) -> Iterator[str]:
    cells = texts_of(column.values if style.odd_forms else column.values[:_SAMPLED])
    if style.odd_forms and (odd := [cell for cell in cells if dates.date_number(cell, style) is None]):
        yield f"Column {column.name} holds dates, and these cells are taken to have none: {listing(odd, 3)}."
    if style.century and any(dates.short_year(cell, style.order) is not None for cell in cells):
        span = f"{style.century} to {style.century + 99}"
        yield f"The two-digit years of column {column.name} are read as those from {span}."


def _marked(written: Column) -> Iterator[str]:
    return (cell for cell in written.values if isinstance(cell, str) and ("." in cell or "," in cell))


def _mark_shown(written: Column) -> Mark | None:
    """The decimal mark with which more of its cells are numbers."""
    if written.is_plain or all_match(PLAIN_DECIMAL, list(_marked(written))):
        return "." if any(not is_number(cell, ",") for cell in _marked(written)) else None
    cells = list(_marked(written))
    point, comma = sum(is_number(cell, ".") for cell in cells), sum(is_number(cell, ",") for cell in cells)
    return "." if point > comma else "," if comma > point else None
