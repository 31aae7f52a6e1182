"""Classifying a table's rows by running rules in Prolog."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.columns import Expected, assemble
from ilp.formats.tables.sheets import read_sheet
from ilp.logic.printer import format_term
from ilp.logic.terms import Struct, Term, Var
from ilp.phrases import listing
from ilp.program.columns import columns_read, computed_with, expected_types, heading, label_heading
from ilp.program.program import Program
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.task.background import Background
from ilp.task.table import Column, Table, check_numbers, term_ids, with_safe_names
from ilp.task.table_task import table_background

_FORMULA = ("=", "+", "-", "@")


def predict_table(rules: RulesLike, path: str | Path, target_column: str | None = None) -> str:
    """The table as CSV, cell for cell, with one more column: the rules' first answer for each row."""
    with Background() as nothing:
        parsed = read_program(rules, nothing)
        columns = [p.name for p in columns_read(parsed) if not nothing.defines(p)]
    target, types = label_heading(parsed), expected_types(parsed)
    if target_column and fold(target_column.removesuffix("/2")) != fold(target):
        raise InputError(f"the rules predict {target}, not {target_column}", parsed.file)
    wanted = [*(heading(predicate.name) for predicate in columns_read(parsed)), *types]
    sheet = read_sheet(Path(path), Expected([*wanted, target], types, every_row=True))
    table = assemble([column for column in sheet.columns if column.name != target], None, wanted, path)
    safe = with_safe_names(table)
    present = {column.name for column in (*safe.features, *safe.others)}
    if missing := [heading(name) for name in columns if name not in present]:
        sources = dict.fromkeys(
            max((own for own in types if name.startswith(own)), key=len, default=name) for name in missing
        )
        raise InputError(f"the rules need a column that this table lacks: {listing(sources)}", path)
    try:
        answers = classify(parsed, table)
    except InputError as error:
        raise InputError(error.message, error.file or path, error.line) from None
    name = "prediction"
    while any(column.name == name for column in sheet.columns):
        name = f"new_{name}"
    predictions = Column.of(name, answers)
    return _csv([*sheet.columns, predictions])


def classify(rules: Program, table: Table) -> list[Term | None]:
    """Each row's first answer, or None where the rules give none."""
    if rules.target.arity != 2:
        raise InputError(
            f"rules for a table define name(Row, Class), but these define {rules.target}", rules.file
        )
    table = with_safe_names(table)
    check_numbers(table, computed_with(rules))
    defined = {clause.head.predicate for clause in rules.clauses}
    if hidden := [column.name for column in table.features if column.predicate in defined]:
        raise InputError(
            f"the rules define {listing(hidden)}, which would hide the table's own cells", rules.file
        )
    with table_background(table) as background:
        check_calls(rules, background)
        rows = term_ids(table.row_names, background.symbols)
        found = background.engine.first_answers(rules.text, rules.target, (0,), rows[:, None])
    if len(failed := np.flatnonzero(found.status != OK)):
        goal = format_term(Struct(rules.target.name, (table.row_names[failed[0]], Var(0))), {Var(0): "Class"})
        raise InputError(f"{goal} raises an error, never ends or leaves its class unbound", rules.file)
    answers: list[Term | None] = [None] * len(table)
    for row, answer in zip(found.owner.tolist(), found.outputs[:, 0].tolist(), strict=True):
        answers[row] = background.symbols.terms[answer]
    return answers


def _csv(columns: Sequence[Column]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_inert((column.written or column).name) for column in columns)
    cells = (map(_cell, column.cells(), (column.written or column).cells()) for column in columns)
    writer.writerows(zip(*cells, strict=True))
    return out.getvalue()


def _cell(value: Term | None, written: Term | None) -> str:
    text = "" if written is None else written if isinstance(written, str) else format_term(written)
    return text if value is None or isinstance(value, int | float) else _inert(text)


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    return "'" + text if text.lstrip().startswith(_FORMULA) or text.startswith(("\t", "\r")) else text
