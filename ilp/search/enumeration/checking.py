"""Measures on all the examples the clauses that do well on a window of them."""

import numpy as np

from ilp.language.directions import forwards, natural_order
from ilp.logic.clauses import Clause, folded, is_fact
from ilp.objective.score import TIE, Fit
from ilp.relations.bits import Bits
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.work.meter import Meter


class WindowWidened(Exception):
    """The window has gained counterexamples, so clauses that it could not tell apart must be met again."""


class Checker:
    def __init__(self, problem: Problem, standings: Standings, meter: Meter) -> None:
        self._problem, self._standings, self._meter = problem, standings, meter
        self._judge, self._evidence = standings.judge, standings.judge.evidence
        self.window = self._judge.window
        self._checked: set[Clause] = set()

    def may_pay(self, cost: float) -> bool:
        return cost < self._standings.ceiling - TIE

    def check(self, clause: Clause, cover: Bits) -> None:
        """Propose a clause with this cover on the window, unless it plainly cannot be the best."""
        problem, window, clause = self._problem, self.window, folded(clause)
        self._meter.arrays(steps=2)
        key = clause.canonical()
        if key in self._checked or is_fact(clause):
            return
        self._checked.add(key)
        if not self._may_win(clause):
            return
        ordered = natural_order(clause, problem.language, problem.relations)
        pos, neg = window.counts(cover)
        if not problem.limits.allows(ordered) or (neg and self._evidence.is_swamped(ordered)):
            return
        self._meter.arrays(steps=clause.size**2, rows=len(self._evidence.sample))
        verdict = self._judge.confirmed(self._judge.as_it_is([Found(ordered, np.empty(0, np.uint64), 0)]))
        self._standings.consider(verdict)
        if Fit(0, len(window.pos) - pos, neg).exact and not verdict.fit.exact:
            wider = self._evidence.with_errors(window, [clause])
            if len(wider) > len(window):
                self.window = wider
                raise WindowWidened

    def _may_win(self, clause: Clause) -> bool:
        """Whether it would if it were exact. One that computes no output has to win by its length."""
        problem, standings = self._problem, self._standings
        cost = problem.cost(clause, problem.pos)
        if standings.unexplained_bits and forwards(clause, problem.language) is None:
            cost += standings.unexplained_bits / standings.objective.literal_bits
        return cost < standings.ceiling + TIE
