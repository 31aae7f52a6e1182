"""The operations that need no background: constants, patterns, arithmetic, tests and cases."""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import log2
from typing import Any

from ilp.logic.terms import CONS, Predicate, String, Struct, Term, cons
from ilp.search.synthesis.expressions import (
    COMPOUND,
    LIST,
    NUMERIC,
    YES,
    Expression,
    Operation,
    RowSet,
    Value,
    Values,
    is_list,
)
from ilp.search.synthesis.writing import ClauseWriter

UNASKED = 3
"""The cost of arithmetic that the background does not have."""
CASE = 3
"""The cost of one more clause."""


@dataclass(frozen=True)
class Fixed(Operation):
    """A constant."""

    term: Term
    arity = 0

    @cached_property
    def cost(self) -> int:  # type: ignore[override]
        return _constant_cost(self.term)

    @property
    def rarity(self) -> float:
        if isinstance(self.term, int):
            return 2.5 + log2(2 if self.term == 10 else max(1, abs(self.term))) / 2
        return 1 + self.cost / 2

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        return (self.term,) * size, 0

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        return self.term


def _constant_cost(term: Term) -> int:
    if isinstance(term, tuple | Struct):
        return max(
            1, sum(1 + _constant_cost(part) for part in (term.args if isinstance(term, Struct) else term))
        )
    if isinstance(term, int | float):
        return 1 if term in (0, 1) else 2 + len(str(abs(term))) // 2
    return 2 + len(term.text if isinstance(term, String) else str(term)) // 3


@dataclass(frozen=True)
class Item(Operation):
    """What a pattern finds after skipping so many items of a list: the next one, or all the `rest`."""

    skipped: int
    rest: bool = False

    @property
    def cost(self) -> int:  # type: ignore[override]
        return 1 if self.skipped < 2 else 2 if self.skipped < 5 else 3

    @property
    def rarity(self) -> float:
        return 1.5 + 1.7 * log2(self.skipped + 1)

    def accepts(self, sorts: Sequence[str]) -> bool:
        return is_list(sorts[0])

    def value(self, *args: Any) -> Value:
        (items,) = args
        if not isinstance(items, tuple) or len(items) < self.skipped + (not self.rest):
            return None
        found: Term = items[self.skipped :] if self.rest else items[self.skipped]
        return found

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        items, tail = [clause.fresh() for _ in range(self.skipped + (not self.rest))], clause.fresh()
        pattern: Term = tail
        for item in reversed(items):
            pattern = cons(item, pattern)
        clause.equate(clause.term(args[0]), pattern)
        return tail if self.rest else items[-1]


@dataclass(frozen=True)
class Argument(Operation):
    """One argument of a term that has this functor."""

    functor: Predicate
    place: int
    cost = 1

    def accepts(self, sorts: Sequence[str]) -> bool:
        return sorts[0] == COMPOUND

    def value(self, *args: Any) -> Value:
        (term,) = args
        return term.args[self.place] if isinstance(term, Struct) and term.predicate == self.functor else None

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        parts = tuple(clause.fresh() for _ in range(self.functor.arity))
        clause.equate(clause.term(args[0]), Struct(self.functor.name, parts))
        return parts[self.place]


@dataclass(frozen=True)
class Build(Operation):
    """A term with this functor. That of a list puts an item in front."""

    name: str
    arity: int
    cost = 1

    @property
    def rarity(self) -> float:
        return 4 if self.name == CONS else self.arity

    def accepts(self, sorts: Sequence[str]) -> bool:
        return self.name != CONS or sorts[1] in (LIST, f"{LIST} {sorts[0]}")

    def value(self, *args: Any) -> Value:
        return cons(*args) if self.name == CONS else Struct(self.name, args)

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        built = self.value(*map(clause.term, args))
        assert built is not None
        return built


@dataclass(frozen=True)
class Arithmetic(Operation):
    name: str
    function: Callable[[Any, Any], float]
    cost, arity = UNASKED, 2

    def accepts(self, sorts: Sequence[str]) -> bool:
        return tuple(sorts) == (NUMERIC, NUMERIC)

    def value(self, *args: Any) -> Value:
        left, right = args
        # Sums of floats depend on rounding, so those are left to formulas.
        if type(left) is not int or type(right) is not int or (right == 0 and self.name in ("div", "mod")):
            raise TypeError
        return self.function(left, right)

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        clause.goals.append(Struct("is", (result := clause.fresh(), self.formula(clause, args))))
        return result

    def formula(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        sides = (
            arg.operation.formula(clause, arg.args)
            if isinstance(arg.operation, Arithmetic) and not clause.has(arg)
            else clause.term(arg)
            for arg in args
        )
        left, right = sides
        if self.name == "+" and isinstance(right, int) and right < 0:
            return Struct("-", (left, -right))
        return Struct(self.name, (left, right))


PLUS, MINUS = Arithmetic("+", operator.add), Arithmetic("-", operator.sub)
TIMES, DIV = Arithmetic("*", operator.mul), Arithmetic("div", operator.floordiv)
MOD = Arithmetic("mod", operator.mod)
ARITHMETIC_STEPS = (PLUS, MINUS, TIMES, DIV, MOD, Arithmetic("max", max), Arithmetic("min", min))


class Test(Operation):
    """Its value is `YES` where it holds."""

    def write_denial(self, clause: ClauseWriter, args: Sequence[Expression]) -> None:
        """Add the goals that hold where it does not."""
        clause.deny(lambda inner: self.write(inner, args))


class Known(Test):
    """That an expression has a value: its patterns fit and its calls succeed."""

    cost = 0

    def value(self, *args: Any) -> Value:
        return YES

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        clause.term(args[0])
        return YES


class Equal(Test):
    cost, arity = 1, 2

    def accepts(self, sorts: Sequence[str]) -> bool:
        return sorts[0] == sorts[1] or (LIST in sorts and all(map(is_list, sorts)))

    def value(self, *args: Any) -> Value:
        return YES if args[0] == args[1] else None

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        clause.equate(*map(clause.term, args))
        return YES


@dataclass(frozen=True)
class Order(Test):
    name: str
    function: Callable[[Any, Any], bool]
    opposite: str
    cost, arity = 3, 2

    def accepts(self, sorts: Sequence[str]) -> bool:
        return tuple(sorts) == (NUMERIC, NUMERIC)

    def value(self, *args: Any) -> Value:
        if not all(isinstance(arg, int | float) for arg in args):
            raise TypeError
        return YES if self.function(*args) else None

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        clause.goals.append(Struct(self.name, tuple(map(clause.term, args))))
        return YES

    def write_denial(self, clause: ClauseWriter, args: Sequence[Expression]) -> None:
        if all(clause.has(arg) or isinstance(arg.operation, Fixed) for arg in args):
            clause.goals.append(Struct(self.opposite, tuple(map(clause.term, args))))
        else:
            super().write_denial(clause, args)


class Not(Test):
    cost = 1

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        return tuple([YES if value is None else None for value in args[0].values]), 0

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        test = args[0].operation
        assert isinstance(test, Test)
        test.write_denial(clause, args[0].args)
        return YES

    def write_denial(self, clause: ClauseWriter, args: Sequence[Expression]) -> None:
        clause.term(args[0])


class Both(Test):
    cost, arity = 1, 2

    def value(self, *args: Any) -> Value:
        return YES

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        for arg in args:
            clause.term(arg)
        return YES


class Cases(Operation):
    """A test, the value where it holds, and the value elsewhere if there is one. Each is a clause."""

    cost = CASE

    def __call__(self, *args: Expression, size: int = 0) -> Expression:
        test, then, *others = args
        otherwise = others[0] if others else Expression((None,) * len(test.values))
        rows = zip(test.values, then.values, otherwise.values, strict=True)
        values = tuple([second if holds is None else first for holds, first, second in rows])
        stuck = test.stuck | then.stuck & test.known | otherwise.stuck & ~test.known
        return Expression(values, self.cost + sum(arg.cost for arg in args), self, args, stuck)


KNOWN, EQUAL, NOT, BOTH, CASES, IN_FRONT = Known(), Equal(), Not(), Both(), Cases(), Build(CONS, 2)
LESS, GREATER = Order("<", operator.lt, ">="), Order(">", operator.gt, "=<")


def constant(term: Term, size: int) -> Expression:
    return Fixed(term)(size=size)


def cases_of(expression: Expression) -> Iterator[tuple[list[Expression], Expression]]:
    """The tests and the value of each case. A case's tests deny those of the cases before it."""
    denials: list[Expression] = []
    while expression.operation is CASES:
        test, then, *others = expression.args
        yield from (([*denials, test, *tests], value) for tests, value in cases_of(then))
        if not others:
            return
        denials.append(denied(test))
        expression = others[0]
    yield denials, expression


def require(clause: ClauseWriter, tests: Iterable[Expression]) -> None:
    """Add the tests to the clause. The denials come last, since they may use the others' values."""
    for test in sorted(tests, key=lambda each: each.operation is NOT):
        clause.term(test)


def denied(test: Expression) -> Expression:
    return test.args[0] if test.operation is NOT else NOT(test)
