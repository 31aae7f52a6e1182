"""Runs a program on a row whose cells are unknown. Each way through it is a `SqlBranch`."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import count
from typing import Any

from sqlglot import exp

from ilp.logic.builtins import NEGATIONS
from ilp.logic.goals import CUT, conjuncts
from ilp.logic.terms import Predicate, Struct, Var
from ilp.program.program import Program
from ilp.program.sql.branch import SqlBranch, SqlRow, SqlValue
from ilp.program.sql.dialects import NoSqlError
from ilp.program.sql.relations import ORDERS, SqlRelations
from ilp.task.database import Database

_MOST_STEPS = 1_000_000
_TERMS_A_SUM = 100
"""SQLite refuses an expression that is nested 1,000 deep."""

_Choice = tuple[Sequence[Struct], Sequence[Struct] | None]
"""The goals before a cut, and those after it; or all the goals, and None."""


class Unfolder:
    def __init__(self, program: Program, database: Database, relations: SqlRelations) -> None:
        self._program, self._database, self._relations = program, database, relations
        self._numbers, self._steps = count(1), count()

    def answers(self, answer: Var) -> Iterator[SqlBranch]:
        """In order, so that the first that holds gives the row's first answer."""
        goal = Struct(self._program.target.name, (self._relations.root, answer))  # type: ignore[arg-type]
        return self._choose(self._clauses(goal), SqlBranch(), (goal.predicate,), is_first_only=True)

    def _solve(
        self, goals: Sequence[Struct], branch: SqlBranch, callers: tuple[Predicate, ...]
    ) -> Iterator[SqlBranch]:
        if next(self._steps) > _MOST_STEPS:
            raise NoSqlError("rules with so many ways through them")
        if not goals:
            yield branch
            return
        for after in self._goal(goals[0], goals[1:], branch, callers):
            yield from self._solve(goals[1:], after, callers)

    def _goal(
        self, goal: Struct, later: Sequence[Struct], branch: SqlBranch, callers: tuple[Predicate, ...]
    ) -> Iterator[SqlBranch]:
        relations, predicate, args = self._relations, goal.predicate, goal.args
        if predicate in callers:
            raise NoSqlError(f"the recursion of {predicate}")
        if predicate in self._program.calls:
            yield from self._choose(self._clauses(goal), branch, (*callers, predicate))
        elif predicate in self._database.known:
            yield from relations.call(goal, later, branch)
        elif predicate == ("=", 2):
            yield from relations.unify(args[0], args[1], branch)
        elif predicate.arity == 2 and goal.name in ORDERS:
            yield from relations.compare(goal.name, args[0], args[1], branch)
        elif predicate == ("is", 2):
            yield from relations.unify(args[0], relations.computed(branch.resolved(args[1])), branch)
        elif predicate in NEGATIONS:
            yield from self._unless(list(self._solve(conjuncts(args[0]), branch.inner(), callers)), branch)
        elif predicate in (("==", 2), ("\\==", 2), ("\\=", 2), ("dif", 2)):
            if any(isinstance(branch.resolved(arg), Var) for arg in args):
                raise NoSqlError(f"{predicate} of an unbound variable")
            equal = list(relations.unify(args[0], args[1], branch.inner()))
            yield from map(branch.then, equal) if goal.name == "==" else self._unless(equal, branch)
        elif predicate in ((";", 2), ("->", 2), ("once", 1)):
            yield from self._choose(list(_alternatives(goal)), branch, callers)
        elif predicate == ("aggregate_all", 3):
            found = list(self._solve(conjuncts(args[1]), branch.inner(), callers))
            if repeating := [row.table.name for each in found for row in each.rows if row.may_repeat]:
                raise NoSqlError(f"an aggregate in which equal rows of {repeating[0]} are one fact")
            for each, after in self._aggregate(branch.resolved(args[0]), found, branch.inner()):
                yield from relations.unify(args[2], each, branch.then(after))
        elif (holds := _type_test(goal.name, [branch.resolved(arg) for arg in args])) is None:
            raise NoSqlError(f"{predicate}, which is neither a column nor defined by the rules")
        elif holds:
            yield branch

    def _clauses(self, goal: Struct) -> list[_Choice]:
        choices: list[_Choice] = []
        for clause in (each for each in self._program.clauses if each.head.predicate == goal.predicate):
            clause = clause.substitute({variable: Var(-next(self._numbers)) for variable in clause.variables})
            body = (Struct("=", (clause.head, goal)), *clause.body)
            choices.append(
                (body[: body.index(CUT)], body[body.index(CUT) + 1 :]) if CUT in body else (body, None)
            )
        return choices

    def _choose(
        self,
        choices: Sequence[_Choice],
        branch: SqlBranch,
        callers: tuple[Predicate, ...],
        *,
        is_first_only: bool = False,
    ) -> Iterator[SqlBranch]:
        """A choice after a cut is taken only where the goals before that cut fail."""
        for guard, rest in choices:
            guarded = list(self._solve(guard, branch.inner(), callers))
            if rest is None:
                yield from map(branch.then, guarded)
                continue
            ends = [(each, list(self._solve(rest, each.inner(), callers))) for each in guarded]
            is_final = is_first_only and all(len(found) == 1 and found[0].is_certain for _, found in ends)
            if not is_final and (len(guarded) > 1 or any(each.rows for each in guarded)):
                raise NoSqlError("a cut that keeps the first of several proofs, since rows have no order")
            yield from (branch.then(each).then(end) for each, found in ends for end in found)
            if any(each.is_certain for each in guarded):
                return
            if not is_final:
                [branch] = self._unless(guarded, branch)

    def _unless(self, others: Sequence[SqlBranch], branch: SqlBranch) -> Iterator[SqlBranch]:
        if not any(each.is_certain for each in others):
            failures = (
                self._total(1, [each]).expression.eq(0) if each.rows else each.fails() for each in others
            )
            yield reduce(SqlBranch.where, failures, branch)

    def _aggregate(
        self, template: Any, found: Sequence[SqlBranch], plain: SqlBranch
    ) -> list[tuple[Any, SqlBranch]]:
        """Its possible results, each with what it needs."""
        match template:
            case "count" | Struct("count", ()):
                return [(self._total(1, found), plain)]
            case Struct("sum", (value,)):
                return [(self._total(value, found), plain)]
            case Struct("min" | "max" as name, (value,)) if len(found) == 1 and found[0].rows:
                extreme = self._over(exp.Min if name == "min" else exp.Max, value, found[0])
                return [(extreme, plain.needing(min(extreme.rests_on), extreme.expression))]
            case Struct("/", (Struct("sum", (value,)), "count" | Struct("count", ()))):
                both = (self._total(value, found), self._total(1, found))
                return [(Struct("/", both), plain)]  # type: ignore[arg-type]
            case Struct("max", (value, witness)) if all(each.is_certain for each in found):
                return list(self._winners(value, witness, found, plain))
        raise NoSqlError("this aggregate: only a count, sum, least, greatest or mean over rows")

    def _over(self, function: type[exp.Expr], term: Any, rows: SqlBranch) -> SqlValue:
        """NULL over no rows. These functions pass over NULL by themselves."""
        value = self._relations.computed(rows.resolved(term))
        is_moment = isinstance(value, SqlValue) and value.is_moment and function in (exp.Min, exp.Max)
        if isinstance(value, SqlValue) and value.is_outer:
            raise NoSqlError("an aggregate of the example's own cells over other rows")
        argument = value.expression.copy() if is_moment else self._relations.number(value)
        result = self._relations.summary(
            function(this=argument), rows.knowing(value) if isinstance(value, SqlValue) else rows
        )
        return SqlValue(result, is_moment, rests_on=frozenset({f"aggregate {next(self._numbers)}"}))

    def _total(self, term: Any, found: Sequence[SqlBranch]) -> SqlValue:
        zero, parts = exp.Literal.number(0), list[exp.Expr]()
        for each in found:
            if each.rows:
                count_all = exp.Count(this=exp.Star())
                total = (
                    self._relations.summary(count_all, each)
                    if term == 1
                    else self._over(exp.Sum, term, each).expression
                )
                parts.append(exp.Coalesce(this=total, expressions=[zero.copy()]))
            else:
                value = self._relations.number(self._relations.computed(each.resolved(term)))
                parts.append(
                    exp.paren(value) if each.is_certain else exp.Case().when(each.holds(), value).else_(zero)
                )
        groups = [_sum(parts[start : start + _TERMS_A_SUM]) for start in range(0, len(parts), _TERMS_A_SUM)]
        return SqlValue(_sum(groups) if groups else zero)

    def _winners(
        self, value: Any, witness: Any, found: Sequence[SqlBranch], plain: SqlBranch
    ) -> Iterator[tuple[Any, SqlBranch]]:
        """Of equal values, Prolog keeps the first."""
        values = [self._relations.computed(each.resolved(value)) for each in found]
        for place, each in enumerate(found):
            branches = [plain]
            for other in (other for other in range(len(found)) if other != place):
                order = ">" if other < place else ">="
                branches = [
                    b
                    for old in branches
                    for b in self._relations.compare(order, values[place], values[other], old)
                ]
            yield from (
                (Struct("max", (values[place], each.resolved(witness))), branch) for branch in branches
            )


def _sum(parts: Sequence[exp.Expr]) -> exp.Expr:
    return (
        parts[0]
        if len(parts) == 1
        else exp.paren(reduce(lambda a, b: exp.Add(this=a, expression=b), parts), copy=False)
    )


def _alternatives(goal: Struct) -> Iterator[_Choice]:
    if goal.predicate == (";", 2):
        for side in goal.args:
            goals = conjuncts(side)
            is_choice = len(goals) == 1 and goals[0].predicate in ((";", 2), ("->", 2))
            yield from _alternatives(goals[0]) if is_choice else [(goals, None)]
    else:
        yield conjuncts(goal.args[0]), conjuncts(goal.args[1]) if goal.name == "->" else ()


def _type_test(name: str, args: Sequence[Any]) -> bool | None:
    """None unless it is a test that the rules alone decide."""
    match name, args:
        case "true" | "fail" | "false", []:
            return name == "true"
        case "var" | "nonvar", [term]:
            return isinstance(term, Var) == (name == "var")
        case "number", [SqlValue(cell=cell)] if cell is None or cell[1].is_number:
            return True
        case "number", [term] if not isinstance(term, SqlValue | SqlRow):
            return isinstance(term, int | float)
    return None
