"""Runs promising programs in Prolog, on more examples than their search saw, and keeps the best."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ilp.engine.client import FAILED, OK, PROVED, STUCK
from ilp.language.limits import LimitCheck
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Predicate
from ilp.objective.score import WRONG_LABELS
from ilp.program.emit import trial_text
from ilp.program.program import Program
from ilp.search.recursion.guards import Score
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.programs import Draft, to_clauses
from ilp.search.recursion.proofs import ProofGraph
from ilp.search.recursion.signature import Signature
from ilp.task.kind import Kind
from ilp.work.meter import PROLOG_LOOP, PROLOG_PROGRAM, STEP

T = TypeVar("T")

FEW_POSITIVES = 12
"""Among so few, an error is hardly a wrong label."""
FEWEST_ERRORS = 4
"""No program counts as at least so many errors."""


class Tried(NamedTuple):
    clauses: tuple[Clause, ...]
    tabled: bool
    score: Score


class ProgramTester:
    def __init__(
        self, signature: Signature, limits: LimitCheck, pos: Ids, neg: Ids, propose: Callable[[Program], None]
    ) -> None:
        """Each new best is given to `propose`."""
        self.limits, self._propose = limits, propose
        self.signature, self.task, self.pos, self.neg = signature, signature.task, pos, neg
        self.best: Tried | None = None

    @property
    def bound(self) -> float:
        """What a program must cost less than: the best so far, or no program."""
        return (self.best.score if self.best else Score(0, max(FEWEST_ERRORS, len(self.pos)), 0)).cost

    @property
    def chance_of_better(self) -> float:
        """How likely it is that a better program exists, from 0 to about 1."""
        if self.best is None:
            return 1
        (_, errors, spurious), positives = self.best.score, len(self.pos)
        unlisted = 0 if self.best.tabled else spurious / positives
        chance = (errors / positives) ** 2 + unlisted**2
        if errors:  # Among few examples they are more likely the program's than the labels'.
            chance += (FEW_POSITIVES / positives) ** 2
        if chance and not any(clause.is_recursive for clause in self.best.clauses):
            chance += 1 / 2
        return chance

    def allows(self, program: Draft) -> bool:
        """Whether it keeps to the limits on a theory's form."""
        clauses = to_clauses(program)
        return self.limits.within(max_clauses=len(clauses)) and all(map(self.limits.may_grow, clauses))

    def consider(self, proofs: ProofGraph, program: Draft, promised: Score) -> bool:
        """Keep the program if it is the best. Whether more examples might mend what its search missed."""
        problem, clauses = proofs.problem, to_clauses(program)
        recursive = any(clause.is_recursive for clause in clauses)
        if not recursive and not self.signature.wants_plain_rules:
            return False
        if not all(map(self.limits.meets_constraints, clauses)):
            return False
        tabled = recursive and proofs.skeleton.tabled
        text, trial = trial_text(Program.of(self.task.target, clauses, tabled=tabled))
        engine, rows = self.task.background.engine, np.concatenate([self.pos, self.neg])
        self.signature.budget.spend(PROLOG_PROGRAM + STEP * len(rows))
        with engine.program(text) as loaded:
            spurious = self._spurious(problem, loaded, trial)
            if spurious is None:
                return True
            outcomes = self._ask(
                lambda some: engine.prove(loaded, trial, some), rows, lambda found: found == STUCK
            )
        on_pos, on_neg = np.split(outcomes, [len(self.pos)])
        missed, wrong = self.pos[on_pos != PROVED], self.neg[on_neg != FAILED]
        spurious = max(spurious, promised.spurious) if proofs.beyond else spurious
        score = Score.of(promised.size, len(missed), len(wrong), spurious)
        if score.cost < self.bound and STUCK not in outcomes and self._accepts(len(missed), len(wrong)):
            self.best = Tried(clauses, tabled, score)
            kind = Kind.FUNCTION if self.task.neg is None and not spurious else Kind.RELATION
            outputs = problem.head.free
            self._propose(Program.of(self.task.target, clauses, tabled=tabled, kind=kind, outputs=outputs))
        if score.errors and not promised.errors:
            problem.insist(missed, wrong)
        if promised.errors and score.errors > (1 - WRONG_LABELS) * len(self.pos):
            return False
        return score.errors > promised.errors or bool(score.spurious) > bool(promised.spurious)

    def _accepts(self, missed: int, wrong: int) -> bool:
        """The limits on coverage. A recursive clause covers nothing alone, so they hold for the whole."""
        pos = (len(self.pos) - missed) * len(self.task.pos) / len(self.pos)
        neg = wrong and wrong * len(self.task.neg or ()) / len(self.neg)
        return pos > 0 and bool(self.limits.allows_coverage(pos, neg))

    def _ask(self, question: Callable[[Ids], T], rows: Ids, stuck: Callable[[T], Mask]) -> T:
        """Under a small limit, so that a loop costs little; under the full one if that is seen to help."""
        with self.task.background.engine.probing():
            found = question(rows)
        if not stuck(found).any():
            return found
        self.signature.budget.spend(PROLOG_LOOP)
        return found if stuck(question(rows[stuck(found)][[0]])).any() else question(rows)

    def _spurious(self, problem: Specification, program: str, trial: Predicate) -> int | None:
        """The positives' inputs that get an unlisted output. None if asking for all outputs gets stuck."""
        if not problem.head.free:
            return 0
        queries, engine = problem.positive, self.task.background.engine
        inputs = np.array([[min(value) for value in query.inputs] for query in queries], np.int32)
        question = partial(engine.answers, trial, problem.head.bound, program=program)
        answers = self._ask(question, inputs, lambda found: found.status != OK)
        if (answers.status != OK).any():
            return None
        pairs = zip(answers.owner.tolist(), answers.outputs.tolist(), strict=True)
        return len({owner for owner, output in pairs if problem.output(output) not in queries[owner].pos})
