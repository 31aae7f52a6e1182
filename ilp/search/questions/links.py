"""Random walks through the background's facts. Things that a rule relates are seldom far apart there."""

import numpy as np

from ilp.logic.rows import Ids, Mask, distinct_ids
from ilp.relations.window import spread
from ilp.search.problem import Problem

MOST_FACTS = 50_000
"""Of one table."""


class Links:
    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        self._rng = rng
        language, relations = problem.language, problem.relations
        called = dict.fromkeys(mode.predicate for mode in language.modes if mode not in language.views)
        tables = [relations.table(predicate) for predicate in called if relations.is_table(predicate)]
        # A column of few values, such as a colour, would link everything.
        tables = [table[:, [len(distinct_ids(c)) ** 2 > len(c) for c in table.T]] for table in tables]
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

    def are_connected(self, rows: Ids) -> Mask:
        """Whether walks lead from each value of a row to all its others."""
        from scipy.sparse import coo_array, csgraph

        size = 1 + int(max(rows.max(initial=0), self._sources.max(initial=0)))
        edges = coo_array((np.ones(len(self._sources)), (self._sources, self._targets)), (size, size))
        components = csgraph.connected_components(edges, directed=False)[1][rows]
        return np.asarray((components == components[:, :1]).all(axis=1))

    def step(self, values: Ids) -> Ids:
        """For each value, one that shares a fact with it, or itself if none does."""
        starts, ends = (self._sources.searchsorted(values, side) for side in ("left", "right"))
        is_linked = starts < ends
        reached = values.copy()
        reached[is_linked] = self._targets[self._rng.integers(starts[is_linked], ends[is_linked])]
        return reached
