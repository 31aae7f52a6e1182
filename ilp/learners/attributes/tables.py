"""What the attribute learners share: any task becomes a table of labelled rows."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np

from ilp.errors import InputError
from ilp.learners.attributes.wording import RowWording, Wording
from ilp.program.program import Program
from ilp.search.events import Run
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
