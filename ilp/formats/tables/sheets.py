"""The tables in a file, in any of the formats that hold them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from ilp.errors import InputError
from ilp.formats.names import LABELS, fold
from ilp.formats.sources import C45_SUFFIXES, PARQUET_SUFFIXES, suffix
from ilp.formats.tables import arff, c45, delimited, excel
from ilp.formats.tables.column_types import with_types
from ilp.formats.tables.columns import Expected, Sheet, assemble
from ilp.formats.tables.frames import frame_columns
from ilp.formats.text import MAX_CELLS, check_size, library
from ilp.task.column_type import ColumnType
from ilp.task.table import Table


def read_table(
    path: str | Path,
    target: str | None = None,
    features: Collection[str] = (),
    types: Mapping[str, ColumnType] | None = None,
    *,
    only_named: bool = False,
) -> Table:
    """A table to test on, its cells read by the `types` of training. It has no label if it lacks `target`.

    `features` are the columns that the rules use. They are found in any letter case, and never taken for ids.
    """
    features = [*features, *(types or ())]
    names = [*features, *([target] if target else [])]
    sheet = read_sheet(path, Expected(names, types or {}, only_named=only_named))
    labelled = any(column.name == target for column in sheet.columns)
    return assemble(sheet.columns, target if labelled else None, features, path, sheet.index)


def read_sheet(path: str | Path, expected: Expected) -> Sheet:
    """Every column of a file's table. Those that are expected get that spelling and that type."""
    return as_expected(main_sheet(read_sheets(Path(path), expected), expected.names), expected)


def as_expected(sheet: Sheet, expected: Expected) -> Sheet:
    present = {column.name for column in sheet.columns}
    # A name that ends in _ is of a relation that had to give way to a column.
    absent = (name for name in expected.names if name not in present and not name.endswith("_"))
    spelling = {fold(name): name for name in absent}
    columns = [replace(column, name=spelling.pop(fold(column.name), column.name)) for column in sheet.columns]
    return replace(sheet, columns=columns if sheet.is_text else with_types(columns, expected.types))


def read_sheets(path: Path, expected: Expected = Expected()) -> list[Sheet]:  # noqa: B008
    """Each table in a file."""
    check_size(path)
    if suffix(path) in (".xlsx", ".xlsm"):
        return excel.read_sheets(path, expected)
    if suffix(path) in PARQUET_SUFFIXES:
        return [_parquet(path)]
    if suffix(path) == ".arff":
        return [arff.read_sheet(path)]
    if suffix(path) in C45_SUFFIXES:
        return [c45.read_sheet(path, expected)]
    return [delimited.read_sheet(path, expected)]


def main_sheet(sheets: Sequence[Sheet], expected: Collection[str]) -> Sheet:
    """The first that has the expected columns."""
    wanted = {fold(name) for name in expected or LABELS}
    sheet = max(sheets, key=lambda sheet: len(wanted & {fold(column.name) for column in sheet.columns}))
    if len(sheets) == 1:
        return sheet
    return replace(sheet, notices=(*sheet.notices, f"Of the workbook's sheets, only {sheet.name} was read."))


@contextmanager
def parquet_file(path: Path) -> Iterator[Any]:
    parquet = library("pyarrow.parquet", "parquet")
    try:
        with parquet.ParquetFile(path) as file:
            yield file
    except (OSError, library("pyarrow", "parquet").ArrowException) as error:
        raise InputError(f"cannot be read as Parquet: {error}", path) from None


def parquet_index(schema: Any) -> Sequence[Any]:
    """The levels of the index that pandas saved: a column's name, or a range."""
    levels: Sequence[Any] = (schema.pandas_metadata or {}).get("index_columns", ())
    return levels


def _parquet(path: Path) -> Sheet:
    with parquet_file(path) as file:
        if file.metadata.num_rows * file.metadata.num_columns > MAX_CELLS:
            raise InputError(f"has more than the limit of {MAX_CELLS:,} cells", path)
        frame = file.read()
    index = []
    for level in parquet_index(frame.schema):
        if isinstance(level, str):
            index.append(level)
        elif (
            level["name"] is not None and level["name"] not in frame.column_names
        ):  # Only its range is stored.
            numbers = range(level["start"], level["stop"], level["step"])
            frame = frame.add_column(0, str(level["name"]), [list(numbers)])
            index.append(str(level["name"]))
    return Sheet(path.stem, frame_columns(frame), path, index=index)
