"""A classifier runs on a batch of rows at a time, with only the facts that it can reach from them.

So Prolog never holds a whole large database. What a goal can reach is worked out for all the rows at once, by
following each clause with a set of values for each variable. The sets may be too large, but never too small.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.logic.builtins import CONTROL, GATHERING
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, conjuncts, possible_calls
from ilp.logic.rows import Ids, Mask, distinct_ids
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.task.background import Background
from ilp.task.database import Database, TableFacts
from ilp.task.table import Column

FACTS_A_SLICE = 1_000_000
_MOST_CALLS = 10_000
"""Of helpers that are followed, whose calls can multiply."""


class _Values(NamedTuple):
    column: Column
    codes: Ids


_Bindings = dict[Var, _Values]


def slices(
    database: Database, clauses: Sequence[Clause], target: Predicate, rows: NDArray[np.intp]
) -> Iterator[tuple[NDArray[np.intp], Background]]:
    """Batches of those rows of the root table, each with a background on which the clauses answer for it."""
    facts = sum(map(len, relations_called(database, clauses).values())) if not database.programs else 0
    count = 1 + facts * len(rows) // (FACTS_A_SLICE * max(1, len(database.root_table)))
    reach = Slicer(database, clauses, target)
    for batch in np.array_split(rows, max(1, min(count, len(rows)))):
        yield batch, reach.background(batch)


def relations_called(database: Database, clauses: Sequence[Clause]) -> dict[Predicate, TableFacts]:
    called = set(possible_calls(clause.body for clause in clauses)) - {c.head.predicate for c in clauses}
    return {predicate: facts for predicate, facts in database.known.items() if predicate in called}


class Slicer:
    def __init__(self, database: Database, clauses: Sequence[Clause], target: Predicate) -> None:
        self._database, self._target = database, target
        self._relations = relations_called(database, clauses)
        self._clauses: dict[Predicate, list[Clause]] = {}
        for clause in clauses:
            self._clauses.setdefault(clause.head.predicate, []).append(clause)
        self._translations: dict[tuple[int, int], Ids] = {}
        self._reached: dict[Predicate, Mask] = {}
        self._calls = 0

    def background(self, rows: NDArray[np.intp]) -> Background:
        """With the facts that a call about one of those rows of the root may read."""
        if self._database.programs:  # They may read anything.
            return self._database.background(self._relations)
        self._reached = {p: np.zeros(len(f.columns[0].codes), np.bool_) for p, f in self._relations.items()}
        self._calls = 0
        goal = Struct(self._target.name, tuple(map(Var, range(self._target.arity))))
        self._call(goal, {Var(0): _Values(self._database.root_table.names, rows.astype(np.int32))}, ())
        return Background(
            {p: facts.take(np.flatnonzero(self._reached[p])) for p, facts in self._relations.items()}
        )

    def _call(self, goal: Struct, bound: _Bindings, callers: tuple[Predicate, ...]) -> None:
        self._calls += 1
        if goal.predicate in callers or self._calls > _MOST_CALLS:
            self._everything()
            return
        for clause in self._clauses.get(goal.predicate, ()):
            pairs = zip(clause.head.args, goal.args, strict=True)
            own = {inner: bound[outer] for inner, outer in pairs if isinstance(inner, Var) and outer in bound}
            if any(clause.body == (Struct("nonvar", (var,)), CUT) for var in own):
                return  # The later clauses only list rows.
            self._body(clause.body, own, (*callers, goal.predicate))

    def _body(self, goals: Sequence[Struct], bound: _Bindings, callers: tuple[Predicate, ...]) -> None:
        for goal in goals:
            predicate = goal.predicate
            if predicate == ("var", 1) and goal.args[0] in bound:
                return
            if predicate in self._relations:
                self._read(goal, bound)
            elif predicate in self._clauses:
                self._call(goal, bound, callers)
            elif predicate == ("->", 2):
                self._body(conjuncts(Struct(",", goal.args)), dict(bound), callers)
            elif predicate in CONTROL or predicate in GATHERING:
                for inner in goal.args if predicate in CONTROL else goal.args[1:2]:
                    self._body(conjuncts(inner), dict(bound), callers)
            elif any(p in self._relations or p in self._clauses for p in possible_calls([goal])):
                self._everything()

    def _read(self, goal: Struct, bound: _Bindings) -> None:
        facts = self._relations[goal.predicate]
        places: list[tuple[Term, Column]] = list(zip(goal.args, facts.columns, strict=True))
        places = places[:-1] if facts.part else places
        given = next(((bound[arg], column) for arg, column in places if arg in bound), None)
        rows = self._rows_with(*given) if given else np.arange(len(facts.columns[0].codes))
        self._reached[goal.predicate][rows] = True
        for arg, column in places:
            if isinstance(arg, Var) and arg not in bound:
                codes = column.codes[rows]
                bound[arg] = _Values(column, distinct_ids(codes[codes >= 0]))

    def _rows_with(self, values: _Values, column: Column) -> NDArray[np.integer]:
        codes = values.codes
        if values.column is not column:
            key = id(values.column), id(column)
            if key not in self._translations:
                self._translations[key] = values.column.places_in(column)
            codes = self._translations[key][codes]
        if not column.name:  # It names the rows.
            return codes[codes >= 0]
        is_wanted = np.zeros(len(column.values) + 1, np.bool_)
        is_wanted[codes[codes >= 0]] = True
        return np.flatnonzero(is_wanted[column.codes])

    def _everything(self) -> None:
        for mask in self._reached.values():
            mask[:] = True
