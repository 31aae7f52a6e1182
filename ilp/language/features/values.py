"""The values that features have on examples, and on the rows that those lead to."""

from __future__ import annotations

from functools import reduce
from math import inf

import numpy as np

from ilp.language.features.kinds import (
    Aggregate,
    Branching,
    Comparison,
    Condition,
    Difference,
    Feature,
    Flag,
    Lookup,
    decimals_summed,
    passing,
)
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Var, variables
from ilp.relations.arithmetic import reduced, rounded
from ilp.relations.bindings import Bindings, Solver
from ilp.relations.bits import Bits, unpack
from ilp.relations.sources import NULL, Relations
from ilp.task.table import places_among


class Reached:
    """Some bindings, with what has been worked out on them. A category is its id, and NaN is missing."""

    def __init__(self, solver: Solver, bindings: Bindings, *, remembers: bool = True) -> None:
        """Unless it `remembers`, each value is worked out anew, which saves memory."""
        self._solver, self.bindings, self._remembers = solver, bindings, remembers
        self.flags: dict[Flag, Bits] = {}
        """Those whose rows are known already."""
        self._values: dict[Feature, Floats] = {}
        self._below: dict[Branching, Reached] = {}

    @classmethod
    def of(cls, relations: Relations, examples: Ids, *, remembers: bool = True) -> Reached:
        columns = {Var(place): column for place, column in enumerate(examples.T)}
        bindings = Bindings(np.arange(len(examples), dtype=np.int32), columns)
        return cls(Solver(relations, most_cells=inf), bindings, remembers=remembers)

    def __len__(self) -> int:
        return len(self.bindings)

    def below(self, rows: Branching) -> Reached:
        """The rows that these lead to, each owned by the one that it comes from."""
        if rows not in self._below:
            needed = {*self.bindings.values, *variables(rows.goals)}
            bindings = self._solver.solve(self.bindings.by_row(), rows.goals, needed)
            self._below[rows] = Reached(self._solver, bindings)
        return self._below[rows]

    def forget(self) -> None:
        """Free the rows below."""
        self._below.clear()

    def values(self, feature: Feature) -> Floats:
        is_one_of_many = isinstance(feature, Flag | Comparison) or (
            isinstance(feature, Aggregate) and feature.tests
        )
        if is_one_of_many or not self._remembers:
            return self._computed(feature)
        if feature not in self._values:
            self._values[feature] = self._computed(feature)
        return self._values[feature]

    def passes(self, test: Condition) -> Mask:
        if isinstance(test.feature, Flag):
            return np.asarray(self._holds(test.feature) == (test.operator == "known"))
        return passing(self.values(test.feature), test.operator, test.value)

    def _holds(self, flag: Flag) -> Mask:
        if flag in self.flags:
            return unpack(self.flags[flag], len(self))
        return self._solver.holds(self.bindings, flag.goals)

    def _computed(self, feature: Feature) -> Floats:
        match feature:
            case Lookup(goals, var, domain):
                ids = reduce(self._solver.look_up, goals, self.bindings).values[var]
                return (
                    np.where(ids == NULL, np.nan, ids) if domain.scale == "category" else domain.numbers(ids)
                )
            case Flag():
                return np.where(self._holds(feature), 1, np.nan)
            case Difference(later, earlier):
                return self.values(later) - self.values(earlier)
            case Comparison():
                return self._compared(feature)
            case Aggregate():
                return self._aggregated(feature)

    def _compared(self, comparison: Comparison) -> Floats:
        left, right = comparison.left, comparison.right
        one, other = self.values(left), self.values(right)
        is_missing = np.isnan(one) | np.isnan(other)
        if comparison.operator == ">":
            return np.where(is_missing, np.nan, one > other)
        assert isinstance(left, Lookup) and isinstance(right, Lookup)
        if left.domain.terms is not right.domain.terms:
            one = places_among(left.domain.terms, right.domain.terms)[
                np.nan_to_num(one, nan=NULL).astype(int)
            ].astype(np.float64)
        return np.where(is_missing, np.nan, one == other)

    def _aggregated(self, aggregate: Aggregate) -> Floats:
        rows, function = self.below(aggregate.rows), aggregate.function
        values = rows.values(aggregate.value) if aggregate.value else None
        is_counted = np.ones(len(rows), np.bool_) if values is None else ~np.isnan(values)
        for test in aggregate.tests:
            is_counted &= rows.passes(test)
        counted = np.flatnonzero(is_counted)
        owner, values = rows.bindings.owner[counted], None if values is None else values[counted]
        if aggregate.value is None or function in ("min", "max"):
            return reduced(function, owner, values, len(self))
        units = 10.0 ** decimals_summed(aggregate.value)
        divisors = reduced("count", owner, None, len(self)) if function == "mean" else 1
        with np.errstate(invalid="ignore"):  # A mean over no rows is missing.
            return rounded(reduced("sum", owner, values, len(self)) * units) / (units * divisors)
