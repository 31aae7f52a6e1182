"""The control rules, as a decision list from the shared search for weighted rules."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf
from typing import NamedTuple

import numpy as np

from ilp.learners.chill.conditions import Conditions, Property, arity_test
from ilp.learners.chill.derivations import Reduction, Situation
from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Term
from ilp.models.weighted.covering import Coverer
from ilp.models.weighted.splits import Conjunction, Splitter
from ilp.work.events import Progress, Run
from ilp.work.meter import Meter


class ControlRule(NamedTuple):
    functor: Term
    tests: Conjunction
    is_possible: Mask
    """The situations whose arity it may have."""


class ChoiceTable:
    """A row for each situation and the functor that it calls for, or None, weighted by how often."""

    def __init__(
        self,
        rows: Sequence[tuple[tuple[Situation, Term | None], int]],
        properties: Sequence[Property],
        relations: Sequence[Property],
        run: Run,
    ) -> None:
        self.weights = np.array([count for _, count in rows], np.float64)
        self.conditions = Conditions([situation for (situation, _), _ in rows], properties, relations)
        self._arities = np.array([situation.arity for (situation, _), _ in rows])
        self._numbers: dict[Term | None, int] = {}
        self._functors = np.array([self._numbers.setdefault(f, len(self._numbers)) for (_, f), _ in rows])
        self._splitter = Splitter(self.conditions.measures, np.arange(len(rows)), Meter(run), negation=True)

    def decision_list(self, rows: Ids, operators: Sequence[Reduction], price: float) -> Iterator[ControlRule]:
        """The rarest functor comes first.

        Its reductions first share rules, which need fewer examples. Then each gets rules for what is left.
        """
        totals = np.bincount(self._functors[rows], self.weights[rows], len(self._numbers))
        functors = dict.fromkeys(each.functor for each in operators)
        for functor in sorted(functors, key=lambda each: totals[self._numbers[each]]):
            self._splitter.meter.run.emit(Progress(f"rules for {format_term(functor)}"))
            coverer = Coverer(self._splitter, self.weights, self._functors == self._numbers[functor], price)
            own = [each.arity for each in operators if each.functor == functor]
            scopes: list[tuple[list[int], Conjunction]] = [(own, ())]
            scopes += [([arity], (arity_test(arity),)) for arity in own if len(own) > 1]
            for arities, guard in scopes:
                is_possible = np.isin(self._arities, arities)
                for tests in (*coverer.rules(rows[is_possible[rows]], (), inf), ()):  # One may need no test.
                    rule = ControlRule(functor, (*guard, *tests), is_possible)
                    right, wrong, left = self._applied(rule, rows)
                    if right > wrong:
                        yield rule
                        rows = left

    def records(self, rules: Sequence[ControlRule], rows: Ids) -> Iterator[tuple[int, int]]:
        """How often each is right and wrong, on the rows that reach it."""
        for rule in rules:
            right, wrong, rows = self._applied(rule, rows)
            yield right, wrong

    def _applied(self, rule: ControlRule, rows: Ids) -> tuple[int, int, Ids]:
        taken = self._splitter.passing(rule.tests, rows[rule.is_possible[rows]])
        weights, is_right = self.weights[taken], self._functors[taken] == self._numbers[rule.functor]
        left = np.setdiff1d(rows, taken, assume_unique=True)
        return int(weights[is_right].sum()), int(weights[~is_right].sum()), left
