"""What a case's likeness to the examples says of it, whatever the theories say.

With few examples every theory may be wrong. A case that passes the same cheap tests as the positives is then
the likeliest to be true, and one that is like no example has the most to teach.
"""

from __future__ import annotations

import numpy as np

from ilp.language.refinement.parts import joined
from ilp.language.refinement.reach import Reach
from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.bits import unpack
from ilp.relations.window import Window, spread
from ilp.search.problem import Problem
from ilp.search.refiners import Refiners
from ilp.work.meter import Meter

MOST_EXAMPLES = 60
"""Of each sign."""
MOST_TESTS = 1500
HALVING = 0.5
"""A test counts half for so many literals that it costs."""
WIDTH = 0.6
"""Likeness falls by e over this share of the usual distance between a case and an example."""
ARGUMENTS = 0.3
"""The share of it that tuples with no argument in common are further apart."""
SAME = 0.01
NOISE = 0.05
UNLIKE_ANY = -0.5
"""What is expected of a case that is like no example, from -1 for false to 1 for true."""


class Likeness:
    """Regression by a Gaussian process. Its distance is the weight of the tests on which tuples differ."""

    def __init__(self, problem: Problem, pos: Ids, neg: Ids, cases: Ids, meter: Meter) -> None:
        pos, neg = (rows[spread(len(rows), MOST_EXAMPLES)] for rows in (pos, neg))
        window = Window(pos, np.concatenate([neg, cases]))
        with problem.task.background.engine.probing():
            refiner = Refiners(problem.narrowed(recursion=False), meter).get(window, Reach.at(0))
            tests = joined([group for _, group in refiner.refine(())], window.words)
        cheapest = np.argsort(tests.costs, kind="stable")[:MOST_TESTS]
        passes = unpack(tests.covers[cheapest], len(window)).astype(np.float64)
        weights = 2 ** (-tests.costs[cheapest] / HALVING)
        # A test that every positive passes, and few cases do, is probably part of the answer.
        weights *= 1 + len(pos) * passes[:, : len(pos)].all(axis=1) * -np.log2(passes.mean(axis=1))
        weighed = passes.T * weights
        sizes = weighed.sum(axis=1)
        distances = np.maximum(sizes[:, None] + sizes - 2 * weighed @ passes, 0)
        self._first_case = len(pos) + len(neg)
        usual = distances[: self._first_case].mean() or 1
        self._is_same = distances[:, self._first_case :] < SAME * usual
        differing = (window.examples[:, None] != window.examples).mean(axis=2)
        self._kernel = np.exp(-(distances / usual + ARGUMENTS * differing) / WIDTH)
        self._labels = dict.fromkeys(range(len(pos)), 1.0) | dict.fromkeys(
            range(len(pos), self._first_case), -1.0
        )

    def record(self, case: int, holds: bool) -> None:
        self._labels[self._first_case + case] = 1.0 if holds else -1.0

    def are_new(self) -> Mask:
        """Whether the tests tell each case from every example."""
        return np.asarray(~self._is_same[list(self._labels)].any(axis=0))

    def forecast(self) -> tuple[Floats, Floats]:
        """For each case, its chance of being true, and how unlike the examples it is, both from 0 to 1."""
        known = list(self._labels)
        across = self._kernel[known, self._first_case :]
        solved = np.linalg.solve(self._kernel[np.ix_(known, known)] + NOISE * np.eye(len(known)), across)
        expected = UNLIKE_ANY + (np.array(list(self._labels.values())) - UNLIKE_ANY) @ solved
        novelty = np.clip(1 - (across * solved).sum(axis=0) - NOISE, 0, 1)
        return np.clip((1 + expected) / 2, 0, 1), novelty
