"""The order in which expressions become arguments: in turn the likeliest, and one close to the outputs."""

from __future__ import annotations

import heapq
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from ilp.search.synthesis.closeness import Aim
from ilp.search.synthesis.expressions import NUMERIC, Expression, Values

HALVING = 2
"""The rarity that it is worth to halve the distance to the outputs."""
SIDELINED = 2
"""The ranks of a kind of value that no input has are so far apart."""


class Ranking:
    """Lists of any sort are one kind, and share their ranks."""

    def __init__(self, aim: Aim, input_sorts: Sequence[str]) -> None:
        self._aim, self._main = aim, {kind for sort in input_sorts for kind in sort.split()}
        self._waiting: dict[str, list[list[tuple[float, int, Expression]]]] = defaultdict(lambda: [[], []])
        """For each kind, a heap by rarity, and one by rarity and distance."""
        self._offered, self._given_out, self._ranked = 0, Counter[str](), set[Values]()
        self._ranks: dict[str, list[int]] = defaultdict(list)
        self.sorts: dict[str, list[Expression]] = defaultdict(list)

    def offer(self, expression: Expression) -> None:
        self._offered += 1
        cheap, close = self._waiting[expression.sort.split()[0]]
        heapq.heappush(cheap, (expression.rarity, self._offered, expression))
        if self._aim and expression.sort != NUMERIC and expression.inputs:
            promise = expression.rarity + HALVING * self._aim.distance(expression.values)
            heapq.heappush(close, (promise, self._offered, expression))

    def extend(self, last: int) -> Iterator[Expression]:
        """Give out the ranks up to the last. It yields the expressions that get them."""
        for kind, (cheap, close) in self._waiting.items():
            stride = 1 if kind in self._main else SIDELINED
            while cheap and stride * (self._given_out[kind] + 1) <= last:
                *_, expression = heapq.heappop(close if close and self._given_out[kind] % 2 else cheap)
                if expression.values not in self._ranked:
                    self._ranked.add(expression.values)
                    self._given_out[kind] += 1
                    self._ranks[expression.sort].append(stride * self._given_out[kind])
                    self.sorts[expression.sort].append(expression)
                    yield expression

    def new_tuples(
        self, sorts: Sequence[str], most: int, done: dict[tuple[int, ...], int], before: tuple[int, ...] = ()
    ) -> Iterator[tuple[Expression, ...]]:
        """Those of these sorts whose ranks have a product of at most so much, and that are not yet `done`.

        For the ranks of all but the last argument, `done` counts the last arguments that were given out.
        """
        ranks, expressions = self._ranks[sorts[0]], self.sorts[sorts[0]]
        end = bisect_right(ranks, most)
        if len(sorts) == 1:
            start, done[before] = done.get(before, 0), end
            yield from zip(expressions[start:end])
            return
        for rank, first in zip(ranks[:end], expressions, strict=False):
            for others in self.new_tuples(sorts[1:], most // rank, done, (*before, rank)):
                yield first, *others
