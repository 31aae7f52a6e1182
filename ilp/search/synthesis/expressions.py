"""Expressions, each with the value that it has on every example. Costs are in half literals."""

from __future__ import annotations

import operator
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from ilp.logic.terms import String, Term
from ilp.search.synthesis.writing import ClauseWriter

Value: TypeAlias = "Term | None"
"""None where the goals fail. A test that holds has the value `YES`."""
Values: TypeAlias = "tuple[Value, ...]"
RowSet: TypeAlias = int
"""A bit for each example."""

YES = "true"
NUMERIC, ATOM, STRING, COMPOUND, LIST = "number", "atom", "string", "compound", "list"
"""The sorts of value. That of a list goes on with the sort of its items, as in `list number`."""
_BITS = bytes.maketrans(b"\0\1", b"01")


class Operation:
    """A step from some values to another, which a few goals can take."""

    cost = 2
    arity = 1

    @property
    def rarity(self) -> float:
        """About the bits that it takes to choose it. It only sets the order of the search."""
        return self.cost

    def accepts(self, sorts: Sequence[str]) -> bool:
        return True

    def prepare(self, choices: Sequence[Sequence[Expression]]) -> None:
        """Take note that it is about to be applied to each of these tuples."""

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        """Its value on each of so many examples, and those on which it throws or has several."""
        if not any([None in arg.values for arg in args]):
            with suppress(TypeError, ValueError, OverflowError):
                return tuple(map(self.value, *[arg.values for arg in args])), 0
        values, stuck = list[Value](), 0
        for number, row in enumerate(zip(*[arg.values for arg in args], strict=True)):
            try:
                values.append(None if None in row else self.value(*row))
            except (TypeError, ValueError, OverflowError):
                values.append(None)
                stuck |= 1 << number
        return tuple(values), stuck

    def value(self, *args: Any) -> Value:
        raise NotImplementedError

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        """Add its goals to the clause, and give the term that has its value."""
        raise NotImplementedError

    def __call__(self, *args: Expression, size: int = 0) -> Expression:
        values, stuck = self.values(args, len(args[0].values) if args else size)
        for arg in args:
            stuck |= arg.stuck
        return Expression(values, self.cost + sum([arg.cost for arg in args]), self, args, stuck)


@dataclass(eq=False)
class Expression:
    """With no operation, it is an input."""

    values: Values
    cost: int = 0
    operation: Operation | None = None
    args: tuple[Expression, ...] = ()
    stuck: RowSet = 0

    @cached_property
    def known(self) -> RowSet:
        """The examples on which it has a value."""
        return rows_where([value is not None for value in self.values])

    @cached_property
    def sort(self) -> str:
        """That of its first value which shows one."""
        shown = next((value for value in self.values if value is not None and value != ()), ())
        return sort_of(shown)

    @cached_property
    def inputs(self) -> frozenset[Expression]:
        if self.operation is None:
            return frozenset([self])
        return frozenset[Expression]().union(*(arg.inputs for arg in self.args))

    @cached_property
    def rarity(self) -> float:
        if self.operation is None or not self.cost:
            return 1 + 2.5 * self.cost
        return self.operation.rarity + sum([arg.rarity for arg in self.args])

    @cached_property
    def key(self) -> object:
        return (self.operation, *(arg.key for arg in self.args)) if self.operation else self

    def write(self, clause: ClauseWriter) -> Term:
        assert self.operation
        return self.operation.write(clause, self.args)

    def on(self, given: dict[Expression, Expression], size: int) -> Expression:
        """The same expression on other examples. `given` has their inputs, and gains each part."""
        if self not in given:
            assert self.operation
            given[self] = self.operation(*(arg.on(given, size) for arg in self.args), size=size)
        return given[self]

    def right_on(self, wanted: Values) -> RowSet:
        return rows_where(map(operator.eq, self.values, wanted)) & self.known & ~self.stuck


@dataclass(frozen=True, eq=False)
class Lambda:
    """An expression as a function of some of its inputs."""

    parameters: tuple[Expression, ...]
    body: Expression

    def __call__(self, *columns: Values) -> Expression:
        given = {each: Expression(column) for each, column in zip(self.parameters, columns, strict=True)}
        return self.body.on(given, len(columns[0]))


def sort_of(term: Term) -> str:
    if isinstance(term, tuple):
        return f"{LIST} {sort_of(term[0])}" if term else LIST
    if isinstance(term, int | float):
        return NUMERIC
    return ATOM if isinstance(term, str) else STRING if isinstance(term, String) else COMPOUND


def is_list(sort: str) -> bool:
    return sort.startswith(LIST)


def item_sort(sort: str) -> str:
    return sort.removeprefix(LIST).strip()


def rows_where(truths: Iterable[object]) -> RowSet:
    return int(bytes(map(bool, truths))[::-1].translate(_BITS) or b"0", 2)


def only(wanted: Values, rows: RowSet) -> Values:
    """The wanted values of those examples. The others may have any."""
    return tuple([value if rows >> number & 1 else None for number, value in enumerate(wanted)])


def gives(expression: Expression, wanted: Values) -> bool:
    """Whether it has each value that is wanted."""
    for value, other in zip(expression.values, wanted, strict=True):
        if other is not None and value != other:
            return False
    return not expression.stuck or not expression.stuck & Expression(wanted).known


def seed_of(wanted: Values) -> int:
    """The example whose wanted value says most, so that few expressions have it by chance."""
    sizes = [-1 if value is None else len(value) if isinstance(value, tuple | str) else 0 for value in wanted]
    return sizes.index(max(sizes))
