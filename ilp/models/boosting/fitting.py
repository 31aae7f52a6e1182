"""A weighted sum of clauses, with what held-out examples say of it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from ilp.logic.rows import Floats
from ilp.models.boosting.forest import lessons
from ilp.models.boosting.selection import WeightedRule, scores_of, selections
from ilp.models.logistic import Calibration, softmax
from ilp.models.losses import by_class
from ilp.models.weighted.sample import LEAST_EVIDENCE, WeightedSample

IDLE_STAGES = 2
"""That may be worse than the best when held out."""


@dataclass(frozen=True)
class Boosted:
    rules: Sequence[WeightedRule]
    bases: Floats
    """Each column's score before any rule adds to it."""
    held_out: Floats
    """The predictions for the sample's held-out examples, by models that had not seen them."""


def fit_numbers(sample: WeightedSample, most: int, rng: np.random.Generator) -> Boosted:
    """Rules whose weights add up to the sample's numbers, or none if they do no better than a constant."""
    boosted, plain = _fitted(sample, most, rng), sample.constants()
    if sample.evidence(boosted.held_out, plain) < LEAST_EVIDENCE and not _is_telling(boosted, sample):
        return Boosted((), sample.loss.constant(sample.rows), plain)
    return boosted


def fit_classes(sample: WeightedSample, weights: Floats, most: int, rng: np.random.Generator) -> Boosted:
    """A column for each class. Probabilities are true to these `weights`, whatever the sample's are."""
    boosted, held_out = _fitted(sample, most, rng), sample.held_out
    scores = by_class(boosted.held_out)
    calibration = Calibration.of(scores, sample.classes[held_out], weights[held_out])
    if sample.independence * calibration.evidence < LEAST_EVIDENCE and not _is_telling(boosted, sample):
        priors = np.bincount(sample.classes, weights) / weights.sum()
        return Boosted((), np.log(priors), np.tile(priors, (len(held_out), 1)))
    first = scores.shape[1] - len(boosted.bases)
    rules = [WeightedRule(first + r.column, r.tests, r.weight * calibration.slope) for r in boosted.rules]
    bases = calibration.applied(by_class(boosted.bases[None]))[0]
    return Boosted(rules, bases, softmax(calibration.applied(scores)))


def _fitted(sample: WeightedSample, most: int, rng: np.random.Generator) -> Boosted:
    """The most rules that are not clearly worse than fewer, on the examples that are held out.

    Fewer do if more gain nothing and they are surely as good as the forest, which only many examples show.
    """
    whole, of_folds = lessons(sample, rng)
    stages = [selections(sample, lesson, most) for lesson in of_folds]
    latest, tried, judged = [next(each) for each in stages], list[Floats](), list[Floats]()
    taught = [lesson.scores[held] for lesson, (_, held) in zip(of_folds, sample.folds, strict=True)]
    forest, last = sample.loss.calibrated(np.concatenate(taught), sample.held_out), None
    while True:
        folds = zip(latest, sample.folds, strict=True)
        held_out = np.concatenate([scores_of(rules, sample.splitter, held) for rules, (_, held) in folds])
        tried.append(held_out)
        judged.append(sample.loss.calibrated(held_out, sample.held_out))
        best = int(np.argmin([sample.loss.of(each, sample.held_out).sum() for each in judged]))
        if best < len(tried) - IDLE_STAGES and sample.is_clearly_better(judged[best], judged[-1]):
            break
        if best < len(tried) - 1 and sample.is_surely_as_good(judged[best], forest):
            last = best
            break
        before, latest = latest, [next(each, rules) for each, rules in zip(stages, latest, strict=True)]
        if latest == before:
            break
    if last is None:
        last = max(n for n, each in enumerate(judged) if not sample.is_clearly_better(judged[best], each))
    is_cut = last + 1 < len(tried)
    *_, rules = islice(selections(sample, whole, most), last + 1 if is_cut else None)
    tested = [rule._replace(tests=sample.needed(rule.tests)) for rule in rules if rule.tests]
    bases = np.array([rule.weight for rule in rules if not rule.tests])
    return Boosted(tested, bases, tried[last])


def _is_telling(boosted: Boosted, sample: WeightedSample) -> bool:
    return sample.is_telling(split for rule in boosted.rules for split in rule.tests)
