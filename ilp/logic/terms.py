"""Prolog terms as hashable Python values.

An atom is a `str`, an integer an `int`, a float a `Real`, a proper list a `tuple`.
A list with an open tail is built with `cons`.
"""

from __future__ import annotations

import numbers
import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias

from ilp.errors import InputError

CONS = "[|]"


class Real(float):
    """A Prolog float. Unlike Python's, it differs from the integer of the same value."""

    __slots__ = ()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, float) and float(self) == float(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = float.__hash__


class Day(int):
    """A date as the number 20240305, which is printed as `2024_03_05`. Prolog reads the two alike."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Var:
    """A variable. `id` alone tells variables apart."""

    id: int
    name: str = field(default="", compare=False, repr=False)
    """What it is printed as. Without one, it gets a letter."""


@dataclass(frozen=True, slots=True)
class String:
    """A double-quoted SWI-Prolog string."""

    text: str


@dataclass(frozen=True, slots=True)
class Verbatim(String):
    """A constant that Python only passes on, as its Prolog text: a rational, a dict, a very deep term."""


class Predicate(NamedTuple):
    name: str
    arity: int

    def __str__(self) -> str:
        return f"{self.name}/{self.arity}"


_predicate = lru_cache(maxsize=4096)(Predicate)
"""Making a named tuple anew for each goal would take a tenth of a search."""


@dataclass(frozen=True, slots=True)
class Struct:
    """A compound term or a goal. A goal of arity 0 has no `args`."""

    name: str
    args: tuple[Term, ...] = ()

    @property
    def predicate(self) -> Predicate:
        return _predicate(self.name, len(self.args))


Term: TypeAlias = str | int | float | String | Var | Struct | tuple["Term", ...]
Row: TypeAlias = "tuple[Term, ...]"


def cons(head: Term, tail: Term) -> Term:
    """The list `[head|tail]`."""
    return (head, *tail) if isinstance(tail, tuple) else Struct(CONS, (head, tail))


def to_term(value: object) -> Term:
    """The term for a user's Python value."""
    if isinstance(value, str):
        return str(value)
    if isinstance(value, Var | Struct | String):
        return value
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, numbers.Integral):
        return int(value)
    if isinstance(value, numbers.Real):
        return Real(value)
    if isinstance(value, list | tuple):
        return tuple(map(to_term, value))
    raise InputError(f"{value!r} has no Prolog form: use text, numbers and lists of them")


def to_python(term: Term) -> Any:
    """The Python value for a term. A compound stays a `Struct`, and an unbound variable is None."""
    if isinstance(term, tuple):
        return list(map(to_python, term))
    if isinstance(term, String):
        return term.text
    if isinstance(term, float):
        return float(term)
    return None if isinstance(term, Var) else term


def variables(term: Term) -> Iterator[Var]:
    """Each occurrence of a variable, left to right."""
    if isinstance(term, Var):
        yield term
    elif isinstance(term, Struct | tuple):
        for part in term.args if isinstance(term, Struct) else term:
            if isinstance(part, Var):
                yield part
            elif not isinstance(part, str):
                yield from variables(part)


def substitute(term: Term, bindings: Mapping[Var, Term]) -> Term:
    """`term` with its variables replaced, in one pass."""
    if isinstance(term, Var):
        return bindings.get(term, term)
    if isinstance(term, tuple):
        return tuple(substitute(part, bindings) for part in term)
    if isinstance(term, Struct):
        args = tuple(substitute(part, bindings) for part in term.args)
        return cons(*args) if term.name == CONS and len(args) == 2 else Struct(term.name, args)
    return term


def bare(term: Term) -> Term:
    """The same term without what only changes its looks: the names of variables, and the form of dates."""
    match term:
        case Var(number):
            return Var(number)
        case Day():
            return int(term)
        case Struct(name, args):
            return Struct(name, tuple(map(bare, args)))
        case tuple():
            return tuple(map(bare, term))
    return term


def weight(term: Term) -> int:
    """The words of memory that a term takes."""
    if isinstance(term, int):
        return 1 + term.bit_length() // 64
    parts = term.args if isinstance(term, Struct) else term if isinstance(term, tuple) else ()
    return 1 + sum([1 if type(part) in (int, str) else weight(part) for part in parts])


def is_finite(term: object) -> bool:
    """Whether it is a number that a float can hold."""
    return isinstance(term, int | float) and abs(term) <= sys.float_info.max
