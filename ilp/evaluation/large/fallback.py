"""Where rules have no SQL form, or a slow one, the tables are read whole if they can be."""

from collections.abc import Callable
from typing import TypeVar

from ilp.errors import InputError
from ilp.formats.tables.large import ways
from ilp.formats.text import MAX_CELLS
from ilp.program.plan.nodes import PlanError
from ilp.program.program import Program
from ilp.program.sql.effort import is_slow, stored_rows
from ilp.task.database import Database

T = TypeVar("T")


def by_sql(run: Callable[[], T], program: Program, database: Database) -> T | None:
    """The result of `run`, or None if the tables are to be read."""
    try:
        return None if fits_in_memory(database) and is_slow(program, database) else run()
    except PlanError as error:
        for table in database.tables.values():
            if table.stored and table.stored.rows * len(table.source) > MAX_CELLS:
                message = f"{table.name} is too large to read into memory, and SQL cannot say {error}"
                raise InputError(message, program.file) from None
        return None


def fits_in_memory(database: Database) -> bool:
    """Whether it has no more rows than a sample may."""
    return stored_rows(database) <= ways.MOST_ROWS
