"""What holds of a column in all its table's rows, whether or not those are in memory."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ilp.formats.tables.columns import Sheet, is_unique
from ilp.logic.terms import Term
from ilp.task.table import Column


def share_held(values: set[Term], parent: Sheet, target: Column) -> float:
    """Of the values, those that the column has."""
    if parent.stored and parent.stored.is_tall:
        return parent.stored.holding(target.stored_heading, values) / len(values)
    return len(values.intersection(target.values)) / len(values)


def stay_unique(sheet: Sheet, columns: Sequence[Column]) -> bool:
    """Whether columns that are unique together in the rows at hand are so in all the table's."""
    if sheet.stored is None or not sheet.stored.is_tall:
        return True
    values, rows = sheet.stored.distinct([column.stored_heading for column in columns])
    return values == rows


def value_count(sheet: Sheet, column: Column) -> int:
    """Its different values. One that is unique in the rows at hand is taken to be so in all."""
    return sheet.rows if is_unique(column) else len(column.values)


def number_span(sheet: Sheet, column: Column) -> tuple[float, float]:
    """The least and the greatest of the numbers that `value_count` counts."""
    ends = sheet.stored.extremes(column.stored_heading) if sheet.stored and is_unique(column) else ()
    numbers = np.append(column.value_numbers[:-1], [each for each in ends if isinstance(each, int)])
    return float(numbers.min()), float(numbers.max())
