"""Find out how a predicate with rules may be called, by calling it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, combinations, islice, product

import numpy as np

from ilp.engine.client import OK, Answers
from ilp.logic.rows import Ids
from ilp.logic.terms import CONS, Predicate, Struct, Term
from ilp.task.bias import Marker, Mode
from ilp.task.inference.columns import LIST, Column
from ilp.task.inference.types import Types
from ilp.task.task import Task

SAMPLE = 48
"""Calls that a mode must survive."""
FIRST_LOOK = 4
"""Calls made before the rest: most wrong types show at once."""
MOST_ANSWERS = 200
"""A call, on average. More would swamp the search."""
MOST_PATTERNS = 64
MOST_TYPINGS = 64
ROUNDS = 3
"""How many rules in a row may each bring a new type."""

Call = tuple[Mode, tuple[int, ...], tuple[str, ...]]
"""A predicate as declared, the places that are bound, and their types."""


def all_answers(task: Task, predicate: Predicate) -> Ids | None:
    """The answers with every argument unbound, if there are some and they are ground and finite."""
    engine = task.background.engine
    with engine.probing():
        answers = engine.answers(predicate, (), np.empty((1, 0), np.int32))
    return answers.outputs if len(answers.outputs) else None


class Prober:
    def __init__(self, task: Task, types: Types) -> None:
        self.task, self.types = task, types
        self._tried: set[Call] = set()
        self._found: dict[Mode, list[Mode]] = {}
        self._silent: dict[Mode, list[Mode]] = {}
        """Safe modes that held for no sample. Kept only for want of better."""
        self._unanswered: list[Call] = []
        self._reached: dict[str, Column] = {}
        """By type, the compounds that rules have made, such as states a move away from an example."""
        self._trials: dict[Mode, tuple[Ids, Answers]] = {}

    def modes(self, templates: Sequence[Mode]) -> dict[Mode, list[Mode]]:
        """For each partly declared mode, the complete ones that work."""
        with self.task.background.engine.probing():
            for _ in range(ROUNDS):
                known = len(self.types.values)
                for template in templates:
                    self._probe(template)
                if len(self.types.values) == known:
                    break
            for call in list(self._unanswered):
                if any(name in self._reached for name in call[2]):
                    self._try(call, SAMPLE, self._reached)
        for template in templates:
            if not self._found.get(template) and not self._silent.get(template):
                self._last_chance(template)
        return {t: self._needed(t) or list(dict.fromkeys(self._silent.get(t, [])))[:4] for t in templates}

    def _needed(self, template: Mode) -> list[Mode]:
        """The modes found, less those that only run backwards what another predicate does forwards."""
        found = self._found[template]
        kept = [mode for mode in found if not any(set(other.inputs) < set(mode.inputs) for other in found)]
        if not any(map(_is_forward, kept)) or self._reads_facts(template.predicate):
            return kept
        forward = [mode for mode in self._trials if _is_forward(mode) and mode.name != template.name]
        return [mode for mode in kept if _is_forward(mode) or not any(self._same(mode, f) for f in forward)]

    def _same(self, one: Mode, other: Mode) -> bool:
        """Whether `other` gives the same outputs for the inputs that `one` was tried on."""
        if _signature(one) != _signature(other):
            return False
        inputs, mine = self._trials[one]
        with self.task.background.engine.probing():
            theirs = self._ask(other.predicate, other.inputs, inputs)
        return theirs is not None and len(_rows(mine) & _rows(theirs)) >= 0.9 * len(mine.owner)

    def _probe(self, template: Mode) -> None:
        found = self._found.setdefault(template, [])
        for bound in _patterns(template):
            if any(set(mode.inputs) < set(bound) for mode in found):
                continue  # An output may always be given.
            for typing in self._typings(template, bound):
                if (call := (template, bound, typing)) not in self._tried:
                    self._tried.add(call)
                    self._try(call, SAMPLE)

    def _last_chance(self, template: Mode) -> None:
        """Under the full limit a slow predicate gets through, and a faulty one is named in the warning."""
        bound = _patterns(template)[-1]
        for typing in islice(self._typings(template, bound), 2):
            self._try((template, bound, typing), FIRST_LOOK)

    def _typings(self, template: Mode, bound: tuple[int, ...]) -> Iterator[tuple[str, ...]]:
        names = [name for name, values in self.types.values.items() if len(values)]
        if not self._reads_facts(template.predicate) and self.types.quantities():
            names = [name for name in names if name not in self.types.identifiers]
        choices = [names if (name := template.types[place]) is None else [name] for place in bound]
        uniform = ((name,) * len(bound) for name in names if all(name in c for c in choices))
        return iter(dict.fromkeys(chain(uniform, islice(product(*choices), MOST_TYPINGS))))

    def _reads_facts(self, predicate: Predicate) -> bool:
        known = self.task.background.predicates()
        calls = known[predicate].calls if predicate in known else ()
        return any(c in known and known[c].kind == "facts" and known[c].clauses > 1 for c in calls)

    def _try(self, call: Call, count: int, instead: Mapping[str, Column] | None = None) -> None:
        template, bound, typing = call
        if not all(len(self.types.values.get(name, ())) for name in typing):
            return
        inputs = _sample([(instead or {}).get(name) or self.types.values[name] for name in typing], count)
        answers = self._ask(template.predicate, bound, inputs[:FIRST_LOOK])
        if answers is not None and len(inputs) > FIRST_LOOK:
            answers = self._ask(template.predicate, bound, inputs)
        if answers is None:
            return
        free = [place for place in range(len(template.markers)) if place not in bound]
        outputs = {place: self.types.lexicon.column(answers.outputs[:, n]) for n, place in enumerate(free)}
        if not len(answers.owner):
            self._unanswered.append(call)
            if all(names := [template.types[place] for place in free]):
                self._silent.setdefault(template, []).append(_mode(call, names))
        elif all(map(self._is_plain, outputs.values())):
            self._accept(call, outputs, (inputs, answers))

    def _accept(self, call: Call, outputs: Mapping[int, Column], trial: tuple[Ids, Answers]) -> None:
        choices = [self._output_types(call, place, column) for place, column in outputs.items()]
        for names in islice(product(*choices), 4):
            self._found[call[0]].append(mode := _mode(call, names))
            self._trials[mode] = trial
            for name, column in zip(names, outputs.values(), strict=True):
                if column.shapes:
                    self._reached[name] = self.types.lexicon.union([column, self._reached.get(name, column)])

    def _ask(self, predicate: Predicate, bound: tuple[int, ...], inputs: Ids) -> Answers | None:
        answers = self.task.background.engine.answers(predicate, bound, inputs)
        safe = (answers.status == OK).all() and len(answers.owner) <= MOST_ANSWERS * len(inputs)
        return answers if safe else None

    def _is_plain(self, outputs: Column) -> bool:
        """Not what a list constructor makes of the wrong type: `[1|2]`, or lists in lists unlike the data."""
        if (CONS, 2) in outputs.shapes:
            return False
        lists = [values for values in self.types.values.values() if LIST in values.shapes]
        if LIST not in outputs.shapes or not lists or not any(map(_is_nested, outputs.terms)):
            return True
        return any(_is_nested(term) for values in lists for term in values.terms)

    def _output_types(self, call: Call, place: int, outputs: Column) -> list[str]:
        template, _, typing = call
        if declared := template.types[place]:
            if not len(self.types.values.get(declared, ())):
                self.types.values[declared] = outputs
            return [declared]
        found = self.types.of_outputs(outputs)
        if outputs.all_numbers:
            given = [name for name in typing if self.types.values[name].all_numbers]
            if not self._reads_facts(template.predicate):
                found = given[:1] or found or self.types.quantities()
            elif not any(outputs.within(self.types.values[name]) >= 0.9 for name in found):
                ids = [
                    name for name in self.types.identifiers if outputs.within(self.types.values[name]) == 1
                ]
                found = ids or found or [name for name in given if name not in self.types.identifiers][:1]
        return found or [self.types.add(f"{template.name}_{place + 1}", outputs)]


def _patterns(template: Mode) -> list[tuple[int, ...]]:
    """The sets of places to bind, smallest first and leftmost first."""
    fixed = [place for place, marker in enumerate(template.markers) if marker in "+#"]
    loose = [place for place, marker in enumerate(template.markers) if marker == "?"]
    sizes = range(0 if fixed or not loose else 1, len(loose) + 1)
    subsets = list(islice((s for size in sizes for s in combinations(loose, size)), MOST_PATTERNS))
    return list(dict.fromkeys(tuple(sorted((*fixed, *subset))) for subset in (*subsets, loose)))


def _sample(columns: Sequence[Column], count: int) -> Ids:
    """Rows of values, the same in every run. The first and last rows hold the extremes, like 0 and []."""
    rng = np.random.default_rng(0)
    rows = np.empty((count, len(columns)), np.int32)
    for place, column in enumerate(columns):
        rows[:, place] = np.resize(rng.choice(column.ids, min(count, len(column)), replace=False), count)
        rng.shuffle(rows[:, place])
        if column.all_numbers:
            numbers = column.lexicon.numbers[column.ids]
            rows[0, place], rows[-1, place] = column.ids[numbers.argmin()], column.ids[numbers.argmax()]
    unique = list(dict.fromkeys(map(tuple, rows.tolist())))
    return np.array(unique, np.int32).reshape(len(unique), len(columns))


def _is_forward(mode: Mode) -> bool:
    return mode.inputs == tuple(range(len(mode.inputs)))


def _signature(mode: Mode) -> list[tuple[Marker, str | None]]:
    """The types of the inputs, then those of the outputs."""
    return sorted(zip(mode.markers, mode.types, strict=True), key=lambda place: place[0])


def _rows(answers: Answers) -> set[tuple[int, ...]]:
    return set(map(tuple, np.column_stack([answers.owner, answers.outputs]).tolist()))


def _is_nested(term: Term) -> bool:
    return isinstance(term, tuple) and any(isinstance(item, tuple | Struct) for item in term)


def _mode(call: Call, outputs: Sequence[str | None]) -> Mode:
    template, bound, typing = call
    given, made = iter(typing), iter(outputs)
    places = range(len(template.markers))
    markers: list[Marker] = [
        "#" if template.markers[p] == "#" else "+" if p in bound else "-" for p in places
    ]
    types = tuple(next(given if place in bound else made) for place in places)
    return replace(template, markers=tuple(markers), types=types)
