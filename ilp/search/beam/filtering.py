"""Decides which clauses may be used: within the user's limits, and with recursion that gets somewhere."""

from __future__ import annotations

from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ilp.engine.client import PROVED, STUCK
from ilp.logic.clauses import Clause, folded
from ilp.logic.rows import Mask
from ilp.objective.score import Objective
from ilp.relations.bits import Bits, pack, size_of
from ilp.relations.window import Window
from ilp.search.beam.grounding import Grounder
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.task.bias import Limits
from ilp.work.meter import Meter


class ClauseFilter:
    def __init__(self, problem: Problem, window: Window, meter: Meter) -> None:
        self.window, self._problem, self._meter = window, problem, meter
        self.prices, self.head = problem.prices, problem.language.head
        self.terms = problem.relations.symbols.terms
        self.objective: Objective = problem.objective.on(len(window.pos), len(window.neg))
        self.bases: tuple[Clause, ...] = ()
        """The plain clauses chosen so far, on which a recursion may rest."""
        self._limited = problem.language.limits != Limits()
        self._grounded: dict[tuple[Clause, tuple[Clause, ...]], Bits] = {}

    def admit(self, clause: Clause, cover: Bits) -> Bits | None:
        """The cover that the clause may claim, or None if it is refused."""
        problem = self._problem
        if not problem.limits.may_grow(clause):
            return None
        if not clause.is_recursive:
            return cover
        if not problem.language.recursion:
            return None
        key = (clause.canonical(), self.bases)
        if folded(clause).canonical() in problem.banned:
            return None
        if key not in self._grounded:
            self._grounded[key] = pack(self._grounder.grounded(clause, self.bases), self.window.words)
        sound = cover & (self._grounded[key] | self.window.negatives)
        return (
            sound
            if 2 * size_of(sound & self.window.positives) >= size_of(cover & self.window.positives)
            else None
        )

    @cached_property
    def _grounder(self) -> Grounder:
        return Grounder(self._problem, self.window.pos, self._meter)

    def measure(self, clause: Clause, like: Found | None = None) -> Found | None:
        """Count a clause that did not come from the beam. A goal that sticks counts against it."""
        outcomes = self._problem.outcomes(clause, self.window.examples)
        self._meter.arrays(steps=clause.size, rows=clause.size * len(outcomes) / 2)
        if (outcomes == STUCK).any():
            return None
        cover = self.admit(clause, pack(outcomes == PROVED))
        return (
            None
            if cover is None
            else Found(clause, cover, self._problem.prices.clause(clause), like.steps if like else ())
        )

    def given(self, clause: Clause) -> Found:
        """One of the user's own rules, which no limit applies to."""
        outcomes = self._problem.outcomes(clause, self.window.examples)
        return Found(clause, pack(outcomes == PROVED), self._problem.prices.clause(clause))

    def fits(self, found: Found) -> bool:
        """Whether the clause may be in a theory as it stands."""
        if self._problem.banned and found.clause.canonical() in self._problem.banned:
            return False
        if not self._problem.limits.meets_constraints(found.clause):
            return False
        return not self._limited or bool(self.allows(*self.window.counts(found.cover)))

    def allows(self, pos: ArrayLike, neg: ArrayLike) -> Mask | bool:
        """Whether clauses with these counts in the window can be within the limits on all the examples."""
        problem, window = self._problem, self.window
        if not self._limited:
            return True
        # A window of a closed world is rich in near misses, so its negatives stand only for themselves.
        weight = 1 if problem.world else problem.neg / max(1, len(window.neg))
        return problem.limits.allows_coverage(
            np.multiply(pos, problem.pos / len(window.pos)), np.multiply(neg, weight)
        )
