"""The features and the tests that the refiner's frames have to offer, before any class is looked at."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, filterfalse, islice, product
from math import inf

import numpy as np

from ilp.language.calls import MOST_CATEGORIES, Call
from ilp.language.features.kinds import (
    Aggregate,
    Branching,
    Comparison,
    Condition,
    Difference,
    Domain,
    Feature,
    Flag,
    Lookup,
    Period,
    Scale,
    Timing,
    are_comparable,
    cut_between,
    is_ordered,
    pieces,
    scale_of,
    size,
)
from ilp.language.features.space import Space
from ilp.language.features.spans import spans_near, usual_spans
from ilp.language.features.values import Reached, reads_example
from ilp.language.refinement.frame import Frame
from ilp.language.refinement.parts import Part, Refinements
from ilp.language.refinement.variables import support
from ilp.logic.builtins import COMPARISONS, UNIFY
from ilp.logic.goals import called_goals, has_negation
from ilp.logic.rows import Floats, distinct_ids
from ilp.logic.terms import Predicate, Struct, variables
from ilp.relations.arithmetic import Function
from ilp.relations.window import Window, spread
from ilp.task.database import MOST_LINKS
from ilp.task.table import number_term
from ilp.work.meter import Meter

USUAL_ROUTES = 24
"""From one row or argument. Beyond these, a route is followed only to a table that none has reached."""
CUTS = 7
"""Tried at first for a number inside an aggregate. The best is then moved to where it fits."""
MOST_INNER_COMPARISONS = 48
"""That are tried as conditions inside an aggregate."""
COMMON_VALUES = 48
"""Of a column, that are each counted. A rarer one must first show that it tells something."""
FEW_NUMBERS = 6
"""A column with so few is also a set of categories."""
ONE_IN = 6
"""A test is worth denying if more than one row in so many passes it."""
MOST_DIFFERENCES = 24
"""Pairs of dates whose differences are tried."""
MOST_COMPARED = 30
"""Columns whose pairs are tried."""
SURVEYED_ROWS = 200_000
FEWEST_SURVEYED = 4
"""The rows of long histories that are looked at for their columns and values, and the examples of those."""
_FUNCTIONS: Mapping[Scale, tuple[Function, ...]] = {
    "quantity": ("sum", "min", "max", "mean"),
    "span": ("min", "max", "mean"),
    "date": ("min", "max"),
}


class Candidates:
    """Those about one row: what it holds, and what the single rows that it leads to hold."""

    def __init__(self, reached: Reached, lookups: Iterable[Lookup], outer: Candidates | None = None) -> None:
        self.reached = reached
        known = [each for each in lookups if not np.isnan(reached.values(each)).all()]
        self.lookups = [each for each in known if each.domain.scale not in ("days", "part")]
        self.parts = [each for each in known if each.domain.scale == "part"]
        self._days = [each for each in known if each.domain.scale == "days"]
        self._outer = _nearest(outer.lookups) if outer else []
        pairs = (*product(outer._days if outer else (), self._days), *combinations(reversed(self._days), 2))
        self.differences = [
            Difference(*pair) for pair in sorted(pairs, key=lambda pair: size(pair[0]))[:MOST_DIFFERENCES]
        ]

    def comparisons(
        self, others: Sequence[Feature] = (), merit: Callable[[Lookup], float] | None = None
    ) -> Iterator[Comparison]:
        """Between two of its values of one kind, or one of them and one of the example's, or of `others`.

        Of many values it takes the nearest, and some more with the most `merit`.
        """
        own = _nearest(self.lookups)
        if merit:
            further = (each for each in self.lookups if each not in own)
            own += sorted(further, key=merit, reverse=True)[: MOST_COMPARED // 3]
        others = (*self._outer, *others)
        ranges = {
            each: _usual_range(self.reached.values(each)) for each in (*own, *others) if is_ordered(each)
        }
        for one, other in (*combinations(own, 2), *product(others, own)):
            if one in ranges and other in ranges:
                (low, high), (other_low, other_high) = ranges[one], ranges[other]
                if are_comparable(one, other) and low <= other_high and other_low <= high:
                    yield from (Comparison(one, ">", other), Comparison(other, ">", one))
            elif (
                one not in ranges
                and other not in ranges
                and isinstance(one, Lookup)
                and _share_words(one.domain, other.domain)
            ):
                yield Comparison(one, "==", other)


class Related(Candidates):
    """Those about the rows that the examples reach in one way."""

    def __init__(self, rows: Branching, frame: Frame, start: int, survey: Survey, *, is_shared: bool) -> None:
        """The frame's columns from `start` on are not the example's own."""
        lookups = survey.lookups(frame, rows.goals, start)
        super().__init__(survey.surveyed.below(rows), lookups, survey.own)
        self.rows, self.is_shared = rows, is_shared
        """Whether several examples lead to the same rows, which are then no one example's own."""
        self._last = {variable.var for variable in frame.variables[frame.first_new :]}
        self.flags = list(self._flags(survey.refiner.row_tests(frame, rows.goals, start), survey.space.head))
        self.spans: list[float] = []
        """Of the usual windows."""
        if rows.timing:
            self._keep_to_history(rows.timing)
            last, first = (survey.reached.values(each) for each in self._times_since())
            self.spans = usual_spans(last, first)

    def _keep_to_history(self, timing: Timing) -> None:
        """Leave the rows' ages to periods. The rows of a long history are not compared with the example."""
        ages = self.reached.values(Difference(timing.now, timing.time))
        self.differences = [
            each for each in self.differences if not np.array_equal(self.reached.values(each), ages)
        ]
        if timing.is_long:
            self._outer = []
            self.lookups = list(filterfalse(reads_example, self.lookups))
            self.parts = list(filterfalse(reads_example, self.parts))
            self.differences = list(filterfalse(reads_example, self.differences))
            self.flags = list(filterfalse(reads_example, self.flags))

    def _times_since(self) -> tuple[Aggregate, Aggregate]:
        return Aggregate("since_last", self.rows), Aggregate("since_first", self.rows)

    def aggregates(self) -> Iterator[Aggregate]:
        """The count, the times since a row, and each function of each number that the last call leads to."""
        yield Aggregate("count", self.rows)
        if self.rows.timing:
            yield from self._times_since()
        values: list[Lookup | Difference] = [*self.lookups, *self.differences]
        for value in values:
            is_own = any(isinstance(each, Lookup) and each.var in self._last for each in pieces(value))
            numbers = self.reached.values(value)
            if is_own and np.nan_to_num(numbers).any() and not np.isinf(numbers).any():
                for function in _FUNCTIONS.get(scale_of(value), ()):
                    yield Aggregate(function, self.rows, value)

    def in_periods(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        """The aggregate over each usual part of a history that it makes sense for."""
        function, periods = aggregate.function, list[Period]()
        if (
            self.rows.timing
            and function not in ("since_last", "since_first")
            and scale_of(aggregate) != "date"
        ):
            periods += [Period("recent", span) for span in self.spans]
            if function in ("count", "sum", "mean", "share"):
                periods += [Period("change", span) for span in self.spans]
            if function in ("count", "sum"):
                periods += [Period("growth", span) for span in self.spans]
            if function in ("count", "sum", "mean"):
                periods += [Period("latest"), Period("first")]
        return (replace(aggregate, period=period) for period in periods)

    def resized(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        """The aggregate over a longer or a shorter window."""
        if (period := aggregate.period) and period.span:
            for span in spans_near(period.span):
                if span >= min(1, *self.spans):
                    yield replace(aggregate, period=period._replace(span=span))

    def links(self) -> Iterator[Condition]:
        """The tests that relate a row to another argument of the example, as in a shared neighbour."""
        others = self.reached.bindings.values.keys() - set(variables(self.rows.goals))
        return (
            Condition(flag, "known") for flag in self.flags if not others.isdisjoint(variables(flag.goals))
        )

    def category_tests(self) -> Iterator[Condition]:
        """That a value is missing or is one of the commonest, and that a call holds."""
        for each in self.lookups:
            values = self.reached.values(each)
            if np.isnan(values).any():
                yield Condition(each, "missing")
            distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
            if not is_ordered(each) or len(distinct) <= FEW_NUMBERS:
                commonest = np.argsort(-counts, kind="stable")[:COMMON_VALUES]
                for value in distinct[commonest[counts[commonest] > 1]].tolist():
                    yield Condition(each, "=", number_term(value))
        yield from (Condition(flag, "known") for flag in self.flags if not has_negation(flag.goals))

    def other_tests(self) -> Iterator[Condition]:
        """A few thresholds on each number, the comparisons, and the denial of each common test."""
        numbers: list[Feature] = [*self.differences, *filter(is_ordered, self.lookups), *self.parts]
        for feature in numbers:
            values = self.reached.values(feature)
            ordered = np.sort(values[np.isfinite(values)])
            lows = np.unique(ordered[spread(len(ordered), CUTS + 2)[:-1]])
            for low in lows[lows < ordered[-1:]].tolist():
                cut = cut_between(feature, low, ordered[ordered.searchsorted(low, "right")])
                yield from (Condition(feature, "=<", cut), Condition(feature, ">", cut))
        yield from (Condition(each, "=", 1) for each in islice(self.comparisons(), MOST_INNER_COMPARISONS))
        for test in self.category_tests():
            if test.operator == "=" and self.reached.passes(test).mean() > 1 / ONE_IN:
                yield Condition(test.feature, "\\=", test.value)
        for test in (Condition(flag, "known") for flag in self.flags):
            if self.reached.passes(test).mean() < 1 - 1 / ONE_IN:
                yield test

    def moved(self, test: Condition) -> Iterator[Condition]:
        """The test with its threshold 1, 2, 4... values further up or down."""
        if test.operator in ("=<", ">"):
            values = self.reached.values(test.feature)
            distinct = np.unique(values[np.isfinite(values)])
            here = int(distinct.searchsorted(test.value, "right"))
            for step in (sign * 2**power for power in range(len(distinct).bit_length()) for sign in (1, -1)):
                if 0 < (place := here + step) < len(distinct):
                    yield replace(test, value=cut_between(test.feature, *distinct[place - 1 : place + 1]))

    def _flags(self, tests: Refinements, head: Struct) -> Iterator[Flag]:
        """The cheapest tests. It leaves comparisons to `other_tests`, and the head's joins to clauses."""
        for row in np.argsort(tests.costs, kind="stable")[:MOST_CATEGORIES].tolist():
            goals = tests.build(row)[len(self.rows.goals) :]
            if not goals:
                continue
            is_join = goals[-1].predicate == UNIFY and not set(head.args).isdisjoint(goals[-1].args)
            if not is_join and not any(goal.predicate in COMPARISONS for goal in called_goals(goals)):
                self.reached.flags[flag := Flag(goals, tests.costs[row])] = tests.covers[row]
                yield flag


class Survey:
    """What can be said of some examples: of each one's own values, and of the rows that it leads to."""

    def __init__(self, space: Space, examples: Window, meter: Meter) -> None:
        self.space, self._meter = space, meter
        self.refiner = space.refiner(examples, meter)
        self.reached = Reached.of(space.relations, examples.examples)
        columns = (each for each in space.columns if isinstance(each, Lookup))
        self.own = Candidates(self.reached, (*columns, *self.lookups(self.refiner.root, (), 0)))
        self.places = spread(len(examples), max(FEWEST_SURVEYED, int(SURVEYED_ROWS / space.longest)))
        """Those of the examples whose related rows are looked at."""
        is_all = len(self.places) == len(examples)
        self.surveyed = (
            self.reached if is_all else Reached.of(space.relations, examples.examples[self.places])
        )

    def lookups(self, frame: Frame, part: Part, start: int) -> Iterator[Lookup]:
        """The frame's columns that features may test, from that place on."""
        bound = set(variables(part))
        for variable in frame.variables[start:]:
            if domain := self.space.domain(variable.type):
                yield Lookup(support([variable], bound), variable.var, domain)

    def related(self, work: float = inf) -> Iterator[Related]:
        """Each way from the examples to several rows, the shortest first.

        After the usual number, or so much work, it takes only those that end in a predicate not yet called.
        """
        space, examples = self.space, len(self.surveyed)
        usual = self._meter.run.effort * USUAL_ROUTES * len(space.head.args)
        found, called = 0, set[Predicate]()

        def is_wanted(call: Call) -> bool:
            is_usual = found < usual and self._meter.spent < self._meter.run.effort * work
            return is_usual or call.mode.predicate not in called

        root = self.refiner.root
        if self.surveyed is not self.reached:
            root = root.take(self.places)
            root.first_new = 0
        pending: list[tuple[Frame, Part, bool]] = [(root, (), False)]
        while pending and not self._meter.run.over:
            frame, part, is_shared = pending.pop(0)
            most_rows = space.most_related * examples if part else inf
            for opened in self.refiner.branchings(frame, part, most_rows, is_wanted):
                last = opened.part[-1].predicate
                if len(opened.part) <= MOST_LINKS:
                    found, called = found + 1, called | {last}
                    shares = is_shared or (not opened.is_direct and _has_repeats(opened.frame))
                    if name := space.rows_named(last):
                        rows = Branching(opened.part, name, space.timing(opened.part))
                        yield Related(rows, opened.frame, self.refiner.inherited, self, is_shared=shares)
                    if len(opened.part) < MOST_LINKS:
                        pending.append((opened.frame, opened.part, shares))
            pending.sort(key=lambda each: len(each[1]))


def _has_repeats(frame: Frame) -> bool:
    column = frame.columns[frame.first_new]
    return len(distinct_ids(column)) < len(column)


def _nearest(lookups: Sequence[Lookup]) -> list[Lookup]:
    return sorted(lookups, key=size)[:MOST_COMPARED]


def _usual_range(values: Floats) -> tuple[float, float]:
    ordered = np.sort(values[np.isfinite(values)])
    return (ordered[len(ordered) // 10], ordered[-1 - len(ordered) // 10]) if len(ordered) else (inf, -inf)


def _share_words(one: Domain, other: Domain) -> bool:
    """Two columns of yes and no, or of small ids, have their values in common by chance."""
    own, theirs = (
        {term for number in each.ids[:1000] if isinstance(term := each.terms[number], str)}
        for each in (one, other)
    )
    return len(own & theirs) > max(2, min(len(own), len(theirs)) / 2)
