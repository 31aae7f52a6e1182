"""Training queries: known facts are held back, and the rules are asked for them without them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from ilp.learners.graph.edges import columns, incidence
from ilp.learners.graph.entities import Adjustments
from ilp.learners.graph.firing import Batches, RuleSet
from ilp.learners.graph.paths import FACT_FOLDS
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.kernel import KeyIndex

UNLINKED = 0.33
"""The share of queries that are asked again with every edge between the pair held back. Facts often go
missing together, and a rule that only reverses an edge would otherwise leave the others no weight."""
EMPTY = 0.25
FEWEST_EMPTY = 500
"""Queries about entities with no such fact, as a share of the others. They teach when to give no answer."""


@dataclass(frozen=True)
class AnswerRows:
    queries: Ids
    entities: Ids
    rules: sparse.csr_array
    """Rows by rules: 1 where it holds."""


@dataclass(frozen=True)
class Queries:
    """Each gives the same end, and asks for the other."""

    given_end: int
    right: AnswerRows
    """Those held back, whether or not a rule gives them."""
    wrong: AnswerRows
    """Those that a rule gives, and that are no known fact."""
    known: sparse.csr_array
    """Queries by entities: every true answer, held back or not."""
    right_adjustments: sparse.csr_array
    given_adjustments: sparse.csr_array
    is_unlinked: Mask
    shares: Floats
    """The entities that each query stands for: less than one where several give the same."""


def held_back_queries(
    rules: RuleSet, adjustments: Sequence[Adjustments], facts: Ids, budget: float, rng: np.random.Generator
) -> Queries:
    """In random order, as far as the proofs allow.

    There is one for each entity and fold of its facts, and some of those are asked again unlinked. Others
    are about entities with no fact at all.
    """
    end, entities = rules.given_end, rules.edges.entities
    numbering = KeyIndex(2)
    owners = numbering.add(columns(facts[:, end], rng.permutation(len(facts)) % FACT_FOLDS))
    count, folds = len(numbering), np.bincount(numbering.keys[:, 0], minlength=entities)
    bare = np.flatnonzero(folds == 0)
    empty = rng.permutation(bare)[: max(FEWEST_EMPTY, int(EMPTY * count))]
    givens = np.append(numbering.keys[:, 0], empty).astype(np.int32)
    shares = np.append(1 / folds[givens[:count]], np.full(len(empty), len(bare) / max(len(empty), 1)))

    asked = np.append(np.arange(len(givens)), rng.permutation(count)[: int(UNLINKED * count)])
    order = rng.permutation(len(asked))
    asked, given, is_unlinked = asked[order], givens[asked[order]], order >= len(givens)
    held = incidence(owners, facts[:, 1 - end], (len(givens), entities))[asked]
    known = incidence(facts[:, end], facts[:, 1 - end], (entities, entities))

    batches, parts = Batches(len(asked), budget), []
    for batch in batches:
        part, proofs = _asked(
            rules, adjustments, given[batch], held[batch], known[given[batch]], is_unlinked[batch]
        )
        batches.spent += proofs
        parts.append(part)
    return _together(parts, shares[asked])


def _asked(
    rules: RuleSet,
    adjustments: Sequence[Adjustments],
    given: Ids,
    held: sparse.csr_array,
    known: sparse.csr_array,
    is_unlinked: Mask,
) -> tuple[Queries, int]:
    """A path never returns to the given entity, so it is enough to hide that entity's own edges."""
    end, entities = rules.given_end, rules.edges.entities
    right = KeyIndex(2)
    right.add(columns(*held.nonzero()))
    first_edges = rules.first_edges(given)
    queries, labels, far_ends = first_edges.T
    leads_to = right.find(columns(queries, far_ends))
    is_hidden = (leads_to >= 0) & ((labels == adjustments[end].own_label) | is_unlinked[queries])
    firings = rules.fire(given, first_edges[~is_hidden])

    pairs = columns(*np.divmod(firings.keys, entities))
    is_wrong = ~np.isin(firings.keys, np.ravel_multi_index(known.nonzero(), known.shape), assume_unique=True)
    places = right.find(pairs)
    rows = np.flatnonzero(places >= 0)
    right_rules = incidence(places[rows], rows, (len(right), len(pairs))).astype(np.float32) @ firings.rules
    found = Queries(
        end,
        AnswerRows(right.keys[:, 0], right.keys[:, 1], right_rules),
        AnswerRows(pairs[is_wrong, 0], pairs[is_wrong, 1], firings.rules[is_wrong]),
        known,
        adjustments[1 - end].met_without(right.keys[:, 1], columns(leads_to, labels ^ 1)[is_hidden]),
        adjustments[end].met_without(given, first_edges[is_hidden, :2]),
        is_unlinked,
        np.ones(len(given)),
    )
    return found, firings.proofs + len(first_edges)


def _together(parts: Sequence[Queries], shares: Floats) -> Queries:
    starts = np.cumsum([0, *(len(part.shares) for part in parts)])

    def stacked(matrices: Iterator[sparse.csr_array]) -> sparse.csr_array:
        return sparse.vstack(list(matrices), format="csr")

    def answers(pieces: Sequence[AnswerRows]) -> AnswerRows:
        queries = np.concatenate([each.queries + start for each, start in zip(pieces, starts, strict=False)])
        entities = np.concatenate([each.entities for each in pieces])
        return AnswerRows(queries, entities, stacked(each.rules for each in pieces))

    return Queries(
        parts[0].given_end,
        answers([part.right for part in parts]),
        answers([part.wrong for part in parts]),
        stacked(part.known for part in parts),
        stacked(part.right_adjustments for part in parts),
        stacked(part.given_adjustments for part in parts),
        np.concatenate([part.is_unlinked for part in parts]),
        shares[: starts[-1]],
    )
