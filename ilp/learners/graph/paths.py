"""The paths worth weighing for a relation: those that link its facts, and that Prolog can afford."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ilp.learners.graph.edges import Edges, columns
from ilp.learners.graph.rules import LabelPath, backwards
from ilp.learners.graph.trie import Trie
from ilp.logic.rows import Floats, Ids, distinct_rows
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relation

SAMPLED_FACTS = 3_000
FEWEST_FACTS = 20
"""Longer paths are not sought once the walks from fewer facts than this use up the work."""
PATHS_A_LENGTH = 2_000
PRICING_WALKS = 200
PROOFS_A_LOOKUP = 0.3
PROOFS_A_RULE = 10
"""What Prolog spends on a path before it finds anything."""
MERIT_A_STEP = 0.2
"""Each further edge multiplies the paths that could fit by chance, and most only repeat a shorter one."""
FACT_FOLDS = 10
"""A query has a tenth of its entity's facts held back."""


class _Walks(NamedTuple):
    """From one end of each fact, in the order of the facts. None visits an entity twice."""

    facts: Ids
    nodes: Ids
    labels: Ids


def linking_paths(
    edges: Edges, facts: Ids, longest: int, most_walks: int, rng: np.random.Generator
) -> dict[LabelPath, float]:
    """Each that links two or more of a sample of the facts, with the share that it links beyond the first.

    Walks grow from the subjects and the objects in turn, and meet in the middle. As they multiply, the
    sample shrinks, so paths get long only where the graph is sparse.
    """
    sample = rng.permutation(facts[facts[:, 0] != facts[:, 1]])[:SAMPLED_FACTS]
    size, numbers = len(sample), np.arange(len(sample), dtype=np.int32)
    sides = [_Walks(numbers, sample[:, [end]], sample[:, :0]) for end in (0, 1)]
    shares = {}
    for length in range(1, longest + 1):
        end, leaving = (length - 1) % 2, edges.leaving if length <= 2 else edges.some_leaving
        sides[end], size = _extended(sides[end], leaving, size, most_walks)
        linked, size = _meetings(sides[0], sides[1], size, most_walks)
        if not size:
            break
        paths = KeyIndex(length)
        support = np.bincount(distinct_rows(columns(paths.add(columns(linked[:, 1:])), linked[:, 0]))[:, 0])
        for best in np.argsort(-support, kind="stable")[:PATHS_A_LENGTH]:
            if support[best] > 1:
                shares[tuple(paths.keys[best].tolist())] = (support[best] - 1) / size
    return shares


def _joined(facts: Ids, relation: Relation, keys: Ids, size: int, most: int) -> tuple[Ids, Ids, int]:
    """The join for as many of the first `size` facts as have at most so many rows, and how many those are.

    If they would be too few, they are none.
    """
    groups = relation.groups(keys)
    affordable = np.searchsorted(np.cumsum(relation.counts[groups]), most)
    if affordable < len(facts):
        size = min(size, int(facts[affordable]) if facts[affordable] >= FEWEST_FACTS else 0)
    rows, outputs = relation.join(groups[: np.searchsorted(facts, size)])
    return rows.astype(np.int32), outputs, size


def _extended(walks: _Walks, leaving: Relation, size: int, most: int) -> tuple[_Walks, int]:
    rows, steps, size = _joined(walks.facts, leaving, columns(walks.nodes[:, -1]), size, most)
    fresh = np.logical_and.reduce([earlier[rows] != steps[:, 1] for earlier in walks.nodes.T])
    rows, steps = rows[fresh], steps.compress(fresh, axis=0)
    nodes = columns(walks.nodes.take(rows, axis=0), steps[:, 1])
    labels = columns(walks.labels.take(rows, axis=0), steps[:, 0])
    return _Walks(walks.facts[rows], nodes, labels), size


def _meetings(front: _Walks, back: _Walks, size: int, most: int) -> tuple[Ids, int]:
    """A fact and then labels, for each pair of its walks that share their last entity and no other."""
    arrivals = Relation.of_table(columns(back.facts, back.nodes[:, -1], np.arange(len(back.facts))), (0, 1))
    fronts, backs, size = _joined(front.facts, arrivals, columns(front.facts, front.nodes[:, -1]), size, most)
    backs = backs[:, 0]
    for ahead in front.nodes.T[:-1]:
        for behind in back.nodes.T[:-1]:
            apart = ahead[fronts] != behind[backs]
            fronts, backs = fronts[apart], backs[apart]
    return columns(front.facts[fronts], front.labels[fronts], back.labels[backs, ::-1] ^ 1), size


def affordable_paths(
    edges: Edges, facts: Ids, shares: dict[LabelPath, float], budget: float, rng: np.random.Generator
) -> list[LabelPath]:
    """The best for their cost, up to `budget` proofs a query.

    A single edge that links no fact is kept too, since it may rule a pair out.
    """
    paths = list(shares)
    forward, backward = (
        _costs(edges, walked, _sampled_entities(facts[:, end], rng), rng)
        for end, walked in enumerate((paths, list(map(backwards, paths))))
    )
    proofs, lookups = (forward + backward) / 2
    costs = proofs + PROOFS_A_LOOKUP * lookups + PROOFS_A_RULE
    support, lengths = np.array(list(shares.values())), np.array(list(map(len, paths)))
    gains = support * np.log1p(support * edges.entities / (proofs + 1))
    merits = gains / np.sqrt(costs) * MERIT_A_STEP**lengths
    merits[(support == 0) & (np.minimum(forward[0], backward[0]) > 0.5)] = np.inf
    return [paths[each] for each in _within(budget, merits, costs)]


def _sampled_entities(ends: Ids, rng: np.random.Generator) -> Ids:
    """As they are asked about: a hub has many facts, but one query finds several."""
    entities, facts = np.unique(ends, return_counts=True)
    queries = np.minimum(facts, FACT_FOLDS)
    return rng.choice(entities, PRICING_WALKS, p=queries / queries.sum())


def _within(budget: float, merits: Floats, costs: Floats) -> Iterator[int]:
    for each in np.argsort(-merits, kind="stable")[: np.count_nonzero(merits)].tolist():
        if costs[each] <= budget:
            budget -= costs[each]
            yield each


def _costs(edges: Edges, paths: Sequence[LabelPath], starts: Ids, rng: np.random.Generator) -> Floats:
    """Each path's proofs and lookups from a start, estimated by one random walk from each (Knuth 1975)."""
    trie = Trie(paths)
    proofs, lookups = np.zeros((2, trie.size))
    nodes, entities, weights = np.zeros(len(starts), np.int32), starts, np.full(len(starts), 1 / len(starts))
    while len(nodes):
        rows, labels, children = trie.branches(nodes)
        groups = edges.following.groups(columns(entities[rows], labels))
        tried = np.bincount(children, weights[rows], trie.size)
        lookups += np.where(tried > 0, tried + lookups[trie.parents], 0)
        weights = weights[rows] * edges.following.counts[groups]
        proofs += np.bincount(children, weights, trie.size)
        going = (weights > 0) & trie.has_children[children]
        nodes, weights = children[going], weights[going]
        entities = edges.following.random_answers(groups[going], rng)[:, 0]
    return np.stack([proofs[trie.ends], lookups[trie.ends]])
