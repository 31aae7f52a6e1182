"""Rules for one class, which maximise the positives' weight that they cover, less negatives and price.

A rule grows by FOIL's gain, is cut back to its best prefix, and has each test reconsidered given the others.
Each rule is then reconsidered given the other rules, as in RIPPER (Cohen 1995).
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

import numpy as np

from ilp.learners.derived.scope import Floats
from ilp.learners.weighted.splits import Split, Splitter
from ilp.logic.rows import Ids, Mask
from ilp.search import tuning

Conjunction: TypeAlias = tuple[Split, ...]
Check: TypeAlias = Callable[[Conjunction, int, int], bool]
"""Whether the user's limits allow a rule that covers so many positives and negatives."""


@dataclass(frozen=True)
class Coverer:
    splitter: Splitter
    is_positive: Mask
    weights: Floats
    price: float
    """The weight that a rule's head, and each of its tests, must win."""
    check: Check | None = None

    @cached_property
    def _by_sign(self) -> Floats:
        return np.column_stack([self.weights * self.is_positive, self.weights * ~self.is_positive])

    @cached_property
    def _worth(self) -> Floats:
        return np.where(self.is_positive, self.weights, -self.weights)

    def rules(self, rows: Ids, start: Sequence[Conjunction], most: float) -> list[Conjunction]:
        """`start` are the rules for a higher price."""
        rules = list(start)
        while len(rules) < most and self._has_room(rules, rows):
            left = self.uncovered(rules, rows)
            if not (found := self._best([self._grown(left)], left)):
                break
            rules += found
        for place in reversed(range(len(rules))):
            left = self.uncovered([*rules[:place], *rules[place + 1 :]], rows)
            is_fresh = len(start) <= place == len(rules) - 1
            regrown = [] if is_fresh else [self._grown(left)]
            rules[place : place + 1] = self._best([rules[place], *regrown], left)
        return rules

    def _has_room(self, rules: Sequence[Conjunction], rows: Ids) -> bool:
        """People will read only so many rules that are just mostly right."""
        pos, neg = self._by_sign[rows].sum(axis=0) - self._by_sign[self.uncovered(rules, rows)].sum(axis=0)
        is_readable = len(rules) < tuning.MOST_NOISY_RULES or neg <= tuning.NEARLY_EXACT * pos
        return bool(is_readable) and not (rules and self.splitter.meter.run.over)

    def uncovered(self, rules: Sequence[Conjunction], rows: Ids) -> Ids:
        is_left = np.ones(len(self.weights), np.bool_)
        for rule in rules:
            is_left[self.splitter.passing(rule, rows)] = False
        return rows[is_left[rows]]

    def _merit(self, rule: Conjunction, rows: Ids) -> float:
        covered = self.splitter.passing(rule, rows)
        pos = int(np.count_nonzero(self.is_positive[covered]))
        if not rule or (self.check and not self.check(rule, pos, len(covered) - pos)):
            return -np.inf
        return float(self._worth[covered].sum()) - self.price * cost(self.splitter, rule)

    def _best(self, rules: Sequence[Conjunction], rows: Ids) -> list[Conjunction]:
        """The best of them, polished, if it pays."""
        best = self._polished(max(rules, key=lambda rule: self._merit(rule, rows)), rows)
        return [best] if self._merit(best, rows) > 1e-9 else []

    def _grown(self, rows: Ids) -> Conjunction:
        """Each step notes the test that would end the rule best, and adds the one with most gain."""
        splitter, covered = self.splitter, rows
        rule: Conjunction = ()
        ends = [rule]
        while len(rule) < tuning.MOST_STEPS and not (rule and splitter.meter.run.over):
            all_pos, all_neg = self._by_sign[covered].sum(axis=0)
            is_worth_going_on = all_neg > self.price or (self.check is not None and all_neg > 0)
            if not is_worth_going_on or all_pos <= self.price * (cost(splitter, rule) + 1):
                break
            pos, neg = splitter.sums(covered, self._by_sign)
            ends.append((*rule, self._closing(pos, neg, covered)))
            prior, caution = all_pos / (all_pos + all_neg), tuning.CAUTION * self.weights[covered].mean()
            gains = pos * np.log2((pos + caution * prior) / (pos + neg + caution) / prior)
            split, gain = splitter.best(gains / splitter.costs**tuning.COST_POWER)
            if gain < 1e-6:
                break
            rule, covered = (*rule, split), splitter.passing([split], covered)
            ends.append(rule)
        return max(ends, key=lambda each: self._merit(each, rows))

    def _closing(self, pos: Floats, neg: Floats, rows: Ids) -> Split:
        split, _ = self.splitter.best(
            np.where(pos > 0, pos - neg - self.price * self.splitter.costs, -np.inf)
        )
        return self.splitter.tuned(split, rows, self._worth)

    def _polished(self, rule: Conjunction, rows: Ids) -> Conjunction:
        """Each test is dropped, moved or replaced, for as long as that pays. Moving is free."""
        merit, settled, place = self._merit(rule, rows), 0, 0
        while settled < len(rule) and not self.splitter.meter.run.over:
            place = (place - 1) % len(rule)
            before, after = rule[:place], rule[place + 1 :]
            reaching = self.splitter.passing(before + after, rows)
            moved = self.splitter.tuned(rule[place], reaching, self._worth)
            other = self._closing(*self.splitter.sums(reaching, self._by_sign), reaching)
            settled += 1
            for variant, margin in (((moved,), -1e-9), ((), 1e-9), ((other,), 1e-9)):
                if (found := self._merit(changed := (*before, *variant, *after), rows)) > merit + margin:
                    settled = 0 if found > merit + 1e-9 else settled
                    rule, merit = changed, found
        return rule


def cost(splitter: Splitter, rule: Conjunction) -> float:
    return 1 + sum(splitter.measures[split.measure].cost for split in rule)
