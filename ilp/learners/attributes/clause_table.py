"""Which clauses cover which examples."""

from collections.abc import Sequence

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.search.options import Options
from ilp.task.task import Task


def covered(task: Task, options: Options, clauses: Sequence[Clause], examples: Ids) -> Mask:
    """Clauses by examples."""
    from ilp.coverage.columns import ColumnCoverage
    from ilp.coverage.query import QueryCoverage
    from ilp.engine.client import PROVED

    coverage = QueryCoverage(task) if options.coverage == "prolog" else ColumnCoverage(task)
    return np.asarray(coverage.outcomes(clauses, examples) == PROVED)
