"""Makes a finished clause as short and plain as the examples allow."""

from collections.abc import Iterator
from itertools import chain

import numpy as np

from ilp.language.directions import natural_order
from ilp.logic.builtins import COMPARISONS, NUMBER
from ilp.logic.clauses import Clause, folded
from ilp.logic.goals import called_goals, conjuncts, is_negation, negation
from ilp.logic.terms import Struct, Var, variables
from ilp.search.beam.filtering import ClauseFilter
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.task.bias import Language


def prune(
    found: Found, clause_filter: ClauseFilter, problem: Problem, *, hoist: bool = True
) -> tuple[Found, list[Found]]:
    """Simplify while no positive is lost and no negative gained. Also gives the other clauses met."""
    met: list[Found] = []
    window, tried = clause_filter.window, {found.clause}
    while True:
        for clause in _simpler(found.clause, problem, hoist):
            other = None if clause in tried else clause_filter.measure(clause, found)
            tried.add(clause)
            if other is None or not problem.limits.meets_constraints(clause):
                continue
            changed = (found.cover & ~other.cover & window.positives) | (
                other.cover & ~found.cover & window.negatives
            )
            if not np.any(changed):
                found = other
                break
            met.append(other)
        else:
            return found, met


def _simpler(clause: Clause, problem: Problem, hoist: bool) -> Iterator[Clause]:
    if (plain := folded(clause)) != clause:
        yield plain
    if (ordered := natural_order(clause, problem.language, problem.relations)) != clause:
        yield ordered
    others = _shortened(clause), _merged(clause), _hoisted(clause) if hoist else ()
    for other in chain(*others, _turned(clause, problem.language)):
        if other.body and _well_moded(other, problem.language):
            yield other


def _shortened(clause: Clause) -> Iterator[Clause]:
    """The clause without one literal, last first; then without one literal of a negation."""
    body = clause.body
    for place in reversed(range(len(body))):
        if body[place].predicate != NUMBER:
            yield _tidy(clause.head, (*body[:place], *body[place + 1 :]))
    for place, literal in enumerate(body):
        if is_negation(literal) and len(inner := conjuncts(literal.args[0])) > 1:
            for gone in (each for each in inner if each.predicate != NUMBER):
                shorter = negation(*(each for each in inner if each != gone))
                yield Clause(clause.head, (*body[:place], shorter, *body[place + 1 :]))


def _tidy(head: Struct, body: tuple[Struct, ...]) -> Clause:
    """Drop the guards of comparisons that are gone."""
    compared = set(variables(tuple(each for each in body if each.predicate in COMPARISONS)))
    return Clause(head, tuple(g for g in body if g.predicate != NUMBER or g.args[0] in compared))


def _merged(clause: Clause) -> Iterator[Clause]:
    """The clause with a literal's new variables replaced by those of an earlier literal like it."""
    bound = set(variables(clause.head))
    for place, literal in enumerate(clause.body):
        for earlier in clause.body[:place]:
            if earlier.predicate == literal.predicate and not is_negation(literal):
                pairs = [
                    (new, old) for new, old in zip(literal.args, earlier.args, strict=True) if new != old
                ]
                same = {new: old for new, old in pairs if isinstance(new, Var) and new not in bound}
                if len(same) == len(pairs):
                    merged = clause.substitute(same)
                    yield Clause(merged.head, tuple(dict.fromkeys(merged.body)))
        bound.update(variables(literal))


def _hoisted(clause: Clause) -> Iterator[Clause]:
    """`\\+ (f(X,Y), p(Y))` as `f(X,Y), \\+ p(Y)`, which reads better where it means the same."""
    for place, literal in enumerate(clause.body):
        if is_negation(literal) and len(inner := conjuncts(literal.args[0])) > 1:
            first, *rest = inner
            denial = Struct("\\=", rest[0].args) if [each.name for each in rest] == ["="] else negation(*rest)
            if first.predicate != NUMBER:
                yield Clause(clause.head, (*clause.body[:place], first, denial, *clause.body[place + 1 :]))


def _turned(clause: Clause, language: Language) -> Iterator[Clause]:
    """`r(New,Old)` as `r(Old,New)`. Where the examples allow either, relations are read left to right."""
    within_a_type = {mode.predicate for mode in language.modes if mode.types[:1] == mode.types[1:]}
    bound = set(variables(clause.head))
    for place, literal in enumerate(clause.body):
        if literal.predicate in within_a_type and literal.args and literal.args[1] in bound:
            first = literal.args[0]
            if isinstance(first, Var) and first not in bound:
                turned = Struct(literal.name, literal.args[::-1])
                yield Clause(clause.head, (*clause.body[:place], turned, *clause.body[place + 1 :]))
        bound.update(variables(literal))


def _well_moded(clause: Clause, language: Language) -> bool:
    """Whether each literal is still called in a way that the modes allow."""
    bound = set(variables(clause.head))
    for literal in clause.body:
        inside = set(bound)
        for goal in called_goals([literal]):
            given = {place for place, arg in enumerate(goal.args) if inside.issuperset(variables(arg))}
            modes = [mode for mode in language.modes if mode.predicate == goal.predicate]
            if len(given) < len(goal.args):
                if goal.predicate == clause.head.predicate:
                    modes = [language.head] if "-" in language.head.markers else []
                if inside.isdisjoint(variables(goal)) or not any(given.issuperset(m.inputs) for m in modes):
                    return False
            inside.update(variables(goal))
        bound = bound if is_negation(literal) else inside
    return True
