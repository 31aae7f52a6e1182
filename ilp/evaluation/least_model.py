"""All that a Datalog program derives from tables, found bottom-up by joins (semi-naive evaluation)."""

from collections.abc import Collection, Sequence
from graphlib import CycleError, TopologicalSorter

import numpy as np

from ilp.logic.builtins import DIFFERENT, UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, conjuncts, is_negation
from ilp.logic.rows import Ids
from ilp.logic.scheduling import bound_after
from ilp.logic.terms import Predicate, Struct, variables
from ilp.program.ordering import by_fan_out, localise, order
from ilp.program.program import Program
from ilp.relations.bindings import Bindings, NeedsPrologError, Solver, TooLargeError
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relations

_CELLS_A_ROUND = 10_000
"""What a round costs however few its rows, which counts on a long chain."""


def derived_by_clause(program: Program, relations: Relations, most_cells: int) -> list[Ids] | None:
    """The tuples that each clause of the target derives; None if Prolog must say, or joins cost too much.

    The helpers and the target become tables of `relations`.
    """
    if not _is_linear_datalog(program, relations):
        return None
    solver, derived = Solver(relations, most_cells=most_cells), {}
    callees = {caller: (called & program.calls.keys()) - {caller} for caller, called in program.calls.items()}
    try:
        for predicate in TopologicalSorter(callees).static_order():
            clauses = [clause for clause in program.clauses if clause.head.predicate == predicate]
            derived[predicate] = _fixpoint(clauses, solver, most_cells)
    except (CycleError, NeedsPrologError, TooLargeError):
        return None
    return derived[program.target]


def _fixpoint(clauses: Sequence[Clause], solver: Solver, most_cells: int) -> list[Ids]:
    """What each clause of one predicate derives. A tuple goes through each recursive clause once."""
    predicate = clauses[0].head.predicate
    known = KeyIndex(predicate.arity)
    found: list[list[Ids]] = [[np.empty((0, predicate.arity), np.int32)] for _ in clauses]
    recursive = []
    for clause, tuples in zip(clauses, found, strict=True):
        call, rest = _call_and_rest(localise(clause), solver.relations)
        if call is None:
            tuples.append(_heads(rest, Bindings(np.zeros(1, np.int32), {}), solver))
            known.add(tuples[-1])
        else:
            recursive.append((call, rest, tuples))
    done = 0
    while recursive and done < len(known):
        fresh, done = known.keys[done:], len(known)
        for call, rest, tuples in recursive:
            tuples.append(_heads(rest, solver.match(call, fresh), solver))
            known.add(tuples[-1])
        solver.cells += _CELLS_A_ROUND
        if solver.cells > most_cells:
            raise TooLargeError
    solver.relations.add_table(predicate, known.keys)
    return [np.concatenate(tuples) for tuples in found]


def _call_and_rest(clause: Clause, relations: Relations) -> tuple[Struct | None, Clause]:
    """Its recursive call if it has one, and the rest in an order to follow that."""
    own = clause.head.predicate
    call = next((goal for goal in clause.body if goal.predicate == own), None)
    rest = Clause(clause.head, tuple(goal for goal in clause.body if goal.predicate != own))
    return call, by_fan_out(rest, variables(call) if call else (), relations)


def _heads(clause: Clause, start: Bindings, solver: Solver) -> Ids:
    return solver.instances(clause.head, solver.solve(start, clause.body, set(variables(clause.head))))


def _is_linear_datalog(program: Program, relations: Relations) -> bool:
    """Whether every proof ends without an error, and a clause calls itself once at most."""
    defined = program.calls.keys()
    if program.target not in defined or not defined.isdisjoint(relations.predicates):
        return False
    tables = {*defined, *filter(relations.is_table, program.needs)}
    return all(
        _lists_its_answers(clause, tables) and _recurs_safely(clause, program) for clause in program.clauses
    )


def _lists_its_answers(clause: Clause, tables: Collection[Predicate]) -> bool:
    """Whether it has only tables and tests that cannot throw, and works as written with nothing bound."""
    literals = [
        each for goal in clause.body for each in (conjuncts(goal.args[0]) if is_negation(goal) else [goal])
    ]
    if any(each.predicate not in tables and each.predicate not in (UNIFY, DIFFERENT) for each in literals):
        return False
    ordered = order(clause, (), tables)
    is_bound = bound_after(clause.body, ()).issuperset(variables(clause.head))
    return is_bound and ordered.clause == clause and not ordered.starved


def _recurs_safely(clause: Clause, program: Program) -> bool:
    own = clause.head.predicate
    calls = [goal for goal in called_goals(clause.body) if goal.predicate == own]
    return not calls or (own in program.tabled and len(calls) == 1 and calls[0] in clause.body)
