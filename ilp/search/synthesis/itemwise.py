"""Loops for some wanted lists: their items are paired with those of a known list, which poses a subtask."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, TypeAlias, cast

from ilp.logic.terms import Struct, Term
from ilp.search.synthesis.expressions import YES, Expression, Lambda, Value, Values, gives, is_list, only
from ilp.search.synthesis.loops import EACH, KEPT, LOOP, Loop, Pattern, spread_over_items
from ilp.search.synthesis.operations import Item
from ilp.search.synthesis.pieces import Deduction
from ilp.search.synthesis.schemes import FLATTEN

MOST_LOOPED = 2
"""The cheapest lists of the bank whose items are paired with the wanted ones, for each kind of item."""
MOST_SHARED = 3
"""The cheapest items, and as many other values, which a loop's step may use."""
MOST_COPIES = 3
"""The wanted items that may come of one item."""
PLACE, LATER = 1, 2
"""What it costs a step to use its item's place, and the items after it."""
NO = "false"

SubtaskSolver: TypeAlias = "Callable[[Sequence[Expression], Values, bool, int], Expression | None]"
"""From some inputs, the wanted values, whether they are a test's `YES` and `NO`, and a bound on the cost."""
_Items: TypeAlias = "tuple[Term, ...]"
_Alignment: TypeAlias = "Callable[[_Items, _Items], Values | None]"
"""From a list and the wanted one, what a step must give for each item. None stands for anything."""


class LoopFinder:
    def __init__(self, deducer: Deduction, solve_step: SubtaskSolver) -> None:
        self._deducer, self._bank, self._solve_step = deducer, deducer.bank, solve_step
        self._tried: dict[tuple[Pattern, Expression, Values], tuple[Expression | None, int]] = {}

    def cheapest(self, wanted: Values, bound: int) -> Expression | None:
        """A list of the bank with some items left out, or with each item turned into one or into a few."""
        best = None
        if not all(isinstance(each, tuple) for each in wanted if each is not None):
            return None
        ways = [(KEPT, _chosen, wanted), (EACH, _paired, wanted)]
        ways += (
            (EACH, _paired, groups)
            for size in range(2, MOST_COPIES + 1)
            if (groups := _grouped(wanted, size))
        )
        posed = (
            (source, pattern, goal, steps)
            for pattern, align, goal in ways
            for source, steps in self._sources(goal, align, bound)
        )
        for source, pattern, goal, steps in sorted(posed, key=lambda each: each[0].cost):
            if self._bank.tools.meter.over:
                break
            loop = self._loop(pattern, source, goal, steps, bound)
            found = loop if goal is wanted else loop and FLATTEN(loop)
            if found and found.cost < bound and gives(found, wanted):
                best, bound = found, found.cost
        return best

    def _sources(self, wanted: Values, align: _Alignment, bound: int) -> Iterator[tuple[Expression, Values]]:
        for sort, lists in list(self._bank.by_sort.items()):
            if is_list(sort):
                self._bank.tools.meter.python(len(lists) // 2)
                affordable = (each for each in lists if each.inputs and each.cost + LOOP < bound)
                aligned = ((each, steps) for each in affordable if (steps := _aligned(each, wanted, align)))
                yield from islice(aligned, MOST_LOOPED)

    def _loop(
        self, pattern: Pattern, source: Expression, wanted: Values, steps: Values, bound: int
    ) -> Expression | None:
        found, tried = self._tried.get((pattern, source, wanted), (None, 0))
        if found is None and tried < bound:
            found = self._new_loop(pattern, source, wanted, steps, bound)
            self._tried[pattern, source, wanted] = found, bound
        return found

    def _new_loop(
        self, pattern: Pattern, source: Expression, wanted: Values, steps: Values, bound: int
    ) -> Expression | None:
        rows = Expression(wanted).known
        lists = Expression(only(source.values, rows))
        shared = list(dict.fromkeys(chain(self._hinted(lists, steps, bound), self._cheapest(rows))))
        columns = spread_over_items([lists, *shared], counts=True, looks_ahead=True)
        costs = (0, PLACE, LATER, *(min(each.cost, LOOP) for each in shared))
        item, place, later, *others = inputs = list(map(Expression, columns, costs))
        body = self._solve_step(inputs, steps, pattern is KEPT, bound - LOOP - source.cost)
        if body is None:
            return None
        parameters = (item, *(each for each in inputs[1:] if each in body.inputs))
        loop = Loop(pattern, Lambda(parameters, body), place in parameters, later in parameters)
        return loop(
            source, *(each for other, each in zip(others, shared, strict=True) if other in parameters)
        )

    def _cheapest(self, rows: int) -> list[Expression]:
        """Single values that those examples all have."""
        usable = (each for each in self._bank.expressions if each.inputs and each.known & rows == rows)
        single = list(islice((each for each in usable if not is_list(each.sort)), 10 * MOST_SHARED))
        # The items that patterns find are the cheapest, and would crowd out all that is computed.
        items = [each for each in single if isinstance(each.operation, Item)]
        return [*items[:MOST_SHARED], *[each for each in single if each not in items][:MOST_SHARED]]

    def _hinted(self, lists: Expression, steps: Values, bound: int) -> Iterator[Expression]:
        """Expressions for whatever stays the same over the items of each example."""
        (items,), sizes = spread_over_items([lists]), [len(cast(Any, each or ())) for each in lists.values]
        clues = [_clues(item, step) for item, step in zip(items, steps, strict=True)]
        for name in dict.fromkeys(chain.from_iterable(clues)):
            own = iter(clues)
            seen = [{each[name] for each in islice(own, size) if name in each} for size in sizes]
            if all(len(each) <= 1 for each in seen) and len(set().union(*seen)) > 1:
                values = tuple(next(iter(each), None) for each in seen)
                found = self._deducer.solve(values, bound - LOOP, 1)
                if found and found.known & lists.known == lists.known:
                    yield found


def _clues(item: Value, step: Value) -> dict[object, Value]:
    """Values that a step may have been given, by the way in which it would have used them."""
    if step in (YES, NO):
        return {step: item}
    if isinstance(step, tuple | Struct):
        return dict(enumerate(step if isinstance(step, tuple) else step.args))
    clues: dict[object, Value] = {"replacement": step, "replaced": item} if step != item else {}
    if type(item) is int and type(step) is int:
        clues |= {"added": step - item, "subtracted": item - step, "total": item + step}
        clues |= {"factor": step // item} if item else {}
    return clues


def _grouped(wanted: Values, size: int) -> Values | None:
    """Each list cut into lists of so many items."""
    lists = cast(Sequence["_Items | None"], wanted)
    if any(len(items) % size for items in lists if items):
        return None
    return tuple(
        items and tuple(items[start : start + size] for start in range(0, len(items), size))
        for items in lists
    )


def _aligned(source: Expression, wanted: Values, align: _Alignment) -> Values | None:
    steps: list[Value] = []
    for items, goal in zip(source.values, wanted, strict=True):
        if goal is not None:
            found = align(items, cast(Any, goal)) if isinstance(items, tuple) else None
            if found is None:
                return None
            steps += found
    return tuple(steps)


def _paired(items: _Items, goal: _Items) -> Values | None:
    return goal if len(items) == len(goal) else None


def _chosen(items: _Items, goal: _Items) -> Values | None:
    """Whether each item is kept. That is open where an equal item could be kept in its place."""
    earliest = _places(items, goal)
    if earliest is None:
        return None
    latest = [len(items) - 1 - place for place in reversed(_places(items[::-1], goal[::-1]) or ())]
    marks: list[Value] = [NO] * len(items)
    for first, last in zip(earliest, latest, strict=True):
        for place in range(first, last + 1):
            if items[place] == items[first]:
                marks[place] = YES if first == last else None
    return tuple(marks)


def _places(items: _Items, goal: _Items) -> list[int] | None:
    """The earliest places at which the items have those of the goal, in order."""
    places = [-1]
    for item in goal:
        if item not in items[places[-1] + 1 :]:
            return None
        places.append(items.index(item, places[-1] + 1))
    return places[1:]
