"""Where a graph's rules rank each test fact's subject and object, among the answers that are not true."""

from __future__ import annotations

from dataclasses import astuple, dataclass

import numpy as np

from ilp.evaluation.links import GraphRules
from ilp.logic.rows import Floats, Ids, among, row_keys
from ilp.logic.terms import Predicate

HITS = (1, 3, 10)
_QUERIES_A_BATCH = 500


@dataclass(frozen=True)
class RankSums:
    """Over queries, two for each test fact. Tied answers share their ranks evenly."""

    queries: int = 0
    reciprocals: float = 0
    hits_1: float = 0
    hits_3: float = 0
    hits_10: float = 0

    def __add__(self, other: RankSums) -> RankSums:
        queries, *sums = (mine + theirs for mine, theirs in zip(astuple(self), astuple(other), strict=True))
        return RankSums(queries, *sums)

    @classmethod
    def of(cls, above: int, tied: int) -> RankSums:
        """For an answer with so many rivals above it, and so many level with it."""
        ranks = np.arange(above + 1, above + tied + 2)
        return cls(1, float((1 / ranks).mean()), *(float((ranks <= most).mean()) for most in HITS))


def rank_ends(rules: GraphRules, relation: Predicate, facts: Ids, given_end: int) -> RankSums:
    """Of the facts' other ends. One that the rules do not propose earns nothing."""
    order, total = [given_end, 1 - given_end], RankSums()
    asked, true = facts[:, order], rules.graph.true_facts_of(relation)[:, order]
    entities = np.unique(asked[:, 0])
    for start in range(0, len(entities), _QUERIES_A_BATCH):
        given = entities[start : start + _QUERIES_A_BATCH]
        owners, answers, levels = rules.levels(relation, given_end, given)
        pairs = np.column_stack([given[owners], answers])
        surest = np.sort(np.unique(row_keys(pairs), return_index=True)[1])
        total += _ranked(asked[np.isin(asked[:, 0], given)], pairs[surest], levels[surest], true)
    return total


def _ranked(asked: Ids, pairs: Ids, levels: Floats, true: Ids) -> RankSums:
    """In each pair the given entity comes first. `pairs` are in its order, and then in that of `levels`."""
    span = levels.max(initial=0) + 1
    places = pairs[:, 0] * span + levels
    rivals, found = places[~among(pairs, true)], among(pairs, asked)
    first, tied_from = (np.searchsorted(rivals, each[found]) for each in (places - levels, places))
    tied_to = np.searchsorted(rivals, places[found], side="right")
    proposed = map(RankSums.of, (tied_from - first).tolist(), (tied_to - tied_from).tolist())
    return sum(proposed, RankSums(len(asked) - int(found.sum())))
