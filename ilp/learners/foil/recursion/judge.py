"""Runs promising programs in Prolog, on more examples than their search saw, and keeps the best."""

from typing import NamedTuple

import numpy as np

from ilp.engine.client import FAILED, OK, PROVED, STUCK
from ilp.learners.foil.recursion.expressions import one
from ilp.learners.foil.recursion.guards import Score
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.programs import Program, to_clauses
from ilp.learners.foil.recursion.signature import Signature
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_predicate
from ilp.logic.rows import Ids


class Found(NamedTuple):
    clauses: tuple[Clause, ...]
    tabled: bool
    score: Score


class Judge:
    def __init__(self, signature: Signature, pos: Ids, neg: Ids) -> None:
        self.signature, self.task, self.pos, self.neg = signature, signature.task, pos, neg
        self.best: Found | None = None

    @property
    def bound(self) -> float:
        """What a program must cost less than: the best so far, or no program."""
        return (self.best.score if self.best else Score(0, len(self.pos), 0)).cost

    def allows(self, program: Program) -> bool:
        clauses, limits = to_clauses(program), self.signature.language.limits
        measures = (
            (len(clauses), limits.max_clauses),
            (max((clause.size - 1 for clause in clauses), default=0), limits.max_body),
            (max((len(clause.variables) for clause in clauses), default=0), limits.max_vars),
        )
        return all(limit is None or measure <= limit for measure, limit in measures)

    def consider(self, problem: Problem, program: Program, promised: Score, tabled: bool) -> bool:
        """Keep the program if it is the best. Whether it does worse than its search promised."""
        clauses = to_clauses(program)
        tabled = tabled and any(clause.is_recursive for clause in clauses)
        directive = [f":- table {format_predicate(self.task.target)}."] if tabled else []
        engine = self.task.background.engine
        self.signature.budget.spend(40_000 + 600 * (len(self.pos) + len(self.neg)))
        with engine.program("\n".join([*directive, *map(format_clause, clauses), ""])) as loaded:
            spurious = self._spurious(problem, loaded)
            if spurious is None:
                return True
            outcomes = engine.prove(loaded, self.task.target, np.concatenate([self.pos, self.neg]))
        on_pos, on_neg = np.split(outcomes, [len(self.pos)])
        missed, wrong = self.pos[on_pos != PROVED], self.neg[on_neg != FAILED]
        score = Score(promised.size, len(missed) + len(wrong), spurious)
        if score.cost < self.bound and STUCK not in outcomes:
            self.best = Found(clauses, tabled, score)
        if score.errors and not promised.errors:
            problem.insist(missed[:2], wrong[:2])
        return score.errors > promised.errors or bool(spurious) > bool(promised.spurious)

    def _spurious(self, problem: Problem, program: str) -> int | None:
        """The positives' inputs that get an unlisted output. None if asking for all outputs gets stuck."""
        if problem.head.output is None:
            return 0
        queries = problem.positive
        inputs = np.array([[min(value) for value in query.inputs] for query in queries], np.int32)
        answers = self.task.background.engine.answers(self.task.target, problem.head.places, inputs, program)
        if (answers.status != OK).any():
            return None
        pairs = zip(answers.owner.tolist(), answers.outputs[:, 0].tolist(), strict=True)
        return len({owner for owner, output in pairs if one(output) not in queries[owner].pos})
