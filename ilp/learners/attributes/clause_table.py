"""Which clauses cover which examples."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, Rows
from ilp.logic.terms import Predicate, Struct
from ilp.program.plan.nodes import PlanError
from ilp.program.plan.running import planned_holding
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.database import Database
from ilp.task.slices import slices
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
    clauses = [Clause(Struct(_RULE.name, clause.head.args), clause.body) for clause in clauses]
    with suppress(PlanError):
        return planned_holding(Program((_RULE,), tuple(clauses)), database, rows)
    for batch, background in slices(database, clauses, _RULE, rows):
        with background:
            ids = background.symbols.intern_all([names[row] for row in batch.tolist()])[:, None]
            task = Task(_RULE, background, Rows(ids, background.symbols))
            found.append(covered(task, Options(), clauses, ids))
    return np.concatenate(found, axis=1)
