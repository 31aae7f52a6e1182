"""A table's answers and scores by arrays. Each function raises `PlanError` where only Prolog can tell."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Mask, Symbols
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
    first, symbols, codes, clauses = First(tuple(each.conditions for each in answers)), Symbols(), [], []
    for arrays in _batches(unfolder.example, rows):
        places = arrays.sure_number(first, np.ones(arrays.size, np.bool_))
        found, clause = np.full(arrays.size, -1, np.int32), np.full(arrays.size, -1)
        for place, (_, [value], number) in enumerate(answers):
            own = places == place
            clause[own] = number
            if isinstance(value, Cell) and not value.part:
                cells = value.field.column.values
                terms = [cells[code] for code in arrays.code(value, value.field)[own].tolist()]
            elif not isinstance(value, Node):
                terms = [value] if own.any() else []
            elif program.regression and not isinstance(value, Row):
                terms = list(map(number_term, arrays.sure_number(value, own)[own].tolist()))  # type: ignore[arg-type]
            else:
                raise PlanError("whether a class is an integer or a float")
            found[own] = symbols.intern_all(terms)
        codes.append(found)
        clauses.append(clause)
    return Column("", np.concatenate(codes), tuple(symbols.terms), numeric=False), np.concatenate(clauses)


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


class Bodies:
    """The plan of the target's clauses, each of whose heads has the row as its one argument."""

    def __init__(self, program: Program, database: Database) -> None:
        unfolder = _unfolder(program, database)
        self._example, self._count = unfolder.example, len(program.own)
        self._answers = unfolder.answers(program.target, is_first_only=False)

    def holding(self, rows: NDArray[np.intp], columns: Columns | None = None) -> Mask:
        """Clauses by those rows."""
        holding, done = np.zeros((self._count, len(rows)), np.bool_), 0
        for arrays in _batches(self._example, rows, columns):
            for conditions, _, number in self._answers:
                holding[number, done : done + arrays.size] |= arrays.holding(conditions)
            done += arrays.size
        return holding


def _unfolder(program: Program, database: Database) -> Unfolder:
    if database.programs or program.tabled:
        raise PlanError("what a Prolog background adds")
    return Unfolder(program, database)


def _batches(example: Row, rows: NDArray[np.intp], columns: Columns | None = None) -> Iterator[Arrays]:
    columns = columns or Columns()
    for batch in np.array_split(rows, 1 + len(rows) // ROWS_AT_ONCE):
        yield Arrays(columns, len(batch), {example: batch})
