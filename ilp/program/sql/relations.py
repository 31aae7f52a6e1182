"""A call of one of the tables' relations, and the equality and order of what such calls bind."""

from __future__ import annotations

import operator
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain, count
from typing import Any

from sqlglot import exp

from ilp.logic.terms import Struct, Var
from ilp.program.sql.branch import SqlBranch, SqlRow, SqlValue
from ilp.program.sql.cells import SqlColumn
from ilp.program.sql.dialects import Dialect, NoSqlError, literal
from ilp.task.database import Database, TableFacts
from ilp.task.joins import are_unique
from ilp.task.table import Column, Table

ORDERS = {
    "<": (exp.LT, operator.lt),
    ">": (exp.GT, operator.gt),
    "=<": (exp.LTE, operator.le),
    ">=": (exp.GTE, operator.ge),
    "=:=": (exp.EQ, operator.eq),
    "=\\=": (exp.NEQ, operator.ne),
}
_MOST_JOINS = 50
"""SQLite allows 64."""
_LONGEST_NAME = 56
"""Bytes of an alias before its number. PostgreSQL cuts names at 63."""
_FUNCTIONS = {"-": exp.Neg, "abs": exp.Abs, "exp": exp.Exp}
_OPERATORS = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul}


class SqlRelations:
    def __init__(self, database: Database, dialect: Dialect) -> None:
        self._database, self._dialect = database, dialect
        self._columns: dict[int, SqlColumn] = {}
        self.root = SqlRow(database.root_table.name, database.root_table, is_outer=True)
        self.joins: dict[object, tuple[SqlRow, exp.Expr]] = {}
        """The main query's other rows, each with the condition that picks it."""
        self.summaries: dict[str, tuple[exp.Select, exp.Expr]] = {}
        """By alias, the grouped queries that it joins, each with its condition."""
        self._summary_names: dict[object, str] = {}

    def call(self, goal: Struct, later: Sequence[Struct], branch: SqlBranch) -> Iterator[SqlBranch]:
        facts = self._database.known[goal.predicate]
        table, first = self._database.tables[facts.table], branch.resolved(goal.args[0])
        if isinstance(first, SqlRow) and first.table is table and facts.columns[0] is table.names:
            row = first
        else:
            row, branch = self._row(table, [goal, *later], branch)
        branches = [branch]
        for arg, column in zip(goal.args, facts.columns, strict=True):
            if column is table.names:
                if not isinstance(first, SqlValue) or not row.is_outer:
                    branches = [after for each in branches for after in self.unify(arg, row, each)]
            else:
                value = self._value(row, column, facts.part)
                needing = (
                    each.needing(_key(row, column), self._value(row, column).expression) for each in branches
                )
                branches = [after for each in needing for after in self.unify(arg, value, each)]
        for each in branches:
            # From here on the key stands for its row, so that the next cell needs no second join.
            names_row = isinstance(first, SqlValue) and facts.columns[0] is table.names
            yield self._naming(goal.args[0], row, each) if names_row else each

    def _naming(self, term: Any, row: SqlRow, branch: SqlBranch) -> SqlBranch:
        while isinstance(term, Var) and isinstance(branch.bindings.get(term), Var):
            term = branch.bindings[term]
        return branch.binding(term, row) if isinstance(term, Var) else branch

    def _row(self, table: Table, goals: Sequence[Struct], branch: SqlBranch) -> tuple[SqlRow, SqlBranch]:
        """A new row.

        If the example's cells give a whole key of it, the main query joins it once for all rules.
        """
        given = dict(self._given_cells(table, goals, branch))
        own = [each.parent_columns for each in self._database.references if each.parent == table.name]
        keys = [
            key
            for key in ((table.key or "",), *own)
            if all(name in given for name in key) and _is_key(table, key)
        ]
        alias = self._alias(table.name, branch)
        if not keys:
            columns = self._database.known[goals[0].predicate].columns
            row = SqlRow(
                alias,
                table,
                False,
                not _is_key(table, [c.heading for c in columns]) if columns[0].name else False,
            )
            return row, replace(branch, rows=(*branch.rows, row), visible=branch.visible | {alias.lower()})
        pairs = [given[name] for name in keys[0]]
        identity = (table.name, keys[0], *(value.expression for _, value in pairs))
        if identity not in self.joins:
            row = SqlRow(alias, table, is_outer=True)
            self.joins[identity] = (
                row,
                exp.and_(*(self._same(self._value(row, c), value) for c, value in pairs)),
            )
        row = self.joins[identity][0]
        # A partner was found only if the cells that it is joined on are there.
        branch = branch.knowing(*(value for _, value in pairs))
        return row, branch.needing(row.alias, self._value(row, pairs[0][0]).expression)

    def _alias(self, name: str, branch: SqlBranch) -> str:
        taken = branch.visible | {alias.lower() for alias in (*self._outer_aliases(), *self.summaries)}
        stem = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
        numbered = (f"{stem}_{number}" for number in count(2))
        return next(each for each in chain([stem], numbered) if each.lower() not in taken)

    def _outer_aliases(self) -> set[str]:
        return {self.root.alias, *(row.alias for row, _ in self.joins.values())}

    def summary(self, function: exp.Expr, rows: SqlBranch) -> exp.Expr:
        """An aggregate function over the rows of a branch. Where there are none, it may be NULL.

        If only equalities tie them to the example, it is grouped once and joined: that needs no index to be
        quick.
        """
        own, outer = {row.alias for row in rows.rows}, self._outer_aliases()
        filters, keys, ties = list[exp.Expr](), list[tuple[exp.Expr, exp.Expr]](), list[exp.Expr]()
        for test in rows.tests():
            sides = (
                sorted((test.this, test.expression), key=lambda side: _tables_in(side) <= outer)
                if isinstance(test, exp.EQ)
                else []
            )
            if _tables_in(test) <= own:
                filters.append(test)
            elif _tables_in(test) <= outer:
                ties.append(test)
            elif sides and _tables_in(sides[0]) <= own and _tables_in(sides[1]) <= outer:
                keys.append((sides[0], sides[1]))
            else:
                return rows.select(function).subquery()
        if not keys or not _tables_in(function) <= own or len(outer) + len(self.summaries) >= _MOST_JOINS:
            return rows.select(function).subquery()

        names = [f"key_{number}" if number > 1 else "key" for number in range(1, len(keys) + 1)]
        selected = [
            exp.alias_(inner, name, quoted=True) for (inner, _), name in zip(keys, names, strict=True)
        ]
        query = SqlBranch(rows=rows.rows, conditions=tuple(filters)).select(
            *selected, exp.alias_(function, "value", quoted=True)
        )
        query = query.group_by(*(inner.copy() for inner, _ in keys))
        identity = (query, *(each for _, each in keys), *ties)
        alias = self._summary_names.get(identity) or self._alias(
            f"{function.key}_{rows.rows[-1].table.name}", rows
        )
        equal = (
            exp.column(name, alias, quoted=True).eq(each) for (_, each), name in zip(keys, names, strict=True)
        )
        self._summary_names[identity] = alias
        self.summaries[alias] = query, exp.and_(*equal, *ties)
        return exp.column("value", alias, quoted=True)

    def _given_cells(
        self, table: Table, goals: Sequence[Struct], branch: SqlBranch
    ) -> Iterator[tuple[str, tuple[Column, SqlValue]]]:
        """By heading, the cells of the first goal's row that these goals equate with the main query's."""
        for goal in goals:
            facts: TableFacts | None = self._database.known.get(goal.predicate)
            if facts is None or facts.table != table.name or goal.args[0] != goals[0].args[0]:
                return
            for arg, column in zip(goal.args, facts.columns, strict=True):
                value = branch.resolved(arg)
                value = self._name_of(value) if isinstance(value, SqlRow) else value
                if isinstance(value, SqlValue) and value.cell and value.is_outer and not column.part:
                    yield column.heading, (column, value)
            if facts.columns[0] is not table.names:
                return

    def _value(self, row: SqlRow, column: Column, part: str = "") -> SqlValue:
        own = self._columns.setdefault(id(column), SqlColumn(row.table, column, self._dialect))
        expression, rests_on = own.value(row.alias), frozenset({_key(row, column), row.alias})
        if part:
            return SqlValue(self._dialect.part(expression, part), part == "end", None, rests_on, row.is_outer)
        return SqlValue(expression, column.is_date, (row, own), rests_on, row.is_outer)

    def _name_of(self, row: SqlRow) -> SqlValue:
        if not row.table.key:
            raise NoSqlError(f"the number of a row of {row.table.name}, which has no key")
        return self._value(row, row.table.names)

    def id_columns(self) -> list[exp.Expr]:
        table = self.root.table
        written = (
            table.column(name).written or table.column(name)
            for name in table.primary_key or [table.key]
            if name
        )
        return [exp.column(column.heading or column.name, self.root.alias, quoted=True) for column in written]

    def unify(self, one: Any, other: Any, branch: SqlBranch) -> Iterator[SqlBranch]:
        one, other = branch.resolved(one), branch.resolved(other)
        if isinstance(one, Var) or isinstance(other, Var):
            variable, term = (one, other) if isinstance(one, Var) else (other, one)
            yield branch if variable == term else branch.binding(variable, term)
        elif isinstance(one, Struct) and isinstance(other, Struct):
            branches = [branch] if one.predicate == other.predicate else []
            for own, theirs in zip(one.args, other.args, strict=False):
                branches = [after for each in branches for after in self.unify(own, theirs, each)]
            yield from branches
        elif one is other or not any(isinstance(each, SqlRow | SqlValue) for each in (one, other)):
            yield from [branch] if one == other else []
        else:
            left, right = (self._name_of(each) if isinstance(each, SqlRow) else each for each in (one, other))
            left, right = (left, right) if isinstance(left, SqlValue) else (right, left)
            condition = self._same(left, right) if isinstance(right, SqlValue) else self._equals(left, right)
            values = [each for each in (left, right) if isinstance(each, SqlValue)]
            if isinstance(condition, exp.Expr):
                is_joined = any(_is_part(condition, on) for _, on in self.joins.values())
                yield (
                    branch.knowing(*values).needing(*self._partner(values))
                    if is_joined
                    else branch.where(condition, *values)
                )

    def _partner(self, values: Sequence[SqlValue]) -> tuple[str, exp.Expr]:
        """Of two cells that the main query joins, that of the row which was joined later."""
        order = [row for row, _ in self.joins.values()]
        cells = [(value.cell[0], value) for value in values if value.cell and value.cell[0] in order]
        row, value = max(cells, key=lambda pair: order.index(pair[0]))
        return row.alias, value.expression

    def _same(self, one: SqlValue, other: SqlValue) -> exp.Expr:
        if one.cell and other.cell and not (one.is_moment or other.is_moment):
            return one.cell[1].joins(one.cell[0].alias, other.cell[1], other.cell[0].alias)
        return self._ordered("=:=", one, other)

    def _equals(self, value: SqlValue, constant: Any) -> exp.Expr | bool:
        if value.cell and not value.is_moment:
            return not isinstance(constant, Struct) and value.cell[1].equals(value.cell[0].alias, constant)
        return isinstance(constant, int | float) and self._ordered("=:=", value, constant)

    def compare(self, name: str, one: Any, other: Any, branch: SqlBranch) -> Iterator[SqlBranch]:
        left, right = self.computed(branch.resolved(one)), self.computed(branch.resolved(other))
        if values := [each for each in (left, right) if isinstance(each, SqlValue)]:
            yield branch.where(self._ordered(name, left, right), *values)
        elif ORDERS[name][1](float(left), float(right)):
            yield branch

    def _ordered(self, name: str, left: Any, right: Any) -> exp.Expr:
        """Dates are compared as dates, unless the other side is a number that reads like none."""
        sides = [
            each.expression if isinstance(each, SqlValue) else self._dialect.date(each)
            for each in (left, right)
        ]
        are_dates = (
            all(each.is_moment for each in (left, right) if isinstance(each, SqlValue)) and None not in sides
        )
        one, other = sides if are_dates else map(self.number, (left, right))
        assert one is not None and other is not None
        return ORDERS[name][0](this=one.copy(), expression=other.copy())

    def number(self, term: Any) -> exp.Expr:
        if not isinstance(term, SqlValue):
            return literal(term)
        return self._dialect.part(term.expression, "number") if term.is_moment else term.expression.copy()

    def computed(self, term: Any) -> Any:
        """An arithmetic expression's value: a number, or a `SqlValue`."""
        term = self._name_of(term) if isinstance(term, SqlRow) else term
        if isinstance(term, SqlValue) and term.cell and not term.cell[1].is_number:
            raise NoSqlError(f"arithmetic on {term.cell[1].column.heading}, which holds text")
        if isinstance(term, SqlValue | int | float):
            return term
        if not isinstance(term, Struct) or term.predicate not in {
            *((name, 2) for name in "+-*/"),
            *((name, 1) for name in (*_FUNCTIONS, "round")),
        }:
            what = f"{term.predicate}" if isinstance(term, Struct) else "text or an unbound variable"
            raise NoSqlError(f"arithmetic with {what}")
        args = [self.computed(arg) for arg in term.args]
        values = [arg for arg in args if isinstance(arg, SqlValue)]
        sides = [_grouped(self.number(arg)) for arg in args]
        if term.name == "round":
            expression = self._dialect.rounded(sides[0])
        elif len(sides) == 1:
            expression = _FUNCTIONS[term.name](this=sides[0])
        elif term.name == "/":  # SQL may work it out before it has seen that the divisor is not 0.
            divisor = exp.Nullif(this=sides[1], expression=literal(0)) if args[1] in values else sides[1]
            expression = exp.Div(this=exp.cast(sides[0], "double"), expression=divisor, typed=True)
        else:
            expression = _OPERATORS[term.name](this=self._dialect.as_float(sides[0]), expression=sides[1])
        rests_on = frozenset[str]().union(*(value.rests_on for value in values))
        return SqlValue(expression, rests_on=rests_on, is_outer=all(value.is_outer for value in values))


def _tables_in(expression: exp.Expr) -> set[str]:
    return {column.table for column in expression.find_all(exp.Column)}


def _key(row: SqlRow, column: Column) -> str:
    return f"{row.alias}\0{column.name}"


def _is_part(condition: exp.Expr, whole: exp.Expr) -> bool:
    mirrored = (
        exp.EQ(this=condition.expression.copy(), expression=condition.this.copy())
        if isinstance(condition, exp.EQ)
        else None
    )
    return any(each in (condition, mirrored) for each in whole.find_all(exp.EQ))


def _is_key(table: Table, headings: Sequence[str]) -> bool:
    return are_unique([table.column(name) for name in headings])


def _grouped(expression: exp.Expr) -> exp.Expr:
    return exp.paren(expression) if isinstance(expression, exp.Binary | exp.Neg) else expression
