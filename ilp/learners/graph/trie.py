"""Many paths walked at once, sharing their common beginnings."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ilp.learners.graph.edges import Edges, columns
from ilp.learners.graph.rules import LabelPath
from ilp.logic.rows import Ids
from ilp.relations.sources import Relation


class Trie:
    """A node for each beginning of a path. Node 0 is the empty one."""

    def __init__(self, paths: Sequence[LabelPath]) -> None:
        nodes: dict[LabelPath, int] = {(): 0}
        for path in paths:
            for length in range(1, len(path) + 1):
                nodes.setdefault(path[:length], len(nodes))
        branches = [(nodes[path[:-1]], path[-1], node) for path, node in nodes.items() if path]
        table = np.array(branches, np.int32).reshape(-1, 3)
        self.size = len(nodes)
        self.ends = np.array([nodes[path] for path in paths], np.int32)
        self.parents = np.append(0, table[:, 0])
        self.has_children = np.bincount(table[:, 0], minlength=self.size) > 0
        self._children = Relation.of_table(table, (0,))
        self._firsts = Relation.of_table(table[table[:, 0] == 0, 1:], (0,))
        self._paths = np.full(self.size, -1, np.int32)
        self._paths[self.ends] = np.arange(len(paths))

    def branches(self, nodes: Ids) -> tuple[NDArray[np.intp], Ids, Ids]:
        """For each child of each node: which of the nodes, the label, and the child."""
        rows, found = self._children.join(self._children.groups(columns(nodes)))
        return rows, found[:, 0], found[:, 1]

    def walks(self, edges: Edges, starts: Ids, first_edges: Ids) -> Iterator[tuple[Ids, Ids, Ids]]:
        """For each proof of a path: which of the starts it has, its last entity, and the path's number.

        `first_edges` has the start's number, the label and the end of each edge that a walk may begin with.
        """
        rows, found = self._firsts.join(self._firsts.groups(columns(first_edges[:, 1])))
        owners, nodes, reached = first_edges[rows, 0], found[:, 0], first_edges[rows, 2]
        visited = [starts[owners]]
        while len(owners):
            fresh = np.logical_and.reduce([earlier != reached for earlier in visited])
            done = fresh & (self._paths[nodes] >= 0)
            yield owners[done], reached[done], self._paths[nodes[done]]

            going = np.flatnonzero(fresh & self.has_children[nodes])
            rows, labels, children = self.branches(nodes[going])
            steps, ends = edges.following.join(edges.following.groups(columns(reached[going[rows]], labels)))
            rows = going[rows][steps]
            visited = [earlier[rows] for earlier in (*visited, reached)]
            owners, nodes, reached = owners[rows], children[steps], ends[:, 0]
