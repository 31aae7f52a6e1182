"""Theta-subsumption (Plotkin 1970): one clause is more general than another if it maps into it."""

from collections.abc import Iterator, Mapping, Sequence

from ilp.logic.builtins import EQUALITIES, INEQUALITIES
from ilp.logic.clauses import Clause
from ilp.logic.goals import is_negation
from ilp.logic.terms import CONS, Struct, Term, Var, variables

Bindings = Mapping[Var, Term]
_SYMMETRIC = EQUALITIES | INEQUALITIES


def match(pattern: Term, term: Term, bindings: Bindings) -> Bindings | None:
    """`bindings` extended so that `pattern` becomes `term`, whose own variables count as constants."""
    found = dict(bindings)
    pending = [(pattern, term)]
    while pending:
        pattern, term = pending.pop()
        if isinstance(pattern, Var):
            if found.setdefault(pattern, term) != term:
                return None
        elif isinstance(pattern, Struct | tuple):
            if (pairs := _parts(pattern, term)) is None:
                return None
            pending += pairs
        elif pattern != term:
            return None
    return found


def subsumes(general: Clause, specific: Clause) -> bool:
    """Whether a substitution maps the head onto the head and the body into the body.

    A variable that occurs only inside a negation is local to it, and maps only to another such.
    """
    return next(_embeddings(general, specific), None) is not None


def is_variant(one: Clause, other: Clause) -> bool:
    """Equal but for the names of variables and the order of the body."""
    return any(
        all(isinstance(term, Var) for term in found.values())
        and len(set(found.values())) == len(found)
        and _literals(one.substitute(found)) == _literals(other)
        for found in _embeddings(one, other)
    )


def _parts(pattern: Struct | tuple[Term, ...], term: Term) -> list[tuple[Term, Term]] | None:
    if isinstance(pattern, tuple):
        same_length = isinstance(term, tuple) and len(term) == len(pattern)
        return list(zip(pattern, term, strict=True)) if same_length and isinstance(term, tuple) else None
    if isinstance(term, tuple) and term:
        term = Struct(CONS, (term[0], term[1:]))
    if isinstance(term, Struct) and term.predicate == pattern.predicate:
        return list(zip(pattern.args, term.args, strict=True))
    return None


def _embeddings(general: Clause, specific: Clause) -> Iterator[Bindings]:
    if (start := match(general.head, specific.head, {})) is None:
        return
    own, others = _locals(general), _locals(specific)
    for found in _extend(general.body, _literals(specific), start):
        if all(_keeps_locals(goal, found, own, others) for goal in general.body if is_negation(goal)):
            yield found


def _extend(goals: Sequence[Struct], targets: set[Struct], bindings: Bindings) -> Iterator[Bindings]:
    if not goals:
        yield bindings
        return
    options = [[b for t in targets if (b := match(goal, t, bindings)) is not None] for goal in goals]
    tightest = min(range(len(goals)), key=lambda index: len(options[index]))
    for extended in options[tightest]:
        yield from _extend([*goals[:tightest], *goals[tightest + 1 :]], targets, extended)


def _literals(clause: Clause) -> set[Struct]:
    mirrored = (Struct(goal.name, goal.args[::-1]) for goal in clause.body if goal.predicate in _SYMMETRIC)
    return {*clause.body, *mirrored}


def _locals(clause: Clause) -> set[Var]:
    outside = variables((clause.head, *(goal for goal in clause.body if not is_negation(goal))))
    return set(clause.variables) - set(outside)


def _keeps_locals(goal: Struct, found: Bindings, own: set[Var], others: set[Var]) -> bool:
    images = [found[variable] for variable in set(variables(goal)) & own]
    return len(set(images)) == len(images) and all(image in others for image in images)
