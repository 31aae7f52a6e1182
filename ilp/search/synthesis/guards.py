"""The tests that tell some examples from the others, the cheapest for each set."""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from heapq import nsmallest
from itertools import accumulate, chain, combinations, product, starmap
from typing import Any, NamedTuple, cast

from ilp.language.thresholds import threshold
from ilp.logic.terms import Term
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import ATOM, Expression, Operation, RowSet, Value, rows_where
from ilp.search.synthesis.operations import (
    BOTH,
    EQUAL,
    GREATER,
    KNOWN,
    LESS,
    MOD,
    NOT,
    Fixed,
    constant,
    denied,
)

FEWEST, MOST = 20, 2000
"""The cheapest expressions, which are tested. There are more as the bank grows."""
BATCH = 16
EITHER, PARITY = 2, 4
"""The costs of those tests."""
JOINED = 60
"""The cheapest tests, of which two may be joined."""


class Guard(NamedTuple):
    cost: int
    rows: RowSet
    """Where it holds."""
    test: Callable[[], Expression]
    """Most are never written out."""

    @property
    def denied(self) -> Guard:
        return Guard(self.cost + NOT.cost, ~self.rows, lambda: NOT(self.test()))

    def both(self, other: Guard) -> Guard:
        cost = self.cost + other.cost + BOTH.cost
        return Guard(cost, self.rows & other.rows, lambda: BOTH(self.test(), other.test()))

    def either(self, other: Guard) -> Guard:
        """It is written as the denial of both their denials."""
        cost = self.cost + other.cost + EITHER

        def test() -> Expression:
            return replace(NOT(BOTH(denied(self.test()), denied(other.test()))), cost=cost)

        return Guard(cost, self.rows | other.rows, test)


def guards_of(bank: Bank) -> list[Guard]:
    """The cheapest first. None throws, and none holds of every example or of none."""
    varying = (each for each in bank.expressions if each.inputs and not each.stuck)
    count = min(MOST, FEWEST + len(bank.expressions) // 3)
    tested = nsmallest(count, varying, key=lambda each: each.rarity)
    cuts = (2 + 2 * count // rank for rank in range(1, count + 1))
    guards = list(chain.from_iterable(map(_tests_of, tested, cuts)))
    guards += chain.from_iterable(starmap(_compared, _pairs(tested, tested, FEWEST + count // 4)))
    bank.tools.meter.python(2 * len(guards), items=bank.size * len(tested))
    with bank.tools.meter.share(1 / 3):
        guards += _checked(bank, tested[: FEWEST + count // 4])
    cheapest = _cheapest(guards, bank.size)
    return (
        _cheapest((*cheapest, *(each.denied for each in cheapest)), bank.size)
        if bank.tools.negation
        else cheapest
    )


def guards_for(guards: Sequence[Guard], rows: RowSet, others: RowSet) -> list[Guard]:
    """The tests, and pairs of tests, that hold of all the rows and none of the others. The cheapest first."""
    found = [each for each in guards if each.rows & (rows | others) == rows]
    wider = [each for each in guards if each.rows & rows == rows][:JOINED]
    found += (one.both(other) for one, other in combinations(wider, 2) if not one.rows & other.rows & others)
    narrower = [each for each in guards if not each.rows & others][:JOINED]
    found += (
        one.either(other)
        for one, other in combinations(narrower, 2)
        if (one.rows | other.rows) & rows == rows
    )
    return sorted(found, key=lambda each: each.cost)


def joined_guards(guards: Sequence[Guard], size: int) -> list[Guard]:
    """The guards, and that both or either of two holds: the cheapest for each set of so many examples."""
    pairs = list(combinations(guards[:JOINED], 2))
    return _cheapest((*guards, *starmap(Guard.both, pairs), *starmap(Guard.either, pairs)), size)


def _tests_of(expression: Expression, most_cuts: int) -> Iterator[Guard]:
    """That it has a value, or a common one, or that it is even, odd or above some number."""
    rows: dict[Value, RowSet] = defaultdict(int)
    for number, value in enumerate(expression.values):
        rows[value] |= 1 << number
    rows.pop(None, None)

    def against(test: Operation, term: Term, holds: RowSet) -> Guard:
        cost = test.cost + expression.cost + Fixed(term).cost
        return Guard(cost, holds, lambda: test(expression, constant(term, len(expression.values))))

    yield Guard(expression.cost, expression.known, partial(KNOWN, expression))
    values = sorted(cast(Iterable[Term], rows), key=lambda value: -rows[value].bit_count())
    for value in values[:most_cuts]:
        if rows[value].bit_count() > 1 or value in ((), 0) or expression.cost <= 1:
            yield against(EQUAL, value, rows[value])
    if all([type(value) is int for value in values]):
        numbers = sorted(cast(list[int], values), reverse=True)
        for parity in (0, 1):
            holds = sum([rows[each] for each in numbers if each % 2 == parity])
            yield Guard(expression.cost + PARITY, holds, partial(_has_parity, expression, parity))
        above = list(accumulate(map(rows.__getitem__, numbers), operator.or_))
        step = -(-len(numbers) // most_cuts)
        for place in range(step // 2, len(numbers) - 1, max(1, step)):
            yield against(GREATER, threshold(numbers[place + 1], numbers[place]), above[place])


def _has_parity(number: Expression, parity: int) -> Expression:
    two, wanted = (constant(each, len(number.values)) for each in (2, parity))
    return replace(EQUAL(MOD(number, two), wanted), cost=number.cost + PARITY)


def _compared(one: Expression, other: Expression) -> Iterator[Guard]:
    known, cost = one.known & other.known, one.cost + other.cost
    # A text in the place of a character would make `atom_chars/2` throw.
    if EQUAL.accepts((one.sort, other.sort)) and _has_long_atoms(one) == _has_long_atoms(other):
        equal = rows_where(map(operator.eq, one.values, other.values)) & known
        yield Guard(EQUAL.cost + cost, equal, partial(EQUAL, one, other))
    if (left := _numbers(one)) and (right := _numbers(other)):
        less = rows_where(map(operator.lt, left, right)) & known
        yield Guard(LESS.cost + cost, less, partial(LESS, one, other))


def _has_long_atoms(expression: Expression) -> bool:
    return expression.sort == ATOM and any(
        [isinstance(each, str) and len(each) > 1 for each in expression.values]
    )


def _numbers(expression: Expression) -> list[Any] | None:
    """Its values, with 0 where it has none; or None unless they are all numbers."""
    numbers = [0 if value is None else value for value in expression.values]
    return numbers if all([isinstance(each, int | float) for each in numbers]) else None


def _checked(bank: Bank, tested: Sequence[Expression]) -> Iterator[Guard]:
    """The background's tests and those on characters, for as long as the work lasts. Prolog is slow."""
    constants = [each for each in bank.expressions if not each.inputs]
    with_constants = list(_pairs(tested, constants, len(tested) // 2))
    choices = [*zip(tested), *_pairs(tested, tested, len(tested)), *with_constants]
    choices += (pair[::-1] for pair in with_constants)
    choices.sort(key=lambda args: sum([arg.rarity + 2 for arg in args]))
    for start in range(0, len(choices), BATCH):
        by_sorts: dict[tuple[str, ...], list[Sequence[Expression]]] = defaultdict(list)
        for args in choices[start : start + BATCH]:
            by_sorts[tuple(arg.sort for arg in args)].append(args)
        for check, (sorts, alike) in product(bank.tools.checks, by_sorts.items()):
            if check.arity == len(sorts) and check.accepts(sorts):
                check.prepare(alike)
                tests = [check(*args) for args in alike if check.accepts(sorts)]
                bank.tools.meter.python(4 * len(tests), items=bank.size * len(tests))
                yield from (
                    Guard(each.cost, each.known, partial(check, *each.args))
                    for each in tests
                    if not each.stuck
                )
        if bank.tools.meter.over:
            return


def _pairs(
    firsts: Sequence[Expression], seconds: Sequence[Expression], most: int
) -> Iterator[tuple[Expression, Expression]]:
    """Those whose ranks have a product of at most so much."""
    for rank, one in enumerate(firsts, 1):
        yield from ((one, other) for other in seconds[: most // rank] if other is not one)


def _cheapest(guards: Iterable[Guard], size: int) -> list[Guard]:
    everything, found = (1 << size) - 1, dict[RowSet, Guard]()
    for guard in sorted(guards, key=operator.itemgetter(0)):
        if (rows := guard.rows & everything) not in found and rows not in (0, everything):
            found[rows] = Guard(guard.cost, rows, guard.test)
    return list(found.values())
