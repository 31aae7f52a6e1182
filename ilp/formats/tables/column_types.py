"""Decides a column's type from all its cells, and reads each cell by that type alone."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import is_reference, says_code, says_time
from ilp.formats.tables import dates
from ilp.formats.tables.cells import (
    MISSING,
    PLAIN_INTEGER,
    PLAIN_OR_EMPTY,
    Mark,
    all_match,
    bytes_text,
    column,
    factorize,
    is_number,
    name_term,
    read_number,
    says_no_number,
    text_term,
    unpadded,
    value_term,
)
from ilp.formats.tables.durations import are_durations, duration_seconds, has_duration
from ilp.logic.rows import Ids, distinct_rows
from ilp.logic.terms import Real, Term
from ilp.task.column_type import ColumnType
from ilp.task.table import Column, number_terms

_FEWEST_NUMBERS = 4
"""Different ones, for a column that also has words. Fewer are as well off as categories."""


_SAMPLED = 200
_TRUTHS = dict.fromkeys(("1", "1.0", "t", "y", "yes", "true"), "true")
_TRUTHS |= dict.fromkeys(("0", "0.0", "f", "n", "no", "false"), "false")
"""How other sources write a column that held truth values in training."""


def written_column(name: str, codes: Ids, cells: Sequence[object]) -> Column:
    """Text is left as it is. Any other cell already has a type, and so a term. The cells are distinct."""
    if set(map(type, cells)) in ({str}, {int}):
        values = tuple(cast("Sequence[Term]", cells))
        return Column(name, codes, values, numeric=False, is_plain=all_match(PLAIN_OR_EMPTY, values))
    texts = (bytes_text(cell) if isinstance(cell, bytes) else cell for cell in cells)
    terms = [str(cell) if isinstance(cell, str) else value_term(cell) for cell in texts]
    return column(name, codes, terms, numeric=False)


def value_column(name: str, cells: Sequence[object], declared: ColumnType | None = None) -> Column:
    """From typed cells, as data frames and databases hold them."""
    return typed_column(name, *factorize(cells), declared)


def typed_column(
    name: str, codes: Ids, cells: Sequence[object], declared: ColumnType | None = None
) -> Column:
    written = written_column(name, codes, cells)
    return read_column(written, declared or infer_type(written, ".", ".", keep_text=True))


def infer_type(written: Column, mark: Mark, usual: Mark, *, keep_text: bool = False) -> ColumnType:
    """The type that suits all its cells. With `keep_text`, no text becomes a number that prints otherwise."""
    filled = [cell for cell in written.values if cell != ""]
    keep_text = keep_text or (says_code(written.name) and _has_two_spellings_of_a_number(filled, mark))
    if in_time := _type_in_time(written.name, filled):
        return in_time
    are_plain = written.is_plain and mark == "." and not keep_text
    if filled and (are_plain or set(map(type, filled)) <= {int, Real} or all_match(PLAIN_INTEGER, filled)):
        return ColumnType("numbers", (mark, usual))
    texts = [cell.strip() for cell in written.values if isinstance(cell, str)]
    typed = sum(isinstance(cell, int | float) for cell in written.values)
    words = [cell for cell in texts if not says_no_number(cell)]
    numerals = [cell for cell in words if is_number(unpadded(cell), mark)]
    numbers = typed + len(numerals)
    others = len(written.values) - numbers - (len(texts) - len(words))
    if numbers and (not others or (numbers >= _FEWEST_NUMBERS and numbers > 2 * others)):
        if any(unpadded(cell) != cell for cell in numerals) or (
            keep_text and not typed and any(isinstance(name_term(cell), str) for cell in numerals)
        ):
            return ColumnType("digits", (mark, usual))
        return ColumnType("numbers_and_words" if others else "numbers", (mark, usual))
    if words and not numbers and all(text_term(cell) in ("true", "false") for cell in words):
        return ColumnType("booleans")
    if is_reference(written.name):  # In an id, case matters.
        return ColumnType("words")
    counts = np.bincount(written.codes + 1, minlength=len(written.values) + 1)[1:]
    commonest_first = (written.values[place] for place in np.argsort(-counts, kind="stable").tolist())
    terms = (text_term(cell) for cell in commonest_first if isinstance(cell, str))
    return ColumnType("words", tuple(spellings(term for term in terms if isinstance(term, str)).values()))


def _type_in_time(name: str, filled: Sequence[Term]) -> ColumnType | None:
    """That of dates or of durations, if the cells are either."""
    sample = texts_of(filled[:: len(filled) // _SAMPLED + 1])
    if not dates.may_hold_dates(sample) and not has_duration(sample):
        return None
    if is_reference(name) and not says_time(name) and all(map(str.isdecimal, sample)):
        return None
    cells = texts_of(filled)
    if are_durations(cells):
        return ColumnType("durations")
    style = dates.style_of(name, cells)
    return ColumnType("dates", style.details()) if style else None


def texts_of(cells: Iterable[Term]) -> list[str]:
    """The cells as text, less those that say that there is no value."""
    return [text for cell in cells if not says_no_number(text := str(cell).strip())]


def _has_two_spellings_of_a_number(cells: Sequence[Term], mark: Mark) -> bool:
    """Not 7 beside 7.0, as a frame with gaps is saved."""
    if all_match(PLAIN_INTEGER, cells):
        return False
    numerals = {cell.strip().removesuffix(f"{mark}0") for cell in cells if isinstance(cell, str)}
    numbers = [read_number(cell, mark) for cell in numerals if is_number(cell, mark)]
    return len(set(numbers)) < len(numbers)


def categories(values: Collection[object]) -> ColumnType:
    """For a column whose values are declared. Those that look alike were declared apart on purpose."""
    terms = {value_term(value) for value in values}
    words = spellings(sorted(term for term in terms if isinstance(term, str)))
    are_apart = len(words) + sum(not isinstance(term, str) for term in terms) == len(values)
    return ColumnType("words", tuple(words.values())) if are_apart else ColumnType("declared_values")


def read_column(written: Column, column_type: ColumnType) -> Column:
    if column_type.holds == "numbers" and set(map(type, written.values)) == {int}:
        return Column(written.name, written.codes, written.values, True, column_type, written)
    if column_type.holds == "numbers" and written.is_plain and mark_of(column_type) == ".":
        return replace(_plain_numbers(written), type=column_type, written=written)
    read = _plain_reader(column_type, [cell for cell in written.values if cell != ""]) or _reader(column_type)
    terms = [(read(cell) if cell else None) if isinstance(cell, str) else cell for cell in written.values]
    if column_type.holds == "booleans":
        terms = [_TRUTHS.get(str(term).casefold(), term) if term is not None else None for term in terms]
    elif column_type.holds == "numbers" and not {"true", "false"}.isdisjoint(terms):
        terms = [int(term == "true") if term in ("true", "false") else term for term in terms]
    result = column(written.name, written.codes, [*terms, None])
    numeric = result.numeric and column_type.holds.startswith("numbers")
    return replace(result, numeric=numeric, type=column_type, written=written)


def _plain_numbers(written: Column) -> Column:
    """The column that reading each cell would give, in bulk."""
    numbers = np.array([cell or "nan" for cell in written.values], object).astype(np.float64)
    known = np.flatnonzero(~np.isnan(numbers))
    distinct, places = np.unique(numbers[known], return_inverse=True)
    in_order = distinct_rows(places.astype(np.int32)[:, None]).ravel()
    codes = np.full(len(numbers) + 1, -1, np.int32)
    codes[known] = np.argsort(in_order)[places]
    values = tuple(number_terms(distinct[in_order]))
    return Column(written.name, codes.take(written.codes), values, numeric=bool(values))


def with_types(columns: Iterable[Column], types: Mapping[str, ColumnType]) -> list[Column]:
    """The columns, with each that has a type among `types` read again by it."""

    def read_again(own: Column, stored: ColumnType) -> Column:
        if own.written is None and own.numeric and stored.holds == "numbers":
            return own if own.type == stored else replace(own, type=stored)
        if own.type is stored and stored.holds == "words":
            return own
        written = own.written or own
        try:
            column_type = as_trained(written, _in_notation(stored, own.type))
        except UnreadableCellError as error:
            row = written.first_row(error.cell) + 1
            raise InputError(f"{error.cell} in row {row} of column {own.name} {error.fault}") from None
        return replace(read_column(written, column_type), name=own.name)

    return [read_again(each, types[each.name]) if each.name in types else each for each in columns]


class UnreadableCellError(Exception):
    def __init__(self, cell: Term, fault: str) -> None:
        self.cell, self.fault = cell, fault


def as_trained(written: Column, stored: ColumnType) -> ColumnType:
    """The type that reads a later column of dates or durations. It refuses a cell that would be guessed at.

    Where the dates of training needed no order of day and month, the column must show its own.
    """
    if stored.holds not in ("dates", "durations"):
        return stored
    cells = {text: cell for cell in written.values for text in texts_of([cell])}
    if stored.holds == "durations":
        for text, cell in cells.items():
            if duration_seconds(text) is None:
                raise UnreadableCellError(cell, "is no duration, as training had: write it as HH:MM:SS")
        return stored
    style = dates.DateStyle.of_details(stored.details)
    if dates.quick_numbers(list(cells), style) is not None:
        return stored
    style = replace(style, order=dates.order_shown(cells, style.order))
    for text, cell in cells.items():
        if not style.order and dates.depends_on_order(text):
            raise UnreadableCellError(cell, "could have its day or its month first: write it as YYYY-MM-DD")
        if dates.date_number(text, style) is None and not style.allows(text):
            fault = "cannot be read as a date: write it as YYYY-MM-DD, or leave it empty"
            raise UnreadableCellError(cell, fault)
    return replace(stored, details=style.details())


def _in_notation(stored: ColumnType, own: ColumnType | None) -> ColumnType:
    """The stored type, with the decimal mark of the column's own if that is from another kind of file."""
    if own is None or not own.details:
        return stored
    are_numbers = stored.holds.startswith("numbers") and own.holds.startswith("numbers")
    if are_numbers and stored.details[1:] != own.details[1:]:
        return replace(stored, details=own.details)
    return stored


def spellings(words: Iterable[str]) -> dict[str, str]:
    """The first spelling of each word, by what they have in common."""
    first: dict[str, str] = {}
    for word in words:
        first.setdefault(_caseless(word), word)
    return first


def number_or_word(cell: str, mark: Mark) -> Term | None:
    for each in (mark, other_mark(mark)):
        with suppress(ValueError):
            return read_number(unpadded(cell), each)
    return text_term(cell)


def mark_of(column_type: ColumnType) -> Mark:
    return "," if column_type.details[:1] == (",",) else "."


def other_mark(mark: Mark) -> Mark:
    return "." if mark == "," else ","


def _plain_reader(column_type: ColumnType, cells: Sequence[Term]) -> Callable[[str], Term | None] | None:
    """A much quicker one, if all the cells allow it."""
    if column_type.holds == "dates" and all_match(dates.ISO, cells):
        return str
    if column_type.holds == "numbers" and all_match(PLAIN_INTEGER, cells):
        return int
    return None


def _reader(column_type: ColumnType) -> Callable[[str], Term | None]:
    if column_type.holds.startswith("numbers"):
        return lambda cell: number_or_word(cell, mark_of(column_type))
    if column_type.holds == "declared_values":
        return lambda cell: None if cell.strip() in MISSING else name_term(cell.strip())
    known = column_type.details if column_type.holds == "words" else ()
    exact, alike = set(known), spellings(known)

    def word(cell: str) -> Term | None:
        term = text_term(cell)
        return alike.get(_caseless(term), term) if isinstance(term, str) and term not in exact else term

    return word


def _caseless(word: str) -> str:
    """Single letters are codes, in which case matters."""
    word = unicodedata.normalize("NFKC", word)
    return word.casefold() if len(word) > 1 else word
