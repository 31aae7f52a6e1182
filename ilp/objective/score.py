"""The score of a program: the bits that write it down, and those that its errors cost. Lower is better."""

from __future__ import annotations

from dataclasses import dataclass, replace
from math import log2

import numpy as np
from numpy.typing import ArrayLike

from ilp.logic.rows import Floats
from ilp.task.bias import Language

TIE = 1e-6
"""Scores this close are equal: they differ only by rounding."""

ARGUMENT_BITS = 1.2
"""What it takes to write a literal's arguments, beside the choice of its predicate."""
FITTING_BITS = 4.3
"""What a literal can fit beyond the bits that write it, when a search is free to chase single examples."""
MOST_FITTED = 15
"""The literals of an exact program that pay for that. Chance fits some examples, but hardly ever the last."""
RARE = 0.15
"""Below this share of positives, a clause is worth having even when it is wrong more often than right."""
WRONG_LABELS = 1 / 6
"""Errors up to this share of the positives may be the labels' and not the program's."""
NEARLY_EXACT = 0.05
"""Errors up to this share of the positives are worth gathering as counterexamples."""

FIRST_ERROR = 2
SLIPS_ABOVE = 100
"""Much real data is clean, so to err at all costs so many literals; less among more positives than this."""
MOST_DISTRUST = 8
DISTRUSTED_SHARE = 0.25
"""Wrong labels are seldom many, so errors cost up to so many literals more, as they pass this share."""
HAND_PICKED = 24
MOST_PER_ERROR = 5
"""Fewer positives were probably chosen with care. An error among them costs up to so many literals more."""

CHANCE_BITS = 1.3
"""What a literal can fit in random labels. At this price they give the empty theory."""


@dataclass(frozen=True)
class Fit:
    """A program's cost in literals, the positives that it misses and the negatives that it covers."""

    cost: float
    missed: int
    wrong: int

    @property
    def errors(self) -> int:
        return self.missed + self.wrong

    @property
    def exact(self) -> bool:
        return not self.errors

    def is_nearly_exact(self, positives: int) -> bool:
        return self.errors <= NEARLY_EXACT * positives


@dataclass(frozen=True)
class Objective:
    """Scores programs on `pos` positives and `neg` negatives."""

    pos: int
    neg: int
    unlabelled: bool
    """The negatives are only the tuples that were not listed, so some may be true."""
    rare: bool
    writing_bits: float
    """What it takes to write one literal."""
    is_tidy: bool = False
    """The positives form whole lists, which wrong or missing labels would have broken."""

    @classmethod
    def of(cls, language: Language, pos: int, neg: int, unlabelled: bool, is_tidy: bool = False) -> Objective:
        choices = len({mode.predicate for mode in language.modes}) + len(language.head.types)
        rare = unlabelled or pos < RARE * (pos + neg)
        return cls(pos, neg, unlabelled, rare, ARGUMENT_BITS + log2(choices + 1) / 2, is_tidy)

    def on(self, pos: int, neg: int) -> Objective:
        """The same objective for a sample."""
        return replace(self, pos=pos, neg=neg)

    @property
    def literal_bits(self) -> float:
        """The weight of one literal in the score."""
        return self.writing_bits + FITTING_BITS

    def score(self, fit: Fit) -> float:
        return float(self.scores(fit.cost, fit.missed, fit.wrong))

    def scores(self, cost: ArrayLike, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        return self.program_bits(cost, np.add(missed, wrong) == 0) + self.data_bits(missed, wrong)

    def program_bits(self, cost: ArrayLike, is_exact: ArrayLike) -> Floats:
        fitted = np.where(is_exact, np.minimum(cost, MOST_FITTED), cost)
        return np.asarray(np.multiply(cost, self.writing_bits) + FITTING_BITS * fitted)

    def prefers(self, one: Fit, other: Fit) -> bool:
        return self.score(one) < self.score(other) - TIE

    def exact_cost(self, score: float) -> float:
        """The cost of an exact program that has this score."""
        return max(score / self.literal_bits, (score - FITTING_BITS * MOST_FITTED) / self.writing_bits)

    def data_bits(self, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        """What errors cost: the bits that list them, and the surprise that there are any."""
        return self.error_bits(missed, wrong) + self.literal_bits * self._distrust(missed, wrong)

    def error_bits(self, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        """The bits that tell a reader who has the program which examples are positive.

        They are never more than the labels take alone, since the reader can ignore the program.
        """
        missed, wrong = np.asarray(missed, np.float64), np.asarray(wrong, np.float64)
        total = float(self.pos + self.neg)
        if not self.rare:
            return choice_bits(total, np.minimum(missed + wrong, min(self.pos, self.neg)))
        covered = self.pos - missed + wrong
        is_informative = (self.pos - missed) * total >= self.pos * covered
        exceptions = choice_bits(covered, wrong) + choice_bits(total - covered, missed)
        return np.where(is_informative, exceptions, self.label_bits)

    @property
    def label_bits(self) -> float:
        """The bits that tell which examples are positive, with no program."""
        return float(choice_bits(self.pos + self.neg, np.asarray(float(self.pos))))

    def _distrust(self, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        """The price in literals of the rate of wrong labels, whose prior has some of its mass at zero."""
        certain = np.add(missed, np.multiply(wrong, not self.unlabelled))
        per_error = min(MOST_PER_ERROR, (HAND_PICKED / self.pos) ** 2)
        share = np.add(missed, wrong) / self.pos
        for_share = -MOST_DISTRUST * np.expm1(-share / DISTRUSTED_SHARE)
        for_any = FIRST_ERROR / (1 + (self.pos / SLIPS_ABOVE) ** 2) * (certain > 0)
        for_any += MOST_DISTRUST * self.is_tidy * (share > 0)
        return np.asarray(for_any + per_error * np.sqrt(certain) + for_share)

    def lenient_scores(self, cost: ArrayLike, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        """A loss to steer searches by. It ranks no finished program.

        The score is flat where errors are common, so a search that followed it would not get started. Here
        a literal costs only what writes it, and an error never less than that.
        """
        if self.rare:
            return np.asarray(np.multiply(cost, self.writing_bits) + self.error_bits(missed, wrong))
        total, errors = float(self.pos + self.neg), np.add(missed, wrong)
        listed = np.minimum(errors, total / (1 + 2**self.writing_bits))
        unlisted = np.add(cost, errors - listed)
        return np.asarray(choice_bits(total, listed) + self.writing_bits * unlisted + errors / 2)

    def chance_scores(self, cost: ArrayLike, missed: ArrayLike, wrong: ArrayLike) -> Floats:
        """The scores at the least weight of a literal at which random labels still give no program."""
        return np.asarray(np.multiply(cost, self.writing_bits + CHANCE_BITS) + self.error_bits(missed, wrong))

    def errs_often(self, fit: Fit) -> bool:
        """Whether it errs more often than wrong labels would explain."""
        return fit.errors > WRONG_LABELS * self.pos


def choice_bits(total: ArrayLike, chosen: Floats) -> Floats:
    """total * H(chosen / total), which is about log2 C(total, chosen)."""
    total = np.maximum(total, 1)
    share = np.clip(chosen / total, np.finfo(float).tiny, np.nextafter(1, 0))
    bits: Floats = -chosen * np.log2(share) - (total - chosen) * np.log1p(-share) / np.log(2)
    return bits
