"""Folds that the user has chosen: in files, or by a column of a table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import choose
from ilp.formats.tables.selection import relations_named
from ilp.language.database.tables import table_entities
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Row, Struct
from ilp.task.table import Column
from ilp.task.task import Task
from ilp.task.timeline import Timeline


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
    column, codes = _column(task, name, "--fold-column")
    assert task.database
    own = relations_named(task.database, f"{task.database.root}.{column.name}", with_views=True)
    task = task.replace(bias=replace(task.bias, excluded=task.bias.excluded | own))
    return task, [list(task.pos.take(codes == code)) for code in np.unique(codes[codes >= 0])]


def folds_by_group(task: Task, name: str, count: int, seed: int) -> list[list[Row]]:
    """Rows with one value in that column are in one fold.

    The largest groups go first, each to the smallest fold.
    """
    column, codes = _column(task, name, "--fold-group")
    groups = np.unique(np.where(codes < 0, -1 - np.arange(len(codes)), codes), return_inverse=True)[1]
    sizes = np.bincount(groups)
    if len(sizes) < count:
        raise InputError(f"{count} folds need as many groups, and {column.name} has {len(sizes)}")
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    filled, fold_of = [0] * count, np.empty(len(sizes), np.intp)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")].tolist():
        fold_of[group] = fold = filled.index(min(filled))
        filled[fold] += int(sizes[group])
    return [list(task.pos.take(fold_of[groups] == fold)) for fold in range(count)]


def folds_by_time(task: Task, name: str, count: int) -> list[list[Row]]:
    """The later `count` of `count + 1` periods with about equally many rows.

    Rows of one moment stay together.
    """
    column, _ = _column(task, name, "--fold-time")
    assert task.table
    numbers = next((c for c in task.table.features if c.heading == column.name and c.numeric), column)
    if not numbers.numeric:
        raise InputError(f"--fold-time needs dates or numbers, and {column.name} holds neither")
    times = numbers.numbers()[task.rows_named(task.pos.ids[:, 0])]
    if np.isnan(times).any():
        row = task.pos[int(np.isnan(times).argmax())][0]
        raise InputError(f"--fold-time needs a {column.name} in every labelled row, and row {row} has none")
    folds = _later_periods(task, times, count)
    if len(folds) < count:
        raise InputError(
            f"{column.name} has too few different values for {count} folds: ask for fewer with --folds"
        )
    return folds


def folds_by_clock(task: Task, timeline: Timeline, count: int) -> list[list[Row]]:
    """The same by the date of `--before`. Few different dates give fewer folds."""
    _, clock = table_entities(task, None, timeline)
    assert clock
    return _later_periods(task, clock.times[task.rows_named(task.pos.ids[:, 0])], count)


def _later_periods(task: Task, times: Floats, count: int) -> list[list[Row]]:
    """The rows with no time are in none."""
    known = np.sort(times[~np.isnan(times)])
    periods = np.where(np.isnan(times), 0, known.searchsorted(times) * (count + 1) // max(1, len(known)))
    return [list(task.pos.take(periods == period)) for period in np.unique(periods[periods > 0])]


def _column(task: Task, name: str, option: str) -> tuple[Column, Ids]:
    """A column of the target's table, and its code for each positive."""
    table = task.table
    if table is None:
        raise InputError(f"{option} needs a table whose rows are classified; give each fold with --fold FILE")
    headings = [column.name for column in table.source]
    own = name if name in headings else name.removeprefix(f"{table.name}.")
    column = table.column(choose(own, headings, f"column of {table.name}"))
    return column, column.codes[task.rows_named(task.pos.ids[:, 0])]
