"""How far a list or a text is from a wanted one. Each stage of a program tends to bring it closer."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from math import log2
from typing import Any, cast

from rapidfuzz.distance import LCSseq

from ilp.logic.terms import String
from ilp.search.synthesis.expressions import Value, Values

COMPARED = 8
"""The examples on which it is measured."""
LACKING = 2
"""Items are harder to get back than to drop."""


class Aim:
    def __init__(self, wanted: Values) -> None:
        goals = ((row, items) for row, value in enumerate(wanted) if (items := _items(value)) is not None)
        self._goals = [(row, items, _bag(items)) for row, items in goals][:COMPARED]

    def __bool__(self) -> bool:
        return bool(self._goals)

    def distance(self, values: Values) -> float:
        """The mean logarithm of the items that it lacks or has to spare, in their order and in any order."""
        total = 0.0
        for row, goal, bag in self._goals:
            items = _items(values[row]) or ()
            total += log2(1 + abs(len(items) - len(goal)))
            for shared in (LCSseq.similarity(items, goal), LCSseq.similarity(_bag(items), bag)):
                total += LACKING * log2(1 + len(goal) - shared) + log2(1 + len(items) - shared)
        return total / len(self._goals)


def _items(value: Value) -> Sequence[Hashable] | None:
    """Capitals are ignored, since one step changes them all."""
    if isinstance(value, String | str):
        return (value.text if isinstance(value, String) else value).lower()
    if not isinstance(value, tuple):
        return None
    is_text = all([type(item) is str and len(item) == 1 for item in value])
    return "".join(cast(Any, value)).lower() if is_text else value


def _bag(items: Sequence[Hashable]) -> list[int]:
    return sorted(map(hash, items))
