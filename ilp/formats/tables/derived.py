"""A column that is both numbers and text gives a relation for each, so that rules may test either."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ilp.errors import InputError
from ilp.formats.tables.cells import column
from ilp.formats.tables.column_types import mark_of, number_or_word
from ilp.formats.tables.dates import date_number, depends_on_order, iso_numbers
from ilp.logic.terms import Term
from ilp.task.table import Column

NUMBER, TEXT = "_number", "_text"
_LAST_YEAR = 9999


def split_column(source: Column, taken: Collection[str], file: str | Path | None) -> list[Column]:
    """`x` and `x_text` for numbers with a few words, `x` and `x_number` for text that has an order."""
    kind = source.type
    if kind is None or not (kind.has_order or kind.holds == "numbers_and_words"):
        return [source]

    def named(suffix: str, made: Column) -> Column:
        name = source.name + suffix
        while suffix and name in taken:
            name += "_"
        return replace(
            made, name=name, type=kind, heading=source.name, part="number" if made.numeric else "text"
        )

    def part(suffix: str, terms: Sequence[Term | None], numeric: bool) -> Column:
        return named(suffix, column("", source.codes, [*terms, None], numeric))

    def number(value: Term) -> Term | None:
        if kind.holds == "dates":
            return _date(value, kind.details, source, file)
        found = number_or_word(value, mark_of(kind)) if isinstance(value, str) else value
        return found if isinstance(found, int | float) else None

    if kind.holds == "dates" and (moments := iso_numbers(source.values)) is not None:
        return [source, named(NUMBER, Column.of_numbers("", np.append(moments, np.nan)[source.codes]))]
    numbers = list(map(number, source.values))
    if kind.has_order:
        return [replace(source, numeric=False), part(NUMBER, numbers, True)]
    pairs = zip(source.values, numbers, strict=True)
    words = [
        (value.casefold() if isinstance(value, str) else value) if n is None else None for value, n in pairs
    ]
    return [part("", numbers, True), part(TEXT, words, False)]


def _date(value: Term, order: Collection[str], source: Column, file: str | Path | None) -> Term | None:
    if isinstance(value, int | float) and value > _LAST_YEAR:  # A spreadsheet's count of days, perhaps.
        fault = f"the number {value}"
    elif not isinstance(value, str):
        return None
    elif not order and depends_on_order(value):
        fault = f"{value}, which could have its day or its month first"
    else:
        return date_number(value, day_first="day_first" in order)
    row = source.first_row(value) + 1
    raise InputError(
        f"column {source.name} holds dates, but row {row} has {fault}: write it as YYYY-MM-DD", file
    )
