"""Rules for noisy examples: weighted covering over refinements and counts, as long as validation says."""

from dataclasses import dataclass

import numpy as np

from ilp.language.features.kinds import Condition, Flag
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var
from ilp.models.estimates import Optimism
from ilp.models.weighted.covering import is_readable
from ilp.models.weighted.lists import ListFitter
from ilp.models.weighted.sample import Allowance, WeightedSample
from ilp.models.weighted.splits import Conjunction
from ilp.models.weighted.story import story
from ilp.objective.score import Fit
from ilp.program.estimate import Estimate
from ilp.relations.bits import pack
from ilp.relations.window import Window
from ilp.search.beam.filtering import ClauseFilter
from ilp.search.beam.pruning import prune
from ilp.search.features.flags import has_accident
from ilp.search.features.relations import are_few, relation_features
from ilp.search.judge import Judge
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.work.events import Progress, Run, Step
from ilp.work.meter import Meter


@dataclass(frozen=True)
class ValidatedTheory:
    verdict: Verdict
    estimate: Estimate
    per_missed: float
    per_wrong: float
    """Shares of the examples' whole weight."""
    optimism: Optimism
    is_about_few: bool
    """The examples are about so few things that the other searches may simply have told those apart."""

    def winner(self, standings: Standings, problem: Problem) -> Verdict:
        """The theory that should err least when unseen: this one, or one that the searches proposed."""
        if not self.verdict.theory:
            return standings.surest  # The held-out examples may be too few to show a weak signal.
        credible = [] if self.is_about_few else [rival for rival in standings if is_credible(rival, problem)]
        return min([*credible, self.verdict], key=lambda verdict: self._expected(verdict.fit))

    def _expected(self, fit: Fit) -> float:
        return self.optimism.expected(self.per_missed * fit.missed + self.per_wrong * fit.wrong, fit.cost)


def is_credible(verdict: Verdict, problem: Problem) -> bool:
    """Whether it has no accident, and is short enough to read or covers no negative."""
    if any(has_accident(clause, problem) for clause in verdict.clauses):
        return False
    return not verdict.fit.wrong or is_readable(verdict.clauses, problem.language.limits)


def validated_theory(problem: Problem, judge: Judge, run: Run) -> ValidatedTheory:
    """Rules chosen on held-out examples. Where positives are rare, the two signs count the same."""
    run.emit(Progress("validating rules"))
    evidence = judge.evidence
    window, stands_for = evidence.weighed_window()
    flat = relation_features(problem, window, stands_for, run)
    totals = np.array([problem.neg, problem.pos], np.float64)
    is_balanced = problem.options.balanced or problem.objective.rare
    shares = np.full(2, 0.5) if is_balanced else totals / totals.sum()
    weights = stands_for * (len(window) * shares / totals)[flat.classes]
    sample = WeightedSample(
        flat,
        weights,
        Allowance(problem.limits, problem.language.negation),
        np.random.default_rng(problem.options.seed),
        run,
    )
    validated = ListFitter(sample).validated()

    pruned = [_pruned(sample, rule, problem, window, run) for _, rule in validated.rules]
    verdict = judge.confirmed(judge.as_it_is(pruned))
    estimate, fit = sample.estimate(validated.answers), verdict.fit
    per_wrong, per_missed = (shares / [evidence.objective.neg, evidence.objective.pos]).tolist()
    held_out = 1 - (estimate.balanced_accuracy if is_balanced else estimate.accuracy)
    gap = max(0, held_out - per_missed * fit.missed - per_wrong * fit.wrong)
    return ValidatedTheory(
        verdict, estimate, per_missed, per_wrong, Optimism(gap, fit.cost, len(window)), are_few(flat.groups)
    )


def _pruned(sample: WeightedSample, rule: Conjunction, problem: Problem, window: Window, run: Run) -> Found:
    """The rule without the literals that its other tests have made idle.

    Aggregates stay whole, since their guards may be idle on the examples alone.
    """
    flat, tests, clause = sample.flat, sample.tests(rule), sample.clause(rule)
    passed = flat.passing(tests)
    is_plain = np.array([isinstance(test.feature, Flag) for test in tests])
    plain = tuple(split for split, keep in zip(rule, is_plain, strict=True) if keep)
    counting = passed[~is_plain].all(axis=0)
    inside = Window(
        window.examples[counting & window.is_positive], window.examples[counting & ~window.is_positive]
    )
    clause_filter = ClauseFilter(problem, inside, Meter(run))
    if plain and not run.over and (found := clause_filter.measure(sample.clause(plain))):
        shorter = prune(found, clause_filter, problem, hoist=False)[0].clause
        first = Condition(_as_flag(shorter), "known")
        clause = flat.space.clause([first, *(test for test in tests if not isinstance(test.feature, Flag))])
    events = story(flat, clause.head.name, tests, passed, window.is_positive) if run.tracing else ()
    steps = tuple(event for event in events if isinstance(event, Step))
    return Found(clause, pack(np.logical_and.reduce(passed)), problem.prices.clause(clause), steps)


def _as_flag(clause: Clause) -> Flag:
    """The flag that holds where the clause does. Its head's constants and repeats become equations."""
    arity = len(clause.head.args)
    own = clause.substitute({var: Var(arity + number) for number, var in enumerate(clause.variables)})
    equations = (Struct("=", (Var(place), arg)) for place, arg in enumerate(own.head.args))
    return Flag((*equations, *own.body), 0)
