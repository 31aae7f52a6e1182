"""A column that is both numbers and text gives a relation for each."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ilp.formats.tables.cells import column
from ilp.formats.tables.column_types import mark_of, number_or_word
from ilp.formats.tables.dates import DateStyle, date_number, quick_numbers
from ilp.formats.tables.durations import duration_seconds
from ilp.logic.terms import Term
from ilp.task.column_type import ColumnType
from ilp.task.table import Column


def split_column(source: Column, taken: Collection[str]) -> list[Column]:
    """`x` and `x_text` for numbers with a few words; `x` and `x_number` or `x_seconds` for ordered text."""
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

    style = DateStyle.of_details(kind.details)
    if kind.holds == "dates" and (moments := quick_numbers(source.values, style)) is not None:
        return [source, named("_number", Column.of_numbers("", np.append(moments, np.nan)[source.codes]))]
    numbers = _numbers(source.values, kind)
    if kind.has_order:
        suffix = "_seconds" if kind.holds == "durations" else "_number"
        return [replace(source, numeric=False), part(suffix, numbers, True)]
    pairs = zip(source.values, numbers, strict=True)
    words = [
        (value.casefold() if isinstance(value, str) else value) if n is None else None for value, n in pairs
    ]
    return [part("", numbers, True), part("_text", words, False)]


def _numbers(values: Sequence[Term], kind: ColumnType) -> list[Term | None]:
    """The number that each stands for, or None."""
    if kind.holds == "dates":
        style = DateStyle.of_details(kind.details)
        return [date_number(str(value), style) for value in values]
    if kind.holds == "durations":
        return [duration_seconds(str(value)) for value in values]
    found = (number_or_word(value, mark_of(kind)) if isinstance(value, str) else value for value in values)
    return [each if isinstance(each, int | float) else None for each in found]
