"""The best short clause so far, and what another must do on the window to be worth a look."""

from collections.abc import Callable
from dataclasses import replace
from math import inf

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.bits import Bits
from ilp.coverage.kernel import count
from ilp.engine.client import PROVED
from ilp.logic.clauses import Clause, folded, is_fact
from ilp.logic.rows import Ids, Mask
from ilp.search import tuning
from ilp.search.description import Fit
from ilp.search.directions import forwards, natural_order
from ilp.search.evidence import Evidence
from ilp.search.meter import Meter
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.selection import fit_of
from ilp.search.window import Window

_TIE = 0.01


class WindowWidened(Exception):
    """The window has gained counterexamples, so clauses that it could not tell apart must be met again."""


class Leader:
    """Clauses are compared on the window, and each that leads there is checked on all the examples."""

    def __init__(self, problem: Problem, evidence: Evidence, window: Window, meter: Meter) -> None:
        self._problem, self._evidence, self._meter = problem, evidence, meter
        self.window = window
        self.found: list[Found] = []
        """Each clause that has led, the best last."""
        self._fit: Fit | None = None
        self._refused: set[Clause] = set()
        self._set_bounds()

    @property
    def is_exact(self) -> bool:
        return self._fit is not None and self._fit.exact

    def must_beat(self, fit: Fit) -> None:
        if fit.exact and (self._fit is None or self._is_better(fit, self._fit)):
            self._fit = fit
            self._set_bounds()

    def keeps_positives(self, covers: Bits) -> Mask:
        """Which covers miss few enough positives for a clause within them to lead."""
        return np.asarray(self._missed(covers) <= self._most_missed)

    def may_pay(self, cost: float) -> bool:
        return cost < self._most_cost

    def offer(self, covers: Bits, costs: NDArray[np.float64], clause: Callable[[int], Clause]) -> None:
        """Check those of some clauses that beat the leader on the window, the best first."""
        missed, wrong = self._missed(covers), count(covers, self.window.negatives)
        self._meter.arrays(steps=1 / 2, words=covers.size)
        rows = np.flatnonzero(
            (missed <= self._most_missed) & (wrong <= self.most_wrong) & (costs < self._most_cost)
        )
        if not len(rows):
            return
        self._meter.arrays(steps=2)
        code = self._problem.code.on(len(self.window.pos), len(self.window.neg))
        bits = code.literal_bits * costs[rows] + code.error_bits(missed[rows], wrong[rows])
        for row in rows[np.lexsort([bits, missed[rows] + wrong[rows] > 0])].tolist():
            fit = Fit(float(costs[row]), int(missed[row]), int(wrong[row]))
            self._meter.arrays()
            if self._meter.over:
                return
            if fit.exact:
                if self.may_pay(fit.cost):
                    self._check(folded(clause(row)), seems_exact=True)
            elif self.is_exact or (self._on_window and not code.better(fit, self._on_window)):
                return
            else:
                self._check(folded(clause(row)), seems_exact=False)

    def _check(self, clause: Clause, seems_exact: bool) -> None:
        problem, evidence = self._problem, self._evidence
        self._meter.arrays(steps=2)
        if clause in self._refused or is_fact(clause) or not problem.limits.allows(clause):
            return
        self._meter.arrays(steps=clause.size**2, rows=len(evidence.sample))
        judged, measured = evidence.measure([Found(clause, np.empty(0, np.uint64), 0)])
        fit = fit_of(measured, judged)
        if fit.exact:
            fit = Fit(fit.cost, *map(len, evidence.errors([clause])))
        covered = (evidence.code.pos - fit.missed) * problem.pos / evidence.code.pos
        is_allowed = bool(measured) and problem.limits.allows_coverage(covered, fit.wrong)
        if fit.exact and self._leaves_outputs(clause):
            fit = replace(fit, cost=fit.cost + tuning.OUTPUT * min(problem.pos, tuning.SAMPLE))
        if is_allowed and (self._fit is None or self._is_better(fit, self._fit)):
            self.found.append(
                replace(measured[0], clause=natural_order(clause, problem.language, problem.relations))
            )
            self._fit = fit
            self._set_bounds()
        else:
            self._refused.add(clause)
        if seems_exact and not fit.exact:
            wider = evidence.with_errors(self.window, [clause])
            if len(wider) > len(self.window):
                self.window = wider
                self._set_bounds()
                raise WindowWidened

    def _is_better(self, one: Fit, other: Fit) -> bool:
        """An exact clause always leads here. Whether it is worth its length is for the judge to say."""
        return one.exact if one.exact != other.exact else self._evidence.code.better(one, other)

    def _leaves_outputs(self, clause: Clause) -> bool:
        """Whether the target is a function, and the clause only tests its outputs."""
        language = self._problem.language
        return bool(language.head.outputs) and not self._problem.world and forwards(clause, language) is None

    def _set_bounds(self) -> None:
        window, fit = self.window, self._fit
        self._on_window: Fit | None = None
        self._most_missed = round(tuning.WRONG_LABELS * len(window.pos))
        self.most_wrong = round(tuning.WRONG_LABELS * max(len(window.pos), len(window.neg)))
        self._most_cost = inf
        if fit and fit.exact:
            self._most_missed, self.most_wrong, self._most_cost = 0, 0, fit.cost - _TIE
        elif fit:
            is_wrong = (
                self._problem.outcomes(self.found[-1].clause, window.examples) == PROVED
            ) != window.is_positive
            missed, wrong = int(is_wrong[window.is_positive].sum()), int(is_wrong[~window.is_positive].sum())
            self._on_window = Fit(fit.cost, missed, wrong) if missed or wrong else None

    def _missed(self, covers: Bits) -> Ids:
        return len(self.window.pos) - count(covers, self.window.positives)
