"""The cheap test of a skeleton: can it, unguarded, give the smallest positives' outputs at all?

If not, no guard will help: a program that misses a positive rules out its specialisations.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import reduce
from itertools import pairwise, product
from operator import or_
from typing import NamedTuple, TypeAlias

from ilp.objective.score import WRONG_LABELS
from ilp.relations.sampling import FEW_EXAMPLES
from ilp.search.recursion.batches import Waiting, evaluate, side_by_side
from ilp.search.recursion.expressions import TRUE, Column, Value, members
from ilp.search.recursion.problem import MOST_OUTPUTS, Node, Query
from ilp.search.recursion.programs import MOST_CLAUSES, Production, Skeleton
from ilp.search.recursion.unrolling import Calls, Unroller
from ilp.search.recursion.vocabulary import Valuation
from ilp.work.meter import ROW

Outputs: TypeAlias = dict[Value, int]
"""The outputs of a call, each with a bit for every base rule that it may come from."""

NONE_TO_SPARE = 6
"""Of so few positives, a skeleton must prove all."""
STAGES = (0, 2, 3, 4, 6, 10)
"""A skeleton meets the smallest positives a few at a time, since most fail on the first."""
ENOUGH_CALLS = 60
"""Proofs that long are no accident."""


class Passed(NamedTuple):
    delay: int
    """How many levels its guards should wait."""
    calls: int
    skeleton: Skeleton
    bases: tuple[Production, ...]
    """The few that explain the most positives."""


class SkeletonProber:
    def __init__(self, unroller: Unroller, bases: Sequence[Production]) -> None:
        self.unroller, self.bases = unroller, bases
        self.problem, self.head = unroller.problem, unroller.problem.head
        self._seeds: dict[Query, dict[Node, Outputs]] = defaultdict(dict)

    def passing(self, skeletons: Sequence[Skeleton]) -> list[Passed]:
        """The skeletons that pass, those with the fewest calls first."""
        sources: dict[Skeleton, list[int]] = {skeleton: [] for skeleton in skeletons}
        made = dict.fromkeys(skeletons, 0)
        for start, end in pairwise(STAGES):
            unsure = [
                s
                for s, found in sources.items()
                if start <= 2 or s.tabled or made[s] < ENOUGH_CALLS or 0 in found
            ]
            pairs = list(product(unsure, self.problem.positive[start:end]))
            work = [(*pair, calls) for pair, calls in zip(pairs, self.unroller.unroll(pairs), strict=True)]
            self._seed((query, calls) for _, query, calls in work)
            outputs = side_by_side(self._outputs(*each) for each in work)
            for (skeleton, query, calls), found in zip(work, outputs, strict=True):
                made[skeleton] += len(calls)
                if calls or not skeleton.tabled:
                    sources[skeleton] += [found.get(value, 0) for value in query.pos]
            sources = {
                s: found for s, found in sources.items() if self._tolerates(found.count(0), len(found))
            }
        passed = (self._verdict(skeleton, found, made[skeleton]) for skeleton, found in sources.items())
        return sorted(filter(None, passed), key=lambda each: each.calls)

    def _tolerates(self, missed: int, tried: int) -> bool:
        """Wrong labels are likelier among many examples."""
        positives = len(self.problem.positive)
        if positives > FEW_EXAMPLES:
            return missed <= 2 + WRONG_LABELS * tried
        return missed <= (1 if positives > NONE_TO_SPARE else 0)

    def _verdict(self, skeleton: Skeleton, sources: list[int], calls: int) -> Passed | None:
        bases, left = self._best_bases(sources)
        if not bases or not self._tolerates(left[:2][-1], len(sources)):
            return None
        if not self.problem.signature.computes and self._suffice(bases):
            return None
        # Several bases, or one of many outputs, explain more by chance.
        delay = 0 if skeleton.tabled else (left[0] > left[-1]) + (not bases[0].output.determinate)
        if len(self.problem.positive) <= FEW_EXAMPLES:
            delay += 2 if left[-1] else 0
        elif left[-1] > 2 * WRONG_LABELS * len(sources):
            delay += 1
        return Passed(delay, calls, skeleton, bases)

    def _suffice(self, bases: Sequence[Production]) -> bool:
        """Whether these prove nearly all the positives with no recursion."""
        mask = sum(1 << self.bases.index(base) for base in bases)
        queries = self.problem.positive[: STAGES[-1]]
        direct = [self._seeds[q].get(q.inputs, {}).get(value, 0) & mask for q in queries for value in q.pos]
        return bool(self.head.free) and direct.count(0) <= WRONG_LABELS * len(direct)

    def _seed(self, work: Iterable[tuple[Query, Calls]]) -> None:
        """Note the base rules' outputs at each call."""
        seeds = self._seeds
        new = list({(q, node): None for q, calls in work for node in calls if node not in seeds[q]})
        if not new:
            return
        self.problem.budget.python(items=2 * len(new) * len(self.bases))
        bindings = Valuation(self.head.inputs, [node for _, node in new])
        tables = [seeds[query].setdefault(node, {}) for query, node in new]
        for number, base in enumerate(self.bases):
            column = bindings.column(base.output) if self.head.free else [TRUE] * len(new)
            for (query, _), outputs, value in zip(new, tables, column, strict=True):
                _record(outputs, query, value, 1 << number)

    def _outputs(self, skeleton: Skeleton, query: Query, calls: Calls) -> Waiting[Outputs]:
        """Fold the steps over the calls, from the deepest up."""
        seeds = self._seeds[query]
        if skeleton.passes_output:
            self.problem.budget.python(2, items=len(calls) * len(query.pos) / 2)
            return {v: reduce(or_, [seeds[node].get(v, 0) for node in calls], 0) for v in query.pos}
        self.problem.budget.python(2 + len(calls) * len(skeleton.rules))
        found: dict[Node, Outputs] = {}
        for node, below in calls.items():
            outputs: Outputs = {}
            for rule in skeleton.rules:
                for callees in product(*map(below.__getitem__, rule.descents)):
                    premises = [found.get(callee, {}) for callee in callees]
                    if all(premises):
                        for value, source in (yield from self._step(rule, node, premises)):
                            _record(outputs, query, value, source)
            # Last, because where there is no room for all, outputs from deep down are the likelier.
            for value, source in seeds[node].items():
                _record(outputs, query, value, source)
            found[node] = outputs
        return found.get(query.inputs, {})

    def _step(
        self, rule: Production, node: Node, premises: list[Outputs]
    ) -> Waiting[Iterable[tuple[Value, int]]]:
        results: list[Column] = [list(premises[0])]
        sources = list(premises[0].values())
        if len(premises) == 2:
            self.problem.budget.spend(ROW * len(premises[0]) * len(premises[1]))
            pairs = [(a, b, x & y) for a, x in premises[0].items() for b, y in premises[1].items() if x & y]
            results, sources = [[p[0] for p in pairs], [p[1] for p in pairs]], [p[2] for p in pairs]
        self.problem.budget.python(2, items=2 * len(sources))
        columns = [[value] * len(sources) for value in node] + results
        given = dict(zip(self.head.inputs + self.head.results, columns, strict=False))
        return zip((yield from evaluate(rule.output, given, len(sources))), sources, strict=True)

    def _best_bases(self, sources: list[int]) -> tuple[tuple[Production, ...], list[int]]:
        """Greedily, and among equals the smallest. Also how many positives are left after each."""
        covers = {
            base: cover
            for number, base in enumerate(self.bases)
            if (cover := {n for n, source in enumerate(sources) if source >> number & 1})
        }
        plain = (cover for base, cover in covers.items() if base.output.determinate and not base.surcharge)
        if any(len(cover) == len(sources) for cover in plain):
            covers = {base: cover for base, cover in covers.items() if base.output.determinate}
        most = max(map(len, covers.values()), default=0)
        chosen: list[Production] = []
        left, counts = set(range(len(sources))), []
        while covers and len(chosen) < MOST_CLAUSES // 2:
            best = max(
                covers,
                key=lambda b: (
                    not b.surcharge and bool(covers[b] & left),
                    len(covers[b] & left),
                    len(covers[b]),
                ),
            )
            cover = covers.pop(best)
            if not cover & left and len(cover) < most:
                break
            left = left - cover
            chosen.append(best)
            counts.append(len(left))
        return tuple(chosen), counts


def _record(outputs: Outputs, query: Query, value: Value, source: int) -> None:
    for member in members(value):
        if member in outputs:
            outputs[member] |= source
        elif member in query.pos or (len(outputs) < MOST_OUTPUTS and query.may_lead(member)):
            outputs[member] = source
