"""Comparisons as a person would write them. Each still holds exactly where it did."""

from __future__ import annotations

from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, map_goals
from ilp.logic.terms import Day, Real, Struct, Term, Var, variables
from ilp.prose.glossary import Glossary
from ilp.task.calendar import FIRST_DATE

MIRRORED = {"<": ">", ">": "<", "=<": ">=", ">=": "=<", "=:=": "=:=", "=\\=": "=\\="}
_LAST_DATE = 99991232


def with_plain_comparisons(clause: Clause) -> Clause:
    """The clause with `B - A < 5` for `A - B > -5`, and with what is tested on the left of each comparison.

    One that a person wrote, and so has named variables, stays as it is.
    """
    if clause.calls.isdisjoint((name, 2) for name in MIRRORED) or any(each.name for each in clause.variables):
        return clause
    order = {variable: place for place, variable in enumerate(clause.variables)}

    def newness(side: Term) -> int:
        return max(map(order.__getitem__, variables(side)), default=-1)

    def plain(goal: Struct) -> Struct:
        if goal.name not in MIRRORED or len(goal.args) != 2:
            return goal
        operator, (left, right) = goal.name, goal.args
        if newness(left) < newness(right) and (
            isinstance(left, Var) == isinstance(right, Var) or newness(left) < 0
        ):
            operator, left, right = MIRRORED[operator], right, left
        match left, right:
            case Struct("-", (first, second)), 0 if newness(second) >= 0:
                return plain(Struct(operator, (first, second)))
            case Struct("-", (first, second)), int() | float() as limit if limit < 0 and newness(second) >= 0:
                opposite = Real(-limit) if isinstance(limit, float) else -limit
                return Struct(MIRRORED[operator], (Struct("-", (second, first)), opposite))
        return Struct(operator, (left, right))

    return Clause(clause.head, tuple(map_goals(literal, plain) for literal in clause.body))


def with_dates(clause: Clause, glossary: Glossary) -> Clause:
    """An equal clause, in which a number that is compared with a date prints as one."""
    dates: set[Term] = set()
    goals = list(called_goals(clause.body))
    for goal in goals:
        if (
            len(goal.args) == 2
            and goal.name not in MIRRORED
            and glossary[goal.predicate].scale in ("date", "moment")
        ):
            dates.add(goal.args[1])
    if not dates:
        return clause
    for goal in goals:
        match goal:
            case Struct("aggregate_all", (Struct("min" | "max", (value,)), _, result)) if value in dates:
                dates.add(result)

    def dated(goal: Struct) -> Struct:
        if len(goal.args) != 2 or not (goal.name in (*MIRRORED, "=") or goal.args[1] in dates):
            return goal
        left, right = goal.args
        # Prolog reads no float whose digits are in groups, so a time of day is left as it is.
        if (left in dates or right in dates) and isinstance(right, int) and FIRST_DATE <= right < _LAST_DATE:
            return Struct(goal.name, (left, Day(right)))
        return goal

    return Clause(clause.head, tuple(map_goals(literal, dated) for literal in clause.body))
