"""Follows descents from a query down to where they fail: the calls that a program would make."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import TypeAlias

from ilp.learners.foil.recursion.expressions import STUCK, members
from ilp.learners.foil.recursion.problem import DEEPEST, Node, Problem, Query
from ilp.learners.foil.recursion.programs import Descent, Skeleton
from ilp.learners.foil.recursion.vocabulary import Bindings

ABYSS: Node = (STUCK,)
"""Stands for a call that goes too deep, throws, or repeats an open one."""
MOST_CALLS = 300

Calls: TypeAlias = dict[Node, dict[Descent, list[Node]]]
"""The calls below one query, each after those that it makes. Empty if they are too many."""


class Unroller:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._below: dict[Descent, dict[Node, list[Node]]] = defaultdict(dict)
        self._calls: dict[tuple[tuple[Descent, ...], bool, int], dict[Query, Calls]] = defaultdict(dict)

    def unroll(self, queries: Sequence[Query], skeleton: Skeleton, depth: int = 0) -> list[Calls]:
        """Each query is followed as deep as its own size suggests, and at least to `depth`."""
        done = self._calls[skeleton.descents, skeleton.tabled, depth]
        if new := [query for query in queries if query not in done]:
            depths = {query: max(DEEPEST if skeleton.tabled else depth, query.depth) for query in new}
            for query, nodes in self._reach(depths, skeleton.descents).items():
                self.problem.budget.spend(30 * len(nodes) * len(skeleton.descents))
                done[query] = self._order(query, nodes, skeleton) if len(nodes) <= MOST_CALLS else {}
        return [done[query] for query in queries]

    def below(self, descent: Descent, nodes: Iterable[Node]) -> dict[Node, list[Node]]:
        """A table of the calls that `descent` makes from each node, these included."""
        table = self._below[descent]
        if new := [node for node in dict.fromkeys(nodes) if node not in table]:
            for node, values in zip(new, Bindings(self.problem.head.inputs, new).keys(descent), strict=True):
                table[node] = [ABYSS] if STUCK in values else list(product(*map(members, values)))
        return table

    def _reach(self, depths: dict[Query, int], descents: Sequence[Descent]) -> dict[Query, set[Node]]:
        """Breadth first, so that a level of all queries is one batch."""
        reached = {query: {query.inputs} for query in depths}
        frontier = {query: [query.inputs] for query in depths}
        depth = 0
        while frontier:
            depth += 1
            tables = [
                self.below(d, [node for nodes in frontier.values() for node in nodes]) for d in descents
            ]
            for query, nodes in list(frontier.items()):
                known = reached[query]
                new = {c: None for table in tables for node in nodes for c in table[node] if c not in known}
                new.pop(ABYSS, None)
                frontier[query] = list(new) if depth < depths[query] else []
                known.update(frontier[query])
                if not frontier[query] or len(known) > MOST_CALLS:
                    del frontier[query]
        return reached

    def _order(self, query: Query, nodes: set[Node], skeleton: Skeleton) -> Calls:
        calls: Calls = {}
        entered: set[Node] = set()

        def visit(node: Node) -> Node:
            if node in entered:
                return node if skeleton.tabled or node in calls else ABYSS
            if node not in nodes:
                return ABYSS
            entered.add(node)
            calls[node] = {d: list(map(visit, self._below[d][node])) for d in skeleton.descents}
            return node

        visit(query.inputs)
        return calls
