"""One change to a program."""

from collections.abc import Sequence
from typing import NamedTuple

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct

Clauses = tuple[Clause, ...]


class Edit(NamedTuple):
    """The clauses `added` replace so many from `place` on."""

    place: int
    removed: int
    added: Clauses
    choice: float = 0
    """What it takes to say what is new, in literals."""
    old: tuple[Struct, ...] = ()
    new: tuple[Struct, ...] = ()
    """Within one clause, the goals or the head that go and those that come."""

    def applied_to(self, clauses: Sequence[Clause]) -> Clauses:
        return (*clauses[: self.place], *self.added, *clauses[self.place + self.removed :])


NO_EDIT = Edit(0, 0, ())
