"""One way through a Prolog body, as the tables that it ranges over and its conditions on them."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from sqlglot import exp

from ilp.logic.terms import Struct, Var
from ilp.program.sql.cells import SqlColumn
from ilp.task.table import Table


@dataclass(frozen=True, eq=False)
class SqlRow:
    alias: str
    table: Table
    is_outer: bool
    """The main query has it: it is the example's own row, or one that a key leads to from there."""
    may_repeat: bool = False
    """It stands for a fact of several cells, which other rows may give too."""


@dataclass(frozen=True, eq=False)
class SqlValue:
    """What a variable is bound to, where that is known only when the query runs."""

    expression: exp.Expr
    is_moment: bool = False
    cell: tuple[SqlRow, SqlColumn] | None = None
    """Where it is a whole cell."""
    rests_on: frozenset[str] = frozenset()
    """The keys in `SqlBranch.needed` of all that cannot be NULL unless it is."""
    is_outer: bool = True


@dataclass(frozen=True)
class SqlBranch:
    bindings: Mapping[Var, Any] = field(default_factory=dict)
    """To terms, in which a `SqlRow` or a `SqlValue` may stand for a part."""
    rows: tuple[SqlRow, ...] = ()
    conditions: tuple[exp.Expr, ...] = ()
    needed: Mapping[str, exp.Expr] = field(default_factory=dict)
    """What must not be NULL, since Prolog would have no fact. A comparison of it says as much."""
    visible: frozenset[str] = frozenset()
    """The aliases in use, in lower case."""

    def resolved(self, term: Any) -> Any:
        while isinstance(term, Var) and term in self.bindings:
            term = self.bindings[term]
        return Struct(term.name, tuple(map(self.resolved, term.args))) if isinstance(term, Struct) else term

    def binding(self, variable: Var, term: Any) -> SqlBranch:
        return replace(self, bindings={**self.bindings, variable: term})

    def where(self, condition: exp.Expr, *compared: SqlValue) -> SqlBranch:
        return replace(self.knowing(*compared), conditions=(*self.conditions, condition))

    def knowing(self, *values: SqlValue) -> SqlBranch:
        """Something else sees to it that they are not NULL."""
        known = frozenset[str]().union(*(value.rests_on for value in values))
        return replace(self, needed={key: each for key, each in self.needed.items() if key not in known})

    def needing(self, key: str, expression: exp.Expr) -> SqlBranch:
        return replace(self, needed={**self.needed, key: expression})

    def inner(self) -> SqlBranch:
        """To gather what some further goals add."""
        return SqlBranch(self.bindings, visible=self.visible)

    def then(self, inner: SqlBranch) -> SqlBranch:
        rows, conditions = self.rows + inner.rows, self.conditions + inner.conditions
        return SqlBranch(inner.bindings, rows, conditions, {**self.needed, **inner.needed}, inner.visible)

    @property
    def is_certain(self) -> bool:
        return not (self.rows or self.conditions or self.needed)

    def tests(self) -> list[exp.Expr]:
        return [*self.conditions, *(each.copy().is_(exp.null()).not_() for each in self.needed.values())]

    def select(self, *what: exp.Expr) -> exp.Select:
        query = exp.select(*what).from_(source(self.rows[0]))
        for row in self.rows[1:]:
            query = query.join(source(row))
        return query.where(*self.tests()) if self.tests() else query

    def fails(self) -> exp.Expr:
        """For one with no rows.

        A comparison with NULL is neither true nor false in SQL, and fails in Prolog.
        """
        if not self.conditions:
            return exp.or_(*(each.copy().is_(exp.null()) for each in self.needed.values()))
        return exp.Coalesce(this=self.holds(), expressions=[exp.false()]).not_()

    def holds(self) -> exp.Expr:
        if self.rows:
            return exp.Exists(this=self.select(exp.Literal.number(1)))
        return exp.and_(*self.tests()) if self.tests() else exp.true()


def source(row: SqlRow) -> exp.Table:
    name = row.table.stored_name or row.table.name
    alias = exp.TableAlias(this=exp.to_identifier(row.alias, quoted=True)) if row.alias != name else None
    return exp.Table(this=exp.to_identifier(name, quoted=True), alias=alias)
