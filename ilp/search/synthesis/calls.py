"""The background's predicates as operations, one for each way to call them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, cast

from ilp.language.ground_calls import Calls, Facts
from ilp.logic.rows import Ids, distinct_rows
from ilp.logic.terms import Predicate, Row, Term
from ilp.search.problem import Problem
from ilp.search.synthesis.expressions import YES, Expression, Operation, RowSet, Value, Values
from ilp.search.synthesis.operations import Test
from ilp.search.synthesis.writing import ClauseWriter
from ilp.work.meter import Meter

MOST_INPUTS = 3
FRUITLESS_TRIES = 10
"""Tuples of expressions with some sorts that may all give nothing, before those sorts are given up."""
SHORT_LIST = 30
"""Each item beyond so many adds to the work of a call."""
PROBED_ROWS = 3
"""The examples on which new sorts are first tried, since a wrong sort may well loop."""


class Asker:
    """Asks Prolog for one predicate with some places bound, once for each input."""

    def __init__(self, calls: Calls, predicate: Predicate, inputs: tuple[int, ...], meter: Meter) -> None:
        self.predicate, self.inputs, self._calls, self._meter = predicate, inputs, calls, meter
        self.facts: dict[Values, Facts] = {}
        self._tries: dict[tuple[str, ...], int] = {}
        """For each tuple of sorts, the tries that it has left. One that has worked is never given up."""

    def accepts(self, sorts: Sequence[str]) -> bool:
        return self._tries.get(tuple(sorts)) != 0

    def prepare(self, choices: Sequence[Sequence[Expression]]) -> None:
        """Ask for all the choices together. They have the same sorts."""
        sorts = tuple(arg.sort for arg in choices[0])
        tries = self._tries.get(sorts, FRUITLESS_TRIES)
        if tries > 0:
            rows = [row for args in choices[:tries] for row in _complete(args)[:PROBED_ROWS]]
            self.ask(rows)
            found = [self.facts[row] for row in rows]
            is_test = len(self.inputs) == self.predicate.arity
            if rows and all(facts is None for facts in found):
                self._tries[sorts] = 0
                return
            has_worked = any(found) or is_test
            self._tries[sorts] = -1 if has_worked else max(0, tries - len(choices))
        if self._tries[sorts]:
            self.ask([row for args in choices for row in _complete(args)])

    def ask(self, rows: Sequence[Values]) -> None:
        self._meter.python(0, items=len(rows))
        if new := [row for row in dict.fromkeys(rows) if row not in self.facts]:
            symbols = self._calls.task.background.symbols
            known = len(symbols)
            with self._calls.task.background.engine.probing():
                found = self._calls.answers(self.predicate, self.inputs, cast(Sequence[Row], new))
            self.facts.update(zip(new, found, strict=True))
            lengths = (len(value) for row in new for value in row if isinstance(value, tuple))
            further = sum(max(0, length - SHORT_LIST) for length in lengths)
            self._meter.prolog(3 * len(new), terms=len(symbols) - known + further)


@dataclass(frozen=True)
class Call(Operation):
    """The value at one place of the only answer."""

    asker: Asker
    output: int

    @property
    def arity(self) -> int:  # type: ignore[override]
        return len(self.asker.inputs)

    def accepts(self, sorts: Sequence[str]) -> bool:
        return self.asker.accepts(sorts)

    def prepare(self, choices: Sequence[Sequence[Expression]]) -> None:
        self.asker.prepare(choices)

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        self.asker.ask(_complete(args))
        return super().values(args, size)

    def value(self, *args: Any) -> Value:
        facts = self.asker.facts[args]
        if facts is None or len(facts) > 1:
            raise ValueError
        return facts[0][self.output] if facts else None

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        given = dict(zip(self.asker.inputs, map(clause.term, args), strict=True))
        return clause.call(self.asker.predicate, given).args[self.output]


class Check(Call, Test):
    """A call with every place bound."""

    def value(self, *args: Any) -> Value:
        return None if super().value(*args) is None else YES

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        super().write(clause, args)
        return YES


def background_operations(problem: Problem, meter: Meter) -> list[Call]:
    """Each predicate as its modes have it, as a function to its last place, and as a test."""
    language, calls = problem.language, Calls(problem.task, problem.language)
    ways: dict[tuple[Predicate, tuple[int, ...]], None] = {}
    for mode in (*language.modes, *language.unlinked, *language.declared.modes):
        places = tuple(range(len(mode.markers)))
        info = problem.relations.predicates.get(mode.predicate)
        if mode.meaning or not places or (info and info.changes_database):
            continue
        is_table = problem.relations.is_table(mode.predicate)
        if is_table and problem.relations.table(mode.predicate).size == 1:
            continue  # It only names a constant.
        if "?" not in mode.markers:
            patterns = [mode.places("+#")]
        elif is_table:
            table = problem.relations.table(mode.predicate)
            patterns = [
                each for each in (*combinations(places, len(places) - 1), places[:1]) if _is_key(table, each)
            ]
        else:
            patterns = [places[:-1]]
        for inputs in (*patterns, places):
            if 0 < len(inputs) <= MOST_INPUTS:
                ways[mode.predicate, inputs] = None
    operations: list[Call] = []
    for predicate, inputs in ways:
        asker = Asker(calls, predicate, inputs, meter)
        outputs = [place for place in range(predicate.arity) if place not in inputs]
        operations += [Call(asker, place) for place in outputs] or [Check(asker, 0)]
    return operations


def _is_key(table: Ids, places: tuple[int, ...]) -> bool:
    """Whether most values at those places have one row."""
    return bool(places) and 2 * len(distinct_rows(table[:, places])) > len(table)


def _complete(args: Sequence[Expression]) -> list[Values]:
    return [row for row in zip(*[arg.values for arg in args], strict=True) if None not in row]
