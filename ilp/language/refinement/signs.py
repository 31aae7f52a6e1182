"""Turns the results of tests into refinements, one for each way of placing negations."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ilp.language.prices import NEGATION
from ilp.language.refinement.parts import Part, Refinements, locator
from ilp.language.refinement.tests import Batch
from ilp.language.refinement.variables import Variable
from ilp.language.refinement.writer import Writer
from ilp.logic.goals import has_negation
from ilp.relations.bits import Bits


class Tested(NamedTuple):
    """A part, maybe with a literal that opens new variables, and the tests on its columns."""

    part: Part
    cost: float
    reached: Bits
    variables: Sequence[Variable]
    batches: Sequence[Batch]


def signed(
    tested: Tested, writer: Writer, negate_test: bool, everything: Bits | None
) -> Iterator[Refinements]:
    """Some row passes; some row fails. Given `everything`, also: no row passes; all rows pass."""
    batches = tested.batches
    if not batches:
        return
    some = np.concatenate([batch.some for batch in batches])
    own_costs = np.concatenate([batch.costs for batch in batches])
    locate, columns, start = locator(len(batch.costs) for batch in batches), tested.variables, tested.part
    cost = tested.cost
    recursive = np.repeat([batch.recursive for batch in batches], [len(batch.costs) for batch in batches])
    if any(each.recursive for each in columns):
        made = np.array([each.recursive for each in columns])
        recursive |= np.concatenate([made[batch.tuples].any(axis=1) for batch in batches])
    tests = [(batch.test, batch.tuples) for batch in batches]

    def refinements(
        rows: Iterable[int], covers: Bits, extra: object, inner: bool, outer: bool
    ) -> Refinements:
        numbers = np.asarray(rows)

        def build(number: int) -> Part:
            batch, row = locate(int(numbers[number]))
            test, tuples = tests[batch]
            part = writer.tested(start, test(row), [columns[place] for place in tuples[row]], inner)
            return (writer.negated(part, ()),) if outer else part

        costs = cost + own_costs[numbers] + np.asarray(extra)
        negated = np.full(len(numbers), inner or outer or has_negation(start))
        return Refinements(covers, costs, recursive[numbers], negated, build)

    yield refinements(np.arange(len(some)), some, 0, False, False)
    if not negate_test and everything is None:
        return
    deniable = np.concatenate([batch.negatable for batch in batches])
    sound = np.ones(len(some), np.bool_)
    if not all(each.negatable for each in columns):
        allowed = np.array([each.negatable for each in columns])
        sound = np.concatenate([allowed[batch.tuples].all(axis=1) for batch in batches])
    if everything is not None:
        rows = np.flatnonzero(sound & deniable)
        yield refinements(rows, everything & ~some.take(rows, axis=0), NEGATION, False, True)
    if negate_test:
        rows = np.flatnonzero(sound & deniable)
        fails = tested.reached & ~np.concatenate([batch.every for batch in batches]).take(rows, axis=0)
        extra = NEGATION + (own_costs[rows] < 1)  # A negated equality cannot be folded away.
        yield refinements(rows, fails, extra, True, False)
        if everything is not None:
            yield refinements(rows, everything & ~fails, extra + 2 * NEGATION, True, True)
