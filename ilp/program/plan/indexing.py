"""A predicate's clauses by their heads' arguments, so that a call of a long table tries only a few."""

from __future__ import annotations

from collections import defaultdict

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct


class ClauseIndex:
    def __init__(self) -> None:
        self._clauses: list[Clause] = []
        self._numbers = defaultdict[tuple[int, object], set[int]](set)
        """By a place and the symbol there."""

    def add(self, clause: Clause) -> None:
        for place, arg in enumerate(clause.head.args):
            self._numbers[place, _symbol(arg)].add(len(self._clauses))
        self._clauses.append(clause)

    def matching(self, goal: Struct) -> list[tuple[int, Clause]]:
        """In order and with their numbers, all but those whose heads plainly do not unify with the goal."""
        choices = [
            (self._numbers[place, symbol], self._numbers[place, None])
            for place, symbol in enumerate(map(_symbol, goal.args))
            if symbol is not None
        ]
        if not choices:
            return list(enumerate(self._clauses))
        same, unknown = min(choices, key=lambda each: len(each[0]) + len(each[1]))
        return [
            (number, self._clauses[number])
            for number in sorted(same | unknown)
            if all(number in same or number in unknown for same, unknown in choices)
        ]


def _symbol(term: object) -> object:
    """An atom itself, a compound term's name and arity, and None for anything else."""
    if isinstance(term, Struct):
        return term.predicate
    return term if isinstance(term, str) else None
