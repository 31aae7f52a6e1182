"""The task that a table poses: a fact for each cell, and a class for each row."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Ids, Rows, Symbols
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.bias import Bias, Mode
from ilp.task.table import MOST_EXAMPLES, ROW, Column, Table, term_ids, with_safe_names
from ilp.task.task import Task


def table_background(table: Table) -> Background:
    """A fact `column(Row, Value)` for each cell of the features that is not missing."""
    symbols = Symbols()
    rows = term_ids(table.row_names, symbols)
    table = with_safe_names(table)
    columns = (*table.features, *table.others)
    facts: dict[str | Predicate, Rows] = {c.predicate: _facts(c, rows, symbols) for c in columns}
    return Background(facts, symbols=symbols)


def table_task(table: Table, notices: Sequence[str] = ()) -> Task:
    """Learn `label(Row, Class)`. A row's other classes are the negatives; a row with none is no example."""
    label = table.label
    if label is None:
        names = ", ".join(column.name for column in table.features)
        raise InputError(f"name the column to learn with --target; the columns are {names}")
    if not len(table):
        raise InputError("the table has no rows")
    if not (label.codes >= 0).any():
        raise InputError(f"no row has a value in column {label.name}")
    if len(table) * len(label.values) > MOST_EXAMPLES:
        raise InputError(
            f"column {label.name} has {len(label.values):,} different values, too many to be classes; "
            "group them into a few ranges or kinds first"
        )
    as_given, table = table, with_safe_names(table)
    pairs = zip(as_given.columns, table.columns, strict=True)
    label = table.label or label
    renamed = [
        f"Column {old.name} is {new.predicate} in the rules, since Prolog has its own {old.predicate}."
        for old, new in pairs
        if old.name != new.name
    ]
    background = table_background(table)
    symbols = background.symbols
    rows, classes = term_ids(table.row_names, symbols), term_ids(label.values, symbols)
    codes = label.codes[:, None]
    row, other = np.nonzero((codes >= 0) & (codes != np.arange(len(classes))))
    neg = Rows(np.column_stack([rows[row], classes[other]]), symbols)
    pos = _facts(label, rows, symbols)
    return Task(
        label.predicate,
        background,
        pos,
        neg,
        bias=_bias(table, label),
        table=table,
        notices=(*notices, *renamed),
    )


def _facts(column: Column, rows: Ids, symbols: Symbols) -> Rows:
    known = column.codes >= 0
    return Rows(
        np.column_stack([rows[known], term_ids(column.values, symbols)[column.codes[known]]]), symbols
    )


def _bias(table: Table, label: Column) -> Bias:
    """Each column has a type of its own, so rules test cells and never join one row to another."""

    def mode(column: Column, numeric: bool) -> Mode:
        return Mode(column.name, ("+", "-" if numeric else "#"), (ROW, f"{column.name}_value"), recall=1)

    return Bias(
        head=mode(label, False),
        modes=tuple(mode(column, column.numeric) for column in table.features),
        predicates=frozenset(column.predicate for column in table.features),
        recursion=False,
        constants_by_mode=True,
        numeric=frozenset(f"{column.name}_value" for column in table.features if column.numeric),
        keys=frozenset({ROW}),
    )
