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
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var, variables
from ilp.task.bias import Mode

OUTPUT = 2
"""About what it costs, in literals, to name one example's output."""


class Sparse:
    def __init__(self, problem: Problem, judge: Judge, run: Run) -> None:
        self._problem, self._judge, self._run = problem, judge, run
        self._language = problem.language
        terms = [term for row in problem.task.pos.take(slice(20)) for term in row]
        structured = any(isinstance(term, Struct | tuple) for term in terms)
        has_rules = not all(problem.relations.is_table(mode.predicate) for mode in problem.language.modes)
        self.goes_first = structured or (has_rules and all(isinstance(term, int) for term in terms))
        """The examples are of endless kinds, terms or computed numbers, so their table is never complete."""
        self.found: Verdict | None = None
        self._wanted = not problem.given and (problem.language.recursion or structured)
        self._explains = False

    def attempt(self, window: Window) -> Verdict | None:
        """Only the first call searches."""
        if not self._wanted:
            return None
        from ilp.learners.foil.recursion import induce

        self._wanted = False
        program = induce(self._problem.task, self._language, self._problem.options, self._run)
        if program is None:
            return None
        examples, mode = self._judge.trial_examples(window), program.model
        outputs = (
            tuple(p for p, marker in enumerate(mode.markers) if marker == "-")
            if isinstance(mode, Mode)
            else ()
        )
        computes = any(map(self._computes, program.clauses))
        fit = self._judge.run(program.clauses, program.tabled, examples)
        # A function of a few inputs says nothing about other inputs, so their world cannot be closed.
        as_function = program.reading == "function" and computes and (fit is None or fit.wrong > 0)
        if as_function:
            fit = self._judge.run(program.clauses, program.tabled, Window(examples.pos, examples.neg[:0]))
        if fit is None:
            return None
        if outputs and isinstance(mode, Mode):
            self._language = replace(self._language, head=mode)
            # Over tables alone, a closed world has already put the outputs to the test.
            self._explains = computes or not (self._problem.world and fit.wrong)
        theory = tuple(Found(each, np.empty(0, np.uint64), clause_cost(each)) for each in program.clauses)
        self.found = Verdict(theory, fit, program.tabled, outputs if as_function else ())
        return self.found

    def _computes(self, clause: Clause) -> bool:
        """Whether it takes terms apart, builds them, or calls a rule."""
        args = (arg for goal in (clause.head, *clause.body) for arg in goal.args)
        has_pattern = any(not isinstance(arg, Var) and any(variables(arg)) for arg in args)
        return has_pattern or not all(map(self._problem.relations.is_table, clause.calls))

    def settles(self, best: Verdict) -> bool:
        """A recursion that computes most examples' outputs exactly is no accident, and has no rival."""
        if (
            best is not self.found
            or not self._explains
            or not any(each.is_recursive for each in best.clauses)
        ):
            return False
        return best.fit.exact or (self.goes_first and best.fit.missed < self._problem.pos / 3)

    def handicapped(self, verdict: Verdict) -> Fit:
        """Beside a program that computes outputs, one that only tells labels apart explains far less."""
        if not self._explains or verdict is self.found:
            return verdict.fit
        computes = all(forwards(clause, self._language) for clause in verdict.clauses)
        unexplained = 0 if computes else min(self._problem.pos, 20)
        return replace(verdict.fit, cost=verdict.fit.cost + OUTPUT * unexplained)
