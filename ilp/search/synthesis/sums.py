"""Arithmetic that gives some wanted whole numbers."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import cast

from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import NUMERIC, Expression, Operation, Values
from ilp.search.synthesis.operations import MINUS, PLUS, TIMES, constant

MOST_OPERANDS = 1500
"""The cheapest numbers of the bank, which are tried as one side of a sum or a product."""


def sums_for(bank: Bank, wanted: Values, bound: int) -> Iterator[Expression]:
    """A number of the bank, and the other side of the sum, difference or product that would give it."""
    rows = [number for number, value in enumerate(wanted) if value is not None]
    if not all(type(wanted[row]) is int for row in rows) or len(rows) < 2:
        return
    operands = [each for each in bank.by_sort[NUMERIC][:MOST_OPERANDS] if each.cost + 3 < bound]
    goals = cast(list[int], [wanted[row] for row in rows])
    for operand in operands:
        bank.tools.meter.python(2, items=len(rows) / 2)
        if bank.tools.meter.over:
            return
        numbers = [operand.values[row] for row in rows]
        if operand.inputs and all([type(each) is int for each in numbers]):
            for law, others in _residuals(goals, cast(list[int], numbers)):
                if other := _with_values(bank, rows, others, bound - operand.cost - 2):
                    yield from _by_law(bank, law, operand, other)
            if line := _line(goals, cast(list[int], numbers)):
                slope, offset = (constant(each, len(wanted)) for each in line)
                for scaled in _by_law(bank, TIMES, operand, slope):
                    yield from _by_law(bank, PLUS, scaled, offset)


def _with_values(bank: Bank, rows: Sequence[int], values: Sequence[int], bound: int) -> Expression | None:
    if values.count(values[0]) == len(values):
        return constant(values[0], bank.size) if len(values) > 2 else None
    for each in bank.having(rows[0], values[0]):
        if each.cost >= bound:
            break
        if each.values[rows[1]] == values[1] and [each.values[row] for row in rows] == values:
            return each
    return None


def _by_law(bank: Bank, law: Operation, left: Expression, right: Expression) -> Iterator[Expression]:
    """The arithmetic, and each call of the background that does the same here."""
    yield (plain := law(left, right))
    for args in ((left, right), (right, left)):
        yield from (
            each for each in bank.tools.applied(bank.tools.calls, *args) if each.values == plain.values
        )


def _residuals(goals: Sequence[int], numbers: Sequence[int]) -> Iterator[tuple[Operation, list[int]]]:
    """Each way to reach the goals from the numbers, with the other side that it needs."""
    pairs = list(zip(goals, numbers, strict=True))
    yield PLUS, [goal - number for goal, number in pairs]
    yield MINUS, [number - goal for goal, number in pairs]
    if all([number and not goal % number for goal, number in pairs]):
        yield TIMES, [goal // number for goal, number in pairs]


def _line(goals: Sequence[int], numbers: Sequence[int]) -> tuple[int, int] | None:
    """The whole slope and offset that take the numbers to the goals, if more than three points show them."""
    other = next((place for place, number in enumerate(numbers) if number != numbers[0]), 0)
    if not other:
        return None
    slope = (goals[other] - goals[0]) // (numbers[other] - numbers[0])
    offset = goals[0] - slope * numbers[0]
    fits = slope and all(goal == slope * number + offset for goal, number in zip(goals, numbers, strict=True))
    return (slope, offset) if fits and len(set(numbers)) > 3 else None
