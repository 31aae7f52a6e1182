"""From a pair's score to its confidence: the share of known facts among the pairs with such a score."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy import optimize, special

from ilp.learners.graph.ranking import ConditionalLogit
from ilp.logic.rows import Floats
from ilp.models.logistic import Calibration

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


def calibrated(ranking: ConditionalLogit, points: Floats) -> Sigmoid:
    scores, known, others = _counts(ranking, points)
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


def _counts(ranking: ConditionalLogit, points: Floats) -> tuple[Floats, Floats, Floats]:
    """The different scores of the answers, and the known facts and other pairs that have each."""
    own = points[ranking.rules].astype(np.float32)
    scores, known, others = [], [], []
    for side in ranking.sides:
        end, met = ranking.ends[1 - side.given_end], ranking.adjustments[1 - side.given_end].met
        given = side.given_adjustments @ points[ranking.ends[side.given_end]]
        for rows, adjusted in (
            (side.right, side.right_adjustments @ points[end]),
            (side.wrong, (met @ points[end])[side.wrong.entities]),
        ):
            is_answer = (rows.rules @ (own > 0) > 0) & ~side.is_unlinked[rows.queries]
            scores.append((rows.rules @ own + adjusted + given[rows.queries])[is_answer])
            known.append(np.full(len(scores[-1]), rows is side.right))
            others.append(side.shares[rows.queries[is_answer]] * (rows is side.wrong))
    # Two more other pairs keep a clean relation modest: one has no evidence, and one has the best.
    every = np.concatenate(scores)
    every = np.append(every, [0, every.max(initial=0)])
    steps, places = np.unique(np.round(every * _STEPS_A_POINT), return_inverse=True)
    facts, pairs = np.concatenate([*known, [0, 0]]), np.concatenate([*others, [2, 1]])
    return steps / _STEPS_A_POINT, np.bincount(places, facts) / 2, np.bincount(places, pairs) / 2
