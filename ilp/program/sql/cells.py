"""A table's cells in SQL, such that they compare as the terms that Prolog gets from them do.

A database is taken as it is: its spellings and its marks for a missing value go into the query. A file is
taken to be loaded with its numbers as numbers and its empty cells as NULL.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sqlglot import exp

from ilp.logic.printer import format_term, plain_text
from ilp.logic.terms import Term
from ilp.program.sql.dialects import Dialect, NoSqlError, literal
from ilp.task.table import Column, Table

_ISO = re.compile(
    r"\d{4}-\d\d-\d\d(?:[ T]\d\d:\d\d(?::\d\d(?P<fraction>\.\d+)?)?(?P<zone>Z|[-+]\d\d:\d\d)?)?"
)
_PLAIN_NUMBER = re.compile(r" *[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? *")
_NUMBER_TYPES = frozenset({"int", "float", "Decimal", "nan"})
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
        places, rows = np.unique(self._written.codes, return_index=True)
        terms = (*self.column.values, None)
        pairs = zip(places.tolist(), self.column.codes[rows].tolist(), strict=True)
        found = [(self._written.values[place], terms[code]) for place, code in pairs if place >= 0]
        return found if self.table.dialect else [(cell, term) for cell, term in found if cell != ""]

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
            return self._written.stored_as <= _NUMBER_TYPES
        own = self.table.column(self.column.heading).type
        return bool(own and own.holds == "numbers") and all(
            term is not None and _PLAIN_NUMBER.fullmatch(plain_text(cell)) for cell, term in self._readings
        )

    def _raw(self, alias: str) -> exp.Expr:
        return exp.column(self._written.heading or self._written.name, alias, quoted=True)

    def _text(self, alias: str) -> exp.Expr:
        is_text = self._written.stored_as == {"str"} or (not self.table.dialect and not self.is_number)
        return self._raw(alias) if is_text else exp.cast(self._raw(alias), "text")

    def _known(self, text: exp.Expr) -> exp.Expr:
        """NULL in place of each mark that stands for no value."""
        marks = [plain_text(cell) for cell, term in self._readings if term is None]
        if len(marks) > _MOST_MARKS:
            raise NoSqlError(f"which cells of {self._name} are numbers and which are words")
        if len(marks) > 1:
            return exp.Case().when(text.copy().isin(*map(literal, marks)), exp.null()).else_(text)
        return exp.Nullif(this=text, expression=literal(marks[0])) if marks else text

    def value(self, alias: str) -> exp.Expr:
        """NULL where Prolog has no fact. A date's number is its moment."""
        if self.column.part == "number" and self.column.type and self.column.type.holds == "dates":
            return self._moment(alias)
        if self._is_stored_as_number:
            raw = self._raw(alias)
            return (
                exp.Nullif(this=raw, expression=literal("NaN")) if "nan" in self._written.stored_as else raw
            )
        if not self.is_number:
            has_marks = any(term is None for _, term in self._readings)
            return self._known(self._text(alias)) if has_marks else self._raw(alias)
        for cell, term in self._readings:
            if (
                isinstance(cell, str)
                and isinstance(term, int | float)
                and not (_PLAIN_NUMBER.fullmatch(cell) and float(cell) == float(term))
            ):
                raise NoSqlError(f"that {cell!r} in {self._name} is {term}: store the column as numbers")
        is_whole = all(isinstance(term, int | None) and "." not in str(cell) for cell, term in self._readings)
        return exp.cast(
            self._known(self._text(alias)), "bigint" if is_whole and not self.column.numeric else "double"
        )

    def _moment(self, alias: str) -> exp.Expr:
        cells = [plain_text(cell) for cell, term in self._readings if term is not None]
        found = [_ISO.fullmatch(cell) for cell in cells]
        if not all(found):
            raise NoSqlError(
                f"what date {cells[found.index(None)]!r} in {self._name} is: store it as YYYY-MM-DD"
            )
        has_marks = any(term is None for _, term in self._readings)
        return self.dialect.moment(
            self._known(self._text(alias)) if has_marks else self._raw(alias),
            is_zoned="zoned" in self._written.stored_as or any(each["zone"] for each in found if each),
            has_fractions=any(float(each["fraction"] or 0) for each in found if each),
        )

    def equals(self, alias: str, constant: Term) -> exp.Expr | bool:
        """For a column that is no date's number."""
        if self.is_number or (self._is_stored_as_number and self._readings):
            return self.value(alias).eq(literal(constant)) if isinstance(constant, int | float) else False
        kinds = self._written.stored_as
        is_boolean = bool(self.column.values) and set(self.column.values) <= {"true", "false"}
        if "bool" in kinds:
            return (
                self._raw(alias).eq(exp.Boolean(this=constant == "true"))
                if constant in ("true", "false")
                else False
            )
        if (
            is_boolean and not self.table.dialect and constant in ("true", "false")
        ):  # Loaders differ on these.
            lower = exp.Lower(this=exp.cast(self._raw(alias), "text"))
            return lower.isin(literal(constant), literal("1" if constant == "true" else "0"))
        if kinds & {"bytes", "list", "dict", "tuple"} or not isinstance(constant, str | int | float):
            raise NoSqlError(f"that {self._name} equals {format_term(constant)}")
        cells = [plain_text(cell) for cell, term in self._readings if term == constant] or [
            plain_text(constant)
        ]
        text = self._raw(alias) if kinds and kinds <= {"date", "datetime", "zoned"} else self._text(alias)
        return text.eq(literal(cells[0])) if len(cells) == 1 else text.isin(*map(literal, cells))

    def joins(self, alias: str, other: SqlColumn, other_alias: str) -> exp.Expr:
        """That the two cells are one term."""
        sides = (self, alias), (other, other_alias)
        if self.is_number and other.is_number:
            return self.value(alias).eq(other.value(other_alias))
        texts = [exp.cast(side.value(name), "text") for side, name in sides]
        if self._agrees_with(other, plain_text):
            is_alike = (
                self.is_number == other.is_number and self._written.stored_as == other._written.stored_as
            )
            return self.value(alias).eq(other.value(other_alias)) if is_alike else texts[0].eq(texts[1])
        if self._agrees_with(
            other, lambda cell: re.sub("[A-Z]", lambda c: c[0].lower(), plain_text(cell).strip(" "))
        ):
            one, two = (exp.Lower(this=exp.Trim(this=text)) for text in texts)
            return one.eq(two)
        raise NoSqlError(
            f"which values of {self._name} and {other._name} are the same: spell each in one way"
        )

    def _agrees_with(self, other: SqlColumn, text: Callable[[Term], str]) -> bool:
        """Whether two cells of the columns have one text exactly when they give one term."""
        pairs = {
            (text(cell), term) for side in (self, other) for cell, term in side._readings if term is not None
        }
        return len(pairs) == len({cell for cell, _ in pairs}) == len({term for _, term in pairs})

    @property
    def _name(self) -> str:
        return f"{self.table.name}.{self.column.heading}"
