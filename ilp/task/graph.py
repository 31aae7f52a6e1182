"""A knowledge graph: the relations of a background that are facts with two arguments."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.tuples import ground_rows


class Graph:
    """`known` has each relation's facts, and `test` those that were held out, in one numbering."""

    def __init__(
        self, background: Background, test: Mapping[str, object] | Mapping[Predicate, Rows] | None = None
    ) -> None:
        if not isinstance(background, Background):
            raise InputError(f"the background must be an ilp.Background, not a {type(background).__name__}")
        self.background = background
        self.known: dict[Predicate, Ids] = {
            predicate: background.table(predicate)
            for predicate, info in background.predicates().items()
            if predicate.arity == 2 and info.kind == "facts" and info.clauses
        }
        if not self.known:
            raise InputError("a graph needs facts with two arguments, and the input has none")
        self.test: dict[Predicate, Ids] = dict(
            ground_rows(name, rows, background.symbols) for name, rows in (test or {}).items()
        )
        if other := [predicate for predicate in self.test if predicate.arity != 2]:
            raise InputError(f"test facts have two arguments, unlike {other[0]}")

    @cached_property
    def entities(self) -> Ids:
        return np.unique(np.concatenate(list(self.known.values())))

    def __repr__(self) -> str:
        return f"<Graph: {len(self.known)} relations, {sum(map(len, self.known.values()))} facts>"
