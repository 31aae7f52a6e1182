"""What a learner proposes, and the measured program that users get."""

from dataclasses import dataclass, field
from typing import Literal

from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate, Row

Reading = Literal["given negatives", "closed world", "positives only", "function"]


@dataclass(frozen=True)
class Hypothesis:
    """A learner's result, before it is printed and measured."""

    clauses: tuple[Clause, ...]
    """In running order. Clauses for other predicates than the target are its helpers."""
    reading: Reading = "given negatives"
    tabled: bool = False
    """The recursion could loop on cyclic data."""
    notes: tuple[str, ...] = ()
    """For the summary: a limit that cut the search short, or why nothing was learned."""
    model: object = None
    """The learner's own structure, such as a tree or weights."""
    outputs: tuple[int, ...] = ()
    """The places that a function computes, if not just the last."""


@dataclass(frozen=True)
class Counts:
    """Examples that Prolog proved. `stuck` goals threw or hit a limit and are in neither count."""

    pos: int
    neg: int
    stuck: int = 0


@dataclass(frozen=True)
class Theory:
    """Learned rules. `str(theory)` is runnable Prolog; every count comes from running that text."""

    target: Predicate
    """What the text defines: the task's target, unless that is a built-in and had to be renamed."""
    hypothesis: Hypothesis
    text: str
    examples: Counts
    """How many positives and negatives there were."""
    covered: Counts
    covered_by_clause: tuple[Counts | None, ...] = ()
    """Beside `clauses`; None for a helper."""
    uncovered: tuple[Row, ...] = ()
    """The first few positives that are not proved."""
    notes: tuple[str, ...] = ()
    events: tuple[object, ...] = field(default=(), repr=False, compare=False)
    interrupted: bool = False
    """Ctrl-C ended the search."""
    sampled_from: int = 0
    """If the negatives counted are only a sample of the closed world's, how many that has."""
    tested: tuple[Counts, Counts] | None = None
    """As `examples` and `covered`, for the test cases that came with the input."""

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return self.hypothesis.clauses

    def __bool__(self) -> bool:
        return bool(self.clauses)

    def __str__(self) -> str:
        return self.text
