"""Orders a clause's body so that it also answers queries with unbound arguments.

A call with every argument bound keeps its answer: each literal but a table still gets the very arguments
bound that it got in the learner's order, so impure background meets no pattern that was not tried.
"""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from functools import cache, partial
from itertools import count

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import is_negation, is_test
from ilp.logic.scheduling import Bound, Goal, goals_as_written, schedule, scheduled
from ilp.logic.terms import Predicate, Struct, Var, variables
from ilp.relations.fan_out import bindings_made, fan_out
from ilp.relations.sources import Relations

_UNNOTICED = 1_000
"""Bindings that take Prolog well under a millisecond."""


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


def in_join_order(clause: Clause, examples: int, relations: Relations) -> Clause:
    """For a body of tables and tests: an order that is quick for the examples and for an open query.

    A chain from the first argument reads best, so it stays unless it is over twice as slow as another.
    """
    head = frozenset(variables(clause.head))

    @cache
    def cost(each: Clause) -> float:
        return examples * bindings_made(each, head, relations) + bindings_made(each, frozenset(), relations)

    def is_unlinked(literal: Struct, bound: Bound) -> float:
        return bound.isdisjoint(variables(literal))

    answers = cache(partial(fan_out, relations=relations))
    starts = [(), head, *((variable,) for variable in clause.variables)]
    quickest = min(clause, *(_joined(clause, start, answers) for start in starts), key=cost)
    chain = _joined(clause, variables(clause.head.args[:1]), is_unlinked)
    return next(each for each in (chain, clause, quickest) if cost(each) <= 2 * cost(quickest) + _UNNOTICED)


def by_fan_out(clause: Clause, given: Iterable[Var], relations: Relations) -> Clause:
    """For a body of tables and tests: the table with the fewest answers goes next."""
    return _joined(clause, given, partial(fan_out, relations=relations))


def _joined(clause: Clause, given: Iterable[Var], cost: Callable[[Struct, Bound], float]) -> Clause:
    """The cheapest table goes next. Only tables move forward, so a test follows all that it followed."""

    def rank(goal: Goal, bound: Bound, place: int) -> float | None:
        if is_test(goal.literal):
            return -1 if place == 0 else None
        return cost(goal.literal, bound)

    return scheduled(clause, given, rank)
