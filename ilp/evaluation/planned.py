"""A table's answers and scores by arrays. Each function raises `PlanError` where only Prolog can tell."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats
from ilp.logic.terms import Term
from ilp.program.plan.arrays import Columns
from ilp.program.plan.nodes import Cell, First, Node, PlanError, Row
from ilp.program.plan.totals import Arrays
from ilp.program.plan.unfolding import Unfolder
from ilp.program.program import Program
from ilp.task.database import Database
from ilp.task.table import Column, number_term

ROWS_AT_ONCE = 100_000


def planned_answers(
    program: Program, database: Database, rows: NDArray[np.intp]
) -> tuple[Column, NDArray[np.integer]]:
    """Each row's first answer, and the place of the clause that gave it, or -1."""
    unfolder = _unfolder(program, database)
    answers = unfolder.answers(program.target, is_first_only=True)
    first, terms, clauses = First(tuple(each.conditions for each in answers)), [], []
    for arrays in _batches(unfolder.example, rows):
        places = arrays.sure_number(first, np.ones(arrays.size, np.bool_))
        found, clause = np.full(arrays.size, None, object), np.full(arrays.size, -1)
        for place, (_, [value], number) in enumerate(answers):
            own = places == place
            clause[own] = number
            if isinstance(value, Cell) and not value.part:
                cells = value.field.column.values
                found[own] = [cells[code] for code in arrays.code(value, value.field)[own].tolist()]
            elif not isinstance(value, Node):
                found[own] = [value]
            elif program.regression and not isinstance(value, Row):
                found[own] = list(map(number_term, arrays.sure_number(value, own)[own].tolist()))  # type: ignore[arg-type]
            else:
                raise PlanError("whether a class is an integer or a float")
        terms += found.tolist()
        clauses.append(clause)
    return Column.of("", terms), np.concatenate(clauses)


def planned_scores(program: Program, database: Database, rows: NDArray[np.intp]) -> dict[Term, Floats]:
    """For each class, the greatest score that the rules give each row, or 0."""
    assert program.scorer
    unfolder = _unfolder(program, database)
    answers = unfolder.answers(program.scorer, is_first_only=False)
    if any(isinstance(each.outputs[0], Node) or isinstance(each.outputs[1], str | Row) for each in answers):
        raise PlanError("a score that is no number, or a class that is no constant")
    scores, done = {each.outputs[0]: np.zeros(len(rows)) for each in answers}, 0
    for arrays in _batches(unfolder.example, rows):
        for conditions, (label, value), _ in answers:
            holds, own = arrays.holding(conditions), scores[label][done : done + arrays.size]
            np.maximum(own, arrays.sure_number(value, holds), out=own, where=holds)
        done += arrays.size
    return scores


def _unfolder(program: Program, database: Database) -> Unfolder:
    if database.programs or program.tabled:
        raise PlanError("what a Prolog background adds")
    return Unfolder(program, database)


def _batches(example: Row, rows: NDArray[np.intp]) -> Iterator[Arrays]:
    columns = Columns()
    for batch in np.array_split(rows, 1 + len(rows) // ROWS_AT_ONCE):
        yield Arrays(columns, len(batch), {example: batch})
