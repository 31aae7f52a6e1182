"""How tables refer to each other: by declared keys, and by those that their names and values show."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from ilp.errors import InputError
from ilp.formats.names import choose, fold
from ilp.formats.tables.columns import Sheet, is_unique
from ilp.formats.tables.guessed_keys import guessed_key, guessed_references
from ilp.task.database import Reference
from ilp.task.expectations import Expectations


@dataclass(frozen=True)
class Schema:
    keys: Mapping[str, tuple[str, ...]]
    """By table, its primary key, if it has one."""
    references: tuple[Reference, ...]

    def row_key(self, table: str) -> str | None:
        """The column that names its rows. A key of several columns leaves them numbered."""
        key = self.keys.get(table, ())
        return key[0] if len(key) == 1 else None

    def foreign_keys(self, table: str) -> set[str]:
        """Its columns that each name a row of some table."""
        return {each.columns[0] for each in self.references if each.child == table and len(each.columns) == 1}


def declared_schema(sheets: Sequence[Sheet]) -> Schema:
    """A database may declare keys that its rows break, or that lead to a table which it has dropped."""
    for sheet in sheets:
        if sum(other.name == sheet.name for other in sheets) > 1:
            raise InputError(f"two tables are called {sheet.name}", sheet.source)
    keys = {
        sheet.name: sheet.key
        for sheet in sheets
        if len(sheet.key) > 1 or (sheet.key and is_unique(sheet.column(sheet.key[0])))
    }
    return Schema(keys, tuple(reference for sheet in sheets for reference in _resolved(sheet, sheets)))


def _resolved(child: Sheet, sheets: Sequence[Sheet]) -> Iterator[Reference]:
    for each in child.references:
        parent = next((sheet for sheet in sheets if sheet.name == each.parent), None)
        parent = parent or next(
            (sheet for sheet in sheets if sheet.name.lower() == each.parent.lower()), None
        )
        if parent is not None:
            wanted = each.parent_columns or parent.key
            own, theirs = _headings(child, each.columns), _headings(parent, wanted)
            if len(own) == len(theirs) == len(each.columns):
                yield Reference(child.name, own, parent.name, theirs)


def _headings(sheet: Sheet, names: Sequence[str]) -> tuple[str, ...]:
    known = [column.name for column in sheet.columns]
    return tuple(choose(name, known, "column") for name in names if fold(name) in map(fold, known))


def completed(declared: Schema, sheets: Sequence[Sheet], labels: Mapping[str, str]) -> Schema:
    """With the keys that the tables show, where none is declared.

    `labels` has by table a column that is none.
    """
    guessed = {sheet.name: guessed_key(sheet, labels.get(sheet.name)) for sheet in sheets}
    keys = {name: (key,) for name, key in guessed.items() if key} | dict(declared.keys)
    return Schema(keys, (*declared.references, *guessed_references(sheets, keys, declared.references)))


def with_keys(schema: Schema, sheets: Sequence[Sheet], expected: Expectations) -> Schema:
    """With the rows named as they were in training, since rules follow a foreign key to a row's name."""
    keys, stored = expected.keys, {}
    for sheet in (sheet for sheet in sheets if sheet.name in keys):
        name = choose(keys[sheet.name], (column.name for column in sheet.columns), "column", sheet.source)
        if not is_unique(sheet.column(name)):
            message = (
                f"the rules take {name} for the key of {sheet.name}, but it has a gap or a repeated value"
            )
            raise InputError(message, sheet.source)
        stored[sheet.name] = (name,)
    # A column that the rules test is no key, though the new rows may happen to differ in it.
    others = {
        t: key for t, key in schema.keys.items() if len(key) > 1 or f"{t}.{key[0]}" not in expected.types
    }
    return replace(schema, keys={**others, **stored})
