"""Grows the clause whose weight would most lower the loss, on some of the examples and attributes."""

from math import ceil

import numpy as np

from ilp.logic.rows import Floats, Ids, Mask
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import COST_POWER, Conjunction

FEWEST_DRAWN = 40
"""Examples for one clause."""
FEWEST_MEASURES = 4
"""On offer for one test."""
NORMALISING_PASSES = 3
"""Of the loop that evens out the chances of being drawn."""
SMOOTHING = 30
"""Added to the variance of a rule's gradient, so that a few examples do not lead the way."""
MOST_TESTS = 5
"""In one weighted clause."""
MEASURE_SHARE = 0.3
"""Of the attributes, on offer for each test. Variety averages out noise."""
ROW_SHARE = 0.7
"""Of the examples, drawn for each clause."""
MOST_DRAWN = 1500
"""Examples for one clause."""
DRAWN_CELLS = 500_000
"""With few attributes, more examples are drawn, up to so many values."""


class RuleGrower:
    def __init__(self, sample: WeightedSample, rng: np.random.Generator) -> None:
        self._sample, self._splitter, self._rng = sample, sample.splitter, rng

    def grown(self, rows: Ids, derivatives: Floats) -> tuple[Conjunction, float]:
        """The best beginning of a chain of best tests, and its gain on all the rows.

        `derivatives` are the first and the second of the loss, for each example. Each test must gain what
        one that is picked blindly gains by chance.
        """
        chain, totals = self._chain(*self._drawn(rows, derivatives)), derivatives[rows].sum(axis=0)
        by_chance = float((derivatives[rows, 0] ** 2).sum() / max(totals[1], 1e-9))
        gains = []
        for test in chain:
            rows = self._splitter.passing([test], rows)
            inside = derivatives[rows].sum(axis=0)
            gains.append(float(_gain(inside[0], inside[1], totals)))
        if not chain:
            return (), 0
        best = int(np.argmax(gains - by_chance * np.arange(len(chain))))
        return chain[: best + 1], gains[best]

    def _chain(self, rows: Ids, derivatives: Floats) -> Conjunction:
        splitter, totals = self._splitter, derivatives[rows].sum(axis=0)
        tests: Conjunction = ()
        while len(tests) < MOST_TESTS:
            gradients, hessians = splitter.sums(rows, derivatives)
            divides = (hessians > 1e-9) & (hessians < derivatives[rows, 1].sum() - 1e-9)
            gains = _gain(gradients, hessians, totals) / splitter.costs**COST_POWER
            offered = self._some_of(divides if tests else divides & splitter.may_lead)
            if (test := self._sample.best_test(tests, np.where(offered, gains, 0), 0)) is None:
                break
            tests, rows = (*tests, test), splitter.passing([test], rows)
        return tests

    def _drawn(self, rows: Ids, derivatives: Floats) -> tuple[Ids, Floats]:
        """Some of the rows, the likelier the more they matter, with derivatives that make up for the rest."""
        most = max(MOST_DRAWN, DRAWN_CELLS / self._splitter.width)
        wanted = min(most, max(FEWEST_DRAWN, ROW_SHARE * len(rows)))
        chances = np.hypot(*derivatives[rows].T) + 1e-12
        for _ in range(NORMALISING_PASSES):
            chances = np.minimum(1, chances * wanted / chances.sum())
        scaled = derivatives.copy()
        scaled[rows] /= chances[:, None]
        return rows[self._rng.random(len(rows)) < chances], scaled

    def _some_of(self, tests: Mask) -> Mask:
        """Those on a random share of their measures."""
        owners = self._splitter.owners
        measures = np.flatnonzero(np.bincount(owners[tests]))
        is_drawn = np.zeros(len(self._splitter.measures), np.bool_)
        count = max(FEWEST_MEASURES, ceil(MEASURE_SHARE * len(measures)))
        is_drawn[self._rng.permutation(measures)[:count]] = True
        return tests & is_drawn[owners]


def _gain(gradient: Floats, hessian: Floats, totals: Floats) -> Floats:
    gradient, variance = centred(gradient, hessian, totals)
    return gradient**2 / (variance + SMOOTHING)


def centred(gradient: Floats, hessian: Floats, totals: Floats) -> tuple[Floats, Floats]:
    """The gradient and the variance of a rule's weight, given that its class's base moves with it."""
    share = hessian / max(totals[1], 1e-9)
    return gradient - share * totals[0], hessian * (1 - share)
