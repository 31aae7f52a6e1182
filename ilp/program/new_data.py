"""Holds new tables against what rules rely on, so that no answer rests on a misreading."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.tables.dates import DateStyle, form_of
from ilp.logic.goals import called_goals
from ilp.logic.printer import plain_text
from ilp.logic.terms import Term, Var
from ilp.phrases import listing
from ilp.program.program import Program
from ilp.task.database import Database
from ilp.task.expectations import Expectations
from ilp.task.slices import relations_called
from ilp.task.table import Column

_FEW_KEYS = 8
"""So few rows may all lack a partner by chance."""
_SAMPLED = 100
_LOOKED_UP = 1_000


class _Side(NamedTuple):
    table: str
    column: Column

    def __str__(self) -> str:
        return f"{self.table}.{self.column.heading}" if self.column.heading else f"the rows of {self.table}"


def check_new_data(program: Program, expected: Expectations, database: Database) -> None:
    """Refuse tables that lack what the rules read, whose keys match nothing or whose dates are unreadable."""
    if program.table is not None:
        _check_present(expected, database)
    _check_keys(program, database)
    _check_dates(program, database)


def _check_present(expected: Expectations, database: Database) -> None:
    tables = {fold(name): each for name, each in database.tables.items()}
    for name in expected.tables:
        if fold(name) not in tables:
            raise InputError(f"the rules need the table {name}, which the input lacks")
        present = {fold(column.name) for column in tables[fold(name)].source} | {fold(expected.label)}
        if absent := [f"{name}.{each}" for each in expected.columns_of(name) if fold(each) not in present]:
            raise InputError(f"the rules need a column that the input lacks: {listing(absent)}")


def _check_keys(program: Program, database: Database) -> None:
    for one, other in _joins(program, database):
        if _match_nothing(one.column, other.column) and not _match_elsewhere(one, other, database):
            examples = (
                plain_text(side.column.values[0]) if side.column.values else "nothing"
                for side in (one, other)
            )
            raise InputError(
                f"the rules join {one} to {other}, but they have no value in common: "
                f"one holds {next(examples)}, say, and the other {next(examples)}"
            )
    for side in {id(side.column): side for pair in _joins(program, database) for side in pair}.values():
        stored = program.column_types.get(str(side))
        words = [value for value in side.column.values if isinstance(value, str)]
        if stored and stored.holds == "numbers" and words:
            raise InputError(f"the key {side} held only numbers in training, but here it has {words[0]}")


def _check_dates(program: Program, database: Database) -> None:
    """Rules that store a column's type have had its cells checked as they were read."""
    for facts in relations_called(database, program.clauses).values():
        column = facts.columns[-1]
        is_stored = {column.heading, f"{facts.table}.{column.heading}"} & program.column_types.keys()
        odd = DateStyle.of_details(column.type.details).odd_forms if column.is_date and column.type else ()
        if not is_stored and any("9" in form for form in odd):
            raise InputError(f"some cells of {facts.table}.{column.heading} cannot be read as dates")


def _joins(program: Program, database: Database) -> Iterator[tuple[_Side, _Side]]:
    """The pairs of columns that one variable stands for in some clause, where one of them names rows."""
    found: dict[tuple[int, int], tuple[_Side, _Side]] = {}
    for clause in program.clauses:
        sides: dict[Term, dict[int, _Side]] = defaultdict(dict)
        if database.root is not None and clause.head.predicate == program.target:
            names = database.root_table.names
            sides[clause.head.args[0]][id(names)] = _Side(database.root, names)
        for goal in called_goals(clause.body):
            facts = database.known.get(goal.predicate)
            if facts is None or facts.part or goal.predicate in program.calls:
                continue
            for arg, column in zip(goal.args, facts.columns, strict=True):
                if isinstance(arg, Var):
                    sides[arg][id(column)] = _Side(facts.table, column)
        for shared in sides.values():
            found |= {(one, other): (shared[one], shared[other]) for one, other in combinations(shared, 2)}
    for one, other in found.values():
        if any(_is_key(side, database) for side in (one, other)):
            yield one, other


def _is_key(side: _Side, database: Database) -> bool:
    is_referred = (
        each.parent == side.table and side.column.heading in each.parent_columns
        for each in database.references
    )
    return (
        side.column is database.tables[side.table].names
        or len(side.column.values) == len(side.column.codes)
        or any(is_referred)
    )


def _match_nothing(one: Column, other: Column) -> bool:
    """Whether they share no value, and are too many or too unlike for that to be chance."""
    if not set(one.values).isdisjoint(other.values):
        return False
    if min(len(one.codes), len(other.codes)) >= _FEW_KEYS:
        return True
    forms, other_forms = ({_form(value) for value in each.values[:_SAMPLED]} for each in (one, other))
    return bool(forms and other_forms) and forms.isdisjoint(other_forms)


def _match_elsewhere(one: _Side, other: _Side, database: Database) -> bool:
    """Whether a value of either may be in rows of the other that were not read."""
    for own, theirs in ((one, other), (other, one)):
        table, values = database.tables[theirs.table], own.column.values[:_LOOKED_UP]
        if table.stored and table.is_cut and theirs.column.heading:
            source = table.column(theirs.column.heading)
            is_plain = source.written is not None and source.written.storage in ("integer", "text")
            if not (values and is_plain) or table.stored.holding(source.stored_heading, values):
                return True
    return False


def _form(value: Term) -> tuple[type, str]:
    return type(value), form_of(plain_text(value))
