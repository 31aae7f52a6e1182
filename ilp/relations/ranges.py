"""Aggregates over runs of sorted rows, at a cost that grows with the rows and the owners, not their product.

Each entity's rows are sorted by time once. What an example sees of them, or a window of that, is then a run
that binary search finds. Its count is a difference of running totals.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Ids, Mask

Places = NDArray[np.intp]

_BLOCK = 64
"""Rows that are reduced together once, for all the long runs that hold them."""
_LONG = 8 * _BLOCK
_REDUCTIONS: dict[str, tuple[np.ufunc, float]] = {
    "sum": (np.add, 0),
    "min": (np.minimum, np.inf),
    "max": (np.maximum, -np.inf),
}


class Series:
    """The rows that an aggregate takes, and their values."""

    def __init__(self, is_taken: Mask, values: Floats | None = None) -> None:
        self._is_taken, self._values = is_taken, values
        self._levels: dict[tuple[str, int], Floats] = {}

    @cached_property
    def running_counts(self) -> Ids:
        counts = np.zeros(len(self._is_taken) + 1, np.int32)
        np.cumsum(self._is_taken, dtype=np.int32, out=counts[1:])
        return counts

    def level(self, function: str, depth: int) -> Floats:
        """The values at depth 0, and at each further depth those of blocks. A spare one comes last."""
        if (function, depth) not in self._levels:
            reduction, neutral = _REDUCTIONS[function]
            if depth:
                finer = self.level(function, depth - 1)
                values = reduction.reduceat(finer, np.arange(0, len(finer), _BLOCK))
            else:
                assert self._values is not None
                values = np.where(self._is_taken, self._values, neutral)
            self._levels[function, depth] = np.append(values, neutral)
        return self._levels[function, depth]


@dataclass(frozen=True, eq=False)
class Ranges:
    """For each of so many `owners`, some runs of rows. No run is empty."""

    owners: int
    owner: Places
    starts: Places
    ends: Places

    def narrowed(self, passes: Callable[[Places, Places], Mask], *, keeps_start: bool) -> Ranges:
        """The runs, less the rows that fail a test of an owner and a row.

        In each run, those that pass must all come first if it `keeps_start`, and else last.
        """
        low, high = self.starts, self.ends
        for _ in range(int((high - low).max(initial=0)).bit_length()):
            middle = np.minimum((low + high) >> 1, self.ends - 1)
            is_before_change = passes(self.owner, middle) == keeps_start
            low, high = np.where(is_before_change, middle + 1, low), np.where(is_before_change, high, middle)
        starts, ends = (self.starts, low) if keeps_start else (low, self.ends)
        kept = np.flatnonzero(starts < ends)
        return Ranges(self.owners, self.owner[kept], starts[kept], ends[kept])

    def reduced(self, function: str, series: Series) -> Floats:
        """Each owner's count, sum, min or max. No rows have no min or max."""
        if function == "count":
            running = series.running_counts
            counts = np.bincount(self.owner, running[self.ends] - running[self.starts], self.owners)
            return counts.astype(np.float64, copy=False)
        # Sums are not differences of running totals, which one huge value would make inexact ever after.
        reduction, neutral = _REDUCTIONS[function]
        results = np.full(self.owners, neutral, np.float64)
        with np.errstate(invalid="ignore"):
            for depth, (owner, edges) in enumerate(self._pieces):
                reduction.at(results, owner, reduction.reduceat(series.level(function, depth), edges)[::2])
        return results if function == "sum" else np.where(self.reduced("count", series), results, np.nan)

    @cached_property
    def size(self) -> int:
        """The number of pairs of an owner and a row."""
        return int((self.ends - self.starts).sum())

    def pairs(self) -> tuple[Places, Places]:
        """Each owner with each of its rows. The owners ascend."""
        return np.repeat(self.owner, self.ends - self.starts), _each_place(self.starts, self.ends)

    def in_parts(self, most: int) -> Iterator[Ranges]:
        """Some of the runs at a time, with about so many pairs."""
        parts = np.cumsum(self.ends - self.starts) // most
        for runs in np.split(np.arange(len(parts)), np.flatnonzero(np.diff(parts)) + 1):
            yield Ranges(self.owners, self.owner[runs], self.starts[runs], self.ends[runs])

    @cached_property
    def _pieces(self) -> list[tuple[Places, Places]]:
        """For each depth, short runs by their owners and edges. A long run's middle is one of blocks."""
        levels = []
        owner, starts, ends = self.owner, self.starts, self.ends
        while len(owner):
            is_long = ends - starts > _LONG
            first, last = starts[is_long] // _BLOCK + 1, (ends[is_long] - 1) // _BLOCK
            heads = np.column_stack([starts, ends])
            heads[is_long, 1] = first * _BLOCK
            edges = np.vstack([heads, np.column_stack([last * _BLOCK, ends[is_long]])])
            order = np.argsort(edges[:, 0])  # The gaps between runs are reduced too, so they must be short.
            levels.append((np.append(owner, owner[is_long])[order], edges[order].ravel()))
            owner, starts, ends = owner[is_long], first, last
        return levels


class Chains:
    """An order of rows in which each group is a few runs, and each of some numbers ascends along a run.

    A group is one run unless the numbers disagree, as when an order placed later was shipped sooner.
    """

    def __init__(self, groups: NDArray[np.integer], numbers: Sequence[NDArray[np.number]]) -> None:
        """Groups are numbered from 0."""
        left = order = np.lexsort([*reversed(numbers), groups])
        # Each rank is above all those of earlier groups.
        ranks = [
            groups.astype(np.int64) * len(groups) + np.unique(each, return_inverse=True)[1]
            for each in numbers[1:]
            if ((np.diff(each[left]) < 0) & (np.diff(groups[left]) == 0)).any()
        ]
        layers, layer = np.zeros(len(groups), np.intp), 0
        while len(left):
            is_behind = np.zeros(len(left), np.bool_)
            for rank in ranks:
                is_behind |= rank[left] < np.maximum.accumulate(rank[left])
            layers[left], left, layer = layer, left[is_behind], layer + 1
        self.order: Places = order[np.lexsort([layers[order], groups[order]])] if ranks else order
        """The place that each row had."""
        groups, layers = groups[self.order], layers[self.order]
        starts = np.flatnonzero(np.diff(groups, prepend=-1) | np.diff(layers, prepend=0))
        self._groups, self._edges = groups[starts], np.append(starts, len(groups))

    def ranges(self, groups: NDArray[np.integer]) -> Ranges:
        """For each owner, all the rows of its group. That of -1 has none."""
        first, last = self._groups.searchsorted(groups), self._groups.searchsorted(groups, "right")
        runs, owner = _each_place(first, last), np.repeat(np.arange(len(groups)), last - first)
        return Ranges(len(groups), owner, self._edges[runs], self._edges[runs + 1])


def _each_place(starts: Places, ends: Places) -> Places:
    lengths = ends - starts
    return np.asarray(np.arange(lengths.sum()) + np.repeat(ends - np.cumsum(lengths), lengths))
