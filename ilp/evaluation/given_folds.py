"""Folds that the user has chosen: in files, or in a column of a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import choose
from ilp.logic.terms import Row, Struct
from ilp.task.table_task import table_task
from ilp.task.task import Task


def folds_in_files(task: Task, paths: Sequence[Path]) -> list[list[Row]]:
    """A file has `pos(Goal)`, `neg(Goal)` or bare goals. A stem, or its `.f`, means Aleph's `.f` and `.n`."""
    return [[row for file in _files(path) for row in _examples(task, file)] for path in paths]


def _files(path: Path) -> list[Path]:
    stem = path.with_suffix("") if path.suffix == ".f" else path
    pair = [file for ending in (".f", ".n") if (file := stem.with_name(stem.name + ending)).is_file()]
    return pair if pair and not stem.is_file() else [path]


def _examples(task: Task, file: Path) -> Iterator[Row]:
    for predicate, rows in task.background.engine.read_facts(file).items():
        if predicate == task.target:
            yield from rows
        elif predicate in (("pos", 1), ("neg", 1)):
            yield from (
                goal.args for (goal,) in rows if isinstance(goal, Struct) and goal.predicate == task.target
            )
        else:
            raise InputError(f"a fold holds only examples of {task.target}, not {predicate}", file)


def folds_by_column(task: Task, name: str) -> tuple[Task, list[list[Row]]]:
    """The task without that column, and a fold for each of its values."""
    if task.table is None or task.table.label is None:
        raise InputError("--fold-column needs one table as the input; give each fold with --fold FILE")
    table, name = task.table, choose(name, (column.name for column in task.table.features), "column")
    column = next(column for column in table.features if column.name == name)
    folds: list[list[Row]] = [[] for _ in column.values]
    for row, label, fold in zip(
        table.row_names, task.table.label.cells(), column.codes.tolist(), strict=True
    ):
        if label is not None and fold >= 0:
            folds[fold].append((row, label))
    rest = replace(table, features=tuple(other for other in table.features if other is not column))
    return table_task(rest, task.notices), [fold for fold in folds if fold]
