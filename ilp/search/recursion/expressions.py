"""Literals seen as functions from sets of terms to sets of terms, and their compositions."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import TypeAlias

from ilp.logic.terms import Struct, Term
from ilp.work.events import Run
from ilp.work.meter import Meter

Value: TypeAlias = frozenset[int]
"""The ids of the terms that an expression may stand for. Negative ids are the marks below."""
Column: TypeAlias = Sequence[Value]
Types: TypeAlias = frozenset[str]
"""Two places may share a variable if their types intersect."""
Call: TypeAlias = "tuple[Operation, tuple[Expression, ...]]"
"""One literal of a clause."""
Solutions: TypeAlias = "list[Sequence[int]] | None"
"""The rows of outputs of one call, or None if it is stuck."""

NOTHING: Value = frozenset()
TRUE: Value = frozenset({-1})
"""What a goal with no outputs gives."""
OTHER: Value = frozenset({-2})
"""Any term that cannot be part of the wanted output."""
STUCK: Value = frozenset({-3})
"""What a goal gives that throws or never ends."""

MOST_CALLS = 300
"""Below one example. It also bounds depth, answers and batches, which grow with the calls."""


@cache
def one(term_id: int) -> Value:
    return frozenset({term_id})


def members(value: Value) -> Sequence[Value]:
    return (value,) if len(value) == 1 else [one(term_id) for term_id in sorted(value)]


class Exhausted(Exception):
    """The search has spent its work or its time."""


class Budget(Meter):
    """A meter that ends the search, wherever it is, once it is over."""

    def __init__(self, run: Run, heaviest: int) -> None:
        super().__init__(run)
        self.heaviest = heaviest
        """A call that makes a heavier term counts as stuck: doubling at each step would fill the memory."""

    def spend(self, work: float) -> None:
        super().spend(work)
        if self.over:
            raise Exhausted


class Operation:
    """A literal used in one direction. Each distinct input is asked once."""

    is_table = False
    """Its answers come from facts, so they are finitely many but may form cycles."""
    is_pattern = False
    """It is an equation, which the printed clause shows as a term."""

    def __init__(self, takes: Sequence[Types], gives: Sequence[Types], budget: Budget) -> None:
        self.takes, self.gives, self.budget = tuple(takes), tuple(gives), budget
        self.determinate = True
        """No input has had two answers so far."""
        self.results: list[dict[tuple[Value, ...], Value]] = [{} for _ in range(max(1, len(gives)))]
        """For each output, its value by the inputs'. A test has one, which is TRUE or NOTHING."""
        self._solutions: dict[tuple[int, ...], Solutions] = {}
        self._expressions: dict[tuple[Expression, ...], tuple[Expression, ...]] = {}

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        raise NotImplementedError

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        raise NotImplementedError

    @property
    def is_costly(self) -> bool:
        """It makes ever new terms: one from several, as a sum does, or several in many ways."""
        return (len(self.takes) > 1 and bool(self.gives)) or (len(self.gives) > 1 and not self.determinate)

    def __call__(self, *args: Expression) -> tuple[Expression, ...]:
        """The outputs of the one literal that has these arguments."""
        if args not in self._expressions:
            calls = calls_of(args) | {(self, args)}
            leaves = frozenset[Expression]().union(*(arg.leaves for arg in args))
            self._expressions[args] = tuple(
                Expression(types, self, args, place, calls, leaves)
                for place, types in enumerate(self.gives or [frozenset()])
            )
        return self._expressions[args]

    def fetch(self, keys: Iterable[tuple[Value, ...]]) -> None:
        """Put `keys` into `results`, with one batch of questions."""
        known = self.results[0]
        new = [(key, list(product(*key))) for key in dict.fromkeys(keys) if key not in known]
        rows = [row for _, rows in new for row in rows]
        self.budget.python(len(new) / 2, items=len(rows))
        asked = self._solutions
        if unasked := [row for row in dict.fromkeys(rows) if row not in asked and min(row, default=0) >= 0]:
            asked.update(zip(unasked, self.solve(unasked), strict=True))
        for key, rows in new:
            for results, value in zip(self.results, self._values(key, rows), strict=True):
                results[key] = value

    def _values(self, key: tuple[Value, ...], rows: list[tuple[int, ...]]) -> list[Value]:
        width = len(self.results)
        if rows and rows[0] not in self._solutions:
            return [STUCK if STUCK in key else OTHER] * width
        found: list[Sequence[int]] = []
        for row in rows:
            solutions = self._solutions[row]
            if solutions is None or len(solutions) > MOST_CALLS:
                return [STUCK] * width
            if len(solutions) > 1:
                self.determinate = False
            found += solutions
        if not found or not self.gives:
            return [TRUE if found else NOTHING] * width
        return list(map(one, found[0]) if len(found) == 1 else map(frozenset, zip(*found, strict=True)))


@dataclass(eq=False, slots=True)
class Expression:
    """A variable of a clause: one that is given, or output `place` of `operation` on `args`."""

    types: Types
    operation: Operation | None = None
    args: tuple[Expression, ...] = ()
    place: int = 0
    calls: frozenset[Call] = frozenset()
    """The literals that compute it."""
    leaves: frozenset[Expression] = frozenset()
    """The given variables that it depends on."""

    def __post_init__(self) -> None:
        if self.operation is None:
            self.leaves = frozenset({self})

    @property
    def determinate(self) -> bool:
        return all(operation.determinate for operation, _ in self.calls)


def calls_of(expressions: Iterable[Expression]) -> frozenset[Call]:
    return frozenset[Call]().union(*(expression.calls for expression in expressions))
