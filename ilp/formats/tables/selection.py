"""What `--use` and `--exclude` mean by a table or a column, and the views that would leak it."""

import re
from collections.abc import Callable

from ilp.formats.names import fold, mentions
from ilp.logic.terms import Predicate
from ilp.task.database import Database

_EVERY_COLUMN = re.compile(r"(?:\bselect|\bdistinct|[,.])\s*\*", re.I)


def relations_named(database: Database, name: str, *, with_views: bool) -> set[Predicate]:
    """Of `table`, `table.column` or a column's heading. `with_views` adds the views that read those."""
    tables = [table for table in database.tables if fold(table) == fold(name)]
    columns = [
        (table.name, column.name)
        for table in database.tables.values()
        for column in table.source
        if fold(name) in (fold(f"{table.name}.{column.name}"), fold(column.name)) and not tables
    ]
    if with_views:
        tables += _views(database, lambda sql: any(mentions(sql, table) for table in tables))
        tables += _views(database, lambda sql: any(_may_read(sql, *column) for column in columns))
    return {
        predicate
        for predicate, facts in database.known.items()
        if facts.table in tables or any((facts.table, c.heading) in columns for c in facts.columns if c.name)
    }


def views_of_label(database: Database) -> list[str]:
    table = database.root_table
    return _views(database, lambda sql: bool(table.label and _may_read(sql, table.name, table.label.heading)))


def _may_read(sql: str, table: str, column: str) -> bool:
    return mentions(sql, table) and (mentions(sql, column) or bool(_EVERY_COLUMN.search(sql)))


def _views(database: Database, reads: Callable[[str], bool]) -> list[str]:
    """Those whose SQL `reads` something, and the views of those. The target's own is needed, and stays."""
    views = {name: sql for name, sql in database.views.items() if name != database.root}
    found = [name for name, sql in views.items() if reads(sql)]
    for view in found:
        found += [name for name, sql in views.items() if name not in found and mentions(sql, view)]
    return found
