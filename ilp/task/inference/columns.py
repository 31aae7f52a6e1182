"""What each argument of each relation holds: the evidence that types are inferred from."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import repeat
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids, Symbols, distinct_ids
from ilp.logic.terms import Predicate, Real, Row, Struct, Term

ATOM, INTEGER, FLOAT, COMPOUND = range(4)
UNKNOWN = "?"
LIST = "list"
_KINDS: dict[type, int] = {int: INTEGER, Real: FLOAT, float: FLOAT, tuple: COMPOUND, Struct: COMPOUND}
_HUGE = 1e300

Slot = tuple[Hashable, Hashable]
"""Where a part of a compound stands: a functor and a place, or `LIST` and the item's shape."""
ITEMS: Slot = (LIST, None)


class Lexicon:
    """The kind and the numeric value of each symbol, as arrays."""

    def __init__(self, symbols: Symbols) -> None:
        self.symbols = symbols
        self.kinds: NDArray[np.int8] = np.empty(0, np.int8)
        self.numbers: NDArray[np.float64] = np.empty(0)
        self.unknown = -1

    def column(self, *cells: Ids) -> Values:
        self._catch_up()
        return Values(self, cells[0] if len(cells) == 1 else np.concatenate([np.empty(0, np.int32), *cells]))

    def union(self, columns: Iterable[Values]) -> Values:
        return self.column(*(column.ids for column in columns))

    def of_terms(self, terms: Iterable[Term]) -> Values:
        return self.column(np.fromiter(map(self.symbols.intern, terms), np.int32))

    def _catch_up(self) -> None:
        known = len(self.kinds)
        if not (terms := self.symbols.terms[known:]):
            return
        kinds = np.frombuffer(bytes(map(_KINDS.get, map(type, terms), repeat(ATOM))), np.int8)
        numeric = np.flatnonzero((kinds == INTEGER) | (kinds == FLOAT))
        numbers = np.full(len(terms), np.nan)
        found = terms if len(numeric) == len(terms) else [terms[index] for index in numeric.tolist()]
        try:
            numbers[numeric] = found
        except OverflowError:  # Prolog's integers are unbounded
            numbers[numeric] = np.clip(np.array(found, object), -_HUGE, _HUGE)
        if UNKNOWN in terms:
            self.unknown = known + terms.index(UNKNOWN)
        self.kinds, self.numbers = np.append(self.kinds, kinds), np.append(self.numbers, numbers)


@dataclass(eq=False)
class Values:
    """The cells of one argument, or the values of one type."""

    lexicon: Lexicon
    cells: Ids

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def ids(self) -> Ids:
        return distinct_ids(self.cells)

    @cached_property
    def terms(self) -> list[Term]:
        return [self.lexicon.symbols.terms[number] for number in self.ids.tolist()]

    @cached_property
    def by_kind(self) -> tuple[Ids, ...]:
        """The distinct atoms, integers, floats and compounds. The mark for "unknown" is none of them."""
        known = self.ids[self.ids != self.lexicon.unknown]
        kinds = self.lexicon.kinds[known]
        return tuple(known[kinds == kind] for kind in range(4))

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        numbers = self.lexicon.numbers[self.ids]
        return np.sort(numbers[np.isfinite(numbers)])

    @cached_property
    def shapes(self) -> tuple[Hashable, ...]:
        """`LIST` and the functors of the compounds."""
        terms = (self.lexicon.symbols.terms[number] for number in self.by_kind[COMPOUND].tolist())
        return tuple(dict.fromkeys(map(_shape, terms)))

    @property
    def all_integers(self) -> bool:
        return 0 < len(self) == len(self.by_kind[INTEGER])

    @property
    def all_numbers(self) -> bool:
        return 0 < len(self) == len(self.by_kind[INTEGER]) + len(self.by_kind[FLOAT])

    def shared(self, other: Values) -> int:
        """How many values the two have in common."""
        few, many = sorted((self.ids, other.ids), key=len)
        if len(few) > 1000:
            return int(np.isin(few, many, kind="table").sum())
        return int((many.take(many.searchsorted(few), mode="clip") == few).sum()) if len(few) else 0

    def within(self, other: Values) -> float:
        """The share of these values that `other` holds."""
        return self.shared(other) / max(len(self), 1)

    def likeness(self, other: Values) -> float:
        """The share of the values of either that both hold."""
        shared = self.shared(other)
        return shared / max(len(self) + len(other) - shared, 1)

    @cached_property
    def sorts(self) -> frozenset[Hashable]:
        """`ATOM`, `INTEGER` for any number, and the shapes."""
        atoms, integers, floats, _ = map(len, self.by_kind)
        counts = {ATOM: atoms, INTEGER: integers + floats}
        return frozenset([*(sort for sort, count in counts.items() if count), *self.shapes])

    def parts(self) -> dict[Slot, Values]:
        """What the compounds here hold, at any depth. Lists hold anything, so each shape of item is apart."""
        found: dict[Slot, dict[Term, None]] = {}
        pending = [self.lexicon.symbols.terms[number] for number in self.by_kind[COMPOUND].tolist()]
        while pending:
            term = pending.pop()
            if isinstance(term, tuple) and term and {tuple, Struct}.isdisjoint(map(type, term)):
                found.setdefault(ITEMS, {}).update(dict.fromkeys(term))  # The usual list, all at once.
                continue
            for place, part in enumerate(term.args if isinstance(term, Struct) else cast(Row, term)):
                slot = (term.predicate, place) if isinstance(term, Struct) else (LIST, _shape(part))
                if part not in (held := found.setdefault(slot, {})):
                    held[part] = None
                    pending += [part] if isinstance(part, tuple | Struct) else []
        return {slot: self.lexicon.of_terms(terms) for slot, terms in found.items()}


def _shape(term: Term) -> Hashable:
    return term.predicate if isinstance(term, Struct) else LIST if isinstance(term, tuple) else None


@dataclass(eq=False)
class Listing:
    """The examples, a table of facts, or all the answers of a predicate with rules."""

    predicate: Predicate
    rows: Ids
    columns: tuple[Values, ...]

    @classmethod
    def of(cls, predicate: Predicate, rows: Ids, lexicon: Lexicon) -> Listing:
        return cls(predicate, rows, tuple(lexicon.column(cells) for cells in rows.T))

    def led_by(self, place: int) -> Listing:
        """The same relation with that column first."""
        order = [place, *(other for other in range(len(self.columns)) if other != place)]
        return Listing(self.predicate, self.rows[:, order], tuple(self.columns[each] for each in order))

    @cached_property
    def is_arithmetic(self) -> bool:
        """A table of a fixed step, an order or a sum over one range of integers, like succ/2 or lt/2."""
        if len(self.columns) < 2 or len(self.rows) < 2 or not all(c.all_integers for c in self.columns):
            return False
        first, second, *rest = self.columns[0].lexicon.numbers[self.rows].T
        if rest:
            sums = (first + second, first - second, first * second)
            return len(rest) == 1 and any((rest[0] == result).all() for result in sums)
        step = second - first
        size = max(map(len, self.columns))
        dense = size >= 3 and len(self.rows) >= size * (size + 1) // 2
        return bool((step == step[0]).all() and step[0] != 0) or (dense and self._square())

    def _square(self) -> bool:
        first, second = self.columns
        return first.shared(second) >= max(len(first), len(second)) - 1
