"""How much more search a best program is worth."""

from functools import cached_property
from math import prod, sqrt

from ilp.objective.score import Fit, Objective
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.meter import SECOND

FOR_SHORTER = 0.15 * SECOND
FOR_DOUBTFUL = 0.8 * SECOND
"""For an exact program, times the root of the literals that might be saved; and more if it may be chance."""
MOST_TO_SAVE = 16
"""A program that is shorter by more literals is no harder to find."""
FOR_EXACT = 1.5 * SECOND
LEAST_FOR_EXACT = 5 * SECOND
MOST_FOR_EXACT = 30 * SECOND
"""For each literal's worth of errors that a better program might mend, and in all."""
MOST_FOR_OUTPUTS = 3 * SECOND
FOR_DOUBTFUL_OUTPUTS = 15 * SECOND
"""On terms: where an exact program does not compute the seeming outputs; and where it may fit by chance."""
SHORT = 8
"""A program of so few literals has memorised nothing, and one of twice as many well may."""
EXTRAS = 0.25
"""The share of a memorising program's cost that is not for plain calls."""
SUPPORT = 5
"""The positives that it takes to trust a further clause."""
FOR_NOISE = 3 * SECOND
"""Where the errors look like noise."""
FOR_DOUBTFUL_NOISE = 6 * SECOND
"""Where they are few, or among few examples, or no program has been found."""
MARGIN = 0.5
"""The least saving in literals that is worth more search."""
LEAST_SAVING = 0.02
NOISY_SAVING = 0.1
"""The share of the score that counts as an improvement; and among many examples that seem noisy."""
ENOUGH_POSITIVES = 30
ENOUGH_EXAMPLES = 100
"""Among so many, errors on both signs may be noise."""
ENOUGH_FOR_NOISE = 80
MANY_ERRORS = 40
"""Among so many examples of each sign, so many errors surely are."""


class Patience:
    def __init__(self, problem: Problem, standings: Standings) -> None:
        self._standings, self._scale = standings, problem.options.patience
        self._expects_noise, self._has_terms = problem.options.is_auxiliary, problem.has_endless_values
        self._prices, self._is_open = problem.prices, problem.task.bias.is_open
        self._renewed_at = standings.best
        self._priced = standings.empty, 0.0
        self.exhausted_below = 2.0
        """Every clause that costs less has been tried."""

    @property
    def patience(self) -> float:
        standings, objective = self._standings, self._standings.objective
        fit = standings.best.fit
        if fit.exact or (not fit.missed and fit.wrong <= self._wrong_as_given):
            return self._scale * self._for_better
        if self.suspects_noise:
            return self._scale * (FOR_NOISE if self._is_surely_noisy else FOR_DOUBTFUL_NOISE)
        to_mend = float(objective.error_bits(fit.missed, fit.wrong)) + standings.unexplained_bits
        work = FOR_EXACT * to_mend / objective.literal_bits
        return self._scale * min(max(work, LEAST_FOR_EXACT), MOST_FOR_EXACT)

    @cached_property
    def _wrong_as_given(self) -> float:
        """The negatives that the user's own clauses prove, which no further clause can mend."""
        given = self._standings.judge.with_given(self._standings.empty)
        return given.fit.wrong if given else 0

    @property
    def doubt(self) -> float:
        """How easily the best program may fit by chance, from 0 to 1: how little it compresses."""
        standings, objective = self._standings, self._standings.objective
        evidence = max(1, objective.label_bits + standings.explained_bits)
        return min(1, standings.best.fit.cost * objective.literal_bits / (2 * evidence)) ** 2

    @property
    def _for_better(self) -> float:
        """The patience with an exact program."""
        standings = self._standings
        to_save = standings.ceiling - self.exhausted_below
        if to_save < MARGIN:
            return 0
        for_shorter = sqrt(min(to_save, MOST_TO_SAVE)) * (FOR_SHORTER + FOR_DOUBTFUL * self.doubt)
        uncomputed = self._has_terms * standings.unexplained_bits / standings.objective.literal_bits
        for_outputs = min(FOR_EXACT * uncomputed, MOST_FOR_OUTPUTS)
        for_outputs += FOR_DOUBTFUL_OUTPUTS * self._doubt_of_outputs
        return max(for_shorter, for_outputs, MOST_FOR_EXACT * max(self._memorised, self._only_checks))

    @property
    def _doubt_of_outputs(self) -> float:
        """From 0 to 1. An expression may fit few examples by chance, and so may cases that have few each."""
        best, objective = self._standings.best, self._standings.objective
        is_expression = best.outputs and not any(clause.is_recursive for clause in best.clauses)
        if not is_expression or not self._is_open or not (self._has_terms or best.lists):
            return 0
        return min(1, max(4 * self.doubt, (SUPPORT * best.cases_for_each(objective.pos)) ** 2))

    @property
    def is_exact(self) -> bool:
        return self._standings.best.fit.exact and not self.may_be_memorised and self._only_checks < 1 / 2

    @property
    def _only_checks(self) -> float:
        """From 0 to 1, where the target seems a function on terms and the best program gives no outputs."""
        standings = self._standings
        if not self._has_terms or not self._is_open or standings.unexplained_bits <= 0:
            return 0
        return (standings.unexplained_bits / (standings.unexplained_bits + standings.explained_bits)) ** 4

    @property
    def may_be_memorised(self) -> bool:
        return self._memorised > 1 / 2

    @property
    def _memorised(self) -> float:
        """From 0 to 1, for an exact program. It rises with the bits that it takes beside the labels' own.

        A long one that memorises also leans on constants, negations and aggregates.
        """
        best = self._standings.best
        if not best.fit.exact or best.fit.cost <= SHORT or self._expects_noise:
            return 0
        signs = 4 * self.doubt, best.fit.cost / SHORT - 1, self._extras(best) / best.fit.cost / EXTRAS
        return prod(min(1, each) for each in signs) ** 2

    def _extras(self, best: Verdict) -> float:
        """What it costs beyond its plain calls. The schedule asks at every tick."""
        if self._priced[0] is not best:
            searched = (clause for each in best.inventions if each.price is None for clause in each.clauses)
            extras = sum(self._prices.clause(clause) - clause.size for clause in (*best.clauses, *searched))
            self._priced = best, max(0, extras)
        return self._priced[1]

    @property
    def suspects_noise(self) -> bool:
        standings, best = self._standings, self._standings.best
        if self._has_terms and best.fit.missed == 0 and standings.unexplained_bits > standings.explained_bits:
            return self._expects_noise  # A rule that lets many outputs pass is no noisy function.
        fit, objective = best.fit if best.theory else standings.surest.fit, standings.objective
        if self._has_terms and objective.errs_often(fit) and objective.pos <= ENOUGH_FOR_NOISE:
            return self._expects_noise  # A program on terms is wrong on most examples until it is right.
        return self._is_sample or self._expects_noise or looks_like_noise(fit, objective)

    @property
    def _is_sample(self) -> bool:
        """Whether the best program takes the positives for a few of those that hold, and proves them all."""
        fit, objective = self._standings.best.fit, self._standings.objective
        return objective.unlabelled and not fit.missed and fit.wrong > 2 * objective.pos

    @property
    def _is_surely_noisy(self) -> bool:
        best, objective = self._standings.best, self._standings.objective
        are_many = min(objective.pos, objective.neg) > ENOUGH_FOR_NOISE
        return (
            self._is_sample
            or self._expects_noise
            or (bool(best.theory) and are_many and best.fit.errors >= MANY_ERRORS)
        )

    def has_improved(self) -> bool:
        standings, before, best = self._standings, self._renewed_at, self._standings.best
        if best is before:
            return False
        objective = standings.objective
        is_noisy = self.suspects_noise and min(objective.pos, objective.neg) > ENOUGH_FOR_NOISE
        share = NOISY_SAVING if is_noisy else LEAST_SAVING
        least = max(MARGIN * objective.literal_bits, share * objective.score(best.fit))
        if standings.score(before) - standings.score(best) < least:
            return False
        self._renewed_at = best
        return True


def looks_like_noise(fit: Fit, objective: Objective) -> bool:
    """Whether wrong or missing labels explain the errors as well as a better program would.

    That takes many examples. Noise also strikes both signs, where a missing clause or test strikes one.
    """
    if objective.errs_often(fit) and min(objective.pos, objective.neg) > ENOUGH_FOR_NOISE:
        return True
    has_both_signs = fit.wrong > 0 and (fit.missed > 0 or objective.unlabelled)
    is_enough = objective.pos >= ENOUGH_POSITIVES and objective.pos + objective.neg >= ENOUGH_EXAMPLES
    return is_enough and (has_both_signs or fit.errors == 1)
