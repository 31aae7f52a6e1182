"""Queries by which a large database runs rules on all its rows, and sends back answers or counts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from sqlglot import exp

from ilp.formats.tables.large.questions import large_table
from ilp.logic.terms import Term
from ilp.program.plan.nodes import Node, PlanError, Row
from ilp.program.program import Program
from ilp.program.sql.cells import SqlColumn
from ilp.program.sql.dialects import Dialect, literal
from ilp.program.sql.query import AnswerQuery
from ilp.task.database import Database

_ANSWERED = "answered"
_ID, _LABEL, _SPELLING, _TRUTH, _PLACE, _NUMBER = (
    exp.column(name, _ANSWERED) for name in ("row_id", "label", "spelling", "truth", "place", "predicted")
)


class Streams:
    """A row's `place` is that of its first answer among `answers`, or NULL if it has none.

    Each method raises `PlanError` before it asks for any answer, if the rules have no SQL form.
    """

    def __init__(self, program: Program, database: Database, *, is_regression: bool = False) -> None:
        if program.tabled or program.target.arity != 2:
            raise PlanError(f"the answers of {program.target}")
        self._program, self._database, self._table = program, database, database.root_table
        self._stored = large_table(self._table)
        self._dialect = Dialect(self._stored.dialect)
        self.answers = self._query(with_scores=False).answers
        self.are_computed = any(isinstance(each.outputs[0], Node) for each in self.answers)
        """Some answers are numbers that the database works out."""
        if self.are_computed and not is_regression:
            raise PlanError("a class that is no constant")

    @property
    def scored_classes(self) -> list[Term]:
        """Those of which a query gives the scores, if it is asked to."""
        return list(self._query(with_scores=True).scores()) if self._program.scorer else []

    def rows(self, *, with_scores: bool) -> Iterator[list[Any]]:
        """Batches of each row's cells, its place, its number if that is computed, and its scores."""
        query = self._query(with_scores=with_scores)
        cells = [
            query.passed(self._stored.selected(c.stored_heading, query.alias)) for c in self._table.source
        ]
        number = [self._number(query)] if self.are_computed else []
        columns = [*cells, query.place(), *number, *self._scores(query, with_scores)]
        order = query.ids() if query.has_joins else []  # A join may bring the rows in any order.
        named = (each.as_(f"column_{place}") for place, each in enumerate(columns))
        rows = query.select(*named)
        return self._stored.batches(rows.order_by(*order, copy=False) if order else rows)

    def class_counts(self, *, with_scores: bool) -> Iterator[list[Any]]:
        """Batches of a label's cell, that as text, a place, the scores, and how many rows have all those."""
        query = self._query(with_scores=with_scores)
        scores = [each.as_(f"score_{n}") for n, each in enumerate(self._scores(query, with_scores))]
        groups = [_LABEL, _SPELLING, _PLACE, *(exp.column(each.alias, _ANSWERED) for each in scores)]
        counts = self._labelled(query, *scores).select(*groups, exp.Count(this=exp.Star())).group_by(*groups)
        return self._stored.batches(counts)

    def misclassified(self, places: Mapping[str, Sequence[int]], most: int) -> list[Any]:
        """The id, label as text and place of the first rows that have one of that label's `places`, or -1."""
        place = exp.Coalesce(this=_PLACE, expressions=[literal(-1)])
        is_wrong = exp.Case(this=_SPELLING)
        for spelling, own in places.items():
            is_wrong = is_wrong.when(literal(spelling), place.isin(*own))
        query = self._query(with_scores=False)
        rows = self._labelled(query, self._id(query)).select(_ID, _SPELLING, _PLACE).where(is_wrong)
        return self._stored.ask(rows.order_by(_ID).limit(most))

    def mean_label(self) -> float:
        truth = self._truth("t")
        [(mean,)] = self._stored.ask(exp.select(exp.Avg(this=truth)).from_(self._stored.source("t")))
        return float(mean or 0)

    def error_sums(self, constant: float) -> list[Any]:
        """For each place: that, its rows, and those that are not exact. Then, of the differences from the
        answer and from the constant, the sum of their sizes and of their squares; and last the latter's sum.
        """
        error, offset = self._error(constant), exp.paren(_TRUTH - literal(constant))
        inexact = exp.Case().when(error.neq(0).or_(_PLACE.is_(exp.null())), "1").else_("0")
        summed = (inexact, exp.Abs(this=error), error * error, exp.Abs(this=offset), offset * offset, offset)
        sums = [exp.Count(this=exp.Star()), *(exp.Sum(this=each) for each in summed)]
        return self._stored.ask(self._measured().select(_PLACE, *sums).group_by(_PLACE))

    def largest_errors(self, constant: float, most: int) -> list[Any]:
        """The id, label, place and answer of the rows that have none, and then of the furthest out."""
        order = _PLACE.is_(exp.null()).desc(), exp.Abs(this=self._error(constant)).desc(), _ID
        rows = self._measured(with_id=True).select(_ID, _TRUTH, _PLACE, _NUMBER)
        return self._stored.ask(rows.order_by(*order).limit(most))

    def _query(self, *, with_scores: bool) -> AnswerQuery:
        return AnswerQuery(self._program, self._database, self._dialect, is_staged=with_scores)

    def _scores(self, query: AnswerQuery, are_wanted: bool) -> list[exp.Expr]:
        scores = query.scores().values() if are_wanted and self._program.scorer else ()
        return [exp.cast(exp.Coalesce(this=each, expressions=[literal(0)]), "double") for each in scores]

    def _number(self, query: AnswerQuery) -> exp.Expr:
        if any(isinstance(each.outputs[0], str | Row) for each in self.answers):
            raise PlanError("an answer that is no number")
        return exp.cast(query.prediction(), "double")

    def _id(self, query: AnswerQuery) -> exp.Expr:
        """What rules call the row: its key, or else its number."""
        table = self._table
        if table.key is None:
            return query.row_number().as_(_ID.name)
        return query.passed(self._stored.selected(table.column(table.key).stored_heading, query.alias)).as_(
            _ID.name
        )

    def _labelled(self, query: AnswerQuery, *more: exp.Expr) -> exp.Select:
        assert self._table.label
        heading = self._table.column(self._table.label.heading).stored_heading
        label = query.passed(self._stored.selected(heading, query.alias)).as_(_LABEL.name)
        spelling = query.passed(self._stored.text(heading, query.alias)).as_(_SPELLING.name)
        return self._over(query.select(label, spelling, query.place().as_(_PLACE.name), *more), _LABEL)

    def _measured(self, *, with_id: bool = False) -> exp.Select:
        query = self._query(with_scores=False)
        columns = query.passed(self._truth(query.alias)), query.place(), self._number(query)
        named = [each.as_(name.name) for each, name in zip(columns, (_TRUTH, _PLACE, _NUMBER), strict=True)]
        return self._over(query.select(*named, *([self._id(query)] if with_id else [])), _TRUTH)

    def _over(self, rows: exp.Select, known: exp.Expr) -> exp.Select:
        inner = self._dialect.fenced(rows).subquery(_ANSWERED, copy=False)
        return exp.Select().from_(inner, copy=False).where(known.is_(exp.null()).not_(), copy=False)

    def _truth(self, alias: str) -> exp.Expr:
        assert self._table.label
        label = SqlColumn(self._table, self._table.label, self._dialect)
        if not label.is_number:
            raise PlanError(f"how near a number is to {label.column.heading}, which holds text")
        return exp.cast(label.value(alias), "double")

    def _error(self, constant: float) -> exp.Expr:
        return exp.paren(exp.Coalesce(this=_NUMBER.copy(), expressions=[literal(constant)]) - _TRUTH)
