"""Evidence from the ends of a fact: rules that name an entity, and adjustments for what an end is like."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from scipy import sparse

from ilp.learners.graph.edges import Edges, columns, incidence
from ilp.learners.graph.firing import MOST_PROOFS, PROOFS_A_BATCH
from ilp.learners.graph.rules import SAME
from ilp.logic.rows import Ids

NAMED_RULES_A_FACT = 0.4
MOST_NAMED = 6_500
"""Rules for one relation, and adjustments for one end. Prolog tries every such rule on each query."""
UNSEEN_ENTITIES = 20
"""Added to those that meet a condition, so that a rule does not look exact on two or three."""
LABELS_AN_END = 12
"""For adjustments. Prolog tests each on every answer."""
FACTS_FOR_NAME = 3
"""A rule or adjustment names an entity only on the strength of so many."""


def named_rules(edges: Edges, own_label: int, facts: Ids) -> Ids:
    """The most promising, each as a row with the parts of a `Named`."""
    loops = facts[facts[:, 0] == facts[:, 1], 0]
    pairings = [(end, facts[:, end], facts[:, 1 - end]) for end in (0, 1)]
    found = [np.empty((0, 4), np.int32)]
    for end, named, others in (*pairings, (1, np.full_like(loops, SAME), loops)):
        found += (columns(np.full(len(each), end), each) for each in _shared_conditions(edges, named, others))
    table = np.concatenate(found)
    _, entities, conditions, support = table.T
    labels, far_ends = edges.conditions.keys[conditions].T
    may_be_the_fact = np.where(entities == SAME, labels // 2 == own_label // 2, far_ends == entities)
    meeters = edges.following.counts[edges.following.groups(columns(far_ends, labels ^ 1))]
    merits = np.where(may_be_the_fact, 0, (support - 1) ** 1.5 / (meeters + UNSEEN_ENTITIES))
    most = min(int(NAMED_RULES_A_FACT * len(facts)), MOST_NAMED, np.count_nonzero(merits))
    return columns(table[:, :2], labels, far_ends)[np.argsort(-merits, kind="stable")[:most]]


def _shared_conditions(edges: Edges, named: Ids, others: Ids) -> Iterator[Ids]:
    """An entity, a condition, and how many of its partners meet that, where they are enough.

    A hub meets thousands, so the entities with most facts go first, in batches, as far as the work allows.
    """
    entities, rows, facts = np.unique(named, return_inverse=True, return_counts=True)
    order = np.argsort(-facts, kind="stable")[: np.count_nonzero(facts >= FACTS_FOR_NAME)]
    partners = incidence(rows, others, (len(entities), edges.entities))[order]
    work = np.cumsum(partners @ np.diff(edges.meets.indptr))
    batches = work[work <= MOST_PROOFS] // PROOFS_A_BATCH
    for batch in np.split(np.arange(len(batches)), np.flatnonzero(np.diff(batches)) + 1):
        shared = (partners[batch] @ edges.meets).tocoo()
        enough = shared.data >= FACTS_FOR_NAME
        yield columns(entities[order[batch[shared.row[enough]]]], shared.col[enough], shared.data[enough])


class Adjustments:
    """Tests of the entity at one end: that it has an edge of one of `labels`, or is one of `named`."""

    def __init__(self, edges: Edges, own_label: int, entities: Ids) -> None:
        """`entities` has that end of each fact, and `own_label` leads from there to the other."""
        facts = np.bincount(entities, minlength=edges.entities)
        has_edge = edges.degrees.sign()
        self.own_label = own_label
        self.labels = _telling_labels(has_edge, own_label, np.flatnonzero(facts).astype(np.int32))
        commonest = np.argsort(-facts, kind="stable")[:MOST_NAMED]
        self.named = np.sort(commonest[facts[commonest] >= FACTS_FOR_NAME])
        is_named = incidence(self.named, np.arange(len(self.named)), (edges.entities, len(self.named)))
        self.met = sparse.hstack([has_edge[:, self.labels], is_named], format="csr")
        """Entities by tests."""
        self._edges = edges

    def met_without(self, entities: Ids, hidden: Ids) -> sparse.csr_array:
        """For these entities, less some edges: each is the entity's place among them, and a label."""
        places = np.full(self._edges.degrees.shape[1], -1)
        places[self.labels] = np.arange(len(self.labels))
        rows, labels = hidden[places[hidden[:, 1]] >= 0].T
        following = self._edges.following
        last = following.counts[following.groups(columns(entities[rows], labels))] == 1
        met = self.met[entities]
        return met - incidence(rows[last], places[labels[last]], met.shape)


def _telling_labels(has_edge: sparse.csr_array, own_label: int, members: Ids) -> Ids:
    """The relation's own, and those that most set its members apart from other entities."""
    holders = has_edge.sum(axis=0)
    inside = (has_edge[members].sum(axis=0) + 0.5) / (len(members) + 1)
    overall = (holders + 0.5) / (has_edge.shape[0] + 1)
    divergence = inside * np.log(inside / overall) + (1 - inside) * np.log((1 - inside) / (1 - overall))
    divergence[own_label] = np.inf
    order = np.argsort(-divergence, kind="stable")
    return np.asarray(order[holders[order] > 0][:LABELS_AN_END], np.int32)
