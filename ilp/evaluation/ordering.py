"""Orders a clause's body so that it also answers queries with unbound arguments.

A call with every argument bound keeps its answer: each literal but a table of facts still gets the very
arguments bound that it got in the learner's order, so impure background meets no pattern that was not tried.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import count

from ilp.logic.clauses import Clause, is_negation, rename
from ilp.logic.terms import Predicate, Struct, Var, variables

INEQUALITIES = frozenset(Predicate(name, 2) for name in ("\\=", "\\=="))
_COMPARISONS = frozenset(
    Predicate(name, 2) for name in ("==", "<", ">", "=<", ">=", "=:=", "=\\=", "@<", "@>", "@=<", "@>=")
)
UNIFY = Predicate("=", 2)


@dataclass(frozen=True)
class Ordered:
    clause: Clause
    starved: tuple[tuple[Struct, frozenset[Var]], ...]
    """Literals, other than tables, that run with these variables unbound where the learner had them bound."""


def is_test(literal: Struct) -> bool:
    """It binds nothing, and is wrong or throws when its variables are unbound."""
    return is_negation(literal) or literal.predicate in INEQUALITIES or literal.predicate in _COMPARISONS


def localise(clause: Clause) -> Clause:
    """Give each negation its own copy of the variables that are unbound when it runs."""
    fresh = (Var(n) for n in count(max((v.id for v in clause.variables), default=0) + 1))
    body = [
        rename(literal, {v: next(fresh) for v in variables(literal) if v not in inputs})
        if is_negation(literal)
        else literal
        for literal, inputs in _with_inputs(clause)
    ]
    return Clause(clause.head, tuple(body))


def order(
    clause: Clause, given: Collection[Var], tables: Collection[Predicate], *, calls_wait: bool = False
) -> Ordered:
    """The body for a query that binds only `given`. `tables` answer in any pattern.

    Tests wait for their variables, and with `calls_wait` so do calls of rules. Nothing waits past a
    recursive call that is not a table, because it may be what ends the recursion.
    """
    waiting = list(_with_inputs(clause))
    introduced = set(variables(clause.head))
    bound = set(given)
    body: list[Struct] = []
    starved = []

    def is_ready(literal: Struct, inputs: frozenset[Var]) -> bool:
        if literal.predicate in tables or literal.predicate == UNIFY or inputs <= bound:
            return True
        return not (is_test(literal) or calls_wait)

    def may_overtake(literal: Struct, inputs: frozenset[Var]) -> bool:
        recursive = literal.predicate == clause.head.predicate and literal.predicate not in tables
        return inputs <= introduced and not recursive

    while waiting:
        movable = [waiting[0], *(entry for entry in waiting[1:] if may_overtake(*entry))]
        ready = [e for e in movable if is_ready(*e)] or [e for e in movable if not is_test(e[0])] or movable
        literal, inputs = ready[0]
        waiting.remove(ready[0])
        body.append(literal)
        if literal.predicate not in tables and literal.predicate != UNIFY and not inputs <= bound:
            starved.append((literal, inputs - bound))
        if not is_test(literal):
            introduced.update(variables(literal))
            _bind(body, bound)
    return Ordered(Clause(clause.head, tuple(body)), tuple(starved))


def chained(clause: Clause) -> Clause:
    """For a body of tables and tests: joins that lead on from the first argument, not cross products.

    Only tables move forward, so a test still follows all that it followed.
    """
    waiting, body = list(clause.body), []
    reached = set(variables(clause.head.args[:1]))
    while waiting:
        joins = (goal for goal in waiting if not is_test(goal) and not reached.isdisjoint(variables(goal)))
        literal = waiting[0] if is_test(waiting[0]) else next(joins, waiting[0])
        waiting.remove(literal)
        body.append(literal)
        if not is_test(literal):
            reached.update(variables(literal))
    return Clause(clause.head, tuple(body))


def _with_inputs(clause: Clause) -> Iterator[tuple[Struct, frozenset[Var]]]:
    """Each literal, with those of its variables that are bound before it when the whole head is."""
    bound = set(variables(clause.head))
    for literal in clause.body:
        yield literal, frozenset(variables(literal)) & bound
        if not is_test(literal):
            bound.update(variables(literal))


def _bind(body: list[Struct], bound: set[Var]) -> None:
    """Add what the last literal binds, directly or through the unifications so far."""
    if body[-1].predicate != UNIFY:
        bound.update(variables(body[-1]))
    equations = [[set(variables(side)) for side in goal.args] for goal in body if goal.predicate == UNIFY]
    for _ in equations:
        for left, right in equations:
            if left <= bound or right <= bound:
                bound.update(left | right)
