"""The examples that a weighted learner works on, with every test that it may make of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import log2, sqrt

import numpy as np

from ilp.language.features.kinds import Condition, Feature, Flag, Lookup, cut_between, is_ordered, size
from ilp.language.limits import LimitWatch
from ilp.logic.clauses import Clause
from ilp.logic.goals import has_negation
from ilp.logic.rows import Floats, Ids, Mask
from ilp.models.estimates import by_validation
from ilp.models.losses import LogLoss, Loss
from ilp.models.weighted.folds import independence, inner_folds
from ilp.models.weighted.splits import Conjunction, Indicator, Measure, Split, Splitter
from ilp.program.estimate import Estimate
from ilp.program.regression import ErrorEstimate, Errors
from ilp.relations.bits import pack
from ilp.relations.sampling import FOLDS, even_sample, later_periods
from ilp.search.covering import without_idle
from ilp.search.curves import ranking_of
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
LEAST_EVIDENCE = 3.5
"""In nats, of held-out scores over none. Random labels give so much about three times in a hundred."""
CLEARLY = 2
"""In standard errors."""
TRIFLE = 0.01
"""A share of a model's loss, or of what it saves if that is less."""
SIGNIFICANCE = 3.3
"""The standard errors for a list's held-out answers. Several prices get to try."""
TELLING_BITS = 4.5
"""By which one test must compress the classes. Random labels pass either bar about once in a hundred."""


@dataclass(frozen=True)
class Allowance:
    """What the user lets a rule be."""

    watch: LimitWatch
    negation: bool

    @cached_property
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
        self,
        flat: FeatureTable,
        weights: Floats,
        allowance: Allowance,
        rng: np.random.Generator,
        run: Run,
        loss: type[Loss] = LogLoss,
        most_folds: int = FOLDS,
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
        truth = flat.classes if flat.targets is None else flat.targets
        fitted = self.weights if flat.times is None else self.weights * _recency(flat.times[places])
        self.loss = loss(truth[places].astype(np.float64), fitted / fitted.mean())
        self._features = [each for each in flat.gains if self._may_test(each)]
        self._clauses: dict[Conjunction, Clause] = {}
        rarest = int(counts[self.classes].min())
        evenly = even_sample(self.classes, BINNED_FOR_RAREST * rarest + FEWEST_FOR_BINS, rng)
        self.splitter = Splitter(list(self._measures()), evenly, Meter(run), negation=allowance.negation)
        self.folds = [
            (self.rows[seen], self.rows[held]) for seen, held in inner_folds(flat, places, most_folds, rng)
        ]
        """The rows to learn from, and those that are then held out."""
        self.independence = independence(self.classes, None if flat.groups is None else flat.groups[places])
        self.is_by_time = flat.times is not None and bool(later_periods(flat.times[places]))
        self.held_out: Ids = np.concatenate([held for _, held in self.folds])

    @property
    def is_relation(self) -> bool:
        return self.flat.space.is_relation

    def estimate(self, answers: Ids, scores: Floats | None = None) -> Estimate:
        """The estimate that follows from the answers for `held_out`, and from their scores by class."""
        classes, stands_for = self.classes[self.held_out], self.stands_for[self.held_out]
        ranking = None if scores is None else ranking_of(scores, classes, stands_for, 1)
        estimate = by_validation(classes, answers, stands_for)
        return replace(estimate, auc=ranking.auc if ranking else None, is_of_later=self.is_by_time)

    def error_estimate(self, scores: Floats) -> ErrorEstimate:
        """The same for numbers."""
        truth, weights = self.loss.truth[self.held_out], self.weights[self.held_out]
        own, plain = (Errors.of(truth, each[:, 0], weights) for each in (scores, self.constants()))
        return ErrorEstimate(own, plain, self.is_by_time)

    def deciding(self, rules: Sequence[Conjunction], rows: Ids) -> Ids:
        """For each row, the number of the first rule that holds. The default comes after them all."""
        numbers = np.full(len(self.rows), len(rules), np.int32)
        for number in reversed(range(len(rules))):
            numbers[self.splitter.passing(rules[number], rows)] = number
        return numbers[rows]

    def grades(self, rules: Sequence[Conjunction], rows: Ids) -> Floats:
        """For each rule of a list and then its default, the best scores for those rows that it answers."""
        deciding, plain = self.deciding(rules, rows), rows if len(rows) else self.rows
        answered = (rows[deciding == number] for number in range(len(rules) + 1))
        return np.array([self.loss.constant(own if len(own) else plain) for own in answered])

    def held_out_scores(self, lists: Iterable[Sequence[Conjunction]]) -> Floats:
        """Those of `held_out`, by a list for each fold."""
        folds = zip(lists, self.folds, strict=True)
        return np.concatenate(
            [self.grades(own, seen)[self.deciding(own, held)] for own, (seen, held) in folds]
        )

    def constants(self) -> Floats:
        """Those by lists with no rule."""
        return self.held_out_scores([()] * len(self.folds))

    def evidence(self, scores: Floats, others: Floats) -> float:
        """The nats by which some scores of `held_out` beat others."""
        saved = (self.loss.of(others, self.held_out) - self.loss.of(scores, self.held_out)).sum()
        return self.independence * float(saved) / max(self.loss.nat(scores, self.held_out), 1e-300)

    def is_clearly_better(self, scores: Floats, others: Floats) -> bool:
        """Whether some scores of `held_out` beat others by more than chance would explain."""
        return _exceed(self.loss.of(others, self.held_out) - self.loss.of(scores, self.held_out), CLEARLY)

    def is_surely_as_good(self, scores: Floats, others: Floats) -> bool:
        """Whether some scores of `held_out` lose at most a trifle to others, allowing for chance."""
        own, theirs = self.loss.of(scores, self.held_out), self.loss.of(others, self.held_out)
        most_lost = (own - theirs).sum() + CLEARLY * np.linalg.norm(own - theirs) / sqrt(self.independence)
        explained = self.loss.of(self.constants(), self.held_out).sum() - theirs.sum()
        return bool(most_lost < TRIFLE * min(theirs.sum(), explained))

    def errs_clearly_less(self, answers: Ids, others: Ids) -> bool:
        """The same for answers that were chosen for erring little there."""
        classes, weights = self.classes[self.held_out], self.weights[self.held_out]
        return _exceed(weights * (answers == classes) - weights * (others == classes), SIGNIFICANCE)

    def is_telling(self, splits: Iterable[Split]) -> bool:
        """Whether one of them says more of the classes than it takes to name, as few examples can show."""
        screen = Screen(self.classes)
        gains = (screen.by_category(self.splitter.passes(each).astype(np.float64)) for each in splits)
        return self.independence * max(gains, default=0) > log2(1 + len(self.splitter) / 2) + TELLING_BITS

    def numbers(self) -> dict[Feature, Floats]:
        """The values of each feature that is a number, the simplest first."""
        pairs = zip(self._features, self.splitter.measures, strict=True)
        return {each: own.values for each, own in pairs if isinstance(own, Measure) and own.is_ordered}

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

    def may_start(self, rule: Conjunction) -> bool:
        """Whether it may be a whole rule."""
        return self.splitter.leads(rule[0]) and self.may_write(rule)

    def needed(self, rule: Conjunction) -> Conjunction:
        """The rule without the tests that later ones have made idle."""
        passes = {split: pack(self.splitter.passes(split)) for split in rule}
        whole = np.bitwise_and.reduce(list(passes.values()))

        def is_idle(_: Split, later_first: list[Split]) -> bool:
            others = tuple(reversed(later_first))
            is_same = bool(others) and (np.bitwise_and.reduce([passes[n] for n in others]) == whole).all()
            return bool(is_same) and self.may_start(others)

        return tuple(reversed(without_idle(rule[::-1], is_idle)))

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


def _exceed(savings: Floats, standard_errors: float) -> bool:
    return bool(savings.sum() > standard_errors * np.linalg.norm(savings))


def _recency(times: Floats) -> Floats:
    """A weight for each example. The latest are e times as like the future as the first."""
    known = np.nan_to_num(times, nan=-np.inf)
    return np.asarray(np.exp(np.sort(known).searchsorted(known) / len(known)))


def _test(feature: Feature, split: Split) -> Condition:
    if split.has_threshold:
        return Condition(feature, split.operator, cut_between(feature, split.low, split.high))
    return Condition(feature, split.operator, number_term(split.low))
