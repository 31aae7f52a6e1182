"""Weighted rules that rank the missing facts of one relation in a knowledge graph.

Paths and rules that name an entity are proposed from the known facts. Then facts are held back, and each
rule gets the points that best rank them among the other answers.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from ilp.learners.graph.calibration import calibrated
from ilp.learners.graph.edges import Edges
from ilp.learners.graph.entities import Adjustments, named_rules
from ilp.learners.graph.firing import MOST_PROOFS, RuleSet
from ilp.learners.graph.paths import affordable_paths, linking_paths
from ilp.learners.graph.queries import held_back_queries
from ilp.learners.graph.ranking import ConditionalLogit
from ilp.learners.graph.rules import LabelPath, Named, Pattern, edge_pattern, named_pattern, path_pattern
from ilp.logic.rows import Floats, Ids, Mask, Symbols
from ilp.logic.terms import Predicate, Var
from ilp.program.ranker import PointsRule, Ranker
from ilp.task.bias import Limits
from ilp.task.graph import Graph
from ilp.work.events import Run

PROOFS_A_SECOND = 3_500_000
MOST_SECONDS = 120
"""A longer time limit buys no more work: larger samples gained next to nothing."""
SHARE_OF_FACTS = 0.7
"""A relation's part of the work grows with this power of its facts, since fixed costs favour none."""
PROOFS_FOR_ALL_FACTS = 200_000_000
MOST_PROOFS_A_QUERY = 8_000
"""A large graph gets cheaper rules, so that Prolog ranks the ends of a tenth of its facts in a minute."""
LONGEST_PATH = 6
PROPOSING = 0.05
"""The share of the work for finding the paths of each length."""
WALKS = (200_000, 1_500_000)
"""The least and the most for that."""
PILOT = 0.1
"""The share of the work for the first queries, which show what paths are worth following on the others."""
FACTS_FOR_PILOT = 500
"""With fewer, all the queries cost little more."""
USUAL_ANSWERS = 100
"""In the pilot, a path that gives so many wrong answers to a query has its usual price."""
PRICE_OF_EDGE = 0.5
"""The lasso's penalty. It grows with the square of a path's length, so the shortest of equals wins."""
PRICE_OF_NAME = 1.5


@dataclass(frozen=True)
class Effort:
    """In proofs."""

    in_all: float
    a_query: float

    @classmethod
    def of(cls, graph: Graph, relation: Predicate, time_limit: float, times: float = 1) -> Effort:
        """So many `times` the usual work, as far as the time limit has room for it."""
        sizes = np.array([len(facts) for facts in graph.known.values()])
        share = len(graph.known[relation]) ** SHARE_OF_FACTS / (sizes**SHARE_OF_FACTS).sum()
        return cls(
            min(
                times * MOST_PROOFS,
                share * PROOFS_A_SECOND * min(time_limit, times * MOST_SECONDS),
            ),
            min(MOST_PROOFS_A_QUERY, PROOFS_FOR_ALL_FACTS / sizes.sum()),
        )


@dataclass(frozen=True)
class _Proposed:
    """The paths come first."""

    paths: list[LabelPath]
    named: Ids

    def __len__(self) -> int:
        return len(self.paths) + len(self.named)

    def rule_set(self, edges: Edges, given_end: int) -> RuleSet:
        return RuleSet(edges, self.paths, self.named, given_end)

    def only(self, kept: Mask) -> _Proposed:
        return _Proposed(list(compress(self.paths, kept)), self.named[kept[len(self.paths) :]])


def learn_ranker(
    graph: Graph, relation: Predicate, edges: Edges, limits: Limits, effort: Effort, seed: int, run: Run
) -> Ranker | None:
    """None if no rule earns any points, or the run ends first."""
    own_label, rng = edges.labels[relation], np.random.default_rng(seed)
    candidates = _candidates(edges, own_label, graph.known[relation], limits, effort, rng)
    if run.over or not candidates:
        return None
    facts = rng.permutation(graph.known[relation])
    adjustments = [Adjustments(edges, own_label ^ end, facts[:, end]) for end in (0, 1)]

    def asked(proofs: float) -> ConditionalLogit:
        rules = (candidates.rule_set(edges, end) for end in (0, 1))
        sides = [held_back_queries(each, adjustments, facts, proofs / 2, rng) for each in rules]
        return ConditionalLogit(sides, adjustments)

    if len(facts) >= FACTS_FOR_PILOT:
        candidates = candidates.only(_are_promising(asked(PILOT * effort.in_all), candidates))
    ranking = asked(effort.in_all)
    if run.over or not ranking.support()[ranking.rules].any():
        return None
    prices, may_subtract = _prices(ranking, candidates)
    points, is_open = ranking.fitted(prices, may_subtract), np.ones(ranking.size, np.bool_)
    if limits.max_clauses is not None and np.count_nonzero(points[ranking.rules]) > limits.max_clauses:
        by_worth = np.argsort(-(points * ranking.support())[ranking.rules], kind="stable")
        is_open[by_worth[limits.max_clauses :]] = False
        points = ranking.fitted(prices, may_subtract, is_open)
    if not (points[ranking.rules] > 0).any():
        return None
    slope, offset, ceiling = calibrated(
        ranking, points, lambda each: each.fitted(prices, may_subtract, is_open, points)
    )
    points, symbols = slope * points, graph.background.symbols
    subject, object_ = (
        tuple(_weighted_adjustments(each, points[end], edges, symbols))
        for each, end in zip(adjustments, ranking.ends, strict=True)
    )
    rules = tuple(_weighted_rules(candidates, points[ranking.rules], facts, edges, symbols))
    return Ranker(relation, rules, subject, object_, offset, ceiling)


def _candidates(
    edges: Edges, own_label: int, facts: Ids, limits: Limits, effort: Effort, rng: np.random.Generator
) -> _Proposed:
    longest = LONGEST_PATH if limits.max_body is None else limits.max_body
    walks = int(np.clip(PROPOSING * effort.in_all, *WALKS))
    shares: dict[LabelPath, float] = {(label,): 0 for label in range(2 * len(edges.relations))}
    shares |= linking_paths(edges, facts, longest, walks, rng)
    del shares[own_label,]
    found = _Proposed(
        affordable_paths(edges, facts, shares, effort.a_query, rng), named_rules(edges, own_label, facts)
    )
    is_allowed = np.full(len(found), longest > 0)
    if limits.min_positives or limits.min_precision:
        known, derived = found.rule_set(edges, 0).counts(facts)
        is_allowed &= (known >= (limits.min_positives or 0)) & (
            known >= (limits.min_precision or 0) * derived
        )
    return found.only(is_allowed)


def _are_promising(pilot: ConditionalLogit, candidates: _Proposed) -> Mask:
    """All but the paths that earn no points on the first few queries, where they pay for their answers."""
    paths, (prices, may_subtract) = slice(len(candidates.paths)), _prices(pilot, candidates)
    answers = np.sum([side.wrong.rules.sum(axis=0)[paths] / len(side.shares) for side in pilot.sides], axis=0)
    prices[paths] *= np.maximum(answers, 1) / USUAL_ANSWERS
    is_kept = np.ones(len(candidates), np.bool_)
    is_kept[paths] = (answers < 1) | (pilot.fitted(prices, may_subtract)[paths] != 0)
    return is_kept


def _prices(ranking: ConditionalLogit, candidates: _Proposed) -> tuple[Floats, Mask]:
    """And which may count against a pair. An entity's name may not, since it was chosen for its facts."""
    paths = len(candidates.paths)
    prices = np.full(ranking.size, PRICE_OF_NAME)
    prices[:paths] = [PRICE_OF_EDGE * len(path) ** 2 for path in candidates.paths]
    may_subtract = np.arange(ranking.size) < paths
    for each, end in zip(ranking.adjustments, ranking.ends, strict=True):
        prices[end][: len(each.labels)] = PRICE_OF_EDGE
        may_subtract[end][: len(each.labels)] = True
    return prices, may_subtract


def _weighted_rules(
    candidates: _Proposed, points: Floats, facts: Ids, edges: Edges, symbols: Symbols
) -> Iterator[PointsRule]:
    kept = candidates.only(points != 0)
    bodies: Sequence[Pattern] = [
        *(path_pattern(path, edges) for path in kept.paths),
        *(named_pattern(Named(*each), edges, symbols) for each in kept.named.tolist()),
    ]
    known, derived = kept.rule_set(edges, 0).counts(facts)
    for pattern, *figures in zip(
        bodies, points[points != 0].tolist(), known.tolist(), derived.tolist(), strict=True
    ):
        yield PointsRule(*pattern, *figures)


def _weighted_adjustments(
    adjustments: Adjustments, points: Floats, edges: Edges, symbols: Symbols
) -> Iterator[PointsRule]:
    tests = [edge_pattern(label, adjustments.own_label, edges) for label in adjustments.labels.tolist()]
    tests += [Pattern((symbols.terms[entity], Var(0)), ()) for entity in adjustments.named.tolist()]
    for pattern, weight in zip(tests, points.tolist(), strict=True):
        if weight:
            yield PointsRule(*pattern, weight)
