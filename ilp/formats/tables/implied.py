"""Things that have ids and no table, such as the customers of a log. Rules join through them, unnamed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ilp.formats.names import ALWAYS_ID, fold, is_reference, names_things, says_lasting_thing, words_of
from ilp.phrases import listing
from ilp.task.database import Database, Reference
from ilp.task.table import Column, Table

FEW_THINGS = 12
"""A column with no more values holds categories, unless it is called an id."""
MOST_OWN_IDS = 3
"""Of the examples' table alone, that relate its rows."""
_LEAST_SHARED = 0.5
"""Of the values of the column that has fewer."""
_ID_WORDS = frozenset({"code", "no", "nr", "number", "ref"})

_Id = tuple[Table, Column]


def with_shared_ids(database: Database) -> tuple[Database, list[str]]:
    """The database with a table for each id that several tables hold, and notices that say so."""
    by_name: dict[str, list[_Id]] = {}
    for table in database.tables.values():
        for column in _loose_columns(database, table):
            if _is_called_an_id(column):
                by_name.setdefault(fold(column.name), []).append((table, column))
    found = []
    for ids in by_name.values():
        widest = set(max(ids, key=lambda each: len(each[1].values))[1].values)
        alike = [
            (t, c) for t, c in ids if len(widest.intersection(c.values)) >= _LEAST_SHARED * len(c.values)
        ]
        if any(table.is_cut for table, _ in ids):  # Rows at hand may share no value where all the rows do.
            alike = ids
        if len(alike) > 1:
            found.append(alike)
    return _with_tables(database, found)


def with_own_ids(database: Database) -> tuple[Database, list[str]]:
    """The same for the ids that only the examples' own table holds. Its earlier rows are then a history."""
    root, repeating = database.root_table, []
    for column in _loose_columns(database, root):
        are_names = not column.numeric and len(column.values) > FEW_THINGS
        if (_is_called_an_id(column) or are_names) and len(column.values) < (column.codes >= 0).sum():
            repeating.append(column)
    has_parents = any(each.child == root.name for each in database.references)
    ids = [each for each in repeating if _is_called_an_id(each)] or ([] if has_parents else repeating)
    return _with_tables(database, [[(root, column)] for column in ids[:MOST_OWN_IDS]])


def _loose_columns(database: Database, table: Table) -> Iterator[Column]:
    """Those that could hold ids, and that no key joins yet."""
    joined = {name for each in database.references if each.child == table.name for name in each.columns}
    joined |= {
        name for each in database.references if each.parent == table.name for name in each.parent_columns
    }
    whole = {each.heading for each in (*table.features, *table.others) if not each.part} - joined
    for column in table.source:
        is_time = column.type is not None and column.type.holds in ("dates", "durations")
        is_loose = column.name in whole and len(column.values) > 1 and not is_time
        if is_loose and not any(issubclass(kind, float) for kind in set(map(type, column.values))):
            yield column


def _is_called_an_id(column: Column) -> bool:
    if is_reference(column.name):
        return names_things(column.name) and not ALWAYS_ID.fullmatch(column.name)
    is_named = says_lasting_thing(column.name) or not _ID_WORDS.isdisjoint(words_of(column.name)[-1:])
    return is_named and len(column.values) > FEW_THINGS


def _with_tables(database: Database, things: Sequence[Sequence[_Id]]) -> tuple[Database, list[str]]:
    tables, references, notices = dict(database.tables), list(database.references), []
    for ids in things:
        heading = name = ids[0][1].name
        while name in tables or name in database.unread:
            name += "_"
        values = tuple(dict.fromkeys(value for _, column in ids for value in column.values))
        key = Column(heading, np.arange(len(values), dtype=np.int32), values, numeric=False)
        tables[name] = Table(values, (), name=name, key=heading, source=(key,))
        references += (Reference(table.name, (column.name,), name, (heading,)) for table, column in ids)
        where = f" of {listing(table.name for table, _ in ids)}" if len(ids) > 1 else ""
        notices.append(f"Rows{where} with the same {heading} are taken to be about the same thing.")
    return replace(database, tables=tables, references=tuple(references)), notices
