"""Expressions over some inputs, with one kept for each row of values (Udupa et al. 2013).

Each operation takes its arguments in order of the product of their ranks, and a rare one starts later.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, product
from operator import attrgetter
from typing import NamedTuple

from ilp.logic.terms import String, Struct, Term, weight
from ilp.search.synthesis.closeness import Aim
from ilp.search.synthesis.expressions import (
    ATOM,
    COMPOUND,
    LIST,
    STRING,
    Expression,
    Operation,
    Value,
    Values,
    is_list,
    item_sort,
)
from ilp.search.synthesis.givens import constants_for, constructors, parts_of
from ilp.search.synthesis.loops import Loop, spread_over_items
from ilp.search.synthesis.operations import Build
from ilp.search.synthesis.ranking import Ranking
from ilp.search.synthesis.toolbox import LONGEST_PATTERN, Toolbox

DEEPEST_PATTERN = 3
MOST_REACH = 50_000
REACH_GROWTH = 1.25
"""The largest product of ranks, and how it grows from one round to the next."""
FEWEST_KNOWN = 1 / 5
"""The share of the examples on which an expression must have a value."""
ITEMS_A_LOOP = 12
"""The work of a loop on one example. A compound term takes as much."""
BATCH = 200
MEASURED = 12
GROWTH = 4
"""A value so many times larger than any example's is taken for a runaway. So many of a row are measured."""


class _Use(NamedTuple):
    """An operation on arguments of some sorts."""

    operation: Operation
    sorts: tuple[str, ...]
    delay: float
    """What the product of its arguments' ranks is multiplied by."""
    done: dict[tuple[int, ...], int]


class Bank:
    def __init__(
        self,
        tools: Toolbox,
        inputs: Sequence[Expression],
        outputs: Values,
        results: Sequence[Expression] | None = None,
        longest: int = 0,
    ) -> None:
        """The `outputs` show how large a value may be.

        A bank for one clause of a recursion has its calls' `results`. It builds terms like the outputs.
        """
        self.tools, self.inputs, self.size = tools, inputs, len(inputs[0].values)
        self.expressions: list[Expression] = []
        """The cheapest first."""
        self.by_sort: dict[str, list[Expression]] = defaultdict(list)
        self._costs: dict[Values, int] = {}
        self._indexes: dict[int, dict[Value, list[Expression]]] = {}
        columns = (outputs, *(each.values for each in inputs))
        shown = (value for column in columns for value in column if value is not None)
        self.longest = longest or GROWTH * max([LONGEST_PATTERN, *map(_extent, shown)])
        self._deepest = 1 + max(_nesting(Expression(column).sort) for column in columns)
        made = list(constructors(outputs)) if results is not None else []
        self._operations = [*dict.fromkeys((*tools.functions(), *(each for each in made if each.arity)))]
        self._looped: set[str] = set()
        wholes = [*inputs, *(spelled for each in inputs for spelled in tools.spelled(each) if outputs)]
        depth = DEEPEST_PATTERN if results is None else 1
        parts = [*(results or ()), *(part for each in wholes for part in (each, *parts_of(each, depth)))]
        nearest = (each for each in parts if all(not one.cost for one in each.args or [each]))
        self._ranking = Ranking(Aim(outputs if results is None else ()), [each.sort for each in nearest])
        names = (each(size=self.size) for each in made if not each.arity)
        for given in sorted((*constants_for(parts, outputs), *names, *parts), key=_COST):
            self._add(given, is_given=True)
        self._growth = self._grow()

    def grow_to(self, count: int) -> bool:
        """Add expressions until there are so many. Whether there may be more."""
        has_more = any(len(self.expressions) >= count or self.tools.meter.over for _ in self._growth)
        self.expressions.sort(key=_COST)
        self.by_sort.clear()
        self._indexes.clear()
        for expression in self.expressions:
            self.by_sort[expression.sort].append(expression)
        return has_more

    def having(self, row: int, value: Value) -> list[Expression]:
        """The expressions with that value on one example, the cheapest first."""
        if row not in self._indexes:
            self.tools.meter.python(0, items=len(self.expressions))
            self._indexes[row] = index = defaultdict[Value, list[Expression]](list)
            for expression in self.expressions:
                index[expression.values[row]].append(expression)
        return self._indexes[row].get(value, [])

    def _grow(self) -> Iterator[None]:
        """Yields after each batch."""
        reach, uses, sorts = 1, list[_Use](), list[str]()
        operations = 0
        while reach <= MOST_REACH:
            for expression in self._ranking.extend(reach):
                self._add_loops(expression)
            if len(self._operations) > operations or len(self._ranking.sorts) > len(sorts):
                uses += self._new_uses(operations, sorts)
                operations, sorts = len(self._operations), list(self._ranking.sorts)
            self.tools.meter.python(len(uses) / 2)
            for use in uses:
                if most := int(reach / use.delay):
                    yield from self._apply(
                        use.operation, use.sorts, self._ranking.new_tuples(use.sorts, most, use.done)
                    )
            reach = max(reach + 1, int(reach * REACH_GROWTH))

    def _new_uses(self, old_operations: int, old_sorts: Sequence[str]) -> Iterator[_Use]:
        for number, operation in enumerate(self._operations):
            for sorts in product(self._ranking.sorts, repeat=operation.arity):
                is_new = number >= old_operations or any([each not in old_sorts for each in sorts])
                if is_new and operation.accepts(sorts):
                    yield _Use(operation, sorts, 2 ** (operation.rarity / 2), {})

    def _apply(
        self, operation: Operation, sorts: Sequence[str], tuples: Iterator[tuple[Expression, ...]]
    ) -> Iterator[None]:
        varying = (args for args in tuples if any([arg.inputs for arg in args]))
        while (batch := list(islice(varying, BATCH))) and operation.accepts(sorts):
            operation.prepare(batch)
            if operation.accepts(sorts):
                for args in batch:
                    self._add(operation(*args))
                per_example = ITEMS_A_LOOP if isinstance(operation, Loop) or COMPOUND in sorts else 2
                self.tools.meter.python(8 * len(batch), items=per_example * self.size * len(batch))
            yield

    def _add(self, expression: Expression, is_given: bool = False) -> None:
        values, earlier = expression.values, self._costs.get(expression.values)
        if earlier is not None and earlier <= expression.cost:
            return
        self._costs[values] = expression.cost
        if not is_given:
            known = [value for value in values if value is not None]
            if len(known) < max(FEWEST_KNOWN * self.size, 1):
                return
            if max(map(_extent, known[:: 1 + len(known) // MEASURED])) > self.longest:
                return
            if _nesting(expression.sort) > self._deepest:
                return
            is_constant = known.count(known[0]) == self.size > 1
            if is_constant and not isinstance(expression.operation, Build):
                return  # A constant says that, and without a chance of error.
        self.expressions.append(expression)
        self._ranking.offer(expression)

    def _add_loops(self, expression: Expression) -> None:
        sort = item_sort(expression.sort)
        if self.tools.has_loops and is_list(expression.sort) and sort not in self._looped:
            self._looped.add(sort)
            items = Expression(spread_over_items([expression])[0])
            self._operations += self.tools.loops(items) if items.values else ()


_COST = attrgetter("cost")


def _extent(value: Term) -> int:
    """About how much room it takes."""
    if isinstance(value, int):
        return value.bit_length()
    if isinstance(value, tuple) and value and not isinstance(value[0], int):
        return len(value) + sum([_extent(item) for item in value if isinstance(item, tuple | Struct)])
    if isinstance(value, tuple | str):
        return len(value)
    return len(value.text) if isinstance(value, String) else weight(value)


def _nesting(sort: str) -> int:
    """A text counts as a list of characters."""
    return sort.count(LIST) + sort.count(COMPOUND) + (sort in (ATOM, STRING))
