"""The calls that a clause may make and their answers, for learners that build literals from examples."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import combinations

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import Rows
from ilp.logic.scheduling import Bound, Goal, scheduled
from ilp.logic.terms import Predicate, Row, Struct, Term, Var, variables
from ilp.relations.sources import Relations
from ilp.task.bias import Language, Mode
from ilp.task.task import Task

Facts = Sequence[Row] | None
"""The instances of a call that hold, in full. None if it throws, loops or leaves a variable."""


def _directions(mode: Mode, keys: Collection[str]) -> Iterator[Mode]:
    """The ways to look a table up: as declared, by the example's name, or else by any one argument."""
    free = [place for place, marker in enumerate(mode.markers) if marker == "?"]
    named = [place for place in free if mode.types[place] in keys]
    for inputs in combinations(named or free, 1 if free and not mode.inputs else 0):
        yield mode.with_inputs((*mode.inputs, *inputs))


class Calls:
    """The shared relations' answers as terms. The target's are the positives."""

    def __init__(self, task: Task, language: Language, extra_modes: Iterable[Mode] = ()) -> None:
        self.task, self.language = task, language
        ways = (way for mode in (*language.modes, *extra_modes) for way in _directions(mode, language.keys))
        self.modes = tuple(dict.fromkeys(ways))
        self._modes_of: dict[Predicate, list[Mode]] = defaultdict(list)
        for mode in sorted(self.modes, key=lambda mode: len(mode.inputs)):
            self._modes_of[mode.predicate].append(mode)
        self._marked = {mode.predicate for mode in self.modes if "#" in mode.markers}
        self._impure = {p for p, info in task.background.predicates().items() if not info.pure}
        self._relations = Relations(task)
        self._answers: dict[tuple[Predicate, tuple[int, ...]], dict[Row, Facts]] = defaultdict(dict)

    def answers(self, predicate: Predicate, places: tuple[int, ...], inputs: Sequence[Row]) -> list[Facts]:
        """The answers with each row of `inputs` at `places`."""
        known = self._answers[predicate, places]
        if predicate == ("=", 2):
            return [[(row[0], row[0])] if row[0] == row[-1] else [] for row in inputs]
        if new := [row for row in dict.fromkeys(inputs) if row not in known]:
            known.update(zip(new, self._fetch(predicate, places, new), strict=True))
        return [known[row] for row in inputs]

    def _fetch(self, predicate: Predicate, places: tuple[int, ...], inputs: list[Row]) -> list[Facts]:
        symbols, relation = self._relations.symbols, self._relations.get(predicate, places)
        groups = relation.groups(
            np.array([[symbols.intern(term) for term in row] for row in inputs], np.int32)
        )
        owners, outputs = relation.join(groups)
        given_then_found = [*places, *(n for n in range(predicate.arity) if n not in places)]
        order = [given_then_found.index(place) for place in range(predicate.arity)]
        facts: list[list[Row]] = [[] for _ in inputs]
        for owner, found in zip(owners.tolist(), Rows(outputs, symbols), strict=True):
            values = inputs[owner] + found
            facts[owner].append(tuple([values[index] for index in order]))
        return [None if doubt else rows for rows, doubt in zip(facts, relation.doubtful[groups], strict=True)]

    def allows(self, mode: Mode, place: int, constant: Term) -> bool:
        """Whether a literal may name this constant here."""
        if "#" in mode.markers or mode.predicate in self._marked:
            return mode.markers[place] == "#"
        allowed = self.language.constants.get(mode.types[place] or "", ())
        return allowed is None or constant in allowed

    def outgrows(self, mode: Mode, fact: Row, example: Row) -> bool:
        """Whether a rule has built a list or a name longer than the example's own, as it can without end."""
        if self._relations.is_table(mode.predicate):
            return False
        for term in fact:
            if isinstance(term, tuple | str) and term not in example:
                lengths = [
                    len(own) for own in example if isinstance(own, tuple | str) and type(own) is type(term)
                ]
                if lengths and len(term) > max(lengths):
                    given = (fact[place] for place in mode.inputs)
                    if isinstance(term, tuple) or any(
                        isinstance(part, str) and part in term for part in given
                    ):
                        return True
        return False

    def lookup(self, literal: Struct, bound: Collection[Var]) -> tuple[int, ...] | None:
        """The places to look `literal` up by when `bound` are bound. None if no mode lets it run."""
        ready = tuple(n for n, arg in enumerate(literal.args) if all(v in bound for v in variables(arg)))
        for mode in self._modes_of[literal.predicate]:
            needed = tuple(place for place, marker in enumerate(mode.markers) if marker != "-")
            if set(needed).issubset(ready):
                # A pure predicate's answers can be filtered afterwards, so many literals share one call.
                return ready if literal.predicate in self._impure else needed
        return None

    def in_running_order(self, body: Iterable[Struct], inputs: Iterable[Var]) -> tuple[Struct, ...]:
        """The literals that can run from `inputs`, each as early in the given order as it can."""

        def rank(goal: Goal, bound: Bound, _: int) -> int | None:
            return None if self.lookup(goal.literal, bound) is None else 0

        return scheduled(Clause(Struct(self.task.target.name), tuple(body)), inputs, rank).body


def group(rows: Iterable[Row], places: Sequence[int]) -> dict[Row, list[Row]]:
    groups: dict[Row, list[Row]] = {}
    for row in rows:
        groups.setdefault(tuple([row[place] for place in places]), []).append(row)
    return groups
