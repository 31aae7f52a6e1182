"""CSV and TSV."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, count, islice, pairwise, zip_longest
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables.cells import PLAIN_DECIMAL, Mark
from ilp.formats.tables.columns import Expected, Sheet
from ilp.formats.tables.grid import Grid, grid_sheet, lacks_header
from ilp.formats.tables.orange import is_orange, orange_sheet
from ilp.formats.text import read_text

# Each delimiter, the least likely to occur inside cells first, with the decimal mark that goes with it.
_MARKS: dict[str, Mark] = {"\t": ".", ";": ",", "|": ".", ",": "."}
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\n')
_SAMPLE = 1 << 16
_FIRST_ROWS = 5_000
"""Among which the header is told from data."""
_ROWS_A_BATCH = 1_000
"""After those, so few that they stay in the processor's cache."""


def read_sheet(path: Path, expected: Expected, header: bool | None = True) -> Sheet:
    text = read_text(path)
    if hint := _EXCEL_HINT.match(text):
        text = text[hint.end() - 1 :]
    delimiter = hint[1] if hint else find_delimiter(text)
    if '"' in text:  # blanks after a closing quote
        text = re.sub(rf'(?<=[^"{re.escape(delimiter)}\s]") +(?=[{re.escape(delimiter)}\n]|\Z)', "", text)

    def line(index: int) -> int:
        return next(islice(_starts(text, delimiter), index, None))

    def batches() -> Iterator[list[list[str]]]:
        reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True, strict=True)
        for start, end in pairwise(chain([0], count(_FIRST_ROWS, _ROWS_A_BATCH))):
            rows: list[list[str]] = []
            try:
                rows.extend(islice(reader, end - start))
            except csv.Error as error:
                raise InputError(_explain(error), path, line(start + len(rows))) from None
            if not rows:
                return
            yield rows

    rest = batches()
    mark, quoted = _MARKS.get(delimiter, "."), _quoted_numerals(text, delimiter)
    grid = Grid(next(rest, []), path, line, mark, delimiter == ",", rest, quoted)
    if is_orange(grid.rows):
        return orange_sheet(path.stem, grid, expected)
    if header and lacks_header(grid.rows, expected.names):
        return numbered_sheet(grid_sheet(path.stem, grid, expected, header=False), "no header")
    return grid_sheet(path.stem, grid, expected, header)


def numbered_sheet(sheet: Sheet, lack: str) -> Sheet:
    """The sheet of a file that does not say what its columns are, with the last as its class."""
    naming = "the first line is the header" if sheet.is_text else "the columns are numbered"
    notice = f"With {lack}, {naming} and the last is the class."
    return replace(sheet, label=sheet.columns[-1].name, notices=(*sheet.notices, notice))


def _quoted_numerals(text: str, delimiter: str) -> frozenset[int]:
    """The places of the columns whose quotes mark them as text.

    They do where the file leaves other numbers bare, and where they keep two spellings of a number apart.
    """
    sample = text[: text.rfind("\n", 0, _SAMPLE) if len(text) > _SAMPLE else None]
    if '"' not in sample:
        return frozenset()
    marked = re.sub(r'"((?:[^"]|"")*)"', lambda found: f'"\x01{found[1]}"', sample)
    rows = list(csv.reader(io.StringIO(marked), delimiter=delimiter, skipinitialspace=True))[1:]
    quoted, has_bare_numbers = {}, False
    for place, cells in enumerate(zip_longest(*rows, fillvalue="")):
        numerals = {cell for cell in cells if PLAIN_DECIMAL.fullmatch(cell.removeprefix("\x01"))}
        if all(cell.startswith("\x01") for cell in numerals):
            quoted[place] = [float(cell[1:]) for cell in numerals]
        else:
            has_bare_numbers = True
    return frozenset(
        place
        for place, numbers in quoted.items()
        if numbers and (has_bare_numbers or len(set(numbers)) < len(numbers))
    )


def _lines(text: str) -> Iterator[str]:
    """A piece at a time, since `StringIO` takes four bytes for each character."""
    start = 0
    while start < len(text):
        end = text.find("\n", start + _SAMPLE) + 1 or len(text)
        yield from io.StringIO(text[start:end])
        start = end


def find_delimiter(text: str) -> str:
    """The one that splits most lines into equally many cells."""

    def agreement(delimiter: str) -> int:
        rows = csv.reader(io.StringIO(text[:_SAMPLE]), delimiter=delimiter, skipinitialspace=True)
        return max(Counter(len(row) for row in rows if len(row) > 1).values(), default=0)

    best = max(_MARKS, key=agreement)
    return best if agreement(best) else ","


def _starts(text: str, delimiter: str) -> Iterator[int]:
    """The line on which each row starts: a quoted cell may span several."""
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    yield 1
    for _ in reader:
        yield reader.line_num + 1


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return f"a quote is not closed, or a cell is over the limit of {csv.field_size_limit():,} characters"
    return 'a quoted cell is not closed where it should be; inside one, write a quote as ""'
