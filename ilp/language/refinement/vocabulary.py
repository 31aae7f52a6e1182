"""The ways in which a body may call the background, worked out once from the modes and the data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from ilp.language.calls import MOST_CONSTANTS, Call, Places, commonest, rule_constants
from ilp.language.prices import AGAINST_GUESS, Prices
from ilp.language.refinement.retyping import retyped_modes
from ilp.relations.sources import Relations
from ilp.task.bias import Language, Mode

_LOOKED_AT = 1000
"""The values that show whether a type has numbers."""

FEW_FACTS = 6
"""A table of so few may be called with no input."""
WIDE = 6
"""A predicate with so many arguments has too many sets of inputs to try them all."""


class Vocabulary:
    """If it `doubts` what inference guessed, it also has the calls against those guesses, which cost more."""

    def __init__(self, language: Language, relations: Relations, prices: Prices, doubts: bool) -> None:
        self.language, self.relations, self.prices, self._doubts = language, relations, prices, doubts
        self._keys = language.declared.keys if doubts else language.keys
        self.producers: list[Call] = []
        """Calls that bring new variables."""
        self.probes: list[Call] = []
        """Tests that are looked up one by one: those of rules, and recursive ones."""
        self.table_modes: list[Mode] = []
        self.is_complete = True
        """False if some predicate has too many arguments for all the ways to call it."""
        expected = (*language.modes, *language.unlinked) if doubts else language.modes
        self._retyped = dict.fromkeys(retyped_modes(language, expected) if doubts else ())
        for mode in (*expected, *self._retyped):
            if relations.is_source(mode.predicate):
                self.producers.append(Call(relations, mode, mode.inputs))
            elif relations.is_table(mode.predicate):
                self.table_modes.append(mode)
                self.producers += self._table_producers(mode)
            else:
                self._add_rule(mode, mode in self._retyped)
        if language.recursion:
            self._add_recursion(language.head)
        self.producers = list({_identity(call): call for call in self.producers}.values())

    @cached_property
    def generators(self) -> list[Call]:
        """Calls with no input and a few answers, such as `one(X)`, that supply what no join could."""
        modes = (*self.language.modes, *self.language.unlinked)
        is_rule = {mode: not self.relations.is_table(mode.predicate) for mode in modes}
        wanted = {mode.types[p] for mode in modes for p in mode.places("+?" if is_rule[mode] else "+")}
        return [
            Call(self.relations, mode, ())
            for mode in modes
            if not is_rule[mode] and not mode.places("+#")
            if len(self.relations.table(mode.predicate)) <= FEW_FACTS
            if any(kind in wanted or kind in self.language.numeric for kind in mode.types)
        ]

    def may_name(self, kind: str) -> bool:
        """Whether a variable of this type may be equated with a constant."""
        is_open = self._doubts and kind not in self.language.keys and self.language.may_name(kind)
        return kind in self.language.constants or is_open

    def may_compare(self, kind: str) -> bool:
        language = self.language
        if kind in language.numeric:
            return True
        is_open = self._doubts and language.may_compare(kind) and kind in language.values
        return is_open and not np.isnan(self.relations.numbers(language.values[kind][:_LOOKED_AT])).all()

    def takes_threshold(self, kind: str) -> bool:
        """Examples and their parts are often numbered class by class, so their numbers would give it away."""
        language = self.language
        if not language.declared.names_constants or not self.may_compare(kind):
            return False
        is_name = sum(mode.types.count(kind) for mode in (language.head, *language.modes)) > 1
        return kind in language.numeric or not (is_name and (language.keys or kind == language.subject_type))

    @cached_property
    def probe_families(self) -> list[list[Call]]:
        """The probes, each once, grouped with those that differ only in their constants."""
        families = defaultdict(list)
        for call in reversed({_identity(call): call for call in reversed(self.probes)}.values()):
            families[call.mode, call.inputs, call.aliased].append(call)
        return list(families.values())

    def cost(self, call: Call) -> float:
        return self.price(call.mode, call.inputs, tuple(dict(call.constants)))

    def price(self, mode: Mode, inputs: Places, constants: Places) -> float:
        return self.prices.call(mode, constants) + self._surcharge(mode, inputs)

    def surcharge(self, call: Call) -> float:
        return self._surcharge(call.mode, call.inputs)

    def _surcharge(self, mode: Mode, inputs: Places) -> float:
        """The extra price of a call that joins two types, or that asks about other examples than its own."""
        if not self._doubts:
            return 0
        others = (kind for place, kind in enumerate(mode.types) if place not in inputs)
        is_unexpected = mode in self._retyped or not self.language.keys.isdisjoint(others)
        return AGAINST_GUESS if is_unexpected else 0

    def input_choices(self, mode: Mode) -> Iterator[Places]:
        """Each set of arguments that may be bound, smallest first."""
        kinds = list(enumerate(zip(mode.markers, mode.types, strict=True)))
        needed = [p for p, (m, kind) in kinds if m == "+" or (m != "#" and kind in self._keys)]
        free = [place for place, marker in enumerate(mode.markers) if marker != "#" and place not in needed]
        for size in range(len(free) + 1):
            if len(mode.markers) < WIDE or size + len(needed) <= 2 or size in (0, len(free)):
                yield from filter(None, (tuple(sorted((*needed, *c))) for c in combinations(free, size)))
            else:
                self.is_complete = False

    def _table_producers(self, mode: Mode) -> Iterator[Call]:
        table = self.relations.table(mode.predicate)
        fixed = mode.places("#")
        functions: list[set[int]] = []
        for inputs in self.input_choices(mode):
            if len(inputs) + len(fixed) == table.shape[1] or any(known <= set(inputs) for known in functions):
                continue
            values = commonest(table[:, fixed], MOST_CONSTANTS).tolist() if fixed else [[]]
            calls = [Call(self.relations, mode, inputs, tuple(zip(fixed, v, strict=True))) for v in values]
            if calls and calls[0].relation.functional:
                functions.append(set(inputs))
            yield from calls

    def _add_rule(self, mode: Mode, is_retyped: bool) -> None:
        if "?" in mode.markers:  # It lists answers, but may give others when more arguments are bound.
            for given in self.input_choices(mode):
                if is_retyped:
                    self._retyped[mode.with_inputs(given)] = None
                self._add_rule(mode.with_inputs(given), is_retyped)
            return
        inputs, outputs = mode.inputs, mode.outputs
        self.is_complete &= len(outputs) <= 2
        new_call = partial(
            Call, self.relations, mode, is_tentative=is_retyped or mode in self.language.unlinked
        )
        checked = outputs if self.relations.is_steadfast(mode.predicate) else ()
        for constants in rule_constants(mode, self.language, self.relations):
            if inputs and outputs:
                self.producers.append(call := new_call(inputs, constants))
                self.probes.append(call)
            if inputs or outputs:
                self.probes.append(new_call(inputs + outputs, constants, checked))

            if self._doubts and inputs:
                pairs = (pair for pair in combinations(outputs, 2) if len({mode.types[p] for p in pair}) == 1)
                self.probes += [
                    new_call(inputs, constants, aliased=pair, is_tentative=True) for pair in pairs
                ]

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
    return head.places("+?#") or tuple(range(len(head.markers)))


def _identity(call: Call) -> object:
    return call.mode.predicate, call.mode.types, frozenset(call.inputs), call.constants, call.aliased
