"""The tests that a guard may make, each with the rows on which it holds."""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import reduce
from operator import and_

import numpy as np

from ilp.language.calls import MOST_CONSTANTS
from ilp.language.prices import AGAINST_GUESS, EQUALITY, NEGATION
from ilp.language.thresholds import cuts, threshold
from ilp.logic.rows import Mask
from ilp.search.recursion.expressions import MOST_CALLS, OTHER, STUCK, Expression, Operation, Value
from ilp.search.recursion.operations import Constant, Constructor, PrologCall, Threshold
from ilp.search.recursion.programs import Production, Test
from ilp.search.recursion.signature import Signature
from ilp.search.recursion.vocabulary import Expressions, Valuation
from ilp.work.meter import OBJECT, ROW


class GuardTests:
    """Sets of rows are integers with a byte for each row."""

    def __init__(
        self, rule: Production, rows: Sequence[Sequence[Value]], signature: Signature, size: int
    ) -> None:
        self.rule, self.signature, self.size = rule, signature, size
        self.bindings = Valuation(rule.variables, rows)
        self.vocabulary = Expressions(self.bindings, signature.operations, self._admits)
        known = self.vocabulary.up_to(size)
        signature.budget.python(2 * len(known), items=len(known) * len(rows) / 2)
        self._all = _rows([True] * len(rows))
        self._exists = {e: _rows(map(bool, self.bindings.column(e))) for e in known}
        self._unknown = {e: _rows(map({OTHER, STUCK}.__contains__, self.bindings.column(e))) for e in known}

    def distinct(self) -> tuple[list[Test | None], list[float], Mask]:
        """No test, then the smallest for each set of rows; the literals that each adds; tests by rows."""
        best: dict[int, tuple[Test | None, float]] = {self._all: (None, 0)}
        for size in range(self.size + 1):
            for test, rows in self._of_size(size):
                if rows and (rows not in best or size + test.surcharge < best[rows][1]):
                    best[rows] = test, size + test.surcharge
        truth = np.frombuffer(b"".join(rows.to_bytes(self.bindings.length) for rows in best), bool)
        return [t for t, _ in best.values()], [s for _, s in best.values()], truth.reshape(len(best), -1)

    def _admits(self, operation: Operation, _: tuple[Expression, ...], size: int) -> bool:
        return not isinstance(operation, Constructor) and (
            not operation.is_costly or size == 1 < self.size - 1
        )

    def _of_size(self, size: int) -> Iterator[tuple[Test, int]]:
        vocabulary, extra = self.vocabulary, self.vocabulary.extra
        if size:
            for left in vocabulary.of_size(size):
                yield from self._both_ways(Test(left), self._exists[left], left.args)
        typed = [e for e in vocabulary.up_to(size) if e.types]
        self.signature.budget.spend(ROW * len(typed) ** 2)
        for index, left in enumerate(typed):
            for right in typed[:index]:
                if left.types & right.types and len(extra[left] | extra[right]) == size:
                    named = any(isinstance(side.operation, Constant) for side in (left, right))
                    surcharge = -EQUALITY if named and size else EQUALITY * (2 - bool(size))
                    many, single = sorted((left, right), key=self._is_single)
                    yield from self._equation(many, single, surcharge)
        if size:
            for left in vocabulary.of_size(size - 1):
                for constant in self._constants(left):
                    yield from self._equation(left, constant, AGAINST_GUESS)
        # A threshold fits a few queries too easily, so it waits its turn with the tests that are longer.
        if size > 1:
            for left in vocabulary.of_size(size - 2):
                yield from self._thresholds(left)

    def _thresholds(self, expression: Expression) -> Iterator[tuple[Test, int]]:
        """Thresholds on a number in the example's terms. One that is computed has too many ways to fit."""
        signature, terms = self.signature, self.signature.symbols.terms
        is_part = all(operation.is_pattern for operation, _ in expression.calls) and bool(expression.leaves)
        if not is_part or not signature.takes_thresholds(expression.types) or self._unknown[expression]:
            return
        values = [terms[min(value)] if value else math.nan for value in self.bindings.column(expression)]
        if all(isinstance(value, int | float) for value in values):
            numbers = np.array(values, np.float64)
            for below, above in cuts(numbers, MOST_CALLS // 2).tolist():
                signature.budget.python(4)
                for name, holds in (("=<", numbers <= below), (">", numbers >= above)):
                    test = Threshold(
                        name, threshold(below, above), expression.types, signature.symbols, signature.budget
                    )
                    yield (
                        Test(test(expression)[0], surcharge=AGAINST_GUESS),
                        int.from_bytes(holds.tobytes()),
                    )

    def _equation(self, left: Expression, right: Expression, surcharge: float) -> Iterator[tuple[Test, int]]:
        self.signature.budget.spend(2 * OBJECT + ROW * self.bindings.length / 2)
        apart = _rows(map(frozenset.isdisjoint, self.bindings.column(left), self.bindings.column(right)))
        if apart | self._unknown[left] != self._all:
            needs = [left, right] if self._is_single(left) else [*left.args, right]
            yield from self._both_ways(Test(left, right, False, surcharge), self._all ^ apart, needs)

    def _both_ways(self, test: Test, rows: int, needs: Sequence[Expression]) -> Iterator[tuple[Test, int]]:
        """A test and its negation, which holds where what it `needs` has one value and the test fails."""
        # Of a term that stands for many, either may be true.
        unknown = self._unknown[test.left] | self._unknown.get(test.right or test.left, 0)
        yield test, rows | unknown
        if self._is_negatable(test.left) and all(map(self._is_single, needs)):
            defined = reduce(and_, (self._exists.get(need, self._all) for need in needs), self._all)
            inequality = test.right is not None and self._is_single(test.left)
            surcharge = NEGATION + max(test.surcharge, inequality)
            yield Test(test.left, test.right, True, surcharge), defined & ~rows | unknown

    def _is_negatable(self, expression: Expression) -> bool:
        """Not a table that is cut off at the edge of the world."""
        operation, partial = expression.operation, self.signature.language.partial
        return self.signature.language.negation and not (
            isinstance(operation, PrologCall) and operation.predicate in partial
        )

    def _is_single(self, expression: Expression) -> bool:
        """Whether it has one value, given the rule's variables."""
        operation = expression.operation
        if operation is None or expression in self.rule.variables:
            return True
        return operation.determinate and all(map(self._is_single, expression.args))

    def _constants(self, expression: Expression) -> Iterator[Expression]:
        """The atomic terms that `expression` often takes."""
        signature = self.signature
        if expression.types and expression.leaves and self._is_single(expression):
            for value, count in Counter(self.bindings.column(expression)).most_common(MOST_CONSTANTS):
                if count > 2 and value and min(value) >= 0:
                    term = signature.symbols.terms[min(value)]
                    if isinstance(term, str | int | float) and signature.takes_constants(
                        expression.types, term
                    ):
                        yield Constant(term, expression.types, signature.symbols, signature.budget)()[0]


def _rows(truth: Iterable[bool]) -> int:
    return int.from_bytes(bytes(truth))
