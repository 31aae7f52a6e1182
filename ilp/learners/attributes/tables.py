"""What the attribute learners share: any task becomes a table of labelled rows."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from ilp.errors import InputError
from ilp.learners.attributes.wording import RowWording, Wording
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.program.program import Program
from ilp.search.events import Notice, Run
from ilp.search.options import Options
from ilp.task.table import Table, term_ids
from ilp.task.task import Task


def learn_classifier(
    task: Task, options: Options, run: Run, classifier: Callable[[Table, Wording], Program]
) -> Program:
    """Run `classifier` on the task's table, or on a table of relational features."""
    if task.table is None:
        from ilp.learners.attributes.features import learn_over_features

        return learn_over_features(task, options, run, classifier)
    if options != Options(options.seed, use=options.use, exclude=options.exclude, settings=options.settings):
        raise InputError(
            "on a table this learner has no clause search to limit or steer; "
            "choose its columns with --use or --exclude, or use --learner foil"
        )
    table = training_table(task)
    kept = tuple(
        column
        for column in table.features
        if column.predicate not in options.exclude
        and (options.use is None or column.predicate in options.use)
    )
    return classifier(replace(table, features=kept), RowWording.of(task.table))


def training_table(task: Task) -> Table:
    """The rows that the task's positives name. Any others are unlabelled or held out."""
    assert task.table is not None
    names = term_ids(task.table.row_names, task.background.symbols)
    return learnable(task.table.take(np.isin(names, task.pos.ids[:, 0])))


def learnable(table: Table) -> Table:
    label = table.label
    assert label
    if len(label.values) == 1:
        raise InputError(
            f"column {label.name} has only one class, {label.values[0]}: there is nothing to tell apart"
        )
    if not table.features:
        raise InputError(
            f"the table has no column to learn {label.name} from: ids, and words that never repeat, "
            "are no features"
        )
    return table


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def covered(task: Task, options: Options, clauses: Sequence[Clause], examples: Ids) -> Mask:
    """Clauses by examples."""
    from ilp.coverage.columns import ColumnCoverage
    from ilp.coverage.query import QueryCoverage
    from ilp.engine.client import PROVED

    coverage = QueryCoverage(task) if options.coverage == "prolog" else ColumnCoverage(task)
    return np.asarray(coverage.outcomes(clauses, examples) == PROVED)


@contextmanager
def share_of_time(run: Run, share: float) -> Iterator[None]:
    """Inside, the run is over once that share of its remaining time has passed."""
    deadline, now = run.deadline, time.monotonic()
    run.deadline = min(deadline, now + share * (deadline - now))
    try:
        yield
    finally:
        cut_short, run.deadline = run.over, deadline
    if cut_short and not run.over:
        run.emit(Notice("The time limit cut a part of the search short."))
