"""Every tuple of a closed world that a clause covers, found from the body without listing the world."""

from collections.abc import Sequence
from functools import partial
from math import inf

import numpy as np

from ilp.logic.builtins import UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.scheduling import Bound, Goal, schedule
from ilp.logic.terms import Var, variables
from ilp.relations.bindings import (
    JOINED_BUILT_INS,
    MAX_CELLS,
    Bindings,
    NeedsPrologError,
    Solver,
    TooLargeError,
)
from ilp.relations.fan_out import fan_out
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relations
from ilp.task.bias import Mode

MAX_PROLOG_ROWS = 1 << 19


def extension(
    clause: Clause, domains: Sequence[Ids], relations: Relations, modes: Sequence[Mode], most: int
) -> tuple[Ids, bool]:
    """The covered tuples, and whether that is all of them: the search gives up past `most`."""
    found = KeyIndex(len(domains))
    pending, splits = [list(domains)], 0
    while pending and len(found) <= most and splits < 64:
        region = pending.pop()
        try:
            found.add(_covered(clause, region, relations, modes))
        except NeedsPrologError:
            return found.keys, False
        except TooLargeError:
            widest = max(range(len(region)), key=lambda place: len(region[place]))
            for half in np.array_split(region[widest], 2):
                pending.append([*region[:widest], half, *region[widest + 1 :]])
            splits += 1
    return found.keys, not pending


def _covered(clause: Clause, domains: list[Ids], relations: Relations, modes: Sequence[Mode]) -> Ids:
    head = clause.head.args
    if any(any(variables(arg)) for arg in head if not isinstance(arg, Var)):
        raise NeedsPrologError
    if clause.calls - {
        clause.head.predicate,
        *JOINED_BUILT_INS,
        *relations.predicates,
        *(mode.predicate for mode in modes),
    }:
        raise NeedsPrologError
    domain_of = {arg: domain for arg, domain in zip(head, domains, strict=True) if isinstance(arg, Var)}
    solver, bindings = Solver(relations), Bindings(np.zeros(1, np.int32), {})
    order = [goal for goal, _ in schedule(clause, (), partial(_rank, relations, modes))]
    for done, goal in enumerate(order, 1):
        for var in sorted(goal.inputs - bindings.values.keys(), key=lambda var: var.id):
            if var in domain_of and not _can_run(goal, frozenset(bindings.values), relations, modes):
                bindings = _product(bindings, var, domain_of[var])
        predicate = goal.literal.predicate
        if (
            len(bindings) > MAX_PROLOG_ROWS
            and predicate in relations.predicates
            and not relations.is_table(predicate)
        ):
            raise TooLargeError
        fresh = [var for var in domain_of if var not in bindings.values]
        needed = {*domain_of, *variables(tuple(later.literal for later in order[done:]))}
        bindings = solver.solve(bindings, [goal.literal], needed)
        for var in filter(bindings.values.__contains__, fresh):
            bindings = bindings.take(np.isin(bindings.values[var], domain_of[var]))
    for var, domain in domain_of.items():
        bindings = bindings if var in bindings.values else _product(bindings, var, domain)
    rows = solver.instances(clause.head, bindings)
    inside = [np.isin(column, domain) for column, domain in zip(rows.T, domains, strict=True)]
    return rows[np.all(inside, axis=0)]


def _rank(relations: Relations, modes: Sequence[Mode], goal: Goal, bound: Bound, place: int) -> float | None:
    """Filters first, then joins by their fan-out. If nothing can run, the first goal gets its inputs
    from their domains."""
    if goal.inputs <= bound and bound.issuperset(variables(goal.literal)):
        return 0
    if _can_run(goal, bound, relations, modes):
        return fan_out(goal.literal, bound, relations) if relations.is_table(goal.literal.predicate) else 1
    return inf if place == 0 else None


def _can_run(goal: Goal, bound: Bound, relations: Relations, modes: Sequence[Mode]) -> bool:
    predicate, given = goal.literal.predicate, set(goal.bound_places(bound))
    if goal.inputs <= bound:
        return True
    if relations.is_table(predicate):
        return not bound or not bound.isdisjoint(variables(goal.literal))
    if predicate == UNIFY:
        return bool(given)
    if "?" in (marker for mode in modes if mode.predicate == predicate for marker in mode.markers):
        return False  # Such rules may give other answers when fewer arguments are bound.
    return any(mode.predicate == predicate and given.issuperset(mode.inputs) for mode in modes)


def _product(bindings: Bindings, var: Var, domain: Ids) -> Bindings:
    if len(bindings) * len(domain) * (2 + len(bindings.values)) > MAX_CELLS:
        raise TooLargeError
    repeated = bindings.take(np.repeat(np.arange(len(bindings)), len(domain)))
    return Bindings(repeated.owner, repeated.values | {var: np.tile(domain, len(bindings))})
