"""What the scorers of all kinds of program have in common."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from itertools import count
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import STUCK
from ilp.evaluation.arranging import Arranger, Places
from ilp.evaluation.confusion import Confusion
from ilp.evaluation.counting import Consulted, Proofs, consult
from ilp.evaluation.first_answers import count_computed
from ilp.evaluation.results import ClauseScore, Evaluation
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, Rows
from ilp.logic.terms import Struct
from ilp.phrases import quantity
from ilp.program.emit import emit
from ilp.program.needs import with_hidden_needs
from ilp.program.program import Counts, Program, Reading
from ilp.program.theory import Computed, Theory
from ilp.search.options import Options
from ilp.task.background import Background
from ilp.task.closed_world import ClosedWorld
from ilp.task.task import Task

_UNCOVERED_SHOWN = 10


class Counted(NamedTuple):
    """A theory with its figures and no text yet."""

    theory: Theory
    needs: Sequence[Places]
    """The places that each clause needs bound."""
    context: Background | None
    """What its text is loaded beside."""


@dataclass(frozen=True)
class Scorer(ABC):
    """Measures rules on a task's examples by running their text in Prolog."""

    task: Task
    rules: Program
    most_mistakes: int | None = None

    missed_heading: ClassVar = "Not covered:"

    @abstractmethod
    def counted(self, options: Options) -> Counted:
        """Rules that were just learned, as they will be printed, with what they cover."""

    @abstractmethod
    def evaluation(self, seed: int, world: ClosedWorld | None = None) -> Evaluation:
        """`seed` is for a world that must be sampled."""

    @staticmethod
    @abstractmethod
    def coverage(theory: Theory) -> Iterator[str]:
        """Sentences on what the whole theory proves, and on what was counted as negative."""

    @staticmethod
    @abstractmethod
    def test_figures(cases: Counts, covered: Counts) -> str:
        """How it did on the input's test cases."""

    def _theory(
        self, program: Program, reading: Reading, pos: Proofs, neg: Proofs, proved: Mask, negatives: int
    ) -> Theory:
        return Theory(
            **replace(program, covered_by_clause=tuple(_by_clause(program, pos, neg))).fields(),
            reading=reading,
            examples=Counts(len(self.task.pos), negatives),
            covered=covered_counts(pos, neg),
            uncovered=tuple(self.task.pos.take(np.flatnonzero(~proved)[:_UNCOVERED_SHOWN])),
        )

    def _with_computed(self, theory: Theory, rules: Consulted) -> Theory:
        if not theory.outputs or not theory:
            return theory
        counts = count_computed(rules, self.task.pos.ids, theory.outputs)
        return replace(theory, computed=Computed(*counts, self.task.is_declared_function))

    @contextmanager
    def _arranged(
        self, options: Options, world: ClosedWorld | None
    ) -> Iterator[tuple[Program, Sequence[Places], Consulted]]:
        """The rules in their final order, the places that each needs bound, and their text in Prolog."""
        program, background = self.rules, self.task.background
        needs: Sequence[Places] = [frozenset()] * len(program.clauses)
        if not program.scorer:  # A scorecard lists its own candidates.
            program, needs = Arranger(self.task, program, options, world).arranged()
        program = with_hidden_needs(program, background, background)
        with consult(background.engine, emit(program, background), program.target) as consulted:
            yield program, needs, consulted

    def _consult(self) -> AbstractContextManager[Consulted]:
        return consult(self.task.background.engine, self.rules.text, self.rules.target)

    def _clauses(self, confusion: Callable[[int, Clause], Confusion]) -> tuple[ClauseScore, ...]:
        return tuple(
            ClauseScore(n + 1, clause, confusion(n, clause)) for n, clause in enumerate(self.rules.own)
        )

    def _first(self, wrong: Mask) -> NDArray[np.intp]:
        return np.flatnonzero(wrong)[: self.most_mistakes]

    def _goal(self, row: Ids) -> Struct:
        return Struct(self.rules.target.name, Rows(row[None], self.task.background.symbols)[0])


def covered_counts(pos: Proofs, neg: Proofs) -> Counts:
    return Counts(pos.count(), neg.count(), pos.count(STUCK) + neg.count(STUCK))


def _by_clause(program: Program, pos: Proofs, neg: Proofs) -> Iterator[Counts | None]:
    numbers, listing = count(), program.listing_clauses()
    for clause in program.clauses:
        number = next(numbers) if clause.head.predicate == program.target else None
        if number is None or clause in listing:
            yield None
        else:
            stuck = pos.stuck_in_clause(number) + neg.stuck_in_clause(number)
            yield Counts(pos.of_clause(number), neg.of_clause(number), stuck)


def unsettled_note(count: int) -> tuple[str, ...]:
    said = f"{quantity(count, 'goal')} threw or hit a limit: counted apart as stuck, and never as right."
    return (f"{said} `ilp explain` shows where.",) if count else ()
