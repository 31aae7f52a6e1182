"""FOIL6's `.d` files as tasks: every relation without a star is a target."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.foil6_syntax import OUTSIDE_ID, UNKNOWN, Document, RelationBlock, parse
from ilp.formats.relations import choose_predicate, renamings
from ilp.formats.sources import Sources
from ilp.formats.text import read_text
from ilp.logic.rows import Ids, Rows, distinct_rows
from ilp.task.background import Background
from ilp.task.bias import Bias, Marker, Mode
from ilp.task.task import Task


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    path, *others = sources.files
    if others:
        raise InputError("a .d file is a whole task: give one at a time", others[0])
    return text_tasks(read_text(path), path, targets, sources.programs)


def text_tasks(
    text: str, source: str | Path, targets: Sequence[str] = (), programs: Sequence[Path] = ()
) -> list[Task]:
    document = parse(text, source)
    relations, symbols = document.relations, document.symbols
    if not relations:
        raise InputError("has no relations: after the types, write `name(Type,Type)` and its tuples", source)
    chosen = [relations[choose_predicate(wanted, relations, source)] for wanted in targets]
    chosen = chosen or [relation for relation in relations.values() if relation.is_target]
    if not chosen:
        raise InputError(
            "every relation has a star: remove one, or name the one to learn with --target", source
        )
    learnable = [relation for relation in chosen if len(_inside(relation.pos))]
    if not learnable:
        raise InputError(f"{chosen[0].name} has no positive tuples to learn from", source)
    notices = document.notices + [f"{r.name} has no tuples to learn from." for r in chosen if not len(r.pos)]
    notices += renamings(relations)
    unknown = symbols.find(UNKNOWN) if UNKNOWN in text else None
    given = [r for r in relations.values() if len(learnable) > 1 or r is not learnable[0]]
    facts = {relation.predicate: Rows(_facts(relation, unknown), symbols) for relation in given}
    background = Background({**facts}, files=programs, symbols=symbols)
    partial = frozenset(r.predicate for r in given if len(facts[r.predicate]) < len(r.pos))

    def rows(ids: Ids) -> Rows:
        return Rows(_inside(ids), symbols)

    return [
        Task(
            target.predicate,
            background,
            rows(target.pos),
            None if target.neg is None else rows(target.neg),
            bias=replace(_bias(document, target), partial=partial),
            test=target.test and (rows(target.test[0]), rows(target.test[1])),
            notices=notices,
        )
        for target in learnable
    ]


def _without(ids: Ids, value: int) -> Ids:
    found = ids == value
    return ids[~found.any(axis=1)] if found.any() else ids


def _inside(ids: Ids) -> Ids:
    """Two values outside the declared world need not be equal, so a tuple with one is no fact."""
    return _without(ids, OUTSIDE_ID)


def _facts(relation: RelationBlock, unknown: int | None) -> Ids:
    """A pair with an unknown value says nothing. A longer tuple still relates its other values."""
    ids = _inside(relation.pos)
    return _without(ids, unknown) if unknown is not None and len(relation.types) <= 2 else ids


def _bias(document: Document, target: RelationBlock) -> Bias:
    relations = document.relations.values()
    types = {kind.name: kind for relation in relations for kind in relation.types}
    discrete = {name: kind.constants for name, kind in types.items() if kind.constants is not None}
    can_descend = any(kind.prefix != "#" and kind.constants for kind in target.types)
    return Bias(
        head=_mode(target, _head_markers(target)),
        modes=tuple(mode for relation in relations for mode in _modes(relation)),
        recursion=None if can_descend else False,
        constants={name: kind.theory for name, kind in types.items() if kind.theory},
        numeric=frozenset(types.keys() - discrete.keys()),
        orders={name: constants for name, constants in discrete.items() if types[name].prefix == "*"},
        domains=discrete,
    )


def _mode(relation: RelationBlock, markers: Sequence[Marker]) -> Mode:
    return Mode(relation.predicate.name, tuple(markers), tuple(kind.name for kind in relation.types))


def _modes(relation: RelationBlock) -> list[Mode]:
    if not relation.keys:
        return [_mode(relation, ["?"] * len(relation.types))]
    return [_mode(relation, ["-" if mark == "-" else "+" for mark in key]) for key in relation.keys]


def _head_markers(target: RelationBlock) -> list[Marker]:
    """Keys restrict calls and not the head, so a `-` is an output only if the tuples are a function."""
    for key in target.keys:
        inputs = target.pos[:, [mark != "-" for mark in key]]
        if 0 < inputs.shape[1] < len(key) and len(distinct_rows(inputs)) == len(distinct_rows(target.pos)):
            return ["-" if mark == "-" else "+" for mark in key]
    return ["+" if target.keys else "?" for _ in target.types]
