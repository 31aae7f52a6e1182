"""Cells that rows are joined on. Two spellings are one value, unless they name different rows."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ilp.formats.names import is_reference
from ilp.formats.tables.column_types import spellings, with_types
from ilp.formats.tables.columns import FEW_ROWS, Sheet, is_unique
from ilp.formats.tables.schema import Schema
from ilp.task.column_type import ColumnType
from ilp.task.expectations import Expectations
from ilp.task.table import Column

_AS_WRITTEN = ColumnType("declared_values")


def with_keys_apart(sheet: Sheet, expected: Expectations) -> Sheet:
    """The sheet, in which a column that tells all rows apart keeps `aB` and `Ab` apart too."""
    stored, key = expected.types_of(sheet.name), expected.keys.get(sheet.name)
    apart = {}
    for column in sheet.columns:
        written = column.written or column
        is_key = column.name in (*sheet.key, key)
        looks_like_key = len(written.codes) >= FEW_ROWS and column.name not in stored and is_unique(written)
        if _holds_words(column) and (is_key or looks_like_key):
            words = {value.strip() for value in written.values if isinstance(value, str)}
            if len(spellings(words)) < len(words):
                apart[column.name] = _AS_WRITTEN
    return replace(sheet, columns=with_types(sheet.columns, apart))


def spelled_alike(sheets: Sequence[Sheet]) -> list[Sheet]:
    """The sheets, with each word spelled one way in them all, so that they join on it."""
    worded = [column for sheet in sheets for column in sheet.columns if _holds_words(column)]
    preferred = (word for column in worded if column.type for word in column.type.details)
    others = (value for column in worded for value in column.values if isinstance(value, str))
    common = ColumnType("words", tuple(spellings([*preferred, *others]).values()))
    usual = set(common.details)

    def respelled(sheet: Sheet) -> Sheet:
        differing = (c for c in sheet.columns if _holds_words(c) and not usual.issuperset(c.values))
        return replace(
            sheet, columns=with_types(sheet.columns, {column.name: common for column in differing})
        )

    return list(map(respelled, sheets))


def _holds_words(column: Column) -> bool:
    """Ids are left out, since their case matters."""
    return column.type is not None and column.type.holds == "words" and not is_reference(column.name)


def with_whole_keys(sheets: Sequence[Sheet], schema: Schema) -> list[Sheet]:
    """The sheets, in which a joined column keeps its words, and is read as its parent is."""
    by_name = {sheet.name: sheet for sheet in sheets}
    types: dict[str, dict[str, ColumnType]] = {sheet.name: {} for sheet in sheets}
    for each in schema.references:
        for own, theirs in zip(each.columns, each.parent_columns, strict=True):
            child, parent = by_name[each.child].column(own).type, by_name[each.parent].column(theirs).type
            for table, name, kind in ((each.child, own, child), (each.parent, theirs, parent)):
                if kind and kind.holds == "numbers_and_words":
                    types[table][name] = ColumnType("words")
            if parent and parent.holds in ("declared_values", "digits") and child != parent:
                types[each.child][own] = parent
    return [replace(sheet, columns=with_types(sheet.columns, types[sheet.name])) for sheet in sheets]
