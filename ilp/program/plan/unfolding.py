"""Runs a program on a row whose cells are unknown. Each way through it is a `Branch`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import Any, NamedTuple

from ilp.logic.builtins import NEGATIONS
from ilp.logic.goals import CUT, conjuncts
from ilp.logic.terms import Predicate, Struct, Var, substitute, variables
from ilp.program.plan.branch import Branch
from ilp.program.plan.indexing import ClauseIndex
from ilp.program.plan.nodes import Cell, Conditions, Known, Node, Number, PlanError, Row, Sum, Total
from ilp.program.plan.relations import TableCalls, compare, computed, unify
from ilp.program.program import Program
from ilp.relations.arithmetic import COMPARE
from ilp.task.database import Database

_MOST_STEPS = 1_000_000
_CLAUSE = Var(-1)
"""The place of the clause that a branch goes through. A caller's variables count down from it."""

_Choice = tuple[Sequence[Struct], Sequence[Struct] | None]
"""The goals before a cut, and those after it; or all the goals, and None."""
_Callers = tuple[Predicate, ...]


class Answer(NamedTuple):
    conditions: Conditions
    outputs: tuple[Any, ...]
    """Constants, or values of the plan."""
    clause: int


class Unfolder:
    def __init__(self, program: Program, database: Database) -> None:
        self._database, self._tables, self._steps = database, TableCalls(database), count()
        self.example = self._tables.example
        self._clauses: dict[Predicate, ClauseIndex] = {}
        for clause in program.clauses:
            self._clauses.setdefault(clause.head.predicate, ClauseIndex()).add(clause)
        self._called: dict[tuple[Struct, int], list[Branch]] = {}

    def answers(self, predicate: Predicate, *, is_first_only: bool) -> list[Answer]:
        """For the example as the first argument, in Prolog's order."""
        outputs = tuple(Var(-2 - place) for place in range(predicate.arity - 1))
        goal, found = Struct(predicate.name, (self.example, *outputs)), []  # type: ignore[arg-type]
        for branch in self._choose(self._choices(goal), Branch({}, 0), (predicate,), is_first_only):
            values = tuple(map(branch.resolved, outputs))
            is_open = any(isinstance(each, Node) and each.free - {self.example} for each in values)
            if is_open or not all(isinstance(each, Node | str | int | float) for each in values):
                raise PlanError("an answer that is neither a constant nor one of the row's own cells")
            found.append(Answer(branch.holds(), values, branch.resolved(_CLAUSE)))
            if is_first_only and branch.is_certain:
                break
        return found

    def _solve(self, goals: Sequence[Struct], start: Branch, callers: _Callers) -> list[Branch]:
        branches = [start]
        for place, goal in enumerate(goals, 1):
            branches = [
                each for old in branches for each in self._goal(goal, goals[place:], old, callers) if each
            ]
        return branches

    def _goal(
        self, goal: Struct, later: Sequence[Struct], branch: Branch, callers: _Callers
    ) -> Iterator[Branch | None]:
        predicate, args = goal.predicate, goal.args
        if next(self._steps) > _MOST_STEPS:
            raise PlanError("rules with so many ways through them")
        if predicate in self._clauses:
            yield from self._call(branch.resolved(goal), branch, callers)
        elif predicate in self._database.known:
            yield self._tables.call(goal, later, branch)
        elif predicate == ("=", 2):
            yield unify(args[0], args[1], branch)
        elif predicate.arity == 2 and goal.name in COMPARE:
            yield compare(goal.name, args[0], args[1], branch)
        elif predicate == ("is", 2):
            yield unify(args[0], computed(branch.resolved(args[1])), branch)
        elif predicate in NEGATIONS:
            yield _unless(self._solve(conjuncts(args[0]), branch.inner(), callers), branch)
        elif predicate in (("==", 2), ("\\==", 2), ("\\=", 2), ("dif", 2)):
            if any(variables(branch.resolved(goal))):
                raise PlanError(f"{predicate} of an unbound variable")
            equal = unify(args[0], args[1], branch.inner())
            yield (
                equal and branch.then(equal)
                if goal.name == "=="
                else _unless([equal] if equal else [], branch)
            )
        elif predicate in ((";", 2), ("->", 2), ("once", 1)):
            yield from self._choose(list(_alternatives(goal)), branch, callers)
        elif predicate == ("aggregate_all", 3):
            found = self._solve(conjuncts(args[1]), branch.inner(), callers)
            if repeating := [each.repeating for each in found if each.repeating]:
                raise PlanError(f"an aggregate in which equal rows of {repeating[0]} are one fact")
            for result, after in _aggregate(branch.resolved(args[0]), found, branch.inner()):
                yield unify(args[2], result, branch.then(after))
        elif (holds := _type_test(goal.name, [branch.resolved(arg) for arg in args])) is None:
            raise PlanError(f"{predicate}, which is neither a column nor defined by the rules")
        elif holds:
            yield branch

    def _call(self, goal: Struct, branch: Branch, callers: _Callers) -> Iterator[Branch | None]:
        """Each clause has bindings of its own, so its variables need no new names."""
        if goal.predicate in callers:
            raise PlanError(f"the recursion of {goal.predicate}")
        inside = {var: Var(-2 - place) for place, var in enumerate(dict.fromkeys(variables(goal)))}
        key = Struct(goal.name, tuple(substitute(arg, inside) for arg in goal.args)), branch.depth
        if key not in self._called:
            start, callers = Branch({}, branch.depth), (*callers, goal.predicate)
            self._called[key] = list(self._choose(self._choices(key[0]), start, callers))
        for found in self._called[key]:
            results = {var: found.resolved(own) for var, own in inside.items()}
            unbound = list(variables(tuple(results.values())))
            results = {var: term for var, term in results.items() if not isinstance(term, Var)}
            if len(set(unbound)) < len(unbound) or any(variables(tuple(results.values()))):
                raise PlanError(f"an answer of {goal.predicate} that has variables")
            yield branch.then(found._replace(bindings={**branch.bindings, **results}))

    def _choices(self, goal: Struct) -> Iterator[_Choice]:
        for number, clause in self._clauses.get(goal.predicate, ClauseIndex()).matching(goal):
            body = (Struct("=", (clause.head, goal)), Struct("=", (_CLAUSE, number)), *clause.body)
            yield (body[: body.index(CUT)], body[body.index(CUT) + 1 :]) if CUT in body else (body, None)

    def _choose(
        self, choices: Iterable[_Choice], branch: Branch, callers: _Callers, is_first_only: bool = False
    ) -> Iterator[Branch]:
        """A choice after a cut is taken only where the goals before that cut fail."""
        for guard, rest in choices:
            guarded = self._solve(guard, branch.inner(), callers)
            if rest is None:
                yield from map(branch.then, guarded)
                continue
            ends = [(each, self._solve(rest, each.inner(), callers)) for each in guarded]
            is_final = is_first_only and all(len(found) == 1 and found[0].is_certain for _, found in ends)
            if not is_final and (len(guarded) > 1 or any(each.rows for each in guarded)):
                raise PlanError("a cut that keeps the first of several proofs, since rows have no order")
            yield from (branch.then(each).then(end) for each, found in ends for end in found)
            if (otherwise := _unless(guarded, branch)) is None:
                return
            if not is_final:
                branch = otherwise


def _unless(others: Sequence[Branch], branch: Branch) -> Branch | None:
    for each in others:
        if each.is_certain:
            return None
        branch = branch.where(each.fails())
    return branch


def _aggregate(template: Any, found: Sequence[Branch], plain: Branch) -> list[tuple[Any, Branch]]:
    """Its possible results, each with what it needs."""
    match template:
        case "count" | Struct("count", ()):
            return [(_total(None, found), plain)]
        case Struct("sum", (value,)):
            return [(_total(value, found), plain)]
        case Struct("min" | "max", (value,)) if len(found) <= 1 and not any(each.rows for each in found):
            return [
                (computed(each.resolved(value)), each._replace(bindings=plain.bindings)) for each in found
            ]
        case Struct("min" | "max" as name, (value,)) if len(found) == 1:
            extreme = Total(name, computed(found[0].resolved(value)), found[0].rows, found[0].conditions)
            return [(extreme, plain.where(Known(extreme)))]
        case Struct("/", (Struct("sum", (value,)), "count" | Struct("count", ()))):
            return [(Struct("/", (_total(value, found), _total(None, found))), plain)]  # type: ignore[arg-type]
        case Struct("max", (value, witness)) if all(each.is_certain for each in found):
            return list(_winners(value, witness, found, plain))
    raise PlanError("this aggregate: only a count, sum, least, greatest or mean over rows")


def _total(term: Any, found: Sequence[Branch]) -> Number:
    """The sum of the term over all the proofs, or with none their count."""
    terms: list[tuple[Conditions, Number]] = []
    for each in found:
        value = None if term is None else computed(each.resolved(term))
        if each.rows:
            terms.append(((), Total("count" if value is None else "sum", value, each.rows, each.conditions)))
        else:
            terms.append((each.conditions, 1 if value is None else value))
    return terms[0][1] if len(terms) == 1 and not terms[0][0] else Sum(tuple(terms))


def _winners(
    value: Any, witness: Any, found: Sequence[Branch], plain: Branch
) -> Iterator[tuple[Any, Branch]]:
    """Of equal values, Prolog keeps the first."""
    values = [computed(each.resolved(value)) for each in found]
    for place, each in enumerate(found):
        branch: Branch | None = plain
        for other in range(len(found)):
            if branch and other != place:
                branch = compare(">" if other < place else ">=", values[place], values[other], branch)
        if branch:
            yield Struct("max", (values[place], each.resolved(witness))), branch  # type: ignore[arg-type]


def _alternatives(goal: Struct) -> Iterator[_Choice]:
    if goal.predicate == (";", 2):
        for side in goal.args:
            goals = conjuncts(side)
            is_choice = len(goals) == 1 and goals[0].predicate in ((";", 2), ("->", 2))
            yield from _alternatives(goals[0]) if is_choice else [(goals, None)]
    else:
        yield conjuncts(goal.args[0]), conjuncts(goal.args[1]) if goal.name == "->" else ()


def _type_test(name: str, args: Sequence[Any]) -> bool | None:
    """None unless it is a test that has one outcome for all rows."""
    match name, args:
        case "true" | "fail" | "false", []:
            return name == "true"
        case "var" | "nonvar", [term]:
            return isinstance(term, Var) == (name == "var")
        case "number", [Cell(field=field, part="")]:
            return all(isinstance(each, int | float) for each in field.column.values) or None
        case "number", [term] if not isinstance(term, Row):
            return isinstance(term, Node | int | float)
    return None
