"""Complete a partial or empty bias from the data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from weakref import WeakKeyDictionary

from ilp.errors import InputError
from ilp.logic.terms import Predicate, Term
from ilp.task.bias import Bias, Language, Mode
from ilp.task.inference.columns import Lexicon, Listing, Values
from ilp.task.inference.declared import (
    allows_recursion,
    body_templates,
    merge_compatible,
    undeclared,
)
from ilp.task.inference.probing import Prober
from ilp.task.inference.roles import Roles
from ilp.task.inference.types import Types
from ilp.task.inference.views import Attribute, attributes, pattern_modes
from ilp.task.task import Task

_inferred: WeakKeyDictionary[Task, Language] = WeakKeyDictionary()


def infer_language(task: Task) -> Language:
    """The language that the task's bias declares, with whatever it leaves open read off the data."""
    if task not in _inferred:
        _inferred[task] = _infer(task)
    return _inferred[task]


def _infer(task: Task) -> Language:
    if not task.target.arity:
        raise InputError(f"the target {task.target} has no arguments, so there is nothing to generalise over")
    bias = merge_compatible(task.bias)
    lexicon = Lexicon(task.background.symbols)
    examples = Listing.of(task.target, task.mentioned(), lexicon)
    head = bias.head or undeclared(task.target)
    templates = body_templates(task, bias)
    tables = _tables(task, templates, lexicon)
    pieces = _attributes(task, bias, templates, tables)
    patterns = _patterns(task, bias, [examples, *tables.values()])
    views = [*patterns, *(piece.mode for piece in pieces)]
    tables |= {piece.mode.predicate: piece.listing for piece in pieces}
    known = [
        (head, examples),
        *((mode, tables[mode.predicate]) for mode in templates if mode.predicate in tables),
    ]

    types = Types(examples, list(tables.values()), _declared_types(known), {piece.mixed for piece in pieces})
    types.identifiers |= bias.identifiers & types.values.keys()
    head = _typed(head, examples, types)[0]
    typed = _body_modes(task, [*templates, *views], tables, types)
    opening = [mode for mode in typed if mode.predicate in {each.predicate for each in patterns}]
    modes = (*_reachable(head, [mode for mode in typed if mode not in opening], types, bias), *opening)
    listed = [(mode, tables[mode.predicate]) for mode in modes if mode.predicate in tables]
    roles = Roles(
        types, head, examples, task.pos.ids, None if task.neg is None else task.neg.ids, modes, listed
    )
    open_types = _open_types(bias, head, typed)
    hidden = {mode.predicate for mode in views}
    return Language(
        head=roles.directed_head(),
        modes=tuple(mode for mode in modes if mode.predicate not in hidden),
        views=tuple(mode for mode in modes if mode.predicate in hidden),
        recursion=allows_recursion(bias, task.target, templates),
        negation=not bias.strict if bias.negation is None else bias.negation,
        limits=bias.limits,
        constants=_constants(bias, roles, open_types),
        numeric=roles.numeric & open_types if bias.numeric is None else bias.numeric,
        keys=bias.keys if bias.keys or bias.constants_by_mode else roles.keys,
        orders=bias.orders,
        partial=bias.partial,
        subject=types.subject,
        declared=replace(bias, head=bias.head or undeclared(task.target), modes=tuple(templates)),
        unlinked=tuple(mode for mode in typed if mode not in modes and mode.predicate not in hidden),
        open_types=frozenset(open_types - bias.keys - bias.identifiers),
        values={name: values.ids for name, values in types.values.items()},
    )


def _tables(task: Task, templates: Sequence[Mode], lexicon: Lexicon) -> dict[Predicate, Listing]:
    """The facts, and the answers of those rules that can list some."""
    usable, background = task.usable(), task.background
    tables = {}
    for predicate in dict.fromkeys(mode.predicate for mode in templates if mode.predicate in usable):
        rows = background.listing(predicate)
        if rows is not None and (len(rows) or background.is_table(predicate)):
            tables[predicate] = Listing.of(predicate, rows, lexicon)
    return tables


def _attributes(
    task: Task, bias: Bias, templates: Sequence[Mode], tables: Mapping[Predicate, Listing]
) -> list[Attribute]:
    """Those of the tables about which nothing is declared. Each becomes a table of the background."""
    if bias.strict or bias.constants is not None or not bias.names_constants:
        return []
    free = [mode.predicate for mode in templates if mode == undeclared(mode.predicate)]
    found = [piece for name in free if name in tables for piece in attributes(tables[name])]
    for piece in found:
        assert piece.mode.meaning
        task.background.add_view(piece.mode.meaning, piece.listing.rows)
    return found


def _patterns(task: Task, bias: Bias, listings: Sequence[Listing]) -> list[Mode]:
    found = [] if bias.strict or bias.constants_by_mode else pattern_modes(listings)
    for mode in found:
        assert mode.meaning
        task.background.engine.define(mode.meaning)
    return found


def _declared_types(known: Sequence[tuple[Mode, Listing]]) -> dict[Values, str]:
    declared: dict[Values, str] = {}
    for mode, relation in known:
        for name, marker, column in zip(mode.types, mode.markers, relation.columns, strict=True):
            if name is not None and (column not in declared or marker != "#"):
                declared[column] = name
    return declared


def _body_modes(
    task: Task, templates: Sequence[Mode], tables: Mapping[Predicate, Listing], types: Types
) -> tuple[Mode, ...]:
    unlisted = [mode for mode in templates if mode.predicate not in tables and not _is_complete(mode)]
    found = Prober(task, types, unlisted).modes() if unlisted else {}
    for mode in templates:
        if table := tables.get(mode.predicate):
            found[mode] = _typed(mode, table, types) if len(table.rows) else []
    return tuple(dict.fromkeys(mode for template in templates for mode in found.get(template, [template])))


def _reachable(head: Mode, modes: Sequence[Mode], types: Types, bias: Bias) -> tuple[Mode, ...]:
    """The connected modes. A predicate with none may still apply to a part of a term."""
    direct = _connected(set(head.types), modes, bias)
    served = {mode.predicate for mode in direct}
    inside = _connected({*head.types, *types.inside_terms}, modes, bias)
    return tuple(mode for mode in inside if mode in direct or mode.predicate not in served)


def _connected(start: set[str | None], modes: Sequence[Mode], bias: Bias) -> tuple[Mode, ...]:
    """The declared modes, and the others that a chain of literals can link to the types at the start."""
    reached, count = set(start), 0
    while count < (count := len(reached)):
        reached.update(*(mode.types for mode in modes if not reached.isdisjoint(mode.types)))
    declared = set(bias.modes)
    return tuple(mode for mode in modes if mode in declared or not reached.isdisjoint(mode.types))


def _typed(mode: Mode, relation: Listing, types: Types) -> list[Mode]:
    places = zip(mode.types, relation.columns, strict=True)
    choices = [types.of(column) if name is None else [name] for name, column in places]
    return [replace(mode, types=names) for names in product(*choices)]


def _is_complete(mode: Mode) -> bool:
    return None not in mode.types and "?" not in mode.markers


def _open_types(bias: Bias, head: Mode, modes: Sequence[Mode]) -> set[str]:
    """The types whose use is ours to decide. Aleph's modes say all there is to say about theirs."""
    declared = {mode.predicate for mode in bias.modes if "?" not in mode.markers or "#" in mode.markers}
    if bias.strict:
        return set()
    if bias.constants_by_mode and bias.modes:
        return {str(name) for mode in modes if mode.predicate not in declared for name in mode.types}
    return {str(name) for mode in (head, *modes) for name in mode.types}


def _constants(bias: Bias, roles: Roles, open_types: set[str]) -> Mapping[str, tuple[Term, ...] | None]:
    if bias.constants is not None:
        return {name: terms for name, terms in bias.constants.items() if terms != ()}
    return {name: terms for name, terms in roles.constants().items() if name in open_types - bias.keys}
