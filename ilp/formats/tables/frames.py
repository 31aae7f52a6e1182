"""Tables held in memory: pandas, Polars and Arrow frames, and NumPy arrays."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.formats.tables.cells import column, float_term
from ilp.formats.tables.column_types import categories, value_column
from ilp.formats.tables.columns import column_names
from ilp.task.column_type import NUMBERS
from ilp.task.table import Column


def frame_columns(frame: Any) -> list[Column]:
    """Every column, in order. Those of a plain array are x0, x1, ..."""
    header, series = _split(frame)
    if len({len(cells) for cells in series}) > 1:
        raise InputError("the columns differ in length")
    return [_column(name, cells) for name, cells in zip(column_names(header), series, strict=True)]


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


def _column(name: str, cells: Any) -> Column:
    dtype = getattr(cells, "dtype", None)
    if isinstance(dtype, np.dtype) and dtype.kind in "iuf":
        distinct, codes = np.unique(np.asarray(cells), return_inverse=True)
        terms = list(map(float_term, distinct.tolist())) if dtype.kind == "f" else distinct.tolist()
        return replace(column(name, codes.astype(np.int32), terms), type=NUMBERS)
    convert = next((how for how in ("to_pylist", "to_list", "tolist") if hasattr(cells, how)), None)
    values = getattr(cells, convert)() if convert else list(cells)
    is_declared = str(dtype).lower().startswith(("categor", "enum", "dictionary"))
    return value_column(name, values, categories(set(values)) if is_declared else None)
