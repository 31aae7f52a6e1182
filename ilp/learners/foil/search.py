"""The default search: rounds of ever wider beam search, each checked on all the examples, while they pay."""

from __future__ import annotations

import os, sys, time
from dataclasses import replace
from math import inf

import numpy as np

from ilp.learners.events import Progress, Run
from ilp.learners.foil import recursion
from ilp.learners.foil.description import Fit, clause_cost
from ilp.learners.foil.directions import forwards
from ilp.learners.foil.effort import ROUNDS, SECOND, Effort, Meter
from ilp.learners.foil.evidence import FIRST_WINDOW, Evidence, distinct
from ilp.learners.foil.judge import Judge, Verdict
from ilp.learners.foil.pool import Found
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.refinement import Refiners
from ilp.learners.foil.round import Workspace
from ilp.learners.foil.selection import fit_of
from ilp.learners.foil.window import Window
from ilp.logic.terms import Struct

PATIENCE = 3 * SECOND
"""Work without improvement after which an inexact theory is accepted."""
SECOND_LOOK = 0.03 * SECOND
"""Work for each literal of an exact theory, spent on finding a smaller one."""
UNCOMPUTED = 2
"""In literals for each positive: about the cost of naming its output."""
MOST_IDLE_ROUNDS = 3
MOST_REDRAWS = 10
COUNTEREXAMPLES = 100
LARGEST_WINDOW = 12_000
DEBUG = os.environ.get("ILP_DEBUG")


class Search:
    def __init__(self, problem: Problem, run: Run) -> None:
        self._problem, self._run, self._meter = problem, run, Meter(run)
        self._evidence = Evidence(problem)
        self._judge = Judge(problem, self._evidence)
        self._refiners = Refiners(problem, self._meter)
        self.best = Verdict((), Fit(0, self._evidence.code.pos, 0))
        self._induced = self._computed = False
        self._first_round = inf
        self._redraws = 0
        self._open(self._evidence.window(FIRST_WINDOW), [])

    def search(self) -> Verdict:
        meter = self._meter
        if _has_structure(self._problem):
            self._induce()
        idle = 0
        for number, effort in enumerate(ROUNDS):
            self._run.emit(Progress(f"Round {number + 1}: a beam of {effort.width}"))
            before, spent = self.best.fit, meter.spent
            self._round(effort)
            idle = 0 if self._gained(before) else idle + 1
            if not self.best.fit.exact or len(self.best.theory) > 1:
                self._induce()
            if meter.limit == inf:
                meter.limit = meter.spent + self._patience()
            if meter.over or idle == MOST_IDLE_ROUNDS or (self.best.fit.exact and self.best.fit.cost < 3.5):
                break
            if 20 * (self.best.fit.missed + self.best.fit.wrong) > self._evidence.code.pos:
                self._enlarge(meter.spent - spent)
        return self.best

    def _patience(self) -> float:
        """The work that may pass without improvement, which depends on how much there is to win."""
        fit, code = self.best.fit, self._evidence.code
        if fit.exact:
            # The less a theory compresses its examples, the likelier that a smaller one exists.
            doubt = min(1, 3 * code.literal_bits * fit.cost / max(1, float(code.error_bits(code.pos, 0))))
            return max(self._meter.spent / 3, SECOND_LOOK * doubt * min(fit.cost - 5, 30))
        at_stake = code.price_of_exactness(fit) - fit.cost
        self._first_round = min(self._first_round, self._meter.spent or inf)
        return max(self._meter.spent / 2, min(PATIENCE, 12 * self._first_round) * min(1, at_stake / 20))

    def _round(self, effort: Effort) -> None:
        """Search the window; while its theory fails on examples outside it, bring some of those in."""
        resume = False
        while True:
            window, t0 = self.workspace.window, time.process_time()
            theories = self.workspace.search(effort, resume)
            verdict = self._judge.choose([*theories, self._plain_best()], self._spare(theories[0]), window)
            missed, wrong = self._evidence.errors([each.clause for each in theories[0]])
            inside = fit_of(theories[0], window)
            fresh = self._with(missed, wrong)
            believed = 20 * (inside.missed + inside.wrong) <= len(window.pos) or self._evidence.implicit
            if verdict.fit.exact and not verdict.tabled:
                errors = self._evidence.errors(verdict.clauses)
                verdict = replace(verdict, fit=Fit(verdict.fit.cost, *map(len, errors)))
            self._consider(verdict)
            if DEBUG:
                print(
                    f"# {effort.width}/{effort.reach.depth} window {len(window.pos)}+{len(window.neg)} work {self._meter.spent / SECOND:.2f} cpu {time.process_time() - t0:.2f} in {inside} other {fit_of(theories[1], window)} all {verdict.fit} pool {len(list(self.workspace.pool))}",
                    file=sys.stderr,
                )
                if DEBUG == "2":
                    from ilp.logic.printer import format_clause

                    for each in theories[0]:
                        print(
                            "     ",
                            format_clause(each.clause, 300),
                            window.counts(each.cover),
                            file=sys.stderr,
                        )
            if verdict.fit.exact or len(fresh) == len(window) or not believed or self._meter.over:
                return
            if self._redraws >= (MOST_REDRAWS if inside.exact else 2):
                return
            self._redraws, resume = self._redraws + 1, True
            self._open(fresh, theories[0])

    def _with(self, missed: np.ndarray, wrong: np.ndarray) -> Window:
        window, some = self.workspace.window, self._evidence.some
        pos = distinct(window.pos, some(missed, COUNTEREXAMPLES))
        return Window(pos, distinct(window.neg, some(wrong, COUNTEREXAMPLES)))

    def _enlarge(self, round_work: float) -> None:
        """Noise is best seen through with more examples: take as many as a round can afford."""
        size = len(self.workspace.window)
        wanted = min(LARGEST_WINDOW, int(size * max(1, 2 * SECOND / round_work)))
        if wanted > 1.5 * size and size < len(self._evidence.sample) and not self._evidence.implicit:
            self._open(self._evidence.window(wanted), self._plain_best())

    def _open(self, window: Window, known: list[Found]) -> None:
        self.workspace = Workspace(self._problem, self._refiners, window, self._meter, known)

    def _spare(self, theory: list[Found]) -> list[Found]:
        """Clauses that the window did not choose, but that all the examples might."""
        window, usable = self.workspace.window, self.workspace.usable()
        if any(each.clause.is_recursive for each in theory):
            plain = [e for e in usable if not e.clause.is_recursive and not window.counts(e.cover)[1]]
            return [self.workspace.pruned(each) for each in sorted(plain, key=lambda each: each.cost)[:4]]
        return []

    def _plain_best(self) -> list[Found]:
        """The best theory's clauses, unless they came from `_induce` and have no cover to go by."""
        return [each for each in self.best.theory if len(each.cover)]

    def _induce(self) -> None:
        """Once, try recursion that the examples are too sparse to show by lookup."""
        problem = self._problem
        if self._induced or problem.given or not (problem.language.recursion or _has_structure(problem)):
            return
        self._induced = True
        found = recursion.induce(problem.task, problem.language, problem.options, self._run)
        if found and (
            fit := self._judge.run(
                found.clauses, found.tabled, self._judge.trial_examples(self.workspace.window)
            )
        ):
            theory = tuple(
                Found(clause, np.empty(0, np.uint64), clause_cost(clause)) for clause in found.clauses
            )
            self._computed = "-" in problem.language.head.markers
            self._consider(Verdict(theory, fit, found.tabled))

    def _consider(self, verdict: Verdict) -> None:
        must = self._problem.given and not self.best.theory
        if must or self._evidence.code.better(self._handicapped(verdict), self._handicapped(self.best)):
            before, self.best = self.best.fit, verdict
            if self._gained(before):
                self._meter.limit = self._meter.spent + self._patience()

    def _handicapped(self, verdict: Verdict) -> Fit:
        """A program that computes each output explains far more than one that only tells labels apart."""
        language = self._problem.language
        if not self._computed or (verdict.theory and not len(verdict.theory[0].cover)):
            return verdict.fit
        if all(forwards(clause, language) for clause in verdict.clauses):
            return replace(verdict.fit, cost=verdict.fit.cost + UNCOMPUTED * verdict.tabled)
        return replace(verdict.fit, cost=verdict.fit.cost + UNCOMPUTED * min(self._problem.pos, 20))

    def _gained(self, before: Fit) -> bool:
        """Whether the best theory is better by more than chance would make it."""
        now, code = self.best.fit, self._evidence.code
        if now.exact:
            return not before.exact or now.cost < before.cost - 0.5
        return code.bits(now) < 0.98 * code.bits(before) - 2


def _has_structure(problem: Problem) -> bool:
    return any(isinstance(term, Struct | tuple) for row in problem.task.pos.take(slice(20)) for term in row)
