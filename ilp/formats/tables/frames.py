"""Tables held in memory: pandas, Polars and Arrow frames, and NumPy arrays."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.formats.tables.cells import value_term
from ilp.formats.tables.column_types import categories, infer_type, read_column, value_column, with_types
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.tables.dates import may_hold_dates
from ilp.task.column_type import NUMBERS, ColumnType
from ilp.task.table import Column, number_term, number_terms


def frame_sheet(name: str, frame: Any) -> Sheet:
    """The frame as a table. The named levels of a pandas index come first among its columns."""
    index = getattr(frame, "index", None)
    levels = [each for each in getattr(index, "names", ()) if each is not None and each not in frame.columns]
    columns = frame_columns(frame.reset_index(level=levels) if levels else frame)
    return Sheet(name, columns, index=[each.name for each in columns[: len(levels)]])


def frame_columns(frame: Any) -> list[Column]:
    """Every column, in order. Those of a plain array are x0, x1, ..."""
    header, series = _split(frame)
    if len({len(cells) for cells in series}) > 1:
        raise InputError("the columns differ in length")
    return [_column(name, cells) for name, cells in zip(column_names(header), series, strict=True)]


def columns_at(frame: Any, names: Mapping[int, str], types: Mapping[str, ColumnType]) -> list[Column]:
    """Only the columns at those places, under those names, read by those types."""
    read: dict[int, Column] = {}
    if hasattr(frame, "iloc"):  # To list all of a pandas frame's columns takes longer than to read a few.
        if len(frame) == 1:
            read = dict(_usual_cells(frame, names, types))
        labels = frame.columns.tolist()
        series = {place: frame[labels[place]] for place in names if place not in read}
    else:
        series = dict(enumerate(_split(frame)[1]))
    for place, name in names.items():
        if place not in read:
            [read[place]] = with_types([_column(name, series[place], types.get(name))], types)
    return [read[place] for place in names]


def _usual_cells(
    frame: Any, names: Mapping[int, str], types: Mapping[str, ColumnType]
) -> Iterator[tuple[int, Column]]:
    """The columns of a one-row frame whose cell needs no reading: a plain number, or a word of training."""
    cells, codes = frame.iat, np.zeros(1, np.int32)
    for place, name in names.items():
        cell, kind = cells[0, place], types.get(name)
        if kind and kind.holds == "words" and isinstance(cell, str) and cell in kind.details:
            yield place, Column(name, codes, (cell,), False, kind, heading=name)
        elif kind and kind.holds == "numbers" and _is_exact(cell):
            yield place, Column(name, codes, (number_term(float(cell)),), True, kind, heading=name)


def _is_exact(cell: object) -> bool:
    """Whether it is a number that a double holds just as it was written."""
    return isinstance(cell, np.float64 | np.int64) and abs(float(cell)) < 2**53


def _split(frame: Any) -> tuple[Sequence[object], Sequence[Any]]:
    if hasattr(frame, "collect_schema"):  # Polars, lazy or not
        frame = frame.lazy().collect()
        return frame.columns, frame.get_columns()
    if hasattr(frame, "column_names"):  # Arrow
        return frame.column_names, frame.columns
    if isinstance(frame, Mapping) or hasattr(frame, "columns"):  # pandas
        pairs = list(frame.items())
        return [f"x{name}" if isinstance(name, int) else name for name, _ in pairs], [
            cells for _, cells in pairs
        ]
    array = frame if isinstance(frame, np.ndarray) else np.array(frame, object)
    if array.dtype.names:
        return array.dtype.names, [array[name] for name in array.dtype.names]
    if array.ndim != 2:
        raise InputError(
            f"expected a path, a data frame or an array of rows, not this {type(frame).__name__}"
        )
    return [f"x{place}" for place in range(array.shape[1])], list(array.T)


def _column(name: str, cells: Any, expected: ColumnType | None = None) -> Column:
    """If words are `expected`, no other type is looked for."""
    if isinstance(getattr(cells, "dtype", None), np.dtype) and cells.dtype.kind in "iuf":
        return _number_column(name, np.asarray(cells))
    kind = str(getattr(cells, "dtype", getattr(cells, "type", ""))).lower()
    if isinstance(cells, np.ndarray) and cells.dtype.kind in "mM":
        return value_column(name, cells.astype(f"{cells.dtype.char}8[us]").tolist())
    convert = next((how for how in ("to_pylist", "to_list", "tolist") if hasattr(cells, how)), None)
    values = getattr(cells, convert)() if convert else list(cells)
    if kind in ("float32", "float", "float[pyarrow]"):
        singles = [value if isinstance(value, float) else np.nan for value in values]
        return _number_column(name, np.array(singles, np.float32))
    if expected and expected.holds == "words":
        return value_column(name, values, expected)
    if kind.startswith(("categor", "enum", "dictionary")):
        return value_column(name, values, categories({v for v in values if value_term(v) is not None}))
    return value_column(name, values)


def _number_column(name: str, numbers: NDArray[Any]) -> Column:
    distinct, codes = np.unique(numbers, return_inverse=True)
    if numbers.dtype.kind == "f" and numbers.dtype.itemsize < 8:  # 0.1, and not 0.10000000149
        distinct = distinct.astype(str).astype(np.float64)
    if numbers.dtype.kind == "f":
        values = tuple(number_terms(distinct[~np.isnan(distinct)]))
        codes[codes >= len(values)] = -1
    else:
        values = tuple(distinct.tolist())
    read = Column(name, codes.astype(np.int32), values, bool(values), NUMBERS)
    if read.values and may_hold_dates([str(read.values[len(read.values) // 2])]):
        return read_column(read, infer_type(read, ".", ".", keep_text=True))
    return read
