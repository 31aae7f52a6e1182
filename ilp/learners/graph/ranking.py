"""Points for rules and adjustments, such that held-back facts outscore the other answers to their queries.

A pair's score is the sum of the points that it gets. A held-back answer `a` costs

    -log( exp(score(a)) / (exp(score(a)) + sum of exp(score(e)) over the entities e that are no true answer) )

which is the likelihood of a conditional logit (McFadden 1974). Ridge and lasso penalties are added.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import optimize, special

from ilp.learners.graph.entities import Adjustments
from ilp.learners.graph.queries import Queries
from ilp.logic.rows import Floats, Mask

RIDGE = 1
"""Times the price."""
STEPS = 25
LEAST_POINTS = 0.03

_HIGHEST_SCORE = 60
"""Sums of exponentials stay finite."""


class ConditionalLogit:
    """A vector of points has the rules', then the subject's adjustments', and then the object's."""

    def __init__(self, sides: Sequence[Queries], adjustments: Sequence[Adjustments]) -> None:
        self.sides, self.adjustments = sides, adjustments
        bounds = np.cumsum([sides[0].right.rules.shape[1], *(each.met.shape[1] for each in adjustments)])
        self.rules, self.ends = slice(bounds[0]), (slice(*bounds[:2]), slice(*bounds[1:]))
        self.size = int(bounds[-1])

    def fitted(self, prices: Floats, may_add: Mask, may_subtract: Mask) -> Floats:
        """The lasso is smooth once points are split into what is added and what is subtracted."""
        ridge = RIDGE * prices
        scales = 1 / np.sqrt(self.support() / 7 + ridge)  # about the curvature, so that steps are even
        penalties = np.tile(prices * scales, 2)

        def points_of(parts: Floats) -> Floats:
            return (parts[: self.size] - parts[self.size :]) * scales

        def objective(parts: Floats) -> tuple[float, Floats]:
            points = points_of(parts)
            gradient = ridge * points
            loss = (gradient * points).sum() / 2 + (penalties * parts).sum()
            for side in self.sides:
                loss += self._loss(side, points, gradient)
            return loss, np.append(gradient * scales, -gradient * scales) + penalties

        bounds = optimize.Bounds(0, np.where(np.append(may_add, may_subtract), np.inf, 0))
        options = {"maxiter": STEPS, "maxfun": 2 * STEPS, "ftol": 1e-5}
        start = np.zeros(2 * self.size)
        found = optimize.minimize(
            objective, start, jac=True, method="L-BFGS-B", bounds=bounds, options=options
        )
        points = points_of(found.x)
        return np.where(np.abs(points) < LEAST_POINTS, 0, points)

    def support(self) -> Floats:
        """The held-back answers that each rule and adjustment holds of."""
        support = np.zeros(self.size)
        for side in self.sides:
            support[self.rules] += side.right.rules.sum(axis=0)
            support[self.ends[1 - side.given_end]] += side.right_adjustments.sum(axis=0)
        return support

    def _loss(self, side: Queries, points: Floats, gradient: Floats) -> float:
        """Its gradient is added to the one given.

        Most entities get no rule's points, so their sum is worked out once for all the queries.
        """
        right, wrong, count = side.right, side.wrong, len(side.shares)
        end, met = self.ends[1 - side.given_end], self.adjustments[1 - side.given_end].met
        plain_odds = np.exp(met @ points[end])
        before = plain_odds[wrong.entities]
        raised = np.minimum(wrong.rules @ points[self.rules].astype(np.float32), _HIGHEST_SCORE)
        odds = before * np.exp(raised)
        rivals = plain_odds.sum() - side.known @ plain_odds + np.bincount(wrong.queries, odds - before, count)
        rivals = np.maximum(rivals, 1e-9)
        scores = right.rules @ points[self.rules] + side.right_adjustments @ points[end]
        margins = np.log(rivals)[right.queries] - scores

        misses = special.expit(margins)
        pulls = np.bincount(right.queries, misses, count) / rivals
        pulled = pulls[wrong.queries]
        by_entity = (pulls.sum() - pulls @ side.known) * plain_odds
        by_entity += np.bincount(wrong.entities, (odds - before) * pulled, len(plain_odds))
        gradient[self.rules] += (odds * pulled).astype(np.float32) @ wrong.rules - misses @ right.rules
        gradient[end] += by_entity @ met - misses @ side.right_adjustments
        return float(np.logaddexp(0, margins).sum())
