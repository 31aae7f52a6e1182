"""Estimates for unseen examples: from held-out answers, or else from the length of the rules."""

from dataclasses import dataclass
from math import log
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Ids
from ilp.objective.score import choice_bits
from ilp.program.estimate import Estimate

_CANDIDATE_RATES = 1000

WIDEST_MARGIN = 0.1
"""A validated accuracy that is less certain than this rests on too few examples."""


@dataclass(frozen=True)
class Optimism:
    """How much more some rules erred when held out than in training, and so what others can expect.

    All errors are shares of the examples' whole weight.
    """

    gap: float
    cost: float
    """Of those rules, in literals."""
    examples: int

    def expected(self, errors: float, cost: float) -> float:
        """The errors on unseen examples of rules that have these in training.

        A literal fits by chance what one of the validated rules did, and any beyond their length one example.
        """
        within = min(1, cost / self.cost) if self.cost else 0
        return errors + self.gap * within + max(0, cost - self.cost) / self.examples


def by_validation(classes: Ids, answers: Ids, stands_for: Floats) -> Estimate:
    """Each example was answered by rules that were learned without it."""
    counts, sizes = np.bincount(classes), np.bincount(classes, stands_for)
    right = np.bincount(classes, stands_for * (answers == classes))
    counts, sizes, right = counts[counts > 0], sizes[counts > 0], right[counts > 0]
    recalls = right / sizes
    cautious = (recalls * counts + 2) / (counts + 4)  # Agresti and Coull: no interval is empty.
    margin = 2 * float(np.sqrt((cautious * (1 - cautious) / (counts + 4)).sum())) / len(counts)
    return _estimate("validation", sizes, recalls, margin > WIDEST_MARGIN, margin)


def by_length(
    sizes: NDArray[np.number],
    right: NDArray[np.number],
    bits: float,
    stand_for: NDArray[np.number] | None = None,
) -> Estimate:
    """An estimate from each class's examples, and those that rules of so many bits get right.

    By Occam's bound, a class of n with a true recall r shows a recall s only if n KL(s, r) <= bits ln 2.
    If the examples are a sample, each class's `stand_for` so many.
    """
    totals = (sizes if stand_for is None else stand_for)[sizes > 0]
    sizes, right = sizes[sizes > 0], right[sizes > 0]
    seen = np.asarray(right / sizes, np.float64)[:, None]
    rates = np.arange(1, _CANDIDATE_RATES) / _CANDIDATE_RATES
    cross_entropy = -seen * np.log(rates) - (1 - seen) * np.log1p(-rates)
    divergence = cross_entropy - log(2) * choice_bits(1, seen)
    is_possible = (sizes[:, None] * divergence <= bits * log(2)) | (rates >= seen)
    floors = np.minimum(seen[:, 0], rates[is_possible.argmax(axis=1)])
    bits_of_labels = -float(sizes @ np.log2(sizes / sizes.sum()))
    return _estimate("length", totals, floors, bits >= bits_of_labels)


def _estimate(
    method: Literal["validation", "length"],
    sizes: NDArray[np.number],
    recalls: Floats,
    is_too_few: bool,
    margin: float = 0,
) -> Estimate:
    shares = sizes / sizes.sum()
    return Estimate(
        method,
        float(shares @ recalls),
        float(recalls.mean()),
        float(shares.max()),
        len(sizes),
        is_too_few,
        margin,
    )
