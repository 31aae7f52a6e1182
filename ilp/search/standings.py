"""Every program that a search has proposed, ranked by one score."""

from collections.abc import Callable, Iterator
from dataclasses import astuple
from functools import cache
from math import exp, log2, prod
from typing import NamedTuple

import numpy as np

from ilp.logic.clauses import called_by
from ilp.logic.printer import format_clause
from ilp.logic.rows import Rows, among, distinct_rows
from ilp.logic.terms import String, Term, weight
from ilp.objective.score import DISTRUSTED_SHARE, Fit, Objective
from ilp.search.generality import Generality
from ilp.search.judge import Judge
from ilp.search.problem import Problem
from ilp.search.verdict import Verdict

OUTPUT = 2
"""The literals that it is worth to compute an output, and not just to test it; 1 more as its size doubles."""
A_CASE = 2.5
LEAST_TRUST = 0.3
"""A further case could memorise so many outputs. They are not credited, down to this share of them all."""
BACKWARDS = 0.4
"""The share of the credit for other outputs than the expected ones. An inverse is often far shorter."""


class _Explanation(NamedTuple):
    bits: float
    outputs: tuple[int, ...]


class Standings:
    """A program's score is that of its fit, plus what it covers unasked, less the outputs that it computes.

    Each term depends on the program alone, so the order of the proposals cannot change the winner.
    """

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self._problem, self.judge = problem, judge
        self.generality = Generality(problem, judge)
        self._worth = cache(self._worth_of_outputs)
        self._verdicts: dict[object, Verdict] = {}
        self._explanations: dict[Verdict, _Explanation] = {}
        self.empty = Verdict((), Fit(0, self.objective.pos, 0))
        self.surest = self.empty
        """The best if a literal weighs only what it can fit in random labels."""
        self._crown(self.empty)
        self.listeners: list[Callable[[Verdict], None]] = []
        """Each is told of every new best."""

    def __iter__(self) -> Iterator[Verdict]:
        return iter(self._verdicts.values())

    @property
    def objective(self) -> Objective:
        return self.judge.evidence.objective

    def consider(self, verdict: Verdict | None) -> None:
        verdict = (
            self.judge.with_given(self.judge.with_inventions(verdict)) if verdict and verdict.theory else None
        )
        if verdict is None:
            return
        verdict = self.judge.with_outputs(verdict)
        key = (verdict.clauses, verdict.fit, verdict.tabled, verdict.outputs, verdict.as_function)
        if self._verdicts.setdefault(key, verdict) is not verdict:
            return
        self.surest = min(
            self.surest, verdict, key=lambda each: float(self.objective.chance_scores(*astuple(each.fit)))
        )
        must_take = bool(self._problem.given) and not self.best.theory
        if must_take or (self._may_lead(verdict) and self._rank(verdict) < self._rank(self.best)):
            self._crown(verdict)
            for listener in self.listeners:
                listener(verdict)

    def score(self, verdict: Verdict) -> float:
        """The program's score, in bits."""
        own = self.objective.score(verdict.fit) + self.generality.bits(verdict)
        return own - self._explanation(verdict).bits

    def outputs_of(self, verdict: Verdict) -> tuple[int, ...]:
        """The arguments that it is run to compute, if any."""
        if verdict.reads:
            return ()
        if verdict.as_function:
            return verdict.outputs
        expected = self._problem.seeming_outputs
        if not expected:
            return verdict.outputs
        if computed := self._explanation(verdict).outputs:
            return computed
        is_ignored = all(clause.ignores(place) for clause in verdict.clauses for place in expected)
        return () if is_ignored and not self._problem.task.is_declared_function else expected

    def _crown(self, verdict: Verdict) -> None:
        self.best = verdict
        self.explained_bits, outputs = self._explanation(verdict)
        self.unexplained_bits = (
            max(map(self._worth, (outputs, self._problem.language.head.outputs))) - self.explained_bits
        )
        """What another program could gain by computing the outputs that the best does not."""
        bits = self.objective.score(verdict.fit) + self.generality.bits(verdict) + self.unexplained_bits
        self.ceiling = self.objective.exact_cost(bits)
        """The most that an exact program could cost, in literals, and still beat the best."""

    def _may_lead(self, verdict: Verdict) -> bool:
        """Whether it could beat the best if its other terms, which take Prolog to find, were perfect."""
        credit = max(map(self._worth, self._directions(verdict)), default=0)
        return self.objective.score(verdict.fit) - credit < self.score(self.best) + 1

    def _rank(self, verdict: Verdict) -> tuple[float, int, int, int, list[str]]:
        """Ties go to a later output, to fewer predicates and variables, and to the first text."""
        last_output = max(self._explanation(verdict).outputs, default=0)
        variables = sum(len(clause.variables) for clause in verdict.clauses)
        text = sorted(format_clause(clause.canonical()) for clause in verdict.clauses)
        return round(self.score(verdict), 4), -last_output, len(called_by(verdict.clauses)), variables, text

    def _directions(self, verdict: Verdict) -> list[tuple[int, ...]]:
        """The outputs that it was built to compute, and those that the examples suggest."""
        suggested = () if verdict.reads else self._problem.language.head.outputs
        return [places for places in dict.fromkeys((verdict.outputs, suggested)) if verdict.theory and places]

    def _explanation(self, verdict: Verdict) -> _Explanation:
        """The most valuable outputs that it computes. They count for less, the more it errs."""
        if verdict not in self._explanations:
            trust = exp(-verdict.fit.errors / self.objective.pos / DISTRUSTED_SHARE)
            trust *= max(LEAST_TRUST, 1 - A_CASE * verdict.cases_for_each(self.objective.pos))
            found = []
            for places in filter(self._worth, self._directions(verdict)):
                bits = self._worth(places) * trust * self.judge.computed_share(verdict, places)
                is_expected = verdict.reads or self._problem.seeming_outputs in ((), places)
                found.append(_Explanation(bits if is_expected else BACKWARDS * bits, places))
            self._explanations[verdict] = max([_Explanation(0, ()), *(each for each in found if each.bits)])
        return self._explanations[verdict]

    def _worth_of_outputs(self, places: tuple[int, ...]) -> float:
        """The bits that computing these places says beyond what the score has counted elsewhere."""
        problem, asked = self._problem, self.judge.asked
        wrong = problem.task.neg.ids if problem.task.neg and problem.seeming_outputs else asked[:0]
        if not places or len(distinct_rows(asked[:, places], wrong[:, places])) == 1:
            return 0
        uncounted = (1 - problem.sparseness) * (1 - self._labelled_share(places))
        outputs = Rows(asked[:, places], problem.relations.symbols)
        literals = sum(OUTPUT + log2(sum(map(self._size, row))) for row in outputs)
        return uncounted * literals * self.objective.literal_bits

    def _size(self, output: Term) -> int:
        """A text that rules make counts by its characters."""
        if isinstance(output, str | String) and self._problem.has_endless_values:
            return max(1, len(output.text if isinstance(output, String) else output))
        return weight(output)

    def _labelled_share(self, places: tuple[int, ...]) -> float:
        """The share of the wrong outputs for the positives' inputs that are negatives."""
        problem, task = self._problem, self._problem.task
        if problem.has_endless_values:
            return 0
        if task.neg is None:
            return 1
        wrong, right = (np.delete(rows.ids, places, axis=1) for rows in (task.neg, task.pos))
        others = prod(len(problem.domains[place]) for place in places) - 1
        return min(1, np.count_nonzero(among(wrong, right)) / (problem.pos * others))
