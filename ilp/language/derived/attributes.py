"""What can be said of an example, or of one of the rows that are related to it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from ilp.language.derived.entities import Entity, Field, Route
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.logic.terms import Term

TRUE, FALSE = "true", "false"
_DECIMALS_OF_DAYS = 5
"""About a second."""
PRESENCE = "presence"
"""The part of a column that is `TRUE` in every row, so that a rule can ask only whether there is one."""

Function: TypeAlias = Literal["count", "sum", "min", "max", "mean"]
Operator: TypeAlias = Literal["=", "\\=", "=<", ">", "known", "missing"]
"""A missing value passes only `missing` and `\\=`."""


@dataclass(frozen=True)
class Cell:
    route: Route
    field: Field
    part: str = ""
    """Of a date."""


@dataclass(frozen=True)
class Difference:
    """The days from one date to another."""

    later: Cell
    earlier: Cell


@dataclass(frozen=True)
class Comparison:
    """Its values are `TRUE` and `FALSE`."""

    left: Attribute
    operator: Literal[">", "=="]
    right: Attribute


@dataclass(frozen=True)
class Aggregate:
    """Over the rows at the end of a route that pass the `tests`.

    With no row, only a count or a sum has a value.
    """

    function: Function
    route: Route
    value: Cell | Difference | None = None
    tests: tuple[Condition, ...] = ()


@dataclass(frozen=True, eq=False)
class Finding:
    """A clause about the example that another search found.

    It is `TRUE` where that holds, and else missing.
    """

    clause: Clause
    holds: Mask
    """For each row of the root."""
    cost: float
    """In literals, with its constants."""
    may_negate: bool
    leads: bool = False
    """Each rule must begin with such a finding: it gives the constants that the head's mode asks for."""


@dataclass(frozen=True)
class Match:
    """`TRUE` where the value of `own` is among those that another argument leads to, and else missing.

    Counting the rows that match gives the neighbours that two arguments share.
    """

    own: Cell
    other: Cell


Attribute: TypeAlias = Cell | Difference | Comparison | Aggregate | Finding | Match


@dataclass(frozen=True)
class Condition:
    attribute: Attribute
    operator: Operator
    value: Term = ""


@dataclass(frozen=True)
class Viewpoint:
    """The examples are rows of `root`.

    With a `clock`, each sees only the rows that are dated before its own.
    """

    root: Entity
    clock: Cell | None = None

    def row_dates(self, route: Route) -> list[Cell]:
        """What must lie before the clock for a row at the end of this route to be seen."""
        if not route or not self._is_guarded(route):
            return []
        dates = []
        for onward, field in route[-1].dated_by:
            comes_back = bool(onward) and onward[0].undoes(route[-1])
            dates.append(Cell((*route[:-1], *onward[1:]) if comes_back else (*route, *onward), field))
        return dates

    def must_precede(self, cell: Cell) -> bool:
        """Whether it is a date that is seen only if it is earlier, such as when a loan was repaid."""
        if self.clock is None or cell.field.margin is None or Cell(cell.route, cell.field) == self.clock:
            return False
        return self._is_guarded(cell.route) or not cell.field.is_known_ahead

    def _is_guarded(self, route: Route) -> bool:
        return self.clock is not None and route != self.clock.route[: len(route)]


def categories(attribute: Attribute) -> tuple[Term, ...] | None:
    """Its values, unless it is a number."""
    if isinstance(attribute, Comparison):
        return FALSE, TRUE
    if isinstance(attribute, Finding | Match):
        return (TRUE,)
    is_category = isinstance(attribute, Cell) and not attribute.field.column.numeric
    return attribute.field.column.values if isinstance(attribute, Cell) and is_category else None


def is_date(attribute: Attribute | None) -> bool:
    if isinstance(attribute, Aggregate):
        return is_date(attribute.value)
    return isinstance(attribute, Cell) and not attribute.part and attribute.field.column.is_date


def decimals_summed(value: Cell | Difference) -> int:
    """The decimal places that its sums are rounded to, so that the order of the rows cannot change them."""
    if isinstance(value, Cell):
        return value.field.column.decimals
    has_times = any(cell.field.column.decimals for cell in (value.later, value.earlier))
    return _DECIMALS_OF_DAYS if has_times else 0


def cells_in(attribute: Attribute | None) -> list[Cell]:
    match attribute:
        case Cell():
            return [attribute]
        case Difference(one, other) | Match(one, other):
            return [one, other]
        case Comparison(left, _, right):
            return cells_in(left) + cells_in(right)
        case Aggregate(_, _, value, tests):
            return cells_in(value) + [cell for test in tests for cell in cells_in(test.attribute)]
    return []


def aggregates_in(attribute: Attribute) -> list[Aggregate]:
    sides = (attribute.left, attribute.right) if isinstance(attribute, Comparison) else (attribute,)
    return [side for side in sides if isinstance(side, Aggregate)]


def routes_in(attribute: Attribute) -> list[Route]:
    """Every route that it follows, with each of their beginnings."""
    ends = [each.route for each in aggregates_in(attribute)] + [each.route for each in cells_in(attribute)]
    return list(dict.fromkeys(route[:length] for route in ends for length in range(1, len(route) + 1)))


def size(attribute: Attribute) -> int:
    """About how many literals it takes."""
    if isinstance(attribute, Finding):
        return attribute.clause.size - 1
    return len(routes_in(attribute)) + len(cells_in(attribute)) + len(aggregates_in(attribute))


def words(attribute: Attribute) -> list[str]:
    """The words from which the attribute's name is made."""
    match attribute:
        case Cell(route, field, part):
            name = field.reader or field.column.name or route[-1].target.name
            return [name.removesuffix("_number"), part] if part else [name]
        case Finding() | Match():
            return ["feature"]
        case Difference(later, earlier):
            return ["days", "from", *words(earlier), "to", *words(later)]
        case Comparison(left, operator, right):
            return [*words(left), "above" if operator == ">" else "equals", *words(right)]
        case Aggregate(function, route, value, tests):
            conditions = [word for test in tests for word in ("by", *words(test.attribute))]
            return [function, *(words(value) if value else [route[-1].target.name]), *conditions]
