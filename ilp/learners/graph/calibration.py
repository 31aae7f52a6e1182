"""From a pair's score to its confidence: the share of known facts among the pairs with such a score."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ilp.learners.graph.ranking import ConditionalLogit
from ilp.logic.rows import Floats
from ilp.models.logistic import Calibration

_FEWEST_GROUPS = 5
_ENOUGH_ANSWERS = 400
"""Of forgotten facts. A fact is the answer to two or three queries."""
_STEPS_A_POINT = 20
"""Scores are rounded, and the equal ones taken together."""
_SLOPES = (0.1, 3)
"""Any steeper, and rounding would tie the best answers."""
_CEILINGS = (0.5, 0.999)


class Sigmoid(NamedTuple):
    """`ceiling * logistic(slope * score + offset)`.

    However good the evidence, some true facts are missing, so the share levels off (Elkan and Noto 2008).
    """

    slope: float
    offset: float
    ceiling: float


class _Scored(NamedTuple):
    """Some answers."""

    scores: Floats
    counts: Floats
    """The pairs that each stands for: none, if no rule gives it points or its query was unlinked."""


def calibrated(
    ranking: ConditionalLogit, points: Floats, fit: Callable[[ConditionalLogit], Floats]
) -> Sigmoid:
    """The curve for facts that the points were not fitted to."""
    facts, pairs = _forgotten(ranking, points, fit), _scored(ranking, points, are_right=False)
    scores, known, others = _counts(facts, pairs)
    classes = np.repeat(np.array([0, 1], np.int32), len(scores))
    plain = Calibration.of(np.outer(np.tile(scores, 2), [0, 1]), classes, np.append(others, known))

    def loss(parameters: Floats) -> float:
        """Scores are log-odds already, so the slope leaves 1 only on evidence."""
        slope, offset, ceiling = parameters
        shares = np.clip(ceiling * special.expit(slope * scores + offset), 1e-12, None)
        return float((slope - 1) ** 2 - (known * np.log(shares) + others * np.log1p(-shares)).sum())

    start = (np.clip(plain.slope, *_SLOPES), plain.offsets[1] - plain.offsets[0], 0.9)
    found = optimize.minimize(loss, start, method="L-BFGS-B", bounds=(_SLOPES, (None, None), _CEILINGS))
    return Sigmoid(*found.x.tolist())


def _forgotten(
    ranking: ConditionalLogit, points: Floats, fit: Callable[[ConditionalLogit], Floats]
) -> _Scored:
    """What the known facts would score if they were missing.

    A missing fact counts as a wrong answer in the fit, so it scores lower than a known one. To see how low,
    groups of facts are forgotten in turn, and points are fitted again. That lowers the others too, and the
    scores are raised by as much.
    """
    held = np.concatenate([side.right.facts for side in ranking.sides])
    numbers = np.arange(1, held.max() + 1, dtype=np.int32)
    groups = np.array_split(numbers, max(_FEWEST_GROUPS, len(held) // _ENOUGH_ANSWERS))
    forgotten = groups[: math.ceil(len(groups) * _ENOUGH_ANSWERS / len(held))]
    before, scores, counts = _scored(ranking, points, are_right=True), [], []
    for group in forgotten:
        without = ConditionalLogit([side.forgetting(group) for side in ranking.sides], ranking.adjustments)
        after, is_own = _scored(ranking, fit(without), are_right=True), np.isin(held, group)
        weights = before.counts * ~is_own
        fall = weights @ (before.scores - after.scores) / max(1, weights.sum())
        scores.append(after.scores[is_own] + fall)
        counts.append(after.counts[is_own] * len(groups) / len(forgotten))
    return _Scored(np.concatenate(scores), np.concatenate(counts))


def _scored(ranking: ConditionalLogit, points: Floats, *, are_right: bool) -> _Scored:
    """The held-back answers, or else those that are no known facts."""
    own, scores, counts = points[ranking.rules].astype(np.float32), [], []
    for side in ranking.sides:
        end, met = ranking.ends[1 - side.given_end], ranking.adjustments[1 - side.given_end].met
        rows = side.right if are_right else side.wrong
        adjusted = side.right_adjustments @ points[end] if are_right else (met @ points[end])[rows.entities]
        given = side.given_adjustments @ points[ranking.ends[side.given_end]]
        is_answer = (rows.rules @ (own > 0).astype(np.float32) > 0) & ~side.is_unlinked[rows.queries]
        scores.append(rows.rules @ own + adjusted + given[rows.queries])
        counts.append(is_answer * (1.0 if are_right else side.shares[rows.queries]))
    return _Scored(np.concatenate(scores), np.concatenate(counts))


def _counts(facts: _Scored, pairs: _Scored) -> tuple[Floats, Floats, Floats]:
    """The different scores, and the known facts and other pairs that have each."""
    scores = np.append(facts.scores, pairs.scores)
    best = scores.max(initial=0, where=np.append(facts.counts, pairs.counts) > 0)
    # Two more other pairs keep a clean relation modest: one has no evidence, and one has the best.
    steps, places = np.unique(np.round(np.append(scores, [0, best]) * _STEPS_A_POINT), return_inverse=True)
    known = np.bincount(places[: len(facts.scores)], facts.counts, len(steps))
    others = np.bincount(places[len(facts.scores) :], np.append(pairs.counts, [2, 1]), len(steps))
    is_met = known + others > 0
    return steps[is_met] / _STEPS_A_POINT, known[is_met] / 2, others[is_met] / 2
