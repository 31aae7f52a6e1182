"""Learning several targets, here, in several processes or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from ilp.api.joint import learn_jointly
from ilp.api.keywords import check_keywords
from ilp.api.learning import learn
from ilp.api.parallel import run_all
from ilp.errors import InputError
from ilp.program.theory import JointTheory, Theory
from ilp.task.task import Task
from ilp.work.events import Event, Progress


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
    would define each other are then learned again here. The time limit is for all together.
    """
    if not (isinstance(tasks, Sequence) and tasks and all(isinstance(task, Task) for task in tasks)):
        raise InputError("learn_several needs a list of tasks, such as ilp.load_all gives")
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
    left = time_limit - (time.monotonic() - started)
    return learn_jointly(tasks, learn, first=first, time_limit=left, standalone=standalone, **keywords)


def learn_each(
    tasks: Sequence[Task], *, jobs: int, scheduler: str | None, **keywords: Any
) -> Iterator[Theory]:
    """`ilp.learn` on each task. A listener hears only the searches that run in this process."""
    if scheduler is not None or (jobs != 1 and len(tasks) > 1):
        keywords["listener"] = None
    shared = (partial(learn, **keywords), tasks)
    return run_all(_learn_one, shared, range(len(tasks)), jobs=jobs, scheduler=scheduler)


def _learn_one(shared: tuple[Callable[[Task], Theory], Sequence[Task]], number: int) -> Theory:
    alone, tasks = shared
    return alone(tasks[number])
