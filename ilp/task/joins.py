"""Which rows of two tables agree on some columns."""

from collections.abc import Sequence

import numpy as np

from ilp.logic.rows import Ids, distinct_rows, row_keys
from ilp.task.table import Column


def join_keys(pairs: Sequence[tuple[Column, Column]]) -> tuple[Ids, Ids]:
    """A number for each row of the first table and of the second, equal where they agree on every pair.

    It is -1 for a row with a gap, and for one of the first table that has no partner.
    """
    own = [first.places_in(second)[first.codes] for first, second in pairs]
    theirs = [second.codes for _, second in pairs]
    if len(pairs) == 1:
        return own[0], theirs[0]
    cells = np.vstack([np.column_stack(own), np.column_stack(theirs)])
    keys = np.unique(row_keys(cells + 1), return_inverse=True)[1].astype(np.int32)
    keys[(cells < 0).any(axis=1)] = -1
    first, second = np.split(keys, [len(own[0])])
    return np.where(np.isin(first, second), first, -1).astype(np.int32), second


def are_unique(columns: Sequence[Column]) -> bool:
    """Whether no two rows agree on them all. A row with a gap agrees with none."""
    cells = np.column_stack([column.codes for column in columns])
    complete = cells[(cells >= 0).all(axis=1)]
    return len(distinct_rows(complete)) == len(complete)
