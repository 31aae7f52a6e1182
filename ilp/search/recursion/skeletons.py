"""Proposes skeletons by level: the number of distinct literals and of recursive calls in them."""

from collections.abc import Container, Iterator
from functools import cache
from itertools import combinations, product

from ilp.search.recursion.descents import Descents
from ilp.search.recursion.expressions import STUCK, Expression, Operation, calls_of, members
from ilp.search.recursion.operations import Constructor
from ilp.search.recursion.programs import LONGEST_STEP, Descent, Production, Skeleton
from ilp.search.recursion.unrolling import Unroller
from ilp.search.recursion.vocabulary import Expressions, Valuation
from ilp.search.shapes import split
from ilp.work.meter import ROW

_STRIDE = 37
"""A prime, so that stepping by it mixes calls and results."""

MOST_NODES = 200
"""Calls that a walk through tables is tried on."""
SAMPLE_VALUES = 6
"""Of each kind, on which expressions are told apart."""
UNSUPPORTED_BASE = 4
"""In literals, for a base clause that gives its input back where no example does."""
LONGEST_DESCENT = 3
"""Literals between the inputs of a call and those of the next."""


class Skeletons:
    def __init__(self, unroller: Unroller) -> None:
        self.problem, self.head = unroller.problem, unroller.problem.head
        self.descents = Descents(unroller)
        self._vocabulary = cache(self._step_vocabulary)
        self._steps = cache(self._find_steps)
        self._base = cache(self._base_rule)
        self._linear = cache(self._find_linear)

    def bases(self, size: int) -> list[Production]:
        """The base rules of up to `size` literals."""
        if not self.head.free:
            return [self._base(self.head.results[0])]
        return [self._base(e) for e in self._vocabulary(0).up_to(size) if self._is_output(e)]

    def walks(self) -> Iterator[list[Skeleton]]:
        """Tail recursions, the likeliest kinds first: by one literal, by either of two, and by two."""
        short = [
            Production(self.head, (descent,), self.head.results[0]) for descent in self.descents.up_to(1)
        ]
        yield [Skeleton(rule) for rule in short]
        yield [Skeleton(*pair) for pair in combinations(short, 2)]
        yield [
            Skeleton(Production(self.head, (d,), self.head.results[0]))
            for d in self.descents.up_to(2)[len(short) :]
        ]

    def single(self, level: int) -> Iterator[Skeleton]:
        """One rule, with one recursive call or two."""
        for first, second in combinations(self.descents.up_to(min(level - 1, LONGEST_DESCENT - 1)), 2):
            self.problem.budget.python(1 / 2)
            if calls_of(first) == calls_of(second):  # One literal splits the input: no further choice.
                yield from map(Skeleton, self._rules((first, second), level + 1))
            elif len(calls_of(first + second)) < LONGEST_DESCENT and _are_peers(first, second):
                yield from map(
                    Skeleton, self._rules((first, second), level) if self._branch(first, second) else ()
                )
        yield from (Skeleton(rule) for rule in self._linear(level) if self._uses_result(rule))

    def pairs(self, level: int, enough: Container[Production]) -> Iterator[Skeleton]:
        """Two rules of one call each. `enough` are the rules that prove the positives alone.

        The usual pairs are a step taken only at times, and a choice of ways down. Others wait a level.
        """
        rules = [rule for lower in range(2, level) for rule in self._linear(lower)]
        passing = [rule for rule in rules if rule.is_tail_recursive]
        stepping = [rule for rule in rules if not rule.is_tail_recursive]
        by_descent = {rule.descents: rule for rule in passing}
        for rule in stepping:
            if len(rule.calls) + 2 + (not self._uses_result(rule)) == level:
                yield Skeleton(by_descent[rule.descents], rule)
        for first, second in self._pairs(passing, level - 2) + self._pairs(passing, level - 3):
            late = bool(self.head.free) and (first in enough or second in enough)
            if len(first.calls | second.calls) + 2 + late == level:
                yield Skeleton(first, second)
        needy = [rule for rule in rules if self._uses_result(rule) and rule not in enough]
        for first, second in self._pairs(needy, level - 3):
            passes = first.is_tail_recursive + second.is_tail_recursive
            if not passes or (passes == 1 and first.descents != second.descents):
                yield Skeleton(first, second)

    def _pairs(self, rules: list[Production], size: int) -> list[tuple[Production, Production]]:
        rules = [rule for rule in rules if len(rule.calls) <= size]
        self.problem.budget.spend(ROW * len(rules) ** 2)
        pairs = (pair for pair in combinations(rules, 2) if len(pair[0].calls | pair[1].calls) == size)
        return [
            (a, b) for a, b in pairs if a.descents == b.descents or self._branch(*a.descents, *b.descents)
        ]

    def _branch(self, first: Descent, second: Descent) -> bool:
        """Two ways down would reach a whole plane of calls, unless each ends or there is one input."""
        return len(first) == 1 or (self.descents.ends(first) and self.descents.ends(second))

    def _base_rule(self, output: Expression) -> Production:
        """Over facts, p(X,X) is a short way to end a walk but a claim that no example may support."""
        if self.head.free and not self.problem.signature.computes:
            column = self._vocabulary(0).bindings.column
            for place, variable in enumerate(self.head.inputs):
                returns = all(x <= y for x, y in zip(column(variable), column(output), strict=True) if y)
                if returns and not any(query.inputs[place] in query.pos for query in self.problem.positive):
                    return Production(self.head, (), output, UNSUPPORTED_BASE)
        return Production(self.head, (), output)

    def _find_linear(self, level: int) -> list[Production]:
        descents = self.descents.up_to(min(level - 1, LONGEST_DESCENT))
        return [rule for descent in descents for rule in self._rules((descent,), level)]

    def _rules(self, descents: tuple[Descent, ...], level: int) -> list[Production]:
        used = calls_of(argument for descent in descents for argument in descent)
        size = level - len(descents)
        if size < len(used):
            return []
        # A step may share one literal with the descent, such as the one that splits a list.
        steps = self._steps(len(descents), min(size - len(used) + 1, LONGEST_STEP))
        self.problem.budget.python(items=len(steps))
        return [Production(self.head, descents, step) for step in steps if len(used | step.calls) == size]

    def _find_steps(self, count: int, size: int) -> list[Expression]:
        """The steps of a rule with `count` calls. With two, both results are needed."""
        if not self.head.free:
            return [self.head.results[0]]
        needed = set(self.head.results if count == 2 else ())
        known = self._vocabulary(count).up_to(size)
        return [e for e in known if self._is_output(e) and e.leaves and needed <= e.leaves]

    def _step_vocabulary(self, count: int) -> Expressions:
        """Expressions on made-up rows: calls near the queries, with outputs that results may be like."""
        rows = nodes = self.descents.typical_calls()
        if count:
            ends = (self._vocabulary(0).bindings.column(base.output)[-1] for base in self.bases(1))
            known = [
                *(v for end in ends for v in members(end)[:1]),
                *(q.pos[0] for q in self.descents.queries[:SAMPLE_VALUES]),
                *(
                    ()
                    if self.problem.signature.computes
                    else (node[0] for node in nodes[::-1][:SAMPLE_VALUES])
                ),
            ]
            results = list(product([value for value in dict.fromkeys(known) if value != STUCK], repeat=count))
            # A table answers few made-up questions, but cheaply.
            length = len(nodes) + SAMPLE_VALUES * count if self.problem.signature.computes else MOST_NODES
            rows = [nodes[n % len(nodes)] + results[n * _STRIDE % len(results)] for n in range(length)]
        bindings = Valuation(self.head.inputs + self.head.results[:count], rows)
        operations = self.problem.signature.functions
        outputs = (self.problem.symbols.terms[min(query.pos[0])] for query in self.problem.positive)
        if not any(split(output)[0] for output in outputs):
            operations = [operation for operation in operations if not isinstance(operation, Constructor)]
        return Expressions(bindings, operations + self.problem.bundling, self._in_step if count else _in_base)

    def _in_step(self, operation: Operation, args: tuple[Expression, ...], size: int) -> bool:
        """A step builds on each result once, with small ingredients made from the inputs."""
        uses = [leaf for arg in args for leaf in arg.leaves if leaf in self.head.results]
        if operation in self.problem.bundling:
            return bool(uses) and (size == 1 or isinstance(operation, Constructor))
        if len(operation.gives) > 1:
            return not operation.is_costly and size <= (1 if uses else 2)
        if not uses:
            wraps = isinstance(operation, Constructor) and any(not arg.leaves for arg in args)  # As in [H].
            return size <= 2 + wraps
        return size == 1 or len(uses) == len(set(uses))

    def _is_output(self, expression: Expression) -> bool:
        return bool(expression.types & self.head.results[0].types)

    def _uses_result(self, rule: Production) -> bool:
        return self.head.results[0] in rule.output.leaves


def _in_base(operation: Operation, _: tuple[Expression, ...], size: int) -> bool:
    return operation.is_pattern or not operation.is_costly or size == 1


def _are_peers(first: Descent, second: Descent) -> bool:
    """Two calls in one clause split their input evenly, except that a number may go down twice."""
    return len(calls_of(first)) == len(calls_of(second)) or all("<number>" in e.types for e in first)
