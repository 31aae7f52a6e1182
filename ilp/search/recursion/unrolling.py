"""Follows descents from a query down to where they fail: the calls that a program would make."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import product
from typing import TypeAlias

from ilp.search.recursion.batches import Waiting, evaluate, side_by_side
from ilp.search.recursion.expressions import MOST_CALLS, STUCK, members
from ilp.search.recursion.problem import Node, Query, Specification
from ilp.search.recursion.programs import Descent, Skeleton

Calls: TypeAlias = dict[Node, dict[Descent, list[Node]]]
"""The calls below one query, each after those that it makes. Empty if they are too many."""


class Unroller:
    def __init__(self, problem: Specification) -> None:
        self.problem = problem
        self._below: dict[Descent, dict[Node, list[Node]]] = defaultdict(dict)
        self._calls: dict[tuple[Query, tuple[Descent, ...], bool, int], Calls] = {}

    def unroll(self, pairs: Iterable[tuple[Skeleton, Query]], depth: int = 0) -> list[Calls]:
        """Each query is followed as deep as its own size suggests, and at least to `depth`."""
        keys = [(query, s.descents, s.tabled, MOST_CALLS if s.walks else depth) for s, query in pairs]
        new = [key for key in dict.fromkeys(keys) if key not in self._calls]
        self._calls.update(zip(new, side_by_side(self._unroll(*key) for key in new), strict=True))
        return [self._calls[key] for key in keys]

    def below(self, descent: Descent, nodes: Sequence[Node]) -> Waiting[dict[Node, list[Node]]]:
        """A table of the calls that `descent` makes from each node, these included."""
        table = self._below[descent]
        if new := [node for node in nodes if node not in table]:
            self.problem.budget.python(2 + len(new) / 2)
            given = dict(zip(self.problem.head.inputs, zip(*new, strict=True), strict=True))
            columns = []
            for argument in descent:
                columns.append((yield from evaluate(argument, given, len(new))))
            for node, values in zip(new, zip(*columns, strict=True), strict=True):
                table[node] = [_cut(node)] if STUCK in values else list(product(*map(members, values)))
        return table

    def _unroll(self, query: Query, descents: Sequence[Descent], tabled: bool, depth: int) -> Waiting[Calls]:
        frontier = [query.inputs]
        reached: set[Node] = set()
        for _ in range(max(depth, query.depth)):
            reached.update(frontier)
            if not frontier or len(reached) > query.most_calls:
                break
            self.problem.budget.python(len(frontier) * len(descents))
            callees: list[Node] = []
            for descent in descents:
                table = yield from self.below(descent, frontier)
                callees += [callee for node in frontier for callee in table[node]]
            frontier = [
                callee for callee in dict.fromkeys(callees) if callee not in reached and not is_cut(callee)
            ]
        return {} if len(reached) > query.most_calls else self._order(query, reached, descents, tabled)

    def _order(self, query: Query, nodes: set[Node], descents: Sequence[Descent], tabled: bool) -> Calls:
        """Depth first, each call after its callees. A stack of visits allows any depth."""
        calls: Calls = {}
        entered: set[Node] = set()

        def visit(node: Node) -> Iterator[Node]:
            """Yields each callee that must be visited before it goes on."""
            entered.add(node)
            below: dict[Descent, list[Node]] = {descent: [] for descent in descents}
            for descent, callees in below.items():
                for callee in self._below[descent][node]:
                    if callee in nodes and callee not in entered:
                        yield callee
                    is_followed = callee in calls or (tabled and callee in entered) or is_cut(callee)
                    callees.append(callee if is_followed else _cut(callee))
            calls[node] = below

        visits = [visit(query.inputs)]
        while visits:
            if (callee := next(visits[-1], None)) is None:
                visits.pop()
            else:
                visits.append(visit(callee))
        return calls


def _cut(node: Node) -> Node:
    return (*node, STUCK)


def is_cut(node: Node) -> bool:
    """Whether this call is not followed: it goes too deep, throws, or repeats an open one."""
    return node[-1] is STUCK


def is_endless(calls: Calls) -> bool:
    return any(is_cut(node) for below in calls.values() for callees in below.values() for node in callees)
