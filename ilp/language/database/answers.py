"""The answers of a database's calls, by arrays. The id of a row is its number, and of a cell its code.

A call that sees only the past has the example as its last input.
"""

from __future__ import annotations

import numpy as np

from ilp.language.database.clock import Clock
from ilp.language.database.entities import Field, Join, OwnFacts, Route, are_distinct, rows_reached
from ilp.logic.rows import Ids
from ilp.relations.sources import NULL, ArrayFunction, ArrayRelation, Relation


def cells(field: Field, clock: Clock | None, onward: Route = ()) -> Relation:
    """From a row to its cell, or to that of the row which single links lead to."""
    column = field.column
    codes = (
        np.append(column.codes, np.int32(NULL))[rows_reached(onward[0].source, onward)]
        if onward
        else column.codes
    )
    return _function(codes, len(column.values), clock, clock.first_seen(field) if clock else None)


def linked_rows(link: Join, clock: Clock | None) -> Relation:
    """From a row to those that it is linked to."""
    first_seen = clock.rows_first_seen(link) if clock else None
    if link.is_single:
        return _function(link.partners[:NULL], link.target.size, clock, first_seen)
    rows = np.arange(link.target.size, dtype=np.int32)[:, None]
    return _ranges(link.source_keys, link.target_keys, rows, clock, first_seen, functional=False)


def own_answers(facts: OwnFacts, rows: int) -> Relation:
    """From one of so many rows to the other arguments of its facts; or to 0, if there are none."""
    outputs = np.column_stack([column.codes for column in facts.others] or [np.zeros_like(facts.rows)])
    keys = np.arange(rows, dtype=np.int32)
    return _ranges(keys, facts.rows, outputs, None, None, functional=are_distinct(facts.rows))


def _function(answers: Ids, size: int, clock: Clock | None, first_seen: Ids | None) -> Relation:
    """Each row has one of so many `answers`, which is seen from the tick that `first_seen` has for it."""

    def answer(keys: Ids) -> Ids:
        found = np.where(keys[:, 0] == NULL, NULL, answers[keys[:, 0]])
        if clock and first_seen is not None:
            found[first_seen[found] > clock.ticks[keys[:, 1]]] = NULL
        return found

    return ArrayFunction(answer, size)


def _ranges(
    own_keys: Ids, keys: Ids, outputs: Ids, clock: Clock | None, first_seen: Ids | None, *, functional: bool
) -> Relation:
    """Each row has the `outputs` whose `keys` equal its own.

    Sorted by key and then by time, those that an example sees are a range. Its last place is the group.
    """
    width = clock.never + 1 if clock else 1
    moments = keys.astype(np.int64) * width + (0 if first_seen is None else first_seen)
    order = np.argsort(moments, kind="stable")[np.count_nonzero(keys == NULL) :]
    moments, keys = moments[order], keys[order]
    starts = keys.searchsorted(keys).astype(np.int32)
    own_keys, keys = np.append(own_keys, NULL), np.append(keys, NULL)

    def locate(inputs: Ids) -> Ids:
        wanted, ticks = own_keys[inputs[:, 0]], clock.ticks[inputs[:, 1]] if clock else 0
        last = moments.searchsorted(wanted.astype(np.int64) * width + ticks, "right") - 1
        return np.where((keys[last] == wanted) & (wanted != NULL), last, NULL).astype(np.int32)

    counts = np.arange(1, len(order) + 1, dtype=np.int32) - starts
    return ArrayRelation(locate, starts, counts, outputs[order], functional=functional)
