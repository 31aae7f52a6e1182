"""A decision list: classifying with it in Python, and in Prolog."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.learners.attributes.clause_table import RowClauses
from ilp.learners.attributes.wording import Wording
from ilp.logic.clauses import Clause
from ilp.logic.goals import CUT
from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Term, Var
from ilp.models.weighted.sample import NO_CLASS
from ilp.task.table import Table


class Rule(NamedTuple):
    label: Term
    clause: Clause
    """Its head has the row as its one argument."""


@dataclass(frozen=True)
class DecisionList:
    """The first rule that holds of a row gives its class."""

    classes: tuple[Term, ...]
    rules: tuple[Rule, ...]
    default: Term | None
    """None if the limits allow no default."""

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`, or `NO_CLASS`."""
        return self.answers[self.deciding(table)]

    @property
    def answers(self) -> Ids:
        """Of each rule and then the default, as places in `classes`."""
        labels = (*(rule.label for rule in self.rules), self.default)
        return np.array([NO_CLASS if each is None else self.classes.index(each) for each in labels], np.int32)

    def deciding(self, table: Table) -> NDArray[np.intp]:
        """For each row, the number of the first rule that holds. The default comes after them all."""
        holding = self._clauses.holding(table)
        return np.asarray(np.vstack([holding, np.ones(len(table), np.bool_)]).argmax(axis=0))

    @cached_property
    def _clauses(self) -> RowClauses:
        return RowClauses([rule.clause for rule in self.rules])


def list_clauses(model: DecisionList, wording: Wording) -> Iterator[Clause]:
    """The class is unified after the cut, so that asking about a wrong class cannot reach a later rule."""
    answer, (before, after) = Var(0), wording.listing(rule.clause.body for rule in model.rules)
    yield from before
    for label, clause in model.rules:
        rule = clause.substitute({variable: Var(n) for n, variable in enumerate(clause.variables, 1)})
        head = Struct(wording.target.name, (*rule.head.args, answer))
        yield Clause(head, (*rule.body, CUT, Struct("=", (answer, label))))
    if model.default is not None:
        yield Clause(Struct(wording.target.name, (*wording.subject, model.default)))
    yield from after
