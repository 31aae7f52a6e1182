"""Loops for some wanted lists: their items are paired with those of a known list, which poses a subtask."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain, islice, starmap
from typing import Any, cast

from ilp.logic.terms import Struct
from ilp.search.synthesis.alignments import NO
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import (
    YES,
    Expression,
    Lambda,
    Value,
    Values,
    gives,
    is_list,
    only,
)
from ilp.search.synthesis.loops import (
    EACH,
    EARLIER,
    LATER,
    LOOP,
    VIEWS,
    Loop,
    Pattern,
    spread_over_items,
)
from ilp.search.synthesis.operations import IN_FRONT, Item
from ilp.search.synthesis.pieces import Deduction
from ilp.search.synthesis.schemes import ORDERED
from ilp.search.synthesis.steps import WAYS, StepFinder, Subtasks, posed
from ilp.work.meter import SECOND

LEAST_WORK = 0.01 * SECOND
"""That it takes to seek the step for one list."""
MOST_ITEMS = 120
"""That a step is sought on. It must then hold of them all."""
MOST_SHARED = 3
"""The cheapest items, and as many other values, which a loop's step may use."""


class LoopFinder:
    def __init__(self, deducer: Deduction, subtasks: Subtasks) -> None:
        self._deducer, self._bank, self._subtasks = deducer, deducer.bank, subtasks
        self._found: dict[Values, tuple[Expression | None, int]] = {}

    def cheapest(self, wanted: Values, bound: int) -> Expression | None:
        """A loop over some list of the bank."""
        meter = self._bank.tools.meter
        if not all(isinstance(each, tuple) for each in wanted if each is not None):
            return None
        best, tried = self._found.get(wanted, (None, 0))
        if best is None and tried < bound and meter.left >= 2 * LEAST_WORK:
            tried = bound
            for rank, source in enumerate(self._sources(wanted, bound), 1):
                if meter.left < (rank + 1) * LEAST_WORK:
                    break
                with meter.share(1 / (rank + 1)):
                    for found in self._loops(source, wanted, bound):
                        if found.cost < bound and gives(found, wanted):
                            best, bound = found, found.cost
            self._found[wanted] = best, tried
        return best

    def _sources(self, wanted: Values, bound: int) -> Iterator[Expression]:
        """The inputs that are lists, and then the cheapest lists whose items pair with the wanted ones."""
        rows = Expression(wanted).known
        for each in self._bank.expressions:
            if each.cost + LOOP >= bound or self._bank.tools.meter.over:
                return
            if is_list(each.sort) and each.inputs and each.known & rows == rows:
                self._bank.tools.meter.python(len(WAYS) / 2)
                if not each.cost or any(posed(each.values, wanted)):
                    yield each

    def _loops(self, source: Expression, wanted: Values, bound: int) -> Iterator[Expression]:
        room, meter = bound - LOOP - source.cost, self._bank.tools.meter
        if room <= 0 or not (wanted := _with_few_items(source, wanted)):
            return
        lists = Expression(only(source.values, Expression(wanted).known))
        ways = list(posed(lists.values, wanted))
        hints = (each for _, steps in ways for each in self._hinted(lists, steps, room))
        with meter.share(1 / 8):
            shared = list(dict.fromkeys(chain(hints, self._cheapest(lists.known))))
        costs = (0, *(view.cost for view in VIEWS), *(max(1, min(each.cost, LOOP)) for each in shared))
        inputs = list(map(Expression, spread_over_items([lists, *shared], VIEWS), costs))
        bank = Bank(self._bank.tools, [*inputs, *_with_item(inputs)], (), longest=self._bank.longest)
        with meter.share(1 / 2):
            bank.grow_to(len(self._bank.expressions))
        finder = StepFinder(self._subtasks(bank), lists.values, wanted)

        def loop(pattern: Pattern, body: Expression) -> Expression:
            used = {
                meaning: each
                for meaning, each in zip((*VIEWS, *shared), inputs[1:], strict=True)
                if each in body.inputs
            }
            step = Lambda((inputs[0], *used.values()), body)
            return Loop(pattern, step, tuple(view for view in VIEWS if view in used))(
                source, *(each for each in shared if each in used)
            )

        yield from starmap(loop, finder.steps(ways, room))
        yield from (ORDERED(loop(EACH, key), source) for key in islice(finder.keys(), 1))

    def _cheapest(self, rows: int) -> list[Expression]:
        """Values that those examples all have."""
        usable = (each for each in self._bank.expressions if each.inputs and each.known & rows == rows)
        lists = [each for each in self._bank.inputs if is_list(each.sort) and each.known & rows == rows]
        single = list(islice((each for each in usable if not is_list(each.sort)), 10 * MOST_SHARED))
        # The items that patterns find are the cheapest, and would crowd out all that is computed.
        items = [each for each in single if isinstance(each.operation, Item)]
        return [*items[:MOST_SHARED], *[each for each in single if each not in items][:MOST_SHARED], *lists]

    def _hinted(self, lists: Expression, steps: Values, bound: int) -> Iterator[Expression]:
        """Expressions for whatever stays the same over the items of each example."""
        (items,), sizes = spread_over_items([lists]), [len(cast(Any, each or ())) for each in lists.values]
        clues = [_clues(item, step) for item, step in zip(items, steps, strict=True)]
        for name in dict.fromkeys(chain.from_iterable(clues)):
            own = iter(clues)
            seen = [{each[name] for each in islice(own, size) if name in each} for size in sizes]
            if all(len(each) <= 1 for each in seen) and len(set().union(*seen)) > 1:
                values = tuple(next(iter(each), None) for each in seen)
                found = self._deducer.solve(values, bound, 1)
                if found and found.known & lists.known == lists.known:
                    yield found


def _with_item(inputs: Sequence[Expression]) -> Iterator[Expression]:
    """The items so far, and those from here on. They are as near at hand as those before and after."""
    for view in (EARLIER, LATER):
        others = inputs[1 + VIEWS.index(view)]
        both = IN_FRONT(inputs[0], others)
        both.rarity = others.rarity
        yield both


def _with_few_items(source: Expression, wanted: Values) -> Values:
    """The wanted values of the first examples, until their lists have enough items. Nothing if none has."""
    count, rows = 0, 0
    for row, (items, goal) in enumerate(zip(source.values, wanted, strict=True)):
        if goal is not None and count < MOST_ITEMS and isinstance(items, tuple):
            count, rows = count + len(items), rows | 1 << row
    return only(wanted, rows) if count else ()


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
