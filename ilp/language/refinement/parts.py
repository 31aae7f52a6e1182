"""A clause under construction, as independent parts.

Literals that share no variable but the head's never need one table of bindings. Each such part is
refined alone, once, and serves every clause that has it: a clause covers what all its parts cover.
"""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct
from ilp.relations.bits import Bits
from ilp.relations.kernel import KeyIndex, count

Part = tuple[Struct, ...]


class Opening(NamedTuple):
    """A part extended by a literal that brings new variables, whether or not it gains anything."""

    part: Part
    cover: Bits
    rows: int


class Refinements(NamedTuple):
    """Specialisations of one part: the cover of each, the cost that it adds, and how to build it."""

    covers: Bits
    costs: NDArray[np.float64]
    recursive: Mask
    negated: Mask
    build: Callable[[int], Part]
    openings: Sequence[Opening] = ()

    def cheapest(self, rows: NDArray[np.intp], keys: Ids) -> NDArray[np.intp]:
        """The first of these rows for each of their keys, in order of cost."""
        order = np.argsort(self.costs[rows], kind="stable")
        numbers = KeyIndex(keys.shape[1]).add(keys.take(order, axis=0))
        return rows[order[np.diff(np.maximum.accumulate(numbers), prepend=-1) > 0]]

    def useful(self, positives: Bits) -> Refinements:
        """The cheapest for each cover that has a positive. A recursive one, if refused, hides none."""
        kept = np.flatnonzero(count(self.covers, positives))
        keys = np.column_stack([self.covers.take(kept, axis=0).view(np.int32), self.recursive[kept]])
        return self.take(self.cheapest(kept, keys))

    def take(self, rows: NDArray[np.intp]) -> Refinements:
        build = self.build
        arrays = self.covers.take(rows, axis=0), self.costs[rows], self.recursive[rows], self.negated[rows]
        return Refinements(*arrays, lambda row: build(int(rows[row])), self.openings)


def joined(groups: Sequence[Refinements], words: int, openings: Sequence[Opening] = ()) -> Refinements:
    locate, builders = locator(len(group.costs) for group in groups), [group.build for group in groups]

    def build(number: int) -> Part:
        group, row = locate(number)
        return builders[group](row)

    covers = np.concatenate([np.empty((0, words), np.uint64), *(group.covers for group in groups)])
    costs = np.concatenate([np.empty(0), *(group.costs for group in groups)])
    recursive = np.concatenate([np.empty(0, np.bool_), *(group.recursive for group in groups)])
    negated = np.concatenate([np.empty(0, np.bool_), *(group.negated for group in groups)])
    return Refinements(covers, costs, recursive, negated, build, openings)


def locator(sizes: Iterable[int]) -> Callable[[int], tuple[int, int]]:
    """A function from a position in several lists laid end to end, to the list and the position in it."""
    starts = [0, *accumulate(sizes)]

    def locate(position: int) -> tuple[int, int]:
        which = bisect_right(starts, position) - 1
        return which, position - starts[which]

    return locate
