"""The answers that a large database sends back, as columns."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.classify import Classified
from ilp.evaluation.predicted_table import answer_columns
from ilp.evaluation.scores import shares_by_class
from ilp.formats.tables.column_types import value_column
from ilp.logic.rows import Floats
from ilp.logic.terms import Term
from ilp.program.probabilities import check_probabilities
from ilp.program.program import Program
from ilp.program.sql.streams import Streams
from ilp.task.database import Database
from ilp.task.table import Column, Table


def predicted_batches(
    program: Program, database: Database, *, probabilities: bool
) -> Iterator[tuple[list[Column], list[Column]]]:
    """For some rows at a time, the table's own columns and the predicted ones.

    It raises `PlanError` at once if the rules have no SQL form.
    """
    if probabilities:
        check_probabilities(program)
    streams, table = Streams(program, database, is_regression=bool(program.regression)), database.root_table
    classes = streams.scored_classes if probabilities else []

    def columns(rows: Sequence[Sequence[Any]]) -> tuple[list[Column], list[Column]]:
        cells = list(zip(*rows, strict=True))
        own = [value_column(each.name, cells.pop(0), each.type) for each in table.source]
        found = classified(streams, cells.pop(0))
        if streams.are_computed:
            found = replace(found, answers=Column.of_numbers("", np.array(cells.pop(0), np.float64)))
        shares = probabilities_of(program, found, classes, cells) if probabilities else {}
        return own, answer_columns(table, found, shares)

    return map(columns, streams.rows(with_scores=probabilities))


def classified(streams: Streams, places: Sequence[int | None]) -> Classified:
    """The answers at those places. One that the database computes is missing."""
    chosen = np.nan_to_num(np.array(places, np.float64), nan=-1).astype(np.intp)
    answers = Column.of(
        "", [*(None if streams.are_computed else each.outputs[0] for each in streams.answers), None]
    )
    clauses = np.array([*(each.clause for each in streams.answers), -1])
    return Classified(answers.take(chosen), clauses[chosen], np.zeros(len(chosen), np.bool_))


def probabilities_of(
    program: Program, found: Classified, classes: Sequence[Term], scores: Sequence[Sequence[float]]
) -> dict[Term, Floats]:
    """From the database's `scores` for those classes if the rules give any, or else from their answers."""
    if not program.scorer:
        return shares_by_class(program, found)
    return {label: np.array(own, np.float64) for label, own in zip(classes, scores, strict=True)}


def row_names(table: Table, ids: Sequence[object]) -> list[Term]:
    """The terms for some cells of the key, or for some rows' numbers."""
    names = value_column("", ids, table.column(table.key).type if table.key else None).cells()
    return ["?" if name is None else name for name in names]


def unlabelled(table: Table) -> InputError:
    assert table.label
    return InputError(f"no row has a value in column {table.label.name}")
