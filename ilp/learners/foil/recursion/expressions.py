"""Background predicates seen as functions from sets of terms to sets of terms, and their compositions."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import product
from typing import Protocol, TypeAlias

from ilp.logic.terms import Struct, Term

Value: TypeAlias = frozenset[int]
"""The ids of the terms that an expression may stand for. Negative ids are the marks below."""
Column: TypeAlias = Sequence[Value]
Types: TypeAlias = frozenset[str]
"""Two places may share a variable if their types intersect."""
Call: TypeAlias = "tuple[Operation, tuple[Expression, ...]]"
"""One literal of a clause."""

NOTHING: Value = frozenset()
TRUE: Value = frozenset({-1})
"""What a goal with no outputs gives."""
OTHER: Value = frozenset({-2})
"""Some term that cannot be part of the wanted output. It stands for all of them."""
STUCK: Value = frozenset({-3})
"""What a goal gives that throws or never ends."""
MOST_ANSWERS = 400


@cache
def one(term_id: int) -> Value:
    return frozenset({term_id})


def members(value: Value) -> Sequence[Value]:
    return (value,) if len(value) == 1 else [one(term_id) for term_id in sorted(value)]


class Exhausted(Exception):
    """The search has spent its work or its time."""


class Meter(Protocol):
    def spend(self, work: int) -> None:
        """Count work, in units of about one dictionary look-up. May raise `Exhausted`."""


class Operation:
    """A literal used in one direction. Each distinct input is asked once."""

    is_table = False
    is_pattern = False

    def __init__(self, takes: Sequence[Types], gives: Sequence[Types], meter: Meter) -> None:
        self.takes, self.gives, self.meter = tuple(takes), tuple(gives), meter
        self.determinate = True
        """No input has had two answers so far."""
        self.results: tuple[dict[tuple[Value, ...], Value], ...] = tuple({} for _ in gives or [None])
        """For each output, its value by the inputs'. A test has one, which is TRUE or NOTHING."""
        self._answers: dict[tuple[int, ...], list[Sequence[int]] | None] = {}
        self._expressions: dict[tuple[Expression, ...], tuple[Expression, ...]] = {}

    def solve(self, inputs: list[tuple[int, ...]]) -> list[list[Sequence[int]] | None]:
        """The rows of outputs for each row of inputs, or None where the call is stuck."""
        raise NotImplementedError

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        raise NotImplementedError

    def __call__(self, *args: Expression) -> tuple[Expression, ...]:
        """The outputs of the one literal that has these arguments."""
        if args not in self._expressions:
            calls = frozenset({(self, args)}).union(*(arg.calls for arg in args))
            leaves = frozenset[Expression]().union(*(arg.leaves for arg in args))
            self._expressions[args] = tuple(
                Expression(types, self, args, place, calls, leaves)
                for place, types in enumerate(self.gives or [frozenset()])
            )
        return self._expressions[args]

    def fetch(self, keys: Iterable[tuple[Value, ...]]) -> None:
        """Put `keys` into `results`, with one batch of questions."""
        known = self.results[0]
        new = [key for key in dict.fromkeys(keys) if key not in known]
        rows = [row for key in new for row in product(*key) if min(row, default=0) >= 0]
        self.meter.spend(12 * len(new) + 4 * len(rows))
        if unasked := [row for row in dict.fromkeys(rows) if row not in self._answers]:
            self._answers.update(zip(unasked, self.solve(unasked), strict=True))
        for key in new:
            for results, value in zip(self.results, self._values(key), strict=True):
                results[key] = value

    def _values(self, key: tuple[Value, ...]) -> list[Value]:
        width = len(self.results)
        for mark in (NOTHING, STUCK, OTHER):
            if mark in key:
                return [mark] * width
        found: list[Sequence[int]] = []
        for row in product(*key):
            answers = self._answers[row]
            if answers is None or len(answers) > MOST_ANSWERS:
                return [STUCK] * width
            self.determinate &= len(answers) < 2
            found += answers
        if not found or not self.gives:
            return [TRUE if found else NOTHING] * width
        return [one(ids[0]) if len(ids) == 1 else frozenset(ids) for ids in zip(*found, strict=True)]


@dataclass(eq=False, slots=True)
class Expression:
    """A variable of a clause: one that is given, or output `place` of `operation` on `args`."""

    types: Types
    operation: Operation | None = None
    args: tuple[Expression, ...] = ()
    place: int = 0
    calls: frozenset[Call] = frozenset()
    """The literals that compute it."""
    leaves: frozenset[Expression] = field(default=frozenset())
    """The given variables that it depends on."""

    def __post_init__(self) -> None:
        if self.operation is None:
            self.leaves = frozenset({self})

    @property
    def determinate(self) -> bool:
        return all(operation.determinate for operation, _ in self.calls)


def calls_of(expressions: Iterable[Expression]) -> frozenset[Call]:
    return frozenset[Call]().union(*(expression.calls for expression in expressions))


class Bindings:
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
        operation.meter.spend((self.length + 20) * len(choices))
        keys = [self.keys(args) for args in choices]
        known = operation.results[0]
        if missing := [key for column in keys for key in column if key not in known]:
            operation.fetch(missing)
        for args, column in zip(choices, keys, strict=True):
            for output, results in zip(operation(*args), operation.results, strict=True):
                self.columns.setdefault(output, tuple(map(results.__getitem__, column)))


class Vocabulary:
    """The expressions over a table's variables, smallest first, less those that repeat a column.

    Size counts the literals that the clause does not have already.
    """

    def __init__(self, bindings: Bindings, operations: Sequence[Operation]) -> None:
        self.bindings, self.operations = bindings, operations
        given = list(bindings.columns)
        self.free = calls_of(given)
        self._sizes = [list(dict.fromkeys(part for whole in given for part in _parts(whole)))]
        self._seen = {(e.types, bindings.column(e)) for e in self._sizes[0]}
        self._extra: dict[Expression, frozenset[Call]] = dict.fromkeys(self._sizes[0], frozenset())

    def of_size(self, size: int) -> list[Expression]:
        while len(self._sizes) <= size:
            self._sizes.append([e for operation in self.operations for e in self._apply(operation)])
        return self._sizes[size]

    def up_to(self, size: int) -> list[Expression]:
        return [expression for smaller in range(size + 1) for expression in self.of_size(smaller)]

    def choices(self, types: Sequence[Types], size: int) -> Iterator[tuple[Expression, ...]]:
        """Each tuple of expressions of these types that takes exactly `size` literals in all."""
        known = self.up_to(size)
        fitting = [[e for e in known if e.types & wanted] for wanted in types]
        return _choose(fitting, self._extra, frozenset(), size)

    def _apply(self, operation: Operation) -> Iterator[Expression]:
        choices = [
            args
            for args in self.choices(operation.takes, len(self._sizes) - 1)
            if (operation, args) not in self.free
        ]
        self.bindings.add(operation, choices)
        for args in choices:
            for expression in operation(*args):
                column = self.bindings.column(expression)
                if (expression.types, column) not in self._seen and any(column) and STUCK not in column:
                    self._seen.add((expression.types, column))
                    self._extra[expression] = expression.calls - self.free
                    yield expression


def _parts(expression: Expression) -> Iterator[Expression]:
    """Every variable that a clause gains by computing `expression`."""
    for arg in expression.args:
        yield from _parts(arg)
    yield expression
    if expression.operation and expression.operation.determinate:
        yield from expression.operation(*expression.args)


def _choose(
    fitting: list[list[Expression]],
    extra: Mapping[Expression, frozenset[Call]],
    used: frozenset[Call],
    size: int,
) -> Iterator[tuple[Expression, ...]]:
    if not fitting:
        if len(used) == size:
            yield ()
        return
    for expression in fitting[0]:
        if len(together := used | extra[expression]) <= size:
            for rest in _choose(fitting[1:], extra, together, size):
                yield (expression, *rest)
