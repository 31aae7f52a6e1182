"""A knowledge graph: the relations of a background that are facts with two arguments."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Ids, Rows, among, distinct_ids
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.tuples import ground_rows

_Facts: TypeAlias = Mapping[str, object] | Mapping[Predicate, Rows]
_NONE: Ids = np.empty((0, 2), np.int32)


class Graph:
    """`known` has each relation's facts, and `test` those that were held out, in one numbering.

    `valid` has other true facts that the rules may not read. They are no rivals when test facts are ranked.
    """

    def __init__(
        self,
        background: Background,
        test: _Facts | None = None,
        valid: _Facts | None = None,
        *,
        notices: Sequence[str] = (),
    ) -> None:
        if not isinstance(background, Background):
            raise InputError(f"the background must be an ilp.Background, not a {type(background).__name__}")
        self.background, self.notices = background, tuple(notices)
        self.known: dict[Predicate, Ids] = {
            predicate: background.table(predicate)
            for predicate, info in background.predicates().items()
            if predicate.arity == 2 and info.kind == "facts" and info.clauses
        }
        if not self.known:
            raise InputError("a graph needs facts with two arguments, and the input has none")
        self.test, self.valid = (
            dict(ground_rows(name, rows, background.symbols) for name, rows in (part or {}).items())
            for part in (test, valid)
        )
        if other := [predicate for predicate in (*self.test, *self.valid) if predicate.arity != 2]:
            raise InputError(f"test facts have two arguments, unlike {other[0]}")

    def facts_of(self, relation: Predicate) -> Ids:
        return self.known.get(relation, _NONE)

    def unseen_facts_of(self, relation: Predicate) -> Ids:
        """The test facts that are not known too."""
        test = self.test.get(relation, _NONE)
        return test[~among(test, self.facts_of(relation))]

    def true_facts_of(self, relation: Predicate) -> Ids:
        """Known or held out."""
        return np.concatenate([part.get(relation, _NONE) for part in (self.known, self.test, self.valid)])

    @cached_property
    def entities(self) -> Ids:
        return distinct_ids(np.concatenate(list(self.known.values())))

    def __repr__(self) -> str:
        return f"<Graph: {len(self.known)} relations, {sum(map(len, self.known.values()))} facts>"


def check_graph(graph: object) -> None:
    if not isinstance(graph, Graph):
        raise InputError(
            f"an ilp.Graph is needed, such as ilp.load_graph gives, not a {type(graph).__name__}"
        )
