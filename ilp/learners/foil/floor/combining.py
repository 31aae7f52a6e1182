"""Ending a prefix with several tests. They must pass on one binding, so covers are sets of bindings here."""

from functools import partial

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.bits import Bits, unpack
from ilp.coverage.kernel import project
from ilp.learners.foil.floor.leader import Leader
from ilp.learners.foil.floor.prefix import Prefix
from ilp.learners.foil.floor.tests import Tests, ended
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.search.description import TIE
from ilp.search.meter import Meter

Numbers = NDArray[np.intp]


class Combinations:
    def __init__(self, prefix: Prefix, found: list[Tests], leader: Leader, meter: Meter) -> None:
        self._prefix, self._leader, self._meter = prefix, leader, meter
        size, owner = len(prefix.owner), prefix.owner
        cheapest: dict[bytes, tuple[Tests, int]] = {}
        for tests in found:
            is_usable = leader.keeps_positives(self._covers(unpack(tests.covers, size))) & np.isfinite(
                tests.costs
            )
            meter.python(int(is_usable.sum()) / 2)
            for row in np.flatnonzero(is_usable).tolist():
                rival, rival_row = cheapest.setdefault(key := tests.covers[row].tobytes(), (tests, row))
                if tests.costs[row] < rival.costs[rival_row]:
                    cheapest[key] = (tests, row)
        self._tests = list(cheapest.values())
        self._truth = np.array([unpack(tests.covers[row], size) for tests, row in self._tests]).reshape(
            -1, size
        )
        self._costs = np.array([tests.costs[row] for tests, row in self._tests])
        self._shares = (owner >= len(leader.window.pos)) / np.bincount(owner)[owner]
        """A negative is excluded once all its bindings are, so each binding has an equal share of it."""

    def offer(self, count: int) -> None:
        """Offer the leader the prefix with each set of this many tests."""
        if len(self._tests) >= count:
            self._combine((), np.ones(len(self._shares), np.bool_), np.arange(len(self._tests)), count)

    def _combine(self, chosen: tuple[int, ...], rows: Mask, candidates: Numbers, left: int) -> None:
        leader, cost = self._leader, self._prefix.cost + self._costs[list(chosen)].sum()
        together = self._truth[candidates] & rows
        covers = self._covers(together)
        if left == 1:
            leader.offer(covers, cost + self._costs[candidates], partial(self._clause, chosen, candidates))
            return
        viable = np.flatnonzero(leader.keeps_positives(covers))
        covered = float(self._shares @ rows)
        excluded = covered - together[viable] @ self._shares
        self._meter.arrays(words=together.size)
        # Take the strongest test first: it has to exclude at least its part of the negatives.
        needed = max((covered - leader.most_wrong) / left - TIE, TIE)
        order = np.argsort(-excluded, kind="stable")
        for place, row in enumerate(viable[order[excluded[order] >= needed]].tolist()):
            test, later = int(candidates[row]), candidates[viable[order[place + 1 :]]]
            if len(later) and not self._meter.over and leader.may_pay(cost + self._costs[test]):
                self._combine((*chosen, test), together[row], later, left - 1)

    def _clause(self, chosen: tuple[int, ...], candidates: Numbers, row: int) -> Clause:
        return ended(self._prefix, [self._tests[test] for test in sorted((*chosen, int(candidates[row])))])

    def _covers(self, truth: Mask) -> Bits:
        self._meter.arrays(steps=1 / 2, words=truth.size)
        return project(truth, self._prefix.owner, self._leader.window.words)[0]
