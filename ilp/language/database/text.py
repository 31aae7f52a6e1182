"""A database's calls as the goals that users see."""

from __future__ import annotations

from collections.abc import Container, Sequence
from dataclasses import dataclass, replace
from itertools import count as numbering

from ilp.language.database.clock import Clock
from ilp.language.database.entities import Field, Route
from ilp.language.features.goals import denial
from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import NESTING, conjuncts, is_negation, with_nested
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.task.table import number_term

SOURCE, ASKING = Var(0), Var(1)


class Meaning:
    """The goals of one call, which starts from the row `SOURCE`."""

    def __init__(self) -> None:
        self.goals: list[Struct] = []
        self.fresh = map(Var, numbering(2))

    def cell(self, row: Var, field: Field, part: str = "") -> Var:
        if field.reader is None:
            return row
        self.goals.append(
            Struct(field.parts[part] if part else field.reader, (row, value := next(self.fresh)))
        )
        return value

    def follow(self, row: Var, route: Route) -> Var:
        """The row at the end of the route."""
        for link in route:
            given = {theirs: self.cell(row, own) for own, theirs in link.pairs}
            row = given.get(link.target.row) or next(self.fresh)
            # Prolog indexes the first of these, so it should be the one that leaves the fewest rows.
            for field in sorted(given, key=lambda each: -len(each.column.values)):
                if field.reader:
                    self.goals.append(Struct(field.reader, (row, given[field])))
        return row

    def now(self, clock: Clock, part: str = "") -> Var:
        """The date of `ASKING`."""
        return self.cell(self.follow(ASKING, clock.route), clock.field, part)

    def require_earlier(self, row: Var, date: Field, clock: Clock) -> None:
        if date.margin:
            days = Struct("-", (self.now(clock, date.scale_part), self.cell(row, date, date.scale_part)))
            self.goals.append(Struct(">=", (days, number_term(float(date.margin)))))
        else:
            now = self.now(clock)
            self.goals.append(Struct("<", (self.cell(row, date, "end" if date.column.is_date else ""), now)))

    def clause(self, name: str, inputs: int, outputs: Sequence[Term]) -> Clause:
        """The definition of the call, whose head has a variable of its own at each place."""
        results = [next(self.fresh) for _ in outputs]
        equations = (Struct("=", pair) for pair in zip(outputs, results, strict=True))
        return Clause(Struct(name, (*(SOURCE, ASKING)[:inputs], *results)), (*self.goals, *equations))


def without_repeats(clause: Clause, cells: Container[Predicate]) -> Clause:
    """The clause with each cell read once and each test made once. A row has one of each of the `cells`."""
    return Clause(clause.head, _Reading(cells, set(variables(clause.head)), {}, {}).body(clause.body))


@dataclass
class _Reading:
    """What the goals so far have established."""

    cells: Container[Predicate]
    bound: set[Var]
    names: dict[Var, Term]
    """For a variable that was not needed, the term that has its value."""
    known: dict[object, Term]
    """The value of each cell that was read, by its name and row; and each other goal, by itself."""

    def body(self, goals: Sequence[Struct]) -> tuple[Struct, ...]:
        return tuple(kept for goal in goals if (kept := self._goal(rename(goal, self.names))))

    def _goal(self, goal: Struct) -> Struct | None:
        """The goal as it must still be written, if at all."""
        if goal.predicate in NESTING:
            return self._nested(goal)
        if not goal.args:
            return goal
        is_cell = goal.predicate in self.cells
        key = (goal.name, goal.args[0]) if is_cell else goal
        value = goal.args[0] if goal.predicate == UNIFY else self.known.get(key)
        if value is not None:
            last = goal.args[-1]
            if isinstance(last, Var) and last not in self.bound:
                self.names[last] = value
                return None
            if last == value:
                return None
        self.known.setdefault(key, goal.args[-1])
        self.bound.update(variables(goal))
        return goal

    def _nested(self, goal: Struct) -> Struct:
        # The names are shared, since an aggregate's template may have one of them.
        inner = replace(self, bound=set(self.bound), known=dict(self.known))
        body = inner.body(conjuncts(goal.args[NESTING[goal.predicate]]))
        if is_negation(goal):
            return denial(body)
        self.bound.update(variables(goal.args[2:]))
        return rename(with_nested(goal, body), self.names)
