"""Several tables as a `Database`: each column is a relation, under a name that other tables cannot change.

The columns of the target's own table keep their names, as they would if it were alone. Any other column is
`table_column`.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.relations import legal
from ilp.formats.tables.cells import text_term
from ilp.formats.tables.columns import Sheet, id_columns, with_roles
from ilp.formats.tables.schema import Schema
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.database import Database, TableFacts
from ilp.task.table import Column, Table, safe_names, with_safe_names


def database_of(
    sheets: Sequence[Sheet],
    schema: Schema,
    root: str | None,
    label: str | None = None,
    programs: Sequence[Path] = (),
    stored: Collection[str] = (),
) -> Database:
    """`root` is the target's table.

    The columns that are `stored`, as `table.column`, pick their names first.
    """
    tables = {s.name: _table(s, schema, label if s.name == root else None, stored) for s in sheets}
    tables = _named(tables, root, stored)
    relations = {
        predicate: facts for table in tables.values() for predicate, facts in _by_column(table).items()
    }
    aliases = dict(reversed(list(_aliases(tables))))
    if root is not None and (target := tables[root].label):
        aliases = {
            predicate: facts
            for predicate, facts in aliases.items()
            if facts.table != root or all(column.name != target.heading for column in facts.columns)
        }
    views = {sheet.name: sheet.view for sheet in sheets if sheet.view is not None}
    return Database(tables, relations, root, schema.references, aliases, views, tuple(programs))


def _table(sheet: Sheet, schema: Schema, label: str | None, stored: Collection[str]) -> Table:
    """Columns that only tell rows apart stay as facts, since rules may join on them."""
    key, foreign_keys = schema.row_key(sheet.name), schema.foreign_keys(sheet.name)
    ids = {column.name for column in id_columns(sheet.columns) if f"{sheet.name}.{column.name}" not in stored}
    ids |= {column.name for column in sheet.columns if column.name in sheet.index and _is_name(column)}
    ids -= {label}
    if key and key != label and _is_name(sheet.column(key)):
        ids.add(key)
    table = with_roles(
        sheet.columns,
        sheet.column(label) if label else None,
        sheet.column(key) if key and key != label else None,
        ids,
        foreign_keys,
    )
    hidden = (replace(sheet.column(name), heading=name) for name in sorted(ids - {key}))
    return replace(sheet, key=schema.keys.get(sheet.name, ())).placed(
        replace(table, others=(*table.others, *hidden))
    )


def _is_name(key: Column) -> bool:
    """A date that is its table's key is still a date."""
    return key.type is None or key.type.holds != "dates"


def _named(tables: Mapping[str, Table], root: str | None, stored: Collection[str]) -> dict[str, Table]:
    """Where `order.item_count` and `order_item.count` would share a name, the later keeps its dot."""
    taken: set[str] = set()
    named = dict(tables)
    if root is not None:
        named[root] = own = with_safe_names(tables[root])
        taken = {column.name for column in (*own.columns, *own.others)}
    places = [
        (name, c) for name, table in tables.items() if name != root for c in (*table.features, *table.others)
    ]
    names = {}
    for table, column in sorted(
        places, key=lambda place: (f"{place[0]}.{place[1].heading}" not in stored, place[0])
    ):
        name = f"{table}_{column.name}"
        names[table, column.name] = f"{table}.{column.name}" if name in taken else safe_names([name])[0]
        taken.add(name)

    def renamed(table: str, columns: Sequence[Column]) -> tuple[Column, ...]:
        return tuple(replace(column, name=names[table, column.name]) for column in columns)

    for name, each in tables.items():
        if name != root:
            named[name] = replace(
                each, features=renamed(name, each.features), others=renamed(name, each.others)
            )
    return named


def _by_column(table: Table) -> dict[Predicate, TableFacts]:
    cells = {c.predicate: TableFacts(table.name, (table.names, c)) for c in (*table.features, *table.others)}
    return {legal(table.name, 1): TableFacts(table.name, (table.names,))} | cells


def whole_relation(table: Table, *, with_key: bool) -> tuple[Predicate, TableFacts]:
    """A fact for each row, with an argument for each column."""
    columns = tuple(replace(c, heading=c.name) for c in table.source if with_key or c.name != table.key)
    return legal(table.name, len(columns)), TableFacts(table.name, columns)


def _aliases(tables: Mapping[str, Table]) -> Iterator[tuple[Predicate, TableFacts]]:
    """Of two with one name, the first counts. A name that could mean two columns means neither."""
    bare: dict[str, list[TableFacts]] = {}
    for table in tables.values():
        yield whole_relation(table, with_key=True)
        if table.key and len(table.source) > 2:
            yield whole_relation(table, with_key=False)
        for column in (*table.features, *table.others):
            facts = TableFacts(table.name, (table.names, column))
            own = column.name.removeprefix(f"{table.name}_") if column.name != column.heading else column.name
            bare.setdefault(own.removeprefix(f"{table.name}."), []).append(facts)
            yield Predicate(f"{table.name}_{column.name}", 2), facts
    yield from ((legal(name, 2), each[0]) for name, each in bare.items() if len(each) == 1)
    for table in (table for table in tables.values() if table.key):
        key = replace(table.column(table.key or ""), heading=table.key or "")
        for name in (f"{table.name}_{key.name}", key.name):
            yield legal(name, 2), TableFacts(table.name, (table.names, key))


def check_headers(sheets: Sequence[Sheet]) -> None:
    """Without a header, a file would silently lose its first tuple."""
    for sheet in (sheet for sheet in sheets if sheet.is_text):
        names = [text_term(column.name) for column in sheet.columns]
        cells = (c.values for other in sheets for c in other.columns if not c.numeric)
        if not {name for name in names if isinstance(name, str)}.difference(*cells):
            message = (
                f"the first line ({listing(names)}) looks like data: add a header that names the columns"
            )
            raise InputError(message, sheet.source, 1)
