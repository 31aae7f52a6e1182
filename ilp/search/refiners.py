"""Keeps what the refiners have worked out, from one round of the search to the next."""

from ilp.language.refinement.lookups import Lookups
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.refiner import Refiner
from ilp.language.refinement.table_tests import TableTests
from ilp.language.refinement.tests import FrameTester
from ilp.language.refinement.variables import Variables
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.relations.window import Window
from ilp.search.problem import Problem
from ilp.work.meter import Meter


class Refiners:
    """Gives the refiner for a window and a reach. The latest is kept, with all that it has worked out."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        self._vocabularies: dict[bool, Vocabulary] = {}
        self._tables: dict[tuple[Vocabulary, tuple[str, ...], bool], TableTests] = {}
        self._latest: tuple[Window, Reach, Refiner] | None = None

    def get(self, window: Window, reach: Reach) -> Refiner:
        if self._latest is None or self._latest[:2] != (window, reach):
            self._latest = (window, reach, self._make(window, reach))
        return self._latest[2]

    def _make(self, window: Window, reach: Reach) -> Refiner:
        problem, language, doubts = self._problem, self._problem.language, reach.doubts_guesses
        if doubts not in self._vocabularies:
            self._vocabularies[doubts] = Vocabulary(language, problem.relations, problem.prices, doubts)
        variables = Variables(language.head, language.partial)
        lookups = Lookups(self._vocabularies[doubts], variables, window, self._meter, problem.limits)
        return Refiner(lookups, FrameTester(lookups, self._tables, reach), reach, language.negation)
