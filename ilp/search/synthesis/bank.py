"""Expressions over some inputs, cheapest first, with one kept for each row of values (Udupa et al. 2013)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, product

from ilp.logic.terms import String, Struct, Term, weight
from ilp.search.problem import Problem
from ilp.search.shapes import split
from ilp.search.synthesis.calls import Check, background_operations
from ilp.search.synthesis.expressions import Expression, Lambda, Operation, Value, Values, is_list, item_sort
from ilp.search.synthesis.loops import EACH, SELECTIONS, Loop, spread_over_items
from ilp.search.synthesis.operations import (
    ARITHMETIC_STEPS,
    EQUAL,
    GREATER,
    LESS,
    NOT,
    PLUS,
    TIMES,
    Argument,
    Build,
    Fixed,
    Item,
    constant,
)
from ilp.search.synthesis.schemes import SCHEMES
from ilp.work.meter import Meter

LONGEST_PATTERN = 10
"""Items that a pattern on an input may skip. On a computed list it skips at most two."""
DEEPEST_PATTERN = 3
SMALL_NUMBERS = range(11)
MOST_LANDMARKS = 6
"""Items or characters that most inputs have, and that serve as constants."""
MOST_COST = 24
FEWEST_KNOWN = 1 / 5
"""The share of the examples on which an expression must have a value."""
ITEMS_A_LOOP = 12
"""The work of a loop on one example."""
BATCH = 200
GROWTH = 4
"""A value so many times larger than any example's is taken for a runaway."""


class Toolbox:
    """The operations of one task, which all its banks share."""

    def __init__(self, problem: Problem, meter: Meter) -> None:
        self.meter, self.negation = meter, problem.language.negation
        self.has_loops = problem.may_invent and problem.language.recursion
        called = background_operations(problem, meter)
        self.checks: list[Operation] = [each for each in called if isinstance(each, Check)]
        self.calls = [each for each in called if not isinstance(each, Check)]
        self.keys, self._modes = problem.language.keys, problem.language.modes
        self._loops: dict[str, list[Loop]] = {}

    def functions(self) -> list[Operation]:
        patterns = (Item(0), Item(1, rest=True), Item(1), Item(2, rest=True))
        return [*patterns, *self.calls, *(SCHEMES if self.has_loops else ()), *ARITHMETIC_STEPS]

    def loops(self, items: Expression) -> list[Loop]:
        """The loops over items like these whose step is one call or one comparison."""
        if items.sort not in self._loops:
            other = Expression(items.values[::-1])
            steps = [Lambda((items,), each) for each in self.applied(self.calls, items)]
            with_other = self.applied([*self.calls, PLUS, TIMES], items, other)
            steps += [Lambda((items, other), each) for each in with_other]
            tests = [Lambda((items,), each) for each in self.applied(self.checks, items)]
            comparisons = (each for each in (EQUAL, LESS, GREATER) if each.accepts([items.sort] * 2))
            tests += [Lambda((items, other), each(items, other)) for each in comparisons]
            tests += [Lambda(each.parameters, NOT(each.body)) for each in tests]
            selections = (Loop(pattern, test) for test in tests for pattern in SELECTIONS if self.negation)
            self._loops[items.sort] = [*(Loop(EACH, step) for step in steps), *selections]
        return self._loops[items.sort]

    def attributes(self, key: Expression, kind: str | None) -> Iterator[Expression]:
        """What the calls that take this type give for it."""
        described = {mode.predicate for mode in self._modes if kind in mode.types}
        return self.applied((each for each in self.calls if each.asker.predicate in described), key)

    def applied(self, operations: Iterable[Operation], *args: Expression) -> Iterator[Expression]:
        """Each of the operations that has a value on these arguments, and never throws."""
        sorts = [arg.sort for arg in args]
        for operation in operations:
            if operation.arity == len(args) and operation.accepts(sorts):
                operation.prepare([args])
                if operation.accepts(sorts) and (found := operation(*args)).known and not found.stuck:
                    yield found


class Bank:
    def __init__(
        self,
        tools: Toolbox,
        inputs: Sequence[Expression],
        outputs: Values,
        results: Sequence[Expression] | None = None,
    ) -> None:
        """The `outputs` show how large a value may be.

        A bank for one clause of a recursion has its calls' `results`. It builds terms like the outputs.
        """
        self.tools, self.inputs, self.size = tools, inputs, len(inputs[0].values)
        self.expressions: list[Expression] = []
        self.by_sort: dict[str, list[Expression]] = defaultdict(list)
        self._by_cost: dict[int, dict[str, list[Expression]]] = defaultdict(lambda: defaultdict(list))
        self._seen: set[Values] = set()
        self._indexes: dict[int, tuple[dict[Value, list[Expression]], int]] = {}
        shown = [
            value
            for column in (outputs, *(each.values for each in inputs))
            for value in column
            if value is not None
        ]
        self._longest = GROWTH * max([LONGEST_PATTERN, *map(_extent, shown)])
        self._operations = tools.functions()
        made = list(_constructors(outputs)) if results is not None else []
        self._operations += (each for each in made if each.arity)
        self._looped: set[str] = set()
        depth = DEEPEST_PATTERN if results is None else 1
        parts = [*(results or ()), *(part for each in inputs for part in (each, *_parts(each, depth)))]
        constants = [
            constant(term, self.size) for term in dict.fromkeys((*SMALL_NUMBERS, *_landmarks(parts)))
        ]
        constants += (each(size=self.size) for each in made if not each.arity)
        self._given = sorted((*parts, *constants), key=lambda each: each.cost)
        self._growth = self._grow()

    def grow_to(self, count: int) -> bool:
        """Add expressions until there are so many. Whether there may be more."""
        return any(len(self.expressions) >= count or self.tools.meter.over for _ in self._growth)

    def having(self, row: int, value: Value) -> list[Expression]:
        """The expressions with that value on one example, the cheapest first."""
        index, done = self._indexes.get(row) or (defaultdict(list), 0)
        if done < len(self.expressions):
            self.tools.meter.python(0, items=len(self.expressions) - done)
            for expression in self.expressions[done:]:
                index[expression.values[row]].append(expression)
            self._indexes[row] = index, len(self.expressions)
        return index.get(value, [])

    def _grow(self) -> Iterator[None]:
        """Yields after each batch."""
        for cost in range(MOST_COST + 1):
            for given in self._given:
                if given.cost == cost:
                    self._add(given, is_given=True)
            for operation in [each for each in self._operations if each.cost <= cost]:
                for choices in self._choices(operation, cost - operation.cost):
                    operation.prepare(choices)
                    if operation.accepts([arg.sort for arg in choices[0]]):
                        for args in choices:
                            self._add(operation(*args))
                        per_example = ITEMS_A_LOOP if isinstance(operation, Loop) else 2
                        self.tools.meter.python(
                            2 * len(choices), items=per_example * self.size * len(choices)
                        )
                    yield

    def _choices(self, operation: Operation, cost: int) -> Iterator[list[tuple[Expression, ...]]]:
        """Batches of arguments that cost so much together. Those in a batch have the same sorts."""
        for costs in product(range(cost + 1), repeat=operation.arity - 1):
            if sum(costs) <= cost:
                levels = [self._by_cost[each] for each in (*costs, cost - sum(costs))]
                for sorts in list(product(*levels)):
                    if not operation.accepts(sorts):
                        continue
                    tuples = product(*(level[sort] for level, sort in zip(levels, sorts, strict=True)))
                    varying = (args for args in tuples if any([arg.inputs for arg in args]))
                    while operation.accepts(sorts) and (batch := list(islice(varying, BATCH))):
                        yield batch

    def _add(self, expression: Expression, is_given: bool = False) -> None:
        values = expression.values
        if values in self._seen:
            return
        self._seen.add(values)
        if not is_given:
            known = [value for value in values if value is not None]
            if len(known) < max(FEWEST_KNOWN * self.size, 1) or max(map(_extent, known)) > self._longest:
                return
            if known.count(known[0]) == self.size > 1 and not isinstance(
                expression.operation, Build
            ):  # A constant says that, and without a chance of error.
                return
        self.expressions.append(expression)
        self.by_sort[expression.sort].append(expression)
        self._by_cost[expression.cost][expression.sort].append(expression)
        if (
            self.tools.has_loops
            and item_sort(expression.sort) not in self._looped
            and is_list(expression.sort)
        ):
            self._looped.add(item_sort(expression.sort))
            items = Expression(spread_over_items([expression])[0])
            self._operations += self.tools.loops(items) if items.values else ()


def _parts(whole: Expression, depth: int) -> Iterator[Expression]:
    """What patterns find in its values."""
    patterns: list[Operation] = []
    longest = max((len(value) for value in whole.values if isinstance(value, tuple)), default=0)
    for skipped in range(min(longest, LONGEST_PATTERN)):
        patterns += [Item(skipped), Item(skipped + 1, rest=True)]
    for functor in dict.fromkeys(value.predicate for value in whole.values if isinstance(value, Struct)):
        patterns += [Argument(functor, place) for place in range(functor.arity)]
    for pattern in patterns:
        yield (part := pattern(whole))
        if depth > 1 and pattern.cost == 1 and not (isinstance(pattern, Item) and pattern.rest):
            yield from _parts(part, depth - 1)


def _landmarks(parts: Sequence[Expression]) -> Iterator[Term]:
    """The items and the marks of punctuation that most examples have."""
    for part in parts:
        if not isinstance(part.operation, Item):
            counts = Counter(piece for value in part.values for piece in dict.fromkeys(_pieces(value)))
            common = counts.most_common(MOST_LANDMARKS)
            yield from (piece for piece, count in common if 2 * count > part.known.bit_count() > 1)


def _constructors(values: Iterable[Value]) -> Iterator[Operation]:
    """What builds these terms: their commonest functors, and their commonest names."""
    counts, pending = Counter[Operation](), [value for value in values if value is not None]
    while pending:
        functor, parts = split(term := pending.pop())
        pending += parts
        if functor or not isinstance(term, int | float):
            counts[Build(*functor) if functor else Fixed(term)] += 1
    return (each for each, _ in counts.most_common(2 * MOST_LANDMARKS))


def _pieces(value: Value) -> Iterable[Term]:
    if isinstance(value, tuple):
        return (item for item in value if not isinstance(item, tuple | Struct))
    if isinstance(value, String):
        return (String(mark) for mark in value.text if not mark.isalnum())
    return (mark for mark in value if not mark.isalnum()) if isinstance(value, str) else ()


def _extent(value: Term) -> int:
    """About how much room it takes."""
    if isinstance(value, int):
        return value.bit_length()
    if isinstance(value, tuple | str):
        return len(value)
    return len(value.text) if isinstance(value, String) else weight(value)
