"""Every tuple of a closed world that a clause covers, found from the body without listing the world."""

from collections.abc import Sequence

import numpy as np

from ilp.coverage.bindings import COMPARISONS, MAX_CELLS, Bindings, NeedsPrologError, Solver, TooLargeError
from ilp.coverage.kernel import KeyIndex
from ilp.coverage.relations import Relations
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Var, variables
from ilp.task.bias import Mode

MAX_PROLOG_ROWS = 1 << 19
_TESTS = {Predicate("number", 1), *(Predicate(name, 2) for name in ("=", "\\=", *COMPARISONS))}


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
        *_TESTS,
        *relations.predicates,
        *(mode.predicate for mode in modes),
    }:
        raise NeedsPrologError
    domain_of = {arg: domain for arg, domain in zip(head, domains, strict=True) if isinstance(arg, Var)}
    solver, bindings = Solver(relations), Bindings(np.zeros(1, np.int32), {})
    waiting = _with_inputs(clause)
    while waiting:
        ready = [each for each in waiting if _can_run(*each, set(bindings.values), relations, modes)]
        if not ready:
            unbound = next(var for var in waiting[0][1] if var not in bindings.values)
            bindings = _product(bindings, unbound, domain_of[unbound])
            continue
        chosen = min(ready, key=lambda each: not set(each[1]) <= set(bindings.values))
        waiting.remove(chosen)
        literal = chosen[0]
        if len(bindings) > MAX_PROLOG_ROWS and not relations.is_table(literal.predicate):
            info = relations.predicates.get(literal.predicate)
            if info is not None:
                raise TooLargeError
        fresh = [var for var in domain_of if var not in bindings.values]
        needed = {*domain_of, *variables(tuple(other for other, _ in waiting))}
        bindings = solver.solve(bindings, [literal], needed)
        for var in filter(bindings.values.__contains__, fresh):
            bindings = bindings.take(np.isin(bindings.values[var], domain_of[var]))
    for var, domain in domain_of.items():
        bindings = bindings if var in bindings.values else _product(bindings, var, domain)
    rows = np.empty((len(bindings), len(head)), np.int32)
    for place, arg in enumerate(head):
        rows[:, place] = bindings.values[arg] if isinstance(arg, Var) else relations.symbols.intern(arg)
    inside = [np.isin(column, domain) for column, domain in zip(rows.T, domains, strict=True)]
    return rows[np.all(inside, axis=0)]


def _with_inputs(clause: Clause) -> list[tuple[Struct, list[Var]]]:
    """Each literal, with those of its variables that are bound when the head is ground."""
    bound = set(variables(clause.head))
    literals = []
    for literal in clause.body:
        literals.append((literal, [var for var in variables(literal) if var in bound]))
        bound.update(variables(literal))
    return literals


def _can_run(
    literal: Struct, inputs: list[Var], bound: set[Var], relations: Relations, modes: Sequence[Mode]
) -> bool:
    if bound.issuperset(inputs):
        return True
    if relations.is_table(literal.predicate):
        return not bound or not bound.isdisjoint(inputs)
    given = {place for place, arg in enumerate(literal.args) if bound.issuperset(variables(arg))}
    if literal.predicate == ("=", 2):
        return bool(given)
    return any(mode.predicate == literal.predicate and given.issuperset(mode.inputs) for mode in modes)


def _product(bindings: Bindings, var: Var, domain: Ids) -> Bindings:
    if len(bindings) * len(domain) * (2 + len(bindings.values)) > MAX_CELLS:
        raise TooLargeError
    repeated = bindings.take(np.repeat(np.arange(len(bindings)), len(domain)))
    return Bindings(repeated.owner, repeated.values | {var: np.tile(domain, len(bindings))})
