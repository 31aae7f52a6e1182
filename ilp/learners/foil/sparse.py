"""Brings in the programs of `recursion`, for examples too sparse to show a recursion by lookup."""

from dataclasses import replace

import numpy as np

from ilp.learners.events import Run
from ilp.learners.foil.description import Fit, clause_cost
from ilp.learners.foil.directions import forwards
from ilp.learners.foil.judge import Judge, Verdict
from ilp.learners.foil.pool import Found
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.window import Window
from ilp.logic.terms import Struct
from ilp.task.bias import Mode

OUTPUT = 2
"""About what it costs, in literals, to name one example's output."""


class Sparse:
    def __init__(self, problem: Problem, judge: Judge, run: Run) -> None:
        self._problem, self._judge, self._run = problem, judge, run
        self._language = problem.language
        examples = problem.task.pos.take(slice(20))
        self.has_structure = any(isinstance(term, Struct | tuple) for row in examples for term in row)
        self.found: Verdict | None = None
        self._wanted = not problem.given and (problem.language.recursion or self.has_structure)
        self._computes = False

    def attempt(self, window: Window) -> Verdict | None:
        """Only the first call searches."""
        if not self._wanted:
            return None
        from ilp.learners.foil.recursion import induce

        self._wanted = False
        program = induce(self._problem.task, self._language, self._problem.options, self._run)
        if program is None:
            return None
        fit = self._judge.run(program.clauses, program.tabled, self._judge.trial_examples(window))
        if fit is None:
            return None
        if isinstance(program.model, Mode):
            self._language, self._computes = (
                replace(self._language, head=program.model),
                "-" in program.model.markers,
            )
        theory = tuple(
            Found(clause, np.empty(0, np.uint64), clause_cost(clause)) for clause in program.clauses
        )
        self.found = Verdict(theory, fit, program.tabled)
        return self.found

    def settles(self, best: Verdict) -> bool:
        """A recursion that computes most examples' outputs exactly is no accident, and has no rival."""
        if (
            best is not self.found
            or not self._computes
            or not any(each.is_recursive for each in best.clauses)
        ):
            return False
        return best.fit.exact or (self.has_structure and best.fit.missed < self._problem.pos / 3)

    def handicapped(self, verdict: Verdict) -> Fit:
        """Beside a program that computes outputs, one that only tells labels apart explains far less."""
        if not self._computes or self.found is None or verdict is self.found:
            return verdict.fit
        if self._problem.world and self.found.fit.wrong and not self.has_structure:
            return verdict.fit  # A closed world of plain values has already put the outputs to the test.
        computes = all(forwards(clause, self._language) for clause in verdict.clauses)
        unexplained = 0 if computes else min(self._problem.pos, 20)
        return replace(verdict.fit, cost=verdict.fit.cost + OUTPUT * unexplained)
