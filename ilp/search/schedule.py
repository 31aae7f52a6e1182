"""Shares the work among searches that run side by side, until none has improved the score for a while.

A search is written as if it ran alone. It is suspended where it polls its run, and resumed there. Turns are
measured in counted work and never depend on the effort, so more effort only goes on where less would stop.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from greenlet import getcurrent, greenlet

from ilp.work.events import Run
from ilp.work.meter import SECOND

TICK = 0.01 * SECOND
"""The work between two looks at how long a turn should last."""
ROUND = 0.4
"""The share of the patience that one round of turns takes."""
IMPROVING = 2
"""A search that improves the score gets so many times its share."""
FADING = 0.7
LEAST_PROMISE = 0.25
"""Each round of a search is dearer than the last and less likely to pay, so its share fades, down to this."""


class Proposer(NamedTuple):
    search: Callable[[Run], object]
    """It hands in its programs as it finds them, and returns once it has nothing more to try."""
    opening: float = 0
    """The work that its first turn may take, while no program is exact. It is beyond the patience."""
    share: float = 1
    """Of the work in each later round of turns, beside the others' shares."""


class Progression(Protocol):
    """What a schedule needs to know of the best program."""

    @property
    def patience(self) -> float:
        """The work that is worth doing without an improvement. It is 0 if none is possible."""

    @property
    def is_exact(self) -> bool: ...

    @property
    def suspects_noise(self) -> bool: ...

    def has_improved(self) -> bool:
        """Whether the score has fallen noticeably since this last said so."""


def run_in_turns(proposers: Sequence[Proposer], progression: Progression, run: Run) -> bool:
    """Whether the searches were stopped while they still had more to try."""
    workers = [_Worker(proposer, run) for proposer in proposers]
    try:
        has_more = _Schedule(workers, progression, run).go()
        if run.over:  # Each search sees that too, and hands in what it has.
            for worker in workers:
                worker.finish()
        return has_more
    finally:
        for worker in workers:
            worker.cancel()


class _Schedule:
    def __init__(self, workers: list[_Worker], progression: Progression, run: Run) -> None:
        self._workers, self._progression, self._run = workers, progression, run
        self._idle = 0.0
        """The work since the last improvement."""

    def go(self) -> bool:
        """Give out rounds of turns. Whether some search had more to try at the end."""
        progression, is_first_round = self._progression, True
        while True:
            before = self._run.work
            for worker in self._workers:
                self._turn(worker)
                if progression.patience == 0:
                    return False
                has_all_begun = not is_first_round or worker is self._workers[-1]
                if has_all_begun and self._idle >= self._run.effort * progression.patience * self._hope:
                    return any(worker.is_busy for worker in self._workers)
            if self._run.work == before:
                return False
            is_first_round = False

    @property
    def _hope(self) -> float:
        """What the patience is multiplied by: it pays to wait only while some search is promising."""
        busy = [worker for worker in self._workers if worker.is_busy]
        if not busy or self._is_mending:
            return 1
        return sum(map(self._share, busy)) / sum(worker.share for worker in busy)

    def _turn(self, worker: _Worker) -> None:
        start, is_first = worker.work, not worker.work
        worker.has_given_way = False
        while not worker.is_done and not worker.has_given_way and not self._run.over:
            if worker.work - start >= self._length(worker, is_first):
                return
            work = worker.resume(TICK)
            self._run.work += work
            if not (is_first and worker.opening and self._is_mending):
                self._idle += work
            if self._progression.has_improved():
                self._idle, worker.promise = 0, IMPROVING

    def _length(self, worker: _Worker, is_first: bool) -> float:
        """The work that a turn may take."""
        progression = self._progression
        if is_first and worker.opening:
            return (
                min(worker.opening, ROUND * progression.patience) if progression.is_exact else worker.opening
            )
        rivals = [other for other in self._workers if other.is_busy or other is worker]
        return ROUND * progression.patience * self._share(worker) / sum(map(self._share, rivals))

    def _share(self, worker: _Worker) -> float:
        return worker.share * (max(1, worker.promise) if self._is_mending else worker.promise)

    @property
    def _is_mending(self) -> bool:
        """Whether there are errors that a better program should mend. No search's promise fades then."""
        return not self._progression.is_exact and not self._progression.suspects_noise


class _Worker(Run):
    """The run that one search sees. Polling it is what lets the others have their turns."""

    def __init__(self, proposer: Proposer, parent: Run) -> None:
        super().__init__(listener=parent.emit, tracing=parent.tracing)
        self.deadline, self._parent = parent.deadline, parent
        self.opening, self.share = proposer.opening, proposer.share
        self.promise = 1.0
        """What its share is multiplied by."""
        self.has_given_way = False
        self._is_waiting = False
        self._pause_at = 0.0
        self._scheduler, self._own = getcurrent(), greenlet(lambda: proposer.search(self))

    @property
    def is_done(self) -> bool:
        return self._own.dead

    @property
    def is_busy(self) -> bool:
        return not self.is_done and not self._is_waiting

    @property
    def has_ended(self) -> bool:
        return super().has_ended or self._parent.has_ended

    @property
    def over(self) -> bool:
        if self.work >= self._pause_at:
            self._scheduler.switch()
        return self.has_ended

    def give_way(self) -> None:
        self.promise = max(LEAST_PROMISE, FADING * self.promise)
        self._end_turn()

    def _end_turn(self) -> None:
        self.has_given_way = True
        self._scheduler.switch()

    def wait_until(self, is_wanted: Callable[[], bool]) -> None:
        self._is_waiting = True
        while not is_wanted():
            self._end_turn()
        self._is_waiting = False

    def resume(self, work: float) -> float:
        """Let the search go on for about so much work. The work that it did."""
        before, self._pause_at = self.work, self.work + work
        self._own.switch()
        return self.work - before

    def finish(self) -> None:
        while self._own and not self._is_waiting:  # A greenlet is true from its start to its end.
            self.resume(TICK)

    def cancel(self) -> None:
        self._own.throw()
