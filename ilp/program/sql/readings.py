"""Each different cell of a column as it is stored, with the term that it gives."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ilp.errors import InputError
from ilp.formats.tables.cells import factorize
from ilp.formats.tables.column_types import UnreadableCellError, as_trained, read_column, written_column
from ilp.formats.tables.derived import split_column
from ilp.logic.terms import Term
from ilp.task.table import Column, Table


def readings(written: Column, read: Column) -> list[tuple[Term, Term | None]]:
    places, rows = np.unique(written.codes, return_index=True)
    terms = (*read.values, None)
    pairs = zip(places.tolist(), read.codes[rows].tolist(), strict=True)
    return [(written.values[place], terms[code]) for place, code in pairs if place >= 0]


def other_readings(table: Table, column: Column, cells: Sequence[object]) -> list[tuple[Term, Term | None]]:
    """Those of cells from rows that were not read. `column` may be only a part of one of the table's."""
    source = table.column(column.heading)
    assert source.type
    written = written_column(source.name, *factorize(cells))
    try:
        read = read_column(written, as_trained(written, source.type))
    except UnreadableCellError as error:
        raise InputError(f"in {table.name}, {error.cell} in column {source.name} {error.fault}") from None
    if column.part:
        read = next(each for each in split_column(read, ()) if each.part == column.part)
    return readings(written, read)
