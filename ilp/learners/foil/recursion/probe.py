"""The cheap test of a skeleton: can it, unguarded, give the smallest positives' outputs at all?

If not, no guard will help. Skeletons are tried side by side, so that their questions share batches.
"""

from collections import defaultdict
from collections.abc import Generator, Iterable, Sequence
from functools import reduce
from itertools import product
from operator import or_
from typing import NamedTuple, TypeAlias, TypeVar

from ilp.learners.foil.recursion.expressions import (
    OTHER,
    STUCK,
    TRUE,
    Column,
    Expression,
    Operation,
    Value,
    members,
)
from ilp.learners.foil.recursion.problem import Node, Query
from ilp.learners.foil.recursion.programs import Rule, Skeleton
from ilp.learners.foil.recursion.unrolling import Calls, Unroller
from ilp.learners.foil.recursion.vocabulary import Bindings

T = TypeVar("T")
Waiting: TypeAlias = Generator[None, None, T]
"""A computation that yields whenever it needs answers from Prolog."""
Outputs: TypeAlias = dict[Value, int]
"""The outputs of a call, each with a bit for every base rule that it may come from."""

MOST_QUERIES = 10
MOST_OUTPUTS = 40
MOST_BASES = 3


class Passed(NamedTuple):
    skeleton: Skeleton
    bases: tuple[Rule, ...]
    """The few that explain the most positives."""
    missed: int


class Prober:
    def __init__(self, unroller: Unroller, bases: Sequence[Rule]) -> None:
        self.unroller, self.bases = unroller, bases
        self.problem, self.head = unroller.problem, unroller.problem.head
        self._seeds: dict[Query, dict[Node, Outputs]] = defaultdict(dict)
        self._wanted: dict[Operation, list[tuple[Value, ...]]] = defaultdict(list)

    def passing(self, skeletons: Sequence[Skeleton]) -> list[Passed]:
        running = dict(enumerate(map(self._probe, skeletons)))
        results: dict[int, Passed | None] = {}
        while running:
            for number, probe in list(running.items()):
                try:
                    next(probe)
                except StopIteration as end:
                    results[number] = end.value
                    del running[number]
            while self._wanted:
                operation, keys = self._wanted.popitem()
                operation.fetch(keys)
        return [passed for _, passed in sorted(results.items()) if passed]

    def _probe(self, skeleton: Skeleton) -> Waiting[Passed | None]:
        positive = self.problem.positive
        sources: list[int] = []
        tolerated = (len(positive) > 5) + (len(positive) > 30)
        for start, end in ((0, 2), (2, 4), (4, MOST_QUERIES)):
            queries = positive[start:end]
            for query, calls in zip(queries, self.unroller.unroll(queries, skeleton), strict=True):
                if calls:
                    outputs = yield from self._outputs(query, calls, skeleton)
                    sources += [outputs.get(value, 0) for value in query.pos]
                    if sources.count(0) > tolerated + len(sources) // 5:
                        return None
            if queries and not sources:
                return None
        bases, missed = self._best_bases(sources)
        return Passed(skeleton, bases, missed) if missed <= tolerated + len(sources) // 5 and bases else None

    def _outputs(self, query: Query, calls: Calls, skeleton: Skeleton) -> Waiting[Outputs]:
        """Fold the steps over the calls, from the deepest up."""
        seeds = self._base_outputs(query, calls)
        if skeleton.passes_output:
            self.problem.budget.spend(3 * len(calls) * len(query.pos))
            return {value: reduce(or_, [seeds[node].get(value, 0) for node in calls]) for value in query.pos}
        found: dict[Node, Outputs] = {}
        for node, below in calls.items():
            outputs = dict(seeds[node])
            for rule in skeleton.rules:
                for callees in product(*map(below.__getitem__, rule.descents)):
                    premises = [found.get(callee, {}) for callee in callees]
                    if all(premises):
                        for value, source in (yield from self._step(rule, node, premises)):
                            _record(outputs, query, value, source)
            found[node] = outputs
        self.problem.budget.spend(25 * len(calls) * len(skeleton.rules))
        return found[query.inputs]

    def _step(self, rule: Rule, node: Node, premises: list[Outputs]) -> Waiting[Iterable[tuple[Value, int]]]:
        results: list[Column] = [list(premises[0])]
        sources = list(premises[0].values())
        if len(premises) == 2:
            pairs = [(a, b, x & y) for a, x in premises[0].items() for b, y in premises[1].items() if x & y]
            results, sources = [[p[0] for p in pairs], [p[1] for p in pairs]], [p[2] for p in pairs]
        self.problem.budget.spend(60 + 8 * len(sources))
        columns = [[value] * len(sources) for value in node] + results
        given = dict(zip(self.head.inputs + self.head.results, columns, strict=False))
        while (column := self._peek(rule.output, given, len(sources))) is None:
            yield
        return zip(column, sources, strict=True)

    def _peek(self, expression: Expression, given: dict[Expression, Column], length: int) -> Column | None:
        """The column, or None after noting the questions that it waits for."""
        operation = expression.operation
        if operation is None:
            return given[expression]
        args = [column for arg in expression.args if (column := self._peek(arg, given, length)) is not None]
        if len(args) < len(expression.args):
            return None
        keys = list(zip(*args, strict=True)) if args else [()] * length
        try:
            return list(map(operation.results[expression.place].__getitem__, keys))
        except KeyError:
            self._wanted[operation] += keys
            return None

    def _base_outputs(self, query: Query, calls: Calls) -> dict[Node, Outputs]:
        seeds = self._seeds[query]
        if new := [node for node in calls if node not in seeds]:
            self.problem.budget.spend(6 * len(new) * len(self.bases))
            seeds.update({node: {} for node in new})
            bindings = Bindings(self.head.inputs, new)
            for number, base in enumerate(self.bases):
                column = [TRUE] * len(new) if self.head.output is None else bindings.column(base.output)
                for node, value in zip(new, column, strict=True):
                    _record(seeds[node], query, value, 1 << number)
        return seeds

    def _best_bases(self, sources: list[int]) -> tuple[tuple[Rule, ...], int]:
        """Greedily, and among equals the smallest. Also the positives that the first two miss."""
        covers = [{n for n, source in enumerate(sources) if source >> b & 1} for b in range(len(self.bases))]
        chosen: list[int] = []
        left = missed = set(range(len(sources)))
        while len(chosen) < MOST_BASES and (
            rest := [b for b, c in enumerate(covers) if c and b not in chosen]
        ):
            best = max(rest, key=lambda b: (len(covers[b] & left), len(covers[b])))
            if not covers[best] & left and len(covers[best]) < len(covers[chosen[0]]):
                break
            chosen.append(best)
            left = left - covers[best]
            missed = left if len(chosen) <= 2 else missed
        return tuple(self.bases[number] for number in chosen), len(missed)


def _record(outputs: Outputs, query: Query, value: Value, source: int) -> None:
    for member in members(value):
        if member in outputs:
            outputs[member] |= source
        elif member in query.pos or (len(outputs) < MOST_OUTPUTS and query.may_lead(member)):
            outputs[member] = source
