"""The tables that a Datalog clause may call, given or invented, and the facts around each value."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate
from ilp.program.invention import Invention
from ilp.search.problem import Problem

Fact: TypeAlias = tuple[int, ...]
"""The ids of its values. That of a key is inverted, so that example 7 never joins with a size of 7."""

MOST_AROUND = 64
"""Of a table's facts that have a value at one place. Those of a hub are too alike to need more."""


class Source:
    def __init__(
        self,
        problem: Problem,
        predicate: Predicate,
        types: tuple[str | None, ...],
        invention: Invention | None = None,
        parts: Sequence[Source] = (),
    ) -> None:
        """An `invention` defines it from its `parts`."""
        self._relations, self.predicate, self.types = problem.relations, predicate, types
        self._are_keys = [kind in problem.language.keys for kind in types]
        self.invention, self.parts = invention, parts
        earlier = (source for part in parts for source in part.invented)
        self.invented: tuple[Source, ...] = (*dict.fromkeys(earlier), self) if invention else ()
        """All the invented sources that using it takes, each after its parts."""
        self._around: dict[int, list[Fact]] = {}

    @property
    def rows(self) -> Ids:
        return self._relations.table(self.predicate)

    def fact(self, row: Sequence[int]) -> Fact:
        return tuple([~value if is_key else value for value, is_key in zip(row, self._are_keys, strict=True)])

    def around(self, value: int) -> list[Fact]:
        """The facts that have this value."""
        if value not in self._around:
            found: list[Fact] = []
            for place, is_key in enumerate(self._are_keys):
                if is_key == (value < 0):
                    relation, own = self._relations.get(self.predicate, (place,)), ~value if is_key else value
                    others = relation.join(relation.groups(np.array([[own]], np.int32)))[1][:MOST_AROUND]
                    found += (self.fact((*row[:place], own, *row[place:])) for row in others.tolist())
            self._around[value] = list(dict.fromkeys(found))
        return self._around[value]


def given_tables(problem: Problem) -> list[Source]:
    """The relations that may be called in any way."""
    relations = problem.relations
    free = (mode for mode in problem.language.modes if not mode.places("#") and mode.types)
    types = {mode.predicate: mode.types for mode in free if relations.is_table(mode.predicate)}
    return [Source(problem, predicate, types[predicate]) for predicate in sorted(types)]
