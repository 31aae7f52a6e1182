"""Every proof that unguarded rules give of some queries, as one graph.

A guard only removes edges, so the graph decides all guards without running Prolog again.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from ilp.learners.foil.recursion.expressions import OTHER, STUCK, TRUE, Bindings, Value, members
from ilp.learners.foil.recursion.problem import DEEPEST, Node, Problem, Query
from ilp.learners.foil.recursion.programs import Descent, Rule

ABYSS: Node = (STUCK,)
"""Stands for a call that goes too deep, throws, or repeats an open one."""
MOST_NODES = 300
MOST_ANSWERS = 48
"""Kept for one call of the target."""

Calls: TypeAlias = dict[Node, dict[Descent, list[Node]]]
"""The calls below one query, each after those that it makes."""


class Edge(NamedTuple):
    """One use of a rule, which proves `item` from `premises`. Items number (query, call, output)."""

    item: int
    rule: Rule
    row: tuple[Value, ...]
    """The values of the rule's variables."""
    premises: tuple[int, ...]


class Unroller:
    """Follows descents from queries down to where they fail."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._below: dict[Descent, dict[Node, list[Node]]] = defaultdict(dict)
        self._calls: dict[tuple[Query, tuple[Descent, ...], bool], Calls | None] = {}

    def unroll(
        self, queries: Sequence[Query], descents: tuple[Descent, ...], tabled: bool
    ) -> list[Calls | None]:
        """None for a query with too many calls below it."""
        reached = {q: {q.inputs: None} for q in queries if (q, descents, tabled) not in self._calls}
        frontier = {query: [query.inputs] for query in reached}
        depths = {query: DEEPEST if tabled else query.depth for query in reached}
        while frontier:
            below = [self.below(descent, [n for ns in frontier.values() for n in ns]) for descent in descents]
            for query, nodes in list(frontier.items()):
                known = reached[query]
                new = {c: None for table in below for node in nodes for c in table[node] if c not in known}
                new.pop(ABYSS, None)
                depths[query] -= 1
                if new and depths[query] > 0 and len(known) <= MOST_NODES:
                    known.update(new)
                    frontier[query] = list(new)
                else:
                    del frontier[query]
        for query, known in reached.items():
            self.problem.meter.spend(40 * len(known) * len(descents))
            fits = len(known) <= MOST_NODES
            self._calls[query, descents, tabled] = (
                self._order(query, known, descents, tabled) if fits else None
            )
        return [self._calls[query, descents, tabled] for query in queries]

    def below(self, descent: Descent, nodes: Iterable[Node]) -> dict[Node, list[Node]]:
        """A table of the calls that `descent` makes from each node, these included."""
        table = self._below[descent]
        if new := [node for node in dict.fromkeys(nodes) if node not in table]:
            for node, values in zip(new, Bindings(self.problem.head.inputs, new).keys(descent), strict=True):
                table[node] = [ABYSS] if STUCK in values else list(product(*map(members, values)))
        return table

    def _order(
        self, query: Query, known: dict[Node, None], descents: tuple[Descent, ...], tabled: bool
    ) -> Calls:
        calls: Calls = {}
        entered: set[Node] = set()

        def visit(node: Node) -> Node:
            if node not in known:
                return ABYSS
            if node in entered:
                return node if tabled or node in calls else ABYSS
            entered.add(node)
            below = {}
            for descent in descents:
                below[descent] = list(map(visit, self._below[descent][node]))
            calls[node] = below
            return node

        visit(query.inputs)
        return calls


class Proofs:
    """The graph. `pos`, `neg` and `stuck` are items; `spurious` has each query's unlisted outputs."""

    def __init__(self, unroller: Unroller, bases: Sequence[Rule], rules: Sequence[Rule]) -> None:
        self.unroller, self.bases, self.rules = unroller, bases, rules
        self.meter = unroller.problem.meter
        self.descents = tuple(dict.fromkeys(descent for rule in rules for descent in rule.descents))
        self.passes_output = all(rule.is_tail_recursive for rule in rules)
        self.tabled = self.passes_output and any(
            operation.is_table and operation.takes for rule in rules for operation, _ in rule.calls
        )
        self.queries: list[Query] = []
        self.edges: list[Edge] = []
        self.items = 0
        self.pos: list[int] = []
        self.neg: list[int] = []
        self.spurious: list[list[int]] = []
        self.missed = 0
        """Positives with no proof, which no guard can give them."""

    def extend(self, queries: Sequence[Query]) -> None:
        """Derive every output of every call below `queries`, bottom up, in waves of one batch a rule."""
        unrolled = self.unroller.unroll(queries, self.descents, self.tabled)
        charts = [_Chart(self, q, calls) for q, calls in zip(queries, unrolled, strict=True) if calls]
        for base in self.bases:
            self._apply(base, [(chart, node, node, ()) for chart in charts for node in chart.calls])
        while any(chart.agenda for chart in charts):
            uses: dict[Rule, list[_Use]] = {rule: [] for rule in self.rules}
            for chart in charts:
                chart.advance(uses)
            for rule, found in uses.items():
                self._apply(rule, found)
        self.queries += queries
        for chart in charts:
            self._collect(chart)

    def _apply(self, rule: Rule, uses: "list[_Use]") -> None:
        if not uses:
            return
        self.meter.spend(25 * len(uses))
        outputs: Sequence[Value] = [TRUE] * len(uses)
        if rule.descents or rule.head.output is not None:
            outputs = Bindings(rule.variables[:-1], [row for _, _, row, _ in uses]).column(rule.output)
        for (chart, node, row, premises), output in zip(uses, outputs, strict=True):
            for value in (STUCK,) if premises and STUCK in row else members(output):
                if (item := chart.item(node, value)) is not None:
                    chart.edges[node].append(Edge(item, rule, (*row, value), premises))

    def _collect(self, chart: "_Chart") -> None:
        query, outputs = chart.query, chart.outputs[chart.query.inputs]
        self.edges += [edge for edges in chart.edges.values() for edge in edges]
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

    def __init__(self, proofs: Proofs, query: Query, calls: Calls) -> None:
        self.proofs, self.query, self.calls = proofs, query, calls
        self.listed = {*query.pos, *query.neg, STUCK}
        self.outputs: dict[Node, dict[Value, int]] = defaultdict(dict)
        self.edges: dict[Node, list[Edge]] = {node: [] for node in calls}
        self.agenda: list[tuple[Node, Value, int]] = []
        self._done: dict[Node, list[tuple[Value, int]]] = defaultdict(list)
        self._callers: dict[Node, list[tuple[Node, Rule, tuple[Node, ...]]]] = defaultdict(list)
        for node, below in calls.items():
            for rule in proofs.rules:
                for callees in product(*map(below.__getitem__, rule.descents)):
                    for callee in dict.fromkeys(callees):
                        self._callers[callee].append((node, rule, callees))
        proofs.meter.spend(20 * len(calls) * len(proofs.rules))
        if ABYSS in self._callers:
            self.outputs[ABYSS][STUCK] = GIVEN
            self.agenda.append((ABYSS, STUCK, GIVEN))

    def item(self, node: Node, value: Value) -> int | None:
        """The item for `value` as an output of `node`; None if it does not matter."""
        outputs = self.outputs[node]
        if value not in outputs and value not in self.listed:
            plain = self.proofs.passes_output or len(outputs) >= MOST_ANSWERS
            value = OTHER if plain else self.query.abstract(value)
            if value is OTHER and not self.query.pos:
                return None
        if value not in outputs:
            self.proofs.items += 1
            outputs[value] = self.proofs.items
            self.agenda.append((node, value, self.proofs.items))
        return outputs[value]

    def advance(self, uses: "dict[Rule, list[_Use]]") -> None:
        """Add to `uses` each use of a rule that has a new item as its last premise."""
        agenda, self.agenda = self.agenda, []
        for callee, value, item in agenda:
            self._done[callee].append((value, item))
            for node, rule, callees in self._callers.get(callee, ()):
                inputs = sum((node if c is ABYSS else c for c in callees), node)
                if len(callees) == 1:
                    uses[rule].append((self, node, (*inputs, value), (item,)))
                    continue
                options = [[(value, item)] if c == callee else self._done[c] for c in callees]
                for (first, left), (second, right) in product(*options):
                    uses[rule].append((self, node, (*inputs, first, second), (left, right)))


GIVEN = 0
"""The item that needs no proof: the abyss is stuck."""
