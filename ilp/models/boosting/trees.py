"""Divides examples by the test whose two sides' own scores would most lower the loss."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.weighted.splits import COST_POWER, Conjunction, Split, Splitter


class Region(NamedTuple):
    """The examples that reach a node of a tree."""

    tests: Conjunction
    """Those on the way that a rule can make."""
    rows: Ids
    tallies: Floats
    """Of those rows that the tree learns from."""

    @property
    def sums(self) -> Floats:
        return np.asarray(self.tallies[0].sum(axis=0))


class Division(NamedTuple):
    split: Split
    gain: float
    column: int


class Divider:
    def __init__(self, splitter: Splitter, columns: Ids, slopes: Floats, ridge: float) -> None:
        """`slopes` are each example's gradient and curvature. Both are 0 for those not learned from.

        The `ridge` is added to each side's curvature, so that a few examples do not lead the way.
        """
        self._splitter, self._columns, self._slopes, self._ridge = splitter, columns, slopes, ridge
        self._is_used = slopes[:, 1] > 0
        self._tests = splitter.tests[columns]
        self._worth = np.where(self._tests >= 0, splitter.costs[self._tests] ** -COST_POWER, 0)

    def whole(self) -> Region:
        rows = np.arange(len(self._slopes), dtype=np.int32)
        return Region((), rows, self._tallied(rows))

    def step(self, region: Region) -> float:
        """Newton's step for the region's scores."""
        gradient, curvature = region.sums.tolist()
        return float(gradient / (curvature + self._ridge))

    def divisions(self, regions: Sequence[Region]) -> list[Division | None]:
        """The best of each region, if any gains."""
        tallies = np.array([region.tallies for region in regions])
        gradient, curvature = self._splitter.by_test(tallies, self._columns)
        all_gradient, all_curvature = tallies[:, 0].sum(axis=1).T[:, :, None, None]
        gains = gradient**2 / (curvature + self._ridge)
        gains += (all_gradient - gradient) ** 2 / (all_curvature + self._ridge - curvature)
        gains -= all_gradient**2 / (all_curvature + self._ridge)
        found: list[Division | None] = []
        for region, own, merits in zip(regions, gains, gains * self._worth, strict=True):
            if not region.tests:
                merits *= self._splitter.may_lead[self._tests]
            place = int(merits.argmax())
            if merits.flat[place] > 1e-9 * self._ridge * self.step(region) ** 2 + 1e-12 * abs(own).max():
                split, column = self._splitter.split(self._tests.flat[place]), place // own.shape[1]
                found.append(Division(split, own.flat[place] / 2, self._columns[column]))
            else:
                found.append(None)
        return found

    def sharpened(self, region: Region, split: Split) -> Split:
        """The split with its threshold in the best gap of all, where bins had only placed it roughly."""
        if not split.has_threshold:
            return split
        rows = self._used(region.rows)
        inside = self._slopes[rows[self._splitter.passes(split, rows)]].sum(axis=0)
        passing, failing = (each[0] / (each[1] + self._ridge) for each in (inside, region.sums - inside))
        worth = self._slopes @ [passing - failing, (failing**2 - passing**2) / 2]
        return self._splitter.tuned(split, rows, worth)

    def sides(self, region: Region, split: Split) -> tuple[Region, Region]:
        """The examples that pass, and the others. The larger side's tallies are what the smaller leaves."""
        passes = self._splitter.passes(split, region.rows)
        inside, outside = region.rows.compress(passes), region.rows.compress(~passes)
        smaller = self._tallied(min(inside, outside, key=len))
        tallies = [smaller, region.tallies - smaller][:: 1 if len(inside) <= len(outside) else -1]
        opposite = self._splitter.opposite(split)
        return (
            Region((*region.tests, split), inside, tallies[0]),
            Region((*region.tests, opposite) if opposite else region.tests, outside, tallies[1]),
        )

    def _tallied(self, rows: Ids) -> Floats:
        return self._splitter.tallied(self._used(rows), self._columns, self._slopes)

    def _used(self, rows: Ids) -> Ids:
        return rows.compress(self._is_used.take(rows))
