"""A Prolog program's tables of facts as entities."""

import numpy as np

from ilp.logic.rows import Ids, Symbols
from ilp.task.table import Column


def column_of_ids(ids: Ids, symbols: Symbols) -> Column:
    distinct, codes = np.unique(ids, return_inverse=True)
    values = tuple(symbols.terms[number] for number in distinct.tolist())
    numeric = all(isinstance(value, int | float) and abs(value) <= 2**53 for value in values)
    return Column("", codes.astype(np.int32), values, numeric and bool(values))
