"""From a pair's score to its confidence: the share of known facts among the pairs with such a score."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ilp.learners.graph.ranking import ConditionalLogit
from ilp.logic.rows import Floats, Ids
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


def calibrated(ranking: ConditionalLogit, fit: Callable[[ConditionalLogit], Floats]) -> Sigmoid:
    """The curve for facts that the points were not fitted to.

    A missing fact counts as a wrong answer in the fit, so it scores lower than a known one. To see how low,
    groups of facts are forgotten in turn, and points are fitted again. Large groups would lower all points.
    """
    held = np.concatenate([side.right.facts for side in ranking.sides])
    numbers = np.arange(1, held.max() + 1, dtype=np.int32)
    groups = np.array_split(numbers, max(_FEWEST_GROUPS, len(held) // _ENOUGH_ANSWERS))
    forgotten = groups[: math.ceil(len(groups) * _ENOUGH_ANSWERS / len(held))]
    rows: list[tuple[Floats, Floats, Floats]] = []
    for group in forgotten:
        sides = [side.forgetting(group) for side in ranking.sides]
        rows += _scored(ranking, fit(ConditionalLogit(sides, ranking.adjustments)), group)
    every, facts, pairs = map(np.concatenate, zip(*rows, strict=True))
    scores, known, others = _counts(every, facts * len(groups) / len(forgotten), pairs / len(forgotten))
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


def _scored(ranking: ConditionalLogit, points: Floats, group: Ids) -> Iterator[tuple[Floats, Floats, Floats]]:
    """The scores of answers, and the facts of the group and the other pairs that each stands for."""
    own = points[ranking.rules].astype(np.float32)
    for side in ranking.sides:
        end, met = ranking.ends[1 - side.given_end], ranking.adjustments[1 - side.given_end].met
        given = side.given_adjustments @ points[ranking.ends[side.given_end]]
        right, wrong = side.right, side.wrong
        for rows, adjusted, facts, pairs in (
            (right, side.right_adjustments @ points[end], np.isin(right.facts, group), 0),
            (wrong, (met @ points[end])[wrong.entities], 0, side.shares[wrong.queries]),
        ):
            is_answer = (rows.rules @ (own > 0).astype(np.float32) > 0) & ~side.is_unlinked[rows.queries]
            scores = rows.rules @ own + adjusted + given[rows.queries]
            yield scores[is_answer], (is_answer * facts)[is_answer], (is_answer * pairs)[is_answer]


def _counts(scores: Floats, facts: Floats, pairs: Floats) -> tuple[Floats, Floats, Floats]:
    """The different scores, and the known facts and other pairs that have each."""
    # Two more other pairs keep a clean relation modest: one has no evidence, and one has the best.
    every = np.append(scores, [0, scores.max(initial=0)])
    steps, places = np.unique(np.round(every * _STEPS_A_POINT), return_inverse=True)
    facts, pairs = np.append(facts, [0, 0]), np.append(pairs, [2, 1])
    return steps / _STEPS_A_POINT, np.bincount(places, facts) / 2, np.bincount(places, pairs) / 2
