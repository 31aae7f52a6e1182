"""How far one round of the beam looks for the refinements of a clause."""

from typing import NamedTuple, Self

from ilp.work.meter import SECOND

EXHAUSTIVE_WORK = 0.02 * SECOND
"""It allows a part 200,000 bindings."""

NEAREST_WORK = 0.008 * SECOND
"""For the refinements of one part of a clause, at reach 0."""
NEAREST_COLUMNS = 8
"""Determinate variables on offer at reach 0, beyond those that are one literal away."""
ROOT = 10
"""The empty clause's refinements serve every clause, so they get so many times more work and columns."""


class Reach(NamedTuple):
    work: float
    depth: int
    """Determinate literals in a row between a new variable and a test."""
    columns: int
    """Determinate variables on offer, beyond those that are one literal away."""
    rich: bool
    """Every combination of constants, and every place for a negation."""
    tests_each_column: bool = False
    """Tests of one of the head's determinate variables are all tried, whatever is left for pairs."""
    doubts_guesses: bool = False
    """Calls, constants and comparisons that inference did not expect are offered too, at their price."""

    @classmethod
    def at(cls, level: int) -> Self:
        """Each level has twice the columns of the last, and the work for all their pairs."""
        scale = 2**level
        return cls(
            NEAREST_WORK * scale**2,
            1 + level,
            NEAREST_COLUMNS * scale,
            level > 0,
            doubts_guesses=level > 1,
        )

    @classmethod
    def wide(cls) -> Self:
        """The columns of level 1 for the work of level 0: each is tested, but few of their pairs."""
        return cls.at(1)._replace(work=cls.at(0).work, tests_each_column=True)

    @classmethod
    def exhaustive(cls) -> Self:
        """One literal at a time, and so every one: none is brought in as a determinate column."""
        return cls(EXHAUSTIVE_WORK, 0, 0, rich=True, doubts_guesses=True)

    @property
    def is_exhaustive(self) -> bool:
        return not self.depth
