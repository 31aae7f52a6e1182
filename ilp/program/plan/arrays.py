"""Works out a plan for many rows at once. It gives what Prolog would, or else leaves the work to Prolog."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import cache, reduce
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Ids, Mask, row_keys
from ilp.logic.terms import Term
from ilp.program.plan.nodes import (
    FORMULAS,
    Cell,
    Compare,
    Conditions,
    Field,
    First,
    Formula,
    Known,
    Node,
    Not,
    Number,
    PlanError,
    Row,
    Same,
    Sum,
    Total,
)
from ilp.relations.arithmetic import COMPARE
from ilp.relations.ranges import Chains
from ilp.task.calendar import part_of
from ilp.task.table import Column

Places = NDArray[np.integer]

_FAULT = np.inf
"""In place of a number that Prolog would refuse, or would hold more exactly."""
_EXACT = 2**53


class Outcome(NamedTuple):
    holds: Mask
    faults: Mask | None = None
    """Where Prolog might throw an error."""


class Columns:
    """What follows from the columns alone. Each array has one more entry, for the row or the code -1."""

    def __init__(self, of: Callable[[Field], Column] = lambda field: field.column) -> None:
        """`of` may give other cells than those that the plan was made with."""
        self.of = of
        self.codes: Callable[[Field], Ids] = cache(lambda field: np.append(of(field).codes, np.int32(-1)))
        self.numbers: Callable[[Field, str], Floats] = cache(lambda field, part: _numbers(of(field), part))
        self.translation: Callable[[Field, Field], Ids] = cache(lambda a, b: of(a).places_in(of(b)))
        self.index: Callable[[Field], Chains] = cache(lambda field: Chains(of(field).codes + 1, []))
        """Its rows, by one more than their code."""


class Scope:
    """Some combinations of rows. A missing row or code is -1, and a missing number NaN."""

    def __init__(
        self,
        columns: Columns,
        size: int,
        rows: Mapping[Row, Places],
        sources: Sequence[tuple[Self, Places]] = (),
    ) -> None:
        """Each combination extends one of each of the `sources`, and takes from those all that they know."""
        self.columns, self.size, self._sources = columns, size, sources
        self._bound: frozenset[Row] = frozenset(rows).union(*(source._bound for source, _ in sources))
        self._known: dict[Node, Any] = dict(rows.items())

    def number(self, value: Number) -> Floats:
        return np.asarray(self._of(value)) if isinstance(value, Node) else np.full(self.size, _number(value))

    def sure_number(self, value: Number, where: Mask) -> Floats:
        numbers = self.number(value)
        if np.isinf(numbers[where]).any():
            raise PlanError("a number that is no float")
        return numbers

    def code(self, cell: Cell, among: Field) -> Ids:
        """The code that each of the cell's values has in a field."""
        codes = self.columns.codes(cell.field)[self._of(cell.row)]
        return np.asarray(
            codes if among is cell.field else self.columns.translation(cell.field, among)[codes]
        )

    def holding(self, conditions: Conditions) -> Mask:
        holds, faults = self._all(conditions)
        if faults is not None and faults.any():
            raise PlanError("a number that is no float")
        return holds

    def total(self, total: Total) -> Floats:
        raise NotImplementedError

    def _of(self, node: Node) -> Any:
        if node not in self._known:
            self._known[node] = self._inherited(node)
        return self._known[node]

    def _inherited(self, node: Node) -> Any:
        for source, places in self._sources:
            if node.free <= source._bound:
                found = source._of(node)
                if isinstance(found, Outcome):
                    return Outcome(
                        found.holds[places], None if found.faults is None else found.faults[places]
                    )
                return found[places]
        return self._computed(node)

    def _computed(self, node: Node) -> Any:
        match node:
            case Row():
                return self._found(node)
            case Cell(_, field, part):
                return self.columns.numbers(field, part)[self.code(node, field)]
            case Formula(operator, args):
                return _formula(operator, [self.number(each) for each in args])
            case Total():
                return self.total(node)
            case Sum(terms):
                total = np.zeros(self.size)
                for conditions, value in terms:
                    holds, faults = self._all(conditions)
                    total += (
                        holds * _number(value) if _is_plain(value) else np.where(holds, self.number(value), 0)
                    )
                    if faults is not None:
                        total[faults] = _FAULT
                return total
            case First(cases):
                places = np.full(self.size, np.nan)
                for place in reversed(range(len(cases))):
                    holds, faults = self._all(cases[place])
                    places[holds] = place
                    if faults is not None:
                        places[faults] = _FAULT
                return places
        return self._outcome(node)

    def _outcome(self, condition: Node) -> Outcome:
        match condition:
            case Known(Row() as row):
                return Outcome(self._of(row) >= 0)
            case Known(Cell(_, field) as cell):
                return Outcome(self.code(cell, field) >= 0)
            case Known(value):
                numbers = self._of(value)
                return Outcome(~np.isnan(numbers), _faults(numbers))
            case Compare(operator, left, right):
                one, other = self.number(left), self.number(right)
                holds = COMPARE[operator](one, other)
                if operator == "=\\=":
                    holds &= ~np.isnan(one + other)
                return Outcome(holds, _faults(one, other))
            case Same(left, right):
                return Outcome(self._are_same(left, right))
            case Not(conditions):
                holds, faults = self._all(conditions)
                return Outcome(~holds, faults)
        raise AssertionError(condition)

    def _all(self, conditions: Conditions) -> Outcome:
        """A fault counts only where the conditions before it hold."""
        holds, faults = np.ones(self.size, np.bool_), None
        for each in conditions:
            own: Outcome = self._of(each)
            if own.faults is not None:
                faults = holds & own.faults if faults is None else faults | holds & own.faults
            holds &= own.holds
        return Outcome(holds, faults)

    def _are_same(self, left: Node, right: Node | Term) -> Mask:
        if isinstance(left, Cell) and not left.part:
            codes, values = self.code(left, left.field), self.columns.of(left.field).values
            if isinstance(right, Cell) and not right.part:
                return np.asarray((codes >= 0) & (codes == self.code(right, left.field)))
            if not isinstance(right, Node):
                return np.asarray(codes == (values.index(right) if right in values else -2))
        if not all(map(_has_one_form, (left, right))):
            raise PlanError("whether a number is an integer or a float")
        numbers = (self.number(each) for each in (left, right))  # type: ignore[arg-type]
        return np.asarray(np.equal(*numbers))

    def _found(self, row: Row) -> Places:
        """For each combination, the row with the cells that it gives."""
        wanted = np.column_stack([self.code(cell, field) for field, cell in row.on])
        if row.on[0][0].names_rows:
            return wanted[:, 0]
        cells = np.column_stack([self.columns.of(field).codes for field, _ in row.on])
        _, keys = np.unique(row_keys(np.vstack([cells, wanted]) + 1), return_inverse=True)
        rows = np.full(len(keys), -1)
        rows[keys[: len(cells)]] = np.arange(len(cells))
        return np.where((wanted >= 0).all(axis=1), rows[keys[len(cells) :]], -1)


def _numbers(column: Column, part: str) -> Floats:
    """For each code."""
    if part:
        return part_of(column.value_numbers, part)
    if column.numeric and (np.abs(column.value_numbers[:-1]) < _EXACT).all():
        return column.value_numbers
    return np.array([*map(_number, column.values), np.nan], np.float64)


def _number(term: object) -> float:
    is_exact = isinstance(term, float) or (isinstance(term, int) and abs(term) < _EXACT)
    return float(term) if is_exact and term == term else _FAULT  # type: ignore[arg-type]


def _is_plain(value: Number) -> bool:
    return not isinstance(value, Node) and _number(value) != _FAULT


def _formula(operator: str, args: Sequence[Floats]) -> Floats:
    with np.errstate(all="ignore"):
        result = FORMULAS[operator, len(args)](*args)
    is_missing = np.logical_or.reduce([np.isnan(each) for each in args])
    is_sound = np.abs(result) < (_EXACT if operator == "*" else np.inf)
    is_sound &= np.logical_and.reduce([np.isfinite(each) for each in args])
    return np.where(is_sound, result, np.where(is_missing, np.nan, _FAULT))


def _faults(*numbers: Floats) -> Mask | None:
    faults = reduce(np.logical_or, map(np.isinf, numbers))
    return faults if np.count_nonzero(faults) else None


def _has_one_form(value: object) -> bool:
    """Whether it is an integer wherever it is whole, so that equal numbers are one term."""
    if isinstance(value, Cell):
        return bool(value.part)
    return (isinstance(value, Total) and value.function == "count") or type(value) is int
