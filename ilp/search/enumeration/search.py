"""Lists the parts of clauses in order of cost, keeping those that hold of (nearly) all the positives.

A clause is a conjunction of parts that share only the head's variables, and it misses whatever any of them
misses. So a part that loses too many positives is dropped with all that could follow it. The few that remain
are combined as sets of examples. That also finds a long clause of which each part excludes too few negatives
for gain to tell it from chance (after Hocquette et al. 2024).
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import count as numbering

import numpy as np

from ilp.language.prices import AGAINST_GUESS, CHEAPEST_NESTING, NEGATION
from ilp.language.refinement.frame import Frame
from ilp.language.refinement.parts import Part, Refinements
from ilp.language.refinement.reach import Reach
from ilp.logic.clauses import folded
from ilp.objective.score import TIE
from ilp.relations.bits import Bits, size_of
from ilp.relations.kernel import count
from ilp.search.enumeration.checking import Checker, WindowWidened
from ilp.search.enumeration.combining import Combiner
from ilp.search.gain import gains_for_cost
from ilp.search.problem import Problem
from ilp.search.refiners import Refiners
from ilp.search.standings import Standings
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

MOST_PROMISED = 3
"""Calls in a clause. In a longer one, a single call may join three parts, which is not tried."""
FOLDED = 0.5
"""The most that the equalities which are folded into a short clause's arguments add to its cost."""
DENIAL = 1.5
"""Bodies to negate are grown and not listed, so their turn comes sooner than their price would have it."""
COMBINING_GROWTH = 1.3
LEAST_BETWEEN = 0.05 * SECOND
"""The parts are combined anew whenever the work done has grown by this factor, and this amount."""


class Enumeration:
    def __init__(
        self,
        problem: Problem,
        standings: Standings,
        may_miss: float = 0,
        on_finishing: Callable[[int], None] | None = None,
    ) -> None:
        """A clause `may_miss` that share of the positives.

        `on_finishing` is told each number of calls up to which every clause has been tried.
        """
        self._problem, self._standings = problem.narrowed(recursion=False), standings
        self._denies_target = problem.language.recursion and problem.language.negation and not may_miss
        self._may_miss, self._on_finishing = may_miss, on_finishing

    def search(self, run: Run) -> None:
        run.emit(Progress("Trying every short clause"))
        self._meter = Meter(run)
        self._checker = Checker(self._problem, self._standings, self._meter)
        refiners = Refiners(self._problem, self._meter)
        while not run.over:
            with suppress(WindowWidened):
                self._refiner = refiners.get(self._checker.window, Reach.exhaustive())
                return self._enumerate()

    def _enumerate(self) -> None:
        window, meter = self._checker.window, self._meter
        self._combiner = Combiner(window, self._problem.objective.on(len(window.pos), len(window.neg)), meter)
        self._queue: list[tuple[float, int, Callable[[], None]]] = []
        self._numbers = numbering()
        self._seen: set[object] = set()
        self._branching: list[tuple[Part, float]] = []
        self._expand((), 0)
        calls, combined_at = 1, meter.spent
        while self._queue and not meter.over and self._checker.may_pay(1 + self._queue[0][0]):
            if self._queue[0][0] > calls + FOLDED and calls <= MOST_PROMISED:
                self._finish(calls)
                calls += 1
                if calls > MOST_PROMISED:
                    meter.run.give_way()
            elif meter.spent > COMBINING_GROWTH * combined_at + LEAST_BETWEEN:
                self._combine(self._queue[0][0])
                combined_at = meter.spent
                if calls > MOST_PROMISED:
                    meter.run.give_way()
            else:
                heapq.heappop(self._queue)[2]()
        if not meter.over:
            self._combine(self._standings.ceiling - 1)
            affordable = int(self._standings.ceiling - 1 - TIE) if self._queue else MOST_PROMISED
            self._finish(min(MOST_PROMISED, max(calls - 1, affordable)))

    def _finish(self, calls: int) -> None:
        """Every part of so many calls is known, so their conjunctions complete the clauses of that size."""
        is_complete = self._combine(calls + FOLDED)
        if self._on_finishing and is_complete and self._refiner.is_complete and not self._meter.over:
            self._on_finishing(calls)

    def _combine(self, most_cost: float) -> bool:
        """Whether every conjunction up to that cost was tried."""
        conjunctions, is_complete = self._combiner.best(min(most_cost, self._standings.ceiling - 1))
        for parts, cover in conjunctions:
            self._checker.check(self._refiner.clause(parts), cover)
        return is_complete

    def _later(self, cost: float, job: Callable[[], None]) -> None:
        """Queue a job that gives no body of less than this cost."""
        heapq.heappush(self._queue, (round(cost, 6), next(self._numbers), job))

    def _expand(self, part: Part, cost: float, is_tested: bool = False) -> None:
        """Queue the ways to go on from a part. If it `is_tested`, its tests have been listed already."""
        if part and not self._problem.limits.may_write(folded(self._refiner.clause([part]))):
            return
        frame = self._refiner.frame([part] if part else [])
        if frame is None or not self._is_new(frame.content):
            return
        if not is_tested:
            self._add(self._refiner.tests(frame, part), cost)
        if part and self._denies_target:
            self._checker.check_denials_of_target(self._refiner.clause([part]), frame)
        parts = [part] if part else []
        self._later(cost + 2, partial(self._open, parts, cost, is_expected=True))
        self._later(cost + 2 + AGAINST_GUESS, partial(self._open, parts, cost, is_expected=False))
        if part:
            self._branching.append((part, cost))
            self._later(cost + 2, partial(self._link, len(self._branching) - 1, 0))
        if self._problem.language.negation and not self._may_miss:
            cover = self._refiner.reached(frame)
            left = size_of(cover & self._checker.window.negatives) / max(1, len(self._checker.window.neg))
            turn = max(cost + DENIAL, MOST_PROMISED) + left / 4
            self._later(turn, partial(self._deny, part, cost, cover))

    def _deny(self, part: Part, cost: float, cover: Bits) -> None:
        """Add the negations of bodies about the part's variables that exclude most negatives."""
        if self._standings.ceiling > cost + CHEAPEST_NESTING:
            window = self._checker.window
            merit = partial(gains_for_cost, cover & window.positives, cover & window.negatives, 1)
            self._add([self._refiner.denials(part, merit)], cost)

    def _open(self, parts: Sequence[Part], cost: float, is_expected: bool) -> None:
        """Add each literal that brings new variables, with every test that may follow it."""
        frame, part = self._refiner.frame(parts), sum(parts, ())
        if frame is None:
            return
        for opened in self._refiner.openings(frame, part, is_expected):
            keeps_positives = self._keeps_positives(opened.frame)
            if keeps_positives or (not part and self._problem.language.negation):
                self._add(self._refiner.followers(opened, is_whole=not part), cost)
            if keeps_positives:
                longer = cost + opened.cost
                self._later(longer + 1, partial(self._expand, opened.part, longer, is_tested=True))

    def _link(self, place: int, other_place: int) -> None:
        """Add the tests between the variables of a part and those of an earlier one, then of the next."""
        (part, cost), (other, other_cost) = self._branching[place], self._branching[other_place]
        linked = self._refiner.apart([other, part])
        if frame := self._refiner.frame(linked):
            self._add(self._refiner.tests(frame, linked[0] + linked[1]), cost + other_cost)
            self._later(
                cost + other_cost + 2, partial(self._open, linked, cost + other_cost, is_expected=True)
            )
        if (
            frame
            and other_place == place
            and self._refiner.branches(part)
            and self._problem.language.negation
        ):
            # Two of a kind are mostly meant to be different, so that need not wait for its price.
            different = [self._refiner.different(*linked)]
            turn = max(2 * cost + 2, MOST_PROMISED + FOLDED + TIE)
            self._later(turn, partial(self._open, different, 2 * cost + 1 + NEGATION, is_expected=True))
        if other_place < place:
            next_cost = self._branching[other_place + 1][1]
            self._later(cost + next_cost + 1, partial(self._link, place, other_place + 1))

    def _add(self, groups: Sequence[Refinements], cost: float) -> None:
        """Keep the refinements, of a body with this cost, that hold of enough positives."""
        window = self._checker.window
        for refinements in groups:
            costs = cost + refinements.costs
            is_kept = count(refinements.covers, window.positives) >= self._least_positives
            rows = np.flatnonzero(is_kept & (1 + costs < self._standings.ceiling + TIE))
            self._meter.arrays(steps=1 / 2, words=refinements.covers.size)
            if not len(rows):
                continue
            rows = rows[np.argsort(costs[rows], kind="stable")]
            kept = refinements.take(rows)._replace(costs=costs[rows])
            self._combiner.add(kept)
            self._later(kept.costs[0] + 1, partial(self._go_on, kept, 0))
            for row in np.flatnonzero(count(kept.covers, window.negatives) == 0).tolist():
                if 1 + kept.costs[row] < self._standings.ceiling + TIE and not self._meter.over:
                    self._checker.check(self._refiner.clause([kept.build(row)]), kept.covers[row])

    def _go_on(self, kept: Refinements, row: int) -> None:
        """Expand one of some refinements, which are in order of cost, and queue the next."""
        if row + 1 < len(kept.costs):
            self._later(kept.costs[row + 1] + 1, partial(self._go_on, kept, row + 1))
        part = kept.build(row)
        self._meter.python(10)
        if self._refiner.branches(part) and self._is_new(frozenset(part)):
            self._expand(part, kept.costs[row])

    def _is_new(self, key: object) -> bool:
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def _keeps_positives(self, frame: Frame) -> bool:
        reached: Bits = self._refiner.reached(frame) & self._checker.window.positives
        return size_of(reached) >= self._least_positives

    @property
    def _least_positives(self) -> int:
        positives = len(self._checker.window.pos)
        return positives - round(self._may_miss * positives)
