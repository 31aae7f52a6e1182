"""Running a clause from the head's inputs to its outputs, calling each predicate as the modes allow."""

from ilp.coverage.relations import Relations
from ilp.logic.clauses import Clause, is_negation
from ilp.logic.terms import Struct, Var, variables
from ilp.task.bias import Language


def forwards(clause: Clause, language: Language) -> Clause | None:
    """The clause in an order that computes the outputs; None if it only tests or ignores one."""
    marked = zip(clause.head.args, language.head.markers, strict=True)
    return _ordered(
        clause, language, {var for arg, marker in marked if marker != "-" for var in variables(arg)}
    )


def natural_order(clause: Clause, language: Language, relations: Relations) -> Clause:
    """From inputs to outputs; with no outputs, from the first argument on, unless that is much slower."""
    if "-" in language.head.markers:
        return forwards(clause, language) or clause
    ordered = _ordered(clause, language, set(variables(clause.head.args[:1])))
    return ordered if ordered and _rows(ordered, relations) <= 3 * _rows(clause, relations) else clause


def _rows(clause: Clause, relations: Relations) -> float:
    """Roughly, the bindings that one ground query goes through."""
    bound, rows, total = set(variables(clause.head)), 1.0, 0.0
    for literal in clause.body:
        given = tuple(place for place, arg in enumerate(literal.args) if bound.issuperset(variables(arg)))
        if not is_negation(literal) and len(given) < len(literal.args) and literal.name != "=":
            rows *= relations.get(literal.predicate, given).fan_out
            bound.update(variables(literal))
        total += rows
    return total


def _ordered(clause: Clause, language: Language, bound: set[Var]) -> Clause | None:
    outer = set(variables((clause.head, *(goal for goal in clause.body if not is_negation(goal)))))
    waiting, body = list(clause.body), []
    while waiting:
        ready = [each for each in waiting if _is_ready(each, bound, outer, language)]
        if not ready:
            return None
        literal = min(ready, key=lambda each: bound.isdisjoint(variables(each)))
        waiting.remove(literal)
        body.append(literal)
        bound |= outer.intersection(variables(literal))
    return Clause(clause.head, tuple(body)) if bound >= outer else None


def _is_ready(literal: Struct, bound: set[Var], outer: set[Var], language: Language) -> bool:
    given = {place for place, arg in enumerate(literal.args) if bound >= outer.intersection(variables(arg))}
    if len(given) == len(literal.args) or (literal.name == "=" and given):
        return True
    modes = (mode for mode in (language.head, *language.modes) if mode.predicate == literal.predicate)
    linked = not bound.isdisjoint(variables(literal)) or not bound
    return any(given.issuperset(mode.inputs) and (linked or len(literal.args) == 1) for mode in modes)
