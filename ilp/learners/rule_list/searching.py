"""A decision list from the default search: rules for one class after another, rarest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from ilp.learners import foil
from ilp.learners.attributes.clause_table import covered
from ilp.learners.greedy import learner as greedy
from ilp.learners.rule_list.model import Rule
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask, Rows
from ilp.logic.terms import Predicate, Term
from ilp.models.weighted.sample import NO_CLASS, Allowance
from ilp.phrases import listing
from ilp.search.options import Options
from ilp.task.bias import Bias, Mode
from ilp.task.database import Database
from ilp.task.table import ROW, Table
from ilp.task.table_task import table_bias
from ilp.task.task import Task
from ilp.work.events import Progress, Run, share_of_time
from ilp.work.meter import SECOND

FEW_CLASSES = 6
"""More share the work that so many would get."""
ON_TRUST = 1 * SECOND
LAST_CLASSES = 2
"""A search that is set to take more work than this, before its last classes, must show that it pays."""


class ListSearch:
    """Adds rules to the list, and keeps track of the rows that none of them has answered."""

    def __init__(self, table: Table, bias: Bias, options: Options, allowance: Allowance) -> None:
        assert table.label
        self._allowance = allowance
        self._background, self._label = Database.of(table).background(), table.label
        own = table_bias(table, table.label)
        self._bias = replace(own, limits=bias.limits, negation=bias.negation)
        self._bias = (
            self._bias if bias.names_constants else replace(self._bias, constants={}, names_constants=False)
        )
        # Many classes share the work that a few would get.
        patience = options.patience * min(1, FEW_CLASSES / len(table.label.values))
        self._options = replace(options, start=(), patience=patience, is_auxiliary=True)
        self._rows = Rows(
            self._background.symbols.intern_all(table.row_names)[:, None], self._background.symbols
        )
        self._open = np.ones(len(table), np.bool_)
        self._classes_noted: dict[str, list[Term]] = {}
        *self._order, self.default = np.argsort(np.bincount(self._label.codes), kind="stable").tolist()
        self.rules: list[Rule] = []
        self.answers = np.full(len(table), self.default, np.int32)

    def search(self, run: Run, is_promising: Callable[[Sequence[int]], bool]) -> bool:
        """Whether it went through all the classes. If that will take long, those so far must be promising."""
        start, to_judge = run.work, len(self._order) - LAST_CLASSES
        with self._background, self._background.engine.until(lambda: run.over):
            for done, code in enumerate(self._order):
                will_take_long = (run.work - start) * to_judge > done * run.effort * ON_TRUST
                if done < to_judge and will_take_long and not is_promising(self._order[:done]):
                    return False
                if not run.over:
                    run.emit(Progress(f"class {self._label.values[code]}"))
                    with share_of_time(run, 1 / (len(self._order) - done)):
                        self._cover(code, run)
            if not self._allowance.lets_default(self._label.codes[self._open] == self.default):
                self._cover(self.default, run)
                self.answers[self._open] = self.default = NO_CLASS
        return True

    def _cover(self, code: int, run: Run) -> None:
        label, mine = self._label.values[code], self._label.codes == code
        limits = self._bias.limits
        if limits.max_clauses is not None:
            limits = replace(limits, max_clauses=limits.max_clauses - len(self.rules))
        if not (self._open & mine).any() or (limits.max_clauses is not None and limits.max_clauses < 1):
            return
        task = self._binary(f"{self._label.name} is {label}", mine)
        search = greedy.learn if self._options.search == "greedy" else foil.learn
        found = search(task.replace(bias=replace(task.bias, limits=limits)), self._options, run)
        for clause in found.clauses:
            taken = self._holds(clause) & self._open
            # A rule answers for every row that reaches it, so its class must be their commonest.
            counts = np.bincount(self._label.codes[taken], minlength=len(self._label.values))
            is_allowed = self._allowance.watch.allows_coverage(counts[code], counts.sum() - counts[code])
            if is_allowed and counts[code] > np.delete(counts, code).max():
                self.rules.append(Rule(label, clause))
                self.answers[taken] = code
                self._open &= ~taken
        for note in found.notes:
            self._classes_noted.setdefault(note, []).append(label)

    def notes(self) -> Iterator[str]:
        """Each once, however many classes it is about."""
        for note, labels in self._classes_noted.items():
            yield f"{'Class' if len(labels) == 1 else 'Classes'} {listing(labels, 5)}: {note}"

    def _holds(self, clause: Clause) -> Mask:
        task = self._binary(clause.head.name, self._open)
        return np.asarray(covered(task, self._options, [clause], self._rows.ids)[0])

    def _binary(self, name: str, mine: Mask) -> Task:
        bias = replace(self._bias, head=Mode(name, ("+",), (ROW,)))
        pos, neg = self._rows.take(self._open & mine), self._rows.take(self._open & ~mine)
        return Task(Predicate(name, 1), self._background, pos, neg, bias=bias)
