"""The structure and the size of terms."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from ilp.logic.terms import CONS, Predicate, String, Struct, Term, cons

BUNDLE = "$outputs"


def split(term: Term) -> tuple[Predicate | None, Sequence[Term]]:
    """The functor and the arguments; an atomic term has neither."""
    if isinstance(term, Struct):
        return term.predicate, term.args
    if isinstance(term, tuple) and term:
        return Predicate(CONS, 2), (term[0], term[1:])
    return None, ()


def build(functor: Predicate, args: Sequence[Term]) -> Term:
    return cons(*args) if functor == (CONS, 2) else Struct(functor.name, tuple(args))


def bundle(outputs: Sequence[Term]) -> Term:
    """A call's outputs as one term."""
    return outputs[0] if len(outputs) == 1 else Struct(BUNDLE, tuple(outputs))


def arrange(name: str, places: Sequence[int], args: Sequence[Term]) -> Struct:
    """The goal that has each argument at its place."""
    return Struct(name, tuple(args[places.index(place)] for place in range(len(args))))


def kind(term: Term) -> str:
    if isinstance(term, Struct):
        return f"<{term.predicate}>"
    return "<list>" if isinstance(term, tuple) else "<number>" if isinstance(term, int | float) else "<atom>"


def shapes(terms: list[Term]) -> tuple[dict[Predicate, list[list[Term] | None]], list[Term]]:
    """Each functor's arguments (None where they are of the terms' own type), and that type's atomic terms."""
    columns: dict[Predicate, list[list[Term] | None]] = {}
    leaves: list[Term] = []
    while terms:
        by_functor: dict[Predicate, list[Sequence[Term]]] = defaultdict(list)
        for term in terms:
            functor, args = split(term)
            by_functor[functor].append(args) if functor else leaves.append(term)
        own, terms = {*columns, *by_functor}, []
        for functor, rows in by_functor.items():
            found = [list(column) for column in zip(*rows, strict=True)]
            if functor not in columns:
                columns[functor] = [None if _is_own(functor, n, c, own) else [] for n, c in enumerate(found)]
            for known, column in zip(columns[functor], found, strict=True):
                (terms if known is None else known).extend(column)
    return columns, leaves


def _is_own(functor: Predicate, place: int, column: list[Term], own: set[Predicate]) -> bool:
    return place == 1 if functor == (CONS, 2) else any(split(term)[0] in own for term in column)


def extent(term: Term) -> int:
    """A number's magnitude, a list's length, and the sum of both over other terms."""
    if isinstance(term, int):
        return abs(term)
    if isinstance(term, tuple):
        return len(term) + sum(extent(item) for item in term if isinstance(item, tuple))
    if isinstance(term, Struct):
        nested = any(isinstance(arg, Struct) for arg in term.args)
        return 1 + sum(extent(arg) for arg in term.args if not (nested and isinstance(arg, int)))
    return 0


def numbers_in(term: Term) -> Iterator[float]:
    if isinstance(term, int | float):
        yield term
    for part in term if isinstance(term, tuple) else split(term)[1]:
        yield from numbers_in(part)


def is_subsequence(part: Sequence[Term], whole: Sequence[Term]) -> bool:
    rest = iter(whole)
    return all(item in rest for item in part)


def are_texts(values: Sequence[Term | None]) -> bool:
    """Whether they are strings, atoms that are too many to be the names of classes, or lists of either."""
    items = [item for value in values if isinstance(value, tuple) for item in value]
    if {String, str} & set(map(type, items)) or String in map(type, values):
        return True
    return 2 * len({value for value in values if isinstance(value, str)}) > len(values)
