"""A table with a classifier's answers beside its own columns, as CSV or as a data frame."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.classify import Classified, classify
from ilp.evaluation.scores import class_probabilities
from ilp.formats.tables.cells import PLAIN_DECIMAL
from ilp.formats.text import library
from ilp.logic.printer import format_term, plain_text
from ilp.logic.rows import Floats
from ilp.logic.terms import Real, Struct, Term, Var
from ilp.program.columns import label_type
from ilp.program.probabilities import DIGITS, probability_heading
from ilp.program.program import Program
from ilp.task.database import Database
from ilp.task.table import FALSE, TRUE, Column, Table

_FORMULA = ("=", "+", "-", "@")


def predicted_columns(program: Program, database: Database, *, probabilities: bool) -> list[Column]:
    """As `answer_columns`, for all the rows in memory."""
    table, rows = database.root_table, np.arange(len(database.root_table))
    found = classify(program, database, rows)
    if found.stuck.any():
        row = table.row_names[int(found.stuck.argmax())]
        goal = format_term(Struct(program.target.name, (row, Var(0))), {Var(0): "Class"})
        raise InputError(f"{goal} raises an error, never ends or leaves its class unbound", program.file)
    shares = class_probabilities(program, database, rows, found) if probabilities else {}
    return answer_columns(table, found, shares)


def answer_columns(table: Table, found: Classified, shares: Mapping[Term, Floats]) -> list[Column]:
    """The answers, and then each class's probability. Their names are not the table's own."""
    columns = [replace(found.answers, name="prediction")]
    for label in sorted(shares, key=plain_text):
        answered = np.where(found.clause >= 0, np.round(shares[label], DIGITS), np.nan)
        columns.append(Column.of_numbers(probability_heading(label), answered))
    taken = {column.name for column in table.source}
    while any(column.name in taken for column in columns):
        columns = [replace(column, name=f"new_{column.name}") for column in columns]
    return columns


def as_csv(columns: Sequence[Column], *, with_header: bool = True) -> str:
    """Cells of a text file come back as they were written."""
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    if with_header:
        writer.writerow(_inert((column.written or column).name) for column in columns)
    writer.writerows(zip(*map(_texts, columns), strict=True))
    return out.getvalue()


def as_frame(program: Program, own: Sequence[Column], predicted: Sequence[Column], given: object) -> Any:
    """For pandas. If the table was `given` as such a frame, a copy of that keeps its index and its types."""
    pandas = library("pandas", "pandas")
    answers = replace(predicted[0], type=label_type(program))

    def cells(*columns: Column) -> dict[str, list[Term | None]]:
        return {column.name: _python_cells(column) for column in columns}

    frame = given if isinstance(given, pandas.DataFrame) else pandas.DataFrame(cells(*own))
    return frame.assign(**cells(answers, *predicted[1:]))


def _python_cells(column: Column) -> list[Term | None]:
    """Truth values become `bool`, since Python would take the text `false` for true."""
    values = [float(each) if isinstance(each, Real) else each for each in column.values]
    if column.type and column.type.holds == "booleans":
        values = [each == TRUE if each in (TRUE, FALSE) else each for each in values]
    return replace(column, values=tuple(values)).cells()


def _texts(column: Column) -> list[str]:
    """Each row's cell. Each distinct one is worded once."""
    written = column.written or column
    are_integers = set(map(type, written.values)) == {int}
    if written.is_plain or (are_integers and max(map(abs, written.values)) < 2**64):  # type: ignore[arg-type]
        return list(np.array([*map(str, written.values), ""], object)[written.codes])
    texts = np.array([*map(plain_text, written.values), ""], object)
    code_read = np.full(len(texts), -1)
    code_read[written.codes] = column.codes
    is_text = np.array([*(not isinstance(value, int | float) for value in column.values), False])[code_read]
    texts[is_text] = [_inert(text) for text in texts[is_text]]
    return list(texts[written.codes])


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    may_be_formula = text.lstrip().startswith(_FORMULA) or text.startswith(("\t", "\r"))
    return "'" + text if may_be_formula and not PLAIN_DECIMAL.fullmatch(text) else text
