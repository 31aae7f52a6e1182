"""Counts work, so that a search can be bounded and still give the same rules on any machine."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import inf

from ilp.work.events import Run

SECOND = 1e9
"""Work is counted in units of about a nanosecond."""

WORD = 2
"""One word of a bit set, in the kernel."""
CELL = 12
"""One value of an array."""
ROW = 100
"""One binding in a join."""
ITEM = 400
"""One turn of a tight Python loop."""
OBJECT = 3000
"""One small Python object, made and filed."""
STEP = 50_000
"""A run of NumPy operations, whatever their size."""
PROLOG_CALL = 4000
"""One call that Prolog answers."""
PROLOG_TERM = 16_000
"""A new term that Prolog sends back."""
PROLOG_REQUEST = 300_000
"""A round trip, or a probe that runs into its limit on inferences."""
PROLOG_PROGRAM = 0.004 * SECOND
"""Loading a program."""
PROLOG_LOOP = 0.05 * SECOND
"""A call that runs into the full limit on inferences."""


class Meter:
    """Counts the work of one search, and adds it to that of its run."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.spent = 0.0
        self.limit = inf

    @property
    def over(self) -> bool:
        return self.spent >= self.limit or self.run.over

    def allow(self, work: float) -> None:
        """It is over after so much more, times the run's effort."""
        self.limit = self.spent + work * self.run.effort

    @property
    def left(self) -> float:
        return max(0, self.limit - self.spent)

    @contextmanager
    def share(self, share: float) -> Iterator[None]:
        """Inside, it is over after that share of the work that is left. What is not used remains."""
        limit, self.limit = self.limit, self.spent + share * self.left
        try:
            yield
        finally:
            self.limit = limit

    def arrays(self, *, steps: float = 1, words: float = 0, cells: float = 0, rows: float = 0) -> None:
        self.spend(STEP * steps + WORD * words + CELL * cells + ROW * rows)

    def python(self, objects: float = 1, *, items: float = 0) -> None:
        self.spend(OBJECT * objects + ITEM * items)

    def prolog(self, calls: float, *, terms: float = 0, requests: float = 1) -> None:
        self.spend(PROLOG_REQUEST * requests + PROLOG_CALL * calls + PROLOG_TERM * terms)

    def spend(self, work: float) -> None:
        self.spent += work
        self.run.work += work
