"""FOIL as a classifier.

Two searches each propose a decision list, and the one that should err less on unseen rows wins. Validated
lists suit noisy data and thousands of features. The default search, on the best of those features, finds
exact rules of which no single test gives a hint.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from math import log2

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.language.features.kinds import Feature
from ilp.language.limits import LimitWatch
from ilp.learners.attributes.clause_table import holding_rows
from ilp.learners.attributes.tables import example_weights, table_features, training_rows, training_table
from ilp.learners.attributes.wording import RowWording
from ilp.learners.rule_list.model import DecisionList, Rule, list_clauses
from ilp.learners.rule_list.searching import ListSearch
from ilp.logic.clauses import Clause, unfolded
from ilp.logic.goals import CUT, called_goals, is_test
from ilp.logic.printer import format_clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Term, variables
from ilp.models.choice import ChosenList
from ilp.models.estimates import Optimism, by_length
from ilp.models.logistic import softmax
from ilp.models.losses import by_class
from ilp.models.weighted.covering import MOST_NOISY_RULES
from ilp.models.weighted.lists import ListFitter
from ilp.models.weighted.sample import NO_CLASS, Allowance, WeightedSample
from ilp.models.weighted.story import story
from ilp.objective.score import ARGUMENT_BITS, CHANCE_BITS, NEARLY_EXACT, WRONG_LABELS
from ilp.phrases import listing
from ilp.program.estimate import Estimate
from ilp.program.program import Program
from ilp.relations.sampling import FEW_EXAMPLES
from ilp.relations.window import LARGEST_WINDOW
from ilp.search.features.table import FeatureTable
from ilp.search.options import Options
from ilp.task.bias import Bias
from ilp.task.database import Database
from ilp.task.table import Table, affirmative
from ilp.task.task import Task
from ilp.work.events import Event, Progress, Run, share_of_time, withholding

Places = NDArray[np.intp]

SEARCHED_FEATURES = 16
"""The best derived features, which the exact search gets beside the columns."""
SECOND_OPINION = 0.1
"""The share of its usual patience that the exact search gets, where validated rules are already at hand."""


@dataclass(frozen=True)
class _Proposal:
    rules: Sequence[Rule]
    default: Term | None
    answers: Ids
    features: Sequence[Feature]
    """Those that it tests."""
    tests: int
    notes: Sequence[str] = ()
    events: Sequence[Event] = field(default=(), repr=False)
    estimate: Estimate | None = None
    is_graded: bool = False

    @property
    def cost(self) -> int:
        return self.tests + len(self.rules)


def learn(task: Task, options: Options, run: Run) -> Program:
    table, rows, wording = training_table(task), training_rows(task), RowWording.of(task)
    assert table.label and task.database
    classes, given = table.label.values, [_given_rule(clause, task.target) for clause in options.start]
    for rule in given:
        is_open = ~holding_rows([rule.clause], task.database, rows)[0]
        table, rows = table.take(is_open), rows[is_open]
    assert table.label

    if len(table.label.values) > 1:
        rng = np.random.default_rng(options.seed)
        flat = table_features(task, options, rows, table.label.codes, rng, run)
        bias = _less_clauses(task.bias, 1 + len(given))
        best = _Contest(task.database, flat, table, wording, bias, options).winner(rng, run)
        notes = [*best.notes, *flat.notes(best.features)]
    else:
        best, notes = _Proposal((), (*table.label.values, *classes)[0], table.label.codes, (), 0), []
    for event in best.events:
        run.emit(event)
    model = DecisionList(classes, (*given, *best.rules), _allowed_default(best, task, table, rows))
    if model.default is None:
        if not model.rules:
            return wording.program((), model, [*notes, "No rule for any class keeps within the limits."])
        notes.append("No default class keeps within the limits, so a row that no rule answers gets no class.")
    program = wording.program(list_clauses(model, wording), model, [*notes, *_lacking(model, task)])
    return replace(program, estimate=None if given else best.estimate)


def _allowed_default(proposal: _Proposal, task: Task, table: Table, rows: NDArray[np.intp]) -> Term | None:
    """Its default, unless that breaks a limit on the rows that reach it. A search may see only some."""
    assert table.label and task.database
    allowance = Allowance(LimitWatch(task.bias.limits), negation=True)
    if allowance.is_free or proposal.default not in table.label.values:
        return proposal.default
    is_open = ~holding_rows([rule.clause for rule in proposal.rules], task.database, rows).any(axis=0)
    is_right = table.label.codes[is_open] == table.label.values.index(proposal.default)
    return proposal.default if allowance.lets_default(is_right) else None


class _Contest:
    def __init__(
        self,
        database: Database,
        flat: FeatureTable,
        table: Table,
        wording: RowWording,
        bias: Bias,
        options: Options,
    ) -> None:
        assert table.label
        self._flat, self._table, self._label, self._wording = flat, table, table.label, wording
        self._database, self._bias, self._options = database, bias, options
        self._allowance = Allowance(LimitWatch(bias.limits), bias.negation is not False)
        self._weights = example_weights(flat, options)

    def winner(self, rng: np.random.Generator, run: Run) -> _Proposal:
        options = self._options
        is_steered = options.search == "greedy" or options.coverage == "prolog" or not options.constants
        if is_steered and options.balanced:
            raise InputError("--balanced does not go with --coverage prolog or --no-constants")
        is_few = len(self._table) <= FEW_EXAMPLES
        if is_steered or (is_few and not options.balanced and options.row_weights is None):
            searched = self._searched((), np.arange(len(self._flat)), 1, run, lambda *_: True)
            assert searched
            return searched
        with share_of_time(run, 0.7):
            validated, optimism = self._validated(rng, run)
        if run.over or (not self._errors(validated) and validated.tests <= 1):
            return validated
        is_nearly_exact = self._errors(validated) <= NEARLY_EXACT * self._errors(None)
        patience, places = 1.0, np.arange(len(self._flat))
        if not is_few and not is_nearly_exact:
            patience = SECOND_OPINION
            if self._allowance.is_free:  # A limit on coverage counts all the rows.
                places = np.sort(rng.permutation(places)[:LARGEST_WINDOW])
        is_promising = partial(self._gains, validated, optimism, places)
        searched = self._searched(validated.features, places, patience, run, is_promising)
        if searched is None:
            return validated
        if searched.default is None and validated.rules:  # Its rules are precise only where they were fitted.
            return validated
        if not self._is_credible(searched, validated):
            return validated
        return min(validated, searched, key=lambda each: optimism.expected(self._errors(each), each.cost))

    def _gains(
        self,
        validated: _Proposal,
        optimism: Optimism,
        places: Places,
        search: ListSearch,
        codes: Sequence[int],
    ) -> bool:
        """Whether the search's rules for those classes should err far less than the validated ones."""
        classes, weights = self._flat.classes[places], self._weights[places]
        labels, is_theirs = [self._label.values[code] for code in codes], np.isin(classes, codes)

        def fit(rules: Sequence[Rule], answers: Ids) -> tuple[float, int]:
            is_wrong = (answers != classes) & (is_theirs | np.isin(answers, codes))
            cost = sum(1 + len(_reads(rule)) for rule in rules if rule.label in labels)
            return float(weights[is_wrong].sum()) / len(classes), cost

        before, after = fit(validated.rules, validated.answers[places]), fit(search.rules, search.answers)
        own = Optimism(optimism.gap * before[1] / max(1, validated.cost), before[1], len(classes))
        share = float(weights[is_theirs].sum()) / len(classes)
        return own.expected(*after) < min(
            own.expected(*before) / 2, own.expected(*before) - NEARLY_EXACT * share
        )

    def _class(self, code: int) -> Term | None:
        return None if code == NO_CLASS else self._label.values[code]

    def _is_credible(self, searched: _Proposal, validated: _Proposal) -> bool:
        """Whether its rules are few enough to read, and too few to have fitted parents one by one."""
        flat = self._flat
        if flat.groups is not None and self._errors(validated):
            is_rarer = flat.classes != np.bincount(flat.classes).argmax()
            if len(np.unique(flat.groups[is_rarer])) <= 2 * searched.cost:
                return False
        is_short = bool(validated.rules) and len(searched.rules) <= max(
            len(validated.rules), MOST_NOISY_RULES
        )
        return (is_short and not validated.is_graded) or self._errors(
            searched
        ) <= WRONG_LABELS * self._errors(validated)

    def _errors(self, proposal: _Proposal | None) -> float:
        """Their share of the weight. Without a proposal, that of always giving the heaviest class."""
        classes = self._flat.classes
        heaviest = np.full_like(classes, np.bincount(classes, self._weights).argmax())
        answers = proposal.answers if proposal else heaviest
        return self._allowance.errors(answers, classes, self._weights) / len(classes)

    def _validated(self, rng: np.random.Generator, run: Run) -> tuple[_Proposal, Optimism]:
        run.emit(Progress("validating rules"))
        flat, labels = self._flat, self._label.values
        yes = affirmative(labels)
        sample = WeightedSample(flat, self._weights, self._allowance, rng, run)
        found = ListFitter(sample, None if yes is None else labels.index(yes)).validated()
        chosen = ChosenList.of(found, sample)
        if len(labels) == 2 and self._allowance.is_free and found.errors > NEARLY_EXACT * self._errors(None):
            chosen = chosen.or_graded(sample, rng)
        default, tested = chosen.default, [(code, sample.tests(rule)) for code, rule in chosen.rules]
        rules, events = [], list[Event]()
        answers, is_open = np.full(len(flat), default, np.int32), np.ones(len(flat), np.bool_)
        for code, tests in tested:
            name = f"{self._label.name} is {labels[code]}"
            rules.append(Rule(labels[code], flat.space.clause(tests, name)))
            passed = flat.passing(tests)
            if run.tracing:
                events += story(flat, name, tests, passed[:, is_open], flat.classes[is_open] == code)
            answers[is_open & passed.all(axis=0)] = code
            is_open &= ~passed.all(axis=0)
        notes = list(self._allowance.watch.notes()) if (answers != flat.classes).any() else []
        if chosen.is_graded and 0 < (plain := len(found.rules.conjunctions)) < len(rules):
            notes.append(
                "Each rule gives its rows a probability of their own. "
                f"For a list that only gives the classes, use --max-clauses {plain + 1}."
            )
        features = [test.feature for _, tests in tested for test in tests]
        estimate = sample.estimate(chosen.answers, softmax(by_class(chosen.scores)))
        proposal = _Proposal(
            rules,
            self._class(default),
            answers,
            features,
            len(features),
            notes,
            events,
            estimate,
            chosen.is_graded,
        )
        held_out = sample.held_out
        errors = self._allowance.errors(chosen.answers, sample.classes[held_out], sample.weights[held_out])
        gap = max(0, errors / sample.weights[held_out].sum() - self._errors(proposal))
        return proposal, Optimism(gap, proposal.cost, len(flat))

    def _searched(
        self,
        features: Sequence[Feature],
        places: Places,
        patience: float,
        run: Run,
        is_promising: Callable[[ListSearch, Sequence[int]], bool],
    ) -> _Proposal | None:
        """The list that the default search finds on those examples, or None if it was given up."""
        flat = self._flat
        wording = self._wording.deriving(
            flat.space, dict.fromkeys([*flat.best(SEARCHED_FEATURES), *features])
        )
        columns = tuple(flat.columns(wording.features, places))
        names = tuple(map(self._table.row_names.__getitem__, places.tolist()))
        label = replace(self._label, codes=self._label.codes[places])
        table = replace(self._table, row_names=names, features=columns, label=label, others=())
        search = ListSearch(table, self._bias, replace(self._options, patience=patience), self._allowance)
        with withholding(run) as events:
            if not search.search(run, partial(is_promising, search)):
                return None
        definitions = [clause for name in wording.features for clause in wording.derived(name)]
        rules = [Rule(label, unfolded(clause, definitions)) for label, clause in search.rules]
        reads = [name for rule in search.rules for name in _reads(rule)]
        used = [wording.features[name] for name in reads if name in wording.features]
        allowed = [rule for rule in rules if self._allowance.fits(rule.clause)]
        answers = np.full(len(flat), search.default, np.int32)
        if allowed == rules and len(places) == len(flat):
            answers = search.answers
        elif allowed == rules and rules:
            rows = flat.examples[:, 0].astype(np.intp)
            holds = holding_rows([rule.clause for rule in rules], self._database, rows)
            for rule, own in zip(reversed(rules), holds[::-1], strict=True):
                answers[own] = self._label.values.index(rule.label)
        default = self._class(search.default)
        sizes, right = (
            np.bincount(flat.classes, each) for each in (np.ones(len(answers)), answers == flat.classes)
        )
        bits = len(used) * (log2(1 + len(columns)) + ARGUMENT_BITS + CHANCE_BITS)
        estimate = by_length(sizes, right, bits, np.bincount(flat.classes, flat.stands_for))
        return _Proposal(allowed, default, answers, used, len(used), list(search.notes()), events, estimate)


def _reads(rule: Rule) -> list[str]:
    return [goal.name for goal in called_goals(rule.clause.body) if not is_test(goal)]


def _less_clauses(bias: Bias, count: int) -> Bias:
    most = bias.limits.max_clauses
    return replace(
        bias, limits=replace(bias.limits, max_clauses=None if most is None else max(0, most - count))
    )


def _lacking(model: DecisionList, task: Task) -> Iterator[str]:
    answered = {model.default, *(rule.label for rule in model.rules)}
    if labels := [label for label in model.classes if label not in answered]:
        if task.bias.limits.max_clauses is not None and len(model.rules) + 1 >= task.bias.limits.max_clauses:
            yield "The limit --max-clauses left no room for the rules of some classes."
        else:
            yield f"No rule was found for {'class' if len(labels) == 1 else 'classes'} {listing(labels, 5)}."


def _given_rule(clause: Clause, target: Predicate) -> Rule:
    args = clause.head.args
    if clause.head.predicate != target or CUT in clause.body or any(variables(args[1])):
        raise InputError(
            f"a starting rule must read {target.name}(Row, class) :- tests, unlike {format_clause(clause)}"
        )
    return Rule(args[1], Clause(Struct(f"{target.name} is given", args[:1]), clause.body))
