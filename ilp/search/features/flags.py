"""The refinements of the empty clause as yes-or-no features, each with the cover that the refiner gives."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from ilp.language.calls import MOST_CATEGORIES, commonest
from ilp.language.features.kinds import Flag
from ilp.language.features.space import Space
from ilp.language.refinement.parts import Part, Refinements, joined
from ilp.language.refinement.refiner import Refiner
from ilp.logic.builtins import GATHERING
from ilp.logic.clauses import Clause, folded
from ilp.logic.goals import called_goals
from ilp.logic.rows import Floats, Mask
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.relations.bits import Bits, pack, unpack
from ilp.relations.kernel import count
from ilp.relations.window import Window
from ilp.search.problem import Problem
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

MOST_DEEPENED = 16
"""The best parts, which are refined further."""
FEWEST_FLAGS = 200
"""That are offered, however few the examples."""
BEST_LOOKED_AT = 200
"""The best refinements, among which those that branch are refined further."""
CHEAPEST_FLAGS = 800
BEST_FLAGS = 1200
"""Refinements that are offered as tests: by cost, since some gain only together, and then by gain.

There are no more of them than examples, or a few examples could be fitted in too many ways.
"""
DEEPENING = 0.7 * SECOND
"""For refining those refinements, where they are fewer."""


def refinement_flags(
    problem: Problem, space: Space, window: Window, few_things: NDArray[np.intp] | None, run: Run
) -> dict[Flag, Mask]:
    """Flags with the examples of which they hold, the cheapest first.

    One that only tells apart the examples' `few_things` would just name them.
    """
    language, meter = problem.language, Meter(run)
    refiner = space.refiner(window, meter)
    _, first = next(refiner.refine(()))
    meter.allow(DEEPENING)
    most = min(max(len(window), FEWEST_FLAGS), CHEAPEST_FLAGS + BEST_FLAGS)
    offered = joined([first, *_deeper(refiner, first, window, meter, 2 * most)], window.words)
    rows = _distinct(offered, window, up_to_negation=language.negation)
    if few_things is not None:
        rows = rows[_varies_within(offered.covers[rows], few_things)]
    merits = _merits(offered, window)[rows]
    merits[:CHEAPEST_FLAGS] = np.inf
    found = dict(_head_constants(problem, window, space.head))
    for row in rows[np.sort(np.argsort(-merits, kind="stable")[:most])].tolist():
        clause = refiner.clause([offered.build(row)])
        if problem.limits.may_write(clause) and not has_accident(folded(clause), problem):
            flag = Flag(clause.body, offered.costs[row], clause.calls.isdisjoint(language.partial))
            found[flag] = unpack(offered.covers[row], len(window))
    return found


def _deeper(
    refiner: Refiner, first: Refinements, window: Window, meter: Meter, room: int
) -> Iterator[Refinements]:
    """The refinements of the best parts, by turns with those of the smallest openings."""
    best = np.argsort(-_merits(first, window), kind="stable")[:BEST_LOOKED_AT].tolist()
    parts = [(part, first.costs[row]) for row in best if refiner.branches(part := first.build(row))]
    openings = [
        (each.part, len(each.part)) for each in sorted(first.openings, key=lambda e: (len(e.part), e.rows))
    ]
    size = len(first.costs)
    for part, cost in _by_turns(parts[:MOST_DEEPENED], openings):
        if meter.over or size >= room:
            return
        for others, refinements in refiner.refine((part,)):
            if not others:
                size += len(refinements.costs)
                yield refinements._replace(costs=refinements.costs + cost)


def _by_turns(*lists: Sequence[tuple[Part, float]]) -> Iterator[tuple[Part, float]]:
    return (each[turn] for turn in range(max(map(len, lists))) for each in lists if turn < len(each))


def _merits(refinements: Refinements, window: Window) -> Floats:
    """The chi-square of each cover against the labels, for each literal that it costs."""
    pos, total = count(refinements.covers, window.positives), count(refinements.covers, window.everything)
    share, rate = total / len(window), len(window.pos) / len(window)
    variance = total * (1 - share) * rate * (1 - rate)
    return np.asarray(
        (pos - total * rate) ** 2 / np.maximum(variance, 1e-9) / np.maximum(refinements.costs, 1)
    )


def _distinct(refinements: Refinements, window: Window, *, up_to_negation: bool) -> NDArray[np.intp]:
    """The cheapest refinement for each way of dividing the examples, in order of cost."""
    sizes = count(refinements.covers, window.everything)
    rows = np.flatnonzero((sizes > 0) & (sizes < len(window)))
    covers = refinements.covers[rows]
    if up_to_negation:
        covers = np.where(covers[:, :1] & 1, covers ^ window.everything, covers)
    return refinements.cheapest(rows, covers.view(np.int32))


def _varies_within(covers: Bits, groups: NDArray[np.intp]) -> Mask:
    varies = np.zeros(len(covers), np.bool_)
    for group in range(groups.max() + 1):
        inside = count(covers, pack(groups == group))
        varies |= (inside > 0) & (inside < np.count_nonzero(groups == group))
    return varies


def _head_constants(problem: Problem, window: Window, head: Struct) -> Iterator[tuple[Flag, Mask]]:
    places, terms = problem.language.head.places("#"), problem.relations.symbols.terms
    if places:
        for values in commonest(window.pos[:, places], MOST_CATEGORIES):
            pairs = zip(places, values.tolist(), strict=True)
            body = tuple(Struct("=", (head.args[place], terms[value])) for place, value in pairs)
            holds = (window.examples[:, places] == values).all(axis=1)
            yield Flag(body, 0, leads=True), holds


def has_accident(clause: Clause, problem: Problem) -> bool:
    """Whether the clause needs an unnamed thing with the same value, as in `colour(A,C), colour(_,C)`.

    That only picks out some values, by whatever else the facts happen to hold. Counting such things is fine.
    """
    language, types = problem.language, problem.prices.types_in(clause)
    values = language.numeric | (language.constants.keys() - set(language.head.types))
    uses = Counter[Term](variables((clause.head, *clause.body)))
    for goal in called_goals(literal for literal in clause.body if literal.predicate not in GATHERING):
        things = [arg for arg in goal.args if isinstance(arg, Var) and types.get(arg) not in (None, *values)]
        if things and all(uses[thing] == 1 for thing in things):
            return True
    return False
