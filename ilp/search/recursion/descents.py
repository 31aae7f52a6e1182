"""The ways from a call's inputs to a recursive call's that look well-founded on the examples."""

from functools import cache

from ilp.logic.terms import Term, weight
from ilp.search.recursion.batches import Waiting, side_by_side
from ilp.search.recursion.expressions import Expression, Operation
from ilp.search.recursion.operations import Constructor
from ilp.search.recursion.problem import Node
from ilp.search.recursion.programs import Descent, Production, Skeleton, walks_facts
from ilp.search.recursion.unrolling import Calls, Unroller, is_endless
from ilp.search.recursion.vocabulary import Expressions, Valuation

TRIED_ON = 12
"""The smallest positives, on which descents are compared."""
FOLLOWED = 4
"""Descents, and calls below each, that are followed to get more inputs."""


class Descents:
    def __init__(self, unroller: Unroller) -> None:
        self.unroller, self.head, self.signature = unroller, unroller.problem.head, unroller.problem.signature
        self.queries = unroller.problem.positive[:TRIED_ON]
        self._starts = [query.inputs for query in self.queries]
        self._vocabulary = Expressions(
            Valuation(self.head.inputs, self._starts), self.signature.functions, self._admits
        )
        self._of_size = cache(self._find)
        self.ends = cache(self._ends)

    def up_to(self, size: int) -> list[Descent]:
        return [descent for smaller in range(1, size + 1) for descent in self._of_size(smaller)]

    def typical_calls(self) -> list[Node]:
        """The queries, and the deepest calls below the smallest."""
        deepest = (
            node
            for d in self.up_to(1)[:FOLLOWED]
            for calls in self._unroll(d)
            for node in list(calls)[:FOLLOWED]
        )
        return list(dict.fromkeys([*self._starts, *deepest]))

    def _admits(self, operation: Operation, _: tuple[Expression, ...], size: int) -> bool:
        if any(types & self.signature.keys for types in operation.takes):
            return False
        if isinstance(operation, Constructor):  # Only for an accumulator, beside an input that shrinks.
            return size <= 2 and len(self.head.inputs) > 1 and len(operation.takes) <= 2
        return not operation.is_costly or size <= 1 + operation.determinate

    def _ends(self, descent: Descent) -> bool:
        """Whether it fails in the end, with no guard to stop it."""
        return not any(map(is_endless, self._unroll(descent)))

    def _unroll(self, descent: Descent) -> list[Calls]:
        skeleton = Skeleton(Production(self.head, (descent,), self.head.results[0]))
        return self.unroller.unroll((skeleton, query) for query in self.queries[:2])

    def _find(self, size: int) -> list[Descent]:
        choices = list(
            filter(self._descends, self._vocabulary.choices([e.types for e in self.head.inputs], size))
        )
        leads_on = side_by_side(map(self._leads_on, choices))
        return [descent for descent, kept in zip(choices, leads_on, strict=True) if kept]

    def _descends(self, descent: Descent) -> bool:
        """Each argument comes from its own old value, and not all that change grow."""
        self.signature.budget.python(2)
        changes = [(old, new) for old, new in zip(self.head.inputs, descent, strict=True) if old is not new]
        return all(old in new.leaves for old, new in changes) and not all(self._grows(*c) for c in changes)

    def _grows(self, old: Expression, new: Expression) -> bool:
        if walks_facts((new,)):
            return False
        terms, column = self.signature.symbols.terms, self._vocabulary.bindings.column
        pairs = zip(column(old), column(new), strict=True)
        return any(self._is_larger(terms[min(after)], terms[min(before)]) for before, after in pairs if after)

    def _is_larger(self, after: Term, before: Term) -> bool:
        if isinstance(after, int) and isinstance(before, int):
            # A number may count up if another input can say where to stop.
            return before > 0 and after > before + (len(self.head.inputs) > 1)
        return weight(after) > weight(before)

    def _leads_on(self, descent: Descent) -> Waiting[bool]:
        """Whether it can be taken twice running, to somewhere new."""
        below = yield from self.unroller.below(descent, self._starts)
        if all(start in below[start] for start in self._starts if below[start]):
            return False
        second = {node: start for start in self._starts for node in below[start][:FOLLOWED] if node != start}
        yield from self.unroller.below(descent, list(second))
        return any(new not in (node, start) for node, start in second.items() for new in below[node])
