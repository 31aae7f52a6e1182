"""The parts of a plan. Equal ones are one object, so what many clauses share is worked out once."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias
from weakref import WeakValueDictionary

import numpy as np

from ilp.logic.rows import Floats
from ilp.logic.terms import Term
from ilp.relations.arithmetic import OPERATORS
from ilp.task.table import Column, Table

FORMULAS: Mapping[tuple[str, int], Callable[..., Floats]] = {
    **OPERATORS,
    ("-", 1): np.negative,
    ("abs", 1): np.abs,
    ("exp", 1): np.exp,
    ("min", 2): np.minimum,
    ("max", 2): np.maximum,
}


class PlanError(Exception):
    """Only Prolog can run the rules. The message completes "SQL cannot say"."""


@dataclass(frozen=True, eq=False)
class Field:
    table: Table
    column: Column

    @property
    def names_rows(self) -> bool:
        return self.column is self.table.names


_MADE: WeakValueDictionary[tuple[object, ...], Any] = WeakValueDictionary()


class _Shared(type):
    def __call__(cls, *args: object) -> Any:
        node = _MADE.get(key := (cls, *args))
        if node is None:
            node = _MADE[key] = super().__call__(*args)
        return node


class Node(metaclass=_Shared):
    def parts(self) -> Iterator[Node]:
        """Those that it is directly made of."""
        pending = [getattr(self, name) for name in getattr(self, "__match_args__", ())]
        for each in pending:
            if isinstance(each, Node):
                yield each
            elif isinstance(each, tuple):
                pending += each

    @cached_property
    def free(self) -> frozenset[Row]:
        """The rows that it depends on: the example's, and those that an aggregate around it ranges over."""
        return frozenset[Row]().union(*(each.free for each in self.parts()))


@dataclass(frozen=True, eq=False)
class Row(Node):
    """The one that has the cells `on`, if any does. With no such cells it is the example, or else any row."""

    names: Field
    on: tuple[tuple[Field, Cell], ...]
    depth: int
    """It tells apart the rows that are ranged over together. The example has 0."""

    @cached_property
    def free(self) -> frozenset[Row]:
        return self.on[0][1].free if self.on else frozenset([self])


@dataclass(frozen=True, eq=False)
class Cell(Node):
    row: Row
    field: Field
    part: str
    """Of a date, if it is not taken whole."""

    @property
    def is_moment(self) -> bool:
        return self.part == "end" if self.part else self.field.column.is_date


@dataclass(frozen=True, eq=False)
class Formula(Node):
    operator: str
    args: tuple[Number, ...]


@dataclass(frozen=True, eq=False)
class Total(Node):
    """The count, sum, min or max over those combinations of the rows that meet the conditions."""

    function: str
    value: Number | None
    rows: tuple[Row, ...]
    conditions: Conditions

    @cached_property
    def free(self) -> frozenset[Row]:
        return frozenset[Row]().union(*(each.free for each in self.parts())).difference(self.rows)

    @cached_property
    def links(self) -> tuple[Same, ...]:
        """The conditions that join its rows to each other and to those outside."""
        pairs = (each for each in self.conditions if isinstance(each, Same) and each.is_join)
        return tuple(each for each in pairs if not each.free.isdisjoint(self.rows))


@dataclass(frozen=True, eq=False)
class Sum(Node):
    """Of the numbers whose conditions hold."""

    terms: tuple[tuple[Conditions, Number], ...]


@dataclass(frozen=True, eq=False)
class First(Node):
    """The place, from 0, of the first conditions that hold. It is missing if none do."""

    cases: tuple[Conditions, ...]


@dataclass(frozen=True, eq=False)
class Known(Node):
    value: Value | Row


@dataclass(frozen=True, eq=False)
class Same(Node):
    """They are one term."""

    left: Value
    right: Value | Term

    @property
    def is_join(self) -> bool:
        left, right = self.left, self.right
        return isinstance(left, Cell) and isinstance(right, Cell) and not (left.part or right.part)


@dataclass(frozen=True, eq=False)
class Compare(Node):
    operator: str
    left: Number
    right: Number


@dataclass(frozen=True, eq=False)
class Not(Node):
    """Not all of them hold."""

    conditions: Conditions


Value: TypeAlias = Cell | Formula | Total | Sum | First
Number: TypeAlias = Value | int | float
Condition: TypeAlias = Known | Same | Compare | Not
"""One of a missing value fails, as a goal does where there is no fact."""
Conditions: TypeAlias = tuple[Condition, ...]


def free_in(term: object) -> frozenset[Row]:
    return term.free if isinstance(term, Node) else frozenset()
