"""Gradient boosting (Friedman 2001): small trees, each fitted to what those before it left.

They are far too many to read. They teach the scores that a few clauses then learn to give.
"""

from __future__ import annotations

import os
from dataclasses import dataclass
from math import ceil, sqrt
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.boosting.trees import Divider, Region
from ilp.models.losses import Loss
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import Conjunction
from ilp.work.events import Progress, share_of_time


def T(n, d):
    return float(os.environ.get(n, d))


DEPTH = int(T("DEPTH", 3))
RATE = T("RATE", 0.1)
"""The share of Newton's step that each tree takes."""
RIDGE_ROWS = T("RIDGE", 20)
"""Examples that are taken to be in each leaf, with nothing left to explain."""
COLUMN_SHARE = T("COLS", 0.2)
FEWEST_COLUMNS = int(T("FEWEST", 12))
"""On offer for one tree. Variety averages out noise."""
ROW_SHARE = T("ROWS", 0.6)
"""Of the examples, drawn for one tree."""
MOST_DRAWN = T("DRAWN", 3000)
NORMALISING_PASSES = 3
"""Of the loop that evens out the chances of being drawn."""
SHARP_NATS = T("SHARP", 30)
"""A test that gains so much is worth an exact threshold."""
IDLE_ROUNDS = T("IDLE", 15)
"""That may bring nothing when held out."""
MOST_ROUNDS = 300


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


def lessons(sample: WeightedSample, loss: Loss, rng: np.random.Generator) -> tuple[Lesson, list[Lesson]]:
    """That of all the sample, and that of each fold, after as many rounds as help on held-out examples."""
    run = sample.splitter.meter.run
    forests = [Forest(sample, loss, training, rng) for training, _ in sample.folds]
    of_folds, least, best, rounds = [each.lesson() for each in forests], np.inf, 0, 0
    with share_of_time(run, 0.5):
        while rounds - best < IDLE_ROUNDS * run.effort and rounds < MOST_ROUNDS * run.effort:
            run.emit(Progress(f"validating: {rounds} trees"))
            rounds, held_out = rounds + 1, 0.0
            for forest, (_, held) in zip(forests, sample.folds, strict=True):
                forest.extend()
                held_out += float(loss.of(forest.scores[held], held).sum())
            if held_out < least * (1 - T("TOL", 1e-4)):
                of_folds, least, best = [each.lesson() for each in forests], held_out, rounds
            if run.over:
                break
    # All the examples bear more trees than a fold's did.
    whole = Forest(sample, loss, sample.rows, rng)
    with share_of_time(run, 0.7):
        for done in range(ceil(best * sqrt(len(sample.rows) / max(1, len(sample.folds[0][0]))))):
            run.emit(Progress(f"boosting: {done} trees"))
            whole.extend()
            if run.over:
                break
    if os.environ.get("V"):
        print(
            "rounds", best, len(sample.rows), [len(h) for _, h in sample.folds], len(sample.splitter.columns)
        )
    return whole.lesson(), of_folds


class Forest:
    """It learns from `rows`, and scores all of the sample."""

    def __init__(self, sample: WeightedSample, loss: Loss, rows: Ids, rng: np.random.Generator) -> None:
        self._splitter, self._loss, self._rows, self._rng = sample.splitter, loss, rows, rng
        self.scores = np.tile(loss.constant(rows if len(rows) else sample.rows), (len(sample.rows), 1))
        self._nodes: list[Node] = []

    def lesson(self) -> Lesson:
        return Lesson(self._rows, self.scores.copy(), self._nodes.copy())

    def extend(self) -> None:
        """By a tree for each column of the scores."""
        if not self._splitter or not len(self._rows):
            return
        scores = self.scores[self._rows]
        gradients, curvatures = self._loss.slopes(scores, self._rows)
        sharp = SHARP_NATS * self._loss.nat(scores, self._rows)
        for column in range(scores.shape[1]):
            ridge = min(RIDGE_ROWS, sqrt(len(self._rows))) * float(curvatures[:, column].mean())
            slopes = self._drawn(gradients[:, column], curvatures[:, column])
            divider = Divider(self._splitter, self._some_columns(), slopes, ridge)
            for leaf in self._leaves(divider, column, sharp):
                self.scores[leaf.rows, column] += RATE * divider.step(leaf)

    def _leaves(self, divider: Divider, column: int, sharp: float) -> list[Region]:
        leaves, level = list[Region](), [divider.whole()]
        for _ in range(DEPTH):
            below: list[Region] = []
            for region, division in zip(level, divider.divisions(level), strict=True):
                if division is None or division.gain < sharp / SHARP_NATS * T("MING", 0):
                    leaves.append(region)
                    continue
                split = divider.sharpened(region, division.split) if division.gain > sharp else division.split
                sides = divider.sides(region, split)
                self._nodes += [Node(column, side.tests, division.gain) for side in sides]
                below += sides
            if not (level := below):
                break
        return leaves + level

    def _drawn(self, gradients: Floats, curvatures: Floats) -> Floats:
        """The slopes of some rows, the likelier the more they matter, scaled to make up for the rest."""
        wanted = min(MOST_DRAWN, ROW_SHARE * len(gradients))
        chances = np.abs(gradients) + np.abs(gradients).mean() * curvatures / curvatures.mean() + 1e-300
        for _ in range(NORMALISING_PASSES):
            chances = np.minimum(1, chances / chances.sum() * wanted)
        drawn = np.flatnonzero(self._rng.random(len(chances)) < chances)
        slopes = np.zeros((len(self.scores), 2))
        slopes[self._rows[drawn]] = (
            np.column_stack([gradients[drawn], curvatures[drawn]]) / chances[drawn, None]
        )
        return slopes

    def _some_columns(self) -> Ids:
        columns = self._splitter.columns
        count = max(FEWEST_COLUMNS, ceil(COLUMN_SHARE * len(columns)))
        return np.sort(self._rng.permutation(columns)[:count])
