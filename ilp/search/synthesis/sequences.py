"""Lists that are given as facts, such as `item(List,Place,Value)`, in the background or as the target.

The helpers between the two forms are free, since nothing about them is chosen.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations
from typing import Any

import numpy as np

from ilp.logic.printer import format_atom
from ilp.logic.rows import Ids, Rows, distinct_ids, distinct_rows
from ilp.logic.terms import Predicate, Struct, Term
from ilp.search.listings import MOST_FACTS, Listing, by_key, in_order
from ilp.search.problem import Problem
from ilp.search.shapes import bundle
from ilp.search.synthesis.expressions import Expression, Operation, Value
from ilp.search.synthesis.writing import ClauseWriter

LISTED = 0.6
"""The share of the examples that must have items. The others' lists are empty."""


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
        name = clause.helpers.named("listed", f"the values of {self.table} as a list", text, price=0)
        clause.goals.append(Struct(name, (clause.term(args[0]), items := clause.fresh())))
        return items


def gatherings(problem: Problem, place: int) -> Iterator[Gathered]:
    """Each list that some table holds for the target's argument at this place."""
    kind, relations = problem.language.head.types[place], problem.relations
    asked = distinct_ids(problem.task.pos.ids[:, place])
    for mode in dict.fromkeys((*problem.language.modes, *problem.language.unlinked)):
        if not mode.meaning and len(mode.types) > 2 and relations.is_table(mode.predicate):
            for key in (each for each, own in enumerate(mode.types) if own == kind):
                yield from _gatherings_by(problem, mode.predicate, key, asked)


def _gatherings_by(problem: Problem, table: Predicate, key: int, asked: Ids) -> Iterator[Gathered]:
    """Those with a list for most of the keys that are `asked` about."""
    ids = problem.relations.table(table)
    if len(ids) > MOST_FACTS:
        ids = ids[np.isin(ids[:, key], problem.task.mentioned())]
    is_listed = np.isin(asked, ids[:, key]).mean() > LISTED
    if is_listed and len(distinct_ids(ids[:, key])) < len(ids) <= MOST_FACTS:
        for order, value in permutations(set(range(table.arity)) - {key}, 2):
            if len(distinct_rows(ids[:, [key, order]])) == len(ids):
                rows = Rows(ids[:, [key, order, value]], problem.relations.symbols)
                lists = by_key([(row[:1], row[1], row[2]) for row in rows])
                ordered = {own[0]: in_order(items) for own, items in lists.items()}
                if not all(map(_is_range, ordered.values())):  # Those are tables of arithmetic.
                    yield Gathered(table, (key, order, value), ordered)


def any_item(listing: Listing, clause: ClauseWriter, items: Term) -> Term:
    """Add the goal that picks an item, and give its place and its value as one term."""
    text = f"h([X|_],{listing.first},X). h([_|A],N,X) :- h(A,M,X), N is M+1."
    name = clause.helpers.named(
        "at", f"each place of a list, from {listing.first}, with its item", text, price=0
    )
    clause.goals.append(Struct(name, (items, place := clause.fresh(), value := clause.fresh())))
    return bundle([place, value])


def likeliest_listing(problem: Problem) -> Listing | None:
    """Where numbers serve as names, several may do. Then it is the one whose inputs the background lists."""

    def likeness(listing: Listing) -> float:
        places = (place for place in range(problem.task.target.arity) if place not in listing.outputs)
        shares = [0.0]
        for place, column in zip(places, zip(*listing.lists, strict=True), strict=True):
            keys = (each.lists.keys() for each in gatherings(problem, place))
            shares += (len(listed & column) / len(listed | column) for listed in keys)
        return max(shares)

    if len(problem.listings) == 1:
        return problem.listings[0]
    return max(reversed(problem.listings), key=likeness, default=None)


def _is_range(items: Sequence[Any]) -> bool:
    return all(type(one) is type(other) is int and abs(one - other) == 1 for one, other in pairwise(items))
