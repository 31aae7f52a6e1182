"""What can be said of an example, or of one of the rows that are related to it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import inf, nan, nextafter
from typing import Literal, NamedTuple, TypeAlias

import numpy as np

from ilp.language.refinement.parts import Part
from ilp.language.thresholds import threshold
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Struct, Term, Var
from ilp.relations.arithmetic import Function
from ilp.task.calendar import date_between
from ilp.task.table import number_term

Scale: TypeAlias = Literal["category", "truth", "quantity", "date", "days", "span", "part"]
"""`days` are a date's, since 1970. A `span` lies between two dates, and a `part` of one is its month, say."""
Operator: TypeAlias = Literal["=", "\\=", "=<", "not =<", ">", "not >", "known", "missing"]
DENIED: Mapping[Operator, Operator] = {"\\=": "=", "not =<": "=<", "not >": ">", "missing": "known"}
"""The operators that a missing value passes, each with the one that it denies."""
Summary: TypeAlias = Function | Literal["share", "since_last", "since_first"]
"""A `share` is that of the rows which pass the tests. The others are the times since such a row."""

_DIGITS = 9
"""Of a float, those that adding up many cannot disturb."""
_DECIMALS_OF_DAYS = 5
"""About a second."""


@dataclass(frozen=True, eq=False)
class Domain:
    """The values of one type of variable."""

    name: str
    scale: Scale
    terms: Sequence[Term] = field(repr=False)
    """By id."""
    numbers: Callable[[Ids], Floats] = field(repr=False)
    """The number that each id stands for, and NaN for NULL."""
    ids: Ids | range = field(repr=False)
    """All that the type holds."""
    may_expire: bool = False
    """Its values are ids or dates, so later examples may have none of today's."""

    @cached_property
    def decimals(self) -> int:
        """The decimal places that its numbers need: none for whole numbers, else at least two."""
        numbers = self.numbers(np.asarray(self.ids, np.int32))
        numbers = numbers[np.isfinite(numbers)]
        if (numbers % 1 == 0).all():
            return 0
        most = max(2, _DIGITS - int(np.log10(np.abs(numbers).max())))
        fitting = (n for n in range(2, most) if np.allclose(numbers.round(n), numbers, rtol=1e-12, atol=0))
        return next(fitting, most)


@dataclass(frozen=True, eq=False)
class Lookup:
    """A variable that some calls bind, each of which has at most one answer."""

    goals: Part
    var: Var
    domain: Domain


@dataclass(frozen=True, eq=False)
class Flag:
    """It has a value where its goals hold, and is missing elsewhere."""

    goals: Part
    cost: float
    may_negate: bool = False
    leads: bool = False
    """Each rule must begin with such a flag: it gives the constants that the head's mode asks for."""


@dataclass(frozen=True)
class Difference:
    """The days from one date to another."""

    later: Lookup
    earlier: Lookup


@dataclass(frozen=True)
class Comparison:
    """It is 1 where it holds and 0 where it does not. It is missing where either side is."""

    left: Feature
    operator: Literal[">", "=="]
    right: Feature


@dataclass(frozen=True, eq=False)
class Timing:
    """When the rows of a branching came about, where each example sees only earlier ones."""

    now: Lookup
    time: Lookup
    """The example's own, and a row's, on one scale."""
    lead: int
    """The first so many goals lead to one row, such as a customer. The rest are that one's history."""
    ticks: Ids
    """For each row that can be an example, the rank of its time."""
    first_ticks: Callable[[Mapping[Var, Ids]], Ids]
    """For each binding of the goals, the tick from which it is seen."""
    is_long: bool
    """The examples see too many rows in all for each to be paired with each of its own."""


@dataclass(frozen=True, eq=False)
class Branching:
    """Calls that lead from an example to several rows."""

    goals: Part
    name: str
    timing: Timing | None = None


class Period(NamedTuple):
    """A part of a history: the rows of its `latest` or `first` moment, or those of a window.

    A `recent` window is the last `span`, and the `previous` one the span before that. A `change` is the first
    less the second, and a `growth` the first over the second.
    """

    kind: Literal["latest", "first", "recent", "previous", "change", "growth"]
    span: float = 0


@dataclass(frozen=True)
class Aggregate:
    """Over the `rows` of the `period` that pass the `tests`. With none, only counts and sums have values."""

    function: Summary
    rows: Branching
    value: Lookup | Difference | None = None
    tests: tuple[Condition, ...] = ()
    period: Period | None = None


Feature: TypeAlias = Lookup | Flag | Difference | Comparison | Aggregate


@dataclass(frozen=True)
class Condition:
    feature: Feature
    operator: Operator
    value: float = 0
    """A threshold, or the id of a category."""


def operands(aggregate: Aggregate) -> tuple[Feature, Literal["-", "/"], Feature] | None:
    """The two features that it is computed from, if it is. A quotient needs a divisor above 0."""
    period, timing = aggregate.period, aggregate.rows.timing
    if period and period.kind in ("change", "growth"):
        recent = replace(aggregate, period=Period("recent", period.span))
        previous = replace(aggregate, period=Period("previous", period.span))
        return recent, "-" if period.kind == "change" else "/", previous
    if aggregate.function == "share":
        return replace(aggregate, function="count"), "/", replace(aggregate, function="count", tests=())
    if timing and aggregate.function in ("since_last", "since_first"):
        extreme: Function = "max" if aggregate.function == "since_last" else "min"
        return timing.now, "-", replace(aggregate, function=extreme, value=timing.time)
    return None


def moment_of(aggregate: Aggregate) -> Aggregate | None:
    """The time that its rows have, if they are those of the latest or the first moment."""
    period, timing = aggregate.period, aggregate.rows.timing
    if timing and period and period.kind in ("latest", "first"):
        return Aggregate("max" if period.kind == "latest" else "min", aggregate.rows, timing.time)
    return None


def scale_of(feature: Feature) -> Scale:
    match feature:
        case Lookup(_, _, domain):
            return domain.scale
        case Difference() | Aggregate("since_last" | "since_first"):
            return "span"
        case Aggregate("min" | "max", _, value) if value:
            return scale_of(value)
        case Aggregate():
            return "quantity"
    return "truth"


def is_ordered(feature: Feature) -> bool:
    return scale_of(feature) not in ("category", "truth")


def are_comparable(one: Feature, other: Feature) -> bool:
    """Whether two numbers are both dates, or neither is."""
    return (scale_of(one) == "date") == (scale_of(other) == "date")


def decimals_summed(value: Lookup | Difference) -> int:
    """The decimal places that its sums are rounded to, so that the order of the rows cannot change them."""
    if isinstance(value, Lookup):
        return value.domain.decimals
    return _DECIMALS_OF_DAYS if value.later.domain.decimals or value.earlier.domain.decimals else 0


def pieces(feature: Feature) -> Iterator[Feature]:
    """The feature, and all those that it is made from."""
    yield feature
    match feature:
        case Difference(one, other) | Comparison(one, _, other):
            yield from (*pieces(one), *pieces(other))
        case Aggregate(_, _, value, tests):
            for inner in (*([value] if value else []), *(test.feature for test in tests)):
                yield from pieces(inner)


def aggregates_in(feature: Feature) -> list[Aggregate]:
    sides = (feature.left, feature.right) if isinstance(feature, Comparison) else (feature,)
    return [side for side in sides if isinstance(side, Aggregate)]


def calls_in(feature: Feature) -> list[Struct]:
    """Each goal that it rests on, once."""
    owners = (each.rows if isinstance(each, Aggregate) else each for each in pieces(feature))
    parts = (each.goals for each in owners if isinstance(each, Lookup | Flag | Branching))
    return list(dict.fromkeys(goal for part in parts for goal in part))


def size(feature: Feature) -> float:
    """About how many literals it takes."""
    if isinstance(feature, Flag):
        return feature.cost
    aggregates = aggregates_in(feature)
    extras = sum(bool(each.period) + bool(operands(each)) for each in aggregates)
    return len(calls_in(feature)) + len(aggregates) + extras


def may_expire(feature: Feature) -> bool:
    """Whether it names ids or dates, as opposed to comparing or subtracting them."""
    match feature:
        case Lookup(_, _, domain):
            return domain.may_expire
        case Aggregate(_, _, value):
            return _tests_may_expire(feature) or (value is not None and may_expire(value))
    return any(map(_tests_may_expire, aggregates_in(feature)))


def _tests_may_expire(aggregate: Aggregate) -> bool:
    return without_expiring_tests(aggregate) != aggregate


def without_expiring_tests(feature: Feature) -> Feature:
    """The feature, with aggregates that name no ids or dates in their tests."""
    match feature:
        case Aggregate(tests=tests) if tests:
            kept = tuple(test for test in tests if test.operator == "missing" or not may_expire(test.feature))
            return replace(feature, tests=kept)
        case Comparison(left, operator, right):
            return Comparison(without_expiring_tests(left), operator, without_expiring_tests(right))
    return feature


def words(feature: Feature) -> list[str]:
    """The words from which its name is made."""
    match feature:
        case Lookup(_, _, domain):
            return [domain.name]
        case Difference(later, earlier):
            return ["days", "from", *words(earlier), "to", *words(later)]
        case Comparison(left, operator, right):
            return [*words(left), "above" if operator == ">" else "equals", *words(right)]
        case Aggregate(function, rows, value, tests, period):
            conditions = [word for test in tests for word in ("by", *words(test.feature))]
            when = [period.kind, *([f"{period.span:g}"] if period.span else [])] if period else []
            return [function, *(words(value) if value else [rows.name]), *conditions, *when]
    return ["feature"]


def passing(values: Floats, operator: Operator, value: float) -> Mask:
    """Which of the values pass a test."""
    low, high, is_denied = interval(operator, value)
    if low == -inf:
        is_within = values <= high
    elif high == inf:
        is_within = values >= low
    else:
        is_within = values == low
    return ~is_within if is_denied else is_within


def interval(operator: Operator, value: float) -> tuple[float, float, bool]:
    """The least and the greatest value that pass a test, and whether it is those that fail instead."""
    plain, is_denied = DENIED.get(operator, operator), operator in DENIED
    if plain == ">":
        return (nextafter(value, inf) if value < inf else nan), inf, is_denied
    return (value if plain == "=" else -inf), (inf if plain == "known" else value), is_denied


def cut_between(feature: Feature, below: float, above: float) -> float:
    """A threshold T that reads well, with below =< T < above."""
    return number_term(date_between(below, above)) if scale_of(feature) == "date" else threshold(below, above)
