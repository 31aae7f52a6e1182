"""Signs that a theory fits its examples by accident."""

from collections import Counter

from ilp.logic.builtins import GATHERING
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals
from ilp.logic.terms import Term, Var, variables
from ilp.models.weighted.covering import is_readable
from ilp.search.judge import Verdict
from ilp.search.problem import Problem


def is_credible(verdict: Verdict, problem: Problem) -> bool:
    """Whether it has no accident, and is short enough to read or covers no negative."""
    if any(has_accident(clause, problem) for clause in verdict.clauses):
        return False
    return not verdict.fit.wrong or is_readable(verdict.clauses, problem.language.limits)


def has_accident(clause: Clause, problem: Problem) -> bool:
    """Whether the clause needs an unnamed thing with the same value, as in `colour(A,C), colour(_,C)`.

    That only picks out some values, by whatever else the facts happen to hold. Counting such things is fine.
    """
    language, types = problem.language, problem.prices.types_in(clause)
    values = language.numeric | (language.constants.keys() - set(language.head.types))
    uses = Counter[Term](variables((clause.head, *clause.body)))
    for goal in called_goals(literal for literal in clause.body if literal.predicate not in GATHERING):
        things = [arg for arg in goal.args if isinstance(arg, Var) and types.get(arg) not in (None, *values)]
        if things and all(uses[thing] == 1 for thing in things):
            return True
    return False
