"""Validated rules over a flattening's attributes."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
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
from ilp.learners.weighted.covering import Check, Conjunction
from ilp.learners.weighted.lists import ListFitter
from ilp.learners.weighted.splits import Measure, Split, Splitter
from ilp.logic.clauses import Clause
from ilp.logic.goals import has_negation
from ilp.logic.rows import Ids, Mask
from ilp.search import tuning
from ilp.search.events import Candidate, ClauseFound, Event, Run, Step
from ilp.search.gain import foil_gain
from ilp.search.limits import broken_by_coverage, size_of_clause
from ilp.search.meter import Meter
from ilp.search.sampling import even_sample
from ilp.task.bias import Bias, Limits
from ilp.task.table import number_term


@dataclass(frozen=True)
class FittedList:
    rules: Sequence[tuple[int, Sequence[Condition]]]
    """Each class with the tests that give it, in running order."""
    default: int
    price: float
    """The weight of errors that a test had to save."""
    held_out: tuple[Ids, Ids, Floats]
    """Of some examples: their classes, their answers from rules learned without them, and how many each stands for."""


def fit_list(
    flat: Flattening, weights: Floats, bias: Bias, favoured: int | None, rng: np.random.Generator, run: Run
) -> FittedList:
    """Of too many examples, the common classes' are sampled."""
    places = even_sample(flat.classes, flat.capacity, rng)
    classes = flat.classes[places]
    stands_for = (np.bincount(flat.classes) / np.maximum(1, np.bincount(classes)))[classes]
    attributes = [each for each in flat.gains if _is_allowed(flat, each, bias)]
    measures = [
        Measure(
            values,
            not categories(each),
            isinstance(each, Cell) or bool(categories(each)),
            1 + tuning.DETOUR * (size(each) - 1),
        )
        for each, values in zip(attributes, flat.values(attributes, places), strict=True)
    ]
    meter = Meter(run)
    meter.allow(tuning.VALIDATING)
    evenly = even_sample(
        classes, tuning.SPARE * int(np.bincount(classes)[classes].min()) + tuning.RUN_ON, rng
    )
    splitter = Splitter(measures, evenly, meter, negation=bias.negation is not False)

    def tests(rule: Conjunction) -> list[Condition]:
        return [_test(attributes[split.measure], split) for split in rule]

    check = _check(bias, lambda rule: clause_for(flat.viewpoint, "rule", tests(rule)))
    most = inf if bias.limits.max_clauses is None else bias.limits.max_clauses
    found = ListFitter(
        splitter,
        classes,
        weights[places] * stands_for,
        check,
        most,
        favoured,
        flat.viewpoint.root.row is None,
    ).validated(rng)
    rules = [(label, tests(rule)) for label, rule in found.rules]
    return FittedList(rules, found.rules.default, found.price, (classes, found.answers, stands_for))


def _is_allowed(flat: Flattening, attribute: Attribute, bias: Bias) -> bool:
    """Whether one test of it is within the user's limits."""
    if bias.limits == Limits() and bias.negation is not False:
        return True
    names = categories(attribute)
    test = Condition(attribute, "=", names[0]) if names else Condition(attribute, ">", 0)
    return is_within(clause_for(flat.viewpoint, "rule", [test]), bias)


def is_within(clause: Clause, bias: Bias) -> bool:
    return not bias.limits.broken(**size_of_clause(clause)) and not (
        bias.negation is False and has_negation(clause.body)
    )


def _check(bias: Bias, clause: Callable[[Conjunction], Clause]) -> Check | None:
    if bias.limits == Limits(max_clauses=bias.limits.max_clauses) and bias.negation is not False:
        return None
    fits = cache(lambda rule: is_within(clause(rule), bias))
    return lambda rule, pos, neg: fits(rule) and not any(broken_by_coverage(bias.limits, pos, neg).values())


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
