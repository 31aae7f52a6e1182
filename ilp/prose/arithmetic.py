"""Arithmetic in words."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ilp.logic.terms import Struct, Term
from ilp.prose.bounds import Bound
from ilp.prose.comparisons import MIRRORED
from ilp.prose.statements import Mention
from ilp.task.calendar import DAY

_SUMS = {"+": "plus", "-": "minus"}
_PRODUCTS = {
    "*": "times",
    "/": "divided by",
    "div": "div",
    "//": "div",
    "mod": "modulo",
    "**": "to the power of",
}
_FUNCTIONS = {
    ("max", 2): "the greater of {} and {}",
    ("min", 2): "the lesser of {} and {}",
    ("abs", 1): "the absolute value of {}",
    ("-", 1): "minus {}",
    ("round", 1): "{} rounded",
    ("sqrt", 1): "the square root of {}",
    ("exp", 1): "e to the power of {}",
}


class Arithmetic:
    """`mention` gives the words for a variable or a constant."""

    def __init__(self, mention: Callable[[Term], Mention]) -> None:
        self._mention = mention

    def value(self, term: Term) -> Mention:
        term = unrounded(term)
        if not isinstance(term, Struct):
            return self._mention(term)
        parts = list(map(self.value, term.args))
        closed = [f"({each.as_object})" if each.needs_brackets else each.as_object for each in parts]
        if len(parts) == 2 and term.name == "/" and parts[0].mean and parts[1].counted:
            return parts[0].mean
        if len(parts) == 2 and term.name == "-" and parts[0].is_time and parts[1].is_time:
            later, earlier = (each.moment or each.text for each in parts)
            return Mention(
                f"the {'time' if parts[0].scale == 'time' else 'number of days'} from {earlier} to {later}"
            )
        if len(parts) == 2 and term.name in _SUMS:
            return Mention(f"{parts[0].as_object} {_SUMS[term.name]} {closed[1]}", needs_brackets=True)
        if len(parts) == 2 and term.name in _PRODUCTS:
            is_nested = isinstance(unrounded(term.args[1]), Struct) and not parts[1].needs_brackets
            return Mention(
                f"{closed[0]} {_PRODUCTS[term.name]} {f'({closed[1]})' if is_nested else closed[1]}"
            )
        if term.predicate in _FUNCTIONS:
            return Mention(_FUNCTIONS[term.predicate].format(*closed), needs_brackets=term.name == "round")
        return self._mention(term)

    def bound(self, operator: str, left: Term, right: Term) -> Bound:
        """A comparison. Times are measured against each other, and a quotient is a share of its divisor."""
        left, right = unrounded(left), unrounded(right)
        if not isinstance(right, int | float):
            one, other = self.value(left), self.value(right)
            if one.is_time and other.is_time and operator in ("<", "=<"):
                return Bound(one, MIRRORED[operator], 0, other, "earlier")
            return Bound(one, operator, other)
        match left:
            case Struct("round", (Struct("*", (Struct("-") as days, int(factor))),)) if factor == DAY:
                return self.bound(operator, days, right / DAY)
            case Struct("-", (first, second)) if self.value(first).is_time and self.value(second).is_time:
                return Bound(self.value(second), operator, right, self.value(first), "earlier")
            case Struct("/", (first, second)) if (
                not isinstance(second, int | float) and not self.value(first).mean
            ):
                return Bound(self.value(first), operator, right, self.value(second), "share")
        return Bound(self.value(left), operator, right)


def unrounded(term: Term) -> Term:
    """The term without the rounding that only keeps a sum from depending on the order of its rows."""
    match term:
        case Struct("/", (Struct("round", (Struct("*", (total, scale)),)), divisor)):
            match divisor:
                case _ if divisor == scale:
                    return total
                case Struct("*", (factor, count)) if factor == scale:
                    return Struct("/", (total, count))
    return term


def divisors(term: Term) -> Iterator[Term]:
    """All that the term divides by."""
    if isinstance(term := unrounded(term), Struct):
        if term.predicate == ("/", 2):
            yield term.args[1]
        for arg in term.args:
            yield from divisors(arg)
