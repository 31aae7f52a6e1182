"""A graph's facts as labelled edges in both directions, and the paths along them that predict a relation."""

from collections.abc import Iterator, Mapping

import numpy as np

from ilp.coverage.kernel import KeyIndex
from ilp.coverage.relations import Relation
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Predicate, Struct, Term

ANY = -1
"""In a condition, in place of a constant."""
_WALKS = 400_000
_PATHS_A_LENGTH = 20


class Edges:
    """Label `2n` reads relation `n` forwards, and `2n + 1` backwards.

    A condition on an entity is a row of `conditions`: the label of an edge that it has, and the
    constant at its far end, or ANY.
    """

    def __init__(self, known: Mapping[Predicate, Ids]) -> None:
        self.relations = list(known)
        directed = [rows for facts in known.values() for rows in (facts, facts[:, ::-1])]
        labels = np.repeat(np.arange(len(directed), dtype=np.int32), [len(rows) for rows in directed])
        starts, ends = np.concatenate(directed).T
        self.leaving = Relation.of_table(np.column_stack([starts, labels, ends]), (0,))

        self.conditions, met = KeyIndex(2), KeyIndex(2)
        for constants in (np.full_like(ends, ANY), ends):
            met.add(np.column_stack([starts, self.conditions.add(np.column_stack([labels, constants]))]))
        self.meeting = Relation.of_table(met.keys, (0,))
        self.meeters = Relation.of_table(met.keys, (1,))

    def label(self, relation: Predicate) -> int:
        """Forwards. A relation that rules may not read has labels that no edge has."""
        return 2 * (self.relations.index(relation) if relation in self.relations else len(self.relations))

    def literal(self, label: int, start: Term, end: Term) -> Struct:
        return Struct(self.relations[label // 2].name, (end, start) if label % 2 else (start, end))

    def meets(self, entities: Ids, condition: int) -> Mask:
        return np.isin(entities, self.meeters.join(self.meeters.groups(np.array([[condition]], np.int32)))[1])

    def promising_paths(
        self, target: Predicate, facts: KeyIndex, longest: int, rng: np.random.Generator
    ) -> Iterator[tuple[int, ...]]:
        """Walk from the target's subjects, and take the label sequences that best reach their objects."""
        nodes = rng.permutation(np.unique(facts.keys[:, 0]))[:, None]
        labels = np.empty((len(nodes), 0), np.int32)
        for length in range(1, longest + 1):
            nodes, labels = self._step(nodes, labels)
            paths, reached = KeyIndex(length), KeyIndex(3)
            reached.add(np.column_stack([paths.add(labels), nodes[:, 0], nodes[:, -1]]))
            path, known = reached.keys[:, 0], facts.find(np.ascontiguousarray(reached.keys[:, 1:])) >= 0
            merit = np.bincount(path, known) ** 2 / np.bincount(path)  # precision times support
            for best in np.argsort(-merit, kind="stable")[:_PATHS_A_LENGTH]:
                if merit[best] and paths.keys[best].tolist() != [self.label(target)]:
                    yield tuple(paths.keys[best].tolist())

    def _step(self, nodes: Ids, labels: Ids) -> tuple[Ids, Ids]:
        """Extend as many walks as the budget allows by each edge to an entity that they have not visited."""
        groups = self.leaving.groups(np.ascontiguousarray(nodes[:, -1:]))
        affordable = np.searchsorted(np.cumsum(self.leaving.counts[groups]), _WALKS) + 1
        walks, edges = self.leaving.join(groups[:affordable])
        fresh = (nodes[walks] != edges[:, 1:]).all(axis=1)
        walks, edges = walks[fresh], edges[fresh]
        return np.column_stack([nodes[walks], edges[:, 1]]), np.column_stack([labels[walks], edges[:, 0]])
