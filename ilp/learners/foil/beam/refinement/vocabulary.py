"""The ways in which a body may call the background, worked out once from the modes and the data."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import combinations

from ilp.coverage.relations import Relations
from ilp.search import tuning
from ilp.search.calls import Call, Places, commonest, rule_constants
from ilp.search.prices import Prices
from ilp.task.bias import Language, Mode


class Vocabulary:
    def __init__(self, language: Language, relations: Relations, prices: Prices) -> None:
        self.language, self.relations, self.prices = language, relations, prices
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

    def cost(self, call: Call) -> float:
        return self.prices.call(call.mode, dict(call.constants))

    def input_choices(self, mode: Mode) -> Iterator[Places]:
        """Each set of arguments that may be bound, smallest first."""
        kinds = list(enumerate(zip(mode.markers, mode.types, strict=True)))
        needed = [p for p, (m, kind) in kinds if m == "+" or (m != "#" and kind in self.language.keys)]
        free = [place for place, marker in enumerate(mode.markers) if marker != "#" and place not in needed]
        for size in range(len(free) + 1):
            if len(mode.markers) < tuning.FEW_VALUES or size + len(needed) <= 2 or size in (0, len(free)):
                yield from filter(None, (tuple(sorted((*needed, *c))) for c in combinations(free, size)))

    def _table_producers(self, mode: Mode) -> Iterator[Call]:
        table = self.relations.table(mode.predicate)
        fixed = mode.places("#")
        functions: list[set[int]] = []
        for inputs in self.input_choices(mode):
            if len(inputs) + len(fixed) == table.shape[1] or any(known <= set(inputs) for known in functions):
                continue
            values = commonest(table[:, fixed], tuning.MOST_CONSTANTS).tolist() if fixed else [[]]
            calls = [Call(self.relations, mode, inputs, tuple(zip(fixed, v, strict=True))) for v in values]
            if calls and calls[0].relation.functional:
                functions.append(set(inputs))
            yield from calls

    def _add_rule(self, mode: Mode) -> None:
        if "?" in mode.markers:  # It lists answers, but may give others when more arguments are bound.
            for given in self.input_choices(mode):
                self._add_rule(mode.with_inputs(given))
            return
        inputs, outputs = mode.inputs, mode.outputs
        checked = outputs if self.relations.is_steadfast(mode.predicate) else ()
        for constants in rule_constants(mode, self.language, self.relations):
            if inputs and outputs:
                self.producers.append(call := Call(self.relations, mode, inputs, constants))
                self.probes.append(call)
            if inputs or outputs:
                self.probes.append(Call(self.relations, mode, inputs + outputs, constants, checked))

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
    return call.mode.predicate, call.mode.types, frozenset(call.inputs), call.constants
