"""The ways in which a body may call the background, worked out once from the modes and the data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from ilp.coverage.relations import Relation, Relations
from ilp.learners.foil.description import constants_cost
from ilp.learners.foil.window import spread
from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Term
from ilp.task.bias import Language, Mode

Places = tuple[int, ...]
WIDE = 5
"""Above this arity, only small subsets of the arguments are tried as inputs."""
MOST_CONSTANTS = 48


@dataclass(frozen=True, eq=False)
class Call:
    """A literal with its variables left open: existing ones at `inputs`, new ones at `outputs`."""

    relations: Relations
    mode: Mode
    inputs: Places
    constants: tuple[tuple[int, int], ...] = ()
    """Places, with the id of the term at each."""
    checked: Places = ()
    """Inputs that the relation gives as answers, to be compared afterwards."""

    @cached_property
    def outputs(self) -> Places:
        filled = {*self.inputs, *dict(self.constants)}
        return tuple(place for place in range(len(self.mode.types)) if place not in filled)

    @cached_property
    def input_types(self) -> tuple[str, ...]:
        return tuple(str(self.mode.types[place]) for place in self.inputs)

    @cached_property
    def keyed(self) -> Places:
        return tuple(sorted({*self.inputs, *dict(self.constants)}.difference(self.checked)))

    @cached_property
    def relation(self) -> Relation:
        return self.relations.get(self.mode.predicate, self.keyed)

    @cached_property
    def recursive(self) -> bool:
        return self.mode.predicate == self.relations.task.target

    @cached_property
    def by_prolog(self) -> bool:
        return not self.relations.is_table(self.mode.predicate)

    @cached_property
    def cost(self) -> float:
        return 1 + constants_cost(self.relations.symbols.terms[number] for _, number in self.constants)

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
        return Struct(self.mode.name, tuple(args[place] for place in sorted(args)))


class Vocabulary:
    def __init__(self, language: Language, relations: Relations) -> None:
        self.language, self.relations = language, relations
        self.producers: list[Call] = []
        """Calls that bring new variables."""
        self.probes: list[Call] = []
        """Tests that are looked up one by one: those of rules, and recursive ones."""
        self.table_modes: list[Mode] = []
        for mode in language.modes:
            if relations.is_table(mode.predicate):
                self.table_modes.append(mode)
                self.producers += self._table_producers(mode)
            else:
                self._add_rule(mode)
        if language.recursion:
            self._add_recursion(language.head)
        self.producers = list({_identity(call): call for call in self.producers}.values())

    @cached_property
    def probe_families(self) -> list[list[Call]]:
        """The probes, each once, grouped with those that differ only in their constants."""
        families = defaultdict(list)
        for call in reversed({_identity(call): call for call in reversed(self.probes)}.values()):
            families[call.mode, call.inputs].append(call)
        return list(families.values())

    def input_choices(self, mode: Mode) -> Iterator[Places]:
        """Each set of arguments that may be bound, smallest first."""
        kinds = list(enumerate(zip(mode.markers, mode.types, strict=True)))
        needed = [p for p, (m, kind) in kinds if m == "+" or (m != "#" and kind in self.language.keys)]
        free = [place for place, marker in enumerate(mode.markers) if marker != "#" and place not in needed]
        for size in range(len(free) + 1):
            if len(mode.markers) <= WIDE or size + len(needed) <= 2 or size in (0, len(free)):
                yield from filter(None, (tuple(sorted((*needed, *c))) for c in combinations(free, size)))

    def _table_producers(self, mode: Mode) -> Iterator[Call]:
        table = self.relations.table(mode.predicate)
        fixed = _places(mode, "#")
        functions: list[set[int]] = []
        for inputs in self.input_choices(mode):
            if len(inputs) + len(fixed) == table.shape[1] or any(known <= set(inputs) for known in functions):
                continue
            values = commonest(table[:, fixed], MOST_CONSTANTS).tolist() if fixed else [[]]
            calls = [Call(self.relations, mode, inputs, tuple(zip(fixed, v, strict=True))) for v in values]
            if calls and calls[0].relation.functional:
                functions.append(set(inputs))
            yield from calls

    def _add_rule(self, mode: Mode) -> None:
        if "?" in mode.markers:  # It lists answers, but may give others when more arguments are bound.
            for given in reversed(list(self.input_choices(mode))):
                self._add_rule(mode.with_inputs(given))
            return
        inputs, outputs, fixed = mode.inputs, _places(mode, "-"), _places(mode, "#")
        for values in self._rule_constants(mode, fixed) if fixed else [[]]:
            constants = tuple(zip(fixed, values, strict=True))
            if inputs and outputs:
                self.producers.append(call := Call(self.relations, mode, inputs, constants))
                self.probes.append(call)
            if inputs or outputs:
                self.probes.append(Call(self.relations, mode, inputs + outputs, constants, outputs))

    def _rule_constants(self, mode: Mode, fixed: Places) -> list[list[int]]:
        """As in Aleph, the constants at `#` are those that the predicate returns there."""
        known = [self.language.values.get(str(mode.types[place]), ()) for place in mode.inputs]
        size = min(2000, max(map(len, known), default=1))
        if not all(map(len, known)):
            return []
        keys = np.array([np.resize(values, size) for values in known], np.int32).T.reshape(size, len(known))
        with self.relations.task.background.engine.probing():
            answers = self.relations.task.background.engine.answers(mode.predicate, mode.inputs, keys)
        others = [place for place in range(len(mode.markers)) if place not in mode.inputs]
        found = answers.outputs[:, [others.index(place) for place in fixed]]
        if not len(found) and len(fixed) == 1:
            found = np.array(self.language.values.get(str(mode.types[fixed[0]]), ()), np.int32)[:, None]
        found = commonest(found, len(found))
        if len(found) > MOST_CONSTANTS and not np.isnan(numbers := self.relations.numbers(found[:, 0])).any():
            found = found[np.argsort(numbers)[spread(len(found), MOST_CONSTANTS)]]
        chosen: list[list[int]] = found[:MOST_CONSTANTS].tolist()
        return chosen

    def _add_recursion(self, head: Mode) -> None:
        everything = tuple(range(len(head.markers)))
        self.probes.append(Call(self.relations, head, everything))
        inputs = head_inputs(head)
        if inputs != everything:
            self.producers.append(Call(self.relations, head, inputs))

    @cached_property
    def table_tests(self) -> dict[tuple[str, ...], list[tuple[Mode, Places]]]:
        """The ways to test a table, by the types of their inputs."""
        tests = defaultdict(list)
        for mode in self.table_modes:
            for inputs in self.input_choices(mode):
                ordered = sorted((str(mode.types[place]), place) for place in inputs)
                tests[tuple(kind for kind, _ in ordered)].append((mode, tuple(place for _, place in ordered)))
        return tests


def head_inputs(head: Mode) -> Places:
    return _places(head, "+?#") or tuple(range(len(head.markers)))


def commonest(rows: Ids, most: int) -> Ids:
    """The distinct rows, most frequent first."""
    distinct, counts = np.unique(rows, axis=0, return_counts=True)
    return distinct[np.argsort(-counts, kind="stable")[:most]]


def _places(mode: Mode, markers: str) -> Places:
    return tuple(place for place, marker in enumerate(mode.markers) if marker in markers)


def _identity(call: Call) -> object:
    return call.mode.predicate, call.mode.types, frozenset(call.inputs), call.constants
