"""Counts work, so that a search can be bounded and still give the same rules on any machine."""

from math import inf

from ilp.search import tuning
from ilp.search.events import Run


class Meter:
    """`tuning` says what each kind of work costs."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.spent = 0.0
        self.limit = inf

    @property
    def over(self) -> bool:
        return self.spent >= self.limit or self.run.over

    def allow(self, work: float) -> None:
        """It is over after so much more."""
        self.limit = self.spent + work

    def arrays(self, *, steps: float = 1, words: float = 0, cells: float = 0, rows: float = 0) -> None:
        self.spend(tuning.STEP * steps + tuning.WORD * words + tuning.CELL * cells + tuning.ROW * rows)

    def python(self, objects: float = 1, *, items: float = 0) -> None:
        self.spend(tuning.OBJECT * objects + tuning.ITEM * items)

    def prolog(self, calls: float, *, terms: float = 0, requests: float = 1) -> None:
        self.spend(tuning.PROLOG_REQUEST * requests + tuning.PROLOG_CALL * calls + tuning.PROLOG_TERM * terms)

    def spend(self, work: float) -> None:
        self.spent += work
