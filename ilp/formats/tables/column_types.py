"""Decides a column's type from all its cells, and reads each cell by that type alone."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import cast

import numpy as np

from ilp.formats.names import is_reference
from ilp.formats.tables import dates
from ilp.formats.tables.cells import (
    MISSING,
    PLAIN_DECIMAL,
    PLAIN_INTEGER,
    Mark,
    all_match,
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
from ilp.logic.rows import Ids
from ilp.logic.terms import Term
from ilp.task.column_type import ColumnType
from ilp.task.table import Column, number_term

_FEWEST_NUMBERS = 4
"""Different ones, for a column that also has words. Fewer are as well off as categories."""


def written_column(name: str, codes: Ids, cells: Sequence[object]) -> Column:
    """Text is left as it is. Any other cell already has a type, and so a term. The cells are distinct."""
    if set(map(type, cells)) in ({str}, {int}):
        return Column(name, codes, tuple(cast("Sequence[Term]", cells)), numeric=False)
    terms = [str(cell) if isinstance(cell, str) else value_term(cell) for cell in cells]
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
    """With `keep_text` the source has types, so its text becomes no number that prints otherwise."""
    filled = [cell for cell in written.values if cell != ""]
    if all_match(PLAIN_DECIMAL if mark == "." and not keep_text else PLAIN_INTEGER, filled):
        return ColumnType("numbers", (mark, usual))
    if all_match(dates.ISO, filled):
        return ColumnType("dates")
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
    if not typed and 2 * len(moments := list(filter(dates.looks_like_date, words))) > len(words):
        orders = set.intersection(*map(dates.possible_orders, moments))
        if len(orders) == 1 or not any(map(dates.depends_on_order, moments)):
            return ColumnType("dates", tuple(orders) if len(orders) == 1 else ())
    if is_reference(written.name):  # In an id, case matters.
        return ColumnType("words")
    counts = np.bincount(written.codes + 1, minlength=len(written.values) + 1)[1:]
    commonest_first = (written.values[place] for place in np.argsort(-counts, kind="stable").tolist())
    terms = (text_term(cell) for cell in commonest_first if isinstance(cell, str))
    return ColumnType("words", tuple(spellings(term for term in terms if isinstance(term, str)).values()))


def categories(values: Collection[object]) -> ColumnType:
    """For a column whose values are declared. Those that look alike were declared apart on purpose."""
    terms = {value_term(value) for value in values}
    words = spellings(sorted(term for term in terms if isinstance(term, str)))
    are_apart = len(words) + sum(not isinstance(term, str) for term in terms) == len(values)
    return ColumnType("words", tuple(words.values())) if are_apart else ColumnType("declared_values")


def read_column(written: Column, column_type: ColumnType) -> Column:
    read = _plain_reader(column_type, [cell for cell in written.values if cell != ""]) or _reader(column_type)
    terms = [(read(cell) if cell else None) if isinstance(cell, str) else cell for cell in written.values]
    result = column(written.name, written.codes, [*terms, None])
    numeric = result.numeric and column_type.holds.startswith("numbers")
    return replace(result, numeric=numeric, type=column_type, written=written)


def with_types(columns: Iterable[Column], types: Mapping[str, ColumnType]) -> list[Column]:
    """Each that has a type among `types`, read again by it."""
    return [
        replace(read_column(each.written or each, _in_notation(types[each.name], each.type)), name=each.name)
        if each.name in types
        else each
        for each in columns
    ]


def _in_notation(stored: ColumnType, own: ColumnType | None) -> ColumnType:
    """A column keeps an order of day and month that it has shown, and another kind of file's decimal mark."""
    if own is None or not own.details:
        return stored
    if stored.holds == own.holds == "dates":
        return own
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
    if column_type.holds == "numbers" and mark_of(column_type) == "." and all_match(PLAIN_DECIMAL, cells):
        return lambda cell: number_term(float(cell))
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
