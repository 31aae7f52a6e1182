"""Keeps what the refiners have worked out, from one round of the search to the next."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ilp.language.refinement.parts import Refinements
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.refiner import Refiner
from ilp.language.refinement.tests import TestTables
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.relations.window import Window
from ilp.search.problem import Problem
from ilp.work.meter import Meter

if TYPE_CHECKING:
    from ilp.search.features.aggregates import AggregateTests


class Refiners:
    """Gives the refiner for a window and a reach. The latest is kept, with all that it has worked out."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._vocabularies: dict[bool, Vocabulary] = {}
        self._tables: TestTables = {}
        self._aggregates: dict[Reach, AggregateTests] = {}
        self.nests = False
        """Whether goals with a body inside are wanted: aggregates, and the negations of bodies."""
        self._has_aggregates = False
        self._latest: tuple[Window, Reach, Refiner] | None = None

    def get(self, window: Window, reach: Reach) -> Refiner:
        if self._latest is None or self._latest[:2] != (window, reach):
            self._latest, self._has_aggregates = (window, reach, self._make(window, reach)), False
        if self.nests and self._problem.task.bias.is_open and not self._has_aggregates and len(window.neg):
            self._latest[2].offer(self._aggregate_tests(window, reach))
            self._has_aggregates = True
        return self._latest[2]

    def _make(self, window: Window, reach: Reach) -> Refiner:
        problem, doubts = self._problem, reach.doubts_guesses
        if doubts not in self._vocabularies:
            self._vocabularies[doubts] = Vocabulary(
                problem.language, problem.relations, problem.prices, doubts
            )
        return Refiner.of(
            self._vocabularies[doubts], window, reach, self._meter, problem.limits, self._tables
        )

    def _aggregate_tests(self, window: Window, reach: Reach) -> Refinements:
        from ilp.search.features.aggregates import AggregateTests  # Most tasks are solved before this.

        if reach not in self._aggregates:
            self._aggregates[reach] = AggregateTests(self._problem, window, reach, self._meter)
        return self._aggregates[reach].on(window)
