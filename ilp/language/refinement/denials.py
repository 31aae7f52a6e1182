"""The negation of a body that may use a part's variables, as in "no other piece is larger than this one".

The body is a call with several answers, and some tests of them. Bodies are too many to list, so they are
grown. Each further test lets the negation hold of more examples.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np

from ilp.language.prices import NEGATION
from ilp.language.refinement.frame import Frame
from ilp.language.refinement.lookups import Opened
from ilp.language.refinement.parts import Part, Refinements
from ilp.logic.rows import Floats
from ilp.relations.bits import Bits, pack, size_of
from ilp.relations.kernel import project_bits
from ilp.work.meter import Meter

MOST_TESTS = 3
WIDTH = 3
"""The bodies that are kept at each length."""
MOST_TRUTHS = 1 << 23
"""Tests times the rows of one call."""

Merit: TypeAlias = Callable[[Bits, Floats], Floats]
"""Of some refinements, from their covers and their costs. One that is worth nothing gets 0 or less."""


class Denied(NamedTuple):
    """A body, and the examples that have a row for which it has no solution."""

    merit: float
    tests: tuple[int, ...]
    cost: float
    cover: Bits


class Denials:
    """Those that begin with one call."""

    def __init__(self, frame: Frame, opened: Opened, tests: Refinements, meter: Meter) -> None:
        """The opened frame's owners are the rows of `frame`. A test's cover is a set of opened rows."""
        self._frame, self._opened, self._meter = frame, opened, meter
        rows = len(opened.frame.owner)
        usable = np.flatnonzero(~tests.recursive)
        self._tests = tests.take(
            usable[np.argsort(tests.costs[usable], kind="stable")][: MOST_TRUTHS // rows]
        )
        self._every_row = pack(np.ones(rows, np.bool_))
        self._every_owner = pack(np.ones(len(frame.owner), np.bool_))

    def best(self, merit: Merit) -> list[Denied]:
        """The best few of each length."""
        if not len(self._tests.covers):
            return []
        found: list[Denied] = []
        beam = [Denied(0, (), self._opened.cost + NEGATION, self._tests.covers[:0])]
        for _ in range(MOST_TESTS):
            longer = {each.cover.tobytes(): each for body in beam for each in self._longer(body, merit)}
            beam = sorted(longer.values(), key=lambda each: -each.merit)[:WIDTH]
            found += beam
        return found

    def literals(self, denied: Denied, part: Part) -> Part:
        """Those inside the negation."""
        tests = (literal for test in denied.tests for literal in self._tests.build(test))
        return tuple(dict.fromkeys((*self._opened.part, *tests)))[len(part) :]

    def _longer(self, body: Denied, merit: Merit) -> Iterator[Denied]:
        frame, inner = self._frame, self._opened.frame
        rows = np.bitwise_and.reduce([self._every_row, *self._tests.covers[list(body.tests)]])
        solved = project_bits(self._tests.covers, rows, inner.owner, inner.words)
        covers = project_bits(~solved, self._every_owner, frame.owner, frame.words)
        costs = body.cost + self._tests.costs
        self._meter.arrays(steps=4, words=2 * len(solved) * (size_of(rows) + len(frame.owner)))
        merits = merit(covers, costs)
        merits[(covers == body.cover).all(axis=1) if body.tests else []] = 0
        for test in np.argsort(-merits, kind="stable")[:WIDTH].tolist():
            if merits[test] > 0:
                yield Denied(merits[test], (*body.tests, test), costs[test], covers[test])
