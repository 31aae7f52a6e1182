"""Every good clause that the search has met, so that the theory can be chosen at the end."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ilp.logic.clauses import Clause
from ilp.objective.score import TIE
from ilp.relations.bits import Bits
from ilp.work.events import Step


@dataclass(frozen=True, eq=False)
class Found:
    clause: Clause
    cover: Bits
    cost: float
    steps: tuple[Step, ...] = ()
    """How it was grown, when the run is traced."""


class Pool:
    """Keeps the cheapest clause for each cover. A recursive one never displaces a plain one."""

    def __init__(self) -> None:
        self._found: dict[tuple[bytes, bool], Found] = {}

    def __iter__(self) -> Iterator[Found]:
        return iter(self._found.values())

    def add(self, found: Found, wins_ties: bool = False) -> Found:
        key = (found.cover.tobytes(), found.clause.is_recursive)
        if key not in self._found or found.cost < self._found[key].cost + (TIE if wins_ties else -TIE):
            self._found[key] = found
        return self._found[key]

    def remove(self, found: Found) -> None:
        self._found.pop((found.cover.tobytes(), found.clause.is_recursive), None)
