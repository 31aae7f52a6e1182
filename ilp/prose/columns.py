"""The entries of the relations that tables give. A schema says more than a name can."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ilp.formats.names import is_reference, names_things, says_time, words_of
from ilp.prose.english import PREPOSITIONS, Verb, is_person, one, singular
from ilp.prose.entries import Entry, Scale, phrase, property_verb
from ilp.task.database import Database, TableFacts
from ilp.task.table import ROW, Column, Table, affirmative

_ANY_LABEL = frozenset({"label", "class", "target", "y", "outcome", "result", "answer"})
_ANY_ROW = frozenset({"label", "example", "target", "snapshot", "sample", "record", "row"})
_WHEN = frozenset({"date", "datetime", "day", "dt", "time", "timestamp", "ts", "when"})
_PARTS: dict[str, Scale] = {"month": "month", "weekday": "weekday"}


def table_entry(facts: TableFacts, database: Database) -> Entry:
    """The entry of a table's rows, of one of its columns, or of all its columns at once."""
    table = database.tables[facts.table]
    first, *others = facts.columns
    own = row_noun(table, database)
    if first is not table.names:
        kinds = (
            own if c.name == table.key else _parent(c, table, database) or _as_noun(phrase(c.name))
            for c in facts.columns
        )
        return Entry("plain", phrase(table.name), tuple(kinds))
    if not others:
        return Entry("kind", own, (own,), Verb("is", one(own)))
    return _column_entry(others[0], facts.part, table, database)


def _as_noun(heading: str) -> str:
    """Nothing for a heading such as `from`, which cannot follow `a`."""
    return "" if heading in PREPOSITIONS else heading


def label_entry(database: Database) -> Entry:
    table = database.root_table
    assert table.label
    entry = replace(_column_entry(table.label, "", table, database), subject=_stands_for(table, database))
    if entry.yes is not None or entry.name in _ANY_LABEL or len(table.label.values) != 2:
        return entry
    return replace(entry, yes=affirmative(table.label.values), verb=Verb("counts", f"as {entry.name}"))


def row_noun(table: Table, database: Database) -> str:
    """What one row of the table is. The examples' table may be named for anything, such as `train`."""
    if len(database.tables) == 1:
        is_named = table.key and names_things(table.key) and _without_id(table.key) != phrase(table.key)
        return singular(_without_id(table.key)) if table.key and is_named else ROW
    noun = singular(_without_id(table.name))
    is_parent = any(each.parent == table.name for each in database.references)
    has_own_key = table.key is not None and singular(_without_id(table.key)) == noun
    is_thing = noun != phrase(table.name) or is_person(noun) or is_parent or has_own_key
    if table.name == database.root and (not is_thing or noun.rpartition(" ")[2] in _ANY_ROW):
        return ROW
    return noun


def _stands_for(table: Table, database: Database) -> str:
    """The noun for what the examples are about, if their rows hold no more than its key and a date."""
    if table.name != database.root or row_noun(table, database) != ROW:
        return ""
    keys = [each for each in database.references if each.child == table.name]
    if len(keys) != 1 or len(keys[0].columns) != 1:
        return ""
    others = {each.heading for each in table.features if each.heading not in keys[0].columns}
    if len(others) > 1 or not all(says_time(each) or _holds(table.column(each), "dates") for each in others):
        return ""
    return row_noun(database.tables[keys[0].parent], database)


def _column_entry(column: Column, part: str, table: Table, database: Database) -> Entry:
    heading, own = column.heading or column.name, row_noun(table, database)
    entry = Entry("noun", phrase(heading), (own, ""), named=1, is_single=True, heading=heading)
    is_stand_in = bool(_stands_for(table, database)) and column is not table.label
    entry = replace(entry, pairs_with=frozenset(_paired(heading, table, database)))
    if parent := _parent(column, table, database):
        return _key_entry(replace(entry, kinds=(own, parent), is_self=is_stand_in), heading, table, database)
    if column.is_date:
        entry = _date_entry(entry, column, part, table)
    elif column.numeric and _holds(column, "durations"):
        entry = replace(entry, scale="seconds")
    elif column.numeric and not column.part and entry.name.rpartition(" ")[2] in _WHEN:
        entry = replace(entry, scale="time", dates_row=entry.name in _WHEN)
    elif (
        len(column.values) <= 2
        and not entry.name.endswith("ed")
        and (verb := property_verb(entry.name.split()))
    ):
        entry = replace(entry, yes=affirmative(column.values), verb=verb)
    is_event = entry.name.removesuffix(" date").endswith("ed")
    return replace(entry, template=f"the {entry.name}") if is_stand_in and not is_event else entry


def _key_entry(entry: Entry, heading: str, table: Table, database: Database) -> Entry:
    """A foreign key is named for what it leads to, unless it has a role of its own, as `referrer_id` has."""
    (own, parent), name = entry.kinds, _without_id(heading)
    keys = (each for each in database.references if (each.child, *each.columns) == (table.name, heading))
    if name in parent or parent in name or entry.is_self:
        return replace(entry, name=parent, rows=own)
    if any(each.parent_columns == (heading,) and each.parent != table.name for each in keys):
        return replace(entry, name=name if is_reference(heading) else parent, rows=own)
    return replace(entry, name=name)


def _paired(heading: str, table: Table, database: Database) -> Iterator[tuple[str, str]]:
    """The cells that a key of several columns joins with this one: each its row's noun, and its name."""
    for each in (each for each in database.references if len(each.columns) > 1):
        ends = ((each.child, each.columns), (each.parent, each.parent_columns))
        for (own, columns), (other, theirs) in (ends, ends[::-1]):
            if own == table.name and heading in columns:
                yield row_noun(database.tables[other], database), theirs[columns.index(heading)]


def _date_entry(entry: Entry, column: Column, part: str, table: Table) -> Entry:
    stem = entry.name.removesuffix(" at").removesuffix(" on")
    if part not in ("", "end", "days"):
        subject = " ".join(word for word in stem.split() if word not in _WHEN)
        noun = "day of the month" if part == "day" else part
        return replace(entry, name=f"{subject} {noun}".strip(), scale=_PARTS.get(part, ""))
    has_hours = bool((column.value_numbers[:-1] % 1).any())
    dates = [each for each in (*table.features, *table.others) if each.is_date]
    return replace(
        entry,
        name=stem if _WHEN.intersection(stem.split()) else f"{stem} date",
        scale="days" if part == "days" else "moment" if has_hours else "date",
        dates_row=len(dates) == 1 or stem in _WHEN,
    )


def _holds(column: Column, what: str) -> bool:
    return column.type is not None and column.type.holds == what


def _parent(column: Column, table: Table, database: Database) -> str:
    """The noun for the things whose ids the column holds, or nothing if it holds none."""
    heading = column.heading or column.name
    for each in database.references:
        if (each.child, *each.columns) == (table.name, heading):
            return row_noun(database.tables[each.parent], database)
    return singular(_without_id(heading)) if names_things(heading) and heading != table.key else ""


def _without_id(name: str) -> str:
    words = words_of(name)
    kept = [word for word in words if word not in ("id", "key")] if is_reference(name) else words
    return " ".join(kept or words) or name
