"""Tables as tasks: one table to classify, or several as relations."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import LABELS, fold
from ilp.formats.sources import GRAPH_PARTS, SQLITE_SUFFIXES, Sources, suffix
from ilp.formats.tables import sqlite
from ilp.formats.tables.column_types import with_types
from ilp.formats.tables.columns import Expected, Sheet, assemble
from ilp.formats.tables.database import names_in, relation_tasks, types_of_table, with_table_types
from ilp.formats.tables.derived import NUMBER, TEXT
from ilp.formats.tables.sheets import main_sheet, read_sheets
from ilp.phrases import listing
from ilp.task.column_type import ColumnType
from ilp.task.table import MOST_EXAMPLES, Table
from ilp.task.table_task import table_task
from ilp.task.task import Task


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    return _read_several(sources, targets) if sources.format == "database" else _read_one(sources, targets)


def _read_one(sources: Sources, targets: Sequence[str]) -> list[Task]:
    path = next((file for file in sources.files if suffix(file) == ".data"), sources.files[0])
    sheets = read_sheets(path, Expected(targets))
    names = {fold(sheet.name) for sheet in sheets}
    if len(sheets) > 1 and any(fold(target.partition("/")[0]) in names for target in targets):
        return database_tasks(sheets, targets)
    return sheet_tasks(main_sheet(sheets, targets), targets)


def _read_several(sources: Sources, targets: Sequence[str]) -> list[Task]:
    has_parts = any(file.stem.lower() == "train" for file in sources.files)
    sheets = []
    for file in sources.files:
        name = "train" if has_parts and file.stem.lower() == "test" else file.stem
        sheets += _typed_sheets(file, name, sources.types)
    return database_tasks(_one_part(sheets, sources.is_held_out), targets, sources.programs)


def _typed_sheets(file: Path, table: str, types: Mapping[str, ColumnType]) -> list[Sheet]:
    """Its tables, read by the `types` of training. If it has only one, that is `table` among them."""
    if suffix(file) in SQLITE_SUFFIXES:
        sheets = sqlite.read_sheets(file)
    else:
        sheets = read_sheets(file, Expected(types=types_of_table(table, types)))
        if len(sheets) == 1 and sheets[0].is_text:
            return [replace(sheets[0], name=file.stem)]
    return with_table_types(sheets, types)


def _one_part(sheets: Sequence[Sheet], is_held_out: bool) -> Sequence[Sheet]:
    """`train.csv` and `test.csv` are one table in parts, and only the first may be learned from."""
    named = {sheet.name.lower(): sheet for sheet in sheets}
    held_out = [sheet.name for name, sheet in named.items() if name in GRAPH_PARTS - {"facts", "train"}]
    if not held_out or "train" not in named:
        return sheets
    kept = [sheet for sheet in sheets if sheet.name not in held_out]
    if is_held_out and "test" in named:
        return [replace(named["test"], name=each.name) if each is named["train"] else each for each in kept]
    first, *others = kept
    return [
        replace(first, notices=(*first.notices, f"Held out from learning: {listing(held_out)}.")),
        *others,
    ]


def database_tasks(
    sheets: Sequence[Sheet], targets: Sequence[str], programs: Sequence[Path] = ()
) -> list[Task]:
    if len(sheets) == 1 and not programs and fold(sheets[0].name) not in names_in(targets):
        return sheet_tasks(sheets[0], targets)
    return relation_tasks(sheets, targets, programs)


def sheet_tasks(sheet: Sheet, targets: Sequence[str]) -> list[Task]:
    """No target is a feature of another: when one is unknown, so are the rest."""
    wanted = targets or [sheet.label or _evident_label(sheet)]
    tables = [assemble(sheet.columns, target, source=sheet.source, index=sheet.index) for target in wanted]
    if any(_has_too_many_words(table) for table in tables):
        notice = "The target has too many values to be classes, so it is learned as a function of the row."
        return relation_tasks([replace(sheet, notices=(*sheet.notices, notice))], wanted)
    labels = {table.label.name for table in tables if table.label}
    tasks, present = [], {column.name for column in sheet.columns}
    for target, table in zip(wanted, tables, strict=True):
        unknown = {name + suffix for name in labels for suffix in ("", NUMBER, TEXT)} - present | labels
        features, others = (
            tuple(c for c in part if c.name not in unknown) for part in (table.features, table.others)
        )
        table = replace(table, features=features, others=others)
        kept = labels | {column.name for column in (*features, *others)}
        ids = [column.name for column in sheet.columns if column.name not in kept]
        notices = [f"Not a feature, since it only tells rows apart: {listing(ids)}"] if ids else []
        try:
            task = table_task(table, (*sheet.notices, *notices))
        except InputError as error:
            raise InputError(error.message, sheet.source) from None
        tasks.append(task.replace(reread=partial(_reread, sheet, target)))
    return tasks


def _reread(sheet: Sheet, target: str, types: Mapping[str, ColumnType]) -> Task:
    return table_task(assemble(with_types(sheet.columns, types), target, types, sheet.source, sheet.index))


def _has_too_many_words(table: Table) -> bool:
    label = table.label
    return label is not None and not label.numeric and len(table) * len(label.values) > MOST_EXAMPLES


def _evident_label(sheet: Sheet) -> str:
    names = [column.name for column in sheet.columns]
    labels = [name for name in names if name.lower() in LABELS]
    if len(labels) != 1:
        raise InputError(f"name the column to learn with --target; there are: {listing(names)}", sheet.source)
    return labels[0]
