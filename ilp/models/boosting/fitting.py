"""How many clauses to keep, and how to turn their sum into a probability: both from held-out examples."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats
from ilp.models.boosting.ensemble import STAGE, Ensemble, WeightedRule
from ilp.models.logistic import Calibration, softmax
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import Conjunction, Split
from ilp.relations.sampling import FOLDS
from ilp.search.covering import without_idle
from ilp.work.events import Progress, share_of_time

RIDGES = (15, 100)
"""Penalties on each weight's square. Clean data wants the first and noisy data the second; both are tried."""
IDLE_STAGES = 8
"""The stages that may bring nothing when held out."""
LEAST_EVIDENCE = 3.5
"""In nats, of held-out scores over none. Random labels give so much about three times in a hundred."""


@dataclass(frozen=True)
class Boosted:
    rules: Sequence[WeightedRule]
    bases: Floats
    """Each class's score before any rule adds to it."""
    held_out: Floats
    """The probabilities of the sample's held-out examples, by models that had not seen them."""
    priors: Floats


class _Trial(NamedTuple):
    ridge: float
    stages: list[Floats]
    """The held-out scores after each."""
    best: int
    """How many of them gave the most `evidence`."""
    evidence: float
    is_telling: bool


def fit_weights(sample: WeightedSample, importance: Floats, most: int, rng: np.random.Generator) -> Boosted:
    """Probabilities are true to the examples as `importance` weighs them, whatever the sample's weights."""
    run, held_out = sample.splitter.meter.run, sample.held_out
    weights = importance * sample.stands_for
    priors = np.bincount(sample.classes, weights) / weights.sum()
    trials: list[_Trial] = []
    with share_of_time(run, 0.6):
        for ridge in RIDGES:
            if not (trials and run.over):
                trials.append(_validated(sample, most, ridge, rng))
    chosen, stages, best, evidence, is_telling = max(trials, key=lambda trial: trial.evidence)
    if evidence < LEAST_EVIDENCE and not is_telling:
        return Boosted((), np.log(priors), np.tile(priors, (len(held_out), 1)), priors)

    # All the examples bear more clauses than a fold's did.
    ensemble, done = Ensemble(sample, sample.rows, most, chosen, rng), 0
    wanted = min(best * FOLDS / (FOLDS - 1), len(stages))
    while done < wanted and not (done and run.over):
        run.emit(Progress(f"boosting: {done * STAGE} clauses"))
        ensemble.extend()
        done += 1
    scores = stages[done - 1]
    calibration = Calibration.of(scores, sample.classes[held_out], weights[held_out])
    scaled = [rule._replace(weight=rule.weight * calibration.slope) for rule in ensemble.rules]
    bases = calibration.offsets + np.array([rule.weight for rule in scaled if not rule.tests])
    rules = [rule._replace(tests=_needed(rule.tests, sample)) for rule in scaled if rule.tests]
    return Boosted(rules, bases, softmax(calibration.applied(scores)), priors)


def _validated(sample: WeightedSample, most: int, ridge: float, rng: np.random.Generator) -> _Trial:
    run, classes, weights = (
        sample.splitter.meter.run,
        sample.classes[sample.held_out],
        sample.weights[sample.held_out],
    )
    folds = [(Ensemble(sample, training, most, ridge, rng), held) for training, held in sample.folds]
    stages, evidence = list[Floats](), list[float]()
    for tried in range(0, 2 * most, STAGE):
        run.emit(Progress(f"validating: {tried} clauses"))
        for ensemble, _ in folds:
            ensemble.extend()
        stages.append(np.concatenate([ensemble.scores[held] for ensemble, held in folds]))
        evidence.append(Calibration.of(stages[-1], classes, weights).evidence)
        is_stale = len(evidence) - 1 - np.argmax(evidence) >= IDLE_STAGES * run.effort
        if is_stale or run.over:
            break
    splits = (split for ensemble, _ in folds for rule in ensemble.rules for split in rule.tests)
    return _Trial(ridge, stages, int(np.argmax(evidence)) + 1, max(evidence), sample.is_telling(splits))


def _needed(tests: Conjunction, sample: WeightedSample) -> Conjunction:
    """Without the tests that later ones have made idle."""
    size = len(sample.splitter.passing(tests, sample.rows))

    def is_idle(_: Split, later_first: list[Split]) -> bool:
        others = tuple(reversed(later_first))
        is_same = bool(others) and len(sample.splitter.passing(others, sample.rows)) == size
        return is_same and sample.may_write(others)

    return tuple(reversed(without_idle(tests[::-1], is_idle)))
