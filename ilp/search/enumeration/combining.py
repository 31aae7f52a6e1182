"""The best conjunctions of the parts that have been listed so far."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

from ilp.language.refinement.parts import Part, Refinements
from ilp.logic.rows import Mask
from ilp.objective.score import TIE, Objective
from ilp.relations.bits import Bits, size_of, unpack
from ilp.relations.kernel import Conjunctions, count
from ilp.relations.window import Window
from ilp.search.covering import without_idle
from ilp.work.meter import Meter

MOST_STEPS = 2_000_000
"""For one exact search. It takes a few milliseconds."""


class _Kept(NamedTuple):
    cost: float
    is_negated: bool
    build: Callable[[], Part]


class Combiner:
    def __init__(self, window: Window, objective: Objective, meter: Meter) -> None:
        self._window, self._objective, self._meter = window, objective, meter
        self._cheapest: dict[bytes, _Kept] = {}
        """For each cover."""

    def add(self, parts: Refinements) -> None:
        rows = np.flatnonzero((~parts.covers & self._window.negatives).any(axis=1))
        for row in parts.cheapest(rows, parts.covers[rows].view(np.int32)).tolist():
            key, cost = parts.covers[row].tobytes(), float(parts.costs[row])
            if key not in self._cheapest or cost < self._cheapest[key].cost:
                self._cheapest[key] = _Kept(cost, bool(parts.negated[row]), partial(parts.build, row))
            self._meter.python(1 / 2)

    def best(self, most_cost: float) -> tuple[list[tuple[list[Part], Bits]], bool]:
        """Some good conjunctions with their covers, and whether no exact one up to that cost was missed."""
        if not self._cheapest:
            return [], True
        keys = sorted(self._cheapest, key=lambda key: self._cheapest[key].cost)
        self._covers = np.frombuffer(b"".join(keys), np.uint64).reshape(len(keys), -1).copy()
        self._costs = np.array([self._cheapest[key].cost for key in keys])
        self._meter.python(0, items=2 * len(keys))
        exact, is_complete = self._exact(most_cost)
        # Some negation excludes any one negative, so a set cover with those would only memorise.
        is_affirmed = np.array([not self._cheapest[key].is_negated for key in keys])
        is_plain = is_affirmed & (self._costs % 1 < TIE)
        greedy = self._set_cover(is_plain), self._set_cover(is_affirmed), self._descent()
        chosen = {frozenset(rows): rows for rows in (exact, *greedy) if rows}
        found = [
            ([self._cheapest[keys[row]].build() for row in rows], self._cover(rows))
            for rows in chosen.values()
        ]
        return found, is_complete

    def _exact(self, most_cost: float) -> tuple[list[int], bool]:
        """The best that excludes every negative, by branch and bound; and whether that search finished."""
        window = self._window
        rows = np.flatnonzero(self._costs <= most_cost)
        covers = self._covers[rows]
        # The negatives that the fewest parts exclude leave the fewest choices, so they come first.
        hardness = unpack(covers, len(window))[:, len(window.pos) :].sum(axis=0)
        if not len(rows) or hardness.max(initial=0) == len(rows):
            return [], True
        negatives = (len(window.pos) + np.argsort(-hardness, kind="stable")).astype(np.int32)
        search = Conjunctions(covers, self._costs[rows], window.positives, negatives, 1, MOST_STEPS)
        search.search(most_cost + TIE)
        self._meter.arrays(words=(MOST_STEPS - search.steps) * window.words, cells=covers.size * 4)
        return rows[list(search.found[-1])].tolist() if search.found else [], search.steps > 0

    def _set_cover(self, usable: Mask) -> list[int]:
        """Greedily, by negatives excluded for the cost; then without the parts that later ones made idle."""
        chosen: list[int] = []
        while (merits := usable * count(~self._covers, self._negatives(chosen)) / (self._costs + 1)).any():
            chosen.append(int(merits.argmax()))
            self._meter.arrays(words=self._covers.size)
        left = size_of(self._negatives(chosen))
        return without_idle(chosen, lambda _, others: size_of(self._negatives(others)) == left)

    def _descent(self) -> list[int]:
        """Greedily, each time the part that lowers the score most."""
        window, chosen, score = self._window, list[int](), np.inf
        while True:
            cover = self._cover(chosen)
            missed = len(window.pos) - count(self._covers, cover & window.positives)
            wrong = count(self._covers, cover & window.negatives)
            scores = self._objective.scores(self._costs + self._costs[chosen].sum(), missed, wrong)
            self._meter.arrays(steps=2, words=self._covers.size, rows=len(scores))
            if scores.min() >= score:
                return chosen
            chosen.append(int(scores.argmin()))
            score = scores.min()

    def _cover(self, rows: list[int]) -> Bits:
        return np.asarray(np.bitwise_and.reduce([self._window.everything, *self._covers[rows]]))

    def _negatives(self, rows: list[int]) -> Bits:
        return self._cover(rows) & self._window.negatives
