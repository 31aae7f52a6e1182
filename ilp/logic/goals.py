"""Goals inside goals: building a negation, and the one walk through Prolog's control constructs."""

from collections.abc import Callable, Iterable, Iterator, Sequence

from ilp.logic.builtins import AGGREGATE_ALL, CONTROL, DISTINCT, GATHERING, ONCE, TESTS
from ilp.logic.terms import Predicate, Struct, Term

NOT = "\\+"
CUT = Struct("!")
_CALLING = frozenset({"call", "maplist", "include", "exclude", "partition", "foldl"})
"""Their first argument is a goal that lacks its last arguments."""


NESTING = {Predicate(NOT, 1): 0, ONCE: 0, DISTINCT: 0, AGGREGATE_ALL: 1}
"""The literals that learned rules have a body inside, and its place."""


def with_nested(literal: Struct, body: Sequence[Struct]) -> Struct:
    """One of those with another body inside."""
    place = NESTING[literal.predicate]
    return Struct(literal.name, (*literal.args[:place], conjunction(*body), *literal.args[place + 1 :]))


def conjunction(*literals: Struct) -> Struct:
    goal = literals[-1]
    for literal in reversed(literals[:-1]):
        goal = Struct(",", (literal, goal))
    return goal


def negation(*literals: Struct) -> Struct:
    """`\\+ (A, B, ...)`."""
    return Struct(NOT, (conjunction(*literals),))


def is_negation(literal: Struct) -> bool:
    return literal.name == NOT and len(literal.args) == 1


def has_negation(terms: Iterable[Term]) -> bool:
    return any(predicate.name in (NOT, "\\=", "\\==") for predicate in possible_calls(terms))


def is_test(literal: Struct) -> bool:
    """Whether it binds nothing, and so has to follow the literals that bind its variables."""
    return literal.predicate in TESTS


def conjuncts(goal: Term) -> tuple[Struct, ...]:
    """The literals of `A, B, ...`."""
    if isinstance(goal, str):
        return (Struct(goal),)
    if not isinstance(goal, Struct):
        return (Struct("call", (goal,)),)
    if goal.predicate == (",", 2):
        return conjuncts(goal.args[0]) + conjuncts(goal.args[1])
    return (goal,)


def called_goals(body: Iterable[Struct]) -> Iterator[Struct]:
    """Every goal that a body calls: those inside negations, disjunctions, `once` and `findall` too."""
    for literal in body:
        predicate = literal.predicate
        if predicate not in CONTROL:
            yield literal
        for place in _goal_places(predicate):
            yield from called_goals(conjuncts(literal.args[place]))


def map_goals(literal: Struct, change: Callable[[Struct], Struct]) -> Struct:
    """`literal` with `change` applied to each of its `called_goals`."""
    args = list(literal.args)
    for place in _goal_places(literal.predicate):
        if isinstance(inner := args[place], Struct):
            args[place] = map_goals(inner, change)
    rebuilt = Struct(literal.name, tuple(args))
    return rebuilt if literal.predicate in CONTROL else change(rebuilt)


def _goal_places(predicate: Predicate) -> Iterable[int]:
    if predicate in CONTROL:
        return range(predicate.arity)
    return (1,) if predicate in GATHERING else ()


def possible_calls(terms: Iterable[Term]) -> Iterator[Predicate]:
    """Every term's own predicate and those of all its parts, since `setof/3` or the like may call any."""
    for term in terms:
        if isinstance(term, Struct):
            yield term.predicate
            if term.name in _CALLING and term.args and isinstance(closure := term.args[0], str | Struct):
                name, arity = (closure, 0) if isinstance(closure, str) else closure.predicate
                yield from (Predicate(name, arity + more) for more in range(len(term.args) + 1))
        if isinstance(term, Struct | tuple):
            yield from possible_calls(term.args if isinstance(term, Struct) else term)


def computed_by(literal: Struct) -> Term | None:
    """The output of `X is ...`, or of a goal that does that if X is unbound and otherwise checks it."""
    match literal:
        case Struct("is", (output, _)) | Struct(";", (Struct("->", (Struct("var", (output,)), _)), _)):
            return output
    return None
