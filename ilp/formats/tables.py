"""One table, in any of the formats that hold one."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.errors import InputError
from ilp.formats import arff, c45, delimited, excel
from ilp.formats.columns import Sheet, assemble
from ilp.formats.detect import C45_SUFFIXES, Sources, suffix
from ilp.formats.frames import frame_columns
from ilp.formats.names import fold
from ilp.formats.text import MAX_CELLS, check_size, library
from ilp.phrases import listing
from ilp.task.table import MOST_EXAMPLES, Table
from ilp.task.table_task import table_task

if TYPE_CHECKING:
    from ilp.task.task import Task

_LABELS = ("label", "class", "target")


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    path = next((file for file in sources.files if suffix(file) == ".data"), sources.files[0])
    sheets = read_sheets(path, targets)
    names = {fold(sheet.name) for sheet in sheets}
    if len(sheets) > 1 and any(fold(target.partition("/")[0]) in names for target in targets):
        from ilp.formats.database import database_tasks

        return database_tasks(sheets, targets)
    return sheet_tasks(_main_sheet(sheets, targets), targets)


def read_table(path: str | Path, target: str | None = None, features: Collection[str] = ()) -> Table:
    """A table to test or predict on, its cells read as in training. It has no label if it lacks `target`.

    `features` are the columns that the rules use. They are found in any letter case, and never taken for ids.
    """
    sheet = read_sheet(path, [*features, *([target] if target else [])])
    labelled = any(column.name == target for column in sheet.columns)
    return assemble(sheet.columns, target if labelled else None, features, path)


def read_sheet(path: str | Path, wanted: Collection[str] = ()) -> Sheet:
    """Every column of a file's table, those that are `wanted` spelled as they are there."""
    sheet = _main_sheet(read_sheets(Path(path), wanted), wanted)
    present = {column.name for column in sheet.columns}
    spelling = {fold(name): name for name in wanted if name not in present}
    columns = [replace(column, name=spelling.pop(fold(column.name), column.name)) for column in sheet.columns]
    return replace(sheet, columns=columns)


def read_sheets(path: Path, expected: Collection[str] = ()) -> list[Sheet]:
    """Each table in a file. `expected` column names help to tell the header from a title above it."""
    check_size(path)
    if suffix(path) in (".xlsx", ".xlsm"):
        return excel.read_sheets(path, expected)
    if suffix(path) in (".parquet", ".pq"):
        return [_parquet(path)]
    if suffix(path) == ".arff":
        return [arff.read_sheet(path)]
    if suffix(path) in C45_SUFFIXES:
        return [c45.read_sheet(path)]
    return [delimited.read_sheet(path, expected)]


def sheet_tasks(sheet: Sheet, targets: Sequence[str]) -> list[Task]:
    """No target is a feature of another: when one is unknown, so are the rest."""
    wanted = targets or [sheet.label or _evident_label(sheet)]
    tables = [assemble(sheet.columns, target, source=sheet.source) for target in wanted]
    if any(_has_too_many_words(table) for table in tables):
        from ilp.formats.database import relation_tasks

        notice = "The target has too many values to be classes, so it is learned as a function of the row."
        return relation_tasks([replace(sheet, notices=(*sheet.notices, notice))], wanted)
    labels = {table.label.name for table in tables if table.label}
    tasks = []
    for table in tables:
        table = replace(table, features=tuple(c for c in table.features if c.name not in labels))
        kept = labels | {column.name for column in table.features}
        ids = [column.name for column in sheet.columns if column.name not in kept]
        notices = [f"Not a feature, since it only tells rows apart: {listing(ids)}"] if ids else []
        try:
            tasks.append(table_task(table, (*sheet.notices, *notices)))
        except InputError as error:
            raise InputError(error.message, sheet.source) from None
    return tasks


def _has_too_many_words(table: Table) -> bool:
    label = table.label
    return label is not None and not label.numeric and len(table) * len(label.values) > MOST_EXAMPLES


def _evident_label(sheet: Sheet) -> str:
    names = [column.name for column in sheet.columns]
    labels = [name for name in names if name.lower() in _LABELS]
    if len(labels) != 1:
        raise InputError(f"name the column to learn with --target; there are: {listing(names)}", sheet.source)
    return labels[0]


def _main_sheet(sheets: Sequence[Sheet], expected: Collection[str]) -> Sheet:
    """The first that has the expected columns."""
    wanted = {fold(name) for name in expected or _LABELS}
    sheet = max(sheets, key=lambda sheet: len(wanted & {fold(column.name) for column in sheet.columns}))
    if len(sheets) == 1:
        return sheet
    return replace(sheet, notices=(*sheet.notices, f"Of the workbook's sheets, only {sheet.name} was read."))


def _parquet(path: Path) -> Sheet:
    parquet = library("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path) as file:
            if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
                raise InputError(f"has more than the limit of {MAX_CELLS:,} cells", path)
            frame = file.read()
    except (OSError, library("pyarrow", "parquet").ArrowException) as error:
        raise InputError(f"cannot be read as Parquet: {error}", path) from None
    return Sheet(path.stem, frame_columns(frame), path)
