"""Orange's tables, whose second and third lines give each column's type and role."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import zip_longest

from ilp.formats.tables.column_types import categories, with_types
from ilp.formats.tables.columns import Expected, Sheet
from ilp.formats.tables.grid import Grid, grid_sheet

_TYPE = re.compile(r"c|continuous|d|discrete|s|string|text|t|time|basket")
_ROLE = re.compile(r"class|c|meta|m|ignore|i|weight|w|\S+=\S*")
_UNUSED = frozenset({"meta", "m", "ignore", "i", "weight", "w"})


def is_orange(rows: Sequence[Sequence[str]]) -> bool:
    """Whether the second line is types or lists of values, and the third is roles."""
    if len(rows) < 3 or len(rows[1]) != len(rows[0]):
        return False
    types, roles = [cell.strip() for cell in rows[1]], " ".join(rows[2]).split()
    if not all(not cell or " " in cell or _TYPE.fullmatch(cell) for cell in types):
        return False
    is_spelled_out = any(len(word) > 1 for word in (*roles, *filter(_TYPE.fullmatch, types)))
    has_empty_roles = not roles and len(rows[2]) == len(types) and all(map(_TYPE.fullmatch, types))
    return all(map(_ROLE.fullmatch, roles)) and (is_spelled_out or has_empty_roles)


def orange_sheet(name: str, grid: Grid, expected: Expected) -> Sheet:
    """The table below those lines. Columns that are marked as no features are ids."""
    names, types, roles, *rows = grid.rows
    sheet = grid_sheet(name, replace(grid, rows=[names, [], [], *rows]), expected)
    said = {
        " ".join(heading.split()): (kind.strip(), set(role.split()))
        for heading, kind, role in zip_longest(names, types, roles, fillvalue="")
    }
    discrete, labels, unused = {}, [], []
    for column in sheet.columns:
        kind, role = said.get(column.name, ("", set()))
        if (kind in ("d", "discrete") or " " in kind) and not expected.type_of(column.name):
            discrete[column.name] = categories(set((column.written or column).values) - {"", "?"})
        if role & {"class", "c"}:
            labels.append(column.name)
        elif role & _UNUSED:
            unused.append(column.name)
    label = labels[0] if len(labels) == 1 else None
    return replace(sheet, columns=with_types(sheet.columns, discrete), label=label, index=unused)
