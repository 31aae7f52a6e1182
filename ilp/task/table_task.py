"""The task that a table poses: a fact for each cell, and a class for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Mask, Rows
from ilp.logic.terms import Predicate
from ilp.task.bias import Bias, Mode
from ilp.task.database import Database
from ilp.task.table import MOST_EXAMPLES, ROW, Column, Table, with_safe_names
from ilp.task.task import Task


def table_task(table: Table, notices: Sequence[str] = (), called: Iterable[Predicate] = ()) -> Task:
    """The task of one table."""
    safe = with_safe_names(table)
    renamed = [
        f"Column {old.name} is {new.predicate} in the rules, since Prolog has its own {old.predicate}."
        for old, new in zip(table.columns, safe.columns, strict=True)
        if old.name != new.name
    ]
    return classification_task(Database.of(safe), (*notices, *renamed), called)


def classification_task(
    database: Database, notices: Sequence[str] = (), called: Iterable[Predicate] = ()
) -> Task:
    """Learn `label(Row, Class)`. A row's other classes are the negatives; a row with none is no example.

    The background also gets the aliases that are `called`.
    """
    table = database.root_table
    label = _checked_label(table)
    background = database.background(called)
    symbols = background.symbols
    rows, classes = symbols.intern_all(table.row_names), symbols.intern_all(label.values)
    codes = label.codes[:, None]

    def pairs(which: Mask) -> Rows:
        row, place = np.nonzero(which & (codes >= 0))
        return Rows(np.column_stack([rows[row], classes[place]]), symbols)

    is_own = codes == np.arange(len(classes))
    pos, neg, bias = pairs(is_own), pairs(~is_own), table_bias(table, label)
    return Task(label.predicate, background, pos, neg, bias=bias, database=database, notices=notices)


def _checked_label(table: Table) -> Column:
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
    return label


def table_bias(table: Table, label: Column) -> Bias:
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
