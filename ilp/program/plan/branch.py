"""One way through a Prolog body, as the rows that it ranges over and its conditions on them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, NamedTuple

from ilp.logic.terms import Struct, Var
from ilp.program.plan.nodes import Compare, Condition, Conditions, Not, Row, Total


class Branch(NamedTuple):
    bindings: Mapping[Var, Any]
    """To terms, in which a row or a value of the plan may stand for a part."""
    depth: int
    """The rows that it and the branches around it range over."""
    rows: tuple[Row, ...] = ()
    conditions: Conditions = ()
    repeating: str | None = None
    """A table among them whose equal rows are one fact."""

    def resolved(self, term: Any) -> Any:
        while isinstance(term, Var) and term in self.bindings:
            term = self.bindings[term]
        return Struct(term.name, tuple(map(self.resolved, term.args))) if isinstance(term, Struct) else term

    def binding(self, variable: Var, term: Any) -> Branch:
        return Branch({**self.bindings, variable: term}, *self[1:])

    def where(self, condition: Condition) -> Branch:
        if condition in self.conditions:
            return self
        return Branch(self.bindings, self.depth, self.rows, (*self.conditions, condition), self.repeating)

    def inner(self) -> Branch:
        """To gather what some further goals add."""
        return Branch(self.bindings, self.depth)

    def then(self, inner: Branch) -> Branch:
        conditions = tuple(dict.fromkeys(self.conditions + inner.conditions))
        repeating = self.repeating or inner.repeating
        return Branch(inner.bindings, inner.depth, self.rows + inner.rows, conditions, repeating)

    @property
    def is_certain(self) -> bool:
        return not (self.rows or self.conditions)

    def holds(self) -> Conditions:
        """That it has a proof."""
        return (Compare(">", self._count(), 0),) if self.rows else self.conditions

    def fails(self) -> Condition:
        return Compare("=:=", self._count(), 0) if self.rows else Not(self.conditions)

    def _count(self) -> Total:
        return Total("count", None, self.rows, self.conditions)
