"""Lists that are given as facts, such as `item(List,Place,Value)`, in the background or as the target."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import permutations
from typing import Any, NamedTuple

import numpy as np

from ilp.logic.printer import format_atom
from ilp.logic.rows import Rows, distinct_rows
from ilp.logic.terms import Predicate, Row, Struct, Term
from ilp.search.problem import Problem
from ilp.search.shapes import bundle
from ilp.search.synthesis.expressions import Expression, Operation, Value
from ilp.search.synthesis.writing import ClauseWriter

MOST_FACTS = 20_000


@dataclass(frozen=True, eq=False)
class Gathered(Operation):
    """The values that a table has for a key, in the order of another of its columns."""

    table: Predicate
    places: tuple[int, int, int]
    """Those of the key, of the order and of the value."""
    lists: Mapping[Term, tuple[Term, ...]]
    cost = 0

    def value(self, *args: Any) -> Value:
        return self.lists.get(args[0], ())

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        names = dict(zip(self.places, "KPV", strict=True))
        row = ",".join(names.get(place, "_") for place in range(self.table.arity))
        goal = f"{format_atom(self.table.name)}({row})"
        text = f"h(K,L) :- findall(P-V,{goal},A), keysort(A,B), pairs_values(B,L)."
        name = clause.helpers.named("listed", f"the values of {self.table} as a list", text)
        clause.goals.append(Struct(name, (clause.term(args[0]), items := clause.fresh())))
        return items


def gatherings(problem: Problem, place: int) -> Iterator[Gathered]:
    """Each list that some table holds for the target's argument at this place."""
    kind, relations = problem.language.head.types[place], problem.relations
    for mode in dict.fromkeys((*problem.language.modes, *problem.language.unlinked)):
        if mode.meaning or mode.types.count(kind) != 1 or not relations.is_table(mode.predicate):
            continue
        key, ids = mode.types.index(kind), relations.table(mode.predicate)
        ids = ids[np.isin(ids[:, key], problem.domains[place])]
        if not len(distinct_rows(ids[:, [key]])) < len(ids) <= MOST_FACTS:
            continue
        for order, value in permutations(set(range(len(mode.types))) - {key}, 2):
            if len(distinct_rows(ids[:, [key, order]])) == len(ids):
                rows = list(Rows(ids[:, [key, order, value]], relations.symbols))
                if lists := _by_key([(row[:1], row[1], row[2]) for row in rows]):
                    ordered = {own[0]: _in_order(items) for own, items in lists.items()}
                    yield Gathered(mode.predicate, (key, order, value), ordered)


class Listing(NamedTuple):
    """The target as the items of a list for each of its inputs."""

    outputs: tuple[int, int]
    """The target's places that hold an item's place and its value."""
    first: int
    lists: dict[Row, tuple[Term, ...]]

    def any_item(self, clause: ClauseWriter, items: Term) -> Term:
        """Add the goal that picks an item, and give its place and its value as one term."""
        text = f"h([X|_],{self.first},X). h([_|A],N,X) :- h(A,M,X), N is M+1."
        name = clause.helpers.named("at", f"each place of a list, from {self.first}, with its item", text)
        clause.goals.append(Struct(name, (items, place := clause.fresh(), value := clause.fresh())))
        return bundle([place, value])


def listings(problem: Problem) -> Iterator[Listing]:
    """Each way to read the positives as lists with no gaps. An input that has only negatives gets `[]`."""
    task = problem.task
    if task.target.arity < 3 or problem.pos > MOST_FACTS:
        return
    for order, value in permutations(range(task.target.arity), 2):
        if not task.is_functional((value,)) or type(task.pos[0][order]) is not int:
            continue
        inputs = [place for place in range(task.target.arity) if place not in (order, value)]
        lists = _by_key([(tuple(row[p] for p in inputs), row[order], row[value]) for row in task.pos])
        first = min((place for items in lists.values() for place in items), default=None)
        if first in (0, 1) and all(max(items) - first + 1 == len(items) for items in lists.values()):
            mentioned = Rows(distinct_rows(task.mentioned()[:, inputs]), problem.relations.symbols)
            yield Listing((order, value), first, {row: _in_order(lists.get(row, {})) for row in mentioned})


def _by_key(rows: Sequence[tuple[Row, Term, Term]]) -> dict[Row, dict[int, Term]]:
    """For each key, the value at each place. It is empty unless every place is a whole number."""
    found: dict[Row, dict[int, Term]] = defaultdict(dict)
    for key, place, value in rows:
        if type(place) is not int:
            return {}
        found[key][place] = value
    return found


def _in_order(items: Mapping[int, Term]) -> tuple[Term, ...]:
    return tuple(items[place] for place in sorted(items))
