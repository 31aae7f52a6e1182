"""The literals that textbook FOIL may add to a clause."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, filterfalse, islice, product

import numpy as np

from ilp.logic.clauses import Clause, variable_depths
from ilp.logic.goals import is_negation, negation
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.task.bias import Language, Marker, Mode
from ilp.task.task import Task

MOST_CONSTANTS = 10_000
VariableTypes = Mapping[Var, str]
Constants = Mapping[Mode, Sequence[tuple[Term, ...]]]
"""For a mode with `#` places, the tuples of constants that may fill them."""


def candidate_literals(
    clause: Clause,
    types: VariableTypes,
    language: Language,
    constants: Constants | None = None,
) -> Iterator[tuple[Struct, VariableTypes]]:
    """`q(V1..Vr)` and `X = Y`, then their negations, each with the types of the variables that it binds.

    `types` has the variables bound so far. A literal uses at least one of them.
    """
    atoms = dict.fromkeys(
        (literal, mode.predicate, tuple(new.items()))
        for mode in language.modes
        for literal, new in _mode_literals(mode, clause, types, language, (constants or {}).get(mode, ()))
    )
    pairs = [(x, y) for x, y in combinations(types, 2) if types[x] == types[y]]
    yield from ((literal, dict(new)) for literal, _, new in atoms)
    yield from ((Struct("=", pair), {}) for pair in pairs)
    if language.negation:
        negatable = dict.fromkeys(atom for atom, predicate, _ in atoms if predicate not in language.partial)
        yield from ((negation(atom), {}) for atom in negatable)
        yield from ((Struct("\\=", pair), {}) for pair in pairs)


def recursive_literals(
    clause: Clause, types: VariableTypes, language: Language
) -> Iterator[tuple[Struct, VariableTypes]]:
    """Calls of the target itself. Only an output may be a new variable."""
    markers: tuple[Marker, ...] = tuple("-" if marker == "-" else "+" for marker in language.head.markers)
    return _mode_literals(replace(language.head, markers=markers), clause, types, language)


def constant_fillers(task: Task, language: Language) -> Constants:
    """What each `#` may stand for: the values that a table has there, or else those of its type."""
    fillers = {}
    for mode in language.modes:
        if not (places := [place for place, marker in enumerate(mode.markers) if marker == "#"]):
            continue
        if task.background.is_table(mode.predicate):
            rows = np.unique(task.background.table(mode.predicate)[:, places], axis=0).tolist()
        else:
            # A threshold's own type, like `float` in `gteq(+charge,#float)`, may have no values.
            given = [
                language.values[str(mode.types[p])] for p in mode.inputs if mode.types[p] in language.values
            ]
            domains = (language.values.get(str(mode.types[p]), given[-1] if given else ()) for p in places)
            rows = list(islice(product(*domains), MOST_CONSTANTS))
        fillers[mode] = [tuple(task.background.symbols.terms[number] for number in row) for row in rows]
    return fillers


def _mode_literals(
    mode: Mode,
    clause: Clause,
    types: VariableTypes,
    language: Language,
    constants: Sequence[tuple[Term, ...]] = (),
) -> Iterator[tuple[Struct, VariableTypes]]:
    """Each way to fill a mode's places, within the limits on variables and their depth."""
    limits = language.limits
    depths = variable_depths(filterfalse(is_negation, clause.body), variables(clause.head))
    first = 1 + max((variable.id for variable in clause.variables), default=-1)
    room = len(mode.markers) if limits.max_vars is None else limits.max_vars - len(clause.variables)
    places = [
        (marker, str(name)) for marker, name in zip(mode.markers, mode.types, strict=True) if marker != "#"
    ]
    for chosen, new in _arguments(places, types, language.keys, first):
        old = [variable for variable in chosen if variable not in new]
        if not old or len(new) > max(room, 0):
            continue
        if new and limits.max_depth is not None and max(depths[v] for v in old) >= limits.max_depth:
            continue
        for values in constants if "#" in mode.markers else [()]:
            filling, fixed = iter(chosen), iter(values)
            args = tuple(next(fixed) if marker == "#" else next(filling) for marker in mode.markers)
            if (literal := Struct(mode.name, args)) not in clause.body:
                yield literal, new


def _arguments(
    places: Sequence[tuple[str, str]], types: VariableTypes, keys: frozenset[str], first: int
) -> Iterator[tuple[tuple[Var, ...], dict[Var, str]]]:
    """Old variables before new ones, so that ties go to the literal that binds least."""
    if not places:
        yield (), {}
        return
    marker, name = places[-1]
    for earlier, new in _arguments(places[:-1], types, keys, first):
        yield from (((*earlier, variable), new) for variable in types if types[variable] == name)
        if marker != "+" and not (name in keys and name in types.values()):
            yield from (((*earlier, variable), new) for variable in new if new[variable] == name)
            fresh = Var(first + len(new))
            yield (*earlier, fresh), {**new, fresh: name}
