"""The operations of one task, which all its banks share."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain

from ilp.logic.terms import Predicate
from ilp.search.problem import Problem
from ilp.search.shapes import are_texts
from ilp.search.synthesis.calls import Call, Check, background_operations
from ilp.search.synthesis.expressions import NUMERIC, Expression, Lambda, Operation
from ilp.search.synthesis.loops import EACH, PLACE, SELECTIONS, Loop
from ilp.search.synthesis.operations import (
    ARITHMETIC_STEPS,
    EQUAL,
    GREATER,
    IN_FRONT,
    LESS,
    NOT,
    PLUS,
    TIMES,
    Item,
)
from ilp.search.synthesis.schemes import SCHEMES
from ilp.search.synthesis.texts import CHARACTER_TYPES, RECASINGS, SPELLINGS
from ilp.work.meter import Meter

LONGEST_PATTERN = 10
"""The items that a pattern may skip."""


class Toolbox:
    def __init__(self, problem: Problem, meter: Meter, unused: Collection[Predicate] = ()) -> None:
        self.meter, self.negation = meter, problem.language.negation
        self.has_loops = problem.may_invent and problem.language.recursion
        called = [
            each for each in background_operations(problem, meter) if each.asker.predicate not in unused
        ]
        self.checks: list[Operation] = [each for each in called if isinstance(each, Check)]
        self.calls: list[Operation] = [each for each in called if not isinstance(each, Check)]
        # The spelling of names that tables list says nothing, or gives the answer away.
        self.spellings = SPELLINGS if problem.has_endless_values and problem.has_texts else ()
        if self.spellings:
            self.checks += CHARACTER_TYPES
            self.calls += RECASINGS
        self.keys, self._modes = problem.language.keys, problem.language.modes
        self._loops: dict[str, list[Loop]] = {}

    def functions(self) -> list[Operation]:
        patterns = (
            each
            for skipped in range(LONGEST_PATTERN)
            for each in (Item(skipped), Item(skipped + 1, rest=True))
        )
        schemes, conversions = SCHEMES if self.has_loops else (), chain.from_iterable(self.spellings)
        return [*patterns, IN_FRONT, *self.calls, *schemes, *ARITHMETIC_STEPS, *conversions]

    def spelled(self, text: Expression) -> Iterator[Expression]:
        """Its characters, if it is a text. They are as free as the text."""
        spells = (spell for spell, _ in self.spellings if spell.takes != NUMERIC and are_texts(text.values))
        return (replace(each, cost=text.cost) for each in self.applied(spells, text))

    def loops(self, items: Expression) -> list[Loop]:
        """The loops over items like these whose step is one call or one comparison."""
        if items.sort not in self._loops:
            other = Expression(items.values[::-1])
            steps = [Lambda((items,), each) for each in self.applied([*self.calls, Item(0), *SCHEMES], items)]
            with_other = self.applied([*self.calls, *ARITHMETIC_STEPS], items, other)
            steps += [Lambda((items, other), each) for each in with_other]
            tests = [Lambda((items,), each) for each in self.applied(self.checks, items)]
            comparisons = (each for each in (EQUAL, LESS, GREATER) if each.accepts([items.sort] * 2))
            tests += [Lambda((items, other), each(items, other)) for each in comparisons]
            tests += [Lambda(each.parameters, NOT(each.body)) for each in tests]
            selections = (Loop(pattern, test) for test in tests for pattern in SELECTIONS if self.negation)
            place = Expression(tuple(range(1, len(items.values) + 1)))
            by_place = (Lambda((items, place), each) for each in self.applied((PLUS, TIMES), items, place))
            maps = [*(Loop(EACH, step) for step in steps), *(Loop(EACH, step, (PLACE,)) for step in by_place)]
            self._loops[items.sort] = [*maps, *selections]
        return self._loops[items.sort]

    def attributes(self, key: Expression, kind: str | None) -> Iterator[Expression]:
        """What the calls that take this type give for it."""
        described = {mode.predicate for mode in self._modes if kind in mode.types}
        calls = (each for each in self.calls if isinstance(each, Call) and each.asker.predicate in described)
        return self.applied(calls, key)

    def applied(self, operations: Iterable[Operation], *args: Expression) -> Iterator[Expression]:
        """Each of the operations that has a value on these arguments, and never throws."""
        sorts = [arg.sort for arg in args]
        for operation in operations:
            if operation.arity == len(args) and operation.accepts(sorts):
                operation.prepare([args])
                if operation.accepts(sorts) and (found := operation(*args)).known and not found.stuck:
                    yield found
