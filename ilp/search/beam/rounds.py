"""Rounds of ever wider beam search, each checked on all the examples."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import cycle

from ilp.language.prices import CHEAPEST_NESTING
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.refiner import Refiner
from ilp.objective.score import NEARLY_EXACT, Fit
from ilp.relations.window import LARGEST_WINDOW, Window
from ilp.search.beam.covering import Workspace
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.refiners import Refiners
from ilp.search.selection import fit_of
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.events import Progress, Run, share_of_time
from ilp.work.meter import SECOND, Meter

ROUNDS = ((2, 0), (8, 0), (8, 1), (32, 1), (16, 2), (64, 2), (32, 3), (128, 3), (64, 4), (256, 4), (1024, 4))
"""The width and the reach of each. Cheap rounds solve most tasks; each costs a few times the last."""
STRICTNESS = (1.5, 3, 1)
"""The positives that a negative cancels, in one round after another, so that the pool gets a variety."""
FIRST_ROUND = 15 * SECOND
LATER_ROUND = 1.5 * SECOND
"""The most work for a round. A later one may also take as much as all those before it."""
MOST_REDRAWS = 10
NOISY_REDRAWS = 2
"""Times that counterexamples are added, for a theory that is exact on its window and for one that is not."""
MOST_BANNED = 3
"""Recursive clauses that may fail in Prolog before looking calls up is given up."""

MISLED_BY = 1.5
"""Lookups mislead if a run has so many times the errors that they promised."""
LEAST_GROWTH = 1.5
"""A window is enlarged by at least this factor, or not at all."""


class BeamSearch:
    def __init__(self, problem: Problem, standings: Standings) -> None:
        self._problem, self._standings = problem, standings
        self._judge, self._evidence = standings.judge, standings.judge.evidence
        self._redraws = 0
        self._own_best: Verdict | None = None
        self.workspace: Workspace | None = None

    def search(self, run: Run, first_time: float = 1) -> None:
        """The first round may take the share `first_time` of the time that is left."""
        self._meter, self._first_time = Meter(run), first_time
        if self._rounds(run) and self._problem.language.recursion:
            self._problem, self._own_best = self._problem.narrowed(recursion=False), None
            self._rounds(run)

    def _rounds(self, run: Run) -> bool:
        """Whether it gave up, because recursive clauses looked good by lookup and failed when run."""
        meter, self._refiners = self._meter, Refiners(self._problem, self._meter)
        workspace = self._open(self._judge.window, [])
        for number, ((width, level), strictness) in enumerate(zip(ROUNDS, cycle(STRICTNESS)), 1):
            run.emit(Progress(f"Round {number}: a beam of {width} on {len(workspace.window):,} examples"))
            before = meter.spent
            meter.allow(FIRST_ROUND if number == 1 else max(LATER_ROUND, before))
            with share_of_time(run, self._first_time if number == 1 else 1):
                workspace, is_misled = self._round(workspace, width, Reach.at(level), strictness)
            self._allow_nesting()
            run.give_way()
            if is_misled or run.over:
                return not run.over
            if not self._standings.best.fit.is_nearly_exact(self._evidence.objective.pos):
                workspace = self._enlarged(workspace, meter.spent - before)
        return False

    def _round(
        self, workspace: Workspace, width: int, reach: Reach, strictness: float
    ) -> tuple[Workspace, bool]:
        """The last window's workspace, and whether lookups misled.

        While its theory fails on examples outside the window, it brings some of those in and goes on.
        """
        resume = False
        while True:
            window = workspace.window
            self._propose_formulas(self._refiners.get(window, reach))
            theories = workspace.search(width, reach, strictness, resume)
            leading, inside = theories[0], fit_of(theories[0], window)
            recursive = any(found.clause.is_recursive for found in leading)
            verdict = self._propose(workspace, theories, recursive)
            if not inside.exact:  # Else plain clauses may lack only more examples.
                self._allow_nesting()
            if (verdict.fit.exact and self._standings.best.fit.exact) or self._meter.run.over:
                return workspace, False
            if recursive and self._lookups_mislead(inside, window, verdict):
                return workspace, True
            # Gathering the errors of a theory that is far from exact would only gather the noise.
            trusted = inside.is_nearly_exact(len(window.pos)) or self._evidence.implicit
            most_redraws = MOST_REDRAWS if inside.exact else NOISY_REDRAWS
            if self._meter.over or not trusted or self._redraws >= most_redraws:
                return workspace, False
            wider = self._evidence.with_errors(window, [found.clause for found in leading])
            if len(wider) == len(window):
                return workspace, False
            self._redraws, resume = self._redraws + 1, True
            if not inside.exact:
                self._meter.run.give_way()
            workspace = self._open(wider, leading)

    def _allow_nesting(self) -> None:
        """Nested goals are dear to find and to write, so they wait until plain clauses leave room for one."""
        self._refiners.nests = self._standings.ceiling > CHEAPEST_NESTING

    def _propose_formulas(self, refiner: Refiner) -> None:
        """Propose each alone. The beam sees only what a clause covers, and not that it computes."""
        for formula in refiner.formulas:
            clause = refiner.clause([formula.build(0)])
            if self._problem.limits.allows(clause):
                self._standings.consider(self._judge.as_it_is([Found(clause, formula.covers[0], 0)]))

    def _propose(self, workspace: Workspace, theories: list[list[Found]], recursive: bool) -> Verdict:
        """The best theory on all the evidence, from the clauses of these and of the last best."""
        judge, standings, window = self._judge, self._standings, workspace.window
        spare = workspace.best_scoring() + (workspace.bases() if recursive else [])
        verdict = judge.confirmed(judge.choose([*theories, self._known], spare, window))
        standings.consider(verdict)
        if not recursive and not self._problem.given and standings.objective.errs_often(verdict.fit):
            for theory in (*theories, workspace.surest()):  # Validation may find that longer theories pay.
                standings.consider(judge.confirmed(judge.as_it_is(theory)))
        if self._own_best is None or standings.objective.prefers(verdict.fit, self._own_best.fit):
            self._own_best = verdict
        return verdict

    @property
    def _known(self) -> Sequence[Found]:
        return self._own_best.theory if self._own_best else ()

    def _lookups_mislead(self, promised: Fit, window: Window, verdict: Verdict) -> bool:
        """Recursive clauses look good on a transitive relation, say, yet prove nothing when they are run."""
        if not self._problem.language.recursion:
            return False
        if promised.exact:
            return len(self._problem.banned) >= MOST_BANNED
        errors_then = promised.errors / len(window.pos)
        errors_now = verdict.fit.errors / self._evidence.objective.pos
        return not verdict.tabled or errors_now > MISLED_BY * errors_then + NEARLY_EXACT

    def _enlarged(self, workspace: Workspace, round_work: float) -> Workspace:
        """Noise is best seen through with more examples: as many as a round can afford."""
        size, evidence = len(workspace.window), self._evidence
        wanted = min(LARGEST_WINDOW, int(size * LATER_ROUND / max(1, round_work)))
        if wanted > LEAST_GROWTH * size and size < len(evidence.sample) and not evidence.implicit:
            return self._open(evidence.window(wanted), self._known)
        return workspace

    def _open(self, window: Window, known: Sequence[Found]) -> Workspace:
        self.workspace = Workspace(self._problem, self._refiners, window, self._meter, known)
        return self.workspace
