"""What Prolog has built in for atoms and strings. They are taken apart as lists of characters."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ilp.logic.terms import String, Struct, Term
from ilp.search.synthesis.expressions import ATOM, LIST, NUMERIC, STRING, YES, Expression, Operation, Value
from ilp.search.synthesis.operations import UNASKED, Test
from ilp.search.synthesis.writing import ClauseWriter

CHARACTERS = f"{LIST} {ATOM}"


@dataclass(frozen=True)
class Conversion(Operation):
    name: str
    takes: str
    function: Callable[[Any], Value]
    is_backwards: bool = False
    """Whether the result is the predicate's first argument."""
    cost = UNASKED

    def accepts(self, sorts: Sequence[str]) -> bool:
        return sorts[0] == self.takes

    def value(self, *args: Any) -> Value:
        try:
            return self.function(*args)
        except AttributeError as error:
            raise TypeError from error

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        given, result = clause.term(args[0]), clause.fresh()
        clause.goals.append(Struct(self.name, (result, given) if self.is_backwards else (given, result)))
        return result


@dataclass(frozen=True)
class CharacterType(Test):
    name: str
    holds: Callable[[str], bool]
    cost = UNASKED

    def accepts(self, sorts: Sequence[str]) -> bool:
        return sorts[0] == ATOM

    def value(self, *args: Any) -> Value:
        return YES if self.holds(_joined(args)) else None

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        clause.goals.append(Struct("char_type", (clause.term(args[0]), self.name)))
        return YES


def _joined(characters: Sequence[str]) -> str:
    if not isinstance(characters, tuple) or set(map(len, characters)) - {1}:
        raise TypeError
    return "".join(characters)


def _number(characters: Sequence[str]) -> int:
    if not (digits := _joined(characters)).isdecimal():
        raise ValueError
    return int(digits)


NUMERALS = (
    Conversion("number_chars", NUMERIC, lambda number: tuple(int.__repr__(number))),
    Conversion("number_chars", CHARACTERS, _number, is_backwards=True),
)
SPELLINGS = (
    (
        Conversion("atom_chars", ATOM, lambda atom: tuple(str.__str__(atom))),
        Conversion("atom_chars", CHARACTERS, _joined, is_backwards=True),
    ),
    (
        Conversion("string_chars", STRING, lambda string: tuple(string.text)),
        Conversion("string_chars", CHARACTERS, lambda each: String(_joined(each)), is_backwards=True),
    ),
    NUMERALS,
)
"""Each way from a value to its characters, with the way back."""
RECASINGS = (
    Conversion("upcase_atom", ATOM, str.upper),
    Conversion("downcase_atom", ATOM, str.lower),
)
CHARACTER_TYPES = (
    CharacterType("alpha", str.isalpha),
    CharacterType("digit", str.isdecimal),
    CharacterType("upper", str.isupper),
    CharacterType("lower", str.islower),
    CharacterType("alnum", str.isalnum),
)
