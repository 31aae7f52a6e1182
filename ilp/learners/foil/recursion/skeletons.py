"""Proposes skeletons, simplest first: the recursive rules of a program, before any guard."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, islice, permutations
from typing import TypeAlias

from ilp.learners.foil.recursion.expressions import STUCK, Bindings, Expression, Vocabulary, calls_of, members
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.programs import Descent, Rule
from ilp.learners.foil.recursion.proofs import ABYSS, Unroller

Skeleton: TypeAlias = tuple[Rule, ...]

LONGEST_DESCENT = 3
LONGEST_STEP = 4
LONGEST_PATTERN = 5


def level(skeleton: Skeleton) -> int:
    """The choices that a skeleton takes: its distinct literals, and its recursive calls."""
    return len(frozenset().union(*(rule.calls for rule in skeleton))) + sum(len(r.descents) for r in skeleton)


class Skeletons:
    def __init__(self, problem: Problem, unroller: Unroller) -> None:
        self.problem, self.head, self.unroller = problem, problem.head, unroller
        self.operations = [operation for operation in problem.signature.operations if operation.gives]
        self.queries = problem.positive[:6] + problem.positive[6:][-6:]
        self.starts = [query.inputs for query in self.queries]
        self._inputs = Vocabulary(Bindings(self.head.inputs, self.starts), self.operations)
        self._seen: set[tuple[tuple[tuple[frozenset[int], ...], ...], ...]] = set()
        self.descents = cache(self._descents)
        self.rules = cache(self._rules)
        self.bases = cache(self._bases)
        self._steps = cache(self._step_vocabulary)

    def at(self, wanted: int) -> Iterator[Skeleton]:
        """One recursive rule, or two of one call each."""
        yield from ((rule,) for rule in self.rules(wanted) if self._uses_results(rule))
        linear = [rule for lower in range(2, wanted) for rule in self.rules(lower) if len(rule.descents) == 1]
        for pair in combinations(linear, 2):
            self.problem.meter.spend(3)
            if len(pair[0].calls | pair[1].calls) + 2 == wanted and self._go_together(*pair):
                yield pair

    def _bases(self, size: int) -> list[Rule]:
        """The base rules of up to `size` literals."""
        if self.head.output is None:
            return [Rule(self.head, (), self.head.results[0])]
        known = self._steps(0).up_to(size)
        return [Rule(self.head, (), e) for e in known if e.types & self.head.results[0].types]

    def _descents(self, size: int) -> list[Descent]:
        """The ways to reach other inputs that can be taken twice running."""
        found = []
        for descent in self._inputs.choices([e.types for e in self.head.inputs], size):
            if all(e.leaves for e in descent) and self._leads_on(descent):
                found.append(descent)
        return found

    def _leads_on(self, descent: Descent) -> bool:
        # An argument that changes must come from itself, or two could only trade places for ever.
        if not any(
            new is not old and old in new.leaves for new, old in zip(descent, self.head.inputs, strict=True)
        ):
            return False
        below = self.unroller.below(descent, self.starts)
        second = {node: start for start in self.starts for node in below[start][:4] if node != start}
        if ABYSS in second:
            return False
        self.unroller.below(descent, second)
        return any(new not in (node, start) for node, start in second.items() for new in below[node])

    def _rules(self, wanted: int) -> list[Rule]:
        found = []
        for count in (1, 2):
            for descents in self._calls(count, wanted - count):
                used = calls_of(e for descent in descents for e in descent)
                for step in self._outputs(count, min(wanted - count, LONGEST_STEP)):
                    self.problem.meter.spend(3)
                    if len(used | step.calls) + count == wanted:
                        found.append(Rule(self.head, descents, step))
        return found

    def _calls(self, count: int, size: int) -> Iterator[tuple[Descent, ...]]:
        longest = min(size, LONGEST_DESCENT if count == 1 else LONGEST_DESCENT - 1)
        descents = [descent for smaller in range(1, longest + 1) for descent in self.descents(smaller)]
        for chosen in combinations(descents, count):
            self.problem.meter.spend(10)
            if len(calls_of(e for descent in chosen for e in descent)) <= longest:
                yield chosen

    def _outputs(self, count: int, size: int) -> list[Expression]:
        """Steps for a rule with `count` calls. With two, both results are needed."""
        if self.head.output is None:
            return [self.head.results[0]]
        needed = set(self.head.results) if count == 2 else set()
        known = self._steps(count).up_to(size)
        return [e for e in known if e.types & self.head.results[0].types and needed <= e.leaves]

    def _step_vocabulary(self, count: int) -> Vocabulary:
        """Over made-up rows: calls near the queries, with outputs that results may be like."""
        nodes = list(self.starts)
        for descent in self.descents(1)[:4]:
            for calls in self.unroller.unroll(self.problem.positive[:2], (descent,), False):
                nodes += list(calls or ())[:3]
        nodes = list(dict.fromkeys(nodes))
        rows = nodes
        if count:
            ends = [self._steps(0).bindings.column(base.output)[-1] for base in self.bases(1)]
            known = [*(v for end in ends for v in members(end)[:1]), *(q.pos[0] for q in self.queries[:4])]
            values = [value for value in dict.fromkeys(known) if value != STUCK]
            results = list(islice(permutations(values * count, count), 60))
            rows = [nodes[n % len(nodes)] + results[n * 7 % len(results)] for n in range(48)]
        return Vocabulary(Bindings(self.head.inputs + self.head.results[:count], rows), self.operations)

    def _uses_results(self, rule: Rule) -> bool:
        return self.head.results[0] in rule.output.leaves

    def _go_together(self, first: Rule, second: Rule) -> bool:
        """A rule may drop its call's result only to choose between that and something else."""
        if self._uses_results(first) and self._uses_results(second):
            return True
        return first.descents == second.descents and (first.is_tail_recursive or second.is_tail_recursive)
