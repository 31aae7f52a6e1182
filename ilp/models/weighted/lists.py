"""A decision list at one price for a test, and the choice of that price by cross-validation."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from math import inf

import numpy as np

from ilp.logic.rows import Ids
from ilp.models.weighted.covering import MOST_TESTS, LimitedCoverer, cost
from ilp.models.weighted.sample import NO_CLASS, SIGNIFICANCE, WeightedSample
from ilp.models.weighted.splits import Conjunction
from ilp.objective.score import choice_bits
from ilp.work.meter import SECOND

IDLE_PRICES = 2
"""Prices in a row that may bring nothing when held out."""
FIRST_PRICE = 0.3
PRICE_STEP = 2.3
"""The first price of a test, in standard errors of an accuracy, and the factor by which it then falls."""
TOLERANCE = 0.1
"""In standard errors: held-out errors this close to the least count as equal, and shorter rules win."""
VALIDATING = 10 * SECOND
"""After so much work, no lower price is tried."""


@dataclass(frozen=True)
class SplitList:
    rules: Mapping[int, list[Conjunction]]
    """By class, in running order."""
    default: int

    @property
    def conjunctions(self) -> list[Conjunction]:
        return [rule for _, rule in self]

    def __iter__(self) -> Iterator[tuple[int, Conjunction]]:
        return ((label, rule) for label, rules in self.rules.items() for rule in rules)


@dataclass(frozen=True)
class Validated:
    rules: SplitList
    answers: Ids
    """For each example that was held out, that of the list which was learned without it."""
    errors: float
    """The share of those examples' weight that got a wrong answer."""
    of_folds: Sequence[SplitList]


class ListFitter:
    def __init__(
        self, sample: WeightedSample, favoured: int | None = None, *, has_default: bool = True
    ) -> None:
        """`favoured` is the class that gets the rules where another would do as well."""
        self._sample, self._favoured, self._has_default = sample, favoured, has_default
        self.splitter, self.classes, self.weights = sample.splitter, sample.classes, sample.weights
        self._earlier: dict[tuple[int, int], list[Conjunction]] = {}
        """By fold and class, the rules at the last price, which the next price starts from."""
        self._outdone: set[tuple[int, int]] = set()
        """Folds and classes that had rules of their own, and lost. They stay the default at lower prices."""

    def validated(self) -> Validated:
        """The list at the highest price of a test whose held-out errors are near the lowest.

        If its default breaks a limit, every class gets rules instead.
        """
        everything, meter = self._sample.rows, self.splitter.meter
        meter.allow(VALIDATING)
        tried: list[Validated] = []
        for price in self._prices():
            latest = self._cross_validated(partial(self._fit, price=price))
            if tried and meter.run.over:
                break
            tried.append(latest)
            earlier = tried[max(0, len(tried) - 3)].rules.rules.values()
            has_begun = any(earlier) if self._has_default else all(earlier)
            idle = len(tried) - 1 - int(np.argmin([each.errors for each in tried]))
            if (has_begun and idle >= IDLE_PRICES) or meter.over or self._is_exact(latest.rules):
                break
        if self.classes.max() == 1 and self._has_default and self._sample.allowance.is_free and self.splitter:
            tried.insert(0, self._cross_validated(self._stump))
        best = self._chosen(tried)
        if self._has_default and not self._lets_default(best.rules, everything):
            return ListFitter(self._sample, self._favoured, has_default=False).validated()
        return best

    def _cross_validated(self, fit: Callable[..., SplitList]) -> Validated:
        """The list for all the rows, and for each held-out row the answer of the list of its fold."""
        rules, folds = fit(self._sample.rows, fold=-1), enumerate(self._sample.folds)
        return self._judged(rules, [fit(rows, fold=fold) for fold, (rows, _) in folds])

    def _judged(self, rules: SplitList, of_folds: Sequence[SplitList]) -> Validated:
        held_out, folds = self._sample.held_out, zip(of_folds, self._sample.folds, strict=True)
        answers = np.concatenate([self.answers(own, held) for own, (_, held) in folds])
        errors = self._errors(answers, held_out) / float(self.weights[held_out].sum())
        return Validated(rules, answers, errors, of_folds)

    def _is_exact(self, rules: SplitList) -> bool:
        return not self._errors(self.answers(rules, self._sample.rows), self._sample.rows)

    def _stump(self, rows: Ids, fold: int) -> SplitList:
        """The one test that best tells two classes apart. Weighted gain may lose it among noisy proxies."""
        label = 1 if self._sample.is_relation else self._favoured
        if label is None:
            label = int(np.bincount(self.classes).argmin())
        signs = np.column_stack([self.classes == label, self.classes != label]).astype(np.float64)
        (pos, neg), (all_pos, all_neg) = self.splitter.sums(rows, signs), signs[rows].sum(axis=0)
        bits = choice_bits(pos + neg, pos) + choice_bits(all_pos + all_neg - pos - neg, all_pos - pos)
        is_useful = (
            np.greater(*self.splitter.sums(rows, signs * self.weights[:, None])) & self.splitter.may_lead
        )
        is_useful &= pos * all_neg > neg * all_pos
        if not is_useful.any():
            return SplitList({}, 1 - label)
        return SplitList({label: [(self.splitter.best(np.where(is_useful, -bits, -np.inf))[0],)]}, 1 - label)

    def _prices(self) -> Iterator[float]:
        """They start near the standard error of an accuracy, and end where one example pays for a rule."""
        price = FIRST_PRICE * float(np.sqrt((self.weights**2).sum()))
        while price > self.weights.min() / MOST_TESTS:
            yield price
            price /= PRICE_STEP

    def _chosen(self, tried: list[Validated]) -> Validated:
        held_out = self._sample.held_out
        with_rules = [each for each in tried if any(each.rules)] or tried
        best, weights = min(with_rules, key=lambda each: each.errors), self.weights[held_out]
        is_wrong = (best.answers != self.classes[held_out]) & (best.answers != NO_CLASS)
        least, noise = best.errors, float(np.linalg.norm(weights[is_wrong]) / weights.sum())
        if self._is_exact(tried[-1].rules) and tried[-1].errors <= least + noise / 2:
            best = tried[-1]
        else:
            best = next(each for each in with_rules if each.errors <= least + noise * TOLERANCE)
        default = 0 if self._sample.is_relation else self._heaviest
        if not self._has_default:
            default = NO_CLASS
        plain = self._judged(SplitList({}, default), [SplitList({}, default)] * len(self._sample.folds))
        splits = (split for _, rule in best.rules for split in rule)
        return best if self._beats(best, plain) or self._sample.is_telling(splits) else plain

    @property
    def _heaviest(self) -> int:
        """The class with most weight, and of equals the one with most examples."""
        weights, sizes = np.bincount(self.classes, self.weights).round(6), np.bincount(self.classes)
        return int(np.lexsort([-np.arange(len(sizes)), sizes, weights])[-1])

    def _beats(self, one: Validated, other: Validated) -> bool:
        """Whether it errs less when held out, and is right more often than its answers are by chance."""
        held_out = self._sample.held_out
        if one.errors >= other.errors:
            return False
        classes, weights = self.classes[held_out], self.weights[held_out]
        by_chance = np.bincount(one.answers + 1, minlength=self.classes.max() + 2)[classes + 1] / len(classes)
        excess = weights @ ((one.answers == classes) - by_chance)
        variance = weights**2 @ (by_chance * (1 - by_chance)) / self._sample.independence
        return bool(excess > SIGNIFICANCE * np.sqrt(variance))

    def _fit(self, rows: Ids, price: float, fold: int) -> SplitList:
        """The rarest class comes first.

        Of the last two, the one that is easier to describe gets the rules.
        """
        counts = np.bincount(self.classes[rows], minlength=self.classes.max() + 1)
        *order, last, default = np.argsort(counts, kind="stable").tolist()
        if default == self._favoured:
            last, default = default, last
        rules: dict[int, list[Conjunction]] = {}
        left = rows
        for label in order:
            rules[label], left = self._cover(label, left, price, fold, rules)
        if not self._has_default:
            for label in (last, default):
                rules[label], left = self._cover(label, left, price, fold, rules)
            return SplitList(rules, NO_CLASS)
        lists = [
            SplitList({**rules, label: self._cover(label, left, price, fold, rules)[0]}, other)
            for label, other in ((last, default), (default, last))
            if (fold, label) not in self._outdone and not (self._sample.is_relation and label == 0)
        ]
        lists = [each for each in lists if self._lets_default(each, rows)] or lists
        losses = [self.loss(each, rows, price) for each in lists]
        if len(lists) > 1 and min(map(len, (list(each) for each in lists))) > 1:
            self._outdone.add((fold, default if losses[0] <= losses[1] else last))
        return lists[int(np.argmin(np.round(losses, 6)))]

    def _lets_default(self, rules: SplitList, rows: Ids) -> bool:
        """Whether its default keeps within the limits, on those rows that no rule answers."""
        sample = self._sample
        if sample.is_relation or sample.allowance.is_free:
            return True
        rows = rows[self.answers(replace(rules, default=NO_CLASS), rows) == NO_CLASS]
        return sample.allowance.lets_default(self.classes[rows] == rules.default, sample.stands_for[rows])

    def _cover(
        self, label: int, rows: Ids, price: float, fold: int, earlier: Mapping[int, list[Conjunction]]
    ) -> tuple[list[Conjunction], Ids]:
        """Its rules, and the rows that they leave."""
        if not self.splitter:
            return [], rows
        coverer = LimitedCoverer(self.splitter, self.weights, self.classes == label, price, self._sample)
        limit = self._sample.allowance.watch.limits.max_clauses
        most = (inf if limit is None else limit) - sum(map(len, earlier.values()))
        start = [rule for number, rule in enumerate(self._earlier.get((fold, label), ())) if number < most]
        self._earlier[fold, label] = rules = coverer.rules(rows, start, most)
        return rules, coverer.uncovered(rules, rows)

    def answers(self, rules: SplitList, rows: Ids) -> Ids:
        labels = np.array([*(label for label, _ in rules), rules.default], np.int32)
        return labels[self._sample.deciding(rules.conjunctions, rows)]

    def loss(self, rules: SplitList, rows: Ids, price: float) -> float:
        return self._errors(self.answers(rules, rows), rows) + sum(
            price * cost(self.splitter, r) for _, r in rules
        )

    def _errors(self, answers: Ids, rows: Ids) -> float:
        return self._sample.allowance.errors(answers, self.classes[rows], self.weights[rows])
