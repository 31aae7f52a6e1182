"""Training queries: known facts are held back, and the rules are asked for them without them."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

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
    facts: Ids
    """The fact's number, from 1, or 0 for a pair that is not known."""

    def take(self, rows: Mask) -> AnswerRows:
        return AnswerRows(self.queries[rows], self.entities[rows], self.rules[rows], self.facts[rows])


@dataclass(frozen=True)
class Queries:
    """Each gives the same end, and asks for the other."""

    given_end: int
    right: AnswerRows
    """Those held back, whether or not a rule gives them."""
    wrong: AnswerRows
    """Those that a rule gives, and that are no known fact."""
    spare: AnswerRows
    """The known facts that a rule gives, and that are not held back in the query."""
    known: sparse.csr_array
    """Queries by entities: the number of every true answer, held back or not."""
    right_adjustments: sparse.csr_array
    given_adjustments: sparse.csr_array
    is_unlinked: Mask
    shares: Floats
    """The entities that each query stands for: less than one where several give the same."""

    def forgetting(self, numbers: Ids) -> Queries:
        """As if those facts were not known. Rules still read them."""
        is_kept, known = ~np.isin(self.right.facts, numbers), self.known.copy()
        known.data[np.isin(known.data, numbers)] = 0
        wrong = _stacked([self.wrong, self.spare.take(np.isin(self.spare.facts, numbers))], [0, 0])
        right, adjustments = self.right.take(is_kept), self.right_adjustments[is_kept]
        return replace(self, right=right, wrong=wrong, known=known, right_adjustments=adjustments)


def held_back_queries(
    rules: RuleSet, adjustments: Sequence[Adjustments], facts: Ids, budget: float, rng: np.random.Generator
) -> Queries:
    """In random order, as far as the proofs allow. The facts must be in random order too.

    There is one for each entity and fold of its facts, and some of those are asked again unlinked. Others
    are about entities with no fact at all.
    """
    end, entities = rules.given_end, rules.edges.entities
    numbering, numbers = KeyIndex(2), 1 + np.arange(len(facts))
    owners = numbering.add(columns(facts[:, end], numbers % FACT_FOLDS))
    count, folds = len(numbering), np.bincount(numbering.keys[:, 0], minlength=entities)
    bare = np.flatnonzero(folds == 0)
    empty = rng.permutation(bare)[: max(FEWEST_EMPTY, int(EMPTY * count))]
    givens = np.append(numbering.keys[:, 0], empty).astype(np.int32)
    shares = np.append(1 / folds[givens[:count]], np.full(len(empty), len(bare) / max(len(empty), 1)))

    asked = np.append(np.arange(len(givens)), rng.permutation(count)[: int(UNLINKED * count)])
    order = rng.permutation(len(asked))
    asked, given, is_unlinked = asked[order], givens[asked[order]], order >= len(givens)
    held = incidence(owners, facts[:, 1 - end], (len(givens), entities))[asked]
    known = sparse.csr_array((numbers, (facts[:, end], facts[:, 1 - end])), (entities, entities))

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
    true = known.tocoo()
    answers = AnswerRows(pairs[:, 0], pairs[:, 1], firings.rules, _numbers(pairs, true))
    places = right.find(pairs)
    rows = np.flatnonzero(places >= 0)
    right_rules = incidence(places[rows], rows, (len(right), len(pairs))).astype(np.float32) @ firings.rules
    found = Queries(
        end,
        AnswerRows(right.keys[:, 0], right.keys[:, 1], right_rules, _numbers(right.keys, true)),
        answers.take(answers.facts == 0),
        answers.take((answers.facts > 0) & (places < 0)),
        known,
        adjustments[1 - end].met_without(right.keys[:, 1], columns(leads_to, labels ^ 1)[is_hidden]),
        adjustments[end].met_without(given, first_edges[is_hidden, :2]),
        is_unlinked,
        np.ones(len(given)),
    )
    return found, firings.proofs + len(first_edges)


def _numbers(pairs: Ids, known: sparse.coo_array) -> Ids:
    """That of the fact, or 0, for each pair of a query and an entity."""
    facts = KeyIndex(2)
    facts.add(columns(known.row, known.col))
    return np.append(known.data, 0).astype(np.int32)[facts.find(pairs)]


def _together(parts: Sequence[Queries], shares: Floats) -> Queries:
    *starts, count = np.cumsum([0, *(len(part.shares) for part in parts)]).tolist()
    return Queries(
        parts[0].given_end,
        _stacked([part.right for part in parts], starts),
        _stacked([part.wrong for part in parts], starts),
        _stacked([part.spare for part in parts], starts),
        _below_each_other(part.known for part in parts),
        _below_each_other(part.right_adjustments for part in parts),
        _below_each_other(part.given_adjustments for part in parts),
        np.concatenate([part.is_unlinked for part in parts]),
        shares[:count],
    )


def _stacked(pieces: Sequence[AnswerRows], first_queries: Sequence[int]) -> AnswerRows:
    return AnswerRows(
        np.concatenate([each.queries + first for each, first in zip(pieces, first_queries, strict=True)]),
        np.concatenate([each.entities for each in pieces]),
        _below_each_other(each.rules for each in pieces),
        np.concatenate([each.facts for each in pieces]),
    )


def _below_each_other(matrices: Iterable[sparse.csr_array]) -> sparse.csr_array:
    return sparse.vstack(list(matrices), format="csr")
