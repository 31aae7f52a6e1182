"""Running rules on new input from Python: derived facts, a table of predictions, or SQL."""

from __future__ import annotations

from typing import Any

from ilp.errors import InputError
from ilp.evaluation import predict as facts
from ilp.evaluation.opening import open_tables
from ilp.evaluation.predicted_table import as_frame
from ilp.evaluation.streaming import predictions
from ilp.formats import sources_of
from ilp.formats.tables.large.previews import in_part
from ilp.formats.text import library
from ilp.program.columns import read_as_expected
from ilp.program.program import Program
from ilp.program.reading import RulesLike, read_for_tables, read_program
from ilp.task.background import Background
from ilp.task.database import Database
from ilp.task.task import Task


def predict(
    rules: RulesLike,
    *inputs: object,
    target: str | None = None,
    probabilities: bool = False,
    goal: str | None = None,
) -> Any:
    """For tables, a pandas frame of the target's table with a `prediction` column. Otherwise the new facts.

    The input is a task, a background, or whatever `ilp.load` takes. Tables need no label. With a `goal`, a
    function gives its one answer to that.
    """
    match inputs:
        case [Task(table=None) | Background() as source]:
            if probabilities:
                raise InputError("probabilities are for the rows of a table")
            return facts.predict(rules, source, goal)
    if goal is not None:
        raise InputError("a goal goes with a task or a background, not with tables")
    program, database, given = _opened(rules, inputs, target)
    batches = predictions(
        program,
        database,
        lambda: _opened(program, inputs, target, is_whole=True)[1],
        probabilities=probabilities,
    )
    first, *others = (as_frame(program, own, predicted, given) for own, predicted in batches)
    return library("pandas", "pandas").concat([first, *others], ignore_index=True) if others else first


def to_sql(
    rules: RulesLike,
    *inputs: object,
    dialect: str | None = None,
    target: str | None = None,
    probabilities: bool = False,
) -> str:
    """One `SELECT` that gives each row's id and its prediction. The input is as for `predict`."""
    from ilp.program.sql.query import select

    program, database, _ = _opened(rules, inputs, target)
    return select(program, database, dialect, probabilities=probabilities)


def _opened(
    rules: RulesLike, inputs: tuple[object, ...], target: str | None, *, is_whole: bool = False
) -> tuple[Program, Database, object]:
    """Also the target's table as it was given, if it was in memory. A large database is read only in part."""
    match inputs:
        case [Task() as task]:
            task = task.drawn(None) if is_whole else task
            program = read_program(rules, task)
            database, frames = read_as_expected(task, program).database if task.table else None, {}
        case _:
            program, sources = read_for_tables(rules), sources_of(inputs, is_held_out=True)
            is_tables = sources.format in ("tables", "database")
            database, frames = (
                open_tables(program, sources if is_whole else in_part(sources), target)
                if is_tables
                else None,
                dict(sources.frames),
            )
    if database is None:
        raise InputError(
            f"the rules for {program.target} classify no table's rows in this input; "
            "for the facts that they derive, give predict an ilp.Task, such as ilp.load gives"
        )
    given = next(iter(frames.values())) if len(frames) == 1 else frames.get(database.root_table.name)
    return program, database, given
