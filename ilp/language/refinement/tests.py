"""Scores the literals that only test a frame's columns, cheapest first within a budget."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.language.calls import Call
from ilp.language.prices import EQUALITY
from ilp.language.refinement.frame import MOST_CELLS, WORD_BITS, Frame
from ilp.language.refinement.lookups import Lookups
from ilp.language.refinement.reach import ROOT, Reach
from ilp.language.refinement.table_tests import ConstantTests, TableTests, Test, equality
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.language.thresholds import cuts, threshold
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Struct, Var
from ilp.relations.arithmetic import COMPARE
from ilp.relations.bits import Bits
from ilp.relations.kernel import KeyIndex, look_up_tests, project
from ilp.relations.sources import NULL
from ilp.relations.window import spread
from ilp.work.meter import CELL, ROW, STEP, WORD

SCREENING = 16
"""The positives on which long computations are first tried."""
OVERHEAD_ROWS = 16
"""What it costs to begin on a tuple of columns, in rows."""
FEWEST_TUPLES = 48
"""Of columns that a kind of test gets, however small the budget."""
FEWEST_CUTS = 6
"""For one variable, however many bindings it has."""
MOST_UNEXPECTED = 6
"""Constants that are tried against the guess, for each sign."""
LEAST_SCREENED = 4
"""Those of them that a test must hold of."""
MOST_WORDS = 1 << 23
"""In the covers of one kind of test. A table with many constants would otherwise fill the memory."""
THRESHOLD_CELLS = 40_000
"""Bindings times thresholds, for one variable. With more, only some cuts are tried."""


class Batch(NamedTuple):
    """Tests, each on one tuple of columns, with the examples where some row passes and where all do."""

    some: Bits
    every: Bits
    tuples: Ids
    costs: NDArray[np.float64]
    negatable: Mask
    test: Callable[[int], Test]
    recursive: bool = False


Runner = Callable[[Frame, Ids, NDArray[np.float64]], Iterator[Batch]]
"""Runs one kind of test on tuples of columns, given what each tuple costs."""


TestTables = dict[tuple[Vocabulary, tuple[str, ...], bool], TableTests]
"""By vocabulary, the types of the inputs, and whether they are rich."""


class _Kind(NamedTuple):
    types: tuple[str, ...]
    work: float
    """For one row of one tuple."""
    run: Runner
    tests: int = 1
    """On one tuple, at most."""


class FrameTester:
    def __init__(
        self,
        lookups: Lookups,
        tables: TestTables,
        reach: Reach,
    ) -> None:
        self._lookups, self._tables, self._reach = lookups, tables, reach
        self._vocabulary, self._meter = lookups.vocabulary, lookups.meter
        self._language, self._relations = self._vocabulary.language, self._vocabulary.relations
        self._named: dict[str, ConstantTests] = {}
        self._guards: dict[str, bool] = {}

    def batches(self, frame: Frame, budget: float, rich: bool) -> Iterator[Batch]:
        for kind, tuples, extras in self._plan(frame, budget, rich):
            yield from kind.run(frame, tuples, extras)

    def screened(self, frame: Frame, budget: float) -> Iterator[Batch]:
        """The tests that hold of several among a few positives, so that far more can be tried."""
        few = frame.take(spread(frame.positives, SCREENING))
        few.first_new = frame.first_new
        for kind, tuples, extras in self._plan(few, budget, rich=False):
            index = KeyIndex(tuples.shape[1])
            for batch in kind.run(few, tuples, extras):
                index.add(batch.tuples[np.bitwise_count(batch.some).sum(axis=1) >= LEAST_SCREENED])
            passed = np.flatnonzero(index.find(tuples) >= 0)[: int(budget / (kind.work * len(frame.owner)))]
            self._meter.spend(STEP + kind.work * len(frame.owner) * len(passed))
            if len(passed):
                yield from kind.run(frame, tuples[passed], extras[passed])

    def _plan(
        self, frame: Frame, budget: float, rich: bool
    ) -> Iterator[tuple[_Kind, Ids, NDArray[np.float64]]]:
        """Tests on the frame's own variables are all tried, and those that bring determinate literals
        while `budget` lasts. Only a `rich` call tries every combination of constants."""
        rows = len(frame.owner) + OVERHEAD_ROWS
        most = 1 << int(min(max(budget / CELL, FEWEST_TUPLES * rows), MOST_CELLS) // rows).bit_length()
        plans, work_by_extra = [], np.zeros(WORD_BITS + 1)
        for kind in self._kinds(frame, rich):
            tuples, extras, by_extra = frame.tuples(kind.types, most)
            self._lookups.is_complete &= frame.ways(kind.types) <= most
            plans.append((kind, tuples, extras, by_extra))
            self._meter.arrays(steps=0, rows=len(tuples))
            work_by_extra += kind.work * rows * by_extra
        free = 1 if frame.first_new else 2
        before = np.cumsum(work_by_extra) - work_by_extra
        shares = np.clip((budget - before) / np.maximum(work_by_extra, 1), 0, 1)
        shares[:free] = 1
        for kind, tuples, extras, by_extra in plans:
            is_whole = self._reach.tests_each_column and len(kind.types) == 1 and not frame.first_new
            size = len(tuples) if is_whole else int(np.ceil(by_extra @ shares))
            if size > (room := max(1, MOST_WORDS // (kind.tests * frame.words))):
                size, self._lookups.is_complete = room, False
            kept = slice(size) if frame.linked is None else np.flatnonzero(frame.linking(tuples[:size]))
            if len(chosen := tuples[kept]) and not self._meter.over:
                self._meter.spend(STEP + kind.work * rows * len(chosen))
                yield kind, chosen, extras[kept]

    def _kinds(self, frame: Frame, rich: bool) -> Iterator[_Kind]:
        for types in self._vocabulary.table_tests:
            if frame.has_new(types):
                if (key := (self._vocabulary, types, rich)) not in self._tables:
                    self._tables[key] = TableTests(*key)
                table = self._tables[key]
                if len(table.costs):
                    yield _Kind(
                        types,
                        WORD * (2 + len(types) + 2 * table.holds.shape[1]),
                        partial(self._looked_up, table),
                        len(table.costs),
                    )
        for family in self._vocabulary.probe_families:
            if frame.has_new((call := family[0]).input_types):
                dear = call.by_prolog and not call.checked and len(call.inputs) > 1
                yield _Kind(
                    call.input_types,
                    2 * (ROW if dear else CELL) * len(family),
                    partial(self._probes, family),
                )
        for kind in frame.new_types():
            yield _Kind((kind, kind), WORD, self._equalities)
            if kind in self._language.constants:
                yield _Kind((kind,), CELL, partial(self._constants, kind))
            elif self._vocabulary.may_name(kind):
                yield _Kind((kind,), ROW, partial(self._commonest_constants, kind))
            if self._vocabulary.may_compare(kind):
                yield _Kind((kind, kind), CELL, partial(self._comparisons, kind))
            if self._vocabulary.takes_threshold(kind):
                yield _Kind(
                    (kind,),
                    ROW,
                    partial(self._thresholds, kind, THRESHOLD_CELLS * (ROOT if rich else 1)),
                )

    def _looked_up(
        self, table: TableTests | ConstantTests, frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        which, some, every = look_up_tests(
            table.index, table.holds, frame.columns, tuples, frame.owner, frame.words
        )
        chosen, tests = which.T
        costs, negatable = extras[chosen] + table.costs[tests], table.negatable[tests]
        yield Batch(
            some, every, tuples.take(chosen, axis=0), costs, negatable, lambda row: table.test(tests[row])
        )

    def _probes(
        self, family: list[Call], frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        if len(family) > 1:  # One request to Prolog serves them all.
            self._lookups.look_up(
                family[0], np.concatenate([c.values(frame.columns, tuples, c.keyed) for c in family])
            )
        return (self._probe(call, frame, tuples, extras) for call in family if not self._meter.over)

    def _probe(self, call: Call, frame: Frame, tuples: Ids, extras: NDArray[np.float64]) -> Batch:
        usable, groups = self._lookups.groups(call, frame, tuples)
        tuples = tuples[usable]
        if call.checked:
            truth = call.relation.contains(groups.ravel(), call.values(frame.columns, tuples, call.checked))
        else:
            truth = call.relation.counts.take(groups) > 0
        negatable = not call.recursive and call.mode.predicate not in self._language.partial
        return self._batch(
            frame,
            truth.reshape(groups.shape),
            tuples,
            extras[usable] + self._vocabulary.cost(call),
            negatable,
            call,
        )

    def _equalities(self, frame: Frame, tuples: Ids, extras: NDArray[np.float64]) -> Iterator[Batch]:
        once = tuples[:, 0] < tuples[:, 1]
        if once.any():
            left, right = frame.columns[tuples[once].T]
            equal = (left == right) & (left != NULL)
            yield self._batch(frame, equal, tuples[once], extras[once] + EQUALITY, True, equality)

    def _comparisons(
        self, kind: str, frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        apart = tuples[:, 0] != tuples[:, 1]
        if apart.any():
            used, places = np.unique(tuples[apart], return_inverse=True)
            numbers = self._relations.numbers(frame.columns[used])
            guard = self._needs_guard(kind, frame.columns[used], numbers)
            left, right = numbers[places.reshape(-1, 2).T]
            for name in ("<", "=<"):
                truth, test = COMPARE[name](left, right), partial(_compare, name, guard)
                yield self._batch(
                    frame,
                    truth,
                    tuples[apart],
                    extras[apart] + 1 + self._vocabulary.prices.comparison(kind),
                    False,
                    test,
                )

    def _constants(
        self, kind: str, frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        if kind not in self._named:
            self._named[kind] = ConstantTests(self._vocabulary, kind, frame.columns[tuples[:, 0]].ravel())
        yield from self._looked_up(self._named[kind], frame, tuples, extras)

    def _commonest_constants(
        self, kind: str, frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        """Tests of the values that many examples of a sign share, for a type that seemed to take none."""
        terms, price = self._relations.symbols.terms, self._vocabulary.prices.constant(kind)
        for place, extra in zip(tuples[:, 0].tolist(), extras.tolist(), strict=True):
            column = frame.columns[place]
            values = np.union1d(*map(_repeated, np.split(column, [frame.positive_rows])))
            self._meter.arrays(steps=2)
            if len(values):
                covers = project(column == values[:, None], frame.owner, frame.words)
                columns, costs = (
                    np.full((len(values), 1), place, np.int32),
                    np.full(len(values), extra + price),
                )
                tests = [partial(equality, right=terms[value]) for value in values.tolist()]
                yield Batch(*covers, columns, costs, np.ones(len(values), np.bool_), tests.__getitem__)

    def _thresholds(
        self, kind: str, cells: int, frame: Frame, tuples: Ids, extras: NDArray[np.float64]
    ) -> Iterator[Batch]:
        for place, extra in zip(tuples[:, 0].tolist(), extras.tolist(), strict=True):
            numbers = self._relations.numbers(frame.columns[place])
            gaps = cuts(numbers, max(FEWEST_CUTS, cells // len(numbers)))
            self._meter.arrays(words=2 * len(gaps) * len(numbers))
            below = _at_most(numbers, gaps[:, 0], frame)
            above = _at_most(-numbers, -gaps[::-1, 1], frame)[:, ::-1]
            some, every = np.concatenate([below, above], axis=1)
            test = partial(_threshold, gaps, self._needs_guard(kind, frame.columns[place], numbers))
            columns, costs = (
                np.full((len(some), 1), place, np.int32),
                np.full(len(some), extra + 1 + self._vocabulary.prices.threshold(kind)),
            )
            yield Batch(some, every, columns, costs, np.zeros(len(some), np.bool_), test)

    def _needs_guard(self, kind: str, values: Ids, numbers: NDArray[np.float64]) -> bool:
        """Comparing what is not a number, such as an unknown, would throw."""
        if kind not in self._guards:
            known = self._language.values.get(kind, values[:0])
            self._guards[kind] = bool(np.isnan(self._relations.numbers(known)).any())
        return self._guards[kind] or bool((np.isnan(numbers) & (values != NULL)).any())

    def _batch(
        self, frame: Frame, truth: Mask, tuples: Ids, costs: NDArray[np.float64], negatable: bool, test: Test
    ) -> Batch:
        covers, recursive = (
            project(truth, frame.owner, frame.words),
            isinstance(test, Call) and test.recursive,
        )
        return Batch(*covers, tuples, costs, np.full(len(tuples), negatable), lambda _: test, recursive)


def _repeated(column: Ids) -> Ids:
    """The few commonest values. To name one that occurs once would only memorise an example."""
    values, counts = np.unique(column[column != NULL], return_counts=True)
    commonest = np.argsort(-counts, kind="stable")[:MOST_UNEXPECTED]
    return values[commonest[counts[commonest] > 1]]


def _compare(name: str, guard: bool, left: Var, right: Var | float) -> tuple[Struct, ...]:
    guards = [Struct("number", (side,)) for side in (left, right) if guard and isinstance(side, Var)]
    return (*guards, Struct(name, (left, right)))


def _threshold(gaps: NDArray[np.float64], guard: bool, number: int) -> Test:
    above, gap = divmod(number, len(gaps))
    return partial(_compare, ">" if above else "=<", guard, right=threshold(*gaps[gap]))


def _at_most(numbers: Floats, limits: Floats, frame: Frame) -> Bits:
    """As `project`, for the tests that a row's number is at most each of some ascending limits."""
    starts = np.flatnonzero(np.diff(frame.owner, prepend=-1))
    examples = frame.owner[starts].astype(np.uint64)
    covers = np.zeros((2, len(limits) + 1, frame.words), np.uint64)
    for own, extreme in zip(covers, (np.fmin, np.maximum), strict=True):
        first_passed = limits.searchsorted(extreme.reduceat(numbers, starts))
        np.add.at(
            own.ravel(), first_passed * frame.words + (examples >> 6).astype(np.intp), 1 << (examples & 63)
        )
    return np.bitwise_or.accumulate(covers[:, :-1], axis=1)
