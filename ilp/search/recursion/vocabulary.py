"""Evaluates expressions on a table of bindings, and lists those that differ on it."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

from ilp.search.recursion.expressions import (
    STUCK,
    Call,
    Column,
    Expression,
    Operation,
    Types,
    Value,
    calls_of,
)

Admits: TypeAlias = Callable[[Operation, tuple[Expression, ...], int], bool]
"""Of an operation, its arguments and the size of the result."""


class Valuation:
    """A table with a column for each expression that is asked for."""

    def __init__(self, given: Sequence[Expression], rows: Sequence[Sequence[Value]]) -> None:
        self.length = len(rows)
        self.columns: dict[Expression, Column] = dict(zip(given, zip(*rows, strict=True), strict=True))

    def keys(self, args: Sequence[Expression]) -> list[tuple[Value, ...]]:
        return list(zip(*map(self.column, args), strict=True)) if args else [()] * self.length

    def column(self, expression: Expression) -> Column:
        if expression not in self.columns:
            assert expression.operation
            self.add(expression.operation, [expression.args])
        return self.columns[expression]

    def add(self, operation: Operation, choices: Sequence[tuple[Expression, ...]]) -> None:
        """Compute the outputs of `operation` on each choice of arguments."""
        operation.budget.python(2 * len(choices), items=self.length * len(choices) / 2)
        keys = [self.keys(args) for args in choices]
        known = operation.results[0]
        if missing := [key for column in keys for key in column if key not in known]:
            operation.fetch(missing)
        for args, column in zip(choices, keys, strict=True):
            for output, results in zip(operation(*args), operation.results, strict=True):
                self.columns.setdefault(output, tuple(map(results.__getitem__, column)))


class Expressions:
    """The expressions over a table's variables, smallest first, less those that repeat a column.

    Size counts the literals that the clause does not have already. `admits` says which are worth trying.
    """

    def __init__(self, bindings: Valuation, operations: Sequence[Operation], admits: Admits) -> None:
        self.bindings, self.operations, self._admits = bindings, list(operations), admits
        self._budget = operations[0].budget
        given = list(bindings.columns)
        self.free = calls_of(given)
        self._sizes = [list(dict.fromkeys(part for whole in given for part in _parts(whole)))]
        self._seen: dict[Column, list[Types]] = {}
        for expression in self._sizes[0]:
            self._is_new(expression)
        self.extra: dict[Expression, frozenset[Call]] = dict.fromkeys(self._sizes[0], frozenset())
        """The literals that each expression adds."""

    def of_size(self, size: int) -> list[Expression]:
        while len(self._sizes) <= size:
            self._sizes.append([e for operation in self.operations[:] for e in self._apply(operation)])
        return self._sizes[size]

    def up_to(self, size: int) -> list[Expression]:
        return [expression for smaller in range(size + 1) for expression in self.of_size(smaller)]

    def choices(self, types: Sequence[Types], size: int) -> list[tuple[Expression, ...]]:
        """Each tuple of expressions of these types that takes exactly `size` literals in all."""
        known = self.up_to(size)
        partial: list[tuple[tuple[Expression, ...], frozenset[Call]]] = [((), frozenset())]
        for wanted in types:
            fitting = [(e, self.extra[e]) for e in known if e.types & wanted]
            self._budget.python(items=len(partial) * len(fitting) / 2)
            partial = [
                ((*chosen, expression), together)
                for chosen, used in partial
                for expression, extra in fitting
                if len(together := used | extra) <= size
            ]
        return [chosen for chosen, used in partial if len(used) == size]

    def _apply(self, operation: Operation) -> list[Expression]:
        size = len(self._sizes) - 1
        choices = [
            args
            for args in self.choices(operation.takes, size)
            if (operation, args) not in self.free and self._admits(operation, args, size + 1)
            if any(arg.leaves for arg in args) or not args or operation.is_pattern
            if _takes_many(operation) or all(arg.determinate or not self.extra[arg] for arg in args)
        ]
        self.bindings.add(operation, choices)
        found = [e for args in choices for e in operation(*args) if self._is_usable(e)]
        novel = {expression.args for expression in found if self._is_new(expression)}
        new = [expression for expression in found if expression.args in novel]
        if found and not new and operation.gives:  # It only says again what another operation does.
            self.operations.remove(operation)
        self.extra.update({expression: expression.calls - self.free for expression in new})
        return new

    def _is_usable(self, expression: Expression) -> bool:
        column = self.bindings.column(expression)
        return any(column) and STUCK not in column

    def _is_new(self, expression: Expression) -> bool:
        twins = self._seen.setdefault(self.bindings.column(expression), [])
        if any(types == expression.types or types & expression.types for types in twins):
            return False
        twins.append(expression.types)
        return True


def _takes_many(operation: Operation) -> bool:
    """Whether it may be applied to an expression of several values. If not, their number would multiply."""
    return operation.is_table or (operation.determinate and not operation.is_costly)


def _parts(expression: Expression) -> Iterator[Expression]:
    """Every variable that a clause gains by computing `expression`."""
    for arg in expression.args:
        yield from _parts(arg)
    yield expression
    if expression.operation and expression.operation.determinate:
        yield from expression.operation(*expression.args)
