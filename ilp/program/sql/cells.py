"""A table's cells in SQL, such that they compare as the terms that Prolog gets from them do.

A database is taken as it is: its declared types, its spellings and its marks for a missing value go into
the query. A file is taken to be loaded with its numbers as numbers and its empty cells as NULL.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from sqlglot import exp

from ilp.formats.names import is_reference
from ilp.formats.tables.dates import DateStyle, unix_numbers
from ilp.formats.tables.large.questions import OtherCells, large_table, trimmed
from ilp.logic.printer import format_term, plain_text
from ilp.logic.terms import Term
from ilp.program.plan.nodes import PlanError
from ilp.program.sql.dialects import Dialect, literal
from ilp.program.sql.readings import other_readings, readings
from ilp.task.table import Column, Table

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?P<fraction>\.\d+)?)?(?P<zone>Z|[-+]\d\d:\d\d)?)?"
)
_PLAIN_NUMBER = re.compile(r" *[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? *")
_COMPACT = re.compile(r"\d{8}")
_NUMBER_TYPES = ("integer", "single", "double", "decimal")
_DATE_TYPES = ("date", "timestamp", "zoned")
_WORDS = ("words", "declared_values")
_MOST_MARKS = 20


@dataclass(frozen=True, eq=False)
class SqlColumn:
    """`column` is the relation's, and may be only a part of one of the table's."""

    table: Table
    column: Column
    dialect: Dialect

    @cached_property
    def _written(self) -> Column:
        source = self.table.column(self.column.heading)
        return source.written or source

    @cached_property
    def _readings(self) -> list[tuple[Term, Term | None]]:
        """Each different cell as it is stored, and the term that it gives."""
        found = readings(self._written, self.column)
        if self._others.cells:
            found = list(
                dict.fromkeys([*found, *other_readings(self.table, self.column, self._others.cells)])
            )
        return found if self.table.dialect else [(cell, term) for cell, term in found if cell != ""]

    @cached_property
    def _others(self) -> OtherCells:
        """Those of the rows that were left in a large database."""
        if not self.table.is_cut:
            return OtherCells(())
        source = self.table.column(self.column.heading)
        return large_table(self.table).other_cells(source, are_words=self._holds in _WORDS)

    @property
    def _has_unseen_words(self) -> bool:
        """Whether it has too many for their spellings to be known."""
        return self._holds in _WORDS and not self._others.are_all

    @property
    def _ignores_case(self) -> bool:
        return self._holds == "words" and not is_reference(self.column.heading)

    @cached_property
    def is_number(self) -> bool:
        """Whether its terms are numbers, however they are stored."""
        source = self.table.column(self.column.heading).type
        return self.column.part == "number" or (
            not self.column.part and bool(source and source.holds == "numbers")
        )

    @cached_property
    def _is_stored_as_number(self) -> bool:
        if self.table.dialect:
            return self._written.storage in _NUMBER_TYPES
        own = self.table.column(self.column.heading).type
        return bool(own and own.holds == "numbers") and all(
            term is not None and _PLAIN_NUMBER.fullmatch(plain_text(cell)) for cell, term in self._readings
        )

    def _raw(self, alias: str) -> exp.Expr:
        return exp.column(self._written.stored_heading, alias, quoted=True)

    def _text(self, alias: str) -> exp.Expr:
        is_text = self._written.storage == "text" or (not self.table.dialect and not self.is_number)
        text = self._raw(alias) if is_text else exp.cast(self._raw(alias), "text")
        return self.dialect.with_case(text) if self._case_matters else text

    @cached_property
    def _case_matters(self) -> bool:
        """Whether it has values that a database's own collation may take for one."""
        terms = {term for _, term in self._readings if isinstance(term, str)}
        return self.table.dialect is not None and len({term.lower() for term in terms}) < len(terms)

    @cached_property
    def _holds(self) -> str:
        source = self.table.column(self.column.heading).type
        return source.holds if source else ""

    def _known(self, text: exp.Expr) -> exp.Expr:
        """NULL in place of each mark that stands for no value."""
        marks = [plain_text(cell) for cell, term in self._readings if term is None]
        if len(marks) > _MOST_MARKS:
            raise PlanError(f"which cells of {self._name} are numbers and which are words")
        if len(marks) > 1:
            return exp.Case().when(text.copy().isin(*map(literal, marks)), exp.null()).else_(text)
        return exp.Nullif(this=text, expression=literal(marks[0])) if marks else text

    def value(self, alias: str) -> exp.Expr:
        """NULL where Prolog has no fact. A date's number is its moment."""
        if self.column.part == "number" and self._holds == "dates":
            return self._moment(alias)
        if self.column.part == "number" and self._holds == "durations":
            if self._written.storage != "interval":
                raise PlanError(f"how long the times in {self._name} are: store them as intervals or numbers")
            return self.dialect.seconds(self._raw(alias))
        if self._written.storage == "boolean" and self.is_number:
            return exp.cast(self._raw(alias), "int")
        if self._is_stored_as_number and self._holds != "booleans":
            return self.dialect.number(
                self._raw(alias), self._written.storage if self.table.dialect else None
            )
        if not self.is_number:
            has_marks = any(term is None for _, term in self._readings)
            if has_marks or self._case_matters or self._written.storage in ("enum", "other"):
                return self._known(self._text(alias))
            return self._raw(alias)
        for cell, term in self._readings:
            if (
                isinstance(cell, str)
                and isinstance(term, int | float)
                and not (_PLAIN_NUMBER.fullmatch(cell) and float(cell) == float(term))
            ):
                raise PlanError(f"that {cell!r} in {self._name} is {term}: store the column as numbers")
            if isinstance(term, str) and self.table.is_cut:
                raise PlanError(f"what number {cell!r} in {self._name} is: leave such cells empty")
        is_whole = all(isinstance(term, int | None) and "." not in str(cell) for cell, term in self._readings)
        return exp.cast(
            self._known(self._text(alias)), "bigint" if is_whole and not self.column.numeric else "double"
        )

    def _moment(self, alias: str) -> exp.Expr:
        cells = [plain_text(cell) for cell, term in self._readings if term is not None]
        storage = self._written.storage
        if not self.column.is_date:
            raise PlanError(f"the times of day in {self._name}: store them as numbers")
        if storage in _DATE_TYPES:
            has_extremes = any(
                cell.startswith(("9999-12-31", "0001-01-01")) or "inf" in cell for cell in cells
            )
            moment = self.dialect.moment(
                self._raw(alias), is_zoned=storage == "zoned", has_fractions=storage != "date"
            )
            return self.dialect.within_calendar(moment) if has_extremes else moment
        has_marks = any(term is None for _, term in self._readings)
        stored = self._known(self._text(alias)) if has_marks else self._raw(alias)
        style = DateStyle.of_details(self.column.type.details if self.column.type else ())
        if unix_numbers(cells, style) is not None:
            return self.dialect.unix_moment(stored, style.ticks)
        if cells and all(map(_COMPACT.fullmatch, cells)):
            return self.dialect.moment(self.dialect.with_dashes(stored), is_zoned=False, has_fractions=False)
        found = [_ISO.fullmatch(cell) for cell in cells]
        zones = {bool(each["zone"]) for each in found if each}
        if not all(found) or (len(zones) > 1 and self.dialect.name != "sqlite"):
            odd = cells[found.index(None) if None in found else 0]
            raise PlanError(f"what date {odd!r} in {self._name} is: store them all as YYYY-MM-DD HH:MM:SS")
        has_fractions = any(float(each["fraction"] or 0) for each in found if each)
        return self.dialect.moment(stored, is_zoned=any(zones), has_fractions=has_fractions)

    def equals(self, alias: str, constant: Term) -> exp.Expr | bool:
        """For a column that is no date's number."""
        if self.is_number or (self._is_stored_as_number and self._holds != "booleans"):
            return self.value(alias).eq(literal(constant)) if isinstance(constant, int | float) else False
        storage, is_boolean = self._written.storage, self._holds == "booleans"
        if storage == "boolean":
            is_truth = constant in ("true", "false")
            return is_truth and self._raw(alias).eq(exp.Boolean(this=constant == "true"))
        if (
            is_boolean and not self.table.dialect and constant in ("true", "false")
        ):  # Loaders differ on these.
            lower = exp.Lower(this=exp.cast(self._raw(alias), "text"))
            written = (plain_text(cell).lower() for cell, term in self._readings if term == constant)
            return lower.isin(
                *map(literal, dict.fromkeys([constant, str(int(constant == "true")), *written]))
            )
        if storage in ("bytes", "nested", "interval") or not isinstance(constant, str | int | float):
            raise PlanError(f"that {self._name} equals {format_term(constant)}")
        cells = [plain_text(cell) for cell, term in self._readings if term == constant] or [
            plain_text(constant)
        ]
        if is_boolean and storage in _NUMBER_TYPES:
            return constant in ("true", "false") and self._raw(alias).eq(literal(int(constant == "true")))
        if storage in _DATE_TYPES and constant not in self.column.values:
            raise PlanError(f"that {self._name} is written {format_term(constant)}: test its number instead")
        if self._has_unseen_words:
            folds = self._ignores_case and len(cells[0]) > 1
            word = trimmed(literal(plain_text(constant)), folds=folds)
            return trimmed(self._text(alias), folds=folds).eq(word)
        text = self._raw(alias) if storage in _DATE_TYPES else self._text(alias)
        return text.eq(literal(cells[0])) if len(cells) == 1 else text.isin(*map(literal, cells))

    def joins(self, alias: str, other: SqlColumn, other_alias: str) -> exp.Expr:
        """That the two cells are one term, as an equation with this one on its left."""
        sides = (self, alias), (other, other_alias)
        if self.is_number and other.is_number:
            return self.value(alias).eq(other.value(other_alias))
        if "bytes" in (self._written.storage, other._written.storage):
            if self._written.storage != other._written.storage:
                raise PlanError(f"which values of {self._name} and {other._name} are the same")
            return self._raw(alias).eq(other._raw(other_alias))
        texts = [exp.cast(side.value(name), "text") for side, name in sides]
        if self._has_unseen_words or other._has_unseen_words:
            one, two = (trimmed(text, folds=self._ignores_case and other._ignores_case) for text in texts)
            return one.eq(two)
        if self._agrees_with(other, plain_text):
            is_alike = self.is_number == other.is_number and self._written.storage == other._written.storage
            return self.value(alias).eq(other.value(other_alias)) if is_alike else texts[0].eq(texts[1])
        if self._agrees_with(
            other, lambda cell: re.sub("[A-Z]", lambda c: c[0].lower(), plain_text(cell).strip(" "))
        ):
            one, two = (trimmed(text, folds=True) for text in texts)
            return one.eq(two)
        raise PlanError(f"which values of {self._name} and {other._name} are the same: spell each in one way")

    def _agrees_with(self, other: SqlColumn, text: Callable[[Term], str]) -> bool:
        """Whether two cells of the columns have one text exactly when they give one term."""
        pairs = {
            (text(cell), term) for side in (self, other) for cell, term in side._readings if term is not None
        }
        return len(pairs) == len({cell for cell, _ in pairs}) == len({term for _, term in pairs})

    @property
    def _name(self) -> str:
        return f"{self.table.name}.{self.column.heading}"
