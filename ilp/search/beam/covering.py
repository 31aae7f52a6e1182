"""The search on one window: cover the positives, then choose the best theory from all the clauses met."""

from __future__ import annotations

from collections.abc import Sequence

from ilp.language.refinement.reach import Reach
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.relations.bits import pack, size_of, unpack
from ilp.relations.window import Window
from ilp.search.beam.filtering import ClauseFilter
from ilp.search.beam.growing import Beam
from ilp.search.beam.pruning import prune
from ilp.search.beam.worth import CONSISTENT, Tolerance
from ilp.search.covering import cover
from ilp.search.gain import foil_gain
from ilp.search.pool import Found, Pool
from ilp.search.problem import Problem
from ilp.search.refiners import Refiners
from ilp.search.selection import Loss, Selector, fewest_errors, fit_of, union
from ilp.work.meter import Meter

Clauses = list[Found]

SPARE_BASES = 4
"""Consistent clauses that go with a recursive theory."""
MOST_CHOICES = 3
"""Times that a theory is chosen and pruned."""
SLACK = 1.5
"""The forecast of an exact theory's cost is trusted to within this factor."""
FIRST_CEILING = 50
"""The cost past which an exact theory is left unfinished, until the price of its errors is known."""


class Workspace:
    """What the rounds on one window share: its refinements and its pool."""

    def __init__(
        self, problem: Problem, refiners: Refiners, window: Window, meter: Meter, known: Sequence[Found]
    ) -> None:
        self.window, self.pool = window, Pool()
        self._problem, self._refiners, self._meter = problem, refiners, meter
        self._filter = ClauseFilter(problem, window, meter)
        self._ceiling: float = FIRST_CEILING
        """The cost past which an exact theory is not worth finishing."""
        self._pruned: dict[Found, Found] = {}
        self._given = list(map(self._filter.given, problem.given))
        self._known = []
        for each in known:
            if each.clause not in problem.given and (found := self._filter.measure(each.clause, each)):
                self._known.append(self.pool.add(found))
                self._filter.bases += () if each.clause.is_recursive else (each.clause,)

    def search(self, width: int, reach: Reach, strictness: float, resume: bool) -> list[Clauses]:
        """The most exact theory and the shortest in bits, the better first.

        With `resume`, the known clauses that still hold are a start.
        """
        window, objective = self.window, self._filter.objective
        refiner = self._refiners.get(window, reach)
        beam = Beam(refiner, self._filter, self.pool, self._meter, width, nests=self._refiners.nests)
        head_start = [each for each in self._known if resume and not window.counts(each.cover)[1]]
        exact = self._select(fewest_errors, self._cover(beam, CONSISTENT, head_start))
        short = self._select(objective.lenient_scores, exact)
        if short and (fit := fit_of(short, window)).missed and not fit.wrong and fit_of(exact, window).exact:
            # The exact theory may have covered these last positives only by a detour.
            exact = self._select(fewest_errors, exact, self._cover(beam, CONSISTENT, short))
            short = self._select(objective.lenient_scores, short, exact)
        if not fit_of(short, window).exact:
            exact, short = self._allow_for_noise(beam, strictness, exact, short)
        return (
            [exact, short]
            if objective.prefers(fit_of(exact, window), fit_of(short, window))
            else [short, exact]
        )

    def _allow_for_noise(
        self, beam: Beam, strictness: float, exact: Clauses, short: Clauses
    ) -> tuple[Clauses, Clauses]:
        """Cover again, tolerating negatives. What that costs says how far to pursue the exact theory."""
        objective = self._filter.objective
        balance = min(1, objective.pos / max(1, objective.neg)) if objective.rare else 1
        tolerant = self._cover(beam, Tolerance(strictness * balance), [])
        short = self._select(objective.lenient_scores, short, tolerant, self._known)
        tried, self._ceiling = (
            self._ceiling,
            SLACK * objective.exact_cost(objective.score(fit_of(short, self.window))),
        )
        if self._ceiling > tried:
            exact = self._cover(beam, CONSISTENT, exact)
        return self._select(fewest_errors, exact), short

    def usable(self) -> Clauses:
        return [each for each in self.pool if self._filter.fits(each)]

    def best_scoring(self) -> Clauses:
        return self._select(self._filter.objective.scores)

    def surest(self) -> Clauses:
        """The theory that is least likely to fit by chance."""
        return self._select(self._filter.objective.chance_scores)

    def bases(self) -> Clauses:
        """The cheapest consistent clauses, any of which a recursion may turn out to need."""
        plain = [each for each in self.usable() if not each.clause.is_recursive]
        consistent = [each for each in plain if not self.window.counts(each.cover)[1]]
        return [self.pruned(each) for each in sorted(consistent, key=lambda each: each.cost)[:SPARE_BASES]]

    def runners_up(self, most: int) -> list[Clause]:
        """The clauses in the pool with the most gain for their length."""
        objective = self._filter.objective

        def merit(found: Found) -> float:
            gain = foil_gain(*self.window.counts(found.cover), objective.pos, objective.neg)
            return float(gain) - objective.writing_bits * found.cost

        best = sorted((each for each in self.usable() if merit(each) > 0), key=merit, reverse=True)
        return [self.pruned(each).clause for each in best[:most]]

    def _cover(self, beam: Beam, tolerance: Tolerance, start: Clauses) -> Clauses:
        """Sequential covering. It gives up once the clauses are too small for the theory to be believed."""
        window, theory = self.window, list(dict.fromkeys(self._given + start))
        simplest = beam.simplest() if self._problem.language.recursion else ()

        def find(remaining: Mask) -> tuple[Found, Mask] | None:
            self._filter.bases = (
                tuple(each.clause for each in theory if not each.clause.is_recursive) or simplest
            )
            found = None if self._meter.over else beam.grow(pack(remaining), tolerance)
            if found is None:
                return None
            theory.append(found)
            self.pool.add(found, wins_ties=True)
            left = size_of(pack(remaining) & ~found.cover)
            forecast = found.cost * left / (remaining.sum() - left)
            hopeless = (
                tolerance is CONSISTENT and sum(each.cost for each in theory) + forecast > self._ceiling
            )
            return None if hopeless else (found, unpack(found.cover, len(window)))

        cover(unpack(window.positives & ~union(theory, window), len(window)), find, self._meter.run)
        return theory

    def _select(self, loss: Loss, *starts: Sequence[Found]) -> Clauses:
        """Choose, prune the chosen, and choose again, until the choice is of pruned clauses."""
        for _ in range(MOST_CHOICES):
            usable = self.usable()
            if loss is fewest_errors:
                usable = [each for each in usable if not self.window.counts(each.cover)[1]]
            starts = tuple([each for each in start if self._filter.fits(each)] for start in starts)
            selector = Selector(usable, self.window, self._given, self._problem.language.limits.max_clauses)
            chosen = selector.best(loss, starts)
            self._meter.python(2 * len(usable))
            self._meter.spend(selector.work)
            theory = self._given + [self.pruned(each) for each in chosen if each not in self._given]
            if theory == chosen:
                break
            starts = (theory,)
        return theory

    def pruned(self, found: Found) -> Found:
        if found not in self._pruned:
            pruned, met = prune(found, self._filter, self._problem)
            self._pruned[found] = self._pruned[pruned] = pruned
            self.pool.remove(found)
            for each in (pruned, *met):
                self.pool.add(each)
        return self._pruned[found]
