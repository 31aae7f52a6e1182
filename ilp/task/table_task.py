"""The task that a table poses: a fact for each cell, and a class or a number for each row."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate
from ilp.task.bias import Bias, Mode
from ilp.task.database import Database
from ilp.task.kind import Kind
from ilp.task.table import (
    MOST_EXAMPLES,
    MOST_NUMBERED_CLASSES,
    ROW,
    Column,
    Table,
    is_measurement,
    with_safe_names,
)
from ilp.task.task import Task


def table_task(table: Table, notices: Sequence[str] = (), called: Iterable[Predicate] = ()) -> Task:
    """The task of one table."""
    safe = with_safe_names(table)
    renamed = [
        f"Column {old.name} is {new.predicate} in the rules, since Prolog has its own {old.predicate}."
        for old, new in zip(table.columns, safe.columns, strict=True)
        if old.name != new.name
    ]
    return column_task(Database.of(safe), (*notices, *renamed), called)


def column_task(database: Database, notices: Sequence[str] = (), called: Iterable[Predicate] = ()) -> Task:
    """Learn `label(Row, Value)`. A row with no value is no example.

    The background also gets the aliases that are `called`.
    """
    table = database.root_table
    label = _checked_label(table)
    background = database.background(called)
    symbols, is_known = background.symbols, label.codes >= 0
    rows, values = symbols.intern_all(table.row_names), symbols.intern_all(label.values)
    pos = Rows(np.column_stack([rows[is_known], values[label.codes[is_known]]]), symbols)
    bias = table_bias(table, label)
    task = Task(label.predicate, background, pos, bias=bias, database=database, notices=notices)
    return task if is_measurement(label) else _with_other_classes(task, label)


def as_classes(task: Task) -> Task:
    """The task of a table, with each of its label's numbers as a class."""
    if task.kind is not Kind.NUMBERS:
        return task
    assert task.table and task.table.label
    label = task.table.label
    if len(label.values) > MOST_NUMBERED_CLASSES:
        raise InputError(
            f"column {label.name} holds {len(label.values):,} different numbers, too many to be classes: "
            "predict the number with the default learner or boost, or group them into a few ranges"
        )
    return _with_other_classes(task, label)


def _with_other_classes(task: Task, label: Column) -> Task:
    """A row's other classes are the negatives."""
    if len(label.codes) * len(label.values) > MOST_EXAMPLES:
        raise InputError(
            f"column {label.name} has {len(label.values):,} different values, too many to be classes; "
            "group them into a few ranges or kinds first"
        )
    classes, pos = task.background.symbols.intern_all(label.values), task.pos.ids
    row, place = np.nonzero(pos[:, 1:] != classes)
    return task.replace(neg=Rows(np.column_stack([pos[row, 0], classes[place]]), task.pos.symbols))


def _checked_label(table: Table) -> Column:
    label = table.label
    if label is None:
        names = ", ".join(column.name for column in table.features)
        raise InputError(f"name the column to learn with --target; the columns are {names}")
    if not len(table):
        raise InputError("the table has no rows")
    if not (label.codes >= 0).any():
        raise InputError(f"no row has a value in column {label.name}")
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
