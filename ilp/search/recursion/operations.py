"""The kinds of literal: a call that Prolog answers, and equations that take terms apart or build them."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ilp.engine.client import OK
from ilp.language.calls import MOST_FAN_OUT
from ilp.logic.rows import Symbols
from ilp.logic.terms import Predicate, Struct, Term, weight
from ilp.search.recursion.expressions import Budget, Operation, Solutions, Types
from ilp.search.shapes import arrange, build, split
from ilp.task.task import Task

LARGEST_SCANNED = 20_000
"""A table with more facts is not checked for hubs."""
FEWEST_KEYS = 4
"""That can show a table to be a hub."""


class PrologCall(Operation):
    """A predicate that Prolog answers, called with the `bound` places given."""

    def __init__(
        self, task: Task, predicate: Predicate, types: Sequence[Types], bound: tuple[int, ...], budget: Budget
    ) -> None:
        free = tuple(place for place in range(predicate.arity) if place not in bound)
        super().__init__([types[place] for place in bound], [types[place] for place in free], budget)
        self.background, self.predicate, self.bound, self.free = task.background, predicate, bound, free
        self._heavy: set[int] = set()

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        self.budget.prolog(len(inputs))
        rows = np.array(inputs, np.int32).reshape(len(inputs), len(self.bound))
        terms = self.background.symbols.terms
        known = len(terms)
        with self.background.engine.probing():
            answers = self.background.engine.answers(self.predicate, self.bound, rows)
        self.budget.prolog(len(answers.owner), terms=len(terms) - known, requests=0)
        self._heavy.update(n for n in range(known, len(terms)) if weight(terms[n]) > self.budget.heaviest)
        usable = answers.status == OK
        found: list[list[Sequence[int]]] = [[] for _ in inputs]
        for owner, outputs in zip(answers.owner.tolist(), answers.outputs.tolist(), strict=True):
            found[owner].append(outputs)
            if not self._heavy.isdisjoint(outputs):
                usable[owner] = False
        return [rows if ok else None for rows, ok in zip(found, usable.tolist(), strict=True)]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return arrange(self.predicate.name, self.bound + self.free, [*inputs, *outputs])


class Facts(PrologCall):
    """A table of facts. A small one is scanned here, which spares the round trips."""

    is_table = True

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        table = self.background.table(self.predicate)
        if not self.bound or len(table) > LARGEST_SCANNED:
            return super().solve(inputs)
        near = table[np.isin(table[:, self.bound[0]], [row[0] for row in inputs])]
        self.budget.arrays(cells=len(table))
        self.budget.python(items=2 * len(near))
        index: dict[tuple[int, ...], list[Sequence[int]]] = defaultdict(list)
        for given, outputs in zip(near[:, self.bound].tolist(), near[:, self.free].tolist(), strict=True):
            index[tuple(given)].append(outputs)
        if len(index) >= FEWEST_KEYS and len(near) > MOST_FAN_OUT * len(index):
            return [None] * len(inputs)  # An order, say: it can test a pair but leads nowhere in particular.
        return [index.get(row, []) for row in inputs]


class Destructor(Operation):
    """`Whole = functor(Parts...)`, with the whole given."""

    is_pattern = True

    def __init__(
        self, functor: Predicate, whole: Types, parts: Sequence[Types], symbols: Symbols, budget: Budget
    ) -> None:
        super().__init__([whole], parts, budget)
        self.functor, self.symbols = functor, symbols

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        terms = (split(self.symbols.terms[whole]) for (whole,) in inputs)
        return [[list(map(self.symbols.intern, args))] if f == self.functor else [] for f, args in terms]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (inputs[0], build(self.functor, outputs)))


class Constructor(Operation):
    """`Whole = functor(Parts...)`, with the parts given."""

    is_pattern = True

    def __init__(
        self, functor: Predicate, whole: Types, parts: Sequence[Types], symbols: Symbols, budget: Budget
    ) -> None:
        super().__init__(parts, [whole], budget)
        self.functor, self.symbols = functor, symbols

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        return list(map(self._build, inputs))

    def _build(self, parts: tuple[int, ...]) -> Solutions:
        term = build(self.functor, [self.symbols.terms[part] for part in parts])
        size = weight(term)
        self.budget.python(1 if isinstance(term, tuple) else size, items=size / 2)
        return [[self.symbols.intern(term)]] if size <= self.budget.heaviest else None

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (outputs[0], build(self.functor, inputs)))


class Constant(Operation):
    """`Variable = term`."""

    is_pattern = True

    def __init__(self, term: Term, types: Types, symbols: Symbols, budget: Budget) -> None:
        super().__init__([], [types], budget)
        self.term, self.id = term, symbols.intern(term)

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        return [[[self.id]]]

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct("=", (outputs[0], self.term))


class Threshold(Operation):
    """`Variable =< number` or `Variable > number`."""

    def __init__(self, name: str, number: float, types: Types, symbols: Symbols, budget: Budget) -> None:
        super().__init__([types], [], budget)
        self.name, self.number, self.symbols = name, number, symbols

    def solve(self, inputs: list[tuple[int, ...]]) -> list[Solutions]:
        terms = (self.symbols.terms[term_id] for (term_id,) in inputs)
        return [[[]] * self.holds(term) if isinstance(term, int | float) else None for term in terms]

    def holds(self, value: float) -> bool:
        return (value > self.number) == (self.name == ">")

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        return Struct(self.name, (inputs[0], self.number))
