"""Runs promising programs in Prolog, on more examples than their search saw, and keeps the best."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ilp.engine.client import FAILED, OK, PROVED, STUCK
from ilp.learners.foil.recursion.guards import Score
from ilp.learners.foil.recursion.problem import Specification
from ilp.learners.foil.recursion.programs import Draft, to_clauses
from ilp.learners.foil.recursion.proofs import ProofGraph
from ilp.learners.foil.recursion.signature import Signature
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Predicate
from ilp.program.emit import trial_text
from ilp.program.program import Program
from ilp.search import tuning
from ilp.search.limits import LimitCheck

T = TypeVar("T")


class Tried(NamedTuple):
    clauses: tuple[Clause, ...]
    tabled: bool
    score: Score
    outputs: tuple[int, ...]


class ProgramTester:
    def __init__(self, signature: Signature, limits: LimitCheck, pos: Ids, neg: Ids) -> None:
        self.limits = limits
        self.signature, self.task, self.pos, self.neg = signature, signature.task, pos, neg
        self.best: Tried | None = None

    @property
    def bound(self) -> float:
        """What a program must cost less than: the best so far, or no program."""
        return (self.best.score if self.best else Score(0, max(tuning.SPARE, len(self.pos)), 0)).cost

    @property
    def chance_of_better(self) -> float:
        """How likely it is that a better program exists, from 0 to about 1."""
        if self.best is None:
            return 1
        (_, errors, spurious), positives = self.best.score, len(self.pos)
        unlisted = 0 if self.best.tabled else spurious / positives
        chance = (errors / positives) ** 2 + unlisted**2
        if errors:  # Among few examples they are more likely the program's than the labels'.
            chance += (tuning.FEWEST_EXAMPLES / positives) ** 2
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
        self.signature.budget.spend(tuning.PROLOG_PROGRAM + tuning.STEP * len(rows))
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
            self.best = Tried(clauses, tabled, score, problem.head.free)
        if score.errors and not promised.errors:
            problem.insist(missed[:2], wrong[:2])
        if promised.errors and score.errors > (1 - tuning.WRONG_LABELS) * len(self.pos):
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
        self.signature.budget.spend(tuning.PROLOG_LOOP)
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
