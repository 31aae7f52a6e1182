"""What the attribute learners share: any task becomes a table of labelled rows."""

from collections.abc import Callable, Collection
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.language.database.routes import families
from ilp.language.database.space import DatabaseSpace
from ilp.language.features.candidates import MOST_COMPARED
from ilp.learners.attributes.wording import RowWording, Wording
from ilp.logic.rows import Floats, Ids, distinct_ids
from ilp.logic.terms import Predicate
from ilp.program.program import Program
from ilp.relations.sampling import later_periods
from ilp.search.features.table import FeatureTable
from ilp.search.options import Options
from ilp.task.table import Table
from ilp.task.task import Task
from ilp.work.events import Run


def learn_classifier(
    task: Task, options: Options, run: Run, classifier: Callable[[Table, Wording], Program]
) -> Program:
    """Run `classifier` on the task's table, or on a table of relational features."""
    if task.table is None:
        from ilp.learners.attributes.features import learn_over_features

        return learn_over_features(task, options, run, classifier)
    honoured = {
        name: getattr(options, name)
        for name in ("use", "exclude", "settings", "balanced", "classes", "timeline", "effort")
    }
    if options != Options(options.seed, **honoured):
        raise InputError(
            "on a table this learner has no clause search to limit or steer; "
            "choose its columns with --use or --exclude, or use --learner foil"
        )
    table, wording = training_table(task), RowWording.of(task)
    if not wording.is_related and options.timeline is None:
        allowed = task.bias.predicates or frozenset()
        kept = tuple(c for c in table.features if c.predicate in allowed - task.bias.excluded)
        return classifier(replace(table, features=kept), wording)

    assert table.label
    rng = np.random.default_rng(options.seed)
    flat = table_features(task, options, training_rows(task), table.label.codes, rng, run)
    places = np.sort(rng.permutation(len(table))[: flat.capacity])
    wording = wording.deriving(flat.space, flat.best(MOST_COMPARED))
    sample = replace(table.take(places), features=tuple(flat.columns(wording.features, places)))
    program = classifier(learnable(sample), wording)
    used = [each for name, each in wording.features.items() if Predicate(name, 2) in program.calls]
    return replace(program, notes=(*program.notes, *flat.notes(used)))


def table_features(
    task: Task, options: Options, rows: NDArray[np.intp], classes: Ids, rng: np.random.Generator, run: Run
) -> FeatureTable:
    """Rows about one parent are held out together, unless later rows will be about the same parents."""
    space = DatabaseSpace(task, options.use, options.timeline, run.effort)
    times = space.clock.times[rows] if space.clock else None
    table = FeatureTable.of(space, rows.astype(np.int32)[:, None], classes, rng, run, times=times)
    if task.database and task.database.sample:
        table = replace(table, stands_for=task.database.sample.stands_for[rows])
    is_forecast = times is not None and bool(later_periods(times))
    table = replace(table, groups=families(space.root, rows, only_new=is_forecast))
    if space.clock and options.timeline and options.timeline.labels_after:
        return replace(table, known_from=space.clock.later(options.timeline.labels_after)[rows])
    return table


def training_rows(task: Task) -> NDArray[np.intp]:
    """The rows that the task's positives name. Any others are unlabelled or held out."""
    rows = distinct_ids(task.rows_named(task.pos.ids[:, 0])).astype(np.intp)
    return rows[rows >= 0]


def training_table(task: Task) -> Table:
    assert task.table is not None and task.database is not None
    is_related = bool(task.database.references or task.database.programs)
    return learnable(task.table.take(training_rows(task)), is_related=is_related)


def class_weights(classes: Ids, *, balanced: bool) -> NDArray[np.float64]:
    """For each class, what one of its examples weighs. The mean over the examples is 1."""
    counts = np.bincount(classes)
    return (
        len(classes) / np.count_nonzero(counts) / np.maximum(counts, 1) if balanced else np.ones(len(counts))
    )


def example_weights(flat: FeatureTable, options: Options) -> Floats:
    """With a mean of 1."""
    given = np.ones(len(flat)) if options.row_weights is None else options.row_weights[flat.examples[:, 0]]
    if flat.stands_for is not None:
        given = given * flat.stands_for
    weights = given / np.bincount(flat.classes, given)[flat.classes] if options.balanced else given
    return np.asarray(weights / weights.mean())


def learnable(table: Table, *, is_related: bool = False) -> Table:
    label = table.label
    assert label
    if len(label.values) == 1:
        raise InputError(
            f"column {label.name} has only one class, {label.values[0]}: there is nothing to tell apart"
        )
    if not table.features and not is_related:
        raise InputError(
            f"the table has no column to learn {label.name} from: ids, and words that never repeat, "
            "are no features"
        )
    return table


def check_choice(name: str, value: object, choices: Collection[str]) -> None:
    if value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
