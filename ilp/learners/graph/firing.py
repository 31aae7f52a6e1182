"""Which rules hold of which answers to a query, in bulk."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from ilp.learners.graph.edges import Edges, columns
from ilp.learners.graph.rules import SAME, LabelPath, backwards
from ilp.learners.graph.trie import Trie
from ilp.logic.rows import Ids
from ilp.relations.sources import Relation

MOST_PROOFS = 40_000_000
"""For one relation. It bounds the memory."""
PROOFS_A_BATCH = 1_000_000


@dataclass(frozen=True)
class Firings:
    """A row for each answer that some rule gives to a query."""

    keys: NDArray[np.int64]
    """Ascending: the query's number times the number of entities, plus the answer."""
    rules: sparse.csr_array
    """Rows by rules: 1 where it holds."""
    proofs: int


class RuleSet:
    """Rules for one relation, numbered with the paths first, for queries that give the entity at one end."""

    def __init__(self, edges: Edges, paths: Sequence[LabelPath], named: Ids, given_end: int) -> None:
        self.edges, self.given_end, self.size = edges, given_end, len(paths) + len(named)
        self._trie = Trie([backwards(path) if given_end else path for path in paths])
        ends, entities, labels, far_ends = named.T
        numbers = np.arange(len(paths), self.size)
        names_given = (ends == given_end) & (entities != SAME)
        self._by_condition = Relation.of_table(
            columns(labels, far_ends, entities, numbers)[~names_given], (0, 1)
        )
        self._by_entity = Relation.of_table(
            columns(entities, far_ends, labels ^ 1, numbers)[names_given], (0,)
        )

    def first_edges(self, given: Ids) -> Ids:
        """Each edge of each given entity: its place among them, the label and the far end."""
        return columns(*self.edges.leaving.join(self.edges.leaving.groups(columns(given))))

    def fire(self, given: Ids, first_edges: Ids) -> Firings:
        """A rule may begin only with one of the `first_edges`."""
        shift = self.size.bit_length()
        proofs = [
            (queries.astype(np.int64) * self.edges.entities + answers) << shift | rules
            for queries, answers, rules in self._proofs(given, first_edges)
        ]
        ordered = np.sort(np.concatenate(proofs))
        distinct = ordered[np.diff(ordered, prepend=-1) > 0]
        starts = np.flatnonzero(np.diff(distinct >> shift, prepend=-1))
        rules, bounds = distinct & (1 << shift) - 1, np.append(starts, len(distinct))
        held = (np.ones(len(distinct), np.float32), rules.astype(np.int32), bounds.astype(np.int32))
        return Firings(
            distinct[starts] >> shift, sparse.csr_array(held, (len(starts), self.size)), len(ordered)
        )

    def _proofs(self, given: Ids, first_edges: Ids) -> Iterator[tuple[NDArray[np.integer], Ids, Ids]]:
        yield from self._trie.walks(self.edges, given, first_edges)

        rows, found = self._by_condition.join(self._by_condition.groups(columns(first_edges[:, 1:])))
        queries = first_edges[rows, 0]
        yield queries, np.where(found[:, 0] == SAME, given[queries], found[:, 0]), found[:, 1]

        naming, found = self._by_entity.join(self._by_entity.groups(columns(given)))
        rows, meeters = self.edges.following.join(self.edges.following.groups(columns(found[:, :2])))
        yield naming[rows], meeters[:, 0], found[rows, 2]

    def counts(self, facts: Ids) -> tuple[Ids, Ids]:
        """For each rule, the facts that it derives, and all the pairs whose given end has such a fact."""
        given, queries = np.unique(facts[:, self.given_end], return_inverse=True)
        true = queries * self.edges.entities + facts[:, 1 - self.given_end]
        known, derived = np.zeros((2, self.size), np.int32)
        batches = Batches(len(given))
        for batch in batches:
            firings = self.fire(given[batch], self.first_edges(given[batch]))
            batches.spent += firings.proofs
            is_true = np.isin(firings.keys + batch.start * self.edges.entities, true)
            known += np.bincount(firings.rules[is_true].indices, minlength=self.size)
            derived += np.bincount(firings.rules.indices, minlength=self.size)
        return known, derived


class Batches:
    """Slices of so many queries, each sized by the proofs `spent` so far, until the `budget` is."""

    _FIRST = 16

    def __init__(self, queries: int, budget: float = np.inf) -> None:
        self.queries, self.budget, self.spent = queries, budget, 0

    def __iter__(self) -> Iterator[slice]:
        done = 0
        while done < self.queries and self.spent < self.budget:
            room = min(PROOFS_A_BATCH, self.budget - self.spent)
            size = max(self._FIRST, min(8 * done, int(room * done / (self.spent + 1))))
            yield slice(done, done + size)
            done += size
