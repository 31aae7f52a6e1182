"""A rule for a graph: a path from subject to object, and conditions on its two ends."""

from dataclasses import dataclass
from itertools import combinations, count

from ilp.learners.graph.edges import ANY, Edges
from ilp.logic.goals import negation
from ilp.logic.rows import Symbols
from ilp.logic.terms import Struct, Term, Var

ENDS = (Var(0), Var(1))
"""The subject and the object."""
NONE = -2

Condition = tuple[int, int, int]
"""An end (0 or 1), a label, and where such an edge leads: to a constant, to ANY entity, or to NONE."""


@dataclass(frozen=True)
class PathRule:
    path: tuple[int, ...]
    """Labels. With none, the conditions alone must list both ends."""
    conditions: tuple[Condition, ...] = ()

    @property
    def size(self) -> int:
        return len(self.path) + len(self.conditions)

    @property
    def binds_both_ends(self) -> bool:
        return bool(self.path) or {end for end, _, constant in self.conditions if constant >= 0} == {0, 1}

    def body(self, edges: Edges, own_label: int, symbols: Symbols) -> tuple[Struct, ...]:
        """No literal can match the fact being predicted.

        A path visits no entity twice, so only a single edge could, and that path is never proposed.
        A condition that reads the target towards the other end must lead elsewhere.
        """
        fresh = map(Var, count(2))
        nodes = [ENDS[0], *(next(fresh) for _ in self.path[1:]), ENDS[1]]
        joins = [edges.literal(label, *nodes[step : step + 2]) for step, label in enumerate(self.path)]
        tests = [_differ(*pair) for pair in combinations(nodes, 2)]
        for end, label, constant in sorted(self.conditions):
            other = next(fresh) if constant < 0 else symbols.terms[constant]
            literal = edges.literal(label, ENDS[end], other)
            guard = [_differ(ENDS[1 - end], other)] if label == own_label + end else []
            if constant == NONE:
                tests.append(negation(literal, *guard))
            elif constant == ANY:
                tests.append(Struct("once", negation(literal, *guard).args))
            else:
                joins.append(literal)
                tests += guard
        return (*joins, *tests)


def _differ(left: Term, right: Term) -> Struct:
    return Struct("\\=", (left, right))
