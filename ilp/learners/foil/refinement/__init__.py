"""Proposes the specialisations of a clause, each with the examples that it covers."""

from functools import cached_property

from ilp.learners.foil.effort import Meter, Reach
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.refinement.by_columns import ColumnRefiner
from ilp.learners.foil.refinement.by_query import QueryRefiner
from ilp.learners.foil.refinement.calls import Vocabulary
from ilp.learners.foil.refinement.lookups import Lookups
from ilp.learners.foil.refinement.parts import Refiner
from ilp.learners.foil.refinement.table_tests import TableTests
from ilp.learners.foil.refinement.tests import Tester
from ilp.learners.foil.refinement.variables import Variables
from ilp.learners.foil.window import Window


class Refiners:
    """Gives the refiner for a window and a reach. The latest is kept, with all that it has worked out."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._tables: dict[tuple[tuple[str, ...], bool], TableTests] = {}
        self._latest: tuple[Window, Reach, Refiner] | None = None

    def get(self, window: Window, reach: Reach) -> Refiner:
        if self._latest is None or self._latest[:2] != (window, reach):
            self._latest = (window, reach, self._make(window, reach))
        return self._latest[2]

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self._problem.language, self._problem.relations)

    def _make(self, window: Window, reach: Reach) -> Refiner:
        if self._problem.by_query:
            return QueryRefiner(self._problem, window, reach, self._meter)
        language = self._problem.language
        lookups = Lookups(self._vocabulary, Variables(language.head, language.partial), window, self._meter)
        return ColumnRefiner(lookups, Tester(lookups, self._tables), reach, self._problem.options.negation)
