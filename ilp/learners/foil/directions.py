"""Which of a clause's variables its body can give values to, calling each predicate as the modes allow."""

from ilp.logic.clauses import Clause
from ilp.logic.terms import Var, variables
from ilp.task.bias import Language


def computes_outputs(clause: Clause, language: Language) -> bool:
    """Whether the head's outputs follow from its inputs, rather than being only tested or ignored."""
    marked = zip(clause.head.args, language.head.markers, strict=True)
    bound: set[Var] = {var for arg, marker in marked if marker != "-" for var in variables(arg)}
    for _ in clause.body:
        for literal in clause.body:
            given = {place for place, arg in enumerate(literal.args) if bound.issuperset(variables(arg))}
            modes = [mode for mode in (language.head, *language.modes) if mode.predicate == literal.predicate]
            if any(given.issuperset(mode.inputs) for mode in modes) or (literal.name == "=" and given):
                bound.update(variables(literal))
    return bound.issuperset(variables(clause.head))
