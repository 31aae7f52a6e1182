"""The values that features have on examples, and on the rows that those lead to."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache, partial, reduce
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
    Period,
    decimals_summed,
    moment_of,
    operands,
    passing,
    pieces,
)
from ilp.language.features.spans import are_within
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Var, variables
from ilp.relations.arithmetic import reduced, rounded
from ilp.relations.bindings import Bindings, Solver
from ilp.relations.bits import Bits, unpack
from ilp.relations.ranges import Chains, Ranges, Series
from ilp.relations.sources import NULL, Relations
from ilp.task.table import places_among

EXAMPLE = Var(0)
"""In the features of a table's row."""
_RECENT = 8
"""The latest series and pairs of a history, which are kept for the next features."""


class Reached:
    """Some bindings, with what has been worked out on them. A category is its id, and NaN is missing."""

    def __init__(self, solver: Solver, bindings: Bindings, *, remembers: bool = True) -> None:
        """Unless it `remembers`, each value is worked out anew, which saves memory."""
        self.solver, self.bindings, self._remembers = solver, bindings, remembers
        self.flags: dict[Flag, Bits] = {}
        """Those whose rows are known already."""
        self._values: dict[Feature, Floats] = {}
        self._below: dict[Branching, Reached] = {}
        self._histories: dict[Branching, History] = {}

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
            bindings = self.solver.solve(self.bindings.by_row(), rows.goals, needed)
            self._below[rows] = Reached(self.solver, bindings)
        return self._below[rows]

    def history(self, rows: Branching) -> History:
        if rows not in self._histories:
            self._histories[rows] = History(self, rows)
        return self._histories[rows]

    def rows_read(self, aggregate: Aggregate) -> int:
        """About how many rows it takes to work out."""
        if aggregate.rows.timing is None:
            return len(self.below(aggregate.rows))
        history = self.history(aggregate.rows)
        return history.seen.size if reads_example(aggregate) else len(history.rows) // 4

    def forget(self) -> None:
        """Free the rows below."""
        self._below.clear()
        self._histories.clear()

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
        return self.solver.holds(self.bindings, flag.goals)

    def _computed(self, feature: Feature) -> Floats:
        match feature:
            case Lookup(goals, var, domain):
                ids = reduce(self.solver.look_up, goals, self.bindings).values[var]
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

    def taken(self, value: Feature | None, tests: tuple[Condition, ...]) -> tuple[Mask, Floats | None]:
        """Which of these rows have the value and pass the tests, and the values of them all."""
        values = self.values(value) if value else None
        is_taken = np.ones(len(self), np.bool_) if values is None else ~np.isnan(values)
        for test in tests:
            is_taken &= self.passes(test)
        return is_taken, values

    def _aggregated(self, aggregate: Aggregate) -> Floats:
        if computed := operands(aggregate):
            one, operator, other = computed
            left, right = self.values(one), self.values(other)
            return left - right if operator == "-" else left / np.where(right > 0, right, np.nan)
        if aggregate.rows.timing:
            reduction = self.history(aggregate.rows).reduction(aggregate)
        else:
            reduction = _by_owner(self.below(aggregate.rows), aggregate, len(self))
        if aggregate.value is None or aggregate.function in ("min", "max"):
            results = reduction(aggregate.function)
        else:
            units = 10.0 ** decimals_summed(aggregate.value)
            divisors = reduction("count") if aggregate.function == "mean" else 1
            with np.errstate(invalid="ignore"):  # A mean over no rows is missing.
                results = rounded(reduction("sum") * units) / (units * divisors)
        moment = moment_of(aggregate)
        return np.where(np.isnan(self.values(moment)), np.nan, results) if moment else results


class History:
    """The dated rows that some examples lead to. Those of one customer, say, are there once for all."""

    def __init__(self, examples: Reached, rows: Branching) -> None:
        assert rows.timing
        self._examples, self._timing = examples, rows.timing
        solver, bindings, lead = examples.solver, examples.bindings, rows.timing.lead
        source = rows.goals[lead].args[0]
        assert isinstance(source, Var)
        sources = reduce(solver.look_up, rows.goals[:lead], bindings).values[source]
        ticks = rows.timing.ticks[bindings.values[EXAMPLE]]
        # The latest example of each source sees all that the others do.
        latest_first = np.argsort(-ticks, kind="stable")
        _, firsts, groups = np.unique(sources[latest_first], return_index=True, return_inverse=True)
        latest = bindings.take(latest_first[firsts]).by_row()
        found = solver.solve(latest, rows.goals, {EXAMPLE, *variables(rows.goals)})
        first_ticks = rows.timing.first_ticks(found.values)
        chains = Chains(found.owner, [Reached(solver, found).values(rows.timing.time), first_ticks])
        self.rows = Reached(solver, found.take(chains.order))
        first_ticks = first_ticks[chains.order]
        self.seen = chains.ranges(groups[np.argsort(latest_first)]).narrowed(
            lambda owner, row: first_ticks[row] <= ticks[owner], keeps_start=True
        )
        self._ranges: dict[Period | None, Ranges] = {None: self.seen}
        self._series = lru_cache(_RECENT)(lambda value, tests: Series(*self.rows.taken(value, tests)))
        self._pairs = lru_cache(_RECENT)(self._paired)

    def reduction(self, aggregate: Aggregate) -> Callable[[str], Floats]:
        """From a function to its result over each example's rows."""
        if aggregate.period not in self._ranges:
            self._ranges[aggregate.period] = self._within(aggregate)
        ranges = self._ranges[aggregate.period]
        if reads_example(aggregate):
            return _by_owner(self._pairs(ranges), aggregate, ranges.owners)
        return partial(ranges.reduced, series=self._series(aggregate.value, aggregate.tests))

    def _within(self, aggregate: Aggregate) -> Ranges:
        assert aggregate.period
        (kind, span), times = aggregate.period, self.rows.values(self._timing.time)
        if moment := moment_of(aggregate):
            when = self._examples.values(moment)
            return self.seen.narrowed(
                lambda owner, row: times[row] == when[owner], keeps_start=kind == "first"
            )
        now, spans = self._examples.values(self._timing.now), 2 if kind == "previous" else 1
        ranges = self.seen.narrowed(
            lambda owner, row: are_within(now[owner] - times[row], span, spans), keeps_start=False
        )
        if kind == "recent":
            return ranges
        return ranges.narrowed(
            lambda owner, row: ~are_within(now[owner] - times[row], span, 1), keeps_start=True
        )

    def _paired(self, ranges: Ranges) -> Reached:
        owner, rows = ranges.pairs()
        values = self.rows.bindings.take(rows).values | self._examples.bindings.take(owner).values
        return Reached(self._examples.solver, Bindings(owner.astype(np.int32), values))


def reads_example(feature: Feature) -> bool:
    """Whether a feature of a history's row, or what an aggregate takes of one, depends on the example too."""
    inner = (each for each in pieces(feature) if isinstance(each, Lookup | Flag))
    return any(EXAMPLE in variables(each.goals) for each in inner)


def _by_owner(rows: Reached, aggregate: Aggregate, owners: int) -> Callable[[str], Floats]:
    is_taken, values = rows.taken(aggregate.value, aggregate.tests)
    taken = np.flatnonzero(is_taken)
    owner, values = rows.bindings.owner[taken], None if values is None else values[taken]
    return lambda function: reduced(function, owner, None if function == "count" else values, owners)
