"""A short decision list in which each rule has its own score: one small tree that imitates a forest.

The side that passes a test comes first, so a rule need not deny the tests that it failed.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ilp.language.features.kinds import DENIED
from ilp.logic.rows import Floats
from ilp.models.boosting.forest import Lesson, lessons
from ilp.models.boosting.trees import Divider, Division, Region
from ilp.models.weighted.sample import LEAST_EVIDENCE, WeightedSample
from ilp.models.weighted.splits import Conjunction

MOST_GRADES = 10
"""Rules before the default."""
LEAST_SHARE = 0.003
"""Of all that the forest explains, what a further rule must."""
LEAST_NATS = 2
"""What it must explain in any case."""


@dataclass(frozen=True)
class Graded:
    rules: Sequence[Conjunction]
    """In running order, before the default."""
    held_out: Floats
    """The scores of the sample's held-out examples, by lists that had not seen them."""


def graded_list(sample: WeightedSample, rng: np.random.Generator) -> Graded:
    """It has no rule if they do no better than a constant."""
    limit = sample.allowance.watch.limits.max_clauses
    most = MOST_GRADES if limit is None else min(MOST_GRADES, limit)
    whole, of_folds = lessons(sample, rng)
    held_out = sample.held_out_scores(_imitation(sample, lesson, most) for lesson in of_folds)
    rules, plain = _imitation(sample, whole, most), sample.constants()
    is_telling = sample.is_telling(split for rule in rules for split in rule)
    if sample.evidence(held_out, plain) < LEAST_EVIDENCE and not is_telling:
        return Graded((), plain)
    return Graded([sample.needed(rule) for rule in rules], held_out)


def _imitation(sample: WeightedSample, lesson: Lesson, most: int) -> list[Conjunction]:
    """The rules of the tree that is grown best first on the lesson's scores."""
    if not lesson.nodes:
        return []
    rows, loss = lesson.rows, sample.loss
    own, weights = loss.slopes(lesson.scores[rows], rows)[1][:, 0], loss.weights[rows]
    # Examples near the boundary decide the answers, but all count for the ranking.
    curvatures = (own + weights * own.sum() / weights.sum()) / 2
    scores = lesson.scores[rows, 0] - np.average(lesson.scores[rows, 0], weights=curvatures)
    slopes = np.zeros((len(sample.rows), 2))
    slopes[rows] = np.column_stack([curvatures * scores, curvatures])
    least = max(LEAST_SHARE * curvatures @ scores**2 / 2, LEAST_NATS * loss.nat(lesson.scores[rows], rows))
    divider = Divider(sample.splitter, sample.splitter.columns, slopes, float(curvatures.mean()))
    leaves = [divider.whole()]
    divisions = divider.divisions(leaves)
    while len(leaves) <= most:
        place = int(np.argmax([each.gain if each else 0 for each in divisions]))
        if (division := divisions[place]) is None or division.gain <= least:
            break
        if sides := _sides(sample, divider, leaves[place], division):
            leaves[place : place + 1], divisions[place : place + 1] = sides, divider.divisions(sides)
        else:
            divisions[place] = None
    return [leaf.tests for leaf in leaves[:-1]]


def _sides(sample: WeightedSample, divider: Divider, region: Region, division: Division) -> list[Region]:
    """The side that a rule tests for, the smaller if either can be, and the rest; or none, if refused."""
    splitter, split = sample.splitter, divider.sharpened(region, division)
    inside, opposite = splitter.passes(split, region.rows), splitter.opposite(split)
    is_plain = opposite and opposite.operator not in DENIED
    if opposite and is_plain and (split.operator in DENIED or inside.mean() > 0.5):
        split = opposite
    if not sample.may_write((*region.tests, split)):
        return []
    passing, rest = divider.sides(region, split)
    return [passing, rest._replace(tests=region.tests)]
