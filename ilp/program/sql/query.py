"""The one SELECT that gives each row's id, the rules' first answer and, if asked for, their probabilities."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from sqlglot import exp

from ilp.errors import InputError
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
from ilp.task.table import Table

_WIDTH = 100


def select(program: Program, database: Database, dialect: str | None, *, probabilities: bool = False) -> str:
    """With no `dialect`, that of the database, or else SQLite's."""
    dialect = dialect or database.root_table.dialect or NAMES[0]
    if dialect not in NAMES:
        raise InputError(f"the dialect must be one of {', '.join(NAMES)}, not {dialect!r}")
    if probabilities:
        check_probabilities(program)
    try:
        query = _query(program, Unfolder(program, database), Dialect(dialect), probabilities)
    except PlanError as error:
        raise InputError(f"SQL cannot say {error}. `ilp predict` runs these rules.", program.file) from None
    return query.sql(dialect=dialect, pretty=True, max_text_width=_WIDTH, copy=False) + ";\n"


def _query(program: Program, unfolder: Unfolder, dialect: Dialect, probabilities: bool) -> exp.Select:
    answers, rows = (
        unfolder.answers(program.target, is_first_only=True),
        ExampleSelect(dialect, unfolder.example),
    )
    is_staged = probabilities or any(
        _has_sum(each) for one in answers for each in (*one.conditions, *one.outputs)
    )
    writer = _Scores(rows) if is_staged else rows
    if probabilities and not program.scorer:
        first = First(tuple(each.conditions for each in answers))
        answers = [each._replace(conditions=(Compare("=:=", first, n),)) for n, each in enumerate(answers)]
    has_text = any(isinstance(each.outputs[0], str) for each in answers)
    prediction = writer.case(
        [(each.conditions, _answer(writer, each.outputs[0], has_text)) for each in answers]
    )
    columns = [exp.alias_(prediction, "prediction", copy=False)]
    if probabilities:
        for label, choices in sorted(
            _by_class(program, unfolder, answers).items(), key=lambda n: plain_text(n[0])
        ):
            share = writer.case([(conditions, writer.number(value)) for conditions, value in choices])
            columns.append(exp.alias_(share, probability_heading(label), quoted=True, copy=False))
    table, alias = unfolder.example.names.table, rows.alias(unfolder.example)
    ids = [exp.column(name, alias, quoted=True) for name in _id_names(table) or [_free_name(table)]]
    if isinstance(writer, _Scores):
        columns[:0] = [exp.alias_(writer.stage.column(each, "id"), each.name, quoted=True) for each in ids]
        inner = dialect.fenced(_numbered(rows.query(*writer.stage.columns()), table, alias))
        return exp.Select(expressions=columns).from_(
            inner.subquery(quoted(writer.stage.alias), copy=False), copy=False
        )
    return _numbered(rows.query(*ids, *columns), table, alias)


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


def _id_names(table: Table) -> list[str]:
    columns = (table.column(name) for name in table.primary_key or [table.key] if name)
    return [(written := each.written or each).heading or written.name for each in columns]


def _free_name(table: Table) -> str:
    name = "row"
    while any(column.name.lower() == name for column in table.source):
        name += "_"
    return name


def _numbered(query: exp.Select, table: Table, alias: str) -> exp.Select:
    """The query, over a table that has its rows' numbers if it has no key."""
    if _id_names(table):
        return query
    number = exp.alias_(exp.Window(this=exp.RowNumber(), over="OVER"), _free_name(table), quoted=True)
    rows = exp.select(number, "*").from_(exp.Table(this=quoted(table.stored_name or table.name)))
    return query.from_(rows.subquery(quoted(alias)), copy=False)
