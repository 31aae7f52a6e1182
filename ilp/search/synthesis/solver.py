"""One function from examples: an expression for all of them, or cases that guards choose among.

The cases are found as by Alur et al. 2017, from both sides: an expression that answers many examples gets the
widest guard that keeps to them, and a guard gets an expression for the examples that it lets through.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property, lru_cache, partial
from heapq import nlargest, nsmallest
from itertools import chain
from math import log2
from typing import cast

from ilp.logic.terms import Term
from ilp.objective.score import WRONG_LABELS
from ilp.relations.window import spread
from ilp.search.synthesis.alignments import NO
from ilp.search.synthesis.bank import Bank
from ilp.search.synthesis.deduction import Deducer
from ilp.search.synthesis.expressions import YES, Expression, RowSet, Value, Values, only, rows_where
from ilp.search.synthesis.guards import Guard, guards_for, guards_of
from ilp.search.synthesis.operations import CASE, CASES, Fixed, constant

DEEP, SHALLOW = 3, 1
"""The depth of the splits for all the examples, and for those of one case."""
MOST_GUARDS = 150
SEEDS = 6
"""The examples whose answers in the bank are tried on the others, and the answers that are kept."""
EVENNESS = 2
"""A guard is tried as if it were so much cheaper, for each doubling of its smaller side."""
BRANCHES = (4, 2, 1)
"""The cases that are tried as the first, as the second, and as each later one."""
MOST_CASES = 8
UNANSWERED = 14
"""The cost of an example that no case answers, as if its output were a mistake."""
STATED = 3
"""What it takes to tell one example from the others, beside a clause."""
MEMORISING_SHARE = 0.6
"""Cases that cost over this share of stating the outputs outright would fit any."""


class Solver:
    """For one state of a bank."""

    def __init__(self, bank: Bank, is_step: bool = False) -> None:
        """The step of a loop poses no subtasks of its own."""
        self.bank, self._meter = bank, bank.tools.meter
        self._deducer = Deducer(bank, None if is_step else partial(Solver, is_step=True))
        self._depth = SHALLOW

    @cached_property
    def guards(self) -> list[Guard]:
        return guards_of(self.bank)

    def function(self, wanted: Values, bound: int) -> Expression | None:
        """The cheapest expression, with cases or without."""
        with self._meter.share(1 / 2):
            found = self.whole(wanted, bound)
        return self.by_cases(wanted, min(found.cost if found else bound, len(wanted))) or found

    def tests(self, marks: Values) -> list[Guard]:
        """Those that hold where the mark is `YES`, and not where it is `NO`. The cheapest come first."""
        self._meter.python(len(self.guards) / 4)
        return guards_for(self.guards, *(rows_where(each == mark for each in marks) for mark in (YES, NO)))

    def whole(self, wanted: Values, bound: int) -> Expression | None:
        """The cheapest expression with no cases."""
        best = None
        for depth in range(SHALLOW, DEEP + 1):
            with self._meter.share(1 if depth == DEEP else 3 / 4):
                best = self._deducer.solve(wanted, best.cost if best else bound, depth) or best
        return best

    def by_cases(self, wanted: Values, bound: int, depth: int = SHALLOW) -> Expression | None:
        """The cheapest cases, whose expressions take splits up to so deep."""
        self._depth = depth
        may_miss = int(WRONG_LABELS * Expression(wanted).known.bit_count())
        bound = min(bound, int(MEMORISING_SHARE * sum(map(_worth, wanted))))
        return self._cases(wanted, bound, 0, may_miss) if bound > CASE + 1 else None

    def _cases(self, wanted: Values, bound: int, earlier: int, may_miss: int) -> Expression | None:
        """The cheapest cases for the wanted values, after so many `earlier` ones."""
        rows, best = Expression(wanted).known, None
        with self._meter.share(1 / 2):
            firsts = self._first_cases(wanted, bound)[: BRANCHES[min(earlier, len(BRANCHES) - 1)]]
        for guard, then in firsts:
            rest, room = only(wanted, ~guard.rows), bound - CASE - guard.cost - then.cost
            left = (rows & ~guard.rows).bit_count()
            with self._meter.share(1 / 4):
                otherwise = self._deducer.solve(rest, room, self._depth if earlier else 2 * self._depth)
            if earlier + 2 < MOST_CASES and left > 1:
                with self._meter.share(1 / 2):
                    further = self._cases(rest, otherwise.cost if otherwise else room, earlier + 1, may_miss)
                otherwise = further or otherwise
            if otherwise:
                best = self._simplest(guard, then, otherwise, wanted)
                bound = best.cost
            elif left <= may_miss and UNANSWERED * left < room:
                best = CASES(guard.test(), then)
                bound = best.cost = best.cost + UNANSWERED * left
        return best

    def _simplest(self, guard: Guard, then: Expression, otherwise: Expression, wanted: Values) -> Expression:
        """The two cases under the cheapest guard that will do, or the one that answers every example."""
        rows = Expression(wanted).known
        first, second = rows & ~otherwise.right_on(wanted), rows & ~then.right_on(wanted)
        if not first or not second:
            return then if first else otherwise
        # None will do if some examples go unanswered.
        cheapest = next((each for each in self.guards if each.rows & (first | second) == first), guard)
        return CASES((guard if first & second else cheapest).test(), then, otherwise)

    def _first_cases(self, wanted: Values, bound: int) -> list[tuple[Guard, Expression]]:
        """Guards with the expressions for their examples, those that answer most for their cost first."""
        if self._meter.over:
            return []
        rows, merits = Expression(wanted).known, dict[tuple[Guard, Expression], float]()
        affordable = (each for each in reversed(self.guards) if each.cost + CASE + 1 < bound)
        guards = {each.rows & rows: each for each in affordable if each.rows & rows not in (0, rows)}
        self._meter.python(0, items=2 * len(self.guards))
        answered: set[RowSet] = set()
        for then in chain(self._partial_answers(wanted), self._guarded_answers(wanted, bound, guards)):
            if (right := then.right_on(wanted)) not in answered:
                answered.add(right)
                self._meter.python(0, items=len(guards) / 4)
                wider = {
                    each: each.bit_count() / (CASE + guards[each].cost + then.cost)
                    for each in guards
                    if not each & ~right
                }
                widest = max(wider, key=wider.__getitem__, default=0)
                if widest and then.cost < _room(wanted, bound, widest, guards[widest]):
                    merits[guards[widest], then] = wider[widest]
        return sorted(merits, key=lambda pair: -merits[pair])

    def _partial_answers(self, wanted: Values) -> list[Expression]:
        """The constants and the bank's expressions that answer most examples for their cost."""
        rows = [row for row, value in enumerate(wanted) if value is not None]
        found: list[Expression] = []
        for row in (rows[each] for each in spread(len(rows), SEEDS).tolist()):
            found += (
                constant(cast(Term, wanted[row]), len(wanted)),
                *self.bank.having(row, wanted[row])[:SEEDS],
            )
        self._meter.python(3 * len(found))
        return nlargest(
            SEEDS,
            dict.fromkeys(found),
            key=lambda each: each.right_on(wanted).bit_count() / (CASE + each.cost),
        )

    def _guarded_answers(
        self, wanted: Values, bound: int, guards: dict[RowSet, Guard]
    ) -> Iterator[Expression]:
        """An expression for the examples of each guard, the cheap and even ones first."""
        count = Expression(wanted).known.bit_count()

        def promise(inside: RowSet) -> float:
            return guards[inside].cost - EVENNESS * log2(min(inside.bit_count(), count - inside.bit_count()))

        self._meter.python(len(guards) / 2)
        for inside in nsmallest(MOST_GUARDS, guards, key=promise):
            if self._meter.over:
                return
            room = _room(wanted, bound, inside, guards[inside])
            with self._meter.share(1 / 8):
                then = self._deducer.solve(only(wanted, inside), room, self._depth)
            if then:
                yield then


def _room(wanted: Values, bound: int, inside: RowSet, guard: Guard) -> int:
    """What a case's expression may cost. It must explain more, or it would only memorise its examples."""
    return min(bound - 1, STATED + sum(map(_worth, only(wanted, inside)))) - guard.cost - CASE


@lru_cache(1024)
def _worth(value: Value) -> int:
    """About what it would cost to state an example's output outright."""
    return 0 if value is None else 2 + Fixed(value).cost
