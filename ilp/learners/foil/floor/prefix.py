"""The start of a clause: its head, and the literals that bring new variables, with their bindings."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ilp.learners.foil.floor.literals import Slot
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Var
from ilp.search.calls import Call


@dataclass(frozen=True, eq=False)
class Prefix:
    """Column n holds the values of `Var(n)`, and each row is a binding of the example `owner`."""

    clause: Clause
    cost: float
    slots: tuple[Slot, ...]
    owner: Ids
    columns: Ids
    unused: tuple[range, ...] = ()
    """For each literal whose new variables no later one uses yet, their numbers."""

    def take(self, rows: Mask | NDArray[np.intp]) -> Prefix:
        rows = np.flatnonzero(rows) if rows.dtype == np.bool_ else rows
        return Prefix(
            self.clause, self.cost, self.slots, self.owner[rows], self.columns.take(rows, axis=1), self.unused
        )

    def with_literals(self, *literals: Struct) -> Clause:
        return Clause(self.clause.head, (*self.clause.body, *literals))

    def sample(self, examples: NDArray[np.intp]) -> Prefix:
        """The bindings of these examples alone, which are numbered anew from 0."""
        numbers = np.full(self.owner[-1] + 1, -1, np.int32)
        numbers[examples] = np.arange(len(examples))
        taken = self.take(numbers[self.owner] >= 0)
        return replace(taken, owner=numbers[taken.owner])

    def with_test(self, test: Struct, cost: float, holds: Mask) -> Prefix:
        return replace(self.take(holds), clause=self.with_literals(test), cost=self.cost + cost)

    def keys(self, call: Call, inputs: tuple[int, ...]) -> Ids:
        """For each binding, the values that the call is looked up by."""
        return call.values(self.columns, np.array([inputs], np.int32), call.keyed)

    def extended(
        self, call: Call, inputs: tuple[int, ...], groups: Ids, slots: tuple[Slot, ...], cost: float
    ) -> Prefix:
        """With a literal that calls `inputs`, and whose outputs have these `slots`."""
        rows, values = call.relation.join(groups)
        free = [place for place in range(len(call.mode.types)) if place not in call.keyed]
        if call.aliased:
            first, second = (values[:, free.index(place)] for place in call.aliased)
            rows, values = rows[first == second], values[first == second]
        outputs = values[:, [free.index(place) for place in call.outputs]]
        new = range(len(self.slots), len(self.slots) + len(slots))
        literal = call.literal([Var(n) for n in inputs], [Var(n) for n in new])
        unused = tuple(numbers for numbers in self.unused if not any(n in numbers for n in inputs))
        columns = np.concatenate([self.columns.take(rows, axis=1), outputs.T])
        return Prefix(
            self.with_literals(literal),
            self.cost + cost,
            self.slots + slots,
            self.owner[rows],
            columns,
            (*unused, new),
        )

    @property
    def joins(self) -> int:
        return sum(literal.name != "=" for literal in self.clause.body)

    @cached_property
    def content(self) -> int:
        """Equal for two prefixes whose last literals give the same bindings."""
        return hash((self.slots, self.unused, self.owner.tobytes(), self.columns.tobytes()))
