"""Tells a large database from a small one, and reads only the first rows of a large one's tables."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.sources import PARQUET_SUFFIXES, Sources, suffix
from ilp.formats.tables.cells import factorize
from ilp.formats.tables.columns import Sheet, id_columns, is_unique
from ilp.formats.tables.servers import PARQUET
from ilp.formats.tables.sheets import parquet_file, parquet_index
from ilp.formats.tables.store import Cells, Store
from ilp.formats.tables.stored import Layout, Reader, read_sheets
from ilp.formats.text import MAX_CELLS

MOST_ROWS = 2_000_000
"""Of all the tables together, that are read whole."""
PREVIEW_ROWS = 20_000
"""Of each larger table, by which its columns and its keys are first told."""
_CHECKED = 100


def is_large(sizes: Sequence[tuple[int, int]]) -> bool:
    """Whether tables of these numbers of rows and columns are too much to read whole."""
    return sum(rows for rows, _ in sizes) > MOST_ROWS or any(
        rows * width > MAX_CELLS for rows, width in sizes
    )


def in_part(sources: Sources) -> Sources:
    """The sources, such that large ones are not read whole, if one engine can join all their tables.

    A Prolog background may read any row, so it needs them all.
    """
    if sources.programs or sources.frames:
        return sources
    if sources.files and not sources.urls and {suffix(file) for file in sources.files} <= PARQUET_SUFFIXES:
        stems = {file.stem.lower() for file in sources.files}
        if len(stems) == len(sources.files) and is_large(list(map(_parquet_size, sources.files))):
            return replace(sources, format="database", is_in_part=True)
        return sources
    is_one = sources.format == "database" and len(sources.files) + len(sources.urls) <= 1
    return replace(sources, is_in_part=is_one)


def reader_for(layouts: list[Layout]) -> Reader:
    return _preview if is_large([(each.rows, len(each.declared)) for each in layouts]) else Layout.whole


def parquet_previews(files: Sequence[Path]) -> list[Sheet]:
    store = Store(PARQUET, files, files[0] if len(files) == 1 else files[0].parent)
    by_name, sheets = {file.stem: file for file in files}, []
    for sheet in read_sheets(store, reader_for):
        with parquet_file(by_name[sheet.name]) as file:
            index = [level for level in parquet_index(file.schema_arrow) if isinstance(level, str)]
        sheets.append(replace(sheet, source=by_name[sheet.name], index=index))
    return sheets


def _parquet_size(path: Path) -> tuple[int, int]:
    try:
        with parquet_file(path) as file:
            return file.metadata.num_rows, file.metadata.num_columns
    except InputError:  # Reading it will say why.
        return 0, 0


def _preview(layout: Layout) -> Sheet:
    from ilp.formats.tables.large.questions import LargeTable  # SQLGlot is slow to load.

    stored = LargeTable(layout, is_tall=layout.rows > PREVIEW_ROWS)
    cells = layout.first_cells(PREVIEW_ROWS)
    sheet = stored.sheet(list(cells))
    # An id may differ in all the first rows and come again later. Rows that show this replace the last few.
    for place, name in enumerate(column.name for column in sheet.columns):
        column = sheet.column(name)
        if (
            stored.is_tall
            and is_unique(column)
            and (place == 0 or name in (each.name for each in id_columns(sheet.columns)))
        ):
            values = column.cells()[-_CHECKED:]
            again = stored.cells(stored.rows_with(column.stored_heading, values).limit(2 * len(values)))
            if len(again[0][0]) > len(values):
                pairs = zip(map(_listed, again), map(_listed, cells), strict=True)
                cells = [factorize([*new, *old[: -len(values)]]) for new, old in pairs]
                sheet = stored.sheet(list(cells))
    return sheet


def _listed(column: Cells) -> list[object]:
    codes, cells = column
    return [cells[code] for code in codes.tolist()]
