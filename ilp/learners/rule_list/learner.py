"""FOIL as a classifier: rules for one class after another, rarest first, run as a decision list."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ilp.errors import InputError
from ilp.learners.attributes.clause_table import covered
from ilp.learners.attributes.tables import training_table
from ilp.learners.attributes.wording import RowWording
from ilp.learners.foil import portfolio
from ilp.learners.greedy import learner as greedy
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, called_goals
from ilp.logic.printer import format_clause
from ilp.logic.rows import Ids, Mask, Rows
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.phrases import listing
from ilp.program.program import Program
from ilp.search import tuning
from ilp.search.events import Progress, Run, share_of_time
from ilp.search.options import Options
from ilp.task.bias import Mode
from ilp.task.table import ROW, Table, term_ids
from ilp.task.table_task import table_background
from ilp.task.task import Task


class Rule(NamedTuple):
    label: Term
    clause: Clause
    """Its head has the row as its one argument."""


@dataclass(frozen=True)
class DecisionList:
    """The first rule that holds of a row gives its class."""

    classes: tuple[Term, ...]
    rules: tuple[Rule, ...]
    default: Term

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`."""
        places = np.full(len(table), self.classes.index(self.default), np.int32)
        with table_background(table) as background:
            rows = Rows(term_ids(table.row_names, background.symbols)[:, None], background.symbols)
            for label, clause in reversed(self.rules):
                task = Task(clause.head.predicate, background, rows)
                places[covered(task, Options(), [clause], rows.ids)[0]] = self.classes.index(label)
        return places


def learn(task: Task, options: Options, run: Run) -> Program:
    table = training_table(task)
    label = table.label
    assert label
    wording = RowWording.of(table)
    # Many classes share the work that a few would get.
    patience = min(1, tuning.FEW_VALUES / len(label.values))
    learner = _ListLearner(task, table, replace(options, start=(), patience=patience))
    for clause in options.start:
        learner.add(_given_rule(clause, task.target, learner.name(None)))
    *order, default = np.argsort(np.bincount(label.codes), kind="stable").tolist()
    for done, code in enumerate(order):
        if not run.over:
            run.emit(Progress(f"class {label.values[code]}"))
            with share_of_time(run, 1 / (len(order) - done)):
                learner.cover(code, run)
    model = DecisionList(label.values, tuple(learner.rules), label.values[default])
    return wording.program(_clauses(model, wording), model, learner.notes())


class _ListLearner:
    """Adds rules to the list, and keeps track of the rows that none of them has answered."""

    def __init__(self, task: Task, table: Table, options: Options) -> None:
        assert table.label
        self.task, self.label, self.options = task, table.label, options
        self.rows = Rows(term_ids(table.row_names, task.background.symbols)[:, None], task.background.symbols)
        self.open = np.ones(len(table), bool)
        self.rules: list[Rule] = []
        self._classes_noted: dict[str, list[Term]] = {}
        self._without_rule: list[Term] = []
        self._ran_out_of_clauses = False

    def name(self, label: Term | None) -> str:
        """Of the one-argument target, as a trace shows it."""
        return self.label.name if label is None else f"{self.label.name} is {label}"

    def cover(self, code: int, run: Run) -> None:
        label, mine = self.label.values[code], self.label.codes == code
        limits = self.task.bias.limits
        if not (self.open & mine).any():
            return
        if limits.max_clauses is not None:
            limits = replace(limits, max_clauses=limits.max_clauses - 1 - len(self.rules))
            if not limits.max_clauses or limits.max_clauses < 0:
                self._ran_out_of_clauses = True
                return
        task = self._binary(self.name(label), mine)
        search = greedy.learn if self.options.search == "greedy" else portfolio.learn
        found = search(task.replace(bias=replace(task.bias, limits=limits)), self.options, run)
        before = len(self.rules)
        for clause in found.clauses:
            taken = self._holds(clause) & self.open
            # A rule answers for every row that reaches it, so its class must be their commonest.
            counts = np.bincount(self.label.codes[taken], minlength=len(self.label.values))
            if counts[code] > np.delete(counts, code).max():
                self.add(Rule(label, clause))
        for note in found.notes:
            self._classes_noted.setdefault(note, []).append(label)
        if len(self.rules) == before:
            self._without_rule.append(label)

    def notes(self) -> Iterator[str]:
        """Each once, however many classes it is about."""
        for note, labels in self._classes_noted.items():
            yield f"{'Class' if len(labels) == 1 else 'Classes'} {listing(labels, 5)}: {note}"
        if labels := self._without_rule:
            yield f"No rule was found for {'class' if len(labels) == 1 else 'classes'} {listing(labels, 5)}."
        if self._ran_out_of_clauses:
            yield "The limit --max-clauses left no room for the rules of some classes."

    def add(self, rule: Rule) -> None:
        self.rules.append(rule)
        self.open &= ~self._holds(rule.clause)

    def _holds(self, clause: Clause) -> Mask:
        task = self._binary(clause.head.name, self.open)
        return np.asarray(covered(task, self.options, [clause], self.rows.ids)[0])

    def _binary(self, name: str, mine: Mask) -> Task:
        bias = replace(self.task.bias, head=Mode(name, ("+",), (ROW,)))
        pos, neg = self.rows.take(self.open & mine), self.rows.take(self.open & ~mine)
        return Task(Predicate(name, 1), self.task.background, pos, neg, bias=bias)


def _given_rule(clause: Clause, target: Predicate, name: str) -> Rule:
    args = clause.head.args
    if clause.head.predicate != target or CUT in clause.body or any(variables(args[1])):
        raise InputError(
            f"a starting rule must read {target.name}(Row, class) :- tests, unlike {format_clause(clause)}"
        )
    return Rule(args[1], Clause(Struct(name, args[:1]), clause.body))


def _clauses(model: DecisionList, wording: RowWording) -> Iterator[Clause]:
    """The class is unified after the cut, so that asking about a wrong class cannot reach a later rule."""
    answer = Var(0)
    head = wording.answer(answer)
    called = [goal.name for rule in model.rules for goal in called_goals(rule.clause.body)]
    each, generator = wording.generator(called)
    yield Clause(head, (Struct("var", wording.subject), CUT, each, head))
    for label, clause in model.rules:
        rule = clause.substitute({variable: Var(n) for n, variable in enumerate(clause.variables, 1)})
        yield Clause(
            Struct(head.name, (*rule.head.args, answer)), (*rule.body, CUT, Struct("=", (answer, label)))
        )
    yield Clause(wording.answer(model.default))
    yield from generator
