"""A decision list: classifying with it in Python, and in Prolog."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.learners.attributes.clause_table import covered
from ilp.learners.attributes.wording import RowWording
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT, called_goals
from ilp.logic.rows import Ids, Mask, Rows
from ilp.logic.terms import Struct, Term, Var
from ilp.search.options import Options
from ilp.task.database import Database
from ilp.task.slices import slices
from ilp.task.table import Table, with_safe_names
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
        database = Database.of(with_safe_names(table))
        for label, clause in reversed(self.rules):
            places[holds(clause, database, np.arange(len(table)))] = self.classes.index(label)
        return places


def holds(clause: Clause, database: Database, rows: NDArray[np.intp]) -> Mask:
    """Of which of those rows of the root table."""
    names, found = database.root_table.row_names, []
    for batch, background in slices(database, [clause], clause.head.predicate, rows):
        with background:
            ids = background.symbols.intern_all([names[row] for row in batch.tolist()])[:, None]
            task = Task(clause.head.predicate, background, Rows(ids, background.symbols))
            found.append(covered(task, Options(), [clause], ids)[0])
    return np.concatenate(found)


def list_clauses(model: DecisionList, wording: RowWording) -> Iterator[Clause]:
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
