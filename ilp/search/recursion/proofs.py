"""Every proof that unguarded rules give of some queries, as one graph.

A guard only removes edges, so the graph decides all guards without running Prolog again.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from ilp.search.recursion.expressions import MOST_CALLS, OTHER, STUCK, TRUE, Value, members
from ilp.search.recursion.problem import MOST_OUTPUTS, Node, Query
from ilp.search.recursion.programs import Production, Skeleton
from ilp.search.recursion.unrolling import Calls, Unroller, is_cut, is_endless
from ilp.search.recursion.vocabulary import Valuation

GIVEN = 0
"""The item that needs no proof: a call that was cut is stuck."""

FEWEST_POSITIVES = 3
"""In a graph, however long their proofs. With fewer, what they share cannot be told from chance."""
FIRST_UNROLLED = 4
"""The positives that show whether a recursion ends."""


class Edge(NamedTuple):
    """One use of a rule, which proves `item` from `premises`. Items number (query, call, output)."""

    item: int
    rule: Production
    row: tuple[Value, ...]
    """The values of the rule's variables."""
    premises: tuple[int, ...]


class ProofGraph:
    """The graph. `pos`, `neg` and `stuck` are items; `spurious` has each query's unlisted outputs."""

    def __init__(self, unroller: Unroller, bases: Sequence[Production], skeleton: Skeleton) -> None:
        self.unroller, self.bases, self.skeleton, self.rules = unroller, bases, skeleton, skeleton.rules
        self.problem, self.budget = unroller.problem, unroller.problem.budget
        first = unroller.unroll((skeleton, query) for query in self.problem.positive[:FIRST_UNROLLED])
        endless = [calls for calls in first if is_endless(calls)]
        self._depth = 0 if endless else MOST_CALLS
        self.queries: list[Query] = []
        self.urgent: list[Query] = []
        """Queries that a program from this graph got wrong. They are taken in first."""
        self.edges: list[Edge] = []
        self.items = 0
        self.pos: list[int] = []
        self.neg: list[int] = []
        self.spurious: list[list[int]] = []
        self.missed = 0
        """Positives with no proof, which no guard can give them."""
        # A guard should also stop calls that start beyond every example, such as the factorial of -1.
        self.beyond: list[Query] = []
        while endless and endless[0] and len(self.beyond) < 2:
            self.beyond.append(Query(next(iter(endless[0])), self.problem.symbols.terms))
            endless = unroller.unroll([(skeleton, self.beyond[-1])])

    def grow(self, edges: int) -> None:
        """Take in the problem's next queries until there are so many edges."""
        rest = [
            query for query in dict.fromkeys(self.urgent + self.problem.queries) if query not in self.queries
        ]
        taken = 0
        self._extend(self.beyond if not self.queries else [])
        while taken < len(rest) and (len(self.edges) < edges or not taken or self._has_too_few()):
            count = 2 + len(self.queries) // 2
            self._extend(rest[taken : taken + count])
            self.queries += rest[taken : taken + count]
            taken += count

    def _has_too_few(self) -> bool:
        return len(self.pos) + self.missed < FEWEST_POSITIVES

    def _extend(self, queries: Sequence[Query]) -> None:
        """Derive every output of every call below `queries`, bottom up, in waves of one batch a rule."""
        unrolled = self.unroller.unroll([(self.skeleton, query) for query in queries], self._depth)
        charts = [_Chart(self, q, calls) for q, calls in zip(queries, unrolled, strict=True) if calls]
        for base in self.bases:
            self._apply(base, [(chart, node, node, ()) for chart in charts for node in chart.calls])
        while any(chart.agenda for chart in charts):
            uses: dict[Production, list[_Use]] = {rule: [] for rule in self.rules}
            for chart in charts:
                chart.advance(uses)
            for rule, found in uses.items():
                self._apply(rule, found)
        for chart in charts:
            self._collect(chart)

    def _apply(self, rule: Production, uses: "list[_Use]") -> None:
        if not uses:
            return
        self.budget.python(len(uses), items=2 * len(uses))
        outputs: Sequence[Value] = [TRUE] * len(uses)
        if rule.descents or rule.head.free:
            outputs = Valuation(rule.variables[:-1], [row for _, _, row, _ in uses]).column(rule.output)
        for (chart, node, row, premises), output in zip(uses, outputs, strict=True):
            for value in (STUCK,) if premises and STUCK in row else chart.typical(members(output)):
                if (item := chart.item(node, value)) is not None:
                    chart.edges[node].append(Edge(item, rule, (*row, value), premises))

    def _collect(self, chart: "_Chart") -> None:
        query, outputs = chart.query, chart.outputs[chart.query.inputs]
        self.edges += [edge for edges in chart.edges.values() for edge in edges]
        if query in self.beyond:
            self.spurious += [[outputs[STUCK]]] if STUCK in outputs else []
            return
        self.pos += [outputs[value] for value in query.pos if value in outputs]
        self.missed += sum(value not in outputs for value in query.pos)
        self.neg += [outputs[value] for value in (*query.neg, STUCK) if value in outputs]
        listed = {*query.pos, *query.neg, STUCK}
        if query.pos and (others := [item for value, item in outputs.items() if value not in listed]):
            self.spurious.append(others)


_Use: TypeAlias = "tuple[_Chart, Node, tuple[Value, ...], tuple[int, ...]]"
"""A rule about to be applied at a node: its variables but the output, and its premises."""


class _Chart:
    """The outputs found so far for the calls below one query."""

    def __init__(self, proofs: ProofGraph, query: Query, calls: Calls) -> None:
        self.proofs, self.query, self.calls = proofs, query, calls
        self.listed = {*query.pos, *query.neg, STUCK}
        self.outputs: dict[Node, dict[Value, int]] = defaultdict(dict)
        self.edges: dict[Node, list[Edge]] = {node: [] for node in calls}
        self.agenda: list[tuple[Node, Value, int]] = []
        self._done: dict[Node, list[tuple[Value, int]]] = defaultdict(list)
        self._callers: dict[Node, list[tuple[Node, Production, tuple[Node, ...]]]] = defaultdict(list)
        for node, below in calls.items():
            for rule in proofs.rules:
                for callees in product(*map(below.__getitem__, rule.descents)):
                    for callee in dict.fromkeys(callees):
                        self._callers[callee].append((node, rule, callees))
        proofs.budget.python(len(calls) * len(proofs.rules) / 2)
        self.agenda += [(callee, STUCK, GIVEN) for callee in self._callers if is_cut(callee)]

    def typical(self, values: Sequence[Value]) -> Sequence[Value]:
        """The examples' outputs and two to stand for the rest, where many are passed up unchanged."""
        if len(values) <= 2 or not self.proofs.skeleton.passes_output:
            return values
        others = [value for value in values if value not in self.listed]
        return [*(value for value in values if value in self.listed), *others[:1], *others[1:][-1:]]

    def item(self, node: Node, value: Value) -> int | None:
        """The item for `value` as an output of `node`; None if it does not matter."""
        outputs = self.outputs[node]
        if value not in outputs and value not in self.listed:
            plain = self.proofs.skeleton.passes_output or len(outputs) >= MOST_OUTPUTS + 2 * len(self.calls)
            value = OTHER if plain or not self.query.may_lead(value) else value
            if value is OTHER and not self.query.pos:
                return None
        if value not in outputs:
            self.proofs.items += 1
            outputs[value] = self.proofs.items
            self.agenda.append((node, value, self.proofs.items))
        return outputs[value]

    def advance(self, uses: "dict[Production, list[_Use]]") -> None:
        """Add to `uses` each use of a rule that has a new item as its last premise."""
        agenda, self.agenda = self.agenda, []
        for callee, value, item in agenda:
            self._done[callee].append((value, item))
            for node, rule, callees in self._callers.get(callee, ()):
                inputs = sum((c[: len(node)] for c in callees), node)
                if len(callees) == 1:
                    uses[rule].append((self, node, (*inputs, value), (item,)))
                    continue
                options = [[(value, item)] if c == callee else self._done[c] for c in callees]
                for (first, left), (second, right) in product(*options):
                    uses[rule].append((self, node, (*inputs, first, second), (left, right)))
