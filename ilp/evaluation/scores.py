"""The scores that rules give: a relation's from `predicted_NAME`, and a classifier's for each class."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import OK, Answers
from ilp.errors import InputError
from ilp.evaluation.classify import Classified
from ilp.evaluation.counting import Consulted, consult
from ilp.logic.printer import plain_text
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Term
from ilp.program.plan.nodes import PlanError
from ilp.program.plan.running import planned_scores
from ilp.program.probabilities import check_probabilities, shares_met
from ilp.program.program import Program
from ilp.task.database import Database
from ilp.task.slices import slices


def tuple_scores(program: Program, rules: Consulted, rows: Ids) -> Floats:
    """Of several answers the greatest counts, and with none it is 0."""
    assert program.scorer
    found = rules.engine.answers(program.scorer, tuple(range(rows.shape[1])), rows, rules.module)
    scores = np.full(len(rows), -np.inf)
    np.maximum.at(scores, found.owner, _numbers(program, found, rules.engine.symbols.terms))
    return np.where(scores > -np.inf, scores, 0)


def class_probabilities(
    program: Program, database: Database, rows: NDArray[np.intp], found: Classified
) -> dict[Term, Floats]:
    """For each class. `found` are the answers for those rows of the root."""
    check_probabilities(program)
    return _as_predicted(program, database, rows) if program.scorer else shares_by_class(program, found)


def _as_predicted(program: Program, database: Database, rows: NDArray[np.intp]) -> dict[Term, Floats]:
    assert program.scorer
    with suppress(PlanError):
        return planned_scores(program, database, rows)
    names, by_class, done = database.root_table.row_names, dict[Term, Floats](), 0
    for batch, background in slices(database, program.clauses, program.scorer, rows):
        symbols = background.symbols
        with background, consult(background.engine, program.text, program.target) as rules:
            ids = symbols.intern_all([names[row] for row in batch.tolist()])[:, None]
            found = rules.engine.answers(program.scorer, (0,), ids, rules.module)
        if (found.status != OK).any():
            row = plain_text(names[batch[found.status != OK][0]])
            raise InputError(f"{program.scorer} raises an error or never ends for row {row}", program.file)
        numbers = _numbers(program, found, symbols.terms)
        for label in np.unique(found.outputs[:, 0]).tolist():
            own, scores = (
                found.outputs[:, 0] == label,
                by_class.setdefault(symbols.terms[label], np.zeros(len(rows))),
            )
            np.maximum.at(scores, done + found.owner[own], numbers[own])
        done += len(batch)
    return by_class


def shares_by_class(program: Program, found: Classified) -> dict[Term, Floats]:
    """The probabilities that go with those answers, by the training rows that got the same."""
    own, answers = [*program.own, None], (*found.answers.values, None)
    cases, case_of = np.unique(
        np.column_stack([found.clause, found.answers.codes]), axis=0, return_inverse=True
    )
    shares = [shares_met(program, own[number], answers[code]) for number, code in cases.tolist()]
    return {label: np.array([each[label] for each in shares])[case_of.ravel()] for label in shares[0]}


def _numbers(program: Program, found: Answers, terms: Sequence[Term]) -> Floats:
    scores = [terms[number] for number in found.outputs[:, -1].tolist()]
    if odd := [each for each in scores if not isinstance(each, int | float)]:
        raise InputError(f"{program.scorer} must end with a number, not {plain_text(odd[0])}", program.file)
    return np.array(scores, np.float64)
