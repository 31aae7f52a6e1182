"""The search on one window: cover the positives, then choose the best theory from all the clauses met."""

from __future__ import annotations

from collections.abc import Sequence

from ilp.coverage.bits import pack, size_of, unpack
from ilp.learners.foil.beam.filtering import ClauseFilter
from ilp.learners.foil.beam.growing import Beam
from ilp.learners.foil.beam.objective import CONSISTENT, Objective
from ilp.learners.foil.beam.pruning import prune
from ilp.learners.foil.beam.refinement.cache import Refiners
from ilp.learners.foil.beam.refinement.reach import Reach
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.search import tuning
from ilp.search.covering import cover
from ilp.search.gain import foil_gain
from ilp.search.meter import Meter
from ilp.search.pool import Found, Pool
from ilp.search.problem import Problem
from ilp.search.selection import Loss, Selector, fewest_bits, fewest_errors, fit_of, union
from ilp.search.window import Window

Clauses = list[Found]


class Workspace:
    """What the rounds on one window share: its refinements and its pool."""

    def __init__(
        self, problem: Problem, refiners: Refiners, window: Window, meter: Meter, known: Sequence[Found]
    ) -> None:
        self.window, self.pool = window, Pool()
        self._problem, self._refiners, self._meter = problem, refiners, meter
        self._filter = ClauseFilter(problem, window, meter)
        self._ceiling: float = tuning.FIRST_CEILING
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
        window, code = self.window, self._filter.code
        refiner = self._refiners.get(window, reach)
        beam = Beam(refiner, self._filter, self.pool, self._meter, width)
        head_start = [each for each in self._known if resume and not window.counts(each.cover)[1]]
        exact = self._select(fewest_errors, self._cover(beam, CONSISTENT, head_start))
        short = self._select(fewest_bits(code), exact)
        if short and (fit := fit_of(short, window)).missed and not fit.wrong and fit_of(exact, window).exact:
            # The exact theory may have covered these last positives only by a detour.
            exact = self._select(fewest_errors, exact, self._cover(beam, CONSISTENT, short))
            short = self._select(fewest_bits(code), short, exact)
        if not fit_of(short, window).exact:
            exact, short = self._allow_for_noise(beam, strictness, exact, short)
        return [exact, short] if code.better(fit_of(exact, window), fit_of(short, window)) else [short, exact]

    def _allow_for_noise(
        self, beam: Beam, strictness: float, exact: Clauses, short: Clauses
    ) -> tuple[Clauses, Clauses]:
        """Cover again, tolerating negatives. What that costs says how far to pursue the exact theory."""
        code = self._filter.code
        balance = min(1, code.pos / max(1, code.neg)) if code.rare else 1
        tolerant = self._cover(beam, Objective(strictness * balance), [])
        short = self._select(fewest_bits(code), short, tolerant, self._known)
        tried, self._ceiling = (
            self._ceiling,
            tuning.SLACK * code.price_of_exactness(fit_of(short, self.window)),
        )
        if self._ceiling > tried:
            exact = self._cover(beam, CONSISTENT, exact)
        return self._select(fewest_errors, exact), short

    def usable(self) -> Clauses:
        return [each for each in self.pool if self._filter.fits(each)]

    def surest(self) -> Clauses:
        """The theory that is least likely to fit by chance."""
        return self._select(self._filter.code.sceptical_bits)

    def bases(self) -> Clauses:
        """The cheapest consistent clauses, any of which a recursion may turn out to need."""
        plain = [each for each in self.usable() if not each.clause.is_recursive]
        consistent = [each for each in plain if not self.window.counts(each.cover)[1]]
        return [self.pruned(each) for each in sorted(consistent, key=lambda each: each.cost)[: tuning.SPARE]]

    def runners_up(self, most: int) -> list[Clause]:
        """The clauses in the pool with the most gain for their length."""
        code = self._filter.code

        def merit(found: Found) -> float:
            gain = foil_gain(*self.window.counts(found.cover), code.pos, code.neg)
            return float(gain) - code.literal_bits * found.cost

        best = sorted((each for each in self.usable() if merit(each) > 0), key=merit, reverse=True)
        return [self.pruned(each).clause for each in best[:most]]

    def _cover(self, beam: Beam, objective: Objective, start: Clauses) -> Clauses:
        """Sequential covering. It gives up once the clauses are too small for the theory to be believed."""
        window, theory = self.window, list(dict.fromkeys(self._given + start))
        simplest = beam.simplest() if self._problem.language.recursion else ()

        def find(remaining: Mask) -> tuple[Found, Mask] | None:
            self._filter.bases = (
                tuple(each.clause for each in theory if not each.clause.is_recursive) or simplest
            )
            found = None if self._meter.over else beam.grow(pack(remaining), objective)
            if found is None:
                return None
            theory.append(found)
            self.pool.add(found, wins_ties=True)
            left = size_of(pack(remaining) & ~found.cover)
            forecast = found.cost * left / (remaining.sum() - left)
            hopeless = (
                objective is CONSISTENT and sum(each.cost for each in theory) + forecast > self._ceiling
            )
            return None if hopeless else (found, unpack(found.cover, len(window)))

        cover(unpack(window.positives & ~union(theory, window), len(window)), find, self._meter.run)
        return theory

    def _select(self, loss: Loss, *starts: Sequence[Found]) -> Clauses:
        """Choose, prune the chosen, and choose again, until the choice is of pruned clauses."""
        for _ in range(tuning.MOST_IDLE):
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
