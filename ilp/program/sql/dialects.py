"""What SQLite, DuckDB, PostgreSQL and Spark each say in their own way: mostly dates."""

from __future__ import annotations

import math
from dataclasses import dataclass

import numpy as np
from sqlglot import exp, parse_one

from ilp.formats.tables import spark
from ilp.logic.printer import format_term
from ilp.logic.terms import Term
from ilp.program.plan.nodes import PlanError
from ilp.task.calendar import FIRST_DATE, moments_of, numbers_of
from ilp.task.table import Storage

NAMES = ("sqlite", "duckdb", "postgres", "spark")

_STRFTIME = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H"}
_SQLITE_PARTS = {part: f"CAST(STRFTIME('{code}', x) AS INTEGER)" for part, code in _STRFTIME.items()} | {
    "days": "(STRFTIME('%s', x) / 86400.0)",
    "weekday": "((STRFTIME('%w', x) + 6) % 7 + 1)",
    "end": "(REPLACE(x, ' 00:00:00', ' 23:59:59'))",
    "number": "(STRFTIME('%Y%m%d%H%M%S', x) / 1000000.0)",
}
_STANDARD_PARTS = {part: f"EXTRACT({part.upper()} FROM x)" for part in _STRFTIME} | {
    "days": "(CAST(EXTRACT(EPOCH FROM x) AS DOUBLE PRECISION) / 86400)",
    "weekday": "EXTRACT(ISODOW FROM x)",
    "end": "CASE WHEN x = CAST(x AS DATE) THEN x + INTERVAL '86399 seconds' ELSE x END",
    "number": "(CAST(((((EXTRACT(YEAR FROM x) * 100 + EXTRACT(MONTH FROM x)) * 100"
    " + EXTRACT(DAY FROM x)) * 100 + EXTRACT(HOUR FROM x)) * 100 + EXTRACT(MINUTE FROM x)) * 100"
    " + EXTRACT(SECOND FROM x) AS DOUBLE PRECISION) / 1000000)",
}
_SPARK_PARTS = _STANDARD_PARTS | {
    "days": f"(CAST(TIMESTAMPDIFF(SECOND, {spark.EPOCH}, x) AS DOUBLE) / 86400)",
    "weekday": "EXTRACT(DOW_ISO FROM x)",
    "end": "CASE WHEN x = CAST(CAST(x AS DATE) AS TIMESTAMP_NTZ) THEN x + INTERVAL '86399' SECOND ELSE x END",
    "number": "(CAST(((((CAST(EXTRACT(YEAR FROM x) AS BIGINT) * 100 + EXTRACT(MONTH FROM x)) * 100"
    " + EXTRACT(DAY FROM x)) * 100 + EXTRACT(HOUR FROM x)) * 100 + EXTRACT(MINUTE FROM x)) * 100"
    " + EXTRACT(SECOND FROM x) AS DOUBLE) / 1000000)",
}
_PARTS = {"sqlite": _SQLITE_PARTS, "spark": _SPARK_PARTS}


@dataclass(frozen=True)
class Dialect:
    name: str

    def moment(self, stored: exp.Expr, *, is_zoned: bool, has_fractions: bool) -> exp.Expr:
        """In UTC and to the second, as dates are read."""
        if self.name == "sqlite":
            return self._filled("DATETIME(x)", stored)
        if self.name == "spark":
            return self._spark_moment(stored, is_zoned, has_fractions)
        moment = self._filled(
            "(CAST(x AS TIMESTAMPTZ) AT TIME ZONE 'UTC')" if is_zoned else "CAST(x AS TIMESTAMP)", stored
        )
        return self._filled("DATE_TRUNC('second', x)", moment) if has_fractions else moment

    def _spark_moment(self, stored: exp.Expr, is_zoned: bool, has_fractions: bool) -> exp.Expr:
        """Its DATE_TRUNC would give a moment in the session's zone."""
        if is_zoned:
            return self._filled(spark.IN_UTC.format("CAST(x AS TIMESTAMP)"), stored)
        whole = "SUBSTRING(CAST(x AS STRING), 1, 19)" if has_fractions else "x"
        return self._filled(f"CAST({whole} AS TIMESTAMP_NTZ)", stored)

    @property
    def _timestamp(self) -> str:
        """The type of a moment in no zone."""
        return "TIMESTAMP_NTZ" if self.name == "spark" else "TIMESTAMP"

    def unix_moment(self, stored: exp.Expr, ticks: int) -> exp.Expr:
        """The moment that is so many ticks after 1970, with `ticks` in a second."""
        seconds = f"CAST(x AS DOUBLE PRECISION) / {ticks}"
        if self.name == "sqlite":
            return self._filled(f"DATETIME(CAST({seconds} AS INTEGER), 'unixepoch')", stored)
        if self.name == "spark":
            return self._filled(
                spark.IN_UTC.format(f"TIMESTAMP_SECONDS(CAST(x AS DOUBLE) / {ticks})"), stored
            )
        since = f"CAST(FLOOR({seconds}) AS BIGINT) * INTERVAL '1 second'"
        return self._filled(f"(CAST('1970-01-01' AS TIMESTAMP) + {since})", stored)

    def within_calendar(self, moment: exp.Expr) -> exp.Expr:
        """The moment, with infinity as the last date, as it is read."""
        first, last = (f"CAST('{day}' AS {self._timestamp})" for day in ("0001-01-01", "9999-12-31 23:59:59"))
        return self._filled(
            f"CASE WHEN x > {last} THEN {last} WHEN x < {first} THEN {first} ELSE x END", moment
        )

    def with_dashes(self, compact: exp.Expr) -> exp.Expr:
        """2024-03-05 for 20240305."""
        template = "SUBSTR(x, 1, 4) || '-' || SUBSTR(x, 5, 2) || '-' || SUBSTR(x, 7, 2)"
        return self._filled(template, exp.cast(compact, "text"))

    def seconds(self, interval: exp.Expr) -> exp.Expr:
        if self.name == "sqlite":
            raise PlanError("the length of an interval in SQLite")
        if self.name == "spark":
            return self._filled(
                "CAST(CAST(CAST(x AS INTERVAL DAY TO SECOND) AS DECIMAL(24, 6)) AS DOUBLE)", interval
            )
        return self._filled("CAST(EXTRACT(EPOCH FROM x) AS DOUBLE PRECISION)", interval)

    def number(self, stored: exp.Expr, storage: Storage | None) -> exp.Expr:
        """The number as it is read. A short float is what it prints as, and NaN is missing."""
        if (
            self.name == "sqlite"
            or storage in (None, "integer")
            or (storage == "decimal" and self.name != "postgres")
        ):
            return stored
        number = exp.cast(exp.cast(stored, "text"), "double") if storage == "single" else stored
        return exp.Nullif(this=number, expression=literal("NaN"))

    def as_float(self, number: exp.Expr) -> exp.Expr:
        """The number, such that arithmetic on it neither overflows nor is more exact than Prolog's."""
        return number if self.name == "sqlite" else exp.cast(number, "double")

    def rounded(self, number: exp.Expr) -> exp.Expr:
        """The nearest whole number, with halves away from zero."""
        return self._filled("ROUND(CAST(x AS NUMERIC))" if self.name == "postgres" else "ROUND(x)", number)

    def fenced(self, query: exp.Select) -> exp.Select:
        """The query, such that its columns are worked out once and not wherever they are used."""
        return query if self.name in ("duckdb", "spark") else query.offset(0, copy=False)

    def with_case(self, text: exp.Expr) -> exp.Expr:
        """The text, compared letter by letter whatever its column's collation."""
        if self.name == "spark":
            return text
        return exp.Collate(this=text, expression=exp.var("BINARY" if self.name == "sqlite" else '"C"'))

    def part(self, moment: exp.Expr, part: str) -> exp.Expr:
        """One of the calendar's parts, or the `number` that reads like the date."""
        return self._filled(_PARTS.get(self.name, _STANDARD_PARTS)[part], moment)

    def date(self, number: Term) -> exp.Expr | None:
        """None unless the number reads like a real date."""
        if not isinstance(number, int | float) or not FIRST_DATE <= number < 1e8:
            return None
        moments = moments_of(np.array([number], np.float64))
        if numbers_of(moments)[0] != float(number):
            return None
        text = literal(str(moments[0]).replace("T", " "))
        return text if self.name == "sqlite" else self._filled(f"CAST(x AS {self._timestamp})", text)

    def _filled(self, template: str, value: exp.Expr) -> exp.Expr:
        parsed = parse_one(template, dialect=self.name)
        return parsed.transform(lambda node: value.copy() if isinstance(node, exp.Column) else node)


def literal(term: Term) -> exp.Expr:
    if isinstance(term, str) and "\0" not in term:
        return exp.Literal.string(term)
    if isinstance(term, int) or (isinstance(term, float) and math.isfinite(term)):
        return exp.Literal.number(format_term(term))
    raise PlanError(f"the constant {format_term(term)}")
