"""How many bindings a body's joins make, as estimated from the sizes of the relations."""

import numpy as np

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.goals import is_test
from ilp.logic.scheduling import Bound, bound_places
from ilp.logic.terms import Struct, variables
from ilp.relations.sources import Relations


def fan_out(literal: Struct, bound: Bound, relations: Relations) -> float:
    """The answers that the literal gives for each binding of those variables. A test gives one."""
    given = bound_places(literal, bound)
    if is_test(literal) or literal.predicate == UNIFY or len(given) == len(literal.args):
        return 1
    if relations.is_table(literal.predicate) and bound.isdisjoint(variables(literal)):
        constants = [relations.symbols.intern(literal.args[place]) for place in given]
        matching = (relations.table(literal.predicate)[:, given] == constants).all(axis=1)
        return max(1, int(np.count_nonzero(matching)))
    return relations.get(literal.predicate, given).fan_out


def bindings_made(clause: Clause, given: Bound, relations: Relations) -> float:
    """The bindings that one query goes through, when it binds the `given` variables."""
    bound, rows, total = given, 1.0, 0.0
    for literal in clause.body:
        rows *= fan_out(literal, bound, relations)
        total += rows
        if not is_test(literal):
            bound = bound.union(variables(literal))
    return total
