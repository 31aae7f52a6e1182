"""A graph's facts as labelled edges in both directions."""

from collections.abc import Collection, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse

from ilp.logic.rows import Ids, stable_order
from ilp.logic.terms import Predicate, Struct, Term
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relation

FAN_OUT = 10
"""Beyond its first edge, a walk takes so many edges of each label. Paths through hubs are too dear anyway."""


class Edges:
    """Label `2n` reads relation `n` forwards, and `2n + 1` backwards, so `label ^ 1` turns an edge round.

    A condition on an entity is a row of `conditions`: the label of an edge that it has, and its far end.
    """

    def __init__(self, known: Mapping[Predicate, Ids], unread: Collection[Predicate] = ()) -> None:
        self.relations = list(known)
        self.labels = {relation: 2 * place for place, relation in enumerate(known)}
        self.entities = 1 + max(int(facts.max(initial=0)) for facts in known.values())
        read = [facts[:0] if relation in unread else facts for relation, facts in known.items()]
        self.directed = [rows for facts in read for rows in (facts, facts[:, ::-1])]
        """By label: starts and ends."""
        labels = np.repeat(np.arange(len(self.directed)), [len(rows) for rows in self.directed])
        starts, ends = np.concatenate(self.directed).T
        self._table = columns(starts, labels, ends).take(
            np.random.default_rng(0).permutation(len(labels)), axis=0
        )
        self.leaving = Relation.of_table(self._table, (0,))
        """By entity: labels and ends."""
        self.following = Relation.of_table(self._table, (0, 1))
        """By entity and label: ends."""

    @cached_property
    def some_leaving(self) -> Relation:
        groups = self.following.groups(columns(self._table[:, :2]))
        order, places = stable_order(groups), np.empty(len(groups), np.int32)
        places[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
        return Relation.of_table(self._table[places < FAN_OUT], (0,))

    @cached_property
    def degrees(self) -> sparse.csr_array:
        """Entities by labels."""
        return incidence(self._table[:, 0], self._table[:, 1], (self.entities, len(self.directed)))

    @cached_property
    def conditions(self) -> KeyIndex:
        conditions = KeyIndex(2)
        conditions.add(columns(self._table[:, 1:]))
        return conditions

    @cached_property
    def meets(self) -> sparse.csr_array:
        """Entities by conditions."""
        met = self.conditions.find(columns(self._table[:, 1:]))
        return incidence(self._table[:, 0], met, (self.entities, len(self.conditions)))

    def literal(self, label: int, start: Term, end: Term) -> Struct:
        return Struct(self.relations[label // 2].name, (end, start) if label % 2 else (start, end))


def columns(*arrays: ArrayLike) -> Ids:
    """Side by side, as the keys of an index."""
    return np.column_stack(arrays).astype(np.int32, copy=False)


def incidence(rows: ArrayLike, places: ArrayLike, shape: tuple[int, int]) -> sparse.csr_array:
    """How often each row is paired with each place."""
    return sparse.csr_array((np.ones(np.size(rows)), (rows, places)), shape)
