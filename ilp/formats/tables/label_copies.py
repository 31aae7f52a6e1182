"""The columns and tables that would give a label away."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import permutations

import numpy as np

from ilp.formats.names import fold
from ilp.formats.tables.views import origin_of, views_reading
from ilp.logic.rows import among
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.database import Database, Place
from ilp.task.table import Column, Table

_PREDICTED = re.compile(r"(?:new_)*(prediction|probability_.+)")


def label_leaks(database: Database) -> tuple[frozenset[Predicate], list[str]]:
    """The relations that rules must not read, and notices that say so."""
    root = database.root_table
    assert root.label
    label, notices = (root.name, root.label.heading), []
    copies = {(root.name, name) for name in predictions_of_label(root)} | {
        *_joined_copies(database),
        *_sibling_copies(database),
    }
    if root.name in database.views:
        recoded, others = _sources_of_label(database)
        copies |= recoded
        if others:
            notices.append(
                f"The label is computed from {_names(others)}, which rules may read. "
                "Exclude those that are unknown when the answer is needed."
            )
    views = views_reading(database, (), {label, *copies})
    if copies := {place for place in copies if place[0] not in views}:
        notices.append(f"Left out, since they repeat the label: {_names(copies)}.")
    if views:
        notices.append(f"Left out, since they may repeat the label: the views {listing(views)}.")
    return frozenset(database.relations_of(views, copies) & database.relations.keys()), notices


def written_by_predict(columns: Sequence[Column]) -> set[str]:
    """The headings that `ilp predict` adds to a table, if it has them."""
    found = {each.name: said[1] for each in columns if (said := _PREDICTED.fullmatch(each.name))}
    return set(found) if "prediction" in found.values() else set()


def predictions_of_label(table: Table) -> set[str]:
    """The headings of its own columns that hold earlier answers for its label."""
    added = written_by_predict(table.source)
    if table.label is None or table.label.heading in added:
        return added - {table.label.heading} if table.label else set()
    answers = (table.column(name).values for name in added if name.endswith("prediction"))
    return added if any(not set(values).isdisjoint(table.label.values) for values in answers) else set()


def _sources_of_label(database: Database) -> tuple[set[Place], set[Place]]:
    """The columns that a view's label only recodes, with others made of those; and its other sources."""
    root = database.root_table
    assert root.label
    origin = origin_of(database, root.name, root.label.heading)
    stored = [place for place in origin.columns if place[0] not in database.views]
    is_recoding = len(stored) == 1 and not origin.sums_up and not origin.has_threshold
    if not (origin.is_copy or is_recoding):
        return set(), set(stored)
    others = (column.name for column in root.source if column.name not in (root.label.heading, root.key))
    alike = {
        (root.name, name) for name in others if origin_of(database, root.name, name).columns & origin.columns
    }
    return {*origin.columns, *alike}, set()


def _joined_copies(database: Database) -> Iterator[Place]:
    """Columns of the label's name that are joined one to one, or that equal it in every joined row."""
    root = database.root_table
    assert root.label
    for each in database.references:
        if root.name not in (each.child, each.parent) or each.child == each.parent:
            continue
        other = database.tables[each.parent if each.child == root.name else each.child]
        names = {fold(root.label.heading), fold(f"{root.name}_{root.label.heading}")}
        for column in other.source:
            if fold(column.name) in names and column.name not in (*each.columns, *each.parent_columns):
                parents = database.parent_rows(each)
                children = np.flatnonzero(parents >= 0)
                rows = (
                    (children, parents[children])
                    if each.child == root.name
                    else (parents[children], children)
                )
                own, theirs = root.label.codes[rows[0]], column.places_in(root.label)[column.codes[rows[1]]]
                is_known = (own >= 0) & (column.codes[rows[1]] >= 0)
                if len(np.unique(parents[children])) == len(children) or (own == theirs)[is_known].all():
                    yield other.name, column.name


def _sibling_copies(database: Database) -> Iterator[Place]:
    """Columns of the label's name that give each row's label among the other children of its parent."""
    root = database.root_table
    assert root.label
    names = {fold(root.label.heading), fold(f"{root.name}_{root.label.heading}")}
    for own, theirs in permutations(database.references, 2):
        if own.child == root.name != theirs.child and own.parent == theirs.parent:
            for column in database.tables[theirs.child].source:
                if fold(column.name) in names and column.name not in theirs.columns:
                    labels = np.column_stack([database.parent_rows(own), root.label.codes])
                    copies = np.column_stack(
                        [database.parent_rows(theirs), column.places_in(root.label)[column.codes]]
                    )
                    is_known = (labels >= 0).all(axis=1) & np.isin(labels[:, 0], copies[copies[:, 1] >= 0, 0])
                    if is_known.any() and among(labels[is_known] + 1, copies + 1).all():
                        yield theirs.child, column.name


def _names(places: set[Place]) -> str:
    return listing(sorted(f"{table}.{heading}" for table, heading in places))
