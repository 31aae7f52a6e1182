"""Orders a clause's body so that it also answers queries with unbound arguments.

A call with every argument bound keeps its answer: each literal but a table still gets the very arguments
bound that it got in the learner's order, so impure background meets no pattern that was not tried.
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import count

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import is_negation, is_test
from ilp.logic.scheduling import Bound, Goal, goals_as_written, schedule, scheduled
from ilp.logic.terms import Predicate, Struct, Var, variables


@dataclass(frozen=True)
class Ordered:
    clause: Clause
    starved: tuple[Struct, ...]
    """Literals, other than tables, that run with a variable unbound which the learner had bound."""


def localise(clause: Clause) -> Clause:
    """Give each negation its own copy of the variables that are unbound when it runs."""
    fresh = (Var(n) for n in count(max((v.id for v in clause.variables), default=0) + 1))
    body = []
    for literal, inputs in goals_as_written(clause):
        local = set(variables(literal)) - inputs if is_negation(literal) else ()
        body.append(rename(literal, {v: next(fresh) for v in variables(literal) if v in local}))
    return Clause(clause.head, tuple(body))


def order(
    clause: Clause, given: Collection[Var], tables: Collection[Predicate], *, calls_wait: bool = False
) -> Ordered:
    """The body for a query that binds only `given`. `tables` answer in any pattern.

    Tests wait for their variables, and with `calls_wait` so do calls of rules. Nothing waits past a
    recursive call that is not a table, because it may be what ends the recursion.
    """
    head = frozenset(variables(clause.head))

    def is_starved(goal: Goal, bound: Bound) -> bool:
        predicate = goal.literal.predicate
        return predicate not in tables and predicate != UNIFY and not goal.inputs <= bound

    def rank(goal: Goal, bound: Bound, place: int) -> int | None:
        predicate = goal.literal.predicate
        recursive = predicate == clause.head.predicate and predicate not in tables
        if place > 0 and (recursive or not goal.inputs <= head | bound):
            return None
        if not is_starved(goal, bound):
            return 0
        if is_test(goal.literal):
            return 2
        return 1 if calls_wait else 0

    steps = list(schedule(clause, given, rank))
    starved = tuple(goal.literal for goal, bound in steps if is_starved(goal, bound))
    return Ordered(Clause(clause.head, tuple(goal.literal for goal, _ in steps)), starved)


def chained(clause: Clause) -> Clause:
    """For a body of tables and tests: joins that lead on from the first argument, not cross products.

    Only tables move forward, so a test still follows all that it followed.
    """

    def rank(goal: Goal, bound: Bound, place: int) -> int | None:
        if is_test(goal.literal):
            return 0 if place == 0 else None
        return 2 if bound.isdisjoint(variables(goal.literal)) else 1

    return scheduled(clause, variables(clause.head.args[:1]), rank)
