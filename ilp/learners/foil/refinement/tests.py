"""Scores every literal that only tests a frame's columns."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.bits import Bits
from ilp.coverage.kernel import project, tally
from ilp.coverage.relations import NULL
from ilp.learners.foil.description import CONSTANT, EQUALITY
from ilp.learners.foil.refinement.calls import Call
from ilp.learners.foil.refinement.frame import Frame, Tuples
from ilp.learners.foil.refinement.lookups import MOST_CELLS, Lookups
from ilp.learners.foil.refinement.table_tests import MOST_COMBINATIONS, TableTests, may_name
from ilp.learners.foil.refinement.thresholds import cuts, threshold
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Var

Test = Call | Callable[..., tuple[Struct, ...]]
"""A call, or a function from variables to built-in literals."""


@dataclass(frozen=True, slots=True)
class Batch:
    """Tests, each on one tuple of columns, with the examples where some row passes and where all do."""

    some: Bits
    every: Bits
    tuples: Ids
    debts: NDArray[np.uint8]
    cost: NDArray[np.float64] | float
    negatable: Mask | bool
    test: Callable[[int], Test]


class Tester:
    def __init__(self, lookups: Lookups, tables: dict[tuple[str, ...], TableTests]) -> None:
        self._lookups, self._tables = lookups, tables
        self._vocabulary, self._meter, self._words = lookups.vocabulary, lookups.meter, lookups.window.words
        self._language, self._relations = self._vocabulary.language, self._vocabulary.relations

    def batches(self, frame: Frame, cells: int) -> Iterator[Batch]:
        """Each kind of test gets about `cells` lookups, spent on its cheapest tuples."""
        most = max(len(frame.variables), min(cells, MOST_CELLS // 4) // len(frame.owner))
        most = 1 << min(most.bit_length(), 16)  # Few distinct limits keep the cache of tuples warm.
        for types in self._vocabulary.table_tests:
            if frame.has_new(types):
                yield self._table_tests(frame, types, most)
        for call in self._vocabulary.probes:
            if frame.has_new(call.input_types):
                yield self._probe(
                    frame, call, max(len(frame.variables), most // 8 if call.by_prolog else most)
                )
        for kind in frame.new_types():
            yield from self._pairs(frame, kind, most)
            if kind in self._language.constants or kind in self._language.numeric:
                yield from self._values(frame, kind, most)

    def _tuples(self, frame: Frame, types: tuple[str, ...], most: int) -> Tuples:
        tuples, debts = frame.tuples(types, most)
        if frame.linked is None:
            return tuples, debts
        linking = frame.linking(tuples)
        return tuples[linking], debts[linking]

    def _table_tests(self, frame: Frame, types: tuple[str, ...], most: int) -> Batch:
        if types not in self._tables:
            self._tables[types] = TableTests(self._vocabulary, types)
        table = self._tables[types]
        tuples, debts = self._tuples(frame, types, most)
        which, some, every = tally(table.index, table.holds, frame.columns, tuples, frame.owner, self._words)
        self._meter.charge(
            15, len(tuples) * len(frame.owner) * (8 + 4 * table.holds.shape[1]) + 8 * some.size
        )
        chosen, tests = which.T
        costs, negatable = table.costs[tests], table.negatable[tests]
        return Batch(
            some, every, tuples[chosen], debts[chosen], costs, negatable, lambda n: table.call(tests[n])
        )

    def _probe(self, frame: Frame, call: Call, most: int) -> Batch:
        tuples, debts = self._tuples(frame, call.input_types, most)
        usable, groups = self._lookups.groups(call, frame, tuples)
        tuples, debts = tuples[usable], debts[usable]
        if call.checked:
            truth = call.relation.contains(groups.ravel(), call.values(frame.columns, tuples, call.checked))
        else:
            truth = call.relation.counts[groups] > 0
        negatable = not call.recursive and call.mode.predicate not in self._language.partial
        return self._batch(
            frame, truth.reshape(groups.shape), (tuples, debts), call.cost, negatable, lambda _: call
        )

    def _pairs(self, frame: Frame, kind: str, most: int) -> Iterator[Batch]:
        tuples, debts = self._tuples(frame, (kind, kind), 4 * most)
        ordered = tuples[:, 0] < tuples[:, 1]
        tuples, debts = tuples[ordered], debts[ordered]
        if not len(tuples):
            return
        left, right = frame.columns[tuples[:, 0]], frame.columns[tuples[:, 1]]
        equal = (left == right) & (left != NULL)
        yield self._batch(frame, equal, (tuples, debts), EQUALITY, True, lambda _: _equal)
        if kind in self._language.numeric:
            numbers = self._relations.numbers(left), self._relations.numbers(right)
            guard = self._needs_guard(kind, frame.columns[np.unique(tuples)])
            for name, compare in (
                ("<", np.less),
                (">", np.greater),
                ("=<", np.less_equal),
                (">=", np.greater_equal),
            ):
                test = partial(_compare, name, guard)
                yield self._batch(frame, compare(*numbers), (tuples, debts), 1, False, _always(test))

    def _values(self, frame: Frame, kind: str, most: int) -> Iterator[Batch]:
        """Tests of one column against a constant or a threshold."""
        tuples, debts = self._tuples(frame, (kind,), most)
        terms = self._relations.symbols.terms
        for place, debt in zip(tuples, debts, strict=True):
            column = frame.columns[place[0]]
            values, counts = np.unique(column[column != NULL], return_counts=True)
            self._meter.charge(15, 20 * len(column))
            tests: list[Test] = []
            if kind in self._language.constants and len(values) > 1:
                counts = counts * may_name(self._vocabulary, kind, values)
                named = values[
                    np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_COMBINATIONS)]
                ]
                tests = [partial(_equal, right=terms[value]) for value in named.tolist()]
                same = (np.tile(place, (len(named), 1)), np.full(len(named), debt))
                yield self._batch(frame, column == named[:, None], same, CONSTANT, True, tests.__getitem__)
            if kind in self._language.numeric:
                numbers = self._relations.numbers(column)
                gaps = cuts(numbers, max(8, most // max(1, len(tuples) // 4)))
                truth = np.concatenate([numbers <= gaps[:, :1], numbers >= gaps[:, 1:]])
                same = (np.tile(place, (len(truth), 1)), np.full(len(truth), debt))
                test = partial(_threshold, gaps, self._needs_guard(kind, values))
                yield self._batch(frame, truth, same, 1 + CONSTANT, False, test)

    def _needs_guard(self, kind: str, values: Ids) -> bool:
        """Comparing what is not a number, such as an unknown, would throw."""
        known = self._language.values.get(kind, values)
        return any(np.isnan(self._relations.numbers(each[each != NULL])).any() for each in (values, known))

    def _batch(
        self, frame: Frame, truth: Mask, on: Tuples, cost: float, negatable: bool, test: Callable[[int], Test]
    ) -> Batch:
        self._meter.charge(10, 3 * truth.size)
        return Batch(*project(truth, frame.owner, self._words), *on, cost, negatable, test)


def _always(test: Test) -> Callable[[int], Test]:
    return lambda _: test


def _equal(left: Var, right: object) -> tuple[Struct, ...]:
    return (Struct("=", (left, right)),)  # type: ignore[arg-type]


def _compare(name: str, guard: bool, left: Var, right: Var | float) -> tuple[Struct, ...]:
    guards = [Struct("number", (side,)) for side in (left, right) if guard and isinstance(side, Var)]
    return (*guards, Struct(name, (left, right)))


def _threshold(gaps: NDArray[np.float64], guard: bool, number: int) -> Test:
    above, gap = divmod(number, len(gaps))
    return partial(_compare, ">" if above else "=<", guard, right=threshold(*gaps[gap]))
