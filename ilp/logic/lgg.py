"""Plotkin's least general generalisation, of any number of terms at once."""

from ilp.logic.terms import CONS, Row, Struct, Term, Var, cons


def parts(term: Term) -> Row:
    """A compound term's arguments. A list is `[Head|Tail]`."""
    if isinstance(term, tuple) and term:
        return term[0], term[1:]
    return term.args if isinstance(term, Struct) else ()


def rebuilt(term: Term, args: Row) -> Term:
    """`term` with other parts."""
    if not args:
        return term
    return cons(*args) if _name(term) == CONS else Struct(_name(term), args)


def arguments(terms: Row) -> list[Row]:
    """The terms' parts, place by place, if all have one functor."""
    split = [parts(term) for term in terms]
    functors = {(_name(term), len(args)) for term, args in zip(terms, split, strict=True)}
    return list(zip(*split, strict=True)) if len(functors) == 1 else []


def _name(compound: Term) -> str:
    return compound.name if isinstance(compound, Struct) else CONS


class Generaliser:
    """Gives the same disagreement the same variable, which is what links a clause's literals."""

    def __init__(self) -> None:
        self._variables: dict[Row, Var] = {}

    def variable(self, terms: Row) -> Var:
        return self._variables.setdefault(terms, Var(len(self._variables)))

    def lgg(self, terms: Row, *, constants: bool = True) -> Term:
        """The most specific term that each of `terms` is an instance of.

        Without `constants` it keeps shapes alone: where the terms agree on an atom or a number,
        it still has a variable.
        """
        first = terms[0]
        if (constants or first == ()) and terms.count(first) == len(terms):
            return first
        args = tuple(self.lgg(column, constants=constants) for column in arguments(terms))
        return rebuilt(first, args) if args else self.variable(terms)
