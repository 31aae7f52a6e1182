"""The tables of a database as boxes, with an arrow for each key that joins two."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from ilp.logic.terms import Predicate
from ilp.phrases import quantity
from ilp.task.database import Database, Reference
from ilp.task.table import Table

LINE, HEADER = 20, 44
_LETTER, _PADDING, _ACROSS, _DOWN, _LOOP = 7.6, 24, 104, 22, 40  # in pixels
_MOST_COLUMNS, _MOST_LETTERS = 10, 26


class Cell(NamedTuple):
    heading: str
    text: str
    role: str
    """`target`, `read` by the rules, `key`, or nothing."""


@dataclass
class Box:
    title: str
    size: str
    cells: list[Cell]
    is_read: bool
    x: float = 0
    y: float = 0
    width: float = 0

    @property
    def height(self) -> float:
        return HEADER + LINE * len(self.cells) + LINE / 2

    def level(self, heading: str) -> float:
        """The height at which an arrow meets that column."""
        places = [place for place, cell in enumerate(self.cells) if cell.heading == heading]
        return self.y + (HEADER + LINE * (places[0] + 0.7) if places else HEADER / 2)


class Diagram(NamedTuple):
    boxes: list[Box]
    arrows: list[str]
    """As SVG paths, each from a foreign key to the key that it holds."""
    width: float
    height: float


def schema_diagram(database: Database, called: Collection[Predicate]) -> Diagram | None:
    """The drawing of several tables, which marks what the `called` relations read. One table has none."""
    if len(database.tables) < 2:
        return None
    facts = [database.known[each] for each in called if each in database.known]
    read = {(each.table, column.heading) for each in facts for column in each.columns}
    boxes = {name: _box(table, database, read) for name, table in database.tables.items()}
    layers = [[boxes[name] for name in layer] for layer in _layers(database)]
    heights = [sum(box.height + _DOWN for box in layer) - _DOWN for layer in layers]
    x = 1.0
    for layer, height in zip(layers, heights, strict=True):
        letters = max(
            len(text) for box in layer for text in (box.title, box.size, *(c.text for c in box.cells))
        )
        y, width = 1 + (max(heights) - height) / 2, _LETTER * letters + _PADDING
        for box in layer:
            box.x, box.y, box.width = x, y, width
            y += box.height + _DOWN
        x += width + _ACROSS
    arrows = [_arrow(each, boxes) for each in database.references]
    return Diagram(list(boxes.values()), arrows, x - _ACROSS + _LOOP, max(heights) + 2)


def _layers(database: Database) -> Iterator[list[str]]:
    """The tables by their number of joins from the target's. Those that no join reaches are last."""
    ends = [(each.child, each.parent) for each in database.references]
    waiting = list(database.tables)
    layer = [database.root or max(waiting, key=lambda name: sum(name in pair for pair in ends))]
    while layer:
        yield layer
        waiting = [name for name in waiting if name not in layer]
        joined = (
            other for name in layer for other in waiting if (name, other) in ends or (other, name) in ends
        )
        layer = list(dict.fromkeys(joined)) or waiting


def _box(table: Table, database: Database, read: Collection[tuple[str, str]]) -> Box:
    keys = {table.key, *table.primary_key}
    for each in database.references:
        keys.update(each.columns if each.child == table.name else ())
        keys.update(each.parent_columns if each.parent == table.name else ())
    label = table.label.heading if table.label and table.name == database.root else None

    def cell(heading: str) -> Cell:
        role = "read" if (table.name, heading) in read else ""
        return Cell(
            heading, _short(heading), "target" if heading == label else "key" if heading in keys else role
        )

    cells = [cell(column.name) for column in table.source]
    spare = [each for each in cells if not each.role]
    hidden = spare[max(0, _MOST_COLUMNS - len(cells) + len(spare)) :]
    if len(hidden) > 1:
        cells = [*(each for each in cells if each not in hidden), Cell("", f"and {len(hidden):,} more", "")]
    is_read = table.name == database.root or any(name == table.name for name, _ in read)
    return Box(_short(table.name), quantity(len(table), "row"), cells, is_read)


def _short(name: str) -> str:
    return name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 1]}…"


def _arrow(reference: Reference, boxes: Mapping[str, Box]) -> str:
    child, parent = boxes[reference.child], boxes[reference.parent]
    top, bottom = child.level(reference.columns[0]), parent.level(reference.parent_columns[0])
    start = child.x + child.width * (child.x <= parent.x)
    end = parent.x + parent.width * (parent.x <= child.x)
    bend = (start + end) / 2 if child.x != parent.x else start + _LOOP
    return f"M{start:.0f},{top:.0f} C{bend:.0f},{top:.0f} {bend:.0f},{bottom:.0f} {end:.0f},{bottom:.0f}"
