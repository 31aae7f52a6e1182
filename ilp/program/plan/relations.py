"""A call of one of the tables' relations, and the equality and order of what such calls bind."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache
from typing import Any

from ilp.logic.terms import Struct, Var
from ilp.program.plan.branch import Branch
from ilp.program.plan.nodes import (
    FORMULAS,
    Cell,
    Compare,
    Field,
    Formula,
    Known,
    Node,
    Number,
    PlanError,
    Row,
    Same,
    Value,
)
from ilp.relations.arithmetic import COMPARE
from ilp.task.database import Database
from ilp.task.joins import are_unique
from ilp.task.table import Column, Table


class TableCalls:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._fields: dict[int, Field] = {}
        self._are_unique = cache(lambda fields: are_unique([each.column for each in fields]))
        table = database.root_table
        self.example = Row(self._field(table, table.names), (), 0)

    def call(self, goal: Struct, later: Sequence[Struct], branch: Branch) -> Branch | None:
        facts = self._database.known[goal.predicate]
        table, first = self._database.tables[facts.table], branch.resolved(goal.args[0])
        fields = [self._field(table, column) for column in facts.columns]
        if isinstance(first, Row) and first.names is fields[0]:
            row = first
        else:
            row, branch = self._row(fields, [goal, *later], branch)
        after: Branch | None = branch
        for arg, field in zip(goal.args, fields, strict=True):
            if after is not None and field.names_rows:
                after = unify(arg, row, after)
            elif after is not None:
                after = unify(arg, Cell(row, field, facts.part), after.where(Known(Cell(row, field, ""))))
        return after

    def _field(self, table: Table, column: Column) -> Field:
        if id(column) not in self._fields:
            self._fields[id(column)] = Field(table, column)
        return self._fields[id(column)]

    def _row(self, fields: Sequence[Field], goals: Sequence[Struct], branch: Branch) -> tuple[Row, Branch]:
        """The row whose key the goals give, or else one more to range over."""
        table = fields[0].table
        names, given = self._field(table, table.names), dict(self._given_cells(table, goals, branch))
        referred = (each.parent_columns for each in self._database.references if each.parent == table.name)
        for key in ((table.key or "",), *referred):
            on = tuple(given[heading] for heading in key if heading in given)
            is_given = len(on) == len(key) and len({cell.free for _, cell in on}) == 1
            if is_given and self._are_unique(tuple(field for field, _ in on)):
                return (row := Row(names, on, 0)), branch.where(Known(row))
        row, may_repeat = Row(names, (), branch.depth + 1), not self._are_unique(tuple(fields))
        repeating = table.name if may_repeat else branch.repeating
        return row, Branch(branch.bindings, row.depth, (*branch.rows, row), branch.conditions, repeating)

    def _given_cells(
        self, table: Table, goals: Sequence[Struct], branch: Branch
    ) -> Iterator[tuple[str, tuple[Field, Cell]]]:
        """By heading, the cells of the first goal's row that these goals equate with known ones."""
        for goal in goals:
            facts = self._database.known.get(goal.predicate)
            if facts is None or facts.table != table.name or goal.args[0] != goals[0].args[0]:
                return
            for arg, column in zip(goal.args, facts.columns, strict=True):
                value = _named(branch.resolved(arg))
                if isinstance(value, Cell) and not value.part and not column.part:
                    yield column.heading, (self._field(table, column), value)
            if facts.columns[0] is not table.names:
                return


def unify(one: Any, other: Any, branch: Branch) -> Branch | None:
    """The branch in which they are one term, unless they cannot be."""
    one, other = branch.resolved(one), branch.resolved(other)
    if isinstance(one, Var) or isinstance(other, Var):
        variable, term = (one, other) if isinstance(one, Var) else (other, one)
        return branch if variable == term else branch.binding(variable, term)
    if isinstance(one, Struct) and isinstance(other, Struct):
        after = branch if one.predicate == other.predicate else None
        for own, theirs in zip(one.args, other.args, strict=False):
            after = after and unify(own, theirs, after)
        return after
    if isinstance(one, tuple) and isinstance(other, tuple) and (one or other):
        return unify(Struct("", one), Struct("", other), branch)
    left, right = (_named(one), _named(other)) if isinstance(one, Node) else (_named(other), one)
    if left is right or not isinstance(left, Value):
        return branch if left == right else None
    if isinstance(right, Struct | tuple):
        raise PlanError("that a cell holds a compound term")
    return branch if _finds(left, right) or _finds(right, left) else branch.where(Same(left, right))


def compare(operator: str, one: Any, other: Any, branch: Branch) -> Branch | None:
    left, right = computed(branch.resolved(one)), computed(branch.resolved(other))
    if isinstance(left, Node) or isinstance(right, Node):
        return branch.where(Compare(operator, left, right))
    return branch if COMPARE[operator](left, right) else None


def computed(term: Any) -> Number:
    """An arithmetic expression's value."""
    if isinstance(term, Struct) and term.predicate in FORMULAS:
        return Formula(term.name, tuple(map(computed, term.args)))
    if not isinstance(term, Node | int | float):
        what = term.predicate if isinstance(term, Struct) else "text or an unbound variable"
        raise PlanError(f"arithmetic with {what}")
    number: Number = _named(term)
    return number


def _named(term: Any) -> Any:
    """A row is its name."""
    return Cell(term, term.names, "") if isinstance(term, Row) else term


def _finds(key: object, given: object) -> bool:
    """Whether the first is the cell by which its row was found from the second."""
    return isinstance(key, Cell) and (key.field, given) in key.row.on
