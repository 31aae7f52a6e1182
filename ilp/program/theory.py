"""A program with the record of the run that learned it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from ilp.logic.terms import Predicate, Row, Term
from ilp.program.answers import Answer
from ilp.program.changes import Change
from ilp.program.program import Counts, Reading
from ilp.program.regression import Errors
from ilp.program.retelling import ScorecardRow
from ilp.program.rules import Rules
from ilp.prose.sentences import Sentence


@dataclass(frozen=True)
class Computed:
    """What rules answer for the positives' inputs, with their outputs unbound."""

    inputs: int
    right: int
    """The inputs that get an example's output first, then no wrong one, and whose call ends."""
    is_demanded: bool
    """The user declared a function."""


@dataclass(frozen=True, kw_only=True, repr=False)
class Theory(Rules):
    """What `ilp.learn` gives. Every count comes from Prolog running the text."""

    reading: Reading
    examples: Counts
    """How many positives and negatives there were."""
    covered: Counts
    uncovered: tuple[Row, ...] = ()
    """The first few positives that are not proved."""
    class_sizes: Mapping[Term, int] = field(default_factory=dict, compare=False)
    """Of a classifier, the training rows of each class."""
    sampled_from: int = 0
    """If the negatives counted are only a sample of the closed world's, how many that has."""
    tested: tuple[Counts, Counts] | None = None
    """As `examples` and `covered`, for the test cases that came with the input."""
    computed: Computed | None = None
    """If it has `outputs`."""
    sentences: tuple[Sentence | None, ...] = field(default=(), compare=False)
    """Beside `clauses`, what each says in English; None for a helper that has no sentence."""
    scorecard: tuple[ScorecardRow, ...] = field(default=(), compare=False)
    """Its conditions and their points, if it adds up any."""
    errors: tuple[Errors, Errors] | None = None
    """Of a regression on the training examples, and of its constant."""
    events: tuple[object, ...] = field(default=(), compare=False)
    answers: tuple[Answer, ...] = ()
    """The examples that an oracle added, in order. The counts include them."""
    changes: tuple[Change, ...] = ()
    """What a revision did to the user's rules, in order."""
    interrupted: bool = False
    """Ctrl-C ended the search."""

    def with_clause_counts(self, counts: Sequence[Counts]) -> Self:
        """With other counts for the target's clauses, which are given in their order."""
        own = iter(counts)
        new = [next(own) if clause.head.predicate == self.target else None for clause in self.clauses]
        pairs = zip(self.covered_by_clause, new, strict=True)
        return replace(self, covered_by_clause=tuple(None if old is None else each for old, each in pairs))

    @property
    def is_exact(self) -> bool:
        if self.errors:
            return not self.errors[0].mae
        if self.computed and self.computed.is_demanded and self.computed.right < self.computed.inputs:
            return False
        return bool(self) and self.covered == Counts(self.examples.pos, 0)


@dataclass(frozen=True, kw_only=True, repr=False)
class JointTheory(Rules):
    """What `ilp.learn_several` gives: the theories of several targets as one program."""

    theories: Mapping[Predicate, Theory]
    """By target. One is false if nothing was learned."""
    facts: tuple[Predicate, ...]
    """The targets that stay as facts. They have no theory."""
