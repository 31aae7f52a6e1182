"""Tables as tasks: a column to classify by, or a table as a relation."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from ilp.errors import InputError
from ilp.formats.names import LABELS, fold
from ilp.formats.sources import Sources, suffix
from ilp.formats.tables.column_types import with_types
from ilp.formats.tables.columns import Expected, Sheet, assemble
from ilp.formats.tables.inventory import only_table, sheets_in
from ilp.formats.tables.key_cells import with_keys_apart
from ilp.formats.tables.label_copies import predictions_of_label
from ilp.formats.tables.large.previews import in_part
from ilp.formats.tables.notation import notices_about
from ilp.formats.tables.several import Keys, Tables
from ilp.formats.tables.sheets import main_sheet, read_sheets
from ilp.phrases import listing
from ilp.task.expectations import Expectations
from ilp.task.table import MOST_EXAMPLES, Table
from ilp.task.table_task import table_task
from ilp.task.task import Task


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    sources = in_part(sources) if sources.drawing else sources
    if sources.format == "database":
        sheets = sheets_in(sources, targets)
        pose = partial(_database_tasks, sources, targets)
        if not any(sheet.stored for sheet in sheets):
            return pose(sheets)
        from ilp.formats.tables.large.tasks import LargeTasks

        alone = only_table(sheets)
        named = [_evident_label(alone)] if alone and not targets else targets
        whole = partial(read, replace(sources, is_in_part=False, drawing=None), targets)
        return LargeTasks(sheets, sources, named, pose, whole).tasks(sources.drawing)
    if sources.frames:
        return sheet_tasks(sheets_in(sources)[0], targets)
    path = next((file for file in sources.files if suffix(file) == ".data"), sources.files[0])
    sheets = read_sheets(path, Expected([*targets, *(t.partition(".")[2] for t in targets if "." in t)]))
    if len(sheets) > 1 and _names_a_sheet(sheets, [re.split(r"[./]", target)[0] for target in targets]):
        return Tables.of(sheets, sources).tasks(targets)
    sheet = main_sheet(sheets, targets)
    return sheet_tasks(sheet, [_own_column(sheet, target) for target in targets])


def _database_tasks(
    sources: Sources, targets: Sequence[str], sheets: Sequence[Sheet], keys: Keys | None = None
) -> list[Task]:
    alone = only_table(sheets)
    if alone and not sources.programs and not sources.expected.table:
        own = [_own_column(alone, target) for target in targets]
        if not _names_a_sheet([alone], own):
            return sheet_tasks(alone, own)
    return Tables.of(sheets, sources, keys).tasks(targets)


def _names_a_sheet(sheets: Sequence[Sheet], targets: Sequence[str]) -> bool:
    names = {fold(sheet.name) for sheet in sheets}
    return any(fold(name) in names for target in targets for name in (target, target.rpartition("/")[0]))


def _own_column(sheet: Sheet, target: str) -> str:
    """`table.column` names a column of a table that is alone, too."""
    table, _, column = target.partition(".")
    is_heading = any(fold(each.name) == fold(target) for each in sheet.columns)
    return column if column and fold(table) == fold(sheet.name) and not is_heading else target


def sheet_tasks(sheet: Sheet, targets: Sequence[str]) -> list[Task]:
    """No target is a feature of another: when one is unknown, so are the rest."""
    sheet = with_keys_apart(sheet, Expectations())
    wanted = targets or [sheet.label or _evident_label(sheet)]
    tables = [assemble(sheet.columns, target, source=sheet.source, index=sheet.index) for target in wanted]
    if any(_has_too_many_words(table) for table in tables):
        return Tables.of([sheet], Sources("database", (), ())).tasks(wanted)
    labels = {table.label.name for table in tables if table.label}
    tasks = []
    for target, table in zip(wanted, tables, strict=True):
        answers = predictions_of_label(table)
        unknown = labels | answers
        features, others = (
            tuple(c for c in part if c.heading not in unknown) for part in (table.features, table.others)
        )
        table = sheet.placed(replace(table, features=features, others=others))
        kept = unknown | {column.heading for column in (*features, *others)}
        ids = [column.name for column in sheet.columns if column.name not in kept]
        notices = [f"Not a feature, since it only tells rows apart: {listing(ids)}"] if ids else []
        if answers:
            notices.append(f"Not a feature, since it predicts the label: {listing(sorted(answers))}")
        try:
            task = table_task(table, (*notices_about(sheet, is_alone=True), *notices))
        except InputError as error:
            raise InputError(error.message, sheet.source) from None
        tasks.append(task.replace(reread=partial(_reread, sheet, target)))
    return tasks


def _reread(sheet: Sheet, target: str, expected: Expectations) -> Task:
    if expected.table is not None:
        sources = Sources("database", (), (), expected=expected)
        alone = replace(
            sheet, name=expected.table, columns=with_types(sheet.columns, expected.types_of(expected.table))
        )
        return Tables.of([alone], sources).tasks([target])[0]
    table = assemble(
        with_types(sheet.columns, expected.types), target, expected.types, sheet.source, sheet.index
    )
    return table_task(sheet.placed(table), called=expected.calls)


def _has_too_many_words(table: Table) -> bool:
    label = table.label
    return label is not None and not label.numeric and len(table) * len(label.values) > MOST_EXAMPLES


def _evident_label(sheet: Sheet) -> str:
    names = [column.name for column in sheet.columns]
    labels = [name for name in names if name.lower() in LABELS]
    if len(labels) != 1:
        raise InputError(f"name the column to learn with --target; there are: {listing(names)}", sheet.source)
    return labels[0]
