"""Runs promising programs in Prolog, on more examples than their search saw, and keeps the best."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np

from ilp.engine.client import FAILED, OK, PROVED, STUCK
from ilp.language.limits import LimitCheck
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Predicate
from ilp.objective.score import WRONG_LABELS, Objective
from ilp.program.emit import trial_text
from ilp.program.program import Program
from ilp.search.recursion.guards import Trial
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.programs import Draft, to_clauses
from ilp.search.recursion.proofs import ProofGraph
from ilp.search.recursion.signature import Signature
from ilp.search.standings import Standings
from ilp.task.kind import Kind
from ilp.work.meter import PROLOG_LOOP, PROLOG_PROGRAM, STEP

T = TypeVar("T")

OVERCOUNT = 1.3
"""A draft counts a whole literal for each pattern and constant, so it may be this much above its price."""


class Tried(NamedTuple):
    clauses: tuple[Clause, ...]
    tabled: bool
    trial: Trial


class ProgramTester:
    def __init__(
        self,
        signature: Signature,
        standings: Standings,
        limits: LimitCheck,
        pos: Ids,
        neg: Ids,
        propose: Callable[[Program], None],
    ) -> None:
        """Each new best is given to `propose`."""
        self.limits, self._propose = limits, propose
        self.signature, self.task, self.pos, self.neg = signature, signature.task, pos, neg
        self._standings = standings
        self.objective = self.objective_for(len(pos))
        self.best: Tried | None = None

    def objective_for(self, positives: int) -> Objective:
        """The objective on so many positives. Each has wrong outputs to be told from, listed or not."""
        return replace(self._standings.objective, pos=positives, neg=positives, unlabelled=False, rare=False)

    @property
    def bound(self) -> float:
        """What a program must cost less than: the best of any search so far, or no program."""
        own = self.best.trial if self.best else Trial.of(0, len(self.pos), 0, 0)
        return min(own.cost(self.objective), OVERCOUNT * self._standings.ceiling)

    def allows(self, program: Draft) -> bool:
        """Whether it keeps to the limits on a theory's form."""
        clauses = to_clauses(program)
        return self.limits.within(max_clauses=len(clauses)) and all(map(self.limits.may_grow, clauses))

    def consider(self, proofs: ProofGraph, program: Draft, promised: Trial) -> bool:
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
        tested = Trial.of(promised.fit.cost, len(missed), len(wrong), spurious)
        if (
            tested.cost(self.objective) < self.bound
            and STUCK not in outcomes
            and self._accepts(len(missed), len(wrong))
        ):
            self.best = Tried(clauses, tabled, tested)
            kind = Kind.FUNCTION if self.task.neg is None and not spurious else Kind.RELATION
            outputs = problem.head.free
            self._propose(Program.of(self.task.target, clauses, tabled=tabled, kind=kind, outputs=outputs))
        if tested.fit.errors and not promised.fit.errors:
            proofs.urgent = problem.smallest(missed, wrong)
        if promised.fit.errors and tested.fit.errors > (1 - WRONG_LABELS) * len(self.pos):
            return False
        return tested.fit.errors > promised.fit.errors or bool(tested.spurious) > bool(promised.spurious)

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
