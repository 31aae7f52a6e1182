"""Excel workbooks."""

import re
import warnings
from pathlib import Path
from typing import Any

from ilp.errors import InputError
from ilp.formats.tables.cells import value_term
from ilp.formats.tables.columns import Expected, Sheet
from ilp.formats.tables.grid import Grid, TypedCell, grid_sheet
from ilp.formats.text import MAX_BYTES, library

_MERGED = re.compile(rb'<(?:\w+:)?mergeCell ref="([A-Z]+\d+:[A-Z]+\d+)"')
# A formula that gives empty text has the type `str`.
_UNCOMPUTED = re.compile(
    rb'<c r="(\w+)"(?![^>]*t="str")[^>]*><f\b[^>]*?(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>'
)


def read_sheets(path: Path, expected: Expected) -> list[Sheet]:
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
            visible = (sheet for sheet in book.worksheets if sheet.sheet_state == "visible")
            return {sheet.title: _rows(sheet, path) for sheet in visible}
    except InputError:
        raise
    except Exception as error:  # openpyxl has no error class of its own for a damaged file
        raise InputError(f"cannot be read as a workbook: {error}", path) from None


def _rows(sheet: Any, path: Path) -> list[list[str]]:
    from openpyxl.utils import range_boundaries  # type: ignore[import-untyped]

    sheet.reset_dimensions()  # the stated size is often wrong, and may be vast
    rows = [list(map(_text, row)) for row in sheet.iter_rows()]
    with sheet._get_source() as source:  # A read-only sheet shows neither of these.
        xml = source.read()
    if formula := _UNCOMPUTED.search(xml):
        raise InputError(
            f"cell {formula[1].decode()} of sheet {sheet.title} has a formula but no stored value: "
            "open the workbook in a spreadsheet program and save it",
            path,
        )
    for merged in _MERGED.findall(xml):
        _fill(rows, *range_boundaries(merged.decode()))
    width = max((place for row in rows for place, cell in enumerate(row, 1) if cell), default=0)
    return [(row + [""] * width)[:width] if any(row) else [] for row in rows]


def _fill(rows: list[list[str]], left: int, top: int, right: int, bottom: int) -> None:
    """Give each cell of a merged range its value, unless it is a title or a note across the table."""
    first = rows[top - 1] if top <= len(rows) else []
    if len(first) >= left and (left == right or sum(map(bool, first)) > 1):
        for row in rows[top - 1 : bottom]:
            row += [""] * (right - len(row))
            row[left - 1 : right] = [first[left - 1]] * (right - left + 1)


def _text(cell: Any) -> str:
    if cell.value is None or cell.data_type == "e":
        return ""
    if type(cell.value) is int and re.fullmatch("00+", cell.number_format):  # shown with leading zeros
        return str(cell.value).zfill(len(cell.number_format))
    if isinstance(cell.value, str):
        return cell.value
    typed = TypedCell(value_term(cell.value))
    typed.value = cell.value
    return typed
