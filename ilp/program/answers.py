"""The answers that a user gave to a run's questions, and the Prolog text that keeps them."""

from typing import NamedTuple

from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, Struct

POSITIVES_ALONE = Predicate("ilp_positives_alone", 0)
"""A fact which says that the negatives are only a few answers, so that the positives are read as without."""


class Answer(NamedTuple):
    goal: Struct
    holds: bool

    def __repr__(self) -> str:
        """The answer as an example in a Prolog file."""
        return f"{'pos' if self.holds else 'neg'}({format_term(self.goal)})."
