"""Where a graph's rules rank each test fact's subject and object, among the answers that are not true."""

from __future__ import annotations

from dataclasses import astuple, dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ilp.evaluation.links import GraphRules
from ilp.logic.rows import Floats, Ids, Mask, distinct_ids
from ilp.logic.terms import Predicate
from ilp.relations.kernel import KeyIndex

HITS = (1, 3, 10)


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
    def of(cls, above: NDArray[np.intp], tied: NDArray[np.intp]) -> RankSums:
        """For answers with so many rivals above them, and so many level with them."""
        shared = tied + 1
        harmonic = np.append(0, np.cumsum(1 / np.arange(1, (above + shared).max(initial=0) + 1)))
        reciprocals = (harmonic[above + shared] - harmonic[above]) / shared
        hits = (np.clip(most - above, 0, shared) / shared for most in HITS)
        return cls(len(above), *(float(each.sum()) for each in (reciprocals, *hits)))


def rank_ends(rules: GraphRules, relation: Predicate, facts: Ids, given_end: int) -> RankSums:
    """Of the facts' other ends. One that the rules do not propose earns nothing."""
    order, total = [given_end, 1 - given_end], RankSums()
    asked, true = KeyIndex(2), KeyIndex(2)
    asked.add(facts[:, order])
    true.add(rules.graph.true_facts_of(relation)[:, order])
    for pairs, levels in rules.levels(relation, given_end, distinct_ids(facts[:, given_end])):
        total += _ranked(pairs[:, 0], levels, asked.find(pairs) >= 0, true.find(pairs) < 0)
    return replace(total, queries=len(facts))


def _ranked(given: Ids, levels: Floats, is_asked: Mask, is_rival: Mask) -> RankSums:
    """The answers are in the order of their given entities, and then in that of their levels."""
    places = given * (levels.max(initial=0) + 1) + levels
    rivals = places[is_rival]
    first, tied_from = (np.searchsorted(rivals, each[is_asked]) for each in (places - levels, places))
    tied_to = np.searchsorted(rivals, places[is_asked], side="right")
    return RankSums.of(tied_from - first, tied_to - tied_from)
