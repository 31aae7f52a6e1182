"""The final count and the test of rules on all the rows of a large database."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace

from ilp.evaluation.kinds import predicts_number, scorer_for
from ilp.evaluation.large.classes import ClassCounts
from ilp.evaluation.large.fallback import fits_in_memory
from ilp.evaluation.large.numbers import NumberCounts
from ilp.evaluation.results import Evaluation
from ilp.logic.terms import Term
from ilp.program.columns import read_as_expected
from ilp.program.plan.nodes import PlanError
from ilp.program.program import Program
from ilp.program.sql.effort import is_slow
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.database import Database
from ilp.task.table import is_measurement
from ilp.task.task import Task


def counted_on_all(program: Program, sampled: Theory, task: Task, options: Options) -> tuple[Theory, str]:
    """The theory, `sampled` so far, with counts of all rows if they can be had; and a sentence on which."""
    assert task.database
    if options.coverage == "prolog":
        said = "Prolog counted the rules on the sample alone. `ilp test` counts on all the rows."
        return _weighted(sampled, task), said
    try:
        if is_slow(sampled, task.database):
            return _counted_otherwise(program, sampled, task, options)
        counts = (NumberCounts if sampled.regression else ClassCounts)(sampled, task.database)
    except PlanError as error:
        return _weighted(sampled, task), f"The counts are of the sample alone, since SQL cannot say {error}."
    # Without a key, the sample numbers its rows otherwise than the table does.
    theory = replace(
        counts.theory(sampled), uncovered=sampled.uncovered if task.database.root_table.key else ()
    )
    return theory, f"The database counted the rules on all {theory.examples.pos:,} rows."


def evaluated(program: Program, database: Database, mistakes: int | None) -> Evaluation:
    """It raises `PlanError` if the rules have no SQL form."""
    label = database.root_table.label
    assert label
    if predicts_number(program, has_amounts=is_measurement(label)):
        return NumberCounts(program, database).evaluation(mistakes)
    return ClassCounts(program, database, with_ranking=True).evaluation(mistakes)


def _counted_otherwise(program: Program, sampled: Theory, task: Task, options: Options) -> tuple[Theory, str]:
    assert task.database
    if not fits_in_memory(task.database):
        said = "The counts are of the sample alone, since SQL is slow on such long histories."
        return _weighted(sampled, task), f"{said} `ilp test` counts on all the rows."
    whole = options.applied_to(read_as_expected(task.drawn(None), sampled))
    theory = scorer_for(whole, program, ()).counted(options).theory
    return theory, f"The rules were counted on all {theory.examples.pos:,} rows."


def _weighted(sampled: Theory, task: Task) -> Theory:
    """The theory, whose probabilities allow for rare classes having been favoured."""
    assert task.database and task.database.sample
    stands_for = task.database.sample.stands_for[task.rows_named(task.pos.ids[:, 0])]
    weights = {label: weight for (_, label), weight in zip(task.pos, stands_for.tolist(), strict=True)}

    def scaled(counts: Mapping[Term, int]) -> dict[Term, int]:
        return {label: round(count * weights[label]) for label, count in counts.items()}

    met = {case: scaled(counts) for case, counts in sampled.classes_met.items()}
    return replace(sampled, classes_met=met, class_sizes=scaled(sampled.class_sizes))
