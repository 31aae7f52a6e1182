"""One long clause, from parts that every positive has (after Hocquette et al. 2024).

Each part of such a clause excludes only a few negatives, so gain cannot tell it from chance. But few parts
hold of all the positives. They are gathered apart, and then chosen as a set cover of the negatives.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ilp.coverage.bits import Bits, size_of
from ilp.coverage.kernel import count
from ilp.learners.foil.beam.filtering import ClauseFilter
from ilp.learners.foil.beam.refinement.cache import Refiners
from ilp.learners.foil.beam.refinement.parts import Part
from ilp.learners.foil.beam.refinement.reach import Reach
from ilp.learners.foil.beam.refinement.refiner import Refiner
from ilp.logic.clauses import folded
from ilp.search import tuning
from ilp.search.covering import without_idle
from ilp.search.events import Run
from ilp.search.judge import Judge, Verdict
from ilp.search.meter import Meter
from ilp.search.problem import Problem
from ilp.search.window import Window


class _Necessary(NamedTuple):
    part: Part
    cover: Bits
    cost: float


def propose_conjunction(problem: Problem, judge: Judge, window: Window, run: Run) -> Verdict | None:
    meter = Meter(run)
    meter.allow(tuning.NECESSARY)
    # A negation holds of nearly everything, and would crowd out the parts that say something.
    refiners = Refiners(problem.narrowed(recursion=False, negation=False), meter)
    refiner = refiners.get(window, Reach.at(0)._replace(keeps_twins=True))
    parts = _covering_negatives(list(_necessary_parts(refiner, window, meter)), window)
    clause = folded(refiner.clause([each.part for each in parts]))
    found = ClauseFilter(problem, window, meter).measure(clause) if parts else None
    if found is None or not problem.limits.allows(found.clause):
        return None
    return judge.confirmed(judge.choose([[found]], [], window))


def _necessary_parts(refiner: Refiner, window: Window, meter: Meter) -> Iterator[_Necessary]:
    """Level by level, refining the cheapest first."""
    level = [_Necessary((), window.everything, 0)]
    seen: set[frozenset[object]] = set()
    for _ in range(tuning.LONGEST_STEP):
        longer = []
        for parent in level:
            if meter.over:
                return
            *_, (others, refinements) = refiner.refine([parent.part] if parent.part else [])
            is_kept = count(refinements.covers, window.positives) == len(window.pos)
            for row in np.flatnonzero(is_kept).tolist() if not others else ():
                part = refinements.build(row)
                if frozenset(part) not in seen:
                    seen.add(frozenset(part))
                    yield (
                        found := _Necessary(
                            part, refinements.covers[row], parent.cost + refinements.costs[row]
                        )
                    )
                    longer += [found] if refiner.branches(part) else []
            meter.python(10 * int(is_kept.sum()))
        level = sorted(longer, key=lambda each: (each.cost, size_of(each.cover)))


def _covering_negatives(parts: list[_Necessary], window: Window) -> list[_Necessary]:
    """Greedily, by negatives excluded for the cost; then without the parts that later ones made idle."""
    covers = np.array([each.cover for each in parts], np.uint64).reshape(-1, window.words)
    costs, chosen = np.array([each.cost for each in parts]), list[_Necessary]()

    def left(some: list[_Necessary]) -> Bits:
        return np.asarray(np.bitwise_and.reduce([window.negatives, *(each.cover for each in some)]))

    while (merits := count(~covers, left(chosen)) / (costs + 1)).any():
        chosen.append(parts[int(merits.argmax())])
    return without_idle(chosen, lambda _, others: size_of(left(others)) == size_of(left(chosen)))
