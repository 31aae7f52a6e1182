"""The one way to order a body: again and again, take the best literal that can run now."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeAlias

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.goals import is_test
from ilp.logic.terms import Struct, Var, variables

Bound: TypeAlias = frozenset[Var]


class Goal(NamedTuple):
    """A literal that waits for its turn."""

    literal: Struct
    inputs: Bound
    """Its variables that are bound before it in the written order, when the whole head is."""

    def bound_places(self, bound: Bound) -> tuple[int, ...]:
        return bound_places(self.literal, bound)


Rank: TypeAlias = Callable[[Goal, Bound, int], float | None]
"""Of a goal, the variables bound so far, and its place in the queue. The least goes first; None waits."""


def schedule(clause: Clause, given: Iterable[Var], rank: Rank) -> Iterator[tuple[Goal, Bound]]:
    """Each goal in turn with the variables bound before it, until none can run. Ties keep their order."""
    waiting, bound = list(goals_as_written(clause)), frozenset(given)
    done: list[Struct] = []
    while waiting:
        ranks = ((rank(goal, bound, place), place) for place, goal in enumerate(waiting))
        ready = [(value, place) for value, place in ranks if value is not None]
        if not ready:
            return
        goal = waiting.pop(min(ready)[1])
        yield goal, bound
        done.append(goal.literal)
        bound = bound_after(done, bound)


def scheduled(clause: Clause, given: Iterable[Var], rank: Rank) -> Clause:
    """The clause in that order, less the literals that never can run."""
    return Clause(clause.head, tuple(goal.literal for goal, _ in schedule(clause, given, rank)))


def goals_as_written(clause: Clause) -> Iterator[Goal]:
    bound = set(variables(clause.head))
    for literal in clause.body:
        yield Goal(literal, frozenset(variables(literal)) & bound)
        if not is_test(literal):
            bound.update(variables(literal))


def bound_after(body: Iterable[Struct], given: Iterable[Var]) -> Bound:
    """A call binds all its variables, a test none, and an equation one side once the other is bound."""
    bound, equations = set(given), []
    for literal in body:
        if literal.predicate == UNIFY:
            equations.append([set(variables(side)) for side in literal.args])
        elif not is_test(literal):
            bound.update(variables(literal))
    for _ in equations:
        for left, right in equations:
            if left <= bound or right <= bound:
                bound.update(left | right)
    return frozenset(bound)


def bound_places(literal: Struct, bound: Bound | set[Var]) -> tuple[int, ...]:
    """The arguments that are ground once `bound` are."""
    return tuple(place for place, arg in enumerate(literal.args) if bound.issuperset(variables(arg)))
