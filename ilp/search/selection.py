"""Chooses a theory from many clauses, by local search: add one, drop one, or trade some for one."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from ilp.objective.score import TIE, Fit
from ilp.relations.bits import Bits
from ilp.relations.kernel import count
from ilp.relations.window import Window
from ilp.search.pool import Found
from ilp.work.meter import ROW, STEP

_ABOVE_ANY_COST, _ABOVE_ANY_COVER = 1e3, 1e9

Numbers = NDArray[np.float64]
Loss = Callable[[Numbers, NDArray[np.int32], NDArray[np.int32]], Numbers]
"""Of theories, from their costs, missed positives and covered negatives."""

SMALL_THEORY = 16
"""Of up to so many clauses, each pair is tried as a trade."""


def fewest_errors(costs: Numbers, missed: NDArray[np.int32], wrong: NDArray[np.int32]) -> Numbers:
    """Exactness first, then size."""
    return np.asarray(costs + _ABOVE_ANY_COST * missed + _ABOVE_ANY_COVER * wrong)


def fit_of(theory: Sequence[Found], window: Window) -> Fit:
    pos, neg = window.counts(union(theory, window))
    return Fit(sum(each.cost for each in theory), len(window.pos) - pos, neg)


def union(theory: Sequence[Found], window: Window) -> Bits:
    covered = np.zeros(window.words, np.uint64)
    for each in theory:
        covered |= each.cover
    return covered


class Selector:
    def __init__(
        self, clauses: Sequence[Found], window: Window, kept: Sequence[Found], most: int | None
    ) -> None:
        """`kept` are in every theory, and `most` bounds the number of clauses."""
        self._clauses, self._window, self._kept = list(clauses), window, list(kept)
        self._covers = np.array([each.cover for each in clauses], np.uint64).reshape(-1, window.words)
        self._costs = np.array([each.cost for each in clauses])
        self._most = len(clauses) if most is None else most - len(kept)
        self.work = 0

    def best(self, loss: Loss, starts: Sequence[Sequence[Found]] = ()) -> list[Found]:
        """The best theory reached from the empty one, from a greedy cover, and from each of `starts`."""
        tried = [
            [],
            self._greedy,
            *([c for c in start if c not in self._kept][: self._most] for start in starts),
        ]
        improved = (self._improve(theory, loss) for theory in {frozenset(t): t for t in tried}.values())
        return self._kept + min(improved, key=lambda each: each[0])[1]

    @cached_property
    def _greedy(self) -> list[Found]:
        """Weighted set cover: each time, the clause that mends the most errors for its cost."""
        theory: list[Found] = []
        while self._clauses and len(theory) < self._most:
            pos, neg = self._added(union(self._kept + theory, self._window))
            value = (pos - neg) / self._costs
            if value.max() <= 0:
                break
            theory.append(self._clauses[int(value.argmax())])
        return theory

    def _improve(self, theory: list[Found], loss: Loss) -> tuple[float, list[Found]]:
        current = self._best_addition(theory, loss, may_add=False)[0]
        while True:
            for dropped in _drops(theory):
                rest = [each for each in theory if each not in dropped]
                value, added = self._best_addition(rest, loss, may_add=len(rest) < self._most)
                if value < current - TIE:
                    current, theory = value, rest + added
                    break
            else:
                return current, theory

    def _best_addition(self, theory: list[Found], loss: Loss, may_add: bool) -> tuple[float, list[Found]]:
        covered = union(self._kept + theory, self._window)
        had_pos, had_neg = self._window.counts(covered)
        pos, neg = self._added(covered)
        rows = np.flatnonzero(pos if may_add else pos[:0])
        none = np.zeros(1, np.int32)
        costs = sum(each.cost for each in theory) + np.concatenate([none, self._costs[rows]])
        missed = len(self._window.pos) - had_pos - np.concatenate([none, pos[rows]])
        values = loss(costs, missed, had_neg + np.concatenate([none, neg[rows]]))
        best = int(values.argmin())
        return float(values[best]), [self._clauses[rows[best - 1]]] if best else []

    def _added(self, covered: Bits) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        self.work += 2 * STEP + self._covers.size + ROW * len(self._covers)
        return count(self._covers, self._window.positives & ~covered), count(
            self._covers, self._window.negatives & ~covered
        )


def _drops(theory: list[Found]) -> Iterator[tuple[Found, ...]]:
    """No clause, then each clause, then each pair of a theory that is small."""
    yield ()
    yield from combinations(theory[::-1], 1)
    if len(theory) <= SMALL_THEORY:
        yield from combinations(theory[::-1], 2)
