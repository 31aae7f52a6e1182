"""Ground tuples stored as integer ids, so that millions of them stay cheap."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Row, Term, to_term

Ids: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]
Floats: TypeAlias = NDArray[np.float64]


class Symbols:
    """Numbers ground terms from 0. It only grows, so an id never changes."""

    def __init__(self, distinct_terms: Iterable[Term] = ()) -> None:
        self.terms: list[Term] = list(distinct_terms)
        self._ids: dict[Term, int] = {}
        self._longest: tuple[Row, Ids] = (), np.empty(0, np.int32)

    def __len__(self) -> int:
        return len(self.terms)

    def extend(self, new_terms: Iterable[Term]) -> None:
        """Append terms that are known to be distinct and new."""
        self.terms.extend(new_terms)

    def find(self, term: Term) -> int | None:
        return self._known_ids().get(term)

    def _known_ids(self) -> dict[Term, int]:
        """The reverse map is built on demand: a large task may never need it."""
        if (known := len(self._ids)) < len(self.terms):
            self._ids.update(zip(self.terms[known:], range(known, len(self.terms)), strict=True))
        return self._ids

    def intern(self, term: Term) -> int:
        found = self.find(term)
        if found is None:
            found = self._ids[term] = len(self.terms)
            self.terms.append(term)
        return found

    def intern_all(self, terms: Sequence[Term]) -> Ids:
        if terms is self._longest[0]:  # Every relation of a table has the names of its rows.
            return self._longest[1].copy()
        ids = self._known_ids()
        new = [term for term in dict.fromkeys(terms) if term not in ids]
        ids.update(zip(new, range(len(self.terms), len(self.terms) + len(new)), strict=True))
        self.terms += new
        found = np.fromiter(map(ids.__getitem__, terms), np.int32, len(terms))
        if isinstance(terms, tuple) and len(terms) >= len(self._longest[0]):
            self._longest = terms, found.copy()
        return found


class Rows:
    """Ground tuples of one arity: `ids` has a row for each, in the numbering of `symbols`."""

    def __init__(self, ids: Ids, symbols: Symbols) -> None:
        self.ids, self.symbols = ids, symbols

    @classmethod
    def of(cls, rows: Rows | Iterable[object], arity: int, symbols: Symbols) -> Rows:
        """From Python tuples. With arity 1, a bare value stands for its tuple."""
        if isinstance(rows, Rows):
            return rows.renumbered(symbols)
        flat: list[int] = []
        count = 0
        for row in rows:
            values = row if isinstance(row, tuple) or (isinstance(row, list) and arity != 1) else (row,)
            if len(values) != arity:
                raise InputError(f"{row!r} has {len(values)} values where {arity} are expected")
            flat.extend(symbols.intern(to_term(value)) for value in values)
            count += 1
        return cls(np.array(flat, np.int32).reshape(count, arity), symbols)

    @property
    def arity(self) -> int:
        return int(self.ids.shape[1])

    def __len__(self) -> int:
        return len(self.ids)

    def __getitem__(self, index: int) -> Row:
        return tuple(self.symbols.terms[number] for number in self.ids[index])

    def __iter__(self) -> Iterator[Row]:
        term = self.symbols.terms.__getitem__
        return (tuple(map(term, row)) for row in self.ids.tolist())

    def take(self, which: Mask | NDArray[np.integer] | Sequence[int] | slice) -> Rows:
        return Rows(self.ids[which], self.symbols)

    def written(self, before: str, after: str) -> str:
        """Each row's terms as Prolog text with commas, between those two texts."""
        numbers = distinct_ids(self.ids)
        texts = np.array([format_term(self.symbols.terms[number]) for number in numbers.tolist()], object)
        pieces = np.full((len(self), 2 * self.arity + 1), ",", object)
        pieces[:, 0], pieces[:, 1::2], pieces[:, -1] = before, texts[numbers.searchsorted(self.ids)], after
        return "".join(pieces.ravel().tolist())

    def renumbered(self, symbols: Symbols) -> Rows:
        if symbols is self.symbols:
            return self
        used, inverse = np.unique(self.ids, return_inverse=True)
        numbers = np.array([symbols.intern(self.symbols.terms[old]) for old in used.tolist()], np.int32)
        return Rows(numbers[inverse].reshape(self.ids.shape), symbols)


def row_keys(ids: Ids) -> NDArray[np.int64]:
    """A number for each row, equal where the rows are. Keys from separate calls do not compare."""
    keys, span = np.zeros(len(ids), np.int64), 1
    base = int(ids.max(initial=0)) + 1
    for column in ids.T:
        if span * base >= 2**63:
            keys, span = np.unique(keys, return_inverse=True)[1], len(ids)
        keys, span = keys * base + column, span * base
    return keys


def distinct_rows(ids: Ids, *more: Ids) -> Ids:
    """The first of each set of equal rows, in their order."""
    if more:
        ids = np.concatenate([ids, *more])
    keys = row_keys(ids)
    if int(np.abs(keys).max(initial=0)).bit_length() + len(keys).bit_length() > 63:
        keys = np.unique(keys, return_inverse=True)[1]
    # With each row's place in its lowest bits, a plain sort does for a stable `argsort`, in far less time.
    place_bits = len(keys).bit_length()
    ordered = np.sort(keys << place_bits | np.arange(len(keys)))
    is_repeat = (ordered[1:] ^ ordered[:-1]) >> place_bits == 0
    if not is_repeat.any():
        return ids
    is_first = np.ones(len(ids), np.bool_)
    is_first[ordered[1:].compress(is_repeat) & (1 << place_bits) - 1] = False
    return ids.compress(is_first, axis=0)


def stable_order(keys: Ids) -> NDArray[np.intp]:
    """As a stable `argsort`, which takes several times as long."""
    return np.sort(keys.astype(np.int64) << 32 | np.arange(len(keys))) & 0xFFFFFFFF


def distinct_ids(ids: NDArray[np.integer]) -> Ids:
    """Those of the whole array, in ascending order. `np.unique` takes many times as long."""
    ordered = np.sort(ids, axis=None).astype(np.int32, copy=False)
    is_first = np.ones(len(ordered), np.bool_)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered.compress(is_first)


def among(rows: Ids, others: Ids) -> Mask:
    """Which of `rows` are rows of `others`."""
    if not len(rows) or not len(others):
        return np.zeros(len(rows), np.bool_)
    keys = row_keys(np.vstack([rows, others]))
    own, known = keys[: len(rows)], np.sort(keys[len(rows) :])
    order, is_known = np.argsort(own), np.empty(len(rows), np.bool_)
    own = own.take(order)  # Searching in order keeps to the cache.
    is_known[order] = known.take(known.searchsorted(own), mode="clip") == own
    return is_known
