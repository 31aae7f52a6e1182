"""Features and their tests as goals."""

from __future__ import annotations

import copy
import math
from collections.abc import Callable, Sequence
from itertools import count as numbering

from ilp.language.features.kinds import (
    DENIED,
    Aggregate,
    Comparison,
    Condition,
    Difference,
    Feature,
    Flag,
    Lookup,
    Operator,
    decimals_summed,
    is_ordered,
    moment_of,
    operands,
)
from ilp.language.features.spans import age_and_limit
from ilp.language.refinement.parts import Part
from ilp.logic.builtins import EQUALITIES
from ilp.logic.clauses import rename
from ilp.logic.goals import conjunction, is_negation, is_test, negation
from ilp.logic.terms import Predicate, Struct, Term, Var, variables

_OPPOSITES = {">": "=<", "==": "\\=="}


class Body:
    """Goals in running order, about the variables of `head`. Each value is looked up once."""

    def __init__(self, head: Struct, may_repeat: Callable[[Predicate], bool], *, unrolls: bool) -> None:
        """If it `unrolls`, a count above 0 is written as plain calls, which may have many proofs."""
        self._may_repeat, self._unrolls = may_repeat, unrolls
        self.goals: list[Struct] = []
        self._fresh = map(Var, numbering(len(head.args)))
        self._names: dict[Var, Term] = {var: var for var in variables(head)}
        """What stands here for each variable of the features."""
        self._given = set(self._names)
        """The variables that flags share with the rest: those of the head, and of an aggregate's rows."""
        self._values: dict[object, Term] = {}
        self._is_counted = False

    def test(self, test: Condition) -> None:
        """Add the goals that hold where the test passes."""
        feature, operator, value = test.feature, test.operator, test.value
        if operator in DENIED:
            inner = self._inner(is_counted=False)
            inner.test(Condition(feature, DENIED[operator], value))
            is_denied_twice = self._unrolls and len(inner.goals) == 1 and is_negation(inner.goals[0])
            self.goals.append(Struct("once", inner.goals[0].args) if is_denied_twice else denial(inner.goals))
        elif isinstance(feature, Flag):
            self._flag(feature)
        elif isinstance(feature, Comparison):
            sides = self.value(feature.left), self.value(feature.right)
            if operator != "known":
                self.goals.append(Struct(feature.operator if value else _OPPOSITES[feature.operator], sides))
        elif operator == "known":
            self._known(feature)
        elif isinstance(feature, Aggregate) and feature.function == "count" and not operands(feature):
            self._count(feature, operator, math.floor(value))
        elif operator == "=" and isinstance(feature, Lookup):
            constant = value if is_ordered(feature) else feature.domain.terms[int(value)]
            self.goals.append(Struct("=", (self.value(feature), constant)))
        else:
            self.goals.append(Struct("=:=" if operator == "=" else operator, (self.value(feature), value)))

    def value(self, feature: Feature) -> Term:
        """A variable or an expression, after the goals that bind it."""
        match feature:
            case Lookup(goals, var):
                self._call(goals)
                return self._names[var]
            case Difference(later, earlier):
                return Struct("-", (self.value(later), self.value(earlier)))
            case Aggregate():
                if feature not in self._values:
                    self._values[feature] = self._aggregate(feature)
                return self._values[feature]
        raise AssertionError("a flag or a comparison is only ever tested")

    def variable(self, feature: Feature) -> Term:
        """A variable, after the goals that bind it."""
        return self.computed(self.value(feature))

    def computed(self, value: Term) -> Var:
        """A variable with the value of an expression, after the goal that binds it."""
        if isinstance(value, Var):
            return value
        self.goals.append(Struct("is", (result := next(self._fresh), value)))
        return result

    def _known(self, feature: Feature) -> None:
        """A count or a sum always has a value, so a quotient of two needs only its divisor."""
        computed = operands(feature) if isinstance(feature, Aggregate) else None
        if computed and computed[1] == "/":
            self.test(Condition(computed[2], ">", 0))
        else:
            self.value(feature)

    def _inner(self, *, is_counted: bool) -> Body:
        """A body for goals that bind nothing outside."""
        inner = copy.copy(self)
        inner.goals, inner._names, inner._values = [], dict(self._names), dict(self._values)
        inner._is_counted = is_counted
        return inner

    def _call(self, goals: Part) -> None:
        """Add those of the calls whose outputs are not bound yet."""
        for goal in goals:
            if new := [var for var in variables(goal) if var not in self._names]:
                self._names.update(zip(new, self._fresh, strict=False))
                self.goals.append(rename(goal, self._names))

    def _flag(self, flag: Flag) -> None:
        own = [var for var in dict.fromkeys(variables(flag.goals)) if var not in self._given]
        names = self._names | dict(zip(own, self._fresh, strict=False))
        goals = [rename(goal, names) for goal in flag.goals]
        binders = tuple(goal for goal in flag.goals if not is_test(goal))
        may_multiply = not self._given.issuperset(variables(binders))
        self.goals += [Struct("once", (conjunction(*goals),))] if self._is_counted and may_multiply else goals

    def _count(self, count: Aggregate, operator: Operator, bound: int) -> None:
        if operator != ">" and bound == 0:
            self.goals.append(negation(*self._rows_of(count, is_counted=False).goals))
        elif operator == ">" and bound == 0 and self._unrolls:
            self.goals += self._rows_of(count, is_counted=False).goals
        elif operator == ">":
            self.goals.append(Struct(">=", (self.value(count), bound + 1)))
        else:
            self.goals.append(Struct("=:=" if operator == "=" else operator, (self.value(count), bound)))

    def _rows_of(self, aggregate: Aggregate, *, is_counted: bool) -> Body:
        moment = moment_of(aggregate)
        when = self.value(moment) if moment else None
        inner = self._inner(is_counted=is_counted)
        inner._call(aggregate.rows.goals)
        inner._given = self._given.union(variables(aggregate.rows.goals))
        if (timing := aggregate.rows.timing) and (period := aggregate.period):
            if when is not None:
                time = inner.value(timing.time)
                inner.goals.append(Struct("=:=", (time, when)))
            else:
                age, is_previous = inner.value(Difference(timing.now, timing.time)), period.kind == "previous"
                if is_previous:
                    inner.goals.append(Struct(">", age_and_limit(age, period.span, 1)))
                inner.goals.append(Struct("=<", age_and_limit(age, period.span, 2 if is_previous else 1)))
        for test in aggregate.tests:
            inner.test(test)
        return inner

    def _aggregate(self, aggregate: Aggregate) -> Term:
        if computed := operands(aggregate):
            one, operator, other = computed
            left, right = self.value(one), self.value(other)
            if operator == "/":
                self.goals.append(Struct(">", (right, 0)))
            return Struct(operator, (left, right))
        inner, result = self._rows_of(aggregate, is_counted=True), next(self._fresh)
        # Over no rows, SWI-Prolog 9 finds a greatest of anything but a variable.
        value = inner.variable(aggregate.value) if aggregate.value else None
        rows = conjunction(*inner.goals)
        if any(self._may_repeat(goal.predicate) for goal in inner.goals):
            rows = Struct("distinct", (rows,))
        if aggregate.value is None or value is None:
            self.goals.append(Struct("aggregate_all", ("count", rows, result)))
            return result
        if aggregate.function in ("min", "max"):
            self.goals.append(Struct("aggregate_all", (Struct(aggregate.function, (value,)), rows, result)))
            return result
        scale, total = 10 ** decimals_summed(aggregate.value), Struct("sum", (value,))
        units: Term = Struct("round", (Struct("*", (result, scale)),)) if scale > 1 else result
        if aggregate.function == "sum":
            self.goals.append(Struct("aggregate_all", (total, rows, result)))
            return Struct("/", (units, scale)) if scale > 1 else result
        number = next(self._fresh)
        both = (Struct("/", (total, "count")), rows, Struct("/", (result, number)))
        self.goals += [Struct("aggregate_all", both), Struct(">", (number, 0))]
        return Struct("/", (units, Struct("*", (scale, number)) if scale > 1 else number))


def denial(goals: Sequence[Struct]) -> Struct:
    """The goal that holds where these do not."""
    if len(goals) == 1 and goals[0].predicate in EQUALITIES:
        return Struct("\\" + goals[0].name, goals[0].args)
    return negation(*goals or [Struct("true")])
