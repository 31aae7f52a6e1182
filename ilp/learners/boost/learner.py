"""`--learner boost`: a scorecard of weighted clauses, for a relation or for a table's rows."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.errors import InputError
from ilp.language.features.kinds import Feature
from ilp.language.limits import LimitWatch
from ilp.learners.attributes.tables import example_weights, table_features, training_rows, training_table
from ilp.learners.attributes.wording import RowWording
from ilp.learners.boost.candidates import TypedWording
from ilp.learners.boost.program import ScorecardWriter
from ilp.learners.boost.scorecard import DIGITS, Scorecard
from ilp.logic.rows import Floats
from ilp.logic.terms import Predicate, Term
from ilp.models.boosting.fitting import Boosted, fit_classes
from ilp.models.boosting.forest import MOST_FOLDS
from ilp.models.boosting.selection import WeightedRule
from ilp.models.weighted.sample import Allowance, WeightedSample
from ilp.program.emit import emitted_name
from ilp.program.estimate import Estimate
from ilp.program.program import Program, score_predicate
from ilp.program.scorecard import WeightedClause
from ilp.search.evidence import Evidence
from ilp.search.features.relations import relation_features
from ilp.search.features.table import FeatureTable
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.task.inference import infer_language
from ilp.task.table import FALSE, TRUE, positive_class
from ilp.task.task import Task
from ilp.work.events import Run

_NO_SIGNAL = "No clause told the held-out examples apart better than chance."

_RARE_SHARE = 0.1
"""A table with more of the background's facts than this is not one that new data may lack."""

RARE_FACTS = 40
"""A table with fewer facts may be absent from new data by chance."""
MOST_WEIGHTED = 190
"""Clauses, so that a scorecard of two classes has at most 200 in all."""
WEIGHTED_A_CLASS = 12
"""Clauses, where the classes are very many."""


def learn(task: Task, options: Options, run: Run) -> Program:
    scorer = score_predicate(emitted_name(task))
    if scorer in task.background.predicates():
        raise InputError(f"the input defines {scorer}, which is the name of the probabilities: rename it")
    return (_for_relation if task.table is None else _for_table)(task, scorer, options, run)


def _for_relation(task: Task, scorer: Predicate, options: Options, run: Run) -> Program:
    problem = Problem(task, infer_language(task), options)
    if not problem.neg:
        raise InputError(f"there are no negative examples of {task.target}, so there is only one class")
    flat = relation_features(problem, *Evidence(problem).weighed_window(), run)
    allowance = Allowance(problem.limits, problem.language.negation)
    card, estimate, used = _Scoring(flat, (FALSE, TRUE), 1, options).card(allowance, run)
    if not used:
        return Program.of(task.target, notes=(_NO_SIGNAL,))
    wording = TypedWording(task.target, {each.name for each in task.background.predicates()}, problem)
    clauses = ScorecardWriter(card, wording, scorer.name, is_relation=True).clauses()
    program = Program.of(task.target, clauses, estimate=estimate)
    return replace(program, optional=frozenset(rare_tables(problem)).intersection(program.needs))


def rare_tables(problem: Problem) -> Iterator[Predicate]:
    """Those with a few facts about the examples' own things. So many clauses are likely to call some."""
    background, own = problem.task.background, set(problem.language.head.types)
    facts = sum(info.clauses for info in background.predicates().values())
    few = min(RARE_FACTS, _RARE_SHARE * facts)
    for mode in problem.language.modes:
        is_about_them = (
            not mode.meaning and not own.isdisjoint(mode.types) and background.is_table(mode.predicate)
        )
        if is_about_them and len(background.table(mode.predicate)) < few:
            yield mode.predicate


def _for_table(task: Task, scorer: Predicate, options: Options, run: Run) -> Program:
    if not options.constants or options.coverage == "prolog":
        raise InputError("on a table, --learner boost does not go with --no-constants or --coverage prolog")
    label, wording = training_table(task).label, RowWording.of(task)
    assert label
    rng = np.random.default_rng(options.seed)
    flat = table_features(task, options, training_rows(task), label.codes, rng, run)
    allowance = Allowance(LimitWatch(task.bias.limits), task.bias.negation is not False)
    positive = positive_class(label.values, np.bincount(label.codes).tolist())
    card, estimate, used = _Scoring(flat, label.values, positive, options).card(allowance, run)
    clauses = ScorecardWriter(card, wording, scorer.name, is_relation=False).clauses()
    return replace(
        wording.program(clauses, card, flat.notes(used) if used else [_NO_SIGNAL]), estimate=estimate
    )


class _Scoring:
    def __init__(
        self, flat: FeatureTable, classes: tuple[Term, ...], positive: int, options: Options
    ) -> None:
        """Of two classes, the `positive` one gets the points."""
        self._flat, self._classes, self._positive, self._options = flat, classes, positive, options
        threshold = options.settings.get("threshold")
        self._threshold = None if threshold is None else float(str(threshold))
        if self._threshold is not None and (len(classes) > 2 or options.balanced):
            raise InputError("--threshold is for two classes, and takes the place of --balanced")
        if self._threshold is not None and not 0 < self._threshold < 1:
            raise InputError(f"--threshold must be a probability between 0 and 1, not {threshold!r}")

    def card(self, allowance: Allowance, run: Run) -> tuple[Scorecard, Estimate, list[Feature]]:
        """With its estimate and the features that it tests.

        Clauses are sought as if the classes were equally common. Calibration then restores their shares.
        """
        flat, options, rng = self._flat, self._options, np.random.default_rng(self._options.seed)
        alone = replace(flat, stands_for=None)  # The sample says what each example stands for.
        balanced, plain = (example_weights(alone, replace(options, balanced=each)) for each in (True, False))
        sample = WeightedSample(flat, balanced, allowance, rng, run, most_folds=MOST_FOLDS)
        most = allowance.watch.limits.max_clauses or max(MOST_WEIGHTED, WEIGHTED_A_CLASS * len(self._classes))
        weights = plain[sample.places] * sample.stands_for
        boosted = fit_classes(sample, weights, most, rng)
        points = sorted(self._points(boosted, sample), key=lambda each: -abs(each.weight))
        card = Scorecard(
            self._classes, tuple(points), self._stakes(np.bincount(sample.classes, weights) / weights.sum())
        )
        estimate = sample.estimate(card.decided(boosted.held_out), boosted.held_out)
        used = [test.feature for rule in boosted.rules for test in sample.tests(rule.tests)]
        return card, estimate, used

    def _points(self, boosted: Boosted, sample: WeightedSample) -> Iterator[WeightedClause]:
        bases = (boosted.bases - boosted.bases.mean()).tolist()
        if len(self._classes) == 2:
            sign = 1 if self._positive else -1
            rules = [WeightedRule(1, (), bases[1] - bases[0]), *boosted.rules]
            rules = [WeightedRule(self._positive, rule.tests, sign * rule.weight) for rule in rules]
        else:
            rules = [*(WeightedRule(label, (), base) for label, base in enumerate(bases)), *boosted.rules]
        for rule in rules:
            if (weight := round(rule.weight, DIGITS) + 0.0) or not rule.tests:
                yield WeightedClause(sample.clause(rule.tests), weight, self._classes[rule.column])

    def _stakes(self, priors: Floats) -> tuple[float, ...]:
        """Each class counts the same if it is chosen where it is likelier than on average."""
        is_balanced = self._options.balanced
        if len(priors) > 2:
            return tuple(np.exp(np.log(priors).round(DIGITS) * is_balanced).tolist())
        threshold = float(f"{priors[self._positive]:.3g}") if is_balanced else self._threshold or 0.5
        return (1 - threshold, threshold) if self._positive else (threshold, 1 - threshold)
