"""Ways to pair the items of a list with those of a wanted one. Each says what a loop's step must give."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any, TypeAlias, cast

from ilp.logic.terms import Term
from ilp.search.synthesis.expressions import YES, Value, Values

NO = "false"
Items: TypeAlias = "tuple[Term, ...]"
Alignment: TypeAlias = "Callable[[Items, Items], Values | None]"
"""From a list and the wanted one, a value for each item. None stands for anything."""


def aligned(lists: Values, wanted: Values, align: Alignment) -> Values | None:
    """The values for all the items of the lists that have a wanted one, or None if some list does not fit."""
    steps: list[Value] = []
    for items, goal in zip(lists, wanted, strict=True):
        if goal is not None:
            found = align(items, cast(Any, goal)) if isinstance(items, tuple) else None
            if found is None:
                return None
            steps += found
    return tuple(steps)


def paired(items: Items, goal: Items) -> Values | None:
    return goal if len(items) == len(goal) else None


def grouped(size: int, items: Items, goal: Items) -> Values | None:
    """Each item becomes so many."""
    return _cut(goal, [*range(0, len(goal) + 1, size)]) if len(goal) == size * len(items) else None


def sized(items: Items, goal: Items) -> Values | None:
    """Each item is a list, and becomes one that is as long."""
    cuts = list(accumulate((len(each) for each in items if isinstance(each, tuple)), initial=0))
    return _cut(goal, cuts) if len(cuts) == len(items) + 1 and cuts[-1] == len(goal) else None


def followed(items: Items, goal: Items) -> Values | None:
    """Each item stays, with any others after it."""
    places = _places(goal, items)
    return _cut(goal, [*places, len(goal)]) if places is not None and places[:1] == [0][: len(goal)] else None


def preceded(items: Items, goal: Items) -> Values | None:
    groups = followed(items[::-1], goal[::-1])
    return groups and tuple(cast(Items, each)[::-1] for each in reversed(groups))


def leading(items: Items, goal: Items) -> Values | None:
    """The goal is a first stretch."""
    marks = (YES,) * len(goal) + (NO,) + (None,) * len(items)
    return marks[: len(items)] if items[: len(goal)] == goal else None


def remaining(items: Items, goal: Items) -> Values | None:
    skipped = len(items) - len(goal)
    return leading(items, items[:skipped]) if items[skipped:] == goal else None


def chosen(items: Items, goal: Items) -> Values | None:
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


def _places(items: Items, goal: Items) -> list[int] | None:
    """The earliest places at which the items have those of the goal, in order."""
    places = [-1]
    for item in goal:
        if item not in items[places[-1] + 1 :]:
            return None
        places.append(items.index(item, places[-1] + 1))
    return places[1:]


def _cut(items: Items, cuts: list[int]) -> Values:
    return tuple(items[start:end] for start, end in pairwise(cuts))
