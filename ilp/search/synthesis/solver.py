"""One function from examples: an expression for all of them, or cases that guards choose among.

The cases are found as by Alur et al. 2017, but from the guard's side: each guard is tried, and an expression
is sought for the examples that it lets through.
"""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import log2, sqrt

from ilp.objective.score import WRONG_LABELS
from ilp.relations.window import spread
from ilp.search.synthesis.bank import Bank, Toolbox
from ilp.search.synthesis.deduction import Deducer
from ilp.search.synthesis.expressions import YES, Expression, RowSet, Value, Values, only, rows_where
from ilp.search.synthesis.guards import guard_for, guards_of
from ilp.search.synthesis.itemwise import NO, SubtaskSolver
from ilp.search.synthesis.operations import CASE, CASES, Fixed

DEEP, SHALLOW = 3, 1
"""The depth of the splits for all the examples, and for those of one case."""
MOST_GUARDS = 150
EVENNESS = 2
"""A guard is tried as if it were so much cheaper, for each doubling of its smaller side."""
BRANCHES = (4, 2, 1)
"""The cases that are tried as the first, as the second, and as each later one."""
MOST_CASES = 8
UNANSWERED = 14
"""The cost of an example that no case answers, as if its output were a mistake."""
MEMORISING_SHARE = 0.6
"""Cases that cost over this share of stating the outputs outright would fit any."""
MOST_STEP_ROWS = 80


class Solver:
    """For one state of a bank."""

    def __init__(self, bank: Bank, steps: SubtaskSolver | None) -> None:
        self._bank, self._deducer = bank, Deducer(bank, steps)
        self._depth = SHALLOW

    @cached_property
    def guards(self) -> list[Expression]:
        return guards_of(self._bank)

    def whole(self, wanted: Values, bound: int) -> Expression | None:
        """The cheapest expression with no cases."""
        best = None
        for depth in range(SHALLOW, DEEP + 1):
            best = self._deducer.solve(wanted, best.cost if best else bound, depth) or best
        return best

    def by_cases(self, wanted: Values, bound: int, depth: int = SHALLOW) -> Expression | None:
        """The cheapest cases, whose expressions take splits up to so deep."""
        self._depth = depth
        may_miss = int(WRONG_LABELS * Expression(wanted).known.bit_count())
        return self._cases(wanted, min(bound, int(MEMORISING_SHARE * sum(map(_worth, wanted)))), 0, may_miss)

    def _cases(self, wanted: Values, bound: int, earlier: int, may_miss: int) -> Expression | None:
        """The cheapest cases for the wanted values, after so many `earlier` ones."""
        rows, best = Expression(wanted).known, None
        for guard, then in self._first_cases(wanted, bound)[: BRANCHES[min(earlier, len(BRANCHES) - 1)]]:
            rest, room = only(wanted, ~guard.known), bound - CASE - guard.cost - then.cost
            left = (rows & ~guard.known).bit_count()
            otherwise = self._deducer.solve(rest, room, self._depth if earlier else 2 * self._depth)
            if earlier + 2 < MOST_CASES and left > 1:
                otherwise = (
                    self._cases(rest, otherwise.cost if otherwise else room, earlier + 1, may_miss)
                    or otherwise
                )
            if otherwise:
                best = self._simplest(guard, then, otherwise, wanted)
                bound = best.cost
            elif left <= may_miss and UNANSWERED * left < room:
                best = CASES(guard, then)
                bound = best.cost = best.cost + UNANSWERED * left
        return best

    def _simplest(
        self, guard: Expression, then: Expression, otherwise: Expression, wanted: Values
    ) -> Expression:
        """The two cases under the cheapest guard that will do, or the one that answers every example."""
        rows = Expression(wanted).known
        first, second = rows & ~otherwise.right_on(wanted), rows & ~then.right_on(wanted)
        if not first or not second:
            return then if first else otherwise
        if first & second:  # Some examples go unanswered, and the second's cost allows for them.
            return CASES(guard, then, otherwise)
        cheaper = next(each for each in self.guards if each.known & (first | second) == first)
        return CASES(cheaper, then, otherwise)

    def _first_cases(self, wanted: Values, bound: int) -> list[tuple[Expression, Expression]]:
        """Guards with the expressions for their examples, those that answer most for their cost first."""
        rows, merits = Expression(wanted).known, dict[tuple[Expression, Expression], float]()
        affordable = (each for each in reversed(self.guards) if each.cost + CASE + 1 < bound)
        guards = {each.known & rows: each for each in affordable if each.known & rows not in (0, rows)}
        self._bank.tools.meter.python(0, items=4 * len(self.guards))

        def promise(inside: RowSet) -> float:
            return guards[inside].cost - EVENNESS * log2(
                min(inside.bit_count(), (rows & ~inside).bit_count())
            )

        most = min(MOST_GUARDS, int(2 * sqrt(len(self._bank.expressions)))) if self._depth else MOST_GUARDS
        answered: set[RowSet] = set()
        for inside in sorted(guards, key=promise)[:most]:
            # A case must explain more than it costs, or it would only memorise its examples.
            room = min(bound - guards[inside].cost - CASE - 1, sum(map(_worth, only(wanted, inside))))
            then = self._deducer.solve(only(wanted, inside), room, self._depth)
            if then and (right := then.right_on(wanted)) not in answered:
                answered.add(right)
                # The expression may answer more examples than this guard lets through.
                wider = {
                    each: each.bit_count() / (CASE + guards[each].cost + then.cost)
                    for each in guards
                    if not each & ~right
                }
                self._bank.tools.meter.python(0, items=len(guards))
                widest = max(wider, key=wider.__getitem__)
                merits[guards[widest], then] = wider[widest]
        return sorted(merits, key=lambda pair: -merits[pair])


class StepSolver:
    """Solves the subtasks that loops pose. Each is the same problem again, about the items."""

    def __init__(self, tools: Toolbox, bank_size: int) -> None:
        self._tools, self._size = tools, bank_size

    def __call__(
        self, inputs: Sequence[Expression], wanted: Values, is_test: bool, bound: int
    ) -> Expression | None:
        """The cheapest step. It is sought on some of the items, and must then hold of them all."""
        known = [row for row, value in enumerate(wanted) if value is not None]
        rows = [known[each] for each in spread(len(known), MOST_STEP_ROWS)]
        if not rows:
            return None
        few = [Expression(tuple(each.values[row] for row in rows), each.cost) for each in inputs]
        goal = tuple(wanted[row] for row in rows)
        bank = Bank(self._tools, few, goal)
        bank.grow_to(self._size)
        solver = Solver(bank, None)
        if is_test:
            found = guard_for(
                solver.guards, *(rows_where(each == mark for each in goal) for mark in (YES, NO))
            )
        else:
            found = solver.whole(goal, bound)
            found = solver.by_cases(goal, min(found.cost if found else bound, len(goal))) or found
        if found is None or found.cost >= bound:
            return None
        return found.on(dict(zip(few, inputs, strict=True)), len(wanted))


def _worth(value: Value) -> int:
    """About what it would cost to state an example's output outright."""
    return 0 if value is None else 2 + Fixed(value).cost
