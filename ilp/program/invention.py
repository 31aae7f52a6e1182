"""A predicate that a search made up, because the theory is shorter with it."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import count

from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate


@dataclass(frozen=True)
class Invention:
    clauses: tuple[Clause, ...]
    meaning: str
    """In words, for its comment."""
    is_tabled: bool = False
    price: float | None = None
    """In literals, if it follows a known scheme and so costs less than its clauses."""

    @property
    def predicate(self) -> Predicate:
        return self.clauses[0].head.predicate


def unused(name: str, arity: int, is_taken: Callable[[Predicate], bool]) -> Predicate:
    names = (Predicate(name if number == 1 else f"{name}_{number}", arity) for number in count(1))
    return next(each for each in names if not is_taken(each))
