"""The step of a loop over some known lists, which must give some wanted ones."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate, islice, pairwise
from typing import Any, Protocol, TypeAlias, cast

from ilp.search.synthesis import alignments
from ilp.search.synthesis.alignments import Alignment, aligned
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import (
    NUMERIC,
    YES,
    Expression,
    Values,
    gives,
    item_sort,
    seed_of,
    sort_of,
)
from ilp.search.synthesis.guards import Guard
from ilp.search.synthesis.loops import EACH, KEPT, LEADING, REMAINING, SELECTIONS, SPLICED, Pattern
from ilp.search.synthesis.operations import CASES, IN_FRONT, constant
from ilp.search.synthesis.schemes import ORDERED

WAYS: tuple[tuple[Pattern, Alignment], ...] = (
    (EACH, alignments.paired),
    (LEADING, alignments.leading),
    (REMAINING, alignments.remaining),
    (KEPT, alignments.chosen),
    (SPLICED, partial(alignments.grouped, 2)),
    (SPLICED, partial(alignments.grouped, 3)),
    (SPLICED, alignments.sized),
    (SPLICED, alignments.followed),
    (SPLICED, alignments.preceded),
)
MOST_MAPPED = 3
"""The steps that give the wanted items among others, for which a test is sought."""


class Subtask(Protocol):
    """The same problem again, about the items."""

    bank: Bank

    def function(self, wanted: Values, bound: int) -> Expression | None: ...

    def tests(self, marks: Values) -> list[Guard]: ...


Subtasks: TypeAlias = "Callable[[Bank], Subtask]"
Posed: TypeAlias = "tuple[Pattern, Values]"
"""A kind of loop, and what its step would have to give for each item."""


def posed(lists: Values, wanted: Values) -> Iterator[Posed]:
    return ((pattern, steps) for pattern, align in WAYS if (steps := aligned(lists, wanted, align)))


class StepFinder:
    def __init__(self, subtask: Subtask, lists: Values, wanted: Values) -> None:
        self._subtask, self._bank, self._meter = subtask, subtask.bank, subtask.bank.tools.meter
        self._lists = [cast(alignments.Items, each) for each in lists if each is not None]
        self._goals = tuple(each for each in wanted if each is not None)
        self._spans = list(pairwise(accumulate(map(len, self._lists), initial=0)))
        self._sort = sort_of(self._goals[seed_of(self._goals)])

    def steps(self, ways: Sequence[Posed], bound: int) -> Iterator[tuple[Pattern, Expression]]:
        for done, (pattern, steps) in enumerate(ways):
            with self._meter.share(1 / (len(ways) - done + 1 / 4)):
                if pattern in SELECTIONS:
                    step = self._test(pattern, self._lists, steps)
                else:
                    step = self._subtask.function(steps, bound)
            if step:
                yield pattern, step
        yield from ((SPLICED, step) for step in self._spliced())

    def keys(self) -> Iterator[Expression]:
        """Numbers that put the items in the wanted order."""
        pairs = list(zip(self._lists, self._goals, strict=True))
        if all(Counter(items) == Counter(cast(Any, goal)) for items, goal in pairs):
            for key in self._of_sort(NUMERIC):
                keys = Expression(self._by_list(key.values))
                if gives(ORDERED(keys, Expression(tuple(self._lists))), self._goals):
                    yield key

    def _test(self, pattern: Pattern, lists: Sequence[Any], marks: Values) -> Expression | None:
        """The cheapest that selects the wanted items. Among equal items, the marks leave that open."""
        for guard in self._subtask.tests(marks):
            self._meter.python(2, items=len(marks))
            holds = tuple([YES if guard.rows >> row & 1 else None for row in range(len(marks))])
            if tuple(map(pattern.result, lists, self._by_list(holds))) == self._goals:
                return guard.test()
        return None

    def _spliced(self) -> Iterator[Expression]:
        """Steps that no pairing shows: a list of any length for each item, or one item where a test holds."""
        joining = (each for each in self._of_sort(self._sort) if self._joins(each))
        yield from islice(joining, 1)
        mapped = (
            (each, self._by_list(each.values)) for each in self._of_sort(item_sort(self._sort)) if each.cost
        )
        marked = ((each, lists, aligned(lists, self._goals, alignments.chosen)) for each, lists in mapped)
        for item, lists, marks in islice((each for each in marked if each[2]), MOST_MAPPED):
            if test := self._test(KEPT, lists, cast(Values, marks)):
                empty = constant((), self._bank.size)
                yield CASES(test, IN_FRONT(item, empty), empty)

    def _joins(self, step: Expression) -> bool:
        if not all([isinstance(each, tuple) for each in step.values]):
            return False
        pairs = zip(self._by_list(step.values), self._goals, strict=True)
        return all(SPLICED.result((), lists) == goal for lists, goal in pairs)

    def _of_sort(self, sort: str) -> Iterator[Expression]:
        for each in self._bank.by_sort.get(sort, ()):
            self._meter.python(3)
            if each.inputs and not each.stuck:
                yield each

    def _by_list(self, values: Values) -> tuple[Any, ...]:
        return tuple([values[start:end] for start, end in self._spans])
