"""The recursions on lists that programmers write again and again. Each becomes an invented helper.

A scheme is given twice: in Prolog, where `h` is its name and `g` a further helper, and in Python for speed.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise
from math import prod
from typing import Any

from ilp.logic.terms import Struct, Term
from ilp.search.synthesis.expressions import NUMERIC, Expression, Operation, Value, is_list, item_sort
from ilp.search.synthesis.writing import HELPER, USUAL_HELPER, ClauseWriter

LONGEST_MADE = 200
"""A list that a number asks for."""
ANY_LIST, NUMBERS, LISTS, AN_ITEM, ANYTHING = "any list", "list number", "lists", "an item", "anything"
A_MARK = "a mark"
"""What an argument may be. `AN_ITEM` is of the sort of the first's items, and `A_MARK` of that of theirs."""


@dataclass(frozen=True)
class Scheme(Operation):
    name: str
    meaning: str
    takes: tuple[str, ...]
    function: Callable[..., Value]
    text: str
    cost: int = 3
    is_rare: bool = False

    @property
    def rarity(self) -> float:
        return self.cost + 2 * self.is_rare

    @property
    def arity(self) -> int:  # type: ignore[override]
        return len(self.takes)

    def accepts(self, sorts: Sequence[str]) -> bool:
        return all(_fits(wanted, sort, sorts[0]) for wanted, sort in zip(self.takes, sorts, strict=True))

    def value(self, *args: Any) -> Value:
        if self.takes[0] in (ANY_LIST, NUMBERS, LISTS) and type(args[0]) is not tuple:
            raise TypeError
        return self.function(*args)

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        return self.call(clause, [clause.term(arg) for arg in args])

    def call(self, clause: ClauseWriter, args: Sequence[Term]) -> Term:
        price = USUAL_HELPER if self.cost < Scheme.cost else HELPER
        name = clause.helpers.named(self.name, self.meaning, self.text, price)
        clause.goals.append(Struct(name, (*args, result := clause.fresh())))
        return result


def _fits(wanted: str, sort: str, first: str) -> bool:
    if wanted == ANY_LIST:
        return is_list(sort)
    if wanted == LISTS:
        return is_list(item_sort(sort))
    if wanted == A_MARK:
        return sort == item_sort(item_sort(first))
    return wanted == ANYTHING or sort == (item_sort(first) if wanted == AN_ITEM else wanted)


def _whole(*numbers: Any) -> bool:
    """Whether they are all from 0 up. Anything but whole numbers is refused."""
    if any(type(each) is not int for each in numbers):
        raise TypeError
    return bool(min(numbers, default=0) >= 0)


def _of_whole_numbers(function: Callable[[Any], Value]) -> Callable[[Any], Value]:
    def checked(items: Any) -> Value:
        _whole(*items)
        return function(items)

    return checked


def _made(length: Any) -> bool:
    if _whole(length) and length > LONGEST_MADE:
        raise OverflowError
    return bool(length >= 0)


def _without_first(items: tuple[Term, ...], item: Term) -> Value:
    place = items.index(item) if item in items else len(items)
    return items[:place] + items[place + 1 :]


def _pairs(firsts: tuple[Term, ...], seconds: tuple[Term, ...]) -> Value:
    return tuple([Struct("-", pair) for pair in zip(firsts, seconds, strict=False)])


def _sorted(items: Any) -> Value:
    if {type(item) for item in items} - {int} and {type(item) for item in items} - {str}:
        raise TypeError
    return tuple(sorted(items))


def between(items: tuple[Term, ...], places: list[int]) -> tuple[Term, ...]:
    """The stretches of a list before, between and after the items at those places."""
    return tuple([items[start + 1 : end] for start, end in pairwise([-1, *places, len(items)])])


def _split(items: tuple[Term, ...], mark: Term) -> Value:
    return between(items, [place for place, item in enumerate(items) if item == mark])


def _ordered(keys: Any, items: tuple[Term, ...]) -> Value:
    _whole(*keys)
    return tuple([item for _, item in sorted(zip(keys, items, strict=True), key=operator.itemgetter(0))])


_APPEND = "g([],B,B). g([X|A],B,[X|C]) :- g(A,B,C)."
APPEND = Scheme(
    "joined", "one list and then another", (ANY_LIST, ANY_LIST), operator.add, _APPEND.replace("g(", "h("), 2
)
REVERSE = Scheme(
    "reversed", "a list backwards", (ANY_LIST,), lambda a: a[::-1],
    "h(A,B) :- g(A,[],B). g([],A,A). g([X|A],B,C) :- g(A,[X|B],C).",
)  # fmt: skip
FLATTEN = Scheme(
    "flattened", "the items of each of some lists", (LISTS,), lambda a: sum(a, ()),
    f"h([],[]). h([A|As],C) :- h(As,B), g(A,B,C). {_APPEND}",
)  # fmt: skip
SPLIT = Scheme(
    "split", "the stretches of a list between its marks", (ANY_LIST, AN_ITEM), _split,
    r"h([],_,[[]]). h([M|A],M,[[]|B]) :- h(A,M,B). h([X|A],M,[[X|B]|C]) :- X \== M, h(A,M,[B|C]).",
)  # fmt: skip
JOIN = Scheme(
    "linked", "some lists end to end, with a mark between each two", (LISTS, A_MARK),
    lambda a, x: sum([(x, *each) for each in a], ())[1:],
    f"h([],_,[]). h([A],_,A). h([A,B|Bs],M,D) :- h([B|Bs],M,C), g(A,[M|C],D). {_APPEND}",
)  # fmt: skip
ORDERED = Scheme(
    "ordered", "a list in the order of some keys", (NUMBERS, ANY_LIST), _ordered,
    "h(K,A,B) :- pairs_keys_values(P,K,A), keysort(P,Q), pairs_values(Q,B).",
)  # fmt: skip
NOT_EMPTY = Scheme(
    "not_empty", "those of some lists that have items", (LISTS,), lambda a: tuple(filter(None, a)),
    "h([],[]). h([[]|A],B) :- h(A,B). h([[X|Y]|A],[[X|Y]|B]) :- h(A,B).",
)  # fmt: skip
SCHEMES = (
    REVERSE,
    Scheme(
        "last", "the last item of a list", (ANY_LIST,), lambda a: a[-1] if a else None,
        "h([X],X). h([_|A],X) :- h(A,X).", 2,
    ),
    Scheme(
        "but_last", "a list without its last item", (ANY_LIST,), lambda a: a[:-1] if a else None,
        "h([_],[]). h([X|A],[X|B]) :- h(A,B).",
    ),
    Scheme(
        "length", "the number of a list's items", (ANY_LIST,), len,
        "h([],0). h([_|A],N) :- h(A,M), N is M+1.",
    ),
    Scheme(
        "sum", "the sum of a list", (NUMBERS,), _of_whole_numbers(sum),
        "h([],0). h([X|A],N) :- h(A,M), N is M+X.",
    ),
    Scheme(
        "largest", "the largest item of a list", (NUMBERS,), _of_whole_numbers(partial(max, default=None)),
        "h([X],X). h([X|A],N) :- h(A,M), N is max(X,M).",
    ),
    Scheme(
        "smallest", "the smallest item of a list", (NUMBERS,), _of_whole_numbers(partial(min, default=None)),
        "h([X],X). h([X|A],N) :- h(A,M), N is min(X,M).",
    ),
    Scheme(
        "most", "the largest item of a list, or 0", (NUMBERS,), _of_whole_numbers(lambda a: max((0, *a))),
        "h([],0). h([X|A],N) :- h(A,M), N is max(X,M).", 4,
    ),
    Scheme(
        "product", "the product of a list", (NUMBERS,), _of_whole_numbers(prod),
        "h([],1). h([X|A],N) :- h(A,M), N is M*X.", 4,
    ),
    Scheme(
        "sorted", "a list in ascending order", (ANY_LIST,), _sorted,
        "h([],[]). h([X|A],C) :- h(A,B), g(B,X,C). "
        "g([],X,[X]). g([Y|A],X,[X,Y|A]) :- X @=< Y. g([Y|A],X,[Y|B]) :- X @> Y, g(A,X,B).", 4,
    ),
    Scheme(
        "distinct", "a list without its repeats", (ANY_LIST,), lambda a: tuple(dict.fromkeys(a)),
        r"h([],[]). h([X|A],[X|C]) :- g(A,X,B), h(B,C). "
        r"g([],_,[]). g([X|A],X,B) :- g(A,X,B). g([Y|A],X,[Y|B]) :- Y \== X, g(A,X,B).", 4,
    ),
    FLATTEN,
    Scheme(
        "count", "how often a list has an item", (ANY_LIST, AN_ITEM), lambda a, x: a.count(x),
        r"h([],_,0). h([X|A],X,N) :- h(A,X,M), N is M+1. h([Y|A],X,N) :- X \= Y, h(A,X,N).",
    ),
    Scheme(
        "paired", "the items of two lists, in pairs", (ANY_LIST, ANY_LIST),
        lambda a, b: _pairs(a, b) if len(a) == len(b) else None,
        "h([],[],[]). h([X|A],[Y|B],[X-Y|C]) :- h(A,B,C).", is_rare=True,
    ),
    Scheme(
        "neighbours", "each item of a list, paired with the next", (ANY_LIST,), lambda a: _pairs(a, a[1:]),
        "h([],[]). h([_],[]). h([X,Y|A],[X-Y|B]) :- h([Y|A],B).", 4, is_rare=True,
    ),
    SPLIT,
    JOIN,
    Scheme(
        "runs", "a list's stretches of equal items", (ANY_LIST,),
        lambda a: tuple([tuple(run) for _, run in groupby(a)]),
        "h([],[]). h([X|A],C) :- h(A,B), g(B,X,C). g([],X,[[X]]). g([[X|A]|B],X,[[X,X|A]|B]). "
        r"g([[Y|A]|B],X,[[X],[Y|A]|B]) :- X \= Y.", 4,
    ),
    Scheme(
        "item", "the item at a place of a list, from 1", (ANY_LIST, NUMERIC),
        lambda a, n: a[n - 1] if _whole(n) and 0 < n <= len(a) else None,
        "h([X|_],1,X). h([_|A],N,X) :- N > 1, M is N-1, h(A,M,X).",
    ),
    Scheme(
        "first", "up to so many of a list's first items", (ANY_LIST, NUMERIC),
        lambda a, n: a[:n] if _whole(n) else None,
        "h(_,0,[]). h([],N,[]) :- N > 0. h([X|A],N,[X|B]) :- N > 0, M is N-1, h(A,M,B).",
    ),
    Scheme(
        "after", "what is left of a list after so many items", (ANY_LIST, NUMERIC),
        lambda a, n: a[n:] if _whole(n) else None,
        "h(A,0,A). h([],N,[]) :- N > 0. h([_|A],N,B) :- N > 0, M is N-1, h(A,M,B).",
    ),
    Scheme(
        "less_place", "a list without the item at a place, from 1", (ANY_LIST, NUMERIC),
        lambda a, n: a[: n - 1] + a[n:] if _whole(n) and n else None,
        "h([],N,[]) :- N > 0. h([_|A],1,A). h([X|A],N,[X|B]) :- N > 1, M is N-1, h(A,M,B).", 4,
    ),
    Scheme(
        "less_one", "a list without the first item that is equal to another", (ANY_LIST, AN_ITEM),
        _without_first,
        r"h([],_,[]). h([X|A],X,A). h([Y|A],X,[Y|B]) :- Y \== X, h(A,X,B).", 4,
    ),
    Scheme(
        "place", "the first place of an item in a list, from 1", (ANY_LIST, AN_ITEM),
        lambda a, x: a.index(x) + 1 if x in a else None,
        r"h([X|_],X,1). h([Y|A],X,N) :- Y \== X, h(A,X,M), N is M+1.", 4,
    ),
    Scheme(
        "repeated", "a list of one item, so many times", (ANYTHING, NUMERIC),
        lambda x, n: (x,) * n if _made(n) else None,
        "h(_,0,[]). h(X,N,[X|A]) :- N > 0, M is N-1, h(X,M,A).", 4, is_rare=True,
    ),
    Scheme(
        "range", "the whole numbers from one to another", (NUMERIC, NUMERIC),
        lambda m, n: tuple(range(m, n + 1)) if _made(n - m + 1) else (),
        "h(M,N,[]) :- M > N. h(M,N,[M|A]) :- M =< N, L is M+1, h(L,N,A).", 4,
    ),
)  # fmt: skip
COUNTING = tuple(each for each in SCHEMES if each.takes == (ANY_LIST, NUMERIC))
