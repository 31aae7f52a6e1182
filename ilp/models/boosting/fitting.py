"""A weighted sum of clauses, with what held-out examples say of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ilp.logic.rows import Floats
from ilp.models.boosting.forest import lessons
from ilp.models.boosting.selection import WeightedRule, scores_of, selected
from ilp.models.logistic import Calibration, softmax
from ilp.models.losses import Loss, by_class
from ilp.models.weighted.sample import LEAST_EVIDENCE, WeightedSample


@dataclass(frozen=True)
class Boosted:
    rules: Sequence[WeightedRule]
    bases: Floats
    """Each column's score before any rule adds to it."""
    held_out: Floats
    """The predictions for the sample's held-out examples, by models that had not seen them."""


def fit_numbers(sample: WeightedSample, most: int, rng: np.random.Generator) -> Boosted:
    """Rules whose weights add up to the sample's numbers, or none if they do no better than a constant."""
    boosted, plain = _fitted(sample, sample.loss, most, rng), sample.constants()
    if sample.evidence(boosted.held_out, plain) < LEAST_EVIDENCE and not _is_telling(boosted, sample):
        return Boosted((), sample.loss.constant(sample.rows), plain)
    return boosted


def fit_classes(sample: WeightedSample, weights: Floats, most: int, rng: np.random.Generator) -> Boosted:
    """A column for each class. Probabilities are true to these `weights`, whatever the sample's are."""
    boosted, held_out = _fitted(sample, sample.loss, most, rng), sample.held_out
    scores = by_class(boosted.held_out)
    calibration = Calibration.of(scores, sample.classes[held_out], weights[held_out])
    if calibration.evidence < LEAST_EVIDENCE and not _is_telling(boosted, sample):
        priors = np.bincount(sample.classes, weights) / weights.sum()
        return Boosted((), np.log(priors), np.tile(priors, (len(held_out), 1)))
    first = scores.shape[1] - len(boosted.bases)
    rules = [WeightedRule(first + r.column, r.tests, r.weight * calibration.slope) for r in boosted.rules]
    bases = calibration.applied(by_class(boosted.bases[None]))[0]
    return Boosted(rules, bases, softmax(calibration.applied(scores)))


def _fitted(sample: WeightedSample, loss: Loss, most: int, rng: np.random.Generator) -> Boosted:
    whole, of_folds = lessons(sample, loss, rng)
    held_out = [
        scores_of(selected(sample, loss, lesson, most), sample.splitter, held)
        for lesson, (_, held) in zip(of_folds, sample.folds, strict=True)
    ]
    rules = selected(sample, loss, whole, most)
    tested = [rule._replace(tests=sample.needed(rule.tests)) for rule in rules if rule.tests]
    bases = np.array([rule.weight for rule in rules if not rule.tests])
    return Boosted(tested, bases, np.concatenate(held_out))


def _is_telling(boosted: Boosted, sample: WeightedSample) -> bool:
    return sample.is_telling(split for rule in boosted.rules for split in rule.tests)
