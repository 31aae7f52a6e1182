"""The questions that take learning again to answer: cross-validation, and why a rule was not learned."""

from __future__ import annotations

import numbers
import os
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ilp.api.keywords import check_keywords, configure, drawing_for, refuse_with_the_user, with_base_cases
from ilp.api.learning import learn, may_be_regression
from ilp.api.parallel import run_all
from ilp.api.registry import LEARNERS
from ilp.errors import InputError
from ilp.evaluation.folds import split
from ilp.evaluation.given_folds import folds_by_clock, folds_by_group, folds_by_time
from ilp.evaluation.validation import CrossValidation, Plan, run_fold
from ilp.explanation.why_not import Diagnosis, diagnose
from ilp.logic.clauses import Clause
from ilp.program.reading import rules_text
from ilp.program.theory import Theory
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import Event, Progress


def cross_validate(
    task: Task,
    learner: str = "foil",
    *,
    folds: int | Sequence[Iterable[object]] = 5,
    fold_group: str | None = None,
    fold_time: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    function: bool | None = None,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    **keywords: Any,
) -> CrossValidation:
    """Learn without each fold in turn and score the rules on it.

    `folds` is the number of seeded, stratified folds, or the examples of each as tuples. Rows with one value
    in the column `fold_group` stay together. By the column `fold_time`, each fold is a period, and is learned
    from the earlier ones only, as it is by default under `before`. They run in `jobs` processes, or on the
    Dask cluster at `scheduler`. `function` is as for `ilp.test`. The rest go to `ilp.learn`; the time limit
    holds for each fold.
    """
    keywords |= {"time_limit": time_limit, "seed": seed}
    refuse_with_the_user(keywords, "cross-validation")
    given = _check(task, learner, **keywords)
    # Folds that are given may name any row.
    task = task.drawn(drawing_for(given, is_for_folds=True) if isinstance(folds, numbers.Integral) else None)
    if may_be_regression(task, learner, given) and (found := learn(task, learner, **keywords).regression):
        given["loss"] = keywords["loss"] = found.loss
    elif task.table is None and "loss" not in given and "classes" in LEARNERS[learner].honours:
        keywords["classes"] = True  # Every fold is then scored in the same way.
    options = configure(task, seed, given, learner)
    task = options.applied_to(task)
    keywords.pop("closed_world", None)  # The world is closed once, before it is dealt into folds.
    if function is None:
        function = LEARNERS[learner].learns_functions or task.kind is Kind.FUNCTION
    outputs = task.outputs if function or task.kind.is_of_rows else ()
    close = not (function and LEARNERS[learner].learns_functions)
    if options.loss:
        outputs, close = (task.target.arity - 1,), False
    folds = int(folds) if isinstance(folds, numbers.Integral) else folds
    if fold_group or fold_time:
        if (fold_group and fold_time) or not isinstance(folds, int) or folds < 2:
            raise InputError(
                "folds by group or by time need a number of folds from 2 up, and only one of the two"
            )
        folds = (
            folds_by_group(task, fold_group, folds, seed)
            if fold_group
            else folds_by_time(task, str(fold_time), folds)
        )
    elif options.timeline and isinstance(folds, int):
        periods = folds_by_clock(task, options.timeline, folds)
        if len(periods) > 1:
            folds, fold_time = periods, ".".join(options.timeline.clock)
            said = f"Each fold is a period of {fold_time}, and is learned from the earlier ones."
            task = task.replace(notices=(*task.notices, said))
    parts = replace(split(task, folds, seed, outputs, close=close), in_order=bool(fold_time))
    plan = Plan(parts, partial(learn, learner=learner, **keywords), outputs, seed)
    done = []
    for fold in run_all(run_fold, plan, range(parts.count), jobs=jobs, scheduler=scheduler):
        done.append(fold)
        if listener:
            listener(Progress(f"{len(done)} of {parts.count} folds done"))
    return CrossValidation(tuple(done), task.notices)


def why_not(
    expected: str | os.PathLike[str],
    task: Task,
    learner: str = "foil",
    *,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    **keywords: Any,
) -> Diagnosis:
    """Why `ilp.learn`, with the same arguments, does not learn `expected`: clauses as text or in a file."""
    refuse_with_the_user(keywords, "why-not")
    given = _check(task, learner, time_limit=time_limit, seed=seed, **keywords)
    task = task.drawn(drawing_for({"learner": learner, **given}))
    options = configure(task, seed, given, learner)
    options, _ = with_base_cases(task, learner, options)
    text, file = rules_text(expected)
    try:
        clauses = task.background.engine.parse(text if file or text.rstrip().endswith(".") else text + "\n.")
    except InputError as error:
        raise InputError(error.message, file, error.line if file else None) from None
    run = partial(learn, task, learner, time_limit=time_limit, seed=seed, listener=listener)

    def complete(start: Sequence[Clause]) -> Theory:
        changed: dict[str, Any] = {**keywords, "start": (*options.start, *start)}
        return run(**changed)

    can_start = learner == "foil" and not task.kind.is_of_rows
    return diagnose(
        clauses,
        options.applied_to(task),
        run(trace=True, **keywords),
        learner,
        options,
        complete if can_start else None,
    )


def _check(task: Task, learner: str, **keywords: Any) -> Any:
    if not isinstance(task, Task):
        raise InputError(f"an ilp.Task is needed, such as ilp.load gives, not a {type(task).__name__}")
    return check_keywords(learner, **keywords)
