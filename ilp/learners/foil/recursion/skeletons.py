"""Proposes skeletons by level: the number of distinct literals and of recursive calls in them."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import combinations, product

from ilp.learners.foil.recursion.expressions import STUCK, Expression, calls_of, members
from ilp.learners.foil.recursion.problem import Node, weight
from ilp.learners.foil.recursion.programs import Descent, Rule, Skeleton
from ilp.learners.foil.recursion.unrolling import ABYSS, Unroller
from ilp.learners.foil.recursion.vocabulary import Bindings, Vocabulary

LONGEST_DESCENT = 3
LONGEST_STEP = 4


class Skeletons:
    def __init__(self, unroller: Unroller) -> None:
        self.unroller, self.problem, self.head = unroller, unroller.problem, unroller.problem.head
        self.operations = [operation for operation in self.problem.signature.operations if operation.gives]
        self.queries = self.problem.positive[:12]
        self.starts = [query.inputs for query in self.queries]
        self._inputs = Vocabulary(Bindings(self.head.inputs, self.starts), self.operations, LONGEST_DESCENT)
        self._descents = cache(self._find_descents)
        self._steps = cache(self._find_steps)
        self._vocabulary = cache(self._step_vocabulary)
        self._linear = cache(self._find_linear)

    def bases(self, size: int) -> list[Rule]:
        """The base rules of up to `size` literals."""
        if self.head.output is None:
            return [Rule(self.head, (), self.head.results[0])]
        return [Rule(self.head, (), e) for e in self._vocabulary(0).up_to(size) if self._is_output(e)]

    def single(self, level: int) -> Iterator[Skeleton]:
        """One rule, with one recursive call or two."""
        yield from (Skeleton(rule) for rule in self._linear(level) if self._uses_result(rule))
        longest = min(level - 2, LONGEST_DESCENT - 1)
        descents = [descent for size in range(1, longest + 1) for descent in self._descents(size)]
        for pair in combinations(descents, 2):
            self.problem.budget.spend(15)
            if len(calls_of(pair[0] + pair[1])) <= longest:
                yield from map(Skeleton, self._rules(pair, level))

    def pairs(self, level: int, enough: Container[Rule]) -> Iterator[Skeleton]:
        """Two rules of one call each. `enough` are the rules that prove the positives alone.

        The usual pairs are a step taken only at times, and a choice of ways down. Others wait a level.
        """
        rules = [rule for lower in range(2, level) for rule in self._linear(lower)]
        passing = [rule for rule in rules if rule.is_tail_recursive]
        self.problem.budget.spend(2 * len(rules) * len(passing))
        for (number, first), second in product(enumerate(passing), rules):
            if first.descents == second.descents and first is not second:
                late = not self._uses_result(second)
            elif second.is_tail_recursive and second not in passing[: number + 1]:
                late = self.head.output is not None and (first in enough or second in enough)
            else:
                continue
            if len(first.calls | second.calls) + 2 + late == level:
                yield Skeleton(first, second)
        rules = [r for r in rules if self._uses_result(r) and r not in enough and len(r.calls) + 3 <= level]
        self.problem.budget.spend(len(rules) ** 2)
        for first, second in combinations(rules, 2):
            usual = first.is_tail_recursive or second.is_tail_recursive
            if len(first.calls | second.calls) + 3 == level and not (
                usual and (first.descents == second.descents or first.output is second.output)
            ):
                yield Skeleton(first, second)

    def _find_linear(self, level: int) -> list[Rule]:
        descents = (d for size in range(1, min(level - 1, LONGEST_DESCENT) + 1) for d in self._descents(size))
        return [rule for descent in descents for rule in self._rules((descent,), level)]

    def _rules(self, descents: tuple[Descent, ...], level: int) -> list[Rule]:
        used = calls_of(argument for descent in descents for argument in descent)
        size = level - len(descents)
        steps = self._steps(len(descents), size - len(used), min(size, LONGEST_STEP))
        self.problem.budget.spend(3 * len(steps))
        return [Rule(self.head, descents, step) for step in steps if len(used | step.calls) == size]

    def _find_steps(self, count: int, least: int, most: int) -> list[Expression]:
        """For a rule with `count` calls. With two, both results are needed."""
        if self.head.output is None:
            return [self.head.results[0]]
        needed = set(self.head.results if count == 2 else ())
        known = self._vocabulary(count).up_to(min(most, least + 1) if least else 0)
        return [e for e in known if self._is_output(e) and needed <= e.leaves and e.leaves]

    def _find_descents(self, size: int) -> list[Descent]:
        choices = self._inputs.choices([e.types for e in self.head.inputs], size)
        choices = [descent for descent in choices if self._is_plausible(descent)]
        return [descent for descent in choices if self._leads_on(descent)]

    def _is_plausible(self, descent: Descent) -> bool:
        """Each argument comes from its own old value, and not all that change grow."""
        changes = [(old, new) for old, new in zip(self.head.inputs, descent, strict=True) if old is not new]
        if not all(old in new.leaves for old, new in changes):
            return False
        return not all(self._grows(old, new) for old, new in changes)

    def _grows(self, old: Expression, new: Expression) -> bool:
        terms, column = self.problem.signature.symbols.terms, self._inputs.bindings.column
        pairs = ((min(a), min(b)) for a, b in zip(column(old), column(new), strict=True) if b)
        return any(weight(terms[after]) > weight(terms[before]) for before, after in pairs)

    def _leads_on(self, descent: Descent) -> bool:
        """Whether it can be taken twice running, to somewhere new."""
        below = self.unroller.below(descent, self.starts)
        second = {node: start for start in self.starts for node in below[start][:4] if node != start}
        self.unroller.below(descent, second)
        return any(new not in (node, start) for node, start in second.items() for new in below[node])

    def _step_vocabulary(self, count: int) -> Vocabulary:
        """On made-up rows: calls near the queries, with outputs that results may be like."""
        nodes: list[Node] = list(self.starts)
        for descent in self._descents(1)[:4]:
            for calls in self.unroller.unroll(
                self.queries[:2], Skeleton(Rule(self.head, (descent,), descent[0]))
            ):
                nodes += list(calls)[:3]
        rows = nodes = list(dict.fromkeys(nodes))
        if count:
            ends = (self._vocabulary(0).bindings.column(base.output)[-1] for base in self.bases(1))
            known = [*(v for end in ends for v in members(end)[:1]), *(q.pos[0] for q in self.queries[:6])]
            results = list(product([value for value in dict.fromkeys(known) if value != STUCK], repeat=count))
            rows = [
                nodes[n % len(nodes)] + results[n * 37 % len(results)] for n in range(len(nodes) + 6 * count)
            ]
        bindings = Bindings(self.head.inputs + self.head.results[:count], rows)
        return Vocabulary(bindings, self.operations, LONGEST_STEP)

    def _is_output(self, expression: Expression) -> bool:
        return bool(expression.types & self.head.results[0].types)

    def _uses_result(self, rule: Rule) -> bool:
        return self.head.results[0] in rule.output.leaves
