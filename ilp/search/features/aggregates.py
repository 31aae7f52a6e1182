"""The best aggregates over related rows, with their tests, as refinements of the empty clause."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.language.features.kinds import (
    Aggregate,
    Condition,
    Feature,
    aggregates_in,
    cut_between,
    is_ordered,
    passing,
)
from ilp.language.features.space import Space
from ilp.language.refinement.parts import Part, Refinements, joined
from ilp.language.refinement.reach import Reach
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.language.thresholds import cuts
from ilp.logic.rows import Floats
from ilp.relations.bits import pack
from ilp.relations.window import Window
from ilp.search.features.table import FeatureTable
from ilp.search.problem import Problem
from ilp.work.meter import Meter

MOST_AGGREGATES = 32
MOST_CUTS = 64
"""Of one aggregate."""
REFINING_SHARE = 10
"""Times the work of one part's refinements, for the search for conditions inside aggregates."""


def relation_space(problem: Problem) -> Space:
    language = problem.narrowed(recursion=False).language
    return Space(Vocabulary(language, problem.relations, problem.prices, doubts=False), problem.limits)


class AggregateTests:
    """The aggregates are chosen on one window, and then tested on any."""

    def __init__(self, problem: Problem, window: Window, reach: Reach, meter: Meter) -> None:
        self._problem, self._meter = problem, meter
        classes, rng = window.is_positive.astype(np.int32), np.random.default_rng(problem.options.seed)
        self._space = relation_space(problem)
        table = FeatureTable.of(
            self._space, window.examples, classes, rng, meter.run, REFINING_SHARE * reach.work
        )
        self._table = replace(
            table, gains={each: gain for each, gain in table.gains.items() if aggregates_in(each)}
        )

    def on(self, window: Window) -> Refinements:
        features = self._table.best(MOST_AGGREGATES)
        table = replace(self._table, examples=window.examples)
        values = table.values(features, np.arange(len(window)))
        self._meter.arrays(steps=8 * len(features), rows=values.size)
        return joined(
            [group for pair in zip(features, values, strict=True) if (group := self._tests(*pair))],
            window.words,
        )

    def _tests(self, feature: Feature, values: Floats) -> Refinements | None:
        tests = list(_conditions(feature, values))
        if not tests:
            return None

        def build(row: int) -> Part:
            return self._space.clause([tests[row]]).body

        covers = pack(np.array([passing(values, test.operator, test.value) for test in tests]))
        clause = self._space.clause(tests[-1:])
        costs = np.full(len(tests), self._problem.prices.body(clause, clause.body))
        never = np.zeros(len(tests), np.bool_)
        return Refinements(covers, costs, never, never, build)


def _conditions(feature: Feature, values: Floats) -> Iterator[Condition]:
    if not is_ordered(feature):
        yield from (Condition(feature, "=", truth) for truth in (0, 1))
        return
    is_count = isinstance(feature, Aggregate) and feature.function == "count"
    for below, above in cuts(values, MOST_CUTS).tolist():
        cut = cut_between(feature, below, above)
        if not is_count or below > 0:  # Whether there is a row at all needs no count.
            yield from (Condition(feature, "=<", cut), Condition(feature, ">", cut))
        if is_count and below > 0:
            yield Condition(feature, "=", int(below))
