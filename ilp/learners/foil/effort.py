"""How hard one round searches, and a meter of work done.

Work is counted, not timed, so that the same input gives the same rules on any machine.
"""

from dataclasses import dataclass
from math import inf

from ilp.learners.events import Run

SECOND = 1e9
"""Work is in units of about a nanosecond."""


@dataclass(frozen=True)
class Effort:
    width: int
    """Clauses kept in the beam."""
    reach: int
    """Each step up doubles the variables, and quadruples the literals, that are tried."""


ROUNDS = tuple(
    Effort(*each) for each in [(2, 0), (8, 0), (8, 1), (32, 1), (16, 2), (64, 2), (32, 3), (256, 3)]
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
