"""Scores rules on examples by running their text in Prolog."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from ilp.errors import InputError
from ilp.evaluation.kinds import function_outputs, scorer_for
from ilp.evaluation.results import Evaluation
from ilp.program.columns import read_as_expected
from ilp.program.program import Program
from ilp.program.reading import RulesLike, check_calls, read_program
from ilp.task.closed_world import ClosedWorld
from ilp.task.database import Database
from ilp.task.task import Task


def test(
    rules: RulesLike, task: Task, *, function: bool | None = None, mistakes: int | None = 1000, seed: int = 0
) -> Evaluation:
    """Score `rules` on the task's examples, or on its test section if it has one.

    `function` says whether to judge by the first answer; by default the rules and the task tell.
    At most `mistakes` wrong examples of each kind are kept. `seed` is for a world that must be sampled.
    """
    if not isinstance(task, Task):
        raise InputError(f"test needs an ilp.Task, such as ilp.load gives, not a {type(task).__name__}")
    if mistakes is not None and mistakes < 0:
        raise InputError(f"the number of mistakes to show must be 0 or more, not {mistakes}")
    program = read_program(rules, task)
    task = read_as_expected(task, program)
    if task.table is None:  # A table's facts are checked as they are loaded.
        check_calls(program, task.background)
    if task.redraw and task.database:
        if result := _counted_by_database(program, task.database, mistakes):
            return result
        task = read_as_expected(task.drawn(None), program)
    notes = program.notes
    if task.test:
        task = task.replace(pos=task.test[0], neg=task.test[1])
        notes = ("These are the examples of the input's test section.", *notes)
    result = score(program, task, function=function, mistakes=mistakes, seed=seed)
    return replace(result, notes=(*notes, *result.notes))


test.__test__ = False  # type: ignore[attr-defined]  # or pytest would run it wherever it is imported


def _counted_by_database(program: Program, database: Database, mistakes: int | None) -> Evaluation | None:
    """The scores on all the rows of a large database. None if those must be read after all."""
    from ilp.evaluation.large.counting import evaluated
    from ilp.evaluation.large.fallback import by_sql

    result = by_sql(partial(evaluated, program, database, mistakes), program, database)
    return result and replace(result, notes=(*program.notes, *result.notes))


def score(
    rules: Program,
    task: Task,
    *,
    function: bool | None = None,
    mistakes: int | None,
    seed: int = 0,
    world: ClosedWorld | None = None,
) -> Evaluation:
    """On the task's own examples, whether or not it has a test section."""
    return scorer_for(task, rules, function_outputs(rules, task, function), mistakes).evaluation(seed, world)
