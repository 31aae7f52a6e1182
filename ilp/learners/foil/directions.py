"""Running a clause from the head's inputs to its outputs, calling each predicate as the modes allow."""

from ilp.logic.clauses import Clause, is_negation
from ilp.logic.terms import Struct, Var, variables
from ilp.task.bias import Language


def forwards(clause: Clause, language: Language) -> Clause | None:
    """The clause in an order that computes the outputs; None if it only tests or ignores one."""
    marked = zip(clause.head.args, language.head.markers, strict=True)
    bound = {var for arg, marker in marked if marker != "-" for var in variables(arg)}
    outer = set(variables((clause.head, *(goal for goal in clause.body if not is_negation(goal)))))
    waiting, body = list(clause.body), []
    while waiting:
        literal = next((each for each in waiting if _is_ready(each, bound, outer, language)), None)
        if literal is None:
            return None
        waiting.remove(literal)
        body.append(literal)
        bound |= outer.intersection(variables(literal))
    return Clause(clause.head, tuple(body)) if bound >= outer else None


def _is_ready(literal: Struct, bound: set[Var], outer: set[Var], language: Language) -> bool:
    given = {place for place, arg in enumerate(literal.args) if bound >= outer.intersection(variables(arg))}
    if len(given) == len(literal.args) or (literal.name == "=" and given):
        return True
    modes = (mode for mode in (language.head, *language.modes) if mode.predicate == literal.predicate)
    return any(given.issuperset(mode.inputs) and (given or mode.predicate.arity == 1) for mode in modes)
