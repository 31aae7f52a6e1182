"""How a column's cells are read. It is decided in training, stored with the rules, and kept to ever after."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from ilp.logic.terms import Struct, Term

Holds: TypeAlias = Literal[
    "numbers", "numbers_and_words", "words", "declared_values", "booleans", "digits", "dates", "durations"
]


@dataclass(frozen=True)
class ColumnType:
    holds: Holds
    details: tuple[str, ...] = ()
    """For numbers and digits, the decimal mark and then the one usual in the kind of file that had them.
    For dates, their style. For words, the spellings that others give way to."""

    @property
    def has_order(self) -> bool:
        """Its cells stay text, and each stands for a number too."""
        return self.holds in ("digits", "dates", "durations")

    def reads_like(self, own: ColumnType) -> bool:
        """Whether a column that was given its `own` type is read as this one would read it."""
        if self.holds == own.holds == "words":
            return set(self.details) <= set(own.details)
        return self == own

    def as_term(self) -> Term:
        return Struct(self.holds, (self.details,))

    @classmethod
    def of_term(cls, term: Term) -> ColumnType | None:
        match term:
            case Struct(name, (tuple(details),)):
                kinds: tuple[Holds, ...] = get_args(Holds)
                return next((cls(kind, tuple(map(str, details))) for kind in kinds if kind == name), None)
        return None


NUMBERS = ColumnType("numbers", (".", "."))
