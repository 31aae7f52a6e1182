"""The weighted clauses of a program whose scores add them up, be it learned or edited."""

from math import log
from typing import NamedTuple

from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.program.program import Program
from ilp.task.kind import Kind


class WeightedClause(NamedTuple):
    clause: Clause
    weight: float
    label: Term | None
    """The class that gets the weight. The text names it only where there are more than two."""


def points_predicate(program: Program) -> Predicate | None:
    """The helper whose last arguments are summed, if its every clause has a number there."""
    goals = (goal for clause in program.clauses for goal in called_goals(clause.body))
    if program.regression or (program.scorer and program.kind is not Kind.GRAPH):
        for goal in goals:
            match goal:
                case Struct("aggregate_all", (Struct("sum", (Var() as value,)), Struct() as inner, _)):
                    heads = [each.head for each in program.clauses if each.head.predicate == inner.predicate]
                    are_numbers = all(isinstance(head.args[-1], int | float) for head in heads)
                    if inner.args[-1:] == (value,) and heads and are_numbers:
                        return inner.predicate
    return None


def subject_size(program: Program) -> int:
    """How many of the first arguments say what is scored: all, unless the last is a class or a number."""
    return program.target.arity - bool(program.kind is Kind.CLASSES or program.regression)


def weighted_clauses(program: Program) -> list[WeightedClause]:
    """In their order. They are numbered from 1 wherever they are shown."""
    points, size, found = points_predicate(program), subject_size(program), []
    for clause in (each for each in program.clauses if each.head.predicate == points):
        *label, weight = clause.head.args[size:]
        assert isinstance(weight, int | float)
        found.append(WeightedClause(clause, weight, label[0] if label else None))
    return found


def necessary_clauses(program: Program) -> list[Clause] | None:
    """For a relation's scorecard, clauses of which one holds of every tuple that the scorecard proves.

    They are those that add points. It is None if a tuple can pass without any.
    """
    weighted, scorer = weighted_clauses(program), program.scorer
    if not weighted or program.kind is not Kind.RELATION:
        return None
    match program.own:
        case [Clause(_, (Struct() as call, Struct(">", (Var(), float(least)))))] if call.predicate == scorer:
            base = sum(each.weight for each in weighted if not each.clause.body)
            if not 0 < least < 1 or base > log(least / (1 - least)):
                return None
            adding = (each.clause for each in weighted if each.weight > 0 and each.clause.body)
            return [
                Clause(Struct(program.target.name, c.head.args[:-1]), without_once(c.body)) for c in adding
            ]
    return None


def without_once(body: tuple[Struct, ...]) -> tuple[Struct, ...]:
    """`once` only keeps a weight from being added twice."""
    return tuple(
        each
        for goal in body
        for each in (conjuncts(goal.args[0]) if goal.predicate == ("once", 1) else [goal])
    )
