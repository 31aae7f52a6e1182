"""Rules for one class, which maximise the positives' weight that they cover, less negatives and price.

A rule grows by FOIL's gain, is cut back to its best prefix, and has each test reconsidered given the others.
Each rule is then reconsidered given the other rules, as in RIPPER (Cohen 1995).
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, reduce
from operator import itemgetter

import numpy as np

from ilp.logic.builtins import GATHERING
from ilp.logic.clauses import Clause
from ilp.logic.goals import is_test
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import variables
from ilp.models.weighted.sample import WeightedSample
from ilp.models.weighted.splits import Conjunction, Split, Splitter
from ilp.objective.score import NEARLY_EXACT
from ilp.task.bias import Limits

_LEAST_GAIN = 1e-6
_STARTS_FOR_A_PURE_RULE = 3

MOST_TESTS = 12
"""In one rule."""
CAUTION = 10
"""Examples at the class's own share that are added to a test's, so that a few pure ones do not lead the way.
"""
MOST_NOISY_RULES = 10
"""For one class, unless they are nearly exact."""
MOST_NOISY_GOALS = 60
"""In all the rules for a relation, heads included, once they cover a negative."""


@dataclass(frozen=True)
class Coverer:
    splitter: Splitter
    weights: Floats
    is_positive: Mask
    price: float
    """The weight that a rule's head, and each of its tests, must win."""

    @cached_property
    def _by_sign(self) -> Floats:
        return np.column_stack([self.weights * self.is_positive, self.weights * ~self.is_positive])

    @cached_property
    def _worth(self) -> Floats:
        return np.where(self.is_positive, self.weights, -self.weights)

    @cached_property
    def _holds(self) -> dict[Conjunction, Mask]:
        return {}

    def _weights_of(self, rows: Ids) -> Floats:
        """That of the positives among them, and that of the negatives."""
        return np.asarray(np.einsum("ij->j", self._by_sign.take(rows, axis=0)))

    def rules(self, rows: Ids, start: Sequence[Conjunction], most: float) -> list[Conjunction]:
        """`start` are the rules for a higher price."""
        rules = list(start)
        while len(rules) < most and not (rules and self.splitter.meter.run.over):
            left = self.uncovered(rules, rows)
            found = self._best([self._grown(left)], left)
            if not found or not self._are_readable([*rules, *found], rows):
                break
            rules += found
        for place in reversed(range(len(rules))):
            before, after = rules[:place], rules[place + 1 :]
            left = self.uncovered([*before, *after], rows)
            is_fresh = len(start) <= place == len(rules) - 1
            found = self._best([rules[place], *([] if is_fresh else [self._grown(left)])], left)
            if not found or self._are_readable([*before, *found, *after], rows):
                rules[place : place + 1] = found
        return rules

    def uncovered(self, rules: Sequence[Conjunction], rows: Ids) -> Ids:
        if not rules:
            return rows
        for rule in rules:
            if rule not in self._holds:
                self._holds[rule] = self.splitter.holding(rule)
        self.splitter.meter.arrays(steps=1, cells=len(rows))
        return rows.compress(~reduce(np.logical_or, map(self._holds.__getitem__, rules)).take(rows))

    def _merit(self, rule: Conjunction, rows: Ids, unchecked: Conjunction | None = None) -> float:
        """If the rows are known to pass all its tests but some, those are the `unchecked`."""
        covered = self.splitter.passing(rule if unchecked is None else unchecked, rows)
        pos = int(np.count_nonzero(self.is_positive.take(covered)))
        if not rule or not self._allows(rule, pos, len(covered) - pos):
            return -np.inf
        return float(self._worth.take(covered).sum()) - self.price * cost(self.splitter, rule)

    def _best(self, rules: Sequence[Conjunction], rows: Ids) -> list[Conjunction]:
        """The best of them, polished, if it pays."""
        merit, best = max(((self._merit(rule, rows), rule) for rule in rules), key=itemgetter(0))
        merit, best = self._polished(best, merit, rows)
        return [best] if merit > 1e-9 else []

    def _grown(self, rows: Ids) -> Conjunction:
        merits = self._growth(rows)[1]
        return max(merits, key=merits.__getitem__)

    def _growth(self, rows: Ids) -> tuple[Conjunction, dict[Conjunction, float]]:
        """The tests with most gain, one after another, and the merits of the rules that end on the way."""
        splitter, covered = self.splitter, rows
        rule: Conjunction = ()
        ends = {rule: -np.inf}
        while len(rule) < MOST_TESTS and not (rule and splitter.meter.run.over):
            all_pos, all_neg = self._weights_of(covered)
            is_worth_going_on = all_neg > self.price or (all_neg > 0 and not self._is_free)
            if not is_worth_going_on or all_pos <= self.price * (cost(splitter, rule) + 1):
                break
            pos, neg = splitter.sums(covered, self._by_sign)
            last = self._closing(pos, neg, covered)
            ends[*rule, last] = self._merit((*rule, last), covered, (last,))
            prior, caution = all_pos / (all_pos + all_neg), CAUTION * (all_pos + all_neg) / len(covered)
            gains = pos * np.log2((pos + caution * prior) / (pos + neg + caution) / prior)
            gains *= splitter.worth[:-1]
            split = self._best_test(rule, gains if rule else np.where(splitter.may_lead, gains, 0))
            if split is None:
                break
            rule, covered = (*rule, split), splitter.passing([split], covered)
            ends[rule] = self._merit(rule, covered, ())
        return rule, ends

    def _closing(self, pos: Floats, neg: Floats, rows: Ids) -> Split:
        is_possible = (pos > 1e-9) & self._allows_coverage(pos, neg)
        split, _ = self.splitter.best(
            np.where(is_possible, pos - neg - self.price * self.splitter.costs, -np.inf)
        )
        return self.splitter.tuned(split, rows, self._worth)

    def _polished(self, rule: Conjunction, merit: float, rows: Ids) -> tuple[float, Conjunction]:
        """Each test is dropped, moved or replaced, for as long as that pays. Moving is free."""
        settled, place = 0, 0
        while settled < len(rule) and not self.splitter.meter.run.over:
            place = (place - 1) % len(rule)
            before, after = rule[:place], rule[place + 1 :]
            reaching = self.splitter.passing(before + after, rows)
            moved = self.splitter.tuned(rule[place], reaching, self._worth)
            other = self._closing(*self.splitter.sums(reaching, self._by_sign), reaching)
            settled += 1
            for variant, margin in (((moved,), -1e-9), ((), 1e-9), ((other,), 1e-9)):
                changed = (*before, *variant, *after)
                if (found := self._merit(changed, reaching, variant)) > merit + margin:
                    settled = 0 if found > merit + 1e-9 else settled
                    rule, merit = changed, found
        return merit, rule

    # Any rule goes. A subclass may be stricter.

    @property
    def _is_free(self) -> bool:
        return True

    def _allows(self, rule: Conjunction, pos: int, neg: int) -> bool:
        return True

    def _allows_coverage(self, pos: Floats, neg: Floats) -> Mask | bool:
        return True

    def _best_test(self, rule: Conjunction, gains: Floats) -> Split | None:
        split, gain = self.splitter.best(gains)
        return split if gain > _LEAST_GAIN else None

    def _are_readable(self, rules: Sequence[Conjunction], rows: Ids) -> bool:
        return True


@dataclass(frozen=True)
class LimitedCoverer(Coverer):
    """Its rules keep within the user's limits, and are few enough to read."""

    sample: WeightedSample

    @property
    def _is_free(self) -> bool:
        return self.sample.allowance.is_free

    def _allows(self, rule: Conjunction, pos: int, neg: int) -> bool:
        return self.sample.allows(rule, pos, neg)

    def _grown(self, rows: Ids) -> Conjunction:
        """The best rule of several starts if it must be pure: gain leads to a large, impure region."""
        if not _wants_pure(self.sample.allowance.watch.limits):
            return super()._grown(rows)
        ends, left = list[Conjunction](), rows
        for _ in range(_STARTS_FOR_A_PURE_RULE):
            tests, found = self._growth(left)
            ends += found
            if not tests:
                break
            left = self.uncovered([tests[:1]], left)
        return max(ends, key=lambda each: self._merit(each, rows))

    @cached_property
    def _examples_a_weight(self) -> Floats:
        """How many examples a unit of weight stands for on average, for each sign."""
        examples = [self.sample.stands_for[each].sum() for each in (self.is_positive, ~self.is_positive)]
        return np.asarray(examples / np.maximum(self._by_sign.sum(axis=0), 1e-9))

    def _allows_coverage(self, pos: Floats, neg: Floats) -> Mask | bool:
        if self._is_free:
            return True
        counts = (each * per for each, per in zip((pos, neg), self._examples_a_weight, strict=True))
        return self.sample.allowance.watch.allows_coverage(*map(np.round, counts))

    def _best_test(self, rule: Conjunction, gains: Floats) -> Split | None:
        return self.sample.best_test(rule, gains, _LEAST_GAIN)

    def _are_readable(self, rules: Sequence[Conjunction], rows: Ids) -> bool:
        """People will read only so many rules that are just mostly right."""
        pos, neg = self._weights_of(rows) - self._weights_of(self.uncovered(rules, rows))
        if self.sample.is_relation:
            limits = self.sample.allowance.watch.limits
            return bool(neg < 1e-9) or is_readable(map(self.sample.clause, rules), limits)
        return len(rules) <= MOST_NOISY_RULES or bool(neg <= NEARLY_EXACT * pos)


def cost(splitter: Splitter, rule: Conjunction) -> float:
    return 1 + sum([splitter.measures[split.measure].cost for split in rule])


def is_readable(clauses: Iterable[Clause], limits: Limits) -> bool:
    """A user who asks for nearly pure clauses has accepted that there will be many."""
    return _wants_pure(limits) or _goals_in(clauses) <= MOST_NOISY_GOALS


def _wants_pure(limits: Limits) -> bool:
    return limits.max_negatives is not None or limits.min_precision is not None


def _goals_in(clauses: Iterable[Clause]) -> int:
    """The number of goals, with the heads and one to list each argument which the body only tests."""
    total = 0
    for clause in clauses:
        binders = tuple(goal for goal in clause.body if not is_test(goal) and goal.predicate not in GATHERING)
        loose = set(variables(clause.head)) & set(variables(clause.body)) - set(variables(binders))
        total += 1 + len(clause.body) + len(loose)
    return total
