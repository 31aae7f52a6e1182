"""Measures on all the examples the clauses that do well on a window of them."""

from contextlib import nullcontext
from itertools import product

import numpy as np

from ilp.language.directions import forwards, natural_order
from ilp.language.refinement.frame import Frame
from ilp.logic.clauses import Clause, folded, is_fact
from ilp.logic.goals import negation
from ilp.logic.rows import Ids, among
from ilp.logic.terms import Struct
from ilp.objective.score import TIE, Fit
from ilp.relations.bits import Bits
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.meter import PROLOG_LOOP, PROLOG_PROGRAM, Meter

MOST_LOOPS = 2
LEAST_CONFIRMED = 0.1
"""The share of the positives whose negated call of the target must be a listed negative."""


class WindowWidened(Exception):
    """The window has gained counterexamples, so clauses that it could not tell apart must be met again."""


class Checker:
    def __init__(self, problem: Problem, standings: Standings, meter: Meter) -> None:
        self._problem, self._standings, self._meter = problem, standings, meter
        self._judge, self._evidence = standings.judge, standings.judge.evidence
        self.window = self._judge.window
        self._checked: set[Clause] = set()
        self._loops = 0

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

    def check_denials_of_target(self, clause: Clause, frame: Frame) -> None:
        """Propose the clause with `\\+ target(...)`, in which one of its variables replaces the head's.

        Such a call cannot be looked up, since an unlisted tuple is not known to be false. Prolog runs those
        that the labels do not refute, and refuses any that is not well founded.
        """
        head, own = clause.head, range(frame.first_new, len(frame.variables))
        for place, column in product(range(len(head.args)), own):
            variable = frame.variables[column]
            if variable.type != frame.variables[place].type or place in self._problem.seeming_outputs:
                continue
            calls = self.window.examples[frame.owner]
            calls[:, place] = frame.columns[column]
            self._meter.arrays(steps=2, rows=len(calls))
            if self._is_unrefuted(calls, frame.owner):
                goal = Struct(head.name, (*head.args[:place], variable.var, *head.args[place + 1 :]))
                longer = folded(Clause(head, (*clause.body, negation(goal))))
                if self._may_win(longer):
                    self._standings.consider(self._run_denial(longer))

    def _run_denial(self, clause: Clause) -> Verdict | None:
        """Once a few have looped, the others get few inferences."""
        engine, is_wary = self._problem.task.background.engine, self._loops >= MOST_LOOPS
        with engine.probing() if is_wary else nullcontext():
            verdict = self._judge.whole_program([clause], False)
        self._loops += verdict is None
        self._meter.spend(PROLOG_PROGRAM if verdict or is_wary else PROLOG_LOOP)
        return verdict

    def _is_unrefuted(self, calls: Ids, owner: Ids) -> bool:
        """Whether each positive has a call that may fail, some one that does, and no negative has."""
        window = self.window
        if (calls == window.examples[owner]).all(axis=1).any():
            return False
        may_fail = np.bincount(owner, ~among(calls, window.pos), len(window)) > 0
        fails = np.bincount(owner, among(calls, window.neg), len(window)) > 0
        is_positive = window.is_positive
        return bool(
            may_fail[is_positive].all()
            and fails[is_positive].mean() >= LEAST_CONFIRMED
            and not fails[~is_positive].any()
        )

    def _may_win(self, clause: Clause) -> bool:
        """Whether it would if it were exact. One that computes no output has to win by its length."""
        problem, standings = self._problem, self._standings
        cost = problem.cost(clause, problem.pos)
        if standings.unexplained_bits and forwards(clause, problem.language) is None:
            cost += standings.unexplained_bits / standings.objective.literal_bits
        return cost < standings.ceiling + TIE
