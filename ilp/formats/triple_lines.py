"""The fields of a text with a triple on each line, however they are separated and quoted."""

import csv
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import ALWAYS_ID
from ilp.formats.triple_order import order_in_header, reordered

SAMPLE = 1 << 16
_REGULAR = re.compile(r'(?!")(?:\S++\t\S++\t\S++\n?)*+')
_QUOTED = re.compile(r'".*"[\t ]+".*"[\t ]+.*')
_INDEX = re.compile(rf"|index|unnamed: 0|{ALWAYS_ID.pattern}", re.I)


def lines_of(text: str) -> list[str]:
    """Its lines, less comments and those with no field."""
    return [
        line for line in map(str.strip, text.split("\n")) if line.strip(",;") and not line.startswith("# ")
    ]


def end_in_stops(texts: Iterable[str]) -> bool:
    """Whether the dots at the ends of lines are no part of the names: nearly every line has one."""
    dotted = bare = 0
    for text in texts:
        lines = lines_of(text if len(text) <= SAMPLE else text[:SAMPLE].rpartition("\n")[0])
        if lines and order_in_header(next(rows_of(lines, has_stops=False))):
            del lines[0]
        count = sum(line.endswith(".") for line in lines)
        dotted, bare = dotted + count, bare + len(lines) - count
    return dotted > bare and bare <= max(1, dotted // 10)


def rows_of(lines: Sequence[str], has_stops: bool) -> Iterator[list[str]]:
    """Each line's fields, split on the separator that the first line uses."""
    if has_stops:
        lines = [line[:-1].rstrip("\t ,;") if line.endswith(".") else line for line in lines]
    first = lines[0] if lines else ""
    outside_quotes = re.sub(r'"[^"]*"', "", first) if _QUOTED.fullmatch(first) else first
    delimiter = next((mark for mark in "\t,;" if outside_quotes.count(mark) >= 2), None)
    if delimiter in (None, "\t") and not _QUOTED.fullmatch(first):
        return (line.split(delimiter) for line in lines)
    separator = delimiter or " "
    trimmed = (line[:SAMPLE].rstrip(separator) for line in lines)  # A spreadsheet may add empty columns.
    return (next(csv.reader([line], delimiter=separator, skipinitialspace=True)) for line in trimmed)


def text_fields(text: str, file: Path, has_stops: bool) -> tuple[list[str], bool]:
    """Three fields for each triple, and whether a header has put them in the usual order."""
    if not has_stops and _REGULAR.fullmatch(text):
        fields = text.split()
        order = order_in_header(fields[:3])
        return (reordered(fields[3:], order), True) if order else (fields, False)
    lines = lines_of(text)
    rows = list(rows_of(lines, has_stops))
    header = _header(rows)
    order, width, fields = order_in_header(header), len(header) or 3, list[str]()
    if order and not all(_INDEX.fullmatch(cell) for place, cell in enumerate(header) if place not in order):
        raise _bad_line(text, lines[0], header, file)
    for line, row in zip(lines[bool(order) :], rows[bool(order) :], strict=True):
        if len(row) != width or "" in row:
            raise _bad_line(text, line, row, file)
        fields += row
    fields = list(map(str.strip, fields))
    return (reordered(fields, order, width), True) if order else (fields, False)


def _header(rows: Sequence[list[str]]) -> list[str]:
    """The first row if it is a header, with an empty name for a first column that numbers the rows."""
    if not rows or not order_in_header(rows[0]):
        return []
    header, others = [cell.strip() for cell in rows[0]], rows[1:]
    numbers = {row[0] for row in others if len(row) == len(header) + 1 and row[0].isdigit()}
    return ["", *header] if others and len(numbers) == len(others) else header


def _bad_line(text: str, line: str, row: Sequence[str], file: Path) -> InputError:
    advice = ""
    if len(row) > 3 and line.startswith("<") and line.endswith("."):
        advice = "; if this is N-Triples, end the file's name in .nt"
    elif len(row) > 3 and "" not in row[1:]:
        advice = f", not {len(row)} fields; leave out any column of ids, weights or sources"
    number = list(map(str.strip, text.split("\n"))).index(line) + 1
    return InputError(f"expected a head, a relation and a tail{advice}", file, number)
