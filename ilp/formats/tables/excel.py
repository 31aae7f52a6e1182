"""Excel workbooks."""

import re
import warnings
from collections.abc import Collection
from pathlib import Path
from typing import Any

from ilp.errors import InputError
from ilp.formats.tables.cells import value_term
from ilp.formats.tables.columns import Sheet
from ilp.formats.tables.grid import Grid, grid_sheet
from ilp.formats.text import MAX_BYTES, library


def read_sheets(path: Path, expected: Collection[str]) -> list[Sheet]:
    """The visible sheets that hold more than a line."""
    sheets = [
        grid_sheet(name, Grid(rows, path, lambda index: index + 1, ".", sure_of_mark=True), expected)
        for name, rows in _rows_by_sheet(path).items()
        if sum(map(any, rows)) > 1
    ]
    if not sheets:
        raise InputError("no sheet has a header and rows", path)
    return sheets


def _rows_by_sheet(path: Path) -> dict[str, list[list[str]]]:
    from zipfile import ZipFile

    openpyxl = library("openpyxl", "excel")
    try:
        with path.open("rb") as file, warnings.catch_warnings(action="ignore"):  # they concern styles
            if sum(part.file_size for part in ZipFile(file).infolist()) > MAX_BYTES:
                raise ValueError(f"unpacked, it is larger than the limit of {MAX_BYTES >> 30} GiB")
            book = openpyxl.load_workbook(file, read_only=True, data_only=True)
            return {sheet.title: _rows(sheet) for sheet in book.worksheets if sheet.sheet_state == "visible"}
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError(f"cannot be read as a workbook: {error}", path) from None


def _rows(sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # the stated size is often wrong, and may be vast
    rows = [list(map(_text, row)) for row in sheet.iter_rows()]
    width = max((place for row in rows for place, cell in enumerate(row, 1) if cell), default=0)
    return [(row + [""] * width)[:width] if any(row) else [] for row in rows]


def _text(cell: Any) -> str:
    if cell.value is None or cell.data_type == "e":
        return ""
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):  # shown with leading zeros
        return str(cell.value).zfill(len(cell.number_format))
    return cell.value if isinstance(cell.value, str) else str(value_term(cell.value))
