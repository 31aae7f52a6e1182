"""What learners tell the outside while they run. They never print."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from ilp.logic.clauses import Clause


class Event:
    """The base of all events; a learner may add its own."""


@dataclass(frozen=True)
class Progress(Event):
    message: str


@dataclass(frozen=True)
class Notice(Event):
    """Something the user should know, shown once."""

    message: str


@dataclass(frozen=True)
class Candidate:
    """A refinement: the whole clause that it gives, the examples that covers, and its gain."""

    clause: Clause
    pos: int
    neg: int
    gain: float


@dataclass(frozen=True)
class Step(Event):
    """One specialisation of `clause`, which covers `pos` and `neg`. The chosen candidate is first."""

    clause: Clause
    pos: int
    neg: int
    candidates: tuple[Candidate, ...]


@dataclass(frozen=True)
class ClauseFound(Event):
    clause: Clause
    pos: int
    neg: int
    remaining: int


class Run:
    """One learning run's clock and listener. A learner polls `over`, then returns its best so far."""

    def __init__(
        self,
        time_limit: float = 600,
        listener: Callable[[Event], None] | None = None,
        tracing: bool = False,
        effort: float = 1,
    ) -> None:
        self.deadline = time.monotonic() + time_limit
        self.tracing = tracing
        """Whether anyone wants `Step` events, which cost time to build."""
        self.effort = effort
        """How many times the usual work is allowed."""
        self.work = 0.0
        """All that its meters have counted."""
        self.interrupted = False
        self.listener = listener

    @property
    def has_ended(self) -> bool:
        return self.interrupted or time.monotonic() >= self.deadline

    @property
    def over(self) -> bool:
        """Whether the run has ended. Under a schedule, other searches may work before this returns."""
        return self.has_ended

    def give_way(self) -> None:
        """Mark the end of a round of search, where any other searches should have their turns."""

    def wait_until(self, is_wanted: Callable[[], bool]) -> None:
        """Leave the work to any other searches until this holds."""

    def emit(self, event: Event) -> None:
        if self.listener:
            self.listener(event)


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


@contextmanager
def withholding(run: Run) -> Iterator[list[Event]]:
    """Gathers the steps of a search whose rules may yet be dropped. Progress and notices pass."""
    listener, withheld = run.listener, list[Event]()

    def sort(event: Event) -> None:
        if not isinstance(event, Progress | Notice):
            withheld.append(event)
        elif listener:
            listener(event)

    run.listener = sort
    try:
        yield withheld
    finally:
        run.listener = listener
