"""A list or a text as pieces laid end to end: constants, single items, and values that the bank has."""

from __future__ import annotations

import heapq
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import count as numbering
from itertools import islice, takewhile
from typing import Any, NamedTuple, Protocol, cast

from ilp.logic.terms import String, Term
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import Expression, Operation, Value, Values, gives, seed_of
from ilp.search.synthesis.operations import IN_FRONT, Item, constant
from ilp.search.synthesis.schemes import APPEND

STATES = (12, 150)
"""Remainders that are looked at, for a shallow search and for a deep one."""
MOST_PREFIXES = 8
"""The pieces from the bank that are tried at one place."""
COST_AN_ITEM = 1.5
"""A guess at what each remaining item will cost, so that pieces that take many come first."""


class Deduction(Protocol):
    """What finds the expression for one piece."""

    bank: Bank

    def solve(self, wanted: Values, bound: int, depth: int) -> Expression | None: ...

    def looped(self, wanted: Values, bound: int) -> Expression | None: ...


class _Piece(NamedTuple):
    expression: Expression
    join: Operation
    """It puts the piece in front of the rest."""


class Pieces:
    """A best-first search over what remains of the wanted values."""

    def __init__(self, deducer: Deduction, wanted: Values, depth: int) -> None:
        self._deducer, self._bank, self._wanted, self._depth = deducer, deducer.bank, wanted, depth
        self._seed = seed_of(wanted)
        self._type = type(wanted[self._seed])

    def cheapest(self, bound: int) -> Expression | None:
        known = [value for value in self._wanted if value is not None]
        if self._type not in (tuple, str, String) or any(type(value) is not self._type for value in known):
            return None
        best, numbers, seen = None, numbering(), set[Values]()
        queue: list[tuple[float, int, int, Values, tuple[_Piece, ...]]] = [(0, 0, 0, self._wanted, ())]
        while queue and len(seen) < STATES[self._depth > 0] and not self._bank.tools.meter.over:
            _, _, cost, rest, pieces = heapq.heappop(queue)
            if rest in seen or cost >= bound:
                continue
            seen.add(rest)
            if pieces and (whole := self._finished(pieces, rest, bound - cost)):
                best, bound = whole, whole.cost
            for piece, after in self._first_pieces(rest, bound - cost):
                spent = cost + piece.expression.cost + piece.join.cost
                lengths = [len(_items(value)) for value in after if value is not None]
                promise = spent + COST_AN_ITEM * sum(lengths) / len(lengths)
                heapq.heappush(queue, (promise, next(numbers) + 1, spent, after, (*pieces, piece)))
        return best

    def _finished(self, pieces: Sequence[_Piece], rest: Values, bound: int) -> Expression | None:
        """The pieces in front of one expression for all the rest."""
        whole = self._deducer.solve(rest, bound, 0)
        if not whole and len(pieces) == 1 and self._depth:
            with self._bank.tools.meter.share(1 / 4):
                whole = self._deducer.looped(rest, bound)
        for piece in reversed(pieces):
            whole = whole and piece.join(piece.expression, whole)
        return whole if whole and gives(whole, self._wanted) else None

    def _first_pieces(self, rest: Values, bound: int) -> Iterator[tuple[_Piece, Values]]:
        known = [_items(value) for value in rest if value is not None]
        if self._type is tuple and all(known):
            goal = Expression(rest)
            with self._bank.tools.meter.share(1 / 4):
                item = self._deducer.solve(Item(0)(goal).values, bound - 1, min(self._depth, 1))
            if item:
                yield _Piece(item, IN_FRONT), Item(1, rest=True)(goal).values
        if self._join is None:
            return
        prefixes = list(islice(self._prefixes(rest, bound), MOST_PREFIXES))
        if self._type is not tuple:
            shared = sum(1 for _ in takewhile(lambda marks: len(set(marks)) == 1, zip(*known, strict=False)))
            lengths = dict.fromkeys((shared, 1)) if shared else ()
            prefixes += (constant(self._made(known[0][:length]), len(rest)) for length in lengths)
        for prefix in prefixes:
            pairs = zip(rest, prefix.values, strict=True)
            after = (
                None if value is None else self._made(_items(value)[len(_items(own)) :])
                for value, own in pairs
            )
            yield _Piece(prefix, self._join), tuple(after)

    def _prefixes(self, rest: Values, bound: int) -> Iterator[Expression]:
        """The expressions that every remainder begins with: first those that take most for their cost."""
        seed = seed_of(rest)
        whole, rows = (
            _items(rest[seed]),
            [(n, _items(value)) for n, value in enumerate(rest) if value is not None],
        )
        found: dict[tuple[int, ...], tuple[float, Expression]] = {}
        for length in range(1, len(whole) + 1):
            candidates = self._bank.having(seed, self._made(whole[:length]))
            self._bank.tools.meter.python(1, items=3 * len(candidates))
            for each in takewhile(lambda each: each.cost + 2 < bound, candidates):
                if (lengths := self._taken(each, rows)) and lengths not in found:
                    found[lengths] = each.cost - COST_AN_ITEM * sum(lengths) / len(lengths), each
        return (each for _, each in sorted(found.values(), key=lambda pair: pair[0]))

    def _taken(self, expression: Expression, rows: Sequence[tuple[int, Any]]) -> tuple[int, ...] | None:
        """The length of each of its values, if all begin what remains."""
        lengths = []
        for number, remainder in rows:
            value = expression.values[number]
            if type(value) is not self._type or remainder[: len(own := _items(value))] != own:
                return None
            lengths.append(len(own))
        return tuple(lengths)

    @cached_property
    def _join(self) -> Operation | None:
        """A call that lays two values end to end, as seen on the halves of a wanted one; or else a helper."""
        tools, whole = self._bank.tools, _items(self._wanted[self._seed])
        halves = [Expression((self._made(half),)) for half in (whole[:1], whole[1:])]
        if len(whole) > 1:
            for each in tools.applied(tools.calls, *halves):
                if each.values == (self._made(whole),):
                    return each.operation
        return APPEND if self._type is tuple and tools.has_loops else None

    def _made(self, items: Any) -> Term:
        return String(items) if self._type is String else cast(Term, items)


def _items(value: Value) -> Any:
    """A sequence that can be sliced."""
    return value.text if isinstance(value, String) else value
