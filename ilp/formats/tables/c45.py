"""C4.5's files: attributes in `.names`, cases in `.data` and `.test`."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables import delimited
from ilp.formats.tables.cells import MISSING, column, factorize, float_term, text_term
from ilp.formats.tables.column_types import value_column
from ilp.formats.tables.columns import Expected, Sheet, column_names
from ilp.formats.text import read_text
from ilp.logic.terms import Term
from ilp.phrases import listing
from ilp.task.column_type import NUMBERS, ColumnType
from ilp.task.table import Column

_COMMENT = re.compile(r"(\\.)|\|.*")
# An entry ends at a full stop before a blank (3.5 is one name), or at a line end unless a list is open.
_TOKEN = re.compile(r"((?:\\.|\.(?=\S)|[^\\,:.\n])*)([,:]\s*|\.|\n|\\?\Z)", re.S)
_FIELD = re.compile(r"(?:^|,)((?:\\.|[^,])*)")
_ANY_VALUE = re.compile(r"discrete( \d+)?|label|date|time|timestamp")


@dataclass(frozen=True)
class _Attribute:
    name: str
    values: tuple[str, ...]


def read_sheet(path: Path, expected: Expected) -> Sheet:
    names = path.with_suffix(".names")
    cases = path.with_suffix(".data") if path.suffix.lower() == ".names" else path
    if not names.exists():
        return delimited.numbered_sheet(
            delimited.read_sheet(cases, expected, header=None), f"no {names.name}"
        )
    attributes, label = _attributes(read_text(names), names)
    lines, rows = _cases(read_text(cases), len(attributes), cases)
    cells = list(zip(*rows, strict=True)) or [()] * len(attributes)
    columns = [
        _column(attribute, values, lines, cases)
        for attribute, values in zip(attributes, cells, strict=True)
        if attribute.values != ("ignore",)
    ]
    return Sheet(path.stem, columns, cases, label=label)


def _name(text: str) -> str:
    return " ".join((re.sub(r"\\(.)", r"\1", text) if "\\" in text else text).split())


def _entries(text: str) -> Iterator[tuple[int, str | None, tuple[str, ...]]]:
    """Each entry's line, the name before its colon, and its values."""
    line, start, name, values = 1, 1, None, list[str]()
    for token in _TOKEN.finditer(_COMMENT.sub(r"\1", text)):
        if name is None and not values:
            start = line
        line += token[0].count("\n")
        if token[2].startswith(":") and name is None and not values:
            name = _name(token[1])
            continue
        values += [_name(token[1])] if token[1].strip() else []
        if not token[2].startswith((",", ":")) and (values or name is not None):
            yield start, name, tuple(values)
            name, values = None, []


def _attributes(text: str, path: Path) -> tuple[list[_Attribute], str]:
    """In the order of a case's fields, and the name of the class."""
    entries = list(_entries(text))
    for place, (line, name, values) in enumerate(entries):
        if (name is None) != (place == 0) or not values:
            wanted = (
                "`name: continuous.` or `name: value, value.`" if place else "the classes, as in `yes, no.`"
            )
            raise InputError(f"expected {wanted} Is this a C4.5 names file?", path, line)
    if len(entries) < 2:
        raise InputError("expected the classes and then the attributes", path)
    attributes = [_Attribute(str(name), values) for _, name, values in entries[1:]]
    names, classes = column_names([attribute.name for attribute in attributes], path), entries[0][2]
    if len(classes) == 1 and classes[0] in names:  # C5.0 names the attribute that is the class
        return attributes, classes[0]
    label = "class"
    while label in names:
        label += "_"
    return [*attributes, _Attribute(label, classes)], label


def _cases(text: str, width: int, path: Path) -> tuple[list[int], list[list[str]]]:
    lines, rows = [], []
    for number, line in enumerate(_COMMENT.sub(r"\1", text).split("\n"), 1):
        if line := line.strip():
            line = re.sub(r"(?<!\\)((?:\\\\)*)\.$", r"\1", line) if line.endswith(".") else line
            row = _FIELD.findall(line) if "\\" in line else line.split(",")
            if len(row) != width:
                raise InputError(f"this case has {len(row)} values where {width} are declared", path, number)
            lines.append(number)
            rows.append(row)
    return lines, rows


def _column(attribute: _Attribute, cells: Sequence[str], lines: Sequence[int], path: Path) -> Column:
    codes, distinct = factorize(cells)
    continuous = attribute.values == ("continuous",)
    open_ended = len(attribute.values) == 1 and _ANY_VALUE.fullmatch(attribute.values[0])
    declared = frozenset(attribute.values)

    def term(cell: str) -> Term | None:
        if (name := _name(cell)) in MISSING or (continuous and name == "N/A"):
            return None
        try:
            if continuous:
                return float_term(float(name))
            if open_ended or name in declared:
                return text_term(name)
        except ValueError:
            pass
        kind = "a number" if continuous else f"one of {listing(attribute.values)}"
        raise InputError(f"{attribute.name} is {name}, which is not {kind}", path, lines[cells.index(cell)])

    terms = list(map(term, distinct))
    if open_ended:
        return value_column(attribute.name, [terms[code] for code in codes.tolist()])
    read = column(attribute.name, codes, terms, continuous)
    words = tuple(value for value in read.values if isinstance(value, str))
    return replace(read, type=NUMBERS if continuous else ColumnType("words", words))
