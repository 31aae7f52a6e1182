"""Which clauses cover which examples."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, Rows
from ilp.logic.terms import Predicate, Struct
from ilp.program.plan.arrays import Columns
from ilp.program.plan.nodes import PlanError
from ilp.program.plan.running import Bodies
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.calendar import FIRST_DATE
from ilp.task.database import Database
from ilp.task.slices import slices
from ilp.task.table import Column, Table, safe_names, with_safe_names
from ilp.task.task import Task

_RULE = Predicate("rule on trial", 1)


def covered(task: Task, options: Options, clauses: Sequence[Clause], examples: Ids) -> Mask:
    """Clauses by examples."""
    from ilp.engine.client import PROVED
    from ilp.relations.columns import ColumnCoverage
    from ilp.relations.query import QueryCoverage

    coverage = QueryCoverage(task) if options.coverage == "prolog" else ColumnCoverage(task)
    return np.asarray(coverage.outcomes(clauses, examples) == PROVED)


def holding_rows(clauses: Sequence[Clause], database: Database, rows: NDArray[np.intp]) -> Mask:
    """Clauses by those rows of the root table. Each clause's head has the row as its one argument."""
    names, found = database.root_table.row_names, []
    program = _as_program(clauses)
    with suppress(PlanError):
        return Bodies(program, database).holding(rows)
    clauses = program.clauses
    for batch, background in slices(database, clauses, _RULE, rows):
        with background:
            ids = background.symbols.intern_all([names[row] for row in batch.tolist()])[:, None]
            task = Task(_RULE, background, Rows(ids, background.symbols))
            found.append(covered(task, Options(), clauses, ids))
    return np.concatenate(found, axis=1)


class RowClauses:
    """Clauses that are run on one table after another. They are planned once for each set of columns."""

    def __init__(self, clauses: Sequence[Clause]) -> None:
        self._clauses, self._plans = clauses, dict[object, Bodies]()

    def holding(self, table: Table) -> Mask:
        """Clauses by rows."""
        columns, rows = (*table.features, *table.others), np.arange(len(table))
        layout = tuple((each.name, each.numeric, each.type) for each in columns)
        with suppress(PlanError):
            if layout not in self._plans:
                stand_in = Table((1, 2), tuple(map(_with_any_cells, columns)))
                self._plans[layout] = Bodies(
                    _as_program(self._clauses), Database.of(with_safe_names(stand_in))
                )
            by_name = dict(zip(safe_names([each.name for each in columns]), columns, strict=True))
            by_name[table.names.name] = table.names
            return self._plans[layout].holding(rows, Columns(lambda field: by_name[field.column.name]))
        return holding_rows(self._clauses, Database.of(with_safe_names(table)), rows)


def _with_any_cells(column: Column) -> Column:
    """Two equal ones, so that a plan takes it for no key, and for numbers only if it is numeric."""
    value = FIRST_DATE if column.numeric else ""
    return replace(column, codes=np.zeros(2, np.int32), values=(value,), written=None)


def _as_program(clauses: Sequence[Clause]) -> Program:
    return Program((_RULE,), tuple(Clause(Struct(_RULE.name, each.head.args), each.body) for each in clauses))
