"""A literal with its variables left open, and the constants that may go into one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Term
from ilp.relations.bits import Bits, word_count
from ilp.relations.sources import Relation, Relations
from ilp.relations.window import spread
from ilp.task.bias import Language, Mode

Places = tuple[int, ...]

RULE_SAMPLE = 2000

MOST_LAZY = 2_000
"""The examples of each sign that a lazy call is given."""
MOST_CATEGORIES = 256
"""A column with more values is no set of categories."""
MOST_CONSTANTS = 48
"""Tried in one place of a literal that needs a lookup for each."""
MOST_FAN_OUT = 24
"""A literal with more answers for each input, such as an order, tests pairs but leads nowhere."""


@dataclass(frozen=True, eq=False)
class Call:
    """Existing variables go at `inputs`, and new ones at `outputs`."""

    relations: Relations
    mode: Mode
    inputs: Places
    constants: tuple[tuple[int, int], ...] = ()
    """Places, with the id of the term at each."""
    checked: Places = ()
    """Inputs that the relation gives as answers, to be compared afterwards."""
    aliased: Places = ()
    """Outputs that share one variable. Such a call only asks whether there is an answer."""
    is_tentative: bool = False
    """Inference did not expect it, so it may well throw or loop."""

    @cached_property
    def outputs(self) -> Places:
        filled = {*self.inputs, *dict(self.constants), *self.aliased[1:]}
        return tuple(place for place in range(len(self.mode.types)) if place not in filled)

    @cached_property
    def input_types(self) -> tuple[str, ...]:
        return tuple(str(self.mode.types[place]) for place in self.inputs)

    @cached_property
    def keyed(self) -> Places:
        return tuple(sorted({*self.inputs, *dict(self.constants)}.difference(self.checked)))

    @cached_property
    def relation(self) -> Relation:
        if self.aliased:
            return self.relations.existence(self.mode.predicate, self.keyed, self.aliased)
        return self.relations.get(self.mode.predicate, self.keyed)

    @cached_property
    def recursive(self) -> bool:
        return self.mode.predicate == self.relations.task.target

    @cached_property
    def by_prolog(self) -> bool:
        return not self.relations.is_table(self.mode.predicate)

    def values(self, columns: Ids, tuples: Ids, places: Places) -> Ids:
        """The arguments at `places`, with a row for each tuple of columns and each binding."""
        values = np.empty((len(tuples), columns.shape[1], len(places)), np.int32)
        constants = dict(self.constants)
        for slot, place in enumerate(places):
            given = constants.get(place)
            values[:, :, slot] = columns[tuples[:, self.inputs.index(place)]] if given is None else given
        return values.reshape(len(tuples) * columns.shape[1], len(places))

    def literal(self, inputs: Sequence[Term], outputs: Sequence[Term]) -> Struct:
        args = {place: self.relations.symbols.terms[number] for place, number in self.constants}
        args.update(zip(self.inputs + self.outputs, (*inputs, *outputs), strict=True))
        args.update({place: args[self.aliased[0]] for place in self.aliased})
        return Struct(self.mode.name, tuple(args[place] for place in sorted(args)))


def rule_constants(mode: Mode, language: Language, relations: Relations) -> list[tuple[tuple[int, int], ...]]:
    """The ways to fill a rule's `#` places: as in Aleph, with what the predicate returns there."""
    fixed = mode.places("#")
    if not fixed:
        return [()]
    known = [language.values.get(str(mode.types[place]), ()) for place in mode.inputs]
    if not all(map(len, known)):
        return []
    size = min(RULE_SAMPLE, max(map(len, known), default=1))
    keys = np.array([np.resize(values, size) for values in known], np.int32).T.reshape(size, len(known))
    if mode.predicate in language.declared.lazy:
        keys = _all_at_once(mode, language, relations)
    engine = relations.task.background.engine
    with engine.probing():
        answers = engine.answers(mode.predicate, mode.inputs, keys)
    others = [place for place in range(len(mode.markers)) if place not in mode.inputs]
    found = answers.outputs[:, [others.index(place) for place in fixed]]
    if not len(found) and len(fixed) == 1:
        found = np.array(language.values.get(str(mode.types[fixed[0]]), ()), np.int32)[:, None]
    found = commonest(found, len(found))
    if len(found) > MOST_CONSTANTS and not np.isnan(numbers := relations.numbers(found[:, 0])).any():
        found = found[np.argsort(numbers)[spread(len(found), MOST_CONSTANTS)]]
    return [tuple(zip(fixed, values, strict=True)) for values in found[:MOST_CONSTANTS].tolist()]


def _all_at_once(mode: Mode, language: Language, relations: Relations) -> Ids:
    """Each way to give a lazy call the head's arguments, as their values in all the examples."""
    task, head = relations.task, language.head.types
    examples = [
        list(rows.take(spread(len(rows), MOST_LAZY))) if rows else [] for rows in (task.pos, task.neg)
    ]
    columns = relations.symbols.intern_all(
        [tuple(tuple(row[place] for row in rows) for rows in examples) for place in range(len(head))]
    )
    choices = (
        [columns[n] for n, kind in enumerate(head) if kind == mode.types[place]] for place in mode.inputs
    )
    return np.array(list(product(*choices)), np.int32).reshape(-1, len(mode.inputs))


def commonest(rows: Ids, most: int) -> Ids:
    """The distinct rows, most frequent first."""
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]]


def listed_constants(language: Language, relations: Relations, kind: str, values: Ids) -> Mask:
    """Which of the values pass the list, if there is one, of this type's constants."""
    allowed = language.constants.get(kind)
    if allowed is None:
        return np.ones(len(values), np.bool_)
    return np.isin(values, [relations.symbols.intern(term) for term in allowed])


def truth_table(keys: int, tests: int, entries: Sequence[tuple[Ids, Ids]]) -> Bits:
    """A row for each key and a bit for each test, as `kernel.look_up_tests` takes. An entry pairs them."""
    holds = np.zeros((keys + 1, word_count(tests)), np.uint64)
    for groups, numbers in entries:
        bits = np.uint64(1) << (numbers & 63).astype(np.uint64)
        if numbers.ndim:
            np.bitwise_or.at(holds, (groups, numbers >> 6), bits)
        else:
            holds[groups, numbers >> 6] |= bits
    return holds
