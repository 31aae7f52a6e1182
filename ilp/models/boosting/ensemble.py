"""Adds the clause that best follows the gradient of the log loss, and now and then fits all weights again.

Clauses as the weak learners are from SLIPPER (Cohen and Singer 1999). Fitting all the weights together is
what lets a few clauses do the work of many.
"""

from __future__ import annotations

from itertools import compress
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.boosting.growing import RuleGrower, centred
from ilp.models.logistic import log_loss, newton_step, softmax
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import Conjunction

STAGE = 5
"""Clauses between two fits of all the weights."""


class WeightedRule(NamedTuple):
    label: int
    tests: Conjunction
    weight: float


class Ensemble:
    """It learns from `rows`, and scores all of the sample. Of two classes, only the second has rules."""

    def __init__(
        self, sample: WeightedSample, rows: Ids, most: int, ridge: float, rng: np.random.Generator
    ) -> None:
        self._sample, self._rows, self._grower = sample, rows, RuleGrower(sample, rng)
        count = int(sample.classes.max()) + 1
        self._most = count + most
        self._targets = np.zeros((len(sample.rows), count))
        self._targets[rows, sample.classes[rows]] = sample.weights[rows]
        self._example_weights = self._targets.sum(axis=1)
        self._ridge = ridge * len(rows) / len(sample.rows)
        # Each class starts with a rule that has no test.
        self._rules: list[tuple[int, Conjunction]] = [(label, ()) for label in range(count)]
        self._covers = np.ones((self._most + STAGE, len(sample.rows)))
        self._weights = np.log(self._targets.sum(axis=0) + 1 / count)
        self._seen: set[tuple[int, bytes]] = set()
        self._last_gains = np.array([-np.inf, np.inf] if count == 2 else [np.inf] * count)
        self.scores = self._scores_for(self._weights)

    @property
    def rules(self) -> list[WeightedRule]:
        pairs = zip(self._rules, self._weights.tolist(), strict=True)
        return [WeightedRule(*rule, weight) for rule, weight in pairs]

    def extend(self) -> None:
        """By one stage. Each rule is for the class whose last one gained the most."""
        for _ in range(STAGE if self._sample.splitter and len(self._rows) else 0):
            self._add_rule(int(self._last_gains.argmax()))
        hessian = self._refit()
        if len(self._rules) > self._most:
            self._drop_weakest(np.asarray(np.linalg.inv(hessian), np.float64))

    def _drop_weakest(self, inverse: Floats) -> None:
        """Those that the other weights can best make up for, as in Optimal Brain Surgeon."""
        count, is_kept = self._targets.shape[1], np.ones(len(self._rules), np.bool_)
        for _ in range(len(self._rules) - self._most):
            losses = self._weights**2 / np.maximum(inverse.diagonal(), 1e-12)
            weakest = count + int(np.where(is_kept, losses, np.inf)[count:].argmin())
            shift = inverse[weakest] / inverse[weakest, weakest]
            self._weights = self._weights - self._weights[weakest] * shift
            inverse, is_kept[weakest] = inverse - np.outer(shift, inverse[weakest]), False
        self._rules, self._weights = list(compress(self._rules, is_kept)), self._weights[is_kept]
        self._covers[: self._most] = self._covers[np.flatnonzero(is_kept)]
        self.scores = self._scores_for(self._weights)

    def _add_rule(self, label: int) -> None:
        share = softmax(self.scores)[:, label]
        expected = self._example_weights * share
        derivatives = np.column_stack([self._targets[:, label] - expected, expected * (1 - share)])
        tests, self._last_gains[label] = self._grower.grown(self._rows, derivatives)
        cover = np.zeros(len(share), np.bool_)
        cover[self._sample.splitter.passing(tests, self._sample.rows)] = True
        division = label, np.packbits(cover[self._rows] ^ cover[self._rows[0]]).tobytes()
        if not tests or division in self._seen:
            return
        self._seen.add(division)
        inside, totals = derivatives[cover].sum(axis=0), derivatives.sum(axis=0)
        gradient, variance = centred(inside[0], inside[1], totals)
        weight = gradient / (variance + self._ridge)
        shift = weight * inside[1] / max(totals[1], 1e-9)
        self._covers[len(self._rules)] = cover
        self._rules.append((label, tests))
        self._weights = np.append(self._weights, weight)
        self._weights[label] -= shift
        self.scores[:, label] += weight * cover - shift

    def _refit(self) -> Floats:
        """One Newton step on all the weights, under a penalty on their squares. It gives the Hessian."""
        labels, rows = np.array([label for label, _ in self._rules]), self._rows
        penalties = np.array([self._ridge if tests else 1e-3 for _, tests in self._rules])
        covers = self._covers[: len(labels)].take(rows, axis=1)
        covered_shares = covers * softmax(self.scores[rows]).T[labels]
        expected = covered_shares * self._example_weights[rows]
        gradient = expected.sum(axis=1) - (covers @ self._targets[rows])[np.arange(len(labels)), labels]
        hessian = (expected @ covers.T) * (labels[:, None] == labels) - expected @ covered_shares.T

        def loss(tried: Floats) -> float:
            return log_loss(self._scores_for(tried), self._targets) + float(penalties @ tried**2) / 2

        gradient, hessian = gradient + penalties * self._weights, hessian + np.diag(penalties)
        self._weights = newton_step(self._weights, gradient, hessian, loss)
        self.scores = self._scores_for(self._weights)
        return np.asarray(hessian)

    def _scores_for(self, weights: Floats) -> Floats:
        by_class = np.zeros((self._targets.shape[1], len(weights)))
        by_class[[label for label, _ in self._rules], np.arange(len(weights))] = weights
        return (by_class @ self._covers[: len(weights)]).T
