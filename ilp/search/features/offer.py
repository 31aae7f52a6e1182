"""Chooses the features that learners are offered.

Values that are looked up, and plain aggregates of an example's own parts, are offered as they are. The rest
are too many for that. They are searched for, and one is offered only if it tells more than what it was made
from, by the bits that it took to pick it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cached_property
from itertools import compress, islice
from math import log2

import numpy as np

from ilp.language.features.candidates import COMMON_VALUES, MOST_COMPARED, Related, Survey
from ilp.language.features.kinds import (
    Aggregate,
    Branching,
    Comparison,
    Condition,
    Domain,
    Feature,
    Lookup,
    Period,
    Summary,
    aggregates_in,
    are_comparable,
    is_ordered,
    may_expire,
    pieces,
    scale_of,
    size,
    without_expiring_tests,
)
from ilp.language.features.spans import ODD_SPAN_BITS, is_round
from ilp.search.features.screening import Future, Screen
from ilp.work.meter import Meter

_BATCH = 256

FIRST_COUNTS = 4
"""The counts along the shortest routes, which are refined before all else."""
MOST_CONDITIONS = 3
"""Inside one aggregate."""
MOST_REFINED = 12
"""Aggregates that are tried with a further condition."""
LASTING_BITS = 8
"""What an id, a date or a further condition must gain on later examples, if it was chosen on earlier ones."""
IDLE_SHARE = 0.25
"""Of the work for refining, what may bring no new best feature."""
USUAL_ROWS = 100_000
"""That one feature of a history takes to work out. With more, the search gets more work in proportion."""
MOST_LED = 12
"""Tests of one value whose rows are also taken as a share, and in every period."""
MOST_FEATURES = 300
"""Values that are looked up, and as many aggregates, that are offered beside a table's own columns."""
THRESHOLD_BITS = 4
"""What the best threshold on one feature gains by chance."""
TELLING_VALUES = 16
"""Of a column with very many, the rarer ones that are counted."""


def offered_features(
    survey: Survey, screen: Screen, future: Future | None, meter: Meter, refining: float
) -> dict[Feature, float]:
    """Features of the examples, the simplest first, each with the bits that it gains on them.

    With a `future`, one that names ids or dates is offered only if that confirms it. The search for
    conditions inside aggregates may take the work `refining`.
    """
    return _Search(survey, screen, future, meter).offered(refining)


class _Search:
    def __init__(self, survey: Survey, screen: Screen, future: Future | None, meter: Meter) -> None:
        self._survey, self._screen, self._future, self._meter = survey, screen, future, meter
        self._examples, self._own = survey.reached, survey.own
        self._related: dict[Branching, Related] = {}
        self._tests: dict[Branching, list[Condition]] = {}
        self._gains: dict[Feature, float] = {}
        self._sizes: dict[Feature, float] = {}
        self._lasting: dict[Feature, bool] = {}

    def offered(self, refining: float) -> dict[Feature, float]:
        own = self._own
        looked_up = self._measured([*own.lookups, *own.parts, *own.differences])
        columns = dict.fromkeys(each for each in own.lookups if len(each.goals) <= 1)
        plain, doubtful = list[Feature](), list[Feature]()
        for related in self._survey.related(refining):
            self._related[related.rows] = related
            is_doubtful = related.is_shared and not related.rows.timing
            (doubtful if is_doubtful else plain).extend(self._in_all_periods(related.aggregates()))
            plain += self._counts(related, related.links())
            doubtful += self._counts(related, (*related.category_tests(), *self._telling_tests(related)))
        chance = log2(len(doubtful) + 1) + THRESHOLD_BITS
        telling = [each for each in doubtful if self._gains[each] > self._echo(each) + chance]
        telling = [each for each in self._with_useful_tests(telling, chance) if self._lasts(each)]
        kept = [*plain, *telling, *self._in_all_periods(self._leading_tests(telling))]
        kept += self._comparisons(self._best(plain, MOST_COMPARED))
        kept += self._refined([each for each in kept if aggregates_in(each)], refining)
        joined = self._best((each for each in looked_up if each not in columns), MOST_FEATURES)
        best = [*joined, *islice(filter(self._lasts, self._best(dict.fromkeys(kept))), MOST_FEATURES)]
        best.sort(key=lambda each: (size(each), not isinstance(each, Comparison)))
        return {each: self._gains[each] for each in (*columns, *best) if self._lasts(each)}

    def _in_all_periods(self, aggregates: Iterable[Aggregate]) -> list[Feature]:
        """Each over all the rows, and over each usual part of a history."""
        return self._measured(
            each for whole in aggregates for each in (whole, *self._related[whole.rows].in_periods(whole))
        )

    def _leading_tests(self, counts: Iterable[Feature]) -> Iterator[Aggregate]:
        """The count, the share and the time since the last row, for the tests of the best counts."""
        best = (each for each in self._best(counts, MOST_FEATURES) if isinstance(each, Aggregate))
        tested = dict.fromkeys((each.rows, each.tests) for each in best if each.tests)
        for rows, tests in islice(tested, MOST_LED):
            yield from (Aggregate(function, rows, None, tests) for function in _functions_of_tests(rows))

    def _counts(self, related: Related, tests: Iterable[Condition]) -> list[Feature]:
        """The count of the rows that pass each test: of them all, the latest and the most recent."""
        periods: list[Period | None] = [None]
        if related.rows.timing:
            periods += [Period("latest"), *(Period("recent", span) for span in related.spans[:2][-1:])]
        return self._measured(
            Aggregate("count", related.rows, None, (test,), period)
            for test in dict.fromkeys(tests)
            for period in periods
        )

    def _telling_tests(self, related: Related) -> Iterator[Condition]:
        """That a value is one of the rarer: those whose presence tells most of the classes."""
        rows, screen = related.reached, Screen(self._screen.classes[self._survey.places])
        for each in related.lookups:
            if not is_ordered(each) and len(each.domain.ids) > COMMON_VALUES:
                gains = screen.by_presence(rows.bindings.owner, rows.values(each))
                best = np.argsort(-gains, kind="stable")[:TELLING_VALUES]
                for value in best[gains[best] > log2(len(each.domain.ids))].tolist():
                    yield Condition(each, "=", value)

    def _measured(self, features: Iterable[Feature]) -> list[Feature]:
        """The same features, with their gains now known."""
        features = list(features)
        new = (each for each in features if each not in self._gains)
        while batch := list(islice(new, _BATCH)):
            values = {each: self._examples.values(each) for each in batch}
            if numbers := [each for each in batch if is_ordered(each)]:
                gains = self._screen.by_threshold(np.array([values[each] for each in numbers]))
                self._gains.update(zip(numbers, gains.tolist(), strict=True))
            self._gains.update(
                {each: self._screen.by_category(values[each]) for each in batch if not is_ordered(each)}
            )
            rows = sum(self._examples.rows_read(part) for each in batch for part in aggregates_in(each))
            self._meter.arrays(steps=len(batch), cells=rows, rows=len(batch) * len(self._examples))
        return features

    def _with_useful_tests(self, features: list[Feature], chance: float) -> Iterator[Feature]:
        """Those that have no tests, or that tell something which the same aggregate without them does not."""
        by_whole: dict[Feature, list[Feature]] = {}
        for each in features:
            if isinstance(each, Aggregate) and each.tests:
                by_whole.setdefault(replace(each, tests=()), []).append(each)
            else:
                yield each
        for whole, own in by_whole.items():
            values = np.array([self._examples.values(each) for each in own])
            yield from compress(own, self._screen.beyond(values, self._examples.values(whole)) > chance)

    def _lasts(self, feature: Feature) -> bool:
        """Whether any ids or dates that it names still tell something of later examples."""
        if self._future is None or not may_expire(feature):
            return True
        if feature not in self._lasting:
            gain, timeless = self._later_gain(feature), without_expiring_tests(feature)
            least = LASTING_BITS + (0 if timeless == feature else self._later_gain(timeless))
            self._lasting[feature] = gain >= least
        return self._lasting[feature]

    def _later_gain(self, feature: Feature) -> float:
        assert self._future
        self._meter.arrays(steps=4, rows=2 * len(self._examples))
        return self._future.gain(self._examples.values(feature), is_ordered=is_ordered(feature))

    def _stays_ahead(self, feature: Feature, simpler: Feature) -> bool:
        """Whether it also tells more on later examples. One entity's are alike, so chance goes far."""
        if self._future is None or not self._future.can_tell:
            return True
        return self._lasts(feature) and self._later_gain(feature) > self._later_gain(simpler) + LASTING_BITS

    def _echo(self, feature: Feature) -> float:
        """The gain of the example's own columns that it reads. An example is among its own siblings."""
        if any(each.rows.timing for each in aggregates_in(feature)):
            return 0
        domains = {each.domain for each in pieces(feature) if isinstance(each, Lookup)}
        return max((self._own_gains.get(domain, 0) for domain in domains), default=0)

    @cached_property
    def _own_gains(self) -> dict[Domain, float]:
        columns = self._survey.space.columns
        return {each.domain: self._gains[each] for each in self._own.lookups if each in columns}

    def _merit(self, feature: Feature) -> float:
        if feature not in self._sizes:
            self._sizes[feature] = size(feature)
        return self._gains[feature] - self._sizes[feature]

    def _best(self, features: Iterable[Feature], most: int | None = None) -> list[Feature]:
        return sorted(features, key=self._merit, reverse=True)[:most]

    def _comparisons(self, aggregates: list[Feature]) -> Iterator[Comparison]:
        """Two dates are of one kind for sure. Other columns have to show it, by saying more together."""
        tried = list(self._own.comparisons(aggregates, self._merit))
        self._measured(tried)
        for each in tried:
            alone = max(self._gains[each.left], self._gains[each.right])
            are_dates = scale_of(each.left) == "date" and isinstance(each.left, Lookup)
            if are_dates or self._gains[each] > alone + log2(len(tried) + 1):
                yield each

    def _refined(self, parents: list[Feature], work: float) -> Iterator[Feature]:
        """Best first, from each route's count and from the best use of each of the best columns.

        Each parent is an aggregate, or compares one with a cell. The search gives up after a part of the
        `work`, unless it keeps finding features that beat all the others.
        """
        counts = [Aggregate("count", rows) for rows in self._related]
        work *= max(
            [1, *(self._examples.rows_read(each) / USUAL_ROWS for each in counts if each.rows.timing)]
        )
        self._meter.allow(work)
        end, record = self._meter.limit, max(map(self._gains.__getitem__, parents), default=0)
        self._meter.allow(IDLE_SHARE * work)
        leaders: dict[object, Feature] = {}
        for each in filter(self._lasts, self._best(parents)):
            (part,) = aggregates_in(each)
            leaders.setdefault((part.rows, part.value, part.tests and part.tests[0].feature), each)
        pending = list(
            dict.fromkeys([*counts[:FIRST_COUNTS], *list(leaders.values())[:MOST_REFINED], *counts])
        )
        while (
            pending
            and not self._meter.over
            and max(self._gains.values(), default=0) < self._screen.entropy - 1e-6
        ):
            parent = self._tuned(pending.pop(0))
            yield parent
            tried = self._measured(_variants(parent, self._refinements))
            for found in map(self._tuned, self._best(tried, 1)):
                least = max(self._gains[parent], self._echo(found)) + log2(len(tried)) + 1
                if self._gains[found] > least and self._stays_ahead(found, parent):
                    pending.insert(0, found)
                    if self._gains[found] > record:
                        record = self._gains[found]
                        self._meter.allow(IDLE_SHARE * work)
                        self._meter.limit = min(end, self._meter.limit)
                    yield found

    def _refinements(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        """The aggregate with one more condition, or with the same ones under another function or period."""
        rows, related = aggregate.rows, self._related[aggregate.rows]
        if rows not in self._tests:
            self._tests[rows] = list(dict.fromkeys((*related.category_tests(), *related.other_tests())))
        if len(aggregate.tests) < MOST_CONDITIONS:
            yield from (replace(aggregate, tests=(*aggregate.tests, test)) for test in self._tests[rows])
        if aggregate.tests:
            for each in (Aggregate("share", rows), *related.aggregates()):
                is_of_all = each.function in ("since_last", "since_first") or scale_of(each) == "date"
                yield replace(each, tests=aggregate.tests, period=None if is_of_all else aggregate.period)
            yield replace(aggregate, period=None)
            yield from related.in_periods(aggregate)

    def _moves(self, aggregate: Aggregate) -> Iterator[Aggregate]:
        tests = aggregate.tests
        yield from self._related[aggregate.rows].resized(aggregate)
        for place, test in enumerate(tests):
            for moved in self._related[aggregate.rows].moved(test):
                yield replace(aggregate, tests=(*tests[:place], moved, *tests[place + 1 :]))

    def _tuned(self, feature: Feature) -> Feature:
        """The feature with its thresholds and its window moved for as long as that gains."""
        while not self._meter.run.over:
            moves = self._measured(_variants(feature, self._moves))
            best = max([feature, *filter(_has_round_spans, moves)], key=self._gains.__getitem__)
            if best is feature:
                best = max([feature, *moves], key=self._gains.__getitem__)
                is_clearly_better = self._gains[best] > self._gains[feature] + ODD_SPAN_BITS
                if not is_clearly_better or not self._stays_ahead(best, feature):
                    break
            feature = best
        return feature


def _has_round_spans(feature: Feature) -> bool:
    periods = (each.period for each in aggregates_in(feature) if each.period)
    return all(is_round(period.span) for period in periods if period.span)


def _functions_of_tests(rows: Branching) -> tuple[Summary, ...]:
    return ("count", "share", "since_last") if rows.timing else ("count", "share")


def _variants(feature: Feature, vary: Callable[[Aggregate], Iterable[Aggregate]]) -> Iterator[Feature]:
    """The feature with each variant of its aggregate. A date is still compared only with a date."""
    match feature:
        case Aggregate():
            yield from vary(feature)
        case Comparison(left, operator, right):
            sides = [(new, right) for new in _variants(left, vary)]
            sides += [(left, new) for new in _variants(right, vary)]
            yield from (
                Comparison(one, operator, other) for one, other in sides if are_comparable(one, other)
            )
