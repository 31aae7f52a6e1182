"""Finds an expression for some wanted values, by splitting them until the bank has each piece.

The splits are those of Feser et al. 2015 and of Polozov and Gulwani 2015: a term's arguments, the pieces of a
list or a text, a list's items, and whatever a call would have to be given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice, takewhile
from typing import Any, TypeAlias, cast

from ilp.logic.terms import Struct, Term
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import (
    NUMERIC,
    YES,
    Expression,
    Lambda,
    Operation,
    Value,
    Values,
    gives,
    is_list,
    only,
    seed_of,
)
from ilp.search.synthesis.loops import EACH, KEPT, LOOP, Loop, Pattern, spread_over_items
from ilp.search.synthesis.operations import MINUS, PLUS, TIMES, Argument, Build, Item, constant
from ilp.search.synthesis.pieces import Pieces
from ilp.search.synthesis.schemes import REVERSE

MOST_OPERANDS = 1500
"""The cheapest numbers of the bank, which are tried as one side of a sum or a product."""
MOST_LOOPED = 3
"""The cheapest lists of the bank, whose items are paired with the wanted ones."""
MOST_SHARED = 4
"""The cheapest items, and as many other values, which a loop's step may use."""
MOST_UNDOINGS = 6

SubtaskSolver: TypeAlias = "Callable[[Sequence[Expression], Values, bool, int], Expression | None]"
"""From some inputs, the wanted values, whether they are those of a test, and a bound on the cost."""


class Deducer:
    """Wanted values are None on the examples that may have any. It is for one state of the bank."""

    def __init__(self, bank: Bank, solve_step: SubtaskSolver | None) -> None:
        self.bank, self.tools, self._solve_step = bank, bank.tools, solve_step
        self._found: dict[tuple[Values, int], tuple[Expression | None, int]] = {}

    def solve(self, wanted: Values, bound: int, depth: int) -> Expression | None:
        """The cheapest expression found below the bound, by splits up to so deep."""
        found, tried = self._found.get((wanted, depth), (None, 0))
        if found is None and tried < bound and not self.tools.meter.over:
            self.tools.meter.python(2, items=len(wanted))
            found = self._best(wanted, bound, depth)
            self._found[wanted, depth] = found, bound
        return found if found and found.cost < bound else None

    def _best(self, wanted: Values, bound: int, depth: int) -> Expression | None:
        best = None
        splits = (self._built, self._computed, self._undone, self._looped, self._joined) if depth else ()
        for split_ in (self._looked_up, *splits):
            for found in split_(wanted, bound, depth - 1):
                if found and found.cost < bound and gives(found, wanted):
                    best, bound = found, found.cost
        return best

    def _looked_up(self, wanted: Values, bound: int, _: int) -> Iterator[Expression | None]:
        known = [value for value in wanted if value is not None]
        if known.count(known[0]) == len(known):
            yield constant(known[0], len(wanted))
        seed = seed_of(wanted)
        candidates = self.bank.having(seed, wanted[seed])
        self.tools.meter.python(0, items=2 * len(candidates))
        yield next(
            (each for each in takewhile(lambda e: e.cost < bound, candidates) if gives(each, wanted)), None
        )

    def _built(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A term, argument by argument."""
        functors = {
            value.predicate if isinstance(value, Struct) else None for value in wanted if value is not None
        }
        if len(functors) == 1 and (functor := functors.pop()):
            args = []
            for place in range(functor.arity):
                part = self.solve(Argument(functor, place)(Expression(wanted)).values, bound - 1, depth + 1)
                if part is None:
                    return
                args.append(part)
                bound -= part.cost
            yield Build(*functor)(*args)

    def _joined(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        yield Pieces(self, wanted, depth).cheapest(bound)

    def _computed(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A number of the bank, and the other side of the sum, difference or product that would give it."""
        rows = [number for number, value in enumerate(wanted) if value is not None]
        if not all(type(wanted[row]) is int for row in rows) or len(rows) < 2:
            return
        operands = [each for each in self.bank.by_sort[NUMERIC][:MOST_OPERANDS] if each.cost + 3 < bound]
        self.tools.meter.python(3 * len(operands))
        goals = cast(list[int], [wanted[row] for row in rows])
        for operand in operands:
            numbers = [operand.values[row] for row in rows]
            if operand.inputs and all([type(each) is int for each in numbers]):
                for law, others in _residuals(goals, cast(list[int], numbers)):
                    if other := self._with_values(rows, others, bound - operand.cost - 2):
                        yield from self._by_law(law, operand, other)
                if line := _line(goals, cast(list[int], numbers)):
                    slope, offset = (constant(each, len(wanted)) for each in line)
                    for scaled in self._by_law(TIMES, operand, slope):
                        yield from self._by_law(PLUS, scaled, offset)

    def _with_values(self, rows: Sequence[int], values: Sequence[int], bound: int) -> Expression | None:
        if values.count(values[0]) == len(values):
            return constant(values[0], self.bank.size) if len(values) > 2 else None
        for each in self.bank.having(rows[0], values[0]):
            if each.cost >= bound:
                break
            if each.values[rows[1]] == values[1] and [each.values[row] for row in rows] == values:
                return each
        return None

    def _by_law(self, law: Operation, left: Expression, right: Expression) -> Iterator[Expression]:
        """The arithmetic, and each call of the background that does the same here."""
        yield (plain := law(left, right))
        for args in ((left, right), (right, left)):
            yield from (
                each for each in self.tools.applied(self.tools.calls, *args) if each.values == plain.values
            )

    def _undone(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A call on something else, which another call gives back from the wanted values."""
        if depth <= 0:
            return
        steps = [*self.tools.calls, *([REVERSE] if self.tools.has_loops else [])]
        goal = Expression(wanted)
        guesses = (
            each
            for each in self.tools.applied(steps, goal)
            if each.known == goal.known and each.values != wanted
        )
        for guess in islice(guesses, MOST_UNDOINGS):
            for back in self.tools.applied(steps, guess):
                if back.operation and back.values == wanted:
                    inner = self.solve(guess.values, bound - back.operation.cost, depth)
                    if inner and inner.operation != guess.operation:
                        yield back.operation(inner)

    def looped(self, wanted: Values, bound: int) -> Expression | None:
        """The cheapest loop that gives the wanted values."""
        found = (
            each
            for each in self._looped(wanted, bound, 1)
            if each and each.cost < bound and gives(each, wanted)
        )
        return min(found, key=lambda each: each.cost, default=None)

    def _looped(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A list of the bank with something done to each item, or with some items left out."""
        lists = [value for value in wanted if value is not None]
        if not self._solve_step or depth <= 0 or not all(isinstance(each, tuple) for each in lists):
            return
        sources = [each for each in self.bank.expressions if is_list(each.sort) and each.cost + LOOP < bound]
        self.tools.meter.python(len(sources))
        for pattern, align in ((EACH, _paired), (KEPT, _chosen)):
            aligned = ((each, steps) for each in sources if (steps := _aligned(each, wanted, align)))
            for source, steps in islice(aligned, MOST_LOOPED):
                yield self._loop(pattern, source, wanted, steps, bound)

    def _loop(
        self, pattern: Pattern, source: Expression, wanted: Values, steps: Values, bound: int
    ) -> Expression | None:
        assert self._solve_step
        rows = Expression(wanted).known
        usable = (each for each in self.bank.expressions if each.inputs and each.known & rows == rows)
        single = list(islice((each for each in usable if not is_list(each.sort)), 10 * MOST_SHARED))
        # The items that patterns find are the cheapest, and would crowd out all that is computed.
        kinds = (
            [each for each in single if isinstance(each.operation, Item) == is_item]
            for is_item in (True, False)
        )
        shared = sorted((each for kind in kinds for each in kind[:MOST_SHARED]), key=lambda each: each.cost)
        item, place, *others = map(
            Expression, spread_over_items([Expression(only(source.values, rows)), *shared], counts=True)
        )
        place.cost = 1
        for other, each in zip(others, shared, strict=True):
            other.cost = each.cost
        body = self._solve_step([item, *others, place], steps, pattern is KEPT, bound - LOOP - source.cost)
        if body is None:
            return None
        used = [(other, each) for other, each in zip(others, shared, strict=True) if other in body.inputs]
        parameters = (item, *([place] if place in body.inputs else []), *(other for other, _ in used))
        return Loop(pattern, Lambda(parameters, body), place in body.inputs)(
            source, *(each for _, each in used)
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


def _aligned(source: Expression, wanted: Values, align: Callable[[Any, Any], Values | None]) -> Values | None:
    """What a step must give for each item of the source's lists."""
    steps: list[Value] = []
    for items, goal in zip(source.values, wanted, strict=True):
        if goal is not None:
            found = align(items, goal) if isinstance(items, tuple) else None
            if found is None:
                return None
            steps += found
    return tuple(steps)


def _paired(items: tuple[Term, ...], goal: tuple[Term, ...]) -> Values | None:
    return goal if len(items) == len(goal) else None


def _chosen(items: tuple[Term, ...], goal: tuple[Term, ...]) -> Values | None:
    """`YES` for each item that is kept, if the goal is some of the items in their order."""
    done, marks = 0, list[Value]()
    for item in items:
        is_kept = done < len(goal) and item == goal[done]
        marks.append(YES if is_kept else None)
        done += is_kept
    return tuple(marks) if done == len(goal) else None
