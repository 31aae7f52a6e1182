"""The one SELECT that gives each row's id and a classifier's first answer."""

from __future__ import annotations

from typing import Any

from sqlglot import exp

from ilp.errors import InputError
from ilp.logic.printer import plain_text
from ilp.logic.terms import Var
from ilp.program.program import Program
from ilp.program.sql.branch import SqlBranch, SqlValue, source
from ilp.program.sql.dialects import NAMES, Dialect, NoSqlError, literal
from ilp.program.sql.relations import SqlRelations
from ilp.program.sql.unfolding import Unfolder
from ilp.task.database import Database

_ANSWER = Var(0)
_WIDTH = 100


def select(program: Program, database: Database, dialect: str | None) -> str:
    """With no `dialect`, that of the database, or else SQLite's."""
    dialect = dialect or database.root_table.dialect or NAMES[0]
    if dialect not in NAMES:
        raise InputError(f"the dialect must be one of {', '.join(NAMES)}, not {dialect!r}")
    relations = SqlRelations(database, Dialect(dialect))
    try:
        prediction = _case(list(Unfolder(program, database, relations).answers(_ANSWER)))
    except NoSqlError as error:
        raise InputError(f"SQL cannot say {error}. `ilp predict` runs these rules.", program.file) from None
    rows: exp.Expr = source(relations.root)
    ids = relations.id_columns()
    if not ids:
        name = "row"
        while any(column.name.lower() == name for column in database.root_table.source):
            name += "_"
        numbered = exp.select(
            exp.alias_(exp.Window(this=exp.RowNumber(), over="OVER"), name, quoted=True), "*"
        )
        rows = numbered.from_(rows).subquery(exp.to_identifier(relations.root.alias, quoted=True))
        ids = [exp.column(name, relations.root.alias, quoted=True)]
    query = exp.select(*ids, exp.alias_(prediction, "prediction")).from_(rows)
    for row, condition in relations.joins.values():
        query = query.join(source(row), on=condition, join_type="left")
    for alias, (summary, condition) in relations.summaries.items():
        query = query.join(
            summary.subquery(exp.to_identifier(alias, quoted=True)), on=condition, join_type="left"
        )
    return query.sql(dialect=dialect, pretty=True, max_text_width=_WIDTH) + ";\n"


def _case(branches: list[SqlBranch]) -> exp.Expr:
    answers = [branch.resolved(_ANSWER) for branch in branches]
    has_text = any(isinstance(answer, str) for answer in answers)
    case = exp.Case()
    for branch, answer in zip(branches, answers, strict=True):
        if branch.is_certain:
            return (
                case.else_(_answer(answer, has_text)) if case.args.get("ifs") else _answer(answer, has_text)
            )
        case = case.when(branch.holds(), _answer(answer, has_text), copy=False)
    return case if branches else exp.null()


def _answer(term: Any, as_text: bool) -> exp.Expr:
    """A column has one type, so among words a number is text too."""
    if isinstance(term, SqlValue) and term.cell and term.is_outer and not term.is_moment:
        return exp.cast(term.expression, "text") if as_text else term.expression
    if not isinstance(term, str | int | float):
        raise NoSqlError("an answer that is neither a constant nor one of the row's own cells")
    return literal(plain_text(term) if as_text else term)
