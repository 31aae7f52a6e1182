"""The examples that a weighted learner works on, with every test that it may make of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import ceil, log2

import numpy as np

from ilp.language.features.kinds import Condition, Feature, Flag, Lookup, cut_between, is_ordered, size
from ilp.language.limits import LimitWatch
from ilp.logic.clauses import Clause
from ilp.logic.goals import has_negation
from ilp.logic.rows import Floats, Ids, Mask
from ilp.models.estimates import by_validation
from ilp.models.weighted.splits import Conjunction, Indicator, Measure, Split, Splitter
from ilp.program.estimate import Estimate
from ilp.relations.sampling import FOLDS, deal, even_sample
from ilp.search.features.screening import Screen
from ilp.search.features.table import FeatureTable
from ilp.task.table import number_term
from ilp.work.events import Run
from ilp.work.meter import Meter

NO_CLASS = -1
"""The answer of a list whose default would break a limit on precision or coverage."""
_LEAST_COST_OF_SILENCE = 0.1

MOST_REFUSED = 16
"""Features that the limits may refuse before a rule stops growing."""
FEWEST_FOR_BINS = 200
"""The examples that place thresholds, beyond those that the rarest class asks for."""
BINNED_FOR_RAREST = 4
"""Examples that place thresholds, for each one of the rarest class."""
DETOUR = 0.05
"""What each further literal of a feature adds to the cost of testing it."""
RELATION_DETOUR = 0.3
"""The same for a relation, whose rules have only so many goals to spend."""
HELD_OUT = 500
"""The validation ends early once it has held out so many of each class."""
TELLING_BITS = 4.5
"""By which one test must compress the classes. Random labels pass either bar about once in a hundred."""


@dataclass(frozen=True)
class Allowance:
    """What the user lets a rule be."""

    watch: LimitWatch
    negation: bool

    @property
    def is_free(self) -> bool:
        return self.negation and not self.watch.may_refuse

    def lets_default(self, is_right: Mask, counts: Floats | None = None) -> bool:
        """Whether a default class may answer some rows, of which each stands for its count."""
        wrong, right = np.bincount(is_right, counts, minlength=2).round()
        return not len(is_right) or bool(self.watch.allows_coverage(right, wrong))

    def errors(self, answers: Ids, classes: Ids, weights: Floats) -> float:
        """The weight of the wrong answers. No answer costs as much as one that is just precise enough."""
        is_silent = answers == NO_CLASS
        silence = max(1 - (self.watch.limits.min_precision or 1), _LEAST_COST_OF_SILENCE)
        return float(weights[(answers != classes) & ~is_silent].sum() + silence * weights[is_silent].sum())

    def fits(self, clause: Clause) -> bool:
        return (self.negation or not has_negation(clause.body)) and self.watch.allows(clause)


class WeightedSample:
    """Of too many examples, the common classes' are sampled."""

    def __init__(
        self, flat: FeatureTable, weights: Floats, allowance: Allowance, rng: np.random.Generator, run: Run
    ) -> None:
        self.flat, self.allowance = flat, allowance
        self.places = places = even_sample(flat.classes, flat.capacity, rng)
        self.classes: Ids = flat.classes[places]
        self.rows = np.arange(len(places), dtype=np.int32)
        counts = np.bincount(self.classes)
        scale = (np.bincount(flat.classes) / np.maximum(1, counts))[self.classes]
        self.weights: Floats = weights[places] * scale
        self.stands_for: Floats = scale if flat.stands_for is None else scale * flat.stands_for[places]
        """For each example, how many it was drawn from."""
        self._features = [each for each in flat.gains if self._may_test(each)]
        self._clauses: dict[Conjunction, Clause] = {}
        rarest = int(counts[self.classes].min())
        evenly = even_sample(self.classes, BINNED_FOR_RAREST * rarest + FEWEST_FOR_BINS, rng)
        self.splitter = Splitter(list(self._measures()), evenly, Meter(run), negation=allowance.negation)
        self.folds = [(self.rows[~held], self.rows[held]) for held in self._held_out(rarest, rng)]
        """The rows to learn from, and those that are then held out."""
        self.held_out: Ids = np.concatenate([held for _, held in self.folds])

    @property
    def is_relation(self) -> bool:
        return self.flat.space.is_relation

    def estimate(self, answers: Ids) -> Estimate:
        """The estimate that follows from the answers for `held_out`."""
        return by_validation(self.classes[self.held_out], answers, self.stands_for[self.held_out])

    def is_telling(self, splits: Iterable[Split]) -> bool:
        """Whether one of them says more of the classes than it takes to name, as few examples can show."""
        screen = Screen(self.classes)
        gains = (
            screen.by_category(self.splitter.passes(each, self.rows).astype(np.float64)) for each in splits
        )
        return max(gains, default=0) > log2(1 + len(self.splitter) / 2) + TELLING_BITS

    def tests(self, rule: Conjunction) -> list[Condition]:
        return [_test(self._features[split.measure], split) for split in rule]

    def clause(self, rule: Conjunction) -> Clause:
        if rule not in self._clauses:
            self._clauses[rule] = self.flat.space.clause(self.tests(rule))
        return self._clauses[rule]

    def allows(self, rule: Conjunction, pos: int, neg: int) -> bool:
        """Whether it is within the user's limits, if it covers so many of the examples that reach it."""
        if self.allowance.is_free:
            return True
        counts = [neg, pos]
        if self.is_relation:
            rows = self.splitter.passing(rule, self.rows)
            counts = np.bincount(self.classes[rows], self.stands_for[rows], 2).tolist()
        is_within = self.allowance.watch.allows_coverage(counts[1], counts[0])
        return bool(is_within) and self.may_write(rule)

    def best_test(self, rule: Conjunction, merits: Floats, least: float) -> Split | None:
        """The first of the few best tests above `least` that the user's limits let the rule take."""
        merits, owners = merits.copy(), self.splitter.owners
        for _ in range(MOST_REFUSED):
            split, merit = self.splitter.best(merits)
            if merit <= least:
                break
            if self.may_write((*rule, split)):
                return split
            merits[owners == split.measure] = -np.inf
        return None

    def may_write(self, rule: Conjunction) -> bool:
        return self.allowance.is_free or self.allowance.fits(self.clause(rule))

    def _may_test(self, feature: Feature) -> bool:
        """Flags come from a search that kept within the limits."""
        if self.allowance.is_free or isinstance(feature, Flag):
            return True
        test = Condition(feature, ">", 0) if is_ordered(feature) else Condition(feature, "=", 0)
        return self.allowance.watch.may_write(self.flat.space.clause([test]))

    def _measures(self) -> Iterator[Measure | Indicator]:
        computed = [each for each in self._features if not isinstance(each, Flag)]
        values = dict(zip(computed, self.flat.values(computed, self.places), strict=True))
        detour = RELATION_DETOUR if self.is_relation else DETOUR
        for each in self._features:
            cost = 1 + detour * max(0, size(each) - 1)
            if isinstance(each, Flag):
                yield Indicator(self.flat.flags[each][self.places], cost, each.may_negate, each.leads)
            else:
                # In a relation, 2 and 2.0 are different constants. Its flags test those.
                may_equal = not is_ordered(each) or (isinstance(each, Lookup) and not self.is_relation)
                yield Measure(values[each], is_ordered(each), may_equal, cost)

    def _held_out(self, rarest: int, rng: np.random.Generator) -> list[Mask]:
        if self.flat.groups is None:
            folds, needed = (
                deal(self.classes, FOLDS, rng),
                ceil(FOLDS * HELD_OUT / rarest),
            )
        else:
            groups = self.flat.groups[self.places]
            folds, needed = (
                deal(np.zeros(groups.max() + 1, np.int32), FOLDS, rng)[groups],
                FOLDS,
            )
        return [folds == fold for fold in range(min(needed, FOLDS))]


def _test(feature: Feature, split: Split) -> Condition:
    if split.operator in ("=<", ">"):
        return Condition(feature, split.operator, cut_between(feature, split.low, split.high))
    return Condition(feature, split.operator, number_term(split.low))
