"""The choice between rules that cover a class, and rules that grade how likely it is."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.boosting.grading import graded_list
from ilp.models.weighted.lists import Validated
from ilp.models.weighted.sample import LEAST_EVIDENCE, WeightedSample
from ilp.models.weighted.splits import Conjunction

NATS_A_RULE = 0.5
"""What each further rule must gain when held out."""


@dataclass(frozen=True)
class ChosenList:
    rules: Sequence[tuple[int, Conjunction]]
    default: int
    answers: Ids
    scores: Floats
    """Both are of the held-out examples. A rule's score is from the training examples that it answered."""
    is_graded: bool = False

    @classmethod
    def of(cls, covering: Validated, sample: WeightedSample) -> ChosenList:
        scores = sample.held_out_scores(each.conjunctions for each in covering.of_folds)
        return cls(list(covering.rules), covering.rules.default, covering.answers, scores)

    def or_graded(self, sample: WeightedSample, rng: np.random.Generator) -> ChosenList:
        """For two classes: this list, unless a graded one ranks better and answers about as well."""
        graded = graded_list(sample, rng)
        scores = (sample.loss.calibrated(each, sample.held_out) for each in (graded.held_out, self.scores))
        price = LEAST_EVIDENCE + NATS_A_RULE * (len(graded.rules) - len(self.rules))
        answers = (graded.held_out[:, 0] > 0).astype(np.int32)
        if (
            not graded.rules
            or sample.evidence(*scores) < price
            or sample.errs_clearly_less(self.answers, answers)
        ):
            return self
        *labels, default = (sample.grades(graded.rules, sample.rows)[:, 0] > 0).astype(int).tolist()
        return ChosenList(
            list(zip(labels, graded.rules, strict=True)), default, answers, graded.held_out, True
        )
