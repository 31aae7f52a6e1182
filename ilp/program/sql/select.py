"""A plan's values and conditions in SQL, and the tables that a SELECT must join for them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, count

from sqlglot import exp

from ilp.formats.tables.large.questions import large_table
from ilp.program.plan.nodes import (
    Cell,
    Compare,
    Condition,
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
    Value,
)
from ilp.program.sql.cells import SqlColumn
from ilp.program.sql.dialects import Dialect, literal
from ilp.task.table import Table

_ORDERS = {"<": exp.LT, ">": exp.GT, "=<": exp.LTE, ">=": exp.GTE, "=:=": exp.EQ, "=\\=": exp.NEQ}
_FUNCTIONS = {"-": exp.Neg, "abs": exp.Abs, "exp": exp.Exp}
_OPERATORS = {"+": exp.Add, "-": exp.Sub, "*": exp.Mul}
_AGGREGATES = {"count": exp.Count, "sum": exp.Sum, "min": exp.Min, "max": exp.Max}
_LONGEST_NAME = 56
"""Bytes of an alias before its number. PostgreSQL cuts names at 63."""
_TERMS_A_SUM = 100
"""SQLite refuses an expression that is nested 1,000 deep."""


class Select:
    """It ranges over some `rows`. What does not depend on them comes from the `outer` one."""

    def __init__(self, dialect: Dialect, rows: Sequence[Row], outer: Select | None = None) -> None:
        self.dialect, self._rows, self._outer = dialect, frozenset(rows), outer
        self.columns: dict[Field, SqlColumn] = outer.columns if outer else {}
        self._taken: set[str] = outer._taken if outer else set()
        self.aliases: dict[Row, str] = {}
        self._joins: list[tuple[exp.Table, exp.Expr | None]] = []
        self._pending = list(rows)
        self._written: dict[Node, exp.Expr] = {}

    def query(self, *columns: exp.Expr) -> exp.Select:
        """With the tables that all which was written so far needs."""
        for row in self._pending:
            self.alias(row)
        query = exp.Select(expressions=list(columns)).from_(self._joins[0][0], copy=False)
        for table, on in self._joins[1:]:
            query.join(table, on=on, join_type="left" if on else "cross", copy=False)
        return query

    def new_alias(self, name: str) -> str:
        stem = name.encode()[:_LONGEST_NAME].decode(errors="ignore")
        numbered = (f"{stem}_{number}" for number in count(2))
        alias = next(each for each in chain([stem], numbered) if each.lower() not in self._taken)
        self._taken.add(alias.lower())
        return alias

    def alias(self, row: Row) -> str:
        if self._outer and self._rows.isdisjoint(row.free):
            return self._outer.alias(row)
        if row not in self.aliases:
            for _, cell in row.on:
                self.alias(cell.row)
            table = row.names.table
            self.aliases[row] = alias = self.new_alias(table.name)
            name = table.stored_name or table.name
            source = exp.Table(
                this=quoted(name), alias=exp.TableAlias(this=quoted(alias)) if alias != name else None
            )
            on = [self._same(Cell(row, field, ""), cell) for field, cell in row.on]
            if on and table.is_cut:
                _check_unique(table, [each.this for each in on], alias)
            self._joins.append((source, exp.and_(*on, copy=False) if on else None))
        return self.aliases[row]

    def written(self, node: Value | Condition) -> exp.Expr:
        """A value is NULL where it is missing, and a condition may be where it fails. A date is a moment."""
        if self._outer and node.free and self._rows.isdisjoint(node.free):
            return self._outer.written(node)
        if node not in self._written:
            self._written[node] = self.write(node)
        return self._written[node].copy()

    def all_of(self, conditions: Conditions) -> exp.Expr:
        written = [self.written(each) for each in needed(conditions)]
        return exp.and_(*written, copy=False) if written else exp.true()

    def number(self, value: Number) -> exp.Expr:
        if not isinstance(value, Node):
            return literal(value)
        if isinstance(value, Cell) and not value.part and not self._column(value).is_number:
            raise PlanError(f"arithmetic on {value.field.column.heading}, which holds text")
        return self.dialect.part(self.written(value), "number") if is_moment(value) else self.written(value)

    def argument(self, total: Total) -> exp.Expr | None:
        """What an aggregate takes of each row."""
        if total.value is None:
            return None
        return self.written(total.value) if is_moment(total) else self.number(total.value)  # type: ignore[arg-type]

    def total(self, total: Total) -> exp.Expr:
        """A subquery for each row. It may be NULL where there is nothing to count or to add."""
        inner = Select(self.dialect, total.rows, self)
        where, argument = inner.all_of(total.conditions), inner.argument(total)
        return inner.query(aggregate(total, argument)).where(where, copy=False).subquery(copy=False)

    def write(self, node: Value | Condition) -> exp.Expr:
        match node:
            case Cell(row, _, ""):
                return self._column(node).value(self.alias(row))
            case Cell(row, field, part):
                return self.dialect.part(self.written(Cell(row, field, "")), part)
            case Formula(operator, args):
                return self._formula(operator, args)
            case Total("count" | "sum"):
                return exp.Coalesce(this=self.total(node), expressions=[literal(0)])
            case Total():
                return self.total(node)
            case Sum(terms):
                parts = [self._term(*each) for each in terms] or [literal(0)]
                return _sum([_sum(parts[n : n + _TERMS_A_SUM]) for n in range(0, len(parts), _TERMS_A_SUM)])
            case First(cases):
                return self.case([(each, literal(place)) for place, each in enumerate(cases)])
            case Known(value):
                return self._present(value).is_(exp.null()).not_(copy=False)
            case Same(left, right):
                return self._same(left, right)
            case Compare(operator, left, right):
                return self._ordered(operator, left, right)
            case Not(conditions):
                missing = [each.value for each in needed(conditions) if isinstance(each, Known)]
                if len(missing) == len(needed(conditions)):
                    return exp.or_(*(self._present(each).is_(exp.null()) for each in missing), copy=False)
                return exp.Coalesce(this=self.all_of(conditions), expressions=[exp.false()]).not_(copy=False)

    def case(self, choices: Sequence[tuple[Conditions, exp.Expr]]) -> exp.Expr:
        """The result of the first conditions that hold, or NULL."""
        case = exp.Case()
        for conditions, result in choices:
            if not conditions:
                return case.else_(result, copy=False) if case.args.get("ifs") else result
            case.when(self.all_of(conditions), result, copy=False)
        return case if choices else exp.null()

    def _column(self, cell: Cell) -> SqlColumn:
        field = cell.field
        if field.names_rows and not field.table.key:
            raise PlanError(f"the number of a row of {field.table.name}, which has no key")
        if field not in self.columns:
            self.columns[field] = SqlColumn(field.table, field.column, self.dialect)
        return self.columns[field]

    def _present(self, value: Value | Row) -> exp.Expr:
        """What is NULL exactly where it is missing."""
        return _grouped(self.written(Cell(value, value.on[0][0], "") if isinstance(value, Row) else value))

    def _term(self, conditions: Conditions, value: Number) -> exp.Expr:
        return _grouped(self.case([(conditions, self.number(value)), ((), literal(0))]))

    def _same(self, left: Value, right: object) -> exp.Expr:
        if isinstance(left, Cell) and not left.part and not left.is_moment:
            column, alias = self._column(left), self.alias(left.row)
            if isinstance(right, Cell) and not right.part and not right.is_moment:
                return column.joins(alias, self._column(right), self.alias(right.row))
            if not isinstance(right, Node):
                equal = column.equals(alias, right)  # type: ignore[arg-type]
                return equal if isinstance(equal, exp.Expr) else exp.false()
        return self._ordered("=:=", left, right) if isinstance(right, Value | int | float) else exp.false()

    def _ordered(self, operator: str, left: Number, right: Number) -> exp.Expr:
        """Dates are compared as dates, unless the other side is a number that reads like none."""
        dates = [
            (self.written(each) if is_moment(each) else None)
            if isinstance(each, Node)
            else self.dialect.date(each)
            for each in (left, right)
        ]
        one, other = dates if None not in dates else map(self.number, (left, right))
        return _ORDERS[operator](this=one, expression=other)

    def _formula(self, operator: str, args: Sequence[Number]) -> exp.Expr:
        sides = [_grouped(self.number(each)) for each in args]
        if operator == "round":
            return self.dialect.rounded(sides[0])
        if len(sides) == 1:
            return _FUNCTIONS[operator](this=sides[0])
        if operator in ("min", "max"):
            function = exp.Least if operator == "min" else exp.Greatest
            return function(this=sides[0], expressions=sides[1:], ignore_nulls=self.dialect.name != "sqlite")
        if operator == "/":  # SQL may work it out before it has seen that the divisor is not 0.
            divisor = (
                exp.Nullif(this=sides[1], expression=literal(0)) if isinstance(args[1], Node) else sides[1]
            )
            return exp.Div(this=exp.cast(sides[0], "double", copy=False), expression=divisor, typed=True)
        return _OPERATORS[operator](this=self.dialect.as_float(sides[0]), expression=sides[1])


def _check_unique(table: Table, cells: Sequence[exp.Expr], alias: str) -> None:
    """A plan takes columns for a key if the rows at hand differ in them. Others might repeat an example."""
    values, rows = large_table(table).distinct_values(cells, alias)
    if values < rows:
        raise PlanError(f"which row of {table.name} is meant, since its key has a repeated value")


def aggregate(total: Total, argument: exp.Expr | None) -> exp.Expr:
    return _AGGREGATES[total.function](this=argument or exp.Star())


def is_moment(value: object) -> bool:
    if isinstance(value, Total):
        return value.function in ("min", "max") and is_moment(value.value)
    return isinstance(value, Cell) and value.is_moment


def needed(conditions: Conditions, taken: Number | None = None) -> list[Condition]:
    """Without those that say what others imply, or what an aggregate of the value `taken` sees to."""
    implied = set(_present_with(taken))
    for each in conditions:
        if isinstance(each, Same | Compare):
            implied.update(_present_with(each.left), _present_with(each.right))
        elif isinstance(each, Known):
            implied.update(other for other in _present_with(each.value) if other is not each.value)
    return [each for each in conditions if not (isinstance(each, Known) and each.value in implied)]


def _present_with(value: object) -> Iterator[Node]:
    """All that cannot be missing unless it is."""
    if isinstance(value, Node):
        yield value
    match value:
        case Cell(row, field, part):
            yield from _present_with(Cell(row, field, "") if part else row)
        case Row(_, on):
            for field, cell in on:
                yield from (Cell(value, field, ""), *_present_with(cell))
        case Formula(operator, args) if operator not in ("min", "max"):
            for each in args:
                yield from _present_with(each)


def quoted(name: str) -> exp.Identifier:
    return exp.to_identifier(name, quoted=True)


def _sum(parts: Sequence[exp.Expr]) -> exp.Expr:
    return _grouped(reduce(lambda a, b: exp.Add(this=a, expression=b), parts))


def _grouped(expression: exp.Expr) -> exp.Expr:
    return exp.paren(expression, copy=False) if isinstance(expression, exp.Binary | exp.Neg) else expression
