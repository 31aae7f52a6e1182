"""The tests that tell some examples from the others, the cheapest for each set."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations, permutations, product
from math import isqrt
from typing import cast

from ilp.language.thresholds import threshold
from ilp.relations.window import spread
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.expressions import Expression, Operation, RowSet
from ilp.search.synthesis.operations import BOTH, EQUAL, GREATER, KNOWN, LESS, NOT, constant

FEWEST, PAIRED, TESTED = 12, 60, 1000
"""The cheapest expressions are compared with each other, and more are tested alone, as the bank grows."""
MOST_CUTS = 12
JOINED = 60
"""The cheapest tests, of which two may be joined."""


def guards_of(bank: Bank) -> list[Expression]:
    """The cheapest first. None throws, and none holds of every example or of none."""
    tools, everything = bank.tools, (1 << bank.size) - 1
    varying = [each for each in bank.expressions if each.inputs and not each.stuck]
    tested = varying[: min(TESTED, max(FEWEST, len(varying) // 3))]
    paired = varying[: min(PAIRED, max(FEWEST, isqrt(len(varying))))]
    tests = [test for each in tested for test in _tests_of(each)]
    tests += _applied(bank, [EQUAL, LESS, *tools.checks], list(permutations(paired, 2)))
    tests += _applied(bank, tools.checks, [(each,) for each in tested])
    constants = [each for each in bank.expressions if not each.inputs]
    tests += _applied(bank, tools.checks, [*product(paired, constants), *product(constants, paired)])
    tools.meter.python(4 * len(tests), items=4 * bank.size * len(tests))
    cheapest = _cheapest(test for test in tests if not test.stuck and test.known not in (0, everything))
    return _cheapest((*cheapest, *map(NOT, cheapest))) if tools.negation else cheapest


def guard_for(guards: Sequence[Expression], rows: RowSet, others: RowSet) -> Expression | None:
    """The cheapest test, or pair of tests, that holds of all the rows and none of the others."""
    found = [next((each for each in guards if each.known & (rows | others) == rows), None)]
    wider = [each for each in guards if each.known & rows == rows][:JOINED]
    found += (
        BOTH(one, other) for one, other in combinations(wider, 2) if not one.known & other.known & others
    )
    # Either of two tests is the denial of both their denials.
    wider = [each for each in guards if each.known & others == others][:JOINED]
    found += (
        NOT(BOTH(one, other)) for one, other in combinations(wider, 2) if not one.known & other.known & rows
    )
    return min(filter(None, found), key=lambda each: each.cost, default=None)


def joined_guards(guards: Sequence[Expression]) -> list[Expression]:
    """The guards, and that both or either of two holds: the cheapest for each set of examples."""
    both = [BOTH(one, other) for one, other in combinations(guards[:JOINED], 2)]
    return _cheapest((*guards, *both, *map(NOT, both)))


def _tests_of(expression: Expression) -> Iterator[Expression]:
    """That it has a value, that this is a common one, and that it is below or above some number."""
    size = len(expression.values)
    yield KNOWN(expression)
    counts = Counter(value for value in expression.values if value is not None)
    for value, count in counts.most_common(MOST_CUTS):
        if count > 1 or (count and value in ((), 0)) or expression.cost <= 1:
            yield EQUAL(expression, constant(value, size))
    if all(type(value) is int for value in counts):
        numbers = sorted(cast(Iterable[int], counts))
        for place in spread(max(0, len(numbers) - 1), MOST_CUTS).tolist():
            yield GREATER(expression, constant(threshold(*numbers[place : place + 2]), size))


def _applied(
    bank: Bank, tests: Sequence[Operation], choices: Sequence[Sequence[Expression]]
) -> Iterator[Expression]:
    by_sorts: dict[tuple[str, ...], list[Sequence[Expression]]] = defaultdict(list)
    for args in choices:
        by_sorts[tuple(arg.sort for arg in args)].append(args)
    for test, (sorts, alike) in product(tests, by_sorts.items()):
        if test.arity == len(sorts) and test.accepts(sorts) and not bank.tools.meter.over:
            test.prepare(alike)
            if test.accepts(sorts):
                yield from (test(*args) for args in alike)


def _cheapest(tests: Iterable[Expression]) -> list[Expression]:
    found: dict[RowSet, Expression] = {}
    for test in sorted(tests, key=lambda each: each.cost):
        found.setdefault(test.known, test)
    return list(found.values())
