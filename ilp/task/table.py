"""A table of attributes, as the table learners see it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids
from ilp.logic.terms import Term


@dataclass(frozen=True)
class Column:
    """The relation `name(Row, Value)`. Row i holds `values[codes[i]]`, or nothing where the code is -1."""

    name: str
    codes: Ids
    values: tuple[Term, ...]
    numeric: bool
    """The values are quantities, not categories."""

    def numbers(self) -> NDArray[np.float64]:
        """A numeric column's cells, NaN where missing."""
        return np.array([*self.values, np.nan], np.float64)[self.codes]


@dataclass(frozen=True)
class Table:
    row_names: tuple[Term, ...]
    features: tuple[Column, ...]
    label: Column | None = None
