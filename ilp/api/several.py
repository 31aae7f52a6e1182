"""Learning several targets, here, in several processes or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from ilp.api.joint import learn_jointly
from ilp.api.keywords import check_keywords, refuse_with_the_user
from ilp.api.learning import learn
from ilp.api.parallel import run_all
from ilp.errors import InputError
from ilp.program.theory import JointTheory, Theory
from ilp.task.task import Task
from ilp.work.events import Event, Progress

SHORT = 3
"""The literals of a definition that no other target could shorten by much."""


def learn_several(
    tasks: Sequence[Task],
    learner: str = "foil",
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    trace: bool = False,
    standalone: bool = False,
    **keywords: Any,
) -> JointTheory:
    """One program for tasks that share a background, as `ilp.load_all` gives them.

    Each is first learned alone, in `jobs` processes or on the Dask cluster at `scheduler`. Those that
    could build on earlier ones, or would define each other, are then learned again here. The time limit is
    for all together.
    """
    if not (isinstance(tasks, Sequence) and tasks and all(isinstance(task, Task) for task in tasks)):
        raise InputError("learn_several needs a list of tasks, such as ilp.load_all gives")
    refuse_with_the_user(keywords, "several targets: choose one with --target")
    check_keywords(learner, time_limit=time_limit, seed=seed, **keywords)
    keywords |= {"learner": learner, "seed": seed, "trace": trace, "listener": listener}
    started, first = time.monotonic(), {}
    # The share leaves time to learn again, and is the same however many run at once.
    share = time_limit / (len(tasks) + 1)
    learned = learn_each(tasks, jobs=jobs, scheduler=scheduler, time_limit=share, **keywords)
    for theory, task in zip(learned, tasks, strict=True):
        first[task.target] = theory
        if theory.interrupted:
            time_limit = 0
            break
        if listener:
            listener(Progress(f"{len(first)} of {len(tasks)} targets done"))
    tasks = list(tasks)
    for number, task in enumerate(tasks):
        share = (time_limit - (time.monotonic() - started)) / (len(tasks) - number)
        earlier = [first[each.target] for each in tasks[:number] if share > 0]
        if share > 0 and (built := _built_on(earlier, task, first[task.target], share, keywords)):
            tasks[number], first[task.target] = built
    left = time_limit - (time.monotonic() - started)
    return learn_jointly(tasks, learn, first=first, time_limit=left, standalone=standalone, **keywords)


def _built_on(
    earlier: Sequence[Theory], task: Task, alone: Theory, time_limit: float, keywords: dict[str, Any]
) -> tuple[Task, Theory] | None:
    """The task with the earlier exact rules as background, and its theory, if that is exact and shorter."""
    known = task.background.predicates()
    usable = [each for each in earlier if each.is_exact and each.target not in known]
    if not usable or task.database or (alone.is_exact and _literals(alone) <= SHORT):
        return None
    wider = task.replace(background=task.background.with_program("\n".join(map(str, usable))))
    helpers = [clause.head.predicate for each in usable for clause in each.clauses if clause not in each.own]
    exclude = [*(keywords.get("exclude") or ()), *helpers]
    keywords = keywords | {"exclude": exclude or None, "time_limit": time_limit}
    theory = learn(wider, **keywords)
    if theory.is_exact and (not alone.is_exact or _literals(theory) < _literals(alone)):
        return wider, theory
    wider.background.close()
    return None


def _literals(theory: Theory) -> int:
    return sum(clause.size for clause in theory.clauses)


def learn_each(
    tasks: Sequence[Task], *, jobs: int, scheduler: str | None, **keywords: Any
) -> Iterator[Theory]:
    """`ilp.learn` on each task. A listener hears only the searches that run in this process."""
    if scheduler is not None or (jobs != 1 and len(tasks) > 1):
        keywords["listener"] = None
    shared = (partial(learn, **keywords), tasks)
    theories = run_all(_learn_one, shared, range(len(tasks)), jobs=jobs, scheduler=scheduler)
    for theory, task in zip(
        theories, tasks, strict=True
    ):  # One from another process has left its data there.
        yield replace(theory, home=task.keepsake(theory.needs))


def _learn_one(shared: tuple[Callable[[Task], Theory], Sequence[Task]], number: int) -> Theory:
    alone, tasks = shared
    return alone(tasks[number])
