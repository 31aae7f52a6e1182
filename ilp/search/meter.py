"""How hard one round searches, and a meter of work done.

Work is counted, not timed, so that the same input gives the same rules on any machine.
"""

from math import inf
from typing import NamedTuple

from ilp.search.events import Run

SECOND = 1e9
"""Work is in units of about a nanosecond."""
PROLOG_CALL = 4000
PROLOG_REQUEST = 300_000


class Reach(NamedTuple):
    """How many refinements of one part are tried."""

    work: float
    depth: int
    """Determinate literals in a row between a new variable and a test."""
    columns: int
    """Determinate variables on offer, beyond those that are one literal away."""
    rich: bool
    """Every combination of constants, and every place for a negation."""


class Effort(NamedTuple):
    width: int
    """Clauses kept in the beam."""
    reach: Reach


NEAR = Reach(0.008 * SECOND, 1, 8, False)
MIDDLE = Reach(0.03 * SECOND, 2, 16, True)
FAR = Reach(0.12 * SECOND, 3, 32, True)
FARTHEST = Reach(0.5 * SECOND, 4, 64, True)
ROUNDS = (
    Effort(2, NEAR),
    Effort(8, NEAR),
    Effort(8, MIDDLE),
    Effort(32, MIDDLE),
    Effort(16, FAR),
    Effort(64, FAR),
    Effort(32, FARTHEST),
)


class Meter:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.spent = 0.0
        self.limit = inf

    @property
    def over(self) -> bool:
        return self.spent >= self.limit or self.run.over

    def charge(self, calls: float, cells: float = 0) -> None:
        """For so many array operations over so many values in all."""
        self.spent += 3000 * calls + cells
