"""Find out how a predicate with rules may be called, by calling it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, combinations, islice, product
from typing import NamedTuple

import numpy as np

from ilp.engine.client import LIMIT, OK, Answers
from ilp.logic.rows import Ids, distinct_rows
from ilp.logic.terms import Predicate
from ilp.task.bias import Marker, Mode
from ilp.task.inference.columns import ATOM, Values
from ilp.task.inference.types import Types
from ilp.task.task import Task

SAMPLE = 48
"""Calls that a mode must survive."""
FIRST_LOOK = 4
"""Calls made before the rest: most wrong types show at once."""
MOST_ANSWERS = 200
"""A call, on average. More would swamp the search."""
MOST_TRIALS = 400
MOST_TYPINGS = 64
MOST_MODES = 8
MOST_FALLBACKS = 3
ROUNDS = 3
"""How many rules in a row may each bring a new type."""


class Probe(NamedTuple):
    template: Mode
    """The predicate, as far as it is declared."""
    bound: tuple[int, ...]
    typing: tuple[str, ...]
    """The types of the bound places."""

    @property
    def free(self) -> list[int]:
        return [place for place in range(len(self.template.markers)) if place not in self.bound]

    def mode(self, outputs: Sequence[str | None]) -> Mode:
        types = dict(zip((*self.bound, *self.free), (*self.typing, *outputs), strict=True))
        markers: list[Marker] = [
            "#" if marker == "#" else "+" if place in self.bound else "-"
            for place, marker in enumerate(self.template.markers)
        ]
        return replace(self.template, markers=tuple(markers), types=tuple(map(types.get, sorted(types))))


@dataclass
class Findings:
    """What the calls of one predicate showed."""

    tried: set[Probe] = field(default_factory=set)
    modes: dict[Mode, tuple[Ids, Answers]] = field(default_factory=dict)
    """Those that work, each with the inputs that it was tried on and its answers."""
    silent: list[Probe] = field(default_factory=list)
    """Safe, but true of no sample."""
    partial: list[Probe] = field(default_factory=list)
    """Safe on some samples only."""
    slow: list[Probe] = field(default_factory=list)
    """Out of inferences on every sample."""


class Prober:
    def __init__(self, task: Task, types: Types, templates: Sequence[Mode]) -> None:
        self.types, self.engine, self.predicates = types, task.background.engine, task.background.predicates()
        self.findings = {template: Findings() for template in templates}
        self.reached: dict[str, Values] = {}
        """By type, the compounds that rules have made, such as states a move away from an example."""

    def modes(self) -> dict[Mode, list[Mode]]:
        """For each partly declared mode, the complete ones that work."""
        with self.engine.probing():
            for _ in range(ROUNDS):
                known = list(self.types.values)
                for template in self.findings:
                    self._probe(template, known)
                if len(self.types.values) == len(known):
                    break
            for call in [call for findings in self.findings.values() for call in findings.silent]:
                if not self.reached.keys().isdisjoint(call.typing):
                    self._try(call, self._sample(call, self.reached))
        for template, findings in self.findings.items():
            if not findings.modes:
                self._fall_back(template)
        with self.engine.probing():
            return {template: self._needed(template) for template in self.findings}

    def _probe(self, template: Mode, known: Sequence[str]) -> None:
        findings = self.findings[template]
        for bound in _patterns(template):
            if any(set(mode.inputs) < set(bound) for mode in findings.modes):
                continue  # An output may always be given.
            for call in self._calls(template, bound, known):
                hopeless = len(findings.tried) >= MOST_TRIALS and len(bound) < len(template.markers)
                if call not in findings.tried and len(findings.modes) < MOST_MODES and not hopeless:
                    findings.tried.add(call)
                    self._try(call, self._sample(call, {}))

    def _calls(self, template: Mode, bound: tuple[int, ...], known: Sequence[str]) -> Iterator[Probe]:
        """Each choice of types for the bound places, those of one type first."""
        names = list(known)
        if not self._reads_facts(template.predicate) and self.types.quantities():
            names = [name for name in names if name not in self.types.identifiers]
        choices = [names if (name := template.types[place]) is None else [name] for place in bound]
        uniform = ((name,) * len(bound) for name in names if all(name in each for each in choices))
        for typing in dict.fromkeys(chain(uniform, islice(product(*choices), MOST_TYPINGS))):
            if all(self.types.values.get(name) for name in typing):
                yield Probe(template, bound, typing)

    def _try(self, call: Probe, inputs: Ids) -> None:
        findings = self.findings[call.template]
        answers = self._ask(call, inputs[:FIRST_LOOK])
        if not self._is_sensible(inputs[:FIRST_LOOK], answers):
            return
        if (answers.status == OK).all() and len(inputs) > FIRST_LOOK:
            answers = self._ask(call, inputs)
        if (answers.status == OK).all():
            if len(answers.owner):
                self._accept(call, inputs, answers)
            else:
                findings.silent.append(call)
        elif (answers.status == OK).any():
            findings.partial.append(call)
        elif (answers.status == LIMIT).all():
            findings.slow.append(call)

    def _fall_back(self, template: Mode) -> None:
        """Keep a predicate that is only slow, or that fails on odd inputs as a division does on 0.

        These calls have the full limit, and what goes wrong in them is named in the warning.
        """
        findings = self.findings[template]
        for call in findings.partial[:MOST_FALLBACKS]:
            with self.engine.probing():
                answers = self._ask(call, inputs := self._sample(call, {}))
            if (answers.status == OK).mean() >= 0.5 and len(answers.owner):
                self._accept(call, inputs, answers)
            self._ask(call, inputs[answers.status != OK][:1])
        for call in sorted(findings.slow, key=lambda call: -len(call.bound))[:MOST_FALLBACKS]:
            inputs = self._sample(call, {})[:FIRST_LOOK]
            if (self._ask(call, inputs[:1]).status == OK).all():
                self._try(call, inputs)
        if not (findings.modes or findings.silent or findings.partial or findings.slow):
            for call in islice(self._calls(template, _patterns(template)[-1], list(self.types.values)), 1):
                self._ask(call, self._sample(call, {})[:1])

    def _accept(self, call: Probe, inputs: Ids, answers: Answers) -> None:
        if not self._is_sensible(inputs, answers):
            return
        outputs = [self.types.lexicon.column(cells) for cells in answers.outputs.T]
        choices = [self._output_types(call, *output) for output in zip(call.free, outputs, strict=True)]
        for names in islice(product(*choices), MOST_MODES // 2):
            self.findings[call.template].modes[call.mode(names)] = inputs, answers
            for name, column in zip(names, outputs, strict=True):
                if column.shapes and column.sorts <= self.types.values[name].sorts:
                    self.reached[name] = self.types.lexicon.union([column, self.reached.get(name, column)])

    def _is_sensible(self, inputs: Ids, answers: Answers) -> bool:
        some = (self.types.lexicon.column(cells[:SAMPLE]) for cells in answers.outputs.T)
        return len(answers.owner) <= MOST_ANSWERS * len(inputs) and all(map(self.types.is_like_data, some))

    def _output_types(self, call: Probe, place: int, outputs: Values) -> list[str]:
        values = self.types.values
        if declared := call.template.types[place]:
            values[declared] = values.get(declared) or outputs
            return [declared]
        found = self.types.of_outputs(outputs)
        given = [name for name in call.typing if values[name].sorts == outputs.sorts][:1]
        if not self._reads_facts(call.template.predicate):
            # What is computed from a value, like a sum or a suffix, is of its type even if it is new.
            if outputs.all_numbers:
                found = given or found or self.types.quantities()
            elif outputs.sorts == {ATOM}:
                found = given or found
        elif outputs.all_numbers and not any(outputs.within(values[name]) >= 0.9 for name in found):
            ids = [name for name in sorted(self.types.identifiers) if outputs.within(values[name]) == 1]
            found = ids or found or [name for name in given if name not in self.types.identifiers]
        return found or [self.types.add(call.template.name, outputs)]

    def _needed(self, template: Mode) -> list[Mode]:
        """The modes found, less those that only run backwards what another predicate does forwards."""
        findings = self.findings[template]
        if not findings.modes:
            silent = (call.mode([template.types[place] for place in call.free]) for call in findings.silent)
            unsafe = bool(findings.partial or findings.slow)  # Then silence only shows a wrong type.
            return [] if unsafe else list(dict.fromkeys(m for m in silent if all(m.types)))[: MOST_MODES // 2]
        kept = [m for m in findings.modes if not any(set(o.inputs) < set(m.inputs) for o in findings.modes)]
        if not any(map(_is_forward, kept)) or self._reads_facts(template.predicate):
            return kept
        others = (each.modes for other, each in self.findings.items() if other.name != template.name)
        forward = [mode for modes in others for mode in modes if _is_forward(mode)]
        return [
            mode
            for mode in kept
            if _is_forward(mode)
            or not any(self._gives(f, *findings.modes[mode]) for f in forward if _typing(f) == _typing(mode))
        ]

    def _gives(self, mode: Mode, inputs: Ids, answers: Answers) -> bool:
        own = self.engine.answers(mode.predicate, mode.inputs, inputs)
        return len(_rows(answers) & _rows(own)) >= 0.9 * len(answers.owner)

    def _ask(self, call: Probe, inputs: Ids) -> Answers:
        return self.engine.answers(call.template.predicate, call.bound, inputs)

    def _sample(self, call: Probe, instead: Mapping[str, Values]) -> Ids:
        """Rows of values, the same in every run. The first has the least numbers, which may be 0."""
        rng = np.random.default_rng(0)
        rows = np.empty((SAMPLE, len(call.typing)), np.int32)
        for cells, name in zip(rows.T, call.typing, strict=True):
            column = instead.get(name, self.types.values[name])
            cells[:] = np.resize(rng.choice(column.ids, min(SAMPLE, len(column)), replace=False), SAMPLE)
            rng.shuffle(cells)
            if column.all_numbers:
                cells[0] = column.ids[column.lexicon.numbers[column.ids].argmin()]
        return distinct_rows(rows) if call.typing else rows[:1]

    def _reads_facts(self, predicate: Predicate) -> bool:
        """A lone fact, like the size of a board, is a setting rather than data."""
        calls = self.predicates[predicate].calls if predicate in self.predicates else ()
        infos = (self.predicates.get(callee) for callee in calls)
        return any(info and info.kind == "facts" and info.clauses > 1 for info in infos)


def _patterns(template: Mode) -> list[tuple[int, ...]]:
    """The sets of places to bind, smallest first and leftmost first."""
    fixed = [place for place, marker in enumerate(template.markers) if marker in "+#"]
    loose = [place for place, marker in enumerate(template.markers) if marker == "?"]
    sizes = range(0 if fixed or not loose else 1, len(loose) + 1)
    subsets = islice((subset for size in sizes for subset in combinations(loose, size)), MOST_TYPINGS)
    return list(dict.fromkeys(tuple(sorted((*fixed, *subset))) for subset in (*subsets, loose)))


def _is_forward(mode: Mode) -> bool:
    return mode.inputs == tuple(range(len(mode.inputs)))


def _typing(mode: Mode) -> list[tuple[Marker, str | None]]:
    """The types of the inputs, then those of the outputs."""
    return sorted(zip(mode.markers, mode.types, strict=True), key=lambda place: place[0])


def _rows(answers: Answers) -> set[tuple[int, ...]]:
    return set(map(tuple, np.column_stack([answers.owner, answers.outputs]).tolist()))
