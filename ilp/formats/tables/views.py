"""What a database's views read. Their SQL is parsed, and where that fails the answer errs towards a leak."""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

from ilp.formats.names import mentions
from ilp.task.database import Database, Place

if TYPE_CHECKING:
    from sqlglot import exp

_EVERY_COLUMN = re.compile(r"(?:\bselect|\bdistinct|[,.])\s*\*", re.I)


@dataclass(frozen=True)
class Origin:
    """Where a view's column comes from."""

    columns: frozenset[Place]
    """Of tables, and of the views on the way to them."""
    is_copy: bool
    sums_up: bool
    """It is computed from several rows."""
    has_threshold: bool = False


def views_reading(database: Database, tables: Collection[str], columns: Collection[Place] = ()) -> list[str]:
    """The views that may read any of these, and the views of those. The target's own is needed, and stays."""
    views = {name: sql for name, sql in database.views.items() if name != database.root}
    found = [
        name
        for name, sql in views.items()
        if any(mentions(sql, table) for table in tables if table != name)
        or any(_may_read(sql, *place) for place in columns if place[0] != name)
    ]
    for view in found:
        found += [name for name, sql in views.items() if name not in found and mentions(sql, view)]
    return found


def _may_read(sql: str, table: str, column: str) -> bool:
    return mentions(sql, table) and (mentions(sql, column) or bool(_EVERY_COLUMN.search(sql)))


def tables_read(database: Database, view: str) -> list[str]:
    """The tables and views that its SQL names."""
    return [
        t for t in (*database.tables, *database.unread) if t != view and mentions(database.views[view], t)
    ]


def is_selection(database: Database, view: str) -> bool:
    """Whether each of its rows is one row of one table, picked and computed without looking at others."""
    from sqlglot import exp

    query = _query(database, view)
    several_rows = (exp.AggFunc, exp.Window, exp.Join, exp.Group, exp.Distinct, exp.Limit, exp.Anonymous)
    if (
        not isinstance(query, exp.Select)
        or query.find(*several_rows)
        or len(list(query.find_all(exp.Select))) > 1
    ):
        return False
    return all(is_selection(database, each) for each in tables_read(database, view) if each in database.views)


def origin_of(database: Database, view: str, heading: str) -> Origin:
    """The columns that one column of a view is computed from."""
    direct = _direct_origin(database, view, heading)
    further = [origin_of(database, *place) for place in direct.columns if place[0] in database.views]
    return Origin(
        direct.columns.union(*(each.columns for each in further)),
        direct.is_copy and all(each.is_copy for each in further),
        direct.sums_up or any(each.sums_up for each in further),
        direct.has_threshold or any(each.has_threshold for each in further),
    )


def _direct_origin(database: Database, view: str, heading: str) -> Origin:
    from sqlglot import errors, exp
    from sqlglot.lineage import lineage
    from sqlglot.optimizer.qualify import qualify

    read = [database.tables[name] for name in tables_read(database, view) if name in database.tables]
    places = {(t.name.lower(), c.name.lower()): (t.name, c.name) for t in read for c in t.source}
    schema: dict[str, object] = {t.name.lower(): {c.name.lower(): "text" for c in t.source} for t in read}
    place = [column.name for column in database.tables[view].source].index(heading)
    try:
        query = _query(database, view)
        if query is None:
            raise errors.ParseError(view)
        query = qualify(query, schema=schema, validate_qualify_columns=False)
        nodes = list(lineage(query.selects[place].alias_or_name, query, schema).walk())
    except (errors.SqlglotError, IndexError):
        alike = frozenset(each for each in places.values() if each[1].lower() == heading.lower())
        return Origin(alike, is_copy=True, sums_up=not alike)
    leaves = [node for node in nodes if isinstance(node.expression, exp.Table)]
    steps = [node.expression for node in nodes if not isinstance(node.expression, exp.Table)]
    found = (places.get((leaf.expression.name, exp.to_column(leaf.name).name)) for leaf in leaves)
    return Origin(
        frozenset(filter(None, found)),
        is_copy=all(isinstance(step.unalias(), exp.Column) for step in steps),
        sums_up=any(step.find(exp.AggFunc, exp.Window, exp.Select) for step in steps),
        has_threshold=any(step.find(exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between) for step in steps),
    )


def _query(database: Database, view: str) -> exp.Query | None:
    """Its SELECT, with every name in lower case and no schema's name. None if it cannot be parsed."""
    from sqlglot import errors, exp, parse_one

    try:
        parsed = parse_one(database.views[view], dialect=database.tables[view].dialect)
    except errors.SqlglotError:
        return None
    query = parsed.expression if isinstance(parsed, exp.Create) else parsed
    if not isinstance(query, exp.Query):
        return None
    for name in query.find_all(exp.Identifier):
        name.set("this", name.name.lower())
    for table in query.find_all(exp.Table):
        table.set("db", None)
    inner = query.unnest()
    return inner if isinstance(inner, exp.Query) else None
