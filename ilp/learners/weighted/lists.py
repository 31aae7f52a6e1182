"""A decision list at one price for a test, and the choice of that price by cross-validation."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from ilp.learners.weighted.covering import LimitedCoverer, cost
from ilp.learners.weighted.sample import NO_CLASS, WeightedSample
from ilp.learners.weighted.splits import Conjunction
from ilp.logic.rows import Ids
from ilp.search import tuning


@dataclass(frozen=True)
class SplitList:
    rules: Mapping[int, list[Conjunction]]
    """By class, in running order."""
    default: int

    def __iter__(self) -> Iterator[tuple[int, Conjunction]]:
        return ((label, rule) for label, rules in self.rules.items() for rule in rules)


@dataclass(frozen=True)
class Validated:
    rules: SplitList
    price: float
    answers: Ids
    """For each example that was held out, that of the list which was learned without it."""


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
        """Prices fall until the held-out errors stop falling. The dearest that is about as good wins.

        If its default breaks a limit, every class gets rules instead.
        """
        everything, meter = self._sample.rows, self.splitter.meter
        meter.allow(tuning.VALIDATING)
        tried: list[tuple[float, Validated]] = []
        for price in self._prices():
            rules = self._fit(everything, price, -1)
            answers = np.concatenate(
                [
                    self.answers(self._fit(training, price, fold), held_out)
                    for fold, (training, held_out) in enumerate(self._sample.folds)
                ]
            )
            if tried and meter.run.over:
                break
            tried.append((self._errors(answers, self._sample.held_out), Validated(rules, price, answers)))
            errors = [each for each, _ in tried]
            earlier = tried[max(0, len(tried) - 3)][1].rules.rules.values()
            has_begun = any(earlier) if self._has_default else all(earlier)
            is_stale = has_begun and len(errors) - 1 - int(np.argmin(errors)) >= tuning.MOST_IDLE - 1
            if is_stale or meter.over or not self._errors(self.answers(rules, everything), everything):
                break
        best = self._chosen(tried)
        if self._has_default and not self._lets_default(best.rules, everything):
            return ListFitter(self._sample, self._favoured, has_default=False).validated()
        return best

    def _prices(self) -> Iterator[float]:
        """They start near the standard error of an accuracy, and end where one example pays for a rule."""
        price = tuning.FIRST_PRICE * float(np.sqrt((self.weights**2).sum()))
        while price > self.weights.min() / tuning.MOST_STEPS:
            yield price
            price /= tuning.PRICE_STEP

    def _chosen(self, tried: list[tuple[float, Validated]]) -> Validated:
        everything, held_out = self._sample.rows, self._sample.held_out
        with_rules = [pair for pair in tried if any(pair[1].rules)] or tried
        least, best = min(with_rules, key=lambda pair: pair[0])
        is_wrong = (best.answers != self.classes[held_out]) & (best.answers != NO_CLASS)
        noise = float(np.sqrt((self.weights[held_out][is_wrong] ** 2).sum()))
        last_errors, last = tried[-1]
        is_exact = not self._errors(self.answers(last.rules, everything), everything)
        if is_exact and last_errors <= least + noise / 2:
            best = last
        else:
            best = next(each for errors, each in with_rules if errors <= least + noise * tuning.TOLERANCE)
        default = (
            0 if self._sample.is_relation else int(np.bincount(self.classes, self.weights).round(6).argmax())
        )
        if not self._has_default:
            default = NO_CLASS
        plain = Validated(SplitList({}, default), tried[0][1].price, np.full_like(held_out, default))
        splits = (split for _, rule in best.rules for split in rule)
        return best if self._beats(best, plain) or self._sample.is_telling(splits) else plain

    def _beats(self, one: Validated, other: Validated) -> bool:
        """Whether it errs less when held out, and is right more often than its answers are by chance."""
        held_out = self._sample.held_out
        if self._errors(one.answers, held_out) >= self._errors(other.answers, held_out):
            return False
        classes, weights = self.classes[held_out], self.weights[held_out]
        by_chance = np.bincount(one.answers + 1, minlength=self.classes.max() + 2)[classes + 1] / len(classes)
        excess = weights @ ((one.answers == classes) - by_chance)
        return bool(excess > tuning.SIGNIFICANCE * np.sqrt(weights**2 @ (by_chance * (1 - by_chance))))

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
        answers = np.full(len(self.classes), rules.default, np.int32)
        for label, rule in reversed(list(rules)):
            answers[self.splitter.passing(rule, rows)] = label
        return answers[rows]

    def loss(self, rules: SplitList, rows: Ids, price: float) -> float:
        return self._errors(self.answers(rules, rows), rows) + sum(
            price * cost(self.splitter, r) for _, r in rules
        )

    def _errors(self, answers: Ids, rows: Ids) -> float:
        return self._sample.allowance.errors(answers, self.classes[rows], self.weights[rows])
