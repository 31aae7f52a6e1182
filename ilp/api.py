"""Learning from Python: check the options, run a learner, and have Prolog measure its rules."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from typing import Any

from ilp.evaluation.measure import finish
from ilp.learners.configure import configure
from ilp.learners.events import Event, Notice, Run
from ilp.learners.registry import LEARNERS
from ilp.logic.theory import Theory
from ilp.task.task import Task


def learn(
    task: Task,
    learner: str = "foil",
    *,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    trace: bool = False,
    standalone: bool = False,
    **keywords: Any,
) -> Theory:
    """Learn rules for `task.target`. `str(theory)` is runnable Prolog, and false if nothing was learned.

    The time limit and Ctrl-C end the search with the best theory so far. `listener` gets each event
    as it happens; with `trace`, these include each step of the search, and are kept in `theory.events`.
    `keywords` are the command line's options (`max_body=3`, `negation=False`); one that the learner
    cannot honour raises `InputError`.
    """
    options = configure(task, learner, seed, keywords)
    events: list[Event] = []

    def record(event: Event) -> None:
        if trace or isinstance(event, Notice):
            events.append(event)
        if listener:
            listener(event)

    run = Run(time_limit, record, tracing=trace)
    task.background.start()
    with _interruptible(run):
        hypothesis = import_module(LEARNERS[learner].module).learn(task, options, run)
        notes = [
            *task.notices,
            *(e.message for e in events if isinstance(e, Notice)),
            *_why_stopped(run, time_limit),
        ]
        theory = finish(task, hypothesis, standalone=standalone)
    return replace(theory, notes=tuple(dict.fromkeys((*notes, *theory.notes))), events=tuple(events))


def _why_stopped(run: Run, time_limit: float) -> Iterator[str]:
    if run.interrupted:
        yield "Interrupted: this is the best theory so far."
    elif run.over:
        yield f"The time limit of {time_limit:g} s was reached: this is the best theory so far."


@contextmanager
def _interruptible(run: Run) -> Iterator[None]:
    """The first Ctrl-C asks the search to stop; the second is an ordinary KeyboardInterrupt."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGINT) is not signal.default_int_handler
    ):
        yield
        return

    def stop(*_: object) -> None:
        run.interrupted = True
        signal.signal(signal.SIGINT, signal.default_int_handler)

    signal.signal(signal.SIGINT, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, signal.default_int_handler)
