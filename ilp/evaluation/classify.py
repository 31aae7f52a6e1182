"""Classifying a table's rows by running rules in Prolog."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.columns import assemble
from ilp.formats.tables.sheets import read_sheet
from ilp.logic.builtins import ARITHMETIC
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals
from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.phrases import listing
from ilp.program.program import Program
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.task.background import Background
from ilp.task.table import RENAMED, Column, Table, check_numbers, safe_names, term_ids, with_safe_names
from ilp.task.table_task import table_background

_FORMULA = ("=", "+", "-", "@")


def predict_table(rules: RulesLike, path: str | Path, target_column: str | None = None) -> str:
    """The table as CSV, cell for cell, with one more column: the rules' first answer for each row."""
    with Background() as nothing:
        parsed = read_program(rules, nothing)
        columns = [p.name for p in _cells_read(parsed.clauses) if not nothing.defines(p)]
    target = _as_written(parsed.target.name)
    if target_column and fold(target_column.removesuffix("/2")) != fold(target):
        raise InputError(f"the rules predict {target}, not {target_column}", parsed.file)
    wanted = [_as_written(predicate.name) for predicate in _cells_read(parsed.clauses)]
    sheet = read_sheet(Path(path), [*wanted, target])
    table = assemble([column for column in sheet.columns if column.name != target], None, wanted, path)
    present = {column.name for column in with_safe_names(table).features}
    if missing := [_as_written(name) for name in columns if name not in present]:
        raise InputError(f"the rules need a column that this table lacks: {listing(missing)}", path)
    try:
        answers = classify(parsed, table)
    except InputError as error:
        raise InputError(error.message, error.file or path, error.line) from None
    name = "prediction"
    while any(column.name == name for column in sheet.columns):
        name = f"new_{name}"
    predictions = Column.of(name, answers)
    return _csv([*sheet.columns, predictions], [*(sheet.written or sheet.columns), predictions])


def classify(rules: Program, table: Table) -> list[Term | None]:
    """Each row's first answer, or None where the rules give none."""
    if rules.target.arity != 2:
        raise InputError(
            f"rules for a table define name(Row, Class), but these define {rules.target}", rules.file
        )
    table = with_safe_names(table)
    check_numbers(table, set(_computed_with(rules.clauses)))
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


def _cells_read(clauses: Sequence[Clause]) -> list[Predicate]:
    """The goals `name(Row, _)` that the clauses do not define: columns, and perhaps built-ins."""
    defined = {clause.head.predicate for clause in clauses}
    goals = (g for clause in clauses for g in called_goals(clause.body) if g.args[:1] == clause.head.args[:1])
    return list(dict.fromkeys(g.predicate for g in goals if len(g.args) == 2 and g.predicate not in defined))


def _computed_with(clauses: Sequence[Clause]) -> Iterator[str]:
    """The columns whose cells reach arithmetic."""
    for clause in clauses:
        goals = list(called_goals(clause.body))
        numbers = set(variables(tuple(goal for goal in goals if goal.predicate in ARITHMETIC)))
        yield from (goal.name for goal in goals if len(goal.args) == 2 and goal.args[1] in numbers)


def _as_written(name: str) -> str:
    """The heading of the column that has this predicate."""
    heading = name.removesuffix(RENAMED)
    return heading if safe_names([heading]) == [name] else name


def _csv(columns: Sequence[Column], written: Sequence[Column]) -> str:
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerow(_inert(column.name) for column in written)
    cells = (map(_cell, column.cells(), text.cells()) for column, text in zip(columns, written, strict=True))
    writer.writerows(zip(*cells, strict=True))
    return out.getvalue()


def _cell(value: Term | None, written: Term | None) -> str:
    text = "" if written is None else written if isinstance(written, str) else format_term(written)
    return text if value is None or isinstance(value, int | float) else _inert(text)


def _inert(text: str) -> str:
    """A spreadsheet takes a cell that starts with an apostrophe for text."""
    return "'" + text if text.lstrip().startswith(_FORMULA) or text.startswith(("\t", "\r")) else text
