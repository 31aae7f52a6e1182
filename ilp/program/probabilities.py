"""The probabilities that a classifier gives: from its scores, or else from the rows that each clause met."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.clauses import Clause
from ilp.logic.printer import plain_text
from ilp.logic.rows import Floats
from ilp.logic.terms import Term
from ilp.program.program import Program

DIGITS = 6


def probability_heading(label: Term) -> str:
    return f"probability_{plain_text(label)}"


def has_probabilities(program: Program) -> bool:
    return bool(program.scorer or program.classes_met)


def check_probabilities(program: Program) -> None:
    if program.regression:
        raise InputError("these rules predict a number, not a class: leave out --probabilities", program.file)
    if not has_probabilities(program):
        message = (
            "these rules have no training counts to give probabilities from, as they were written or "
            "edited by hand: learn them again, or leave out --probabilities"
        )
        raise InputError(message, program.file)


def shares_met(program: Program, clause: Clause | None, answer: Term | None) -> dict[Term, float]:
    """The classes' shares of the training rows that got that answer from that clause. Of none, equal."""
    classes = list(dict.fromkeys(label for counts in program.classes_met.values() for label in counts))
    counts = Counter(program.classes_met.get((clause, answer), {}) if clause and answer is not None else {})
    return dict(
        zip(classes, smoothed_shares(np.array([[counts[n] for n in classes]]))[0].tolist(), strict=True)
    )


def smoothed_shares(counts: NDArray[np.number]) -> Floats:
    """Rows by classes. One more example, shared equally, keeps a few from giving certainty."""
    return np.asarray((counts + 1 / counts.shape[1]) / (counts.sum(axis=1, keepdims=True) + 1))
