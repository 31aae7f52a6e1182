"""Gradient boosting (Friedman 2001): small trees, each fitted to what those before it left.

They are far too many to read. They teach the scores that a few clauses then learn to give.
"""

from __future__ import annotations

from dataclasses import dataclass
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.boosting.trees import Divider, Region
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import Conjunction
from ilp.work.events import Progress, share_of_time

USUAL_DEPTH = 2
MOST_DEPTH = 5
DEEP_NATS = 8
"""What a test must gain below the usual depth. On noisy data, deeper ones mostly fit chance."""
SHARP_NATS = 30
"""A test that gains so much is worth an exact threshold."""
RATE, FASTEST_RATE = 0.1, 0.5
"""The share of Newton's step that each tree takes. Many classes leave room for only a few, longer steps."""
RIDGE_ROWS = 15
"""Examples that are taken to be in each leaf, with nothing left to explain."""
COLUMN_SHARE = 0.25
FEWEST_COLUMNS = 30
"""On offer for one tree. Variety averages out noise."""
LOYALTY = 0.5
"""The draws that go to columns by their gains so far, for each that is blind."""
ROW_SHARE = 0.6
MOST_DRAWN = 3000
"""Of the examples, for one tree."""
NORMALISING_PASSES = 3
"""Of the loop that evens out the chances of being drawn."""
IDLE_ROUNDS = 20
"""That may bring nothing when held out."""
LEAST_PROGRESS = 3e-4
"""The share of a constant's held-out loss that counts as a gain."""
MOST_FOLDS = 8
"""On few examples. A forest is quick there, and a weak signal shows only if each fold sees nearly all."""
MOST_ROUNDS = 300
MOST_TREES = 3000
"""In one forest, unless its rate would be too fast."""


class Node(NamedTuple):
    column: int
    """Of the scores."""
    tests: Conjunction
    gain: float


@dataclass(frozen=True)
class Lesson:
    """What a forest has learned from some rows."""

    rows: Ids
    scores: Floats
    """For all of the sample."""
    nodes: list[Node]


def lessons(sample: WeightedSample, rng: np.random.Generator) -> tuple[Lesson, list[Lesson]]:
    """That of all the sample, and that of each fold, after as many rounds as help on held-out examples."""
    run, loss = sample.splitter.meter.run, sample.loss
    forests = [Forest(sample, training, rng) for training, _ in sample.folds]
    of_folds, least, best, rounds = [each.lesson() for each in forests], np.inf, 0, 0
    trifle = LEAST_PROGRESS * float(loss.of(sample.constants(), sample.held_out).sum())
    with share_of_time(run, 0.5):
        patience = run.effort * RATE / forests[0].rate
        while rounds - best < IDLE_ROUNDS * patience and rounds < MOST_ROUNDS * patience:
            run.emit(Progress(f"validating: {rounds} trees"))
            rounds, held_out = rounds + 1, 0.0
            for forest, (_, held) in zip(forests, sample.folds, strict=True):
                forest.extend()
                held_out += float(loss.of(forest.scores.take(held, axis=0), held).sum())
            if held_out < least - trifle:
                of_folds, least, best = [each.lesson() for each in forests], held_out, rounds
            if run.over:
                break
    # All the examples bear more trees than a fold's did.
    whole = Forest(sample, sample.rows, rng)
    with share_of_time(run, 0.7):
        for done in range(ceil(best * sqrt(len(sample.rows) / max(1, len(sample.folds[0][0]))))):
            run.emit(Progress(f"boosting: {done} trees"))
            whole.extend()
            if run.over:
                break
    return whole.lesson(), of_folds


class Forest:
    """It learns from `rows`, and scores all of the sample."""

    def __init__(self, sample: WeightedSample, rows: Ids, rng: np.random.Generator) -> None:
        self._splitter, self._loss, self._rows, self._rng = sample.splitter, sample.loss, rows, rng
        self.scores = np.tile(sample.loss.constant(rows if len(rows) else sample.rows), (len(sample.rows), 1))
        self.rate = min(FASTEST_RATE, RATE * max(1, MOST_ROUNDS * self.scores.shape[1] / MOST_TREES))
        self._places = rows.astype(np.intp)
        self._nodes: list[Node] = []
        self._earned = np.zeros(len(self._splitter.columns))
        """What the tests of each column have gained."""

    def lesson(self) -> Lesson:
        return Lesson(self._rows, self.scores.copy(), self._nodes.copy())

    def extend(self) -> None:
        """By a tree for each column of the scores."""
        if not self._splitter or not len(self._rows):
            return
        slopes_by_row = self._loss.slopes(self.scores.take(self._rows, axis=0), self._rows)
        gradients, curvatures = (np.ascontiguousarray(each.T) for each in slopes_by_row)
        steps = np.zeros(self.scores.T.shape)
        for column, (gradient, curvature) in enumerate(zip(gradients, curvatures, strict=True)):
            total = float(curvature.sum())
            ridge = min(RIDGE_ROWS, sqrt(len(self._rows))) * total / len(self._rows)
            slopes = self._drawn(gradient, curvature)
            divider = Divider(self._splitter, self._some_columns(), slopes, ridge)
            for leaf in self._leaves(divider, column, gradient @ gradient / total):
                step = self._loss.step(self.scores, leaf.drawn, divider.step(leaf.sums))
                steps[column].put(leaf.rows, self.rate * step)
        self.scores += steps.T

    def _leaves(self, divider: Divider, column: int, nat: float) -> list[Region]:
        """Those of a new tree. A test that is picked blindly gains half a `nat`."""
        leaves, level = list[Region](), [divider.whole()]
        for depth in range(MOST_DEPTH):
            below: list[Region] = []
            for region, division in zip(level, divider.divisions(level), strict=True):
                if division is None or (depth >= USUAL_DEPTH and division.gain < DEEP_NATS * nat):
                    leaves.append(region)
                    continue
                is_sharp = division.gain > SHARP_NATS * nat
                split = divider.sharpened(region, division) if is_sharp else division.split
                self._earned[division.column] += division.gain
                sides = divider.sides(region, split)
                self._nodes += [Node(column, side.tests, division.gain) for side in sides]
                below += sides
            if not (level := below):
                break
        return leaves + level

    def _drawn(self, gradients: Floats, curvatures: Floats) -> Floats:
        """The slopes of some rows, the likelier the more they matter, scaled to make up for the rest."""
        wanted = min(MOST_DRAWN, ROW_SHARE * len(gradients))
        chances = np.abs(gradients)
        chances += curvatures * (chances.sum() / curvatures.sum()) + 1e-300
        for _ in range(NORMALISING_PASSES):
            chances = np.minimum(1, chances * (wanted / chances.sum()))
        scales = (self._rng.random(len(chances)) < chances) / chances
        slopes = np.zeros((len(self.scores), 2))
        slopes[:, 0][self._places], slopes[:, 1][self._places] = gradients * scales, curvatures * scales
        return slopes

    def _some_columns(self) -> Ids:
        """Drawn at random. Those that have gained so far are likelier, since others may need them."""
        columns = self._splitter.columns
        count = max(FEWEST_COLUMNS, ceil(COLUMN_SHARE * len(columns)))
        chances = 1 + LOYALTY * len(columns) * self._earned / (self._earned.sum() or 1)
        return np.sort(columns[np.argsort(self._rng.exponential(size=len(columns)) / chances)[:count]])
