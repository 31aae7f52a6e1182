"""A task read as a function, and clause bodies run forward from its inputs.

No negatives are needed (output completeness): any other output for a training input is wrong.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import OK
from ilp.errors import InputError
from ilp.language.ground_calls import Calls, group
from ilp.logic.clauses import Clause, folded
from ilp.logic.goals import CUT
from ilp.logic.rows import Mask, Rows
from ilp.logic.terms import Row, Struct, Term, Var
from ilp.task.bias import Language, Mode
from ilp.task.inference import infer_language
from ilp.task.inference.declared import undeclared
from ilp.task.task import Task

Body = tuple[Struct, ...]
MAX_BINDINGS = 100
"""For each training input, on average."""


@dataclass(frozen=True)
class Trial:
    """What a body does on the training inputs, with the outputs unbound."""

    body: Body
    variables: tuple[Var, ...]
    bindings: list[tuple[int, Row]]
    """An input's number, and values for `variables`."""
    unbound: int
    """How many outputs have no value yet."""
    hits: NDArray[np.intp]
    """The inputs for which some binding agrees with the right answer."""
    misses: NDArray[np.intp]
    """The inputs for which some binding is a wrong or unfinished answer."""

    @cached_property
    def fan_out(self) -> float:
        """Bindings for each input that has any."""
        return len(self.bindings) / len(np.union1d(self.hits, self.misses)) if self.bindings else 1


class Function:
    """The head is `target(Var(0), Var(1), ...)`. Bodies hold variables and ground terms only."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.outputs = _output_places(task)
        self.inputs = tuple(place for place in range(task.target.arity) if place not in self.outputs)
        self.head = Struct(task.target.name, tuple(map(Var, range(task.target.arity))))
        self.language = _language(task, self.inputs)
        types = {name for mode in (self.language.head, *self.language.modes) for name in mode.types}
        equalities = [Mode("=", ("?", "?"), (name, name)) for name in sorted(types, key=str)]
        self.calls = Calls(task, self.language, equalities)
        right, wrong = group(task.pos, self.inputs), group(task.neg or (), self.inputs)
        self.cases = list({**right, **wrong})
        self.examples = [right.get(case, []) for case in self.cases]
        """For each input, its positives. With none, any answer but a negative is right, and so is none."""
        self._rows = [right.get(case) or wrong[case] for case in self.cases]
        self._listed: dict[tuple[int, ...], list[set[Row]]] = {}
        start = self._trial((), tuple(map(Var, self.inputs)), list(enumerate(self.cases)))
        self._trials: dict[Body, Trial | None] = {(): start}
        self.start = start

    def run(self, body: Body) -> Trial | None:
        """None if a literal has no mode to run in, throws, loops or has too many answers."""
        if body not in self._trials:
            before = self.run(body[:-1])
            self._trials[body] = before and self._extend(before, body[-1])
        return self._trials[body]

    def _extend(self, trial: Trial, literal: Struct) -> Trial | None:
        places = self.calls.lookup(literal, trial.variables)
        if places is None:
            return None
        new = [
            arg for arg in dict.fromkeys(literal.args) if isinstance(arg, Var) and arg not in trial.variables
        ]
        constants = tuple(arg for arg in literal.args if not isinstance(arg, Var))
        # Each argument's value is found in the constants, then a binding, then the answer itself.
        slots: tuple[Term, ...] = (*constants, *trial.variables, *literal.args)
        slot_of = [slots.index(arg) for arg in literal.args]
        free = [place for place in range(len(literal.args)) if place not in places]
        given, wanted = (_picker([slot_of[place] for place in some]) for some in (places, free))
        found, fresh = _picker(free), _picker([literal.args.index(variable) for variable in new])
        rows = [constants + values for _, values in trial.bindings]
        inputs = list(map(given, rows))
        answers = self.calls.answers(literal.predicate, places, inputs)
        bindings: list[tuple[int, Row]] = []
        for (case, values), row, facts in zip(trial.bindings, rows, answers, strict=True):
            if facts is None or len(bindings) > MAX_BINDINGS * len(self.cases):
                return None
            for fact in facts:
                if found(fact) == wanted(row + fact):
                    bindings.append((case, values + fresh(fact)))
        return self._trial((*trial.body, literal), (*trial.variables, *new), bindings)

    def _trial(self, body: Body, variables: tuple[Var, ...], bindings: list[tuple[int, Row]]) -> Trial:
        places = tuple(place for place in self.outputs if Var(place) in variables)
        answer = _picker([variables.index(Var(place)) for place in places])
        judged = [(case, self._is_right(case, places, answer(values))) for case, values in bindings]
        unbound = len(self.outputs) - len(places)
        hits = {case for case, right in judged if right}
        misses = {case for case, right in judged if unbound or not right}
        return Trial(
            body, variables, bindings, unbound, np.fromiter(hits, np.intp), np.fromiter(misses, np.intp)
        )

    def _is_right(self, case: int, places: tuple[int, ...], answer: Row) -> bool:
        if places not in self._listed:
            self._listed[places] = [set(map(_picker(places), rows)) for rows in self._rows]
        return (answer in self._listed[places][case]) == bool(self.examples[case])

    def clause(self, body: Body) -> Clause:
        """The clause of the list. It binds its outputs after the cut, so that a caller who gives a wrong
        output for an exception does not fall through to the general rule."""
        clause = folded(Clause(self.head, body))
        args = tuple(Var(-1 - n) if n in self.outputs else arg for n, arg in enumerate(clause.head.args))
        after = [Struct("=", (args[place], clause.head.args[place])) for place in self.outputs]
        return Clause(Struct(self.head.name, args), (*clause.body, CUT, *after)).canonical()

    def wrong_after(self, clauses: tuple[Clause, ...], wrong: Mask) -> Mask:
        """The inputs whose first answer in Prolog is wrong, once `clauses` are put before the others."""
        background = self.task.background
        inputs = Rows.of(self.cases, len(self.inputs), background.symbols).ids
        found = background.engine.first_answers(clauses, self.task.target, self.inputs, inputs)
        wrong = np.where(found.status == OK, wrong, True)
        for case, values in zip(found.owner.tolist(), Rows(found.outputs, background.symbols), strict=True):
            wrong[case] = not self._is_right(case, self.outputs, values)
        return wrong


def _picker(places: Sequence[int]) -> Callable[[Row], Row]:
    if len(places) > 1:
        return itemgetter(*places)
    return itemgetter(slice(places[0], places[0] + 1) if places else slice(0))


def _output_places(task: Task) -> tuple[int, ...]:
    markers = task.bias.head.markers if task.bias.head else ("?",) * task.target.arity
    places = [n for n, marker in enumerate(markers) if marker in "-#"]
    places = places or [n for n, marker in enumerate(markers) if marker == "?"][-1:]
    if not 0 < len(places) < len(markers):
        raise InputError(
            f"a decision list computes outputs from inputs, and {task.target} has no "
            f"{'input' if places else 'output'}: mark them + and - in modeh/2, or use --learner foil"
        )
    return tuple(places)


def _language(task: Task, inputs: tuple[int, ...]) -> Language:
    """The task's language, where any term in the data may be a constant unless the input says which."""
    head = (task.bias.head or undeclared(task.target)).with_inputs(inputs)

    def infer(head: Mode) -> Language:
        return infer_language(task.replace(bias=replace(task.bias, head=head, recursion=False)))

    language = infer(head)
    if len(words := _plain_words(task, head, language)) > 1:
        language = infer(
            replace(head, types=tuple("word" if n in words else t for n, t in enumerate(head.types)))
        )
    if task.bias.constants is not None or task.bias.strict:
        return language
    types = {name for mode in (language.head, *language.modes) for name in mode.types if name}
    return replace(language, constants=dict.fromkeys(types - language.keys))


def _plain_words(task: Task, head: Mode, language: Language) -> list[int]:
    """The untyped places of atoms that no table lists. They are one type, though they share no value."""
    tables = task.tables()
    listed = {name for mode in language.modes if mode.predicate in tables for name in mode.types}
    return [
        place
        for place, name in enumerate(language.head.types)
        if head.types[place] is None and name not in listed and isinstance(task.pos[0][place], str)
    ]
