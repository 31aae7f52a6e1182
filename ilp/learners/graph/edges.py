"""A graph's facts as labelled edges in both directions."""

from collections.abc import Collection, Mapping

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Term
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relation

FAN_OUT = 10
"""Beyond its first edge, a walk takes so many edges of each label. Paths through hubs are too dear anyway."""


class Edges:
    """Label `2n` reads relation `n` forwards, and `2n + 1` backwards, so `label ^ 1` turns an edge round.

    A condition on an entity is a row of `conditions`: the label of an edge that it has, and its far end.
    """

    def __init__(self, known: Mapping[Predicate, Ids], readable: Collection[Predicate]) -> None:
        self.relations = list(known)
        self.entities = 1 + max(int(facts.max()) for facts in known.values())
        read = [facts if relation in readable else facts[:0] for relation, facts in known.items()]
        directed = [rows for facts in read for rows in (facts, facts[:, ::-1])]
        labels = np.repeat(np.arange(len(directed)), [len(rows) for rows in directed])
        starts, ends = np.concatenate(directed).T
        table = np.random.default_rng(0).permutation(columns(starts, labels, ends))
        starts, labels, ends = table.T

        self.leaving = Relation.of_table(table, (0,))
        """By entity: labels and ends."""
        self.following = Relation.of_table(table, (0, 1))
        """By entity and label: ends."""
        self.some_leaving = Relation.of_table(table[self._places(table) < FAN_OUT], (0,))
        self.degrees = incidence(starts, labels, (self.entities, len(directed)))

        self.conditions = KeyIndex(2)
        met = self.conditions.add(columns(labels, ends))
        self.meets = incidence(starts, met, (self.entities, len(self.conditions)))

    def _places(self, table: Ids) -> Ids:
        """For each edge, how many before it have its start and label."""
        groups = self.following.groups(columns(table[:, 0], table[:, 1]))
        order, places = np.argsort(groups, kind="stable"), np.empty(len(table), np.int32)
        places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return places

    def label(self, relation: Predicate) -> int:
        return 2 * self.relations.index(relation)

    def literal(self, label: int, start: Term, end: Term) -> Struct:
        return Struct(self.relations[label // 2].name, (end, start) if label % 2 else (start, end))


def columns(*arrays: ArrayLike) -> Ids:
    """Side by side, as the keys of an index."""
    return np.column_stack(arrays).astype(np.int32, copy=False)


def incidence(rows: ArrayLike, places: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row is paired with each place."""
    return sparse.csr_array((np.ones(np.size(rows)), (rows, places)), shape)
