"""Bodies with their bindings, each built from a shorter one, and what they derive under a head."""

from __future__ import annotations

from collections.abc import Sequence
from math import prod
from typing import NamedTuple, TypeAlias

import numpy as np

from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Var
from ilp.relations.bindings import Bindings, Solver, TooLargeError
from ilp.relations.kernel import KeyIndex
from ilp.search.datalog.sources import Source
from ilp.work.meter import Meter

Atom: TypeAlias = tuple[Source, tuple[int, ...]]
"""A call. Variables are numbered as they appear, and 0 is the one that joins start from."""
Arguments: TypeAlias = tuple[int | None, ...]
"""A head's variables. None is one that the body does not bind yet."""


class Derived(NamedTuple):
    right: int
    wrong: int


class Labels:
    """With no `neg`, every other tuple over domains of those `sizes` is one."""

    def __init__(self, pos: Ids, neg: Ids | None, sizes: Sequence[int]) -> None:
        self._pos, self._neg, self._sizes = pos, neg, sizes
        self._counts: dict[tuple[int, ...], tuple[KeyIndex, Ids]] = {}

    def tally(self, places: tuple[int, ...], derived: Ids) -> Derived:
        """The examples that have one of the `derived` rows at those places, and anything elsewhere."""
        if places not in self._counts:
            self._counts[places] = self._count(places)
        index, counts = self._counts[places]
        distinct = KeyIndex(len(places))
        distinct.add(derived)
        right, wrong = counts.take(index.find(distinct.keys), axis=1).sum(axis=1).tolist()
        if self._neg is None:
            free = prod(size for place, size in enumerate(self._sizes) if place not in places)
            wrong = len(distinct) * free - right
        return Derived(right, wrong)

    def _count(self, places: tuple[int, ...]) -> tuple[KeyIndex, Ids]:
        """The positives and negatives with each key. A last column of zeros serves the keys that none has."""
        index, neg = KeyIndex(len(places)), self._pos[:0] if self._neg is None else self._neg
        groups = [index.add(rows[:, places]) for rows in (self._pos, neg)]
        return index, np.array([np.bincount(each, minlength=len(index) + 1) for each in groups])


class Body:
    """Seeds whose facts have the same pattern share one."""

    def __init__(self, atoms: tuple[Atom, ...], bindings: Bindings, solver: Solver, meter: Meter) -> None:
        self.atoms, self.bindings, self._solver, self._meter = atoms, bindings, solver, meter
        self._longer: dict[Atom, Body | None] = {}
        self._tallies: dict[Arguments, Derived] = {}

    @property
    def width(self) -> int:
        """The number of its variables."""
        return len(self.bindings.values)

    def then(self, atom: Atom) -> Body | None:
        """The body with one more call; None if that would have too many bindings."""
        if atom not in self._longer:
            call = literal(atom)
            try:
                bindings = self._solver.step(self.bindings, call, call.args)
                self._longer[atom] = Body((*self.atoms, atom), bindings, self._solver, self._meter)
            except TooLargeError:
                bindings, self._longer[atom] = self.bindings, None
            self._meter.arrays(cells=len(self.bindings) + len(bindings) * len(bindings.values) / 2)
        return self._longer[atom]

    def tally(self, head: Arguments, labels: Labels) -> Derived:
        if head not in self._tallies:
            places = tuple(place for place, variable in enumerate(head) if variable is not None)
            bound = [variable for variable in head if variable is not None]
            self._tallies[head] = labels.tally(places, self.values(bound))
            self._meter.arrays(steps=1 / 2, cells=2 * len(self.bindings))
        return self._tallies[head]

    def values(self, variables: Sequence[int]) -> Ids:
        """A row for each binding."""
        rows = np.empty((len(self.bindings), len(variables)), np.int32)
        for place, variable in enumerate(variables):
            rows[:, place] = self.bindings.values[Var(variable)]
        return rows


def literal(atom: Atom) -> Struct:
    source, variables = atom
    return Struct(source.predicate.name, tuple(map(Var, variables)))
