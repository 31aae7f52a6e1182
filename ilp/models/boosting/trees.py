"""Divides examples by the test whose two sides' own scores would most lower the loss."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.weighted.splits import Conjunction, Split, Splitter
from ilp.relations.kernel import best_gain


class Region(NamedTuple):
    """The examples that reach a node of a tree."""

    tests: Conjunction
    """Those on the way that a rule can make."""
    drawn: Ids
    """The rows that the tree learns from."""
    others: Ids
    tallies: Floats
    sums: tuple[float, float]
    """The gradient and curvature of the drawn rows."""

    @property
    def rows(self) -> Ids:
        return np.concatenate([self.drawn, self.others])


class Division(NamedTuple):
    split: Split
    gain: float
    column: int
    sums: tuple[float, float]
    """The gradient and curvature of the side that passes."""


class Divider:
    def __init__(self, splitter: Splitter, columns: Ids, slopes: Floats, ridge: float) -> None:
        """`slopes` are each example's gradient and curvature. Both are 0 for those not learned from.

        The `ridge` is added to each side's curvature, so that a few examples do not lead the way.
        """
        self._splitter, self._columns, self._slopes, self._ridge = splitter, columns, slopes, ridge
        self._tests = splitter.tests[columns]
        self._worth = splitter.worth.take(self._tests.ravel())
        self._worth_at_root = self._worth * splitter.may_lead.take(self._tests.ravel())

    def whole(self) -> Region:
        is_drawn = self._slopes[:, 1] > 0
        drawn, others = (np.flatnonzero(each).astype(np.int32) for each in (is_drawn, ~is_drawn))
        return _region((), drawn, others, self._tallied(drawn))

    def step(self, sums: tuple[float, float]) -> float:
        """Newton's step for the scores of rows with that gradient and curvature."""
        return sums[0] / (sums[1] + self._ridge)

    def divisions(self, regions: Sequence[Region]) -> list[Division | None]:
        """The best of each region, if any gains."""
        by_test = self._splitter.by_test(np.array([region.tallies for region in regions]), self._columns)
        gradients, curvatures = by_test.reshape(2, len(regions), -1)
        return [self._division(*each) for each in zip(regions, gradients, curvatures, strict=True)]

    def _division(self, region: Region, gradients: Floats, curvatures: Floats) -> Division | None:
        worth, step = self._worth if region.tests else self._worth_at_root, self.step(region.sums)
        place, gain = best_gain(gradients, curvatures, worth, *region.sums, self._ridge)
        if gain * worth.item(place) <= 1e-9 * self._ridge * step**2 + 1e-12 * step * region.sums[0]:
            return None
        split, column = self._splitter.split(self._tests.item(place)), place // self._tests.shape[1]
        return Division(
            split, gain / 2, self._columns[column], (gradients.item(place), curvatures.item(place))
        )

    def sharpened(self, region: Region, division: Division) -> Split:
        """Its split with the threshold in the best gap of all, where bins had only placed it roughly."""
        if not division.split.has_threshold:
            return division.split
        others = region.sums[0] - division.sums[0], region.sums[1] - division.sums[1]
        passing, failing = self.step(division.sums), self.step(others)
        worth = self._slopes.dot([passing - failing, (failing**2 - passing**2) / 2])
        return self._splitter.tuned(division.split, region.drawn, worth)

    def sides(self, region: Region, split: Split) -> tuple[Region, Region]:
        """The examples that pass, and the others. The larger side's tallies are what the smaller leaves."""
        drawn, others = (self._splitter.sides(split, rows) for rows in (region.drawn, region.others))
        if len(drawn[0]) <= len(drawn[1]):
            inside = self._tallied(drawn[0])
            outside = region.tallies - inside
        else:
            outside = self._tallied(drawn[1])
            inside = region.tallies - outside
        opposite = self._splitter.opposite(split)
        return (
            _region((*region.tests, split), drawn[0], others[0], inside),
            _region((*region.tests, opposite) if opposite else region.tests, drawn[1], others[1], outside),
        )

    def _tallied(self, rows: Ids) -> Floats:
        return self._splitter.tallied(rows, self._columns, self._slopes)


def _region(tests: Conjunction, drawn: Ids, others: Ids, tallies: Floats) -> Region:
    gradients, curvatures = tallies[0].T.tolist()
    return Region(tests, drawn, others, tallies, (sum(gradients), sum(curvatures)))
