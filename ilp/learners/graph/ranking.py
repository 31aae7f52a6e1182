"""Points for rules and adjustments, such that held-back facts outscore the other answers to their queries.

A pair's score is the sum of the points that it gets. A held-back answer `a` costs

    -log( exp(score(a)) / (exp(score(a)) + sum of exp(score(e)) over the entities e that are no true answer) )

which is the likelihood of a conditional logit (McFadden 1974). Ridge and lasso penalties are added.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from scipy import optimize, sparse, special

from ilp.learners.graph.edges import columns, incidence
from ilp.learners.graph.entities import Adjustments
from ilp.learners.graph.queries import Queries
from ilp.logic.rows import Floats, Mask
from ilp.relations.kernel import KeyIndex

RIDGE = 1
"""Times the price."""
STEPS = 25
FEW_STEPS = 10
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

    def fitted(
        self, prices: Floats, may_subtract: Mask, is_open: Mask | bool = True, near: Floats | None = None
    ) -> Floats:
        """Only those that are open get any. A few steps do, from points that are known to be `near`.

        The lasso is smooth once points are split into what is added and what is subtracted.
        """
        ridge = RIDGE * prices
        scales = 1 / np.sqrt(self.support() / 7 + ridge)  # about the curvature, so that steps are even
        penalties = np.tile(prices * scales, 2)
        losses = [
            _Loss(side, self.adjustments[end].met, self.rules, self.ends[end])
            for side, end in zip(self.sides, (1, 0), strict=True)
        ]

        def points_of(parts: Floats) -> Floats:
            return (parts[: self.size] - parts[self.size :]) * scales

        def objective(parts: Floats) -> tuple[float, Floats]:
            points = points_of(parts)
            gradient = ridge * points
            loss = (gradient * points).sum() / 2 + (penalties * parts).sum()
            loss += sum(each.at(points, gradient) for each in losses)
            return loss, np.append(gradient * scales, -gradient * scales) + penalties

        is_free = np.append(np.full(self.size, is_open), may_subtract & is_open)
        bounds = optimize.Bounds(0, np.where(is_free, np.inf, 0))
        start, steps = np.zeros(2 * self.size), STEPS
        if near is not None:
            start, steps = np.maximum(0, np.append(near / scales, -near / scales)), FEW_STEPS
        options = {"maxiter": steps, "maxfun": 2 * steps, "ftol": 1e-5}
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


class _Loss:
    """That of one side's queries.

    Most entities get no rule's points, so their sum is worked out once. Those that the same rules give to a
    query are taken together, as a group.
    """

    def __init__(self, side: Queries, met: sparse.csr_array, rules: slice, end: slice) -> None:
        self._side, self._met, self._rules, self._end = side, met, rules, end
        self._known = side.known.sign().astype(np.float64)
        self._right = sparse.hstack([side.right.rules, side.right_adjustments], format="csr")
        wrong, groups = side.wrong, KeyIndex(3)
        fingerprints = wrong.rules @ np.random.default_rng(0).random(rules.stop)
        group = groups.add(columns(wrong.queries, fingerprints.view(np.int32).reshape(-1, 2)))
        one_of_each = np.empty(len(groups), np.intp)
        one_of_each[group] = np.arange(len(group))
        self._queries, self._wrong = wrong.queries[one_of_each].astype(np.intp), wrong.rules[one_of_each]
        self._members = incidence(group, wrong.entities, (len(groups), met.shape[0]))
        self._turned = [each.T for each in (self._known, self._wrong, self._members, self._right, met)]

    def at(self, points: Floats, gradient: Floats) -> float:
        """Its gradient is added to the one given."""
        asked, count = self._side.right.queries, len(self._side.shares)
        own, adjustments = points[self._rules], points[self._end]
        plain_odds = np.exp(self._met @ adjustments)
        before = self._members @ plain_odds
        factors = np.exp(np.minimum(self._wrong @ own.astype(np.float32), _HIGHEST_SCORE))
        added = np.bincount(self._queries, before * (factors - 1), count)
        rivals = np.maximum(plain_odds.sum() - self._known @ plain_odds + added, 1e-9)
        margins = np.log(rivals)[asked] - self._right @ np.append(own, adjustments)

        known_by, wrong_by, members_by, right_by, met_by = self._turned
        misses = special.expit(margins)
        pulls = np.bincount(asked, misses, count) / rivals
        pulled, missed = pulls[self._queries], right_by @ misses
        by_entity = pulls.sum() - known_by @ pulls + members_by @ (pulled * (factors - 1))
        gradient[self._rules] += (
            wrong_by @ (before * factors * pulled).astype(np.float32) - missed[: len(own)]
        )
        gradient[self._end] += met_by @ (by_entity * plain_odds) - missed[len(own) :]
        return float(np.logaddexp(0, margins).sum())
