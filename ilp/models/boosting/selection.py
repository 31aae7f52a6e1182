"""The few weighted clauses whose sum comes nearest to a forest's scores.

The candidates are the trees' nodes and their tests, as in RuleFit (Friedman and Popescu 2008). They are
chosen by forward selection: each most lowers the squared error, once all the weights are fitted again.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Ids
from ilp.models.boosting.forest import MOST_DEPTH, Lesson, Node
from ilp.models.weighted.covering import cost
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import COST_POWER, Conjunction, Split, Splitter
from ilp.relations.bits import Bits, pack
from ilp.relations.kernel import count

MOST_CANDIDATES = 2000
DRAWS = 4096
"""Examples, drawn in proportion to their curvature, so that each counts the same and a clause is a set."""
LEAST_NATS = 0.03
"""What a clause must explain of the forest's scores."""
FIRST_STAGE = 3
"""Rules for each column of the scores."""
_LEAST_NEW = 0.25
"""The draws in which a rule must differ from any sum of those chosen."""
_LEVELS = 12
"""Bits to which the scores are rounded."""


class WeightedRule(NamedTuple):
    column: int
    tests: Conjunction
    weight: float


def selections(sample: WeightedSample, lesson: Lesson, most: int) -> Iterator[list[WeightedRule]]:
    """Ever more rules with tests, up to `most`, and for each column of the scores one with none.

    At each stage, an example counts by how much its loss depends on what the rules still miss of its score.
    It keeps half of its first weight, so that the rules also learn how sure the forest is.
    """
    rows, loss = lesson.rows if len(lesson.rows) else sample.rows, sample.loss
    aims, nodes = lesson.scores[rows], [list[Node]() for _ in lesson.scores.T]
    for node in lesson.nodes:
        nodes[node.column].append(node)
    candidates, chosen = [_Candidates.of(own, sample.splitter) for own in nodes], [[0] for _ in nodes]
    scores, least = np.tile(loss.constant(rows), (len(rows), 1)), LEAST_NATS * loss.nat(aims, rows)
    first_weights, size, is_last = loss.curvatures_between(scores, aims, rows), 0, False
    while True:
        weights = (first_weights + loss.curvatures_between(scores, aims, rows)) / 2
        columns = [
            _Selection(sample, rows, *own) for own in zip(candidates, chosen, aims.T, weights.T, strict=True)
        ]
        before, wanted = size, min(most, max(FIRST_STAGE * len(columns), 2 * size))
        while size < wanted and (best := max(columns, key=lambda each: each.merit)).merit > least:
            best.take(best.best)
            size += 1
        rules = [WeightedRule(column, *rule) for column, each in enumerate(columns) for rule in each.rules()]
        yield rules
        if is_last or sample.splitter.meter.run.over:
            return
        is_last = size < wanted or size == before
        chosen, scores = [each.chosen for each in columns], scores_of(rules, sample.splitter, rows)


def scores_of(rules: Sequence[WeightedRule], splitter: Splitter, rows: Ids) -> Floats:
    passes = cache(lambda split: splitter.passes(split, rows))
    scores, everything = np.zeros((1 + max(r.column for r in rules), len(rows))), np.ones(len(rows), np.bool_)
    for column, tests, weight in rules:
        scores[column] += weight * reduce(np.logical_and, map(passes, tests), everything)
    return scores.T


class _Candidates(NamedTuple):
    rules: list[Conjunction]
    """Those that gained most in the trees, the shortest first, after the rule with no test."""
    tests: list[Split]
    places: Ids
    """For each rule, the places of its tests, padded with -1."""
    worth: Floats

    @classmethod
    def of(cls, nodes: Sequence[Node], splitter: Splitter) -> _Candidates:
        gains = defaultdict[Conjunction, float](float)
        for _, tests, gain in nodes:
            ends = (tests[start:] for start in range(len(tests)))
            for each in {*ends, (*tests[:1], *tests[1:][-1:])} - {()}:
                gains[each] += gain
        ranked = sorted(gains, key=lambda each: (-gains[each], each))
        rules = [(), *sorted(ranked[:MOST_CANDIDATES], key=len)]
        numbers = defaultdict[Split, int](itertools.count().__next__)
        places = [[*map(numbers.__getitem__, rule), *[-1] * (MOST_DEPTH - len(rule))] for rule in rules]
        worth = np.array([cost(splitter, rule) for rule in rules]) ** -COST_POWER
        return cls(rules, list(numbers), np.array(places, np.int32), worth)

    def covers(self, splitter: Splitter, rows: Ids) -> Bits:
        """For each rule, the places among the rows of which it holds."""
        of_tests = np.vstack([splitter.covers(self.tests, rows), pack(np.ones(len(rows), np.bool_))])
        return np.asarray(np.bitwise_and.reduce(of_tests.take(self.places.T, axis=0)))


class _Selection:
    """For one column of the scores. It extends the Cholesky factor of the chosen rules' overlaps."""

    def __init__(
        self,
        sample: WeightedSample,
        rows: Ids,
        candidates: _Candidates,
        start: list[int],
        scores: Floats,
        curvatures: Floats,
    ) -> None:
        self._sample, self._rules = sample, candidates.rules
        self._weight = float(curvatures.sum()) / DRAWS
        drawn = np.cumsum(curvatures).searchsorted((np.arange(DRAWS) + 0.5) * self._weight)
        self._covers = candidates.covers(sample.splitter, rows[drawn])
        self._sizes = count(self._covers, self._covers[0]).astype(np.float64)
        self._sums = _sums_over(self._covers, scores[drawn])
        """Both are of what the chosen rules do not explain of each candidate."""
        self._worth = candidates.worth.copy()
        self._factor = np.empty((0, len(self._rules)))
        self.chosen: list[int] = []
        self._explained: list[float] = []
        for place in start:
            if self._sizes[place] > _LEAST_NEW:
                self._add(place)
        self.best, self.merit = self._best()

    def take(self, place: int) -> None:
        self._add(place)
        self.best, self.merit = self._best()

    def _add(self, place: int) -> None:
        taken = len(self.chosen)
        if taken == len(self._factor):
            self._factor = np.vstack([self._factor, np.empty((taken + 16, len(self._rules)))])
        before, length = self._factor[:taken], np.sqrt(self._sizes[place])
        row = (count(self._covers, self._covers[place]) - before[:, place] @ before) / length
        self._factor[taken] = row
        self.chosen.append(place)
        self._explained.append(self._sums[place] / length)
        self._sums -= row * self._explained[-1]
        self._sizes -= row**2

    def _best(self) -> tuple[int, float]:
        """The place of the best rule that the limits allow, and the loss that it saves for its cost."""
        merits = np.where(self._sizes > _LEAST_NEW, self._worth * self._sums**2 / (self._sizes + 1), 0)
        while merits.max() > 0:
            place = int(np.argmax(merits > merits.max() * (1 - 1e-9)))
            if self._sample.may_start(self._rules[place]):
                return place, float(merits[place]) * self._weight / 2
            self._worth[place] = merits[place] = 0
        return 0, 0

    def rules(self) -> Iterator[tuple[Conjunction, float]]:
        factor = np.triu(self._factor[: len(self.chosen), self.chosen])
        weights = np.linalg.solve(factor, self._explained).tolist()
        return zip((self._rules[place] for place in self.chosen), weights, strict=True)


def _sums_over(covers: Bits, values: Floats) -> Floats:
    """The sum of the values in each cover, from a count for each of their binary digits."""
    least, unit = values.min(), np.ptp(values) / (2**_LEVELS - 1) or 1
    levels = np.round((values - least) / unit).astype(np.int64)
    digits = (2.0**digit * count(covers, pack(levels >> digit & 1 == 1)) for digit in range(_LEVELS))
    return np.asarray(least * count(covers, covers[0]) + unit * sum(digits))
