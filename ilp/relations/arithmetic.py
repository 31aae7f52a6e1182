"""Prolog's arithmetic and aggregates on columns of numbers. NaN stands for no value."""

from collections.abc import Callable, Mapping
from typing import Literal, TypeAlias

import numpy as np

from ilp.logic.rows import Floats, Ids

COMPARE = {
    "<": np.less,
    "=<": np.less_equal,
    ">": np.greater,
    ">=": np.greater_equal,
    "=:=": np.equal,
    "=\\=": np.not_equal,
}
Function: TypeAlias = Literal["count", "sum", "min", "max", "mean"]


def rounded(numbers: Floats) -> Floats:
    """The nearest whole numbers. A half goes away from zero, as in Prolog."""
    return np.asarray(np.copysign(np.floor(np.abs(numbers) + 0.5), numbers))


OPERATORS: Mapping[tuple[str, int], Callable[..., Floats]] = {
    ("+", 2): np.add,
    ("-", 2): np.subtract,
    ("*", 2): np.multiply,
    ("/", 2): np.divide,
    ("round", 1): rounded,
}


def reduced(function: str, owner: Ids, values: Floats | None, owners: int) -> Floats:
    """The count, sum, min or max of each owner's values. `owner` ascends. No rows have no min or max."""
    if function in ("count", "sum"):
        return np.bincount(owner, values, owners).astype(np.float64)
    extremes = np.full(owners, np.nan)
    if values is not None and len(owner):
        starts = np.flatnonzero(np.diff(owner, prepend=-1))
        extreme = np.minimum if function == "min" else np.maximum
        extremes[owner[starts]] = extreme.reduceat(values, starts)
    return extremes
