"""One change to a program."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var, variables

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

    def loosening(self, clauses: Sequence[Clause]) -> int:
        """How many more variables occur only once in their clause. Such a one is often a slip."""
        old = clauses[self.place : self.place + self.removed]
        return sum(len(loose_variables(each)) for each in self.added) - sum(
            len(loose_variables(c)) for c in old
        )


def loose_variables(clause: Clause) -> list[Var]:
    """Those that occur once."""
    uses = Counter(variables((clause.head, *clause.body)))
    return [variable for variable, count in uses.items() if count == 1]


NO_EDIT = Edit(0, 0, ())
