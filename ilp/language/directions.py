"""Running a clause from the head's inputs to its outputs, calling each predicate as the modes allow."""

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.goals import computed_by, is_test
from ilp.logic.scheduling import Bound, Goal, bound_after, bound_places, scheduled
from ilp.logic.terms import Var, variables
from ilp.relations.fan_out import bindings_made
from ilp.relations.sources import Relations
from ilp.task.bias import Language, Mode


def forwards(clause: Clause, language: Language, head: Mode | None = None) -> Clause | None:
    """The clause in an order that computes the outputs; None if it only tests or ignores one."""
    head = head or language.head
    inputs = tuple(arg for place, arg in enumerate(clause.head.args) if place not in head.outputs)
    return _ordered(clause, (head, *language.modes), set(variables(inputs)))


def natural_order(clause: Clause, language: Language, relations: Relations) -> Clause:
    """The clause ordered from inputs to outputs, or else from its first argument, unless much slower."""
    if language.head.outputs:
        return forwards(clause, language) or clause
    ordered = _ordered(clause, (language.head, *language.modes), set(variables(clause.head.args[:1])))
    head = frozenset(variables(clause.head))
    if ordered and bindings_made(ordered, head, relations) <= 2 * bindings_made(clause, head, relations):
        return ordered
    return clause


def _ordered(clause: Clause, modes: tuple[Mode, ...], given: set[Var]) -> Clause | None:
    shared = frozenset(variables((clause.head, *(goal for goal in clause.body if not is_test(goal)))))

    def rank(goal: Goal, bound: Bound, _: int) -> int | None:
        literal = goal.literal
        own = shared.intersection(variables(literal))
        places = set(bound_places(literal, bound))
        callable_now = own <= bound or (literal.predicate == UNIFY and bool(places))
        if (output := computed_by(literal)) is not None:
            callable_now = own - {output} <= bound
        elif not callable_now and (not bound.isdisjoint(own) or not bound or len(literal.args) == 1):
            callable_now = any(m.predicate == literal.predicate and places >= set(m.inputs) for m in modes)
        return int(bound.isdisjoint(own)) if callable_now else None

    ordered = scheduled(clause, given, rank)
    complete = len(ordered.body) == len(clause.body) and bound_after(ordered.body, given) >= shared
    return ordered if complete else None
