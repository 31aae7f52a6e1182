"""A theory with its fit, as the searches hand it in."""

from __future__ import annotations

from dataclasses import dataclass

from ilp.logic.clauses import Clause
from ilp.objective.score import Fit
from ilp.program.invention import Invention
from ilp.search.pool import Found


@dataclass(frozen=True)
class Verdict:
    theory: tuple[Found, ...]
    fit: Fit
    tabled: bool = False
    outputs: tuple[int, ...] = ()
    """The arguments that it was built to compute, if any."""
    as_function: bool = False
    """It was judged by those outputs, on the examples' own inputs alone."""
    reads: bool = False
    """It is a grammar, which accounts for the whole of each example."""
    lists: int = 0
    """If it computes whole lists, of which the positives are the items, their number."""
    inventions: tuple[Invention, ...] = ()
    """Each after those that it calls. The fit's cost includes them."""

    @property
    def clauses(self) -> tuple[Clause, ...]:
        return tuple(each.clause for each in self.theory)

    def cases_for_each(self, positives: int) -> float:
        """Its clauses beyond the first, for each example. Those of a recursion are no cases."""
        if any(clause.is_recursive for clause in self.clauses):
            return 0
        return max(0, len(self.theory) - 1) / (self.lists or positives)
