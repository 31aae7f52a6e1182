"""A Prolog program's tables of facts as entities, joined where their arguments have one type."""

from __future__ import annotations

from collections.abc import Collection, Sequence

import numpy as np

from ilp.language.derived.attributes import PRESENCE, TRUE, Viewpoint
from ilp.language.derived.entities import Entity, Field, Join, are_distinct
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.bias import Language
from ilp.task.table import Column


def relation_viewpoint(background: Background, language: Language, examples: Ids) -> Viewpoint:
    """The examples are the rows of the root."""
    kinds: dict[Predicate, list[set[str]]] = {}
    for mode in language.modes:
        if not mode.meaning and background.is_table(mode.predicate):
            own = kinds.setdefault(mode.predicate, [set() for _ in mode.types])
            for place, kind in enumerate(mode.types):
                own[place].add(str(kind))
    tables = [(language.head.predicate, examples, [{str(kind)} for kind in language.head.types])]
    tables += [(predicate, background.table(predicate), own) for predicate, own in kinds.items()]
    places, entities = [], []
    for predicate, facts, own in tables:
        tested = [n for n, kind in enumerate(own) if kind & (language.numeric | _any_constant(language))]
        quantities = [n for n, kind in enumerate(own) if kind & language.numeric]
        entities.append(entity := relation_entity(background, predicate, facts, tested, quantities))
        joined = (n for n in range(len(own)) if not entity.arguments[n].column.numeric)
        places += [(entity, entity.arguments[n], facts[:, n], own[n]) for n in joined]
    for target, theirs, their_ids, their_kinds in places:
        is_single = are_distinct(their_ids)
        if target is not entities[0]:
            for source, own_field, own_ids, own_kinds in places:
                if own_kinds & their_kinds:
                    source.links.append(
                        Join(source, target, ((own_field, theirs),), own_ids, their_ids, is_single)
                    )
    return Viewpoint(entities[0])


def _any_constant(language: Language) -> set[str]:
    return {kind for kind, listed in language.constants.items() if listed is None}


def relation_entity(
    background: Background,
    predicate: Predicate,
    facts: Ids,
    tested: Sequence[int],
    quantities: Collection[int],
) -> Entity:
    """Rules may test the places `tested`, and whether there is a fact at all."""
    arguments = []
    for place, ids in enumerate(facts.T):
        distinct, codes = np.unique(ids, return_inverse=True)
        values = tuple(background.symbols.terms[number] for number in distinct.tolist())
        numeric = place in quantities and all(isinstance(v, int | float) and abs(v) <= 2**53 for v in values)
        arguments.append(
            Field(Column(predicate.name, codes.astype(np.int32), values, numeric and bool(values)))
        )
    presence = Field(Column(predicate.name, np.zeros(len(facts), np.int32), (TRUE,), False, part=PRESENCE))
    info = background.predicates().get(predicate)
    may_repeat = info is not None and (info.kind == "rules" or info.clauses > len(facts))
    fields = (*(arguments[place] for place in tested), presence)
    return Entity(predicate.name, len(facts), fields, None, tuple(arguments), may_repeat)
