"""Random walks through the background's facts. Things that a rule relates are seldom far apart there."""

import numpy as np

from ilp.logic.rows import Ids
from ilp.relations.window import spread

MOST_FACTS = 50_000
"""Of one table."""


class Links:
    def __init__(self, tables: list[Ids], rng: np.random.Generator) -> None:
        self._rng = rng
        tables = [table[spread(len(table), MOST_FACTS)] for table in tables]
        pairs = [
            table[:, [one, other]]
            for table in tables
            for one in range(table.shape[1])
            for other in range(table.shape[1])
            if one != other
        ]
        edges = np.concatenate([np.empty((0, 2), np.int32), *pairs])
        self._sources, self._targets = edges[np.argsort(edges[:, 0], kind="stable")].T

    def step(self, values: Ids) -> Ids:
        """For each value, one that shares a fact with it, or itself if none does."""
        starts, ends = (self._sources.searchsorted(values, side) for side in ("left", "right"))
        is_linked = starts < ends
        reached = values.copy()
        reached[is_linked] = self._targets[self._rng.integers(starts[is_linked], ends[is_linked])]
        return reached
