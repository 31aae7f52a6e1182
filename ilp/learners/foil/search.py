"""The default search: rounds of ever wider beam search, each checked on all the examples, while they pay."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ilp.learners.events import Progress, Run
from ilp.learners.foil.description import Fit
from ilp.learners.foil.effort import ROUNDS, SECOND, Effort, Meter
from ilp.learners.foil.evidence import FIRST_WINDOW, Evidence
from ilp.learners.foil.judge import Judge, Verdict
from ilp.learners.foil.pool import Found
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.refinement import Refiners
from ilp.learners.foil.selection import fit_of
from ilp.learners.foil.sparse import Sparse
from ilp.learners.foil.stopping import Stopping
from ilp.learners.foil.window import Window
from ilp.learners.foil.workspace import Workspace

MOST_REDRAWS = 10
MOST_BANS = 3
LARGEST_WINDOW = 12_000
ROUND_WORK = 2 * SECOND
"""What one round on a noisy task may cost, which decides how many examples it gets."""


class Search:
    def __init__(self, problem: Problem, run: Run) -> None:
        self._problem, self._run, self._meter = problem, run, Meter(run)
        self._evidence = Evidence(problem)
        self._judge = Judge(problem, self._evidence)
        self._sparse = Sparse(problem, self._judge, run)
        self._stopping = Stopping(self._meter)
        self._refiners = Refiners(problem, self._meter)
        self._redraws = 0
        self.best = Verdict((), Fit(0, self._evidence.code.pos, 0))
        self._open(self._evidence.window(FIRST_WINDOW), [])

    def search(self) -> Verdict:
        if self._sparse.goes_first:
            self._consider(self._sparse.attempt(self.workspace.window))
            if self._sparse.settles(self.best):
                return self.best
        for number, effort in enumerate(ROUNDS, 1):
            examples = len(self.workspace.window)
            self._run.emit(Progress(f"Round {number}: a beam of {effort.width} on {examples:,} examples"))
            spent = self._meter.spent
            self._round(effort)
            if not self.best.fit.exact or (len(self.best.theory) > 1 and not self.best.tabled):
                self._consider(self._sparse.attempt(self.workspace.window))
            if self._stopping.after_round(self.best.fit, self._evidence.code) or self._sparse.settles(
                self.best
            ):
                break
            if not _few_errors(self.best.fit, self._evidence.code.pos):
                self._enlarge(self._meter.spent - spent)
        return self.best

    def _round(self, effort: Effort) -> None:
        """Search the window; while its theory fails on examples outside it, bring some of those in."""
        resume = False
        while True:
            window = self.workspace.window
            theories = self.workspace.search(effort, resume)
            leading, inside = theories[0], fit_of(theories[0], window)
            recursive = any(each.clause.is_recursive for each in leading)
            spare = self.workspace.bases() if recursive else []
            verdict = self._judge.choose([*theories, self._searched_best()], spare, window)
            wider = self._evidence.with_errors(window, [each.clause for each in leading])
            self._consider(self._judge.confirmed(verdict))
            if self.best.fit.exact or self._run.over:
                return
            if recursive and self._lookups_mislead(inside, verdict):
                self._problem.language = replace(self._problem.language, recursion=False)
                self._refiners, resume = Refiners(self._problem, self._meter), False
                self._stopping = Stopping(self._meter)
                self._open(window, [])
                continue
            if self._meter.over:
                return
            # Gathering the errors of a theory that is far from exact would only gather the noise.
            trusted = _few_errors(inside, len(window.pos)) or self._evidence.implicit
            if (
                len(wider) == len(window)
                or not trusted
                or self._redraws >= (MOST_REDRAWS if inside.exact else 2)
            ):
                return
            self._redraws, resume = self._redraws + 1, True
            self._open(wider, leading)

    def _lookups_mislead(self, promised: Fit, verdict: Verdict) -> bool:
        """Recursive clauses look good on a transitive relation, say, yet prove nothing when they are run."""
        if not self._problem.language.recursion:
            return False
        if promised.exact:
            return len(self._problem.banned) >= MOST_BANS
        errors_then = (promised.missed + promised.wrong) / len(self.workspace.window.pos)
        errors_now = (verdict.fit.missed + verdict.fit.wrong) / self._evidence.code.pos
        return not verdict.tabled or errors_now > 1.5 * errors_then + 0.05

    def _enlarge(self, round_work: float) -> None:
        """Noise is best seen through with more examples: take as many as a round can afford."""
        size, evidence = len(self.workspace.window), self._evidence
        wanted = min(LARGEST_WINDOW, int(size * ROUND_WORK / max(1, round_work)))
        if wanted > 1.5 * size and size < len(evidence.sample) and not evidence.implicit:
            self._open(evidence.window(wanted), self._searched_best())

    def _open(self, window: Window, known: Sequence[Found]) -> None:
        self.workspace = Workspace(self._problem, self._refiners, window, self._meter, known)

    def _searched_best(self) -> Sequence[Found]:
        return () if self.best is self._sparse.found else self.best.theory

    def _consider(self, verdict: Verdict | None) -> None:
        if verdict is None:
            return
        code, handicapped = self._evidence.code, self._sparse.handicapped
        if (self._problem.given and not self.best.theory) or code.better(
            handicapped(verdict), handicapped(self.best)
        ):
            self._stopping.improved(self.best.fit, verdict.fit, code)
            self.best = verdict


def _few_errors(fit: Fit, positives: int) -> bool:
    return 20 * (fit.missed + fit.wrong) <= positives
