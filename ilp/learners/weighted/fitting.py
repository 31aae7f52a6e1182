"""Validated rules over a flattening's attributes."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from math import inf

import numpy as np

from ilp.learners.derived.attributes import Attribute, Cell, Condition, categories, size
from ilp.learners.derived.candidates import cut_between
from ilp.learners.derived.flattening import Flattening
from ilp.learners.derived.goals import clause_for
from ilp.learners.derived.scope import Floats
from ilp.learners.weighted.covering import Conjunction
from ilp.learners.weighted.lists import ListFitter
from ilp.learners.weighted.splits import Measure, Split, Splitter
from ilp.logic.clauses import Clause
from ilp.logic.goals import has_negation
from ilp.logic.rows import Mask
from ilp.search import tuning
from ilp.search.events import Candidate, ClauseFound, Event, Run, Step
from ilp.search.gain import foil_gain
from ilp.search.limits import LimitWatch, size_of_clause
from ilp.search.meter import Meter
from ilp.search.sampling import even_sample
from ilp.task.bias import Limits
from ilp.task.table import number_term


@dataclass(frozen=True)
class FittedList:
    rules: Sequence[tuple[int, Sequence[Condition]]]
    """Each class with the tests that give it, in running order."""
    default: int
    price: float
    """The weight of errors that a test had to save."""


@dataclass(frozen=True)
class Allowance:
    """What the user lets a rule be."""

    watch: LimitWatch
    negation: bool

    @property
    def is_free(self) -> bool:
        limits = self.watch.limits
        return self.negation and limits == Limits(max_clauses=limits.max_clauses)

    def fits(self, clause: Clause) -> bool:
        return self.watch.within(**size_of_clause(clause)) and (
            self.negation or not has_negation(clause.body)
        )


def fit_list(
    flat: Flattening,
    weights: Floats,
    allowance: Allowance,
    favoured: int | None,
    rng: np.random.Generator,
    run: Run,
) -> FittedList:
    """Of too many examples, the common classes' are sampled. `favoured` is as for `ListFitter`."""
    places = even_sample(flat.classes, flat.capacity, rng)
    classes = flat.classes[places]
    stands_for = (np.bincount(flat.classes) / np.maximum(1, np.bincount(classes)))[classes]
    attributes = [each for each in flat.gains if allowance.is_free or allowance.fits(_one_test(flat, each))]
    measures = list(map(_measure, attributes, flat.values(attributes, places)))
    meter = Meter(run)
    meter.allow(tuning.VALIDATING)
    rarest = int(np.bincount(classes)[classes].min())
    evenly = even_sample(classes, tuning.SPARE * rarest + tuning.RUN_ON, rng)

    def tests(rule: Conjunction) -> list[Condition]:
        return [_test(attributes[split.measure], split) for split in rule]

    fits = cache(lambda rule: allowance.fits(clause_for(flat.viewpoint, "rule", tests(rule))))

    def check(rule: Conjunction, pos: int, neg: int) -> bool:
        return fits(rule) and bool(allowance.watch.allows_coverage(pos, neg))

    most = allowance.watch.limits.max_clauses
    fitter = ListFitter(
        Splitter(measures, evenly, meter, negation=allowance.negation),
        classes,
        weights[places] * stands_for,
        check=None if allowance.is_free else check,
        most_rules=inf if most is None else most,
        favoured=favoured,
        is_relation=flat.viewpoint.root.row is None,
    )
    found = fitter.validated(rng)
    return FittedList([(label, tests(rule)) for label, rule in found.rules], found.rules.default, found.price)


def _measure(attribute: Attribute, values: Floats) -> Measure:
    is_category = bool(categories(attribute))
    cost = 1 + tuning.DETOUR * (size(attribute) - 1)
    return Measure(values, not is_category, is_category or isinstance(attribute, Cell), cost)


def _one_test(flat: Flattening, attribute: Attribute) -> Clause:
    names = categories(attribute)
    test = Condition(attribute, "=", names[0]) if names else Condition(attribute, ">", 0)
    return clause_for(flat.viewpoint, "rule", [test])


def _test(attribute: Attribute, split: Split) -> Condition:
    if split.operator in ("=<", ">"):
        return Condition(attribute, split.operator, cut_between(attribute, split.low, split.high))
    names = categories(attribute)
    return Condition(attribute, split.operator, names[int(split.low)] if names else number_term(split.low))


def story(
    flat: Flattening, name: str, tests: Sequence[Condition], passed: Mask, is_positive: Mask
) -> Iterator[Event]:
    """What each test adds to a rule. `passed` has a row for each, over the examples that reach the rule."""
    covers = np.vstack([np.ones(len(is_positive), np.bool_), np.logical_and.accumulate(passed)])
    counts = [(int((cover & is_positive).sum()), int((cover & ~is_positive).sum())) for cover in covers]
    clauses = [clause_for(flat.viewpoint, name, tests[:length]) for length in range(len(covers))]
    for done, (before, after) in enumerate(pairwise(counts)):
        yield Step(
            clauses[done], *before, (Candidate(clauses[done + 1], *after, foil_gain(*after, *before)),)
        )
    yield ClauseFound(clauses[-1], *counts[-1], counts[0][0] - counts[-1][0])
