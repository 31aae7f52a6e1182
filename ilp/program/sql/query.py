"""The one SELECT that gives each row's id, the rules' first answer and, if asked for, their probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from ilp.errors import InputError
from ilp.formats.tables.large.questions import numbered
from ilp.formats.tables.spark import without_variables
from ilp.logic.printer import plain_text
from ilp.logic.terms import Real, Term
from ilp.program.plan.nodes import (
    Cell,
    Compare,
    Condition,
    Conditions,
    First,
    Node,
    Number,
    PlanError,
    Row,
    Sum,
    Total,
    Value,
)
from ilp.program.plan.unfolding import Answer, Unfolder
from ilp.program.probabilities import DIGITS, check_probabilities, probability_heading, shares_met
from ilp.program.program import Program
from ilp.program.sql.dialects import NAMES, Dialect, literal
from ilp.program.sql.select import Select, is_moment, quoted
from ilp.program.sql.summaries import ExampleSelect, Stage
from ilp.task.database import Database

_WIDTH = 100


def select(program: Program, database: Database, dialect: str | None, *, probabilities: bool = False) -> str:
    """With no `dialect`, that of the database, or else SQLite's."""
    dialect = dialect or database.root_table.dialect or NAMES[0]
    if dialect not in NAMES:
        raise InputError(f"the dialect must be one of {', '.join(NAMES)}, not {dialect!r}")
    if probabilities:
        check_probabilities(program)
    try:
        query = _query(
            AnswerQuery(program, database, Dialect(dialect), is_staged=probabilities), probabilities
        )
    except PlanError as error:
        raise InputError(f"SQL cannot say {error}. `ilp predict` runs these rules.", program.file) from None
    text = query.sql(dialect=dialect, pretty=True, max_text_width=_WIDTH, copy=False) + ";\n"
    return without_variables(text) if dialect == "spark" else text


def _query(query: AnswerQuery, probabilities: bool) -> exp.Select:
    columns = [exp.alias_(query.prediction(), "prediction", copy=False)]
    if probabilities:
        for label, share in query.scores().items():
            columns.append(exp.alias_(share, probability_heading(label), quoted=True, copy=False))
    return query.select(*query.ids(are_named=True), *columns)


class AnswerQuery:
    """Makes columns that tell of each row's answer, and then the one SELECT of them.

    If it `is_staged`, what several columns need is worked out once, in a subquery.
    """

    def __init__(self, program: Program, database: Database, dialect: Dialect, *, is_staged: bool) -> None:
        self._program, self._table, self._dialect = program, database.root_table, dialect
        self._unfolder = Unfolder(program, database)
        self.answers = self._unfolder.answers(program.target, is_first_only=True)
        self._rows = ExampleSelect(dialect, self._unfolder.example)
        self.alias = self._rows.alias(self._unfolder.example)
        """That of the examples' table."""
        has_sums = any(_has_sum(each) for one in self.answers for each in (*one.conditions, *one.outputs))
        self._writer = _Scores(self._rows) if is_staged or has_sums else self._rows
        self._is_numbered = False
        if is_staged and not program.scorer:
            first = First(tuple(each.conditions for each in self.answers))
            places = enumerate(self.answers)
            self.answers = [each._replace(conditions=(Compare("=:=", first, n),)) for n, each in places]

    def prediction(self) -> exp.Expr:
        has_text = any(isinstance(each.outputs[0], str) for each in self.answers)
        return self._writer.case(
            [(each.conditions, _answer(self._writer, each.outputs[0], has_text)) for each in self.answers]
        )

    def place(self) -> exp.Expr:
        """That of the first answer among `answers`."""
        return self._writer.case([(each.conditions, literal(n)) for n, each in enumerate(self.answers)])

    def scores(self) -> dict[Term, exp.Expr]:
        """Each class's probability, in the order of their names."""
        writer, by_class = self._writer, _by_class(self._program, self._unfolder, self.answers)
        return {
            label: writer.case([(conditions, writer.number(value)) for conditions, value in by_class[label]])
            for label in sorted(by_class, key=plain_text)
        }

    def passed(self, cell: exp.Expr, stem: str = "cell") -> exp.Expr:
        """An expression over the examples' table, as the SELECT can use it."""
        return self._writer.stage.column(cell, stem) if isinstance(self._writer, _Scores) else cell

    def row_number(self) -> exp.Expr:
        self._is_numbered = True
        return self.passed(exp.column(self._table.free_heading("row"), self.alias, quoted=True), "id")

    def ids(self, *, are_named: bool = False) -> list[exp.Expr]:
        """The key's columns, or else the row's number."""
        table = self._table
        names = [table.column(name).stored_heading for name in table.primary_key or [table.key] if name]
        ids = [self.passed(exp.column(name, self.alias, quoted=True), "id") for name in names]
        pairs = zip(ids or [self.row_number()], names or [table.free_heading("row")], strict=True)
        return [
            each.as_(name, quoted=True) if are_named and each.name != name else each for each, name in pairs
        ]

    @property
    def has_joins(self) -> bool:
        """Whether the columns that were made so far read any other rows."""
        return len(self._rows.names()) > 1

    def select(self, *columns: exp.Expr) -> exp.Select:
        if not isinstance(self._writer, _Scores):
            return self._numbered(self._rows.query(*columns))
        stage = self._writer.stage
        inner = self._dialect.fenced(self._numbered(self._rows.query(*stage.columns())))
        return exp.Select(expressions=list(columns)).from_(
            inner.subquery(quoted(stage.alias), copy=False), copy=False
        )

    def _numbered(self, query: exp.Select) -> exp.Select:
        if not self._is_numbered:
            return query
        rows = numbered(self._table, self._table.free_heading("row"), self._dialect.name)
        return query.from_(rows.subquery(quoted(self.alias)), copy=False)


class _Scores(Select):
    """It reads each sum of points from a stage, since the answer and every probability need it."""

    def __init__(self, rows: ExampleSelect) -> None:
        super().__init__(rows.dialect, ())
        self._examples, self.stage, self.columns = rows, Stage("scores"), rows.columns

    def write(self, node: Value | Condition) -> exp.Expr:
        if isinstance(node, First):
            return self.stage.column(self._examples.written(node), "rule")
        if any(map(_has_sum, node.parts())) and not isinstance(node, Total):
            return super().write(node)
        return self.stage.column(self._examples.written(node), "points" if isinstance(node, Sum) else "value")


def _has_sum(node: object) -> bool:
    return isinstance(node, Sum | First) or (isinstance(node, Node) and any(map(_has_sum, node.parts())))


def _by_class(
    program: Program, unfolder: Unfolder, answers: Sequence[Answer]
) -> dict[Term, list[tuple[Conditions, Number]]]:
    """For each class, its probabilities and where each holds."""
    found: dict[Term, list[tuple[Conditions, Number]]] = {}
    if program.scorer:
        for conditions, (label, value), _ in unfolder.answers(program.scorer, is_first_only=False):
            if isinstance(label, Node) or isinstance(value, str | Row) or label in found:
                raise PlanError(f"the probabilities of {program.scorer}, unless it gives one for each class")
            found[label] = [(conditions, value)]
        return found
    for conditions, [answer], number in answers:
        if isinstance(answer, Node):
            raise PlanError("the probabilities of an answer that is no constant")
        for label, share in shares_met(program, program.own[number], answer).items():
            found.setdefault(label, []).append((conditions, Real(round(share, DIGITS))))
    return found


def _answer(writer: Select, term: Any, as_text: bool) -> exp.Expr:
    """A column has one type, so among words a number is text too."""
    if isinstance(term, Row):
        term = Cell(term, term.names, "")
    if not isinstance(term, Node):
        return literal(plain_text(term) if as_text else term)
    value = writer.number(term) if is_moment(term) else writer.written(term)  # type: ignore[arg-type]
    return exp.cast(value, "text") if as_text else value
