"""A scorecard as plain Prolog, which adds up the weights of the clauses that hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import log

from ilp.learners.attributes.wording import Wording
from ilp.learners.boost.scorecard import DIGITS, Scorecard
from ilp.logic.builtins import GATHERING
from ilp.logic.clauses import Clause, independent_parts
from ilp.logic.goals import CUT, called_goals, conjunction, conjuncts, is_test
from ilp.logic.terms import Real, Struct, Term, Var
from ilp.program.scorecard import WeightedClause

_NAMES = ("Class", "Probability", "Points", "Total", "Each", "Sum", "Handicap", "Best")
CLASS, PROBABILITY, POINTS, TOTAL, OTHER, SUM, HANDICAP, BEST = map(Var, range(len(_NAMES)), _NAMES)


class ScorecardWriter:
    def __init__(self, card: Scorecard, wording: Wording, scorer: str, *, is_relation: bool) -> None:
        """`scorer` names the predicate that gives probabilities."""
        self._card, self._wording, self._scorer, self._is_relation = card, wording, scorer, is_relation
        called = [goal.name for each in card.points for goal in called_goals(each.clause.body)]
        self._each, self._generator = wording.generator(called)

    def clauses(self) -> Iterator[Clause]:
        yield from self._of_many() if len(self._card.classes) > 2 else self._of_two()
        yield from map(self._weighted, self._card.points)
        yield from self._generator

    def _of_two(self) -> Iterator[Clause]:
        card = self._card
        scored = card.classes.index(card.points[0].label)
        yes, no = card.classes[scored], card.classes[1 - scored]
        total = summing(POINTS, self._about("points", POINTS), TOTAL)
        passes = Struct(">", (PROBABILITY, Real(card.stakes[scored])))
        if self._is_relation:
            predicted = self._predicted(PROBABILITY)
            yield Clause(self._target(), (predicted, passes))
            yield Clause(predicted, (*conjuncts(self._each), total, _logistic(Struct("-", (TOTAL,)))))
            return
        yield self._listing_rows()
        yield Clause(
            self._target(CLASS), (self._predicted(yes, PROBABILITY), passes, CUT, _equal(CLASS, yes))
        )
        yield Clause(self._target(no))
        either = (
            conjunction(_equal(CLASS, yes), _logistic(Struct("-", (TOTAL,)))),
            conjunction(_equal(CLASS, no), _logistic(TOTAL)),
        )
        yield Clause(self._predicted(CLASS, PROBABILITY), (self._each, total, Struct(";", either)))

    def _of_many(self) -> Iterator[Clause]:
        card, total = self._card, self._about("total", OTHER, TOTAL)
        is_even = len(set(card.stakes)) == 1
        known = Struct(self._wording.helper("class"), (OTHER,))
        handicap = Struct(self._wording.helper("handicap"), (OTHER, HANDICAP))
        handicapped = conjunction(total, handicap, Struct("is", (POINTS, Struct("-", (TOTAL, HANDICAP)))))
        compared, goal = (TOTAL, total) if is_even else (POINTS, handicapped)
        winner = Struct("aggregate_all", (Struct("max", (compared, OTHER)), goal, Struct("max", (SUM, BEST))))
        yield self._listing_rows()
        yield Clause(self._target(CLASS), (winner, _equal(CLASS, BEST)))

        share = Struct("is", (PROBABILITY, Struct("/", (Struct("exp", (POINTS,)), SUM))))
        body = (
            self._each,
            summing(Struct("exp", (TOTAL,)), total, SUM),
            self._about("total", CLASS, POINTS),
            share,
        )
        yield Clause(self._predicted(CLASS, PROBABILITY), body)
        yield Clause(total, (known, summing(POINTS, self._about("points", OTHER, POINTS), TOTAL)))
        yield from (Clause(Struct(known.name, (label,))) for label in card.classes)
        if not is_even:
            for label, stake in zip(card.classes, card.stakes, strict=True):
                yield Clause(Struct(handicap.name, (label, Real(round(log(stake), DIGITS)))))

    def _weighted(self, points: WeightedClause) -> Clause:
        """A row has one cell in a column, so a table's clauses have one proof as they are."""
        label = [points.label] if points.label is not None and len(self._card.classes) > 2 else []
        head = Struct(self._wording.helper("points"), (*points.clause.head.args, *label, Real(points.weight)))
        return Clause(head, proved_once(points.clause) if self._is_relation else points.clause.body)

    def _listing_rows(self) -> Clause:
        head = self._target(CLASS)
        return Clause(head, (Struct("var", self._wording.subject), CUT, self._each, head))

    def _target(self, *args: Term) -> Struct:
        return Struct(self._wording.target.name, (*self._wording.subject, *args))

    def _predicted(self, *args: Term) -> Struct:
        return Struct(self._scorer, (*self._wording.subject, *args))

    def _about(self, suffix: str, *args: Term) -> Struct:
        return Struct(self._wording.helper(suffix), (*self._wording.subject, *args))


def proved_once(clause: Clause) -> tuple[Struct, ...]:
    """A clause must add its weight only once. Its parts are proved apart, so their proofs do not multiply.

    Those that count come last, as they are the slowest.
    """
    parts = sorted(independent_parts(clause), key=lambda part: any(g.predicate in GATHERING for g in part))
    return tuple(goal for part in parts for goal in _with_one_proof(part))


def _with_one_proof(part: Sequence[Struct]) -> Sequence[Struct]:
    is_single = all(is_test(goal) or goal.predicate in GATHERING for goal in part)
    return part if is_single else [Struct("once", (conjunction(*part),))]


def summing(value: Term, goal: Struct, result: Var) -> Struct:
    return Struct("aggregate_all", (Struct("sum", (value,)), goal, result))


def _logistic(exponent: Term) -> Struct:
    return Struct("is", (PROBABILITY, Struct("/", (1, Struct("+", (1, Struct("exp", (exponent,))))))))


def _equal(left: Term, right: Term) -> Struct:
    return Struct("=", (left, right))
