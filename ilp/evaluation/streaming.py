"""A table's predictions, some rows at a time if its database is large."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial

from ilp.evaluation.predicted_table import predicted_columns
from ilp.program.program import Program
from ilp.task.database import Database
from ilp.task.table import Column


def predictions(
    program: Program, database: Database, whole: Callable[[], Database | None], *, probabilities: bool
) -> Iterable[tuple[list[Column], list[Column]]]:
    """Batches of the table's own columns and the predicted ones. `whole` reads all of a large database."""
    if database.root_table.stored and len(database.root_table):
        from ilp.evaluation.large.answers import predicted_batches
        from ilp.evaluation.large.fallback import by_sql

        streamed = partial(predicted_batches, program, database, probabilities=probabilities)
        if (batches := by_sql(streamed, program, database)) is not None:
            return batches
        read = whole()
        assert read
        database = read
    return [
        (list(database.root_table.source), predicted_columns(program, database, probabilities=probabilities))
    ]
