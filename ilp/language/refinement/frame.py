"""A table of bindings, widened by every determinate literal within reach.

A determinate literal gives each row at most one value, so it adds a column and no rows. The column
is only on offer: a test that uses it brings its literals into the clause, and pays for them.
"""

from __future__ import annotations

import copy
from collections.abc import Sequence
from functools import lru_cache
from math import prod

import numpy as np
from numpy.typing import NDArray

from ilp.language.refinement.variables import Variable
from ilp.logic.rows import Ids, Mask
from ilp.relations.bits import word_count
from ilp.relations.sources import NULL

WORD_BITS = 64
_ROOM = 16
"""Spare columns, so that adding one seldom copies the rest."""

Offer = tuple[tuple[int, int], ...]
"""The columns of one type, each with a bit for every literal that it would bring."""
Tuples = tuple[Ids, NDArray[np.float64], NDArray[np.intp]]
"""Tuples of columns, the literals that each would bring, and how many bring 0, 1, 2... literals."""

SURPLUS = 4
"""So many times more partial tuples are kept than whole ones are wanted."""
MOST_CELLS = 1 << 24
"""In one table of bindings, index or batch of lookups."""
MOST_COLUMNS = 2048
"""Variables that determinate literals may offer to one clause."""


class Frame:
    def __init__(self, owner: Ids, words: int, positives: int) -> None:
        """A set of the owners takes so many `words`, and the first so many are `positives`."""
        self.owner, self.words, self.positives = owner, words, positives
        self.variables: list[Variable] = []
        self.extras: list[int] = []
        """For each column, a bit for every extra literal that using it would bring into the clause."""
        self.first_new = 0
        """Literals that use only earlier columns were tried on an earlier frame."""
        self.linked: set[int] | None = None
        """If set, a test must also use one of these columns."""
        self.complete = True
        """No determinate literal was left out."""
        self._columns = np.empty((_ROOM, len(owner)), np.int32)
        self._offers: dict[str, Offer] = {}
        self._contents: set[tuple[str, int]] = set()
        self._literals = 0

    @property
    def columns(self) -> Ids:
        return self._columns[: len(self.variables)]

    @property
    def positive_rows(self) -> int:
        return int(self.owner.searchsorted(self.positives))

    def by_row(self, first_new: int) -> Frame:
        """The same columns, with each row as its own owner."""
        other = copy.copy(self)
        other.owner, other.first_new = np.arange(len(self.owner), dtype=np.int32), first_new
        other.words, other.positives = word_count(len(self.owner)), self.positive_rows
        return other

    @property
    def content(self) -> int:
        """Equal for two frames with the same bindings, in whatever order their columns came."""
        columns = zip(self.variables[self.first_new :], self.columns[self.first_new :], strict=True)
        own = sorted((variable.type, hash(column.tobytes())) for variable, column in columns)
        return hash((self.owner.tobytes(), *own))

    def ways(self, types: Sequence[str]) -> int:
        """How many tuples of columns have these types."""
        return prod(len(self._offers[kind]) for kind in types)

    def take(self, rows: NDArray[np.integer], most: int | None = None) -> Frame:
        """A frame of those rows, with up to `most` columns, all of them old."""
        taken = Frame(self.owner[rows], self.words, self.positives)
        taken.variables, taken.extras = self.variables[:most], self.extras[:most]
        taken.first_new, taken._literals = len(taken.variables), self._literals
        taken._columns = np.empty((taken.first_new + _ROOM, len(rows)), np.int32)
        np.take(self._columns[: taken.first_new], rows, axis=1, out=taken.columns, mode="clip")
        for kind, offer in self._offers.items():
            if kept := tuple(each for each in offer if each[0] < taken.first_new):
                taken._offers[kind] = kept
        return taken

    def add(self, variable: Variable, column: Ids, extra: int = 0, on_offer: bool = True) -> None:
        place = len(self.variables)
        if place == len(self._columns):
            self._columns = np.concatenate([self._columns, np.empty_like(self._columns)])
        self._columns[place] = column
        self.variables.append(variable)
        self.extras.append(extra)
        if on_offer:
            self._offers[variable.type] = (*self._offers.get(variable.type, ()), (place, extra))

    def offer(self, outputs: Sequence[Variable], values: Ids, inputs: Sequence[int]) -> None:
        """Add the outputs of a determinate literal, less those that repeat another column."""
        extra = 1 << (self._literals % WORD_BITS)
        for place in inputs:
            extra |= self.extras[place]
        before = len(self.variables)
        for variable, column in zip(outputs, values.T, strict=True):
            if self._is_new(variable, column, extra):
                if self.linked is not None and not self.linked.isdisjoint(inputs):
                    self.linked.add(len(self.variables))
                self.add(variable, column, extra)
        self._literals += len(self.variables) > before

    def has_new(self, types: Sequence[str]) -> bool:
        offers = self._offers
        return all(kind in offers for kind in types) and any(
            offers[k][-1][0] >= self.first_new for k in types
        )

    def tuples(self, types: Sequence[str], most: int, extra: int | None = None) -> Tuples:
        """The cheapest tuples of columns that have these types and a new column, and their costs."""
        return _cheapest(tuple(self._offers[kind] for kind in types), self.first_new, most, extra)

    def linking(self, tuples: Ids) -> Mask:
        is_linked = np.zeros(len(self.variables), np.bool_)
        is_linked[list(self.linked or ())] = True
        return np.asarray(is_linked.take(tuples.T).any(axis=0))

    def new_types(self) -> list[str]:
        return [kind for kind, offer in self._offers.items() if offer[-1][0] >= self.first_new]

    def _is_new(self, variable: Variable, column: Ids, extra: int) -> bool:
        content = (variable.type, hash(column.tobytes()))
        if content in self._contents:
            return False
        self._contents.add(content)
        # A literal that undoes another, such as pred(succ(X)), returns an ancestor wherever it is defined.
        witness = int(column.argmax())
        for place, other_extra in self._offers.get(variable.type, ()):
            other = self._columns[place]
            undoes = not other_extra & ~extra and other[witness] == column[witness]
            if undoes and ((other == column) | (column == NULL)).all():
                return False
        return True


@lru_cache(maxsize=1024)
def _cheapest(offers: tuple[Offer, ...], first_new: int, most: int, extra: int | None) -> Tuples:
    tuples, extras, has_new = np.empty((1, 0), np.int32), np.zeros(1, np.uint64), np.zeros(1, np.bool_)
    for done, offer in enumerate(offers, 1):
        places = np.array([place for place, _ in offer], np.int32)
        extras = (extras[:, None] | np.array([owed for _, owed in offer], np.uint64)).ravel()
        has_new = (has_new[:, None] | (places >= first_new)).ravel()
        costs, last = np.bitwise_count(extras), done == len(offers)
        is_wanted = extra is None or (costs == extra if last else costs <= extra)
        room = most if last else min(most, 1 + SURPLUS * max(most, 2 * MOST_COLUMNS) // len(offers[done]))
        groups = [np.flatnonzero(is_wanted & each) for each in ([has_new] if last else [has_new, ~has_new])]
        kept = np.concatenate([each[costs[each].argsort(kind="stable")[:room]] for each in groups])
        earlier, own = np.divmod(kept, len(places))
        tuples = np.column_stack([tuples.take(earlier, axis=0), places[own]])
        extras, has_new = extras[kept], has_new[kept]
    costs = np.bitwise_count(extras)
    return tuples, costs.astype(np.float64), np.bincount(costs, minlength=WORD_BITS + 1)
