"""Finds an expression for some wanted values, by splitting them until the bank has each piece.

The splits are those of Feser et al. 2015 and of Polozov and Gulwani 2015: a term's arguments, the pieces of a
list or a text, a list's items, and whatever a call would have to be given.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import Any, TypeAlias, cast

from ilp.logic.terms import Struct
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import (
    LIST,
    NUMERIC,
    Expression,
    Value,
    Values,
    gives,
    is_list,
    rows_where,
    seed_of,
)
from ilp.search.synthesis.givens import landmarks
from ilp.search.synthesis.itemwise import LoopFinder
from ilp.search.synthesis.loops import EACH, spread_over_items
from ilp.search.synthesis.operations import Argument, Build, Item, constant
from ilp.search.synthesis.pieces import Pieces
from ilp.search.synthesis.schemes import APPEND, COUNTING, JOIN, REVERSE, SPLIT, Scheme
from ilp.search.synthesis.steps import Subtasks
from ilp.search.synthesis.sums import sums_for
from ilp.search.synthesis.texts import NUMERALS

MOST_UNDOINGS = 6
MOST_MARKS = 1
MOST_COUNTED = 3
"""The lists from which a number may pick the wanted values. Each depth allows ten times as many."""
_Split: TypeAlias = "Callable[[Values, int, int], Iterator[Expression | None]]"


class Deducer:
    """Wanted values are None on the examples that may have any. It is for one state of the bank."""

    def __init__(self, bank: Bank, subtasks: Subtasks | None) -> None:
        self.bank, self.tools = bank, bank.tools
        self._loops = LoopFinder(self, subtasks) if subtasks and self.tools.has_loops else None
        self._found: dict[tuple[Values, int], tuple[Expression | None, int]] = {}

    def solve(self, wanted: Values, bound: int, depth: int) -> Expression | None:
        """The cheapest expression found below the bound, by splits up to so deep."""
        depth = 0 if self.tools.meter.over else depth
        found, tried = self._found.get((wanted, depth), (None, 0))
        if found is None and tried < bound:
            self.tools.meter.python(2, items=len(wanted))
            found = self._best(wanted, bound, depth)
            self._found[wanted, depth] = found, bound
        return found if found and found.cost < bound else None

    def _best(self, wanted: Values, bound: int, depth: int) -> Expression | None:
        """Each split may take a share of the work that those before it have left."""
        shares: dict[_Split, float] = {self._looked_up: 1}
        if depth:
            shares |= {
                self._built: 1, self._doubled: 3 / 4, self._counted: 1 / 8, self._computed: 1 / 2,
                self._spelled: 3 / 4, self._looped: 2 / 3, self._linked: 1 / 2, self._undone: 1 / 3,
                self._joined: 1,
            }  # fmt: skip
        best = None
        for split, share in shares.items():
            with self.tools.meter.share(share):
                for found in split(wanted, bound, depth - 1):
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

    def _spelled(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A text, from its characters."""
        goal = Expression(wanted)
        for spell, join in self.tools.spellings:
            if spell.takes == goal.sort and (depth > 0 or spell.takes != NUMERIC):
                characters = spell(goal)
                if not characters.stuck and Item(1)(characters).known:
                    inner = self.solve(characters.values, bound - join.cost, depth + 1)
                    yield inner and join(inner)

    def _counted(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A scheme on a list of the bank, and the number that it would have to be given."""
        if not self.tools.has_loops:
            return
        rows, seed = Expression(wanted).known, seed_of(wanted)
        lists = (each for each in self.bank.expressions if is_list(each.sort) and each.known & rows == rows)
        for source in islice(lists, MOST_COUNTED * 10**depth):
            if self.tools.meter.over or source.cost + 4 >= bound:
                return
            items = source.values[seed]
            work = 5 + (len(items) if isinstance(items, tuple) else 0) ** 2 / 100
            self.tools.meter.python(len(COUNTING) * work)
            for scheme in COUNTING:
                if _counts(scheme, items, wanted[seed]):
                    self.tools.meter.python(work * len(wanted))
                    counts = [_counts(scheme, *pair) for pair in zip(source.values, wanted, strict=True)]
                    numbers = tuple([each[0] if len(each) == 1 else None for each in counts])
                    if rows_where(counts) == rows and any(numbers):
                        with self.tools.meter.share(1 / 2):
                            number = self.solve(numbers, bound - source.cost - scheme.cost, min(depth, 1))
                        yield number and scheme(source, number)

    def _computed(self, wanted: Values, bound: int, _: int) -> Iterator[Expression | None]:
        return sums_for(self.bank, wanted, bound)

    def _undone(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A call on something else, which another call gives back from the wanted values."""
        if depth <= 0:
            return
        goal = Expression(wanted)
        steps = [*self.tools.calls, *(NUMERALS if self.tools.spellings else ())]
        if self.tools.has_loops and is_list(goal.sort) and goal.sort != LIST:
            loops = self.tools.loops(Expression(spread_over_items([goal])[0]))
            maps = [each for each in loops if each.pattern is EACH and each.step.body.operation in steps]
            steps += REVERSE, *maps
        guesses = (
            each
            for each in self.tools.applied(steps, goal)
            if each.known == goal.known and each.values != wanted
        )
        for guess in islice(guesses, MOST_UNDOINGS):
            for back in self.tools.applied(steps, guess):
                if back.operation and back.values == wanted:
                    with self.tools.meter.share(1 / 2):
                        inner = self.solve(guess.values, bound - back.operation.cost, depth)
                    if inner and inner.operation != guess.operation:
                        yield back.operation(inner)

    def _doubled(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """A list and then the same again, or the same backwards."""
        if self.tools.has_loops and all([isinstance(each, tuple | None) for each in wanted]):
            half = Expression(tuple([each and each[: len(each) // 2] for each in cast(Any, wanted)]))
            for again in (lambda first: first, REVERSE):
                is_doubled = APPEND(half, again(half)).values == wanted and any(wanted)
                if is_doubled and (inner := self.solve(half.values, bound - APPEND.cost, depth + 1)):
                    both = APPEND(inner, again(inner))
                    yield replace(both, cost=both.cost - inner.cost + 1)  # It is computed once.

    def _linked(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        """Some lists with a mark between each two."""
        goal = Expression(wanted)
        if depth > 0 and self.tools.has_loops and is_list(goal.sort):
            for mark in (constant(each, len(wanted)) for each in islice(landmarks([goal]), MOST_MARKS)):
                inner = self.solve(SPLIT(goal, mark).values, bound - JOIN.cost - mark.cost, depth + 1)
                yield inner and JOIN(inner, mark)

    def looped(self, wanted: Values, bound: int) -> Expression | None:
        """The cheapest loop that gives the wanted values."""
        return self._loops.cheapest(wanted, bound) if self._loops else None

    def _looped(self, wanted: Values, bound: int, depth: int) -> Iterator[Expression | None]:
        if depth > 0:
            yield self.looped(wanted, bound)


def _counts(scheme: Scheme, items: Value, goal: Value) -> list[int]:
    """The numbers with which the scheme takes the list to the goal."""
    if not isinstance(items, tuple) or goal is None:
        return []
    return [number for number in range(len(items) + 2) if scheme.function(items, number) == goal]
