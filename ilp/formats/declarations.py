"""Aleph's declarations, `modeh`, `modeb`, `mode`, `determination` and `set`, as a `Bias`."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.logic.builtins import CONTROL, NEGATIONS
from ilp.logic.goals import conjuncts, is_negation, negation
from ilp.logic.lgg import parts, rebuilt
from ilp.logic.printer import format_term
from ilp.logic.rows import Rows, among, distinct_rows
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.bias import Bias, Marker, Mode
from ilp.task.declarations import ALEPH_LIMITS, SETTINGS, with_setting
from ilp.task.flat_modes import flat_mode
from ilp.task.task import Task

Place = tuple[Marker, str | None]

_HINTS = {"commutative", "symmetric", "positive_only"}


def declarations(background: Background, target: Predicate) -> tuple[Bias, list[str]]:
    """What the background declares for `target`, and notices of the declarations that have no effect."""
    found = _Declared(target)
    if background.has_text:
        for term, file, line in background.engine.ask("ilp_aleph", "declarations").result:
            try:
                found.add(term)
            except InputError as error:
                raise InputError(error.message, *background.engine.place(file, line)) from None
    named = dict.fromkeys([*(p for mode in found.modes for p in sorted(mode.calls)), *found.determined])
    undefined = [
        predicate for predicate in named if predicate != target and not background.defines(predicate)
    ]
    bias = found.bias(undefined, background.predicates())
    if background.has_text and background.engine.call("ilp_aleph", "has_constraints") == "true":
        bias = replace(bias, has_constraints=True)
    return bias, list(found.notices(undefined))


def with_other_classes(task: Task) -> Task:
    """A class in the head, one to an input and with no negatives listed, makes the other classes negative.

    The closed world would instead make every class wrong for each input that has no example.
    """
    head = task.bias.head
    if task.neg is not None or head is None or not (places := head.places("#")) or not head.inputs:
        return task
    positives = task.pos.ids
    classes = distinct_rows(positives[:, places])
    if len(classes) < 2 or len(distinct_rows(np.delete(positives, places, axis=1))) < len(positives):
        return task
    rows = np.repeat(positives, len(classes), axis=0)
    rows[:, places] = np.tile(classes, (len(positives), 1))
    notice = "Each example's other classes were taken as its negatives."
    return task.replace(
        neg=Rows(rows[~among(rows, positives)], task.pos.symbols), notices=(*task.notices, notice)
    )


@dataclass
class _Declared:
    target: Predicate
    heads: list[Mode] = field(default_factory=list)
    modes: list[Mode] = field(default_factory=list)
    determined: list[Predicate] = field(default_factory=list)
    limits: dict[str, Any] = field(default_factory=dict)
    further: Bias = field(default_factory=Bias)
    ignored: list[str] = field(default_factory=list)
    head_patterns: list[Mode] = field(default_factory=list)
    """Body modes that take apart or build the terms that a head mode shows."""
    dependent: int | None = None
    """The place of the class, from 0, where Aleph would grow a tree."""
    own_settings: bool = False

    def add(self, term: Term) -> None:
        match term:
            case Struct("modeh" | "modeb" | "mode" as kind, (recall, template)):
                self._add_mode(kind, recall, template)
            case Struct("determination", (head, body)):
                if _indicator(head) == self.target:
                    self.determined.append(_indicator(body))
            case Struct("set" | "aleph_set", (str(key), value)) if key in ALEPH_LIMITS:
                self.limits[ALEPH_LIMITS[key]] = _setting(key, value)
            case Struct("set", (str(key), value)) if key in SETTINGS:
                self.further, self.own_settings = with_setting(self.further, key, value), True
            case Struct("set" | "aleph_set", ("dependent", int(place))) if 0 < place <= self.target.arity:
                self.dependent = place - 1
            case Struct("set" | "aleph_set", ("tree_type", "classification") | ("classes", tuple())):
                pass  # With `dependent`, these say what rules with a constant in the head do anyway.
            case Struct("set" | "aleph_set", (key, _)):
                self.ignored.append(format_term(key))
            case Struct("lazy_evaluate", (indicator,)):
                self.further = replace(self.further, lazy=self.further.lazy | {_indicator(indicator)})
            case Struct(name) if name in _HINTS:
                self.ignored.append(name)

    def _add_mode(self, kind: str, recall: Term, template: Term) -> None:
        if recall != "*" and not (isinstance(recall, int) and recall > 0):
            raise InputError(f"a mode's recall is * or a positive integer, not {format_term(recall)}")
        goal = Struct(template) if isinstance(template, str) else template
        if not isinstance(goal, Struct):
            raise InputError(f"a mode is a goal such as parent(+person,-person), not {format_term(goal)}")
        count = recall if isinstance(recall, int) else None
        if goal.predicate == self.target:
            mode = self._target_mode(goal, count)
            if kind != "modeb":
                self.heads.append(mode)
            if kind != "modeh":
                self.modes.append(mode)
        elif kind != "modeh":
            self.modes.append(
                _body_mode(negation(*conjuncts(goal.args[0])) if goal.predicate in NEGATIONS else goal, count)
            )

    def _target_mode(self, goal: Struct, recall: int | None) -> Mode:
        """A term among its arguments gets a type of its own, with an equation that opens or builds it."""
        places: list[Place] = []
        for argument in goal.args:
            place = _place(argument)
            if place is None:
                inside = _inner_places(argument)
                marker: Marker = "#" if not inside else "-" if any(m == "-" for m, _ in inside) else "+"
                place = (marker, format_term(argument) if inside else None)
                if inside:
                    whole = Struct(marker, (place[1] or "",))
                    turned = _with_markers(argument, "+" if marker == "-" else "-")
                    self.head_patterns.append(_body_mode(Struct("=", (whole, turned)), 1))
            places.append(place)
        return Mode(goal.name, tuple(m for m, _ in places), tuple(name for _, name in places), recall)

    def bias(self, undefined: list[Predicate], defined: Collection[Predicate]) -> Bias:
        allowed = frozenset(self.determined).difference(undefined) if self.determined else None
        modes = [mode for mode in self.modes if mode.calls.isdisjoint(undefined)]
        if allowed is not None:
            modes = [mode for mode in modes if _is_determined(mode, allowed)]
        modes += self.head_patterns
        with_modes = {predicate for mode in modes for predicate in mode.calls}
        offered = {p for p in (defined if allowed is None else allowed) if p.arity and p not in CONTROL}
        is_complete = (
            bool(self.heads and modes)
            and not self.own_settings
            and offered - {self.target} <= with_modes
            and not any("?" in mode.markers for mode in modes)
        )
        return replace(
            self.further,
            head=self._head(modes),
            modes=tuple(dict.fromkeys(modes)),
            predicates=None if allowed is None else allowed | with_modes,
            strict=is_complete or self.further.strict,
            recursion=(self.target in with_modes or None) if allowed is None else self.target in allowed,
            # A tree has a branch for the failure of each test.
            negation=self.further.negation if self.dependent is None else True,
            limits=replace(self.further.limits, **self.limits),
            constants_by_mode=bool(modes),
        )

    def _head(self, modes: list[Mode]) -> Mode | None:
        """An output that no literal can give is a class, and so a constant."""
        if not self.heads:
            return None
        head = self.heads[0]
        body_types = {
            mode.types[place]
            for mode in modes
            if mode.predicate != self.target
            for place in mode.places("+-?")
        }
        markers = list(head.markers)
        for place in head.outputs:
            is_alone = head.types.count(head.types[place]) == 1 and head.types[place] not in body_types
            if place == self.dependent or (is_alone and modes and not self.own_settings):
                markers[place] = "#"
        return replace(head, markers=tuple(markers))

    def notices(self, undefined: list[Predicate]) -> Iterator[str]:
        if undefined:
            yield f"Declared but not defined, so not used: {listing(undefined, most=12)}."
        if self.ignored:
            yield f"These settings of Aleph's have no effect here: {', '.join(dict.fromkeys(self.ignored))}."
        if len(set(self.heads)) > 1:
            yield f"Only the first head mode of {self.target} is used."


def _is_determined(mode: Mode, allowed: frozenset[Predicate]) -> bool:
    """Aleph enables all its negated modes by a determination of not/1."""
    is_negated = mode.meaning is not None and is_negation(mode.meaning.body[0])
    return mode.calls <= allowed or (is_negated and not allowed.isdisjoint(NEGATIONS))


def _body_mode(template: Struct, recall: int | None) -> Mode:
    places: list[Place] = []

    def numbered(term: Term) -> Term:
        """With a variable in place of each marker, in order."""
        if place := _place(term):
            places.append(place)
            return Var(len(places) - 1)
        if isinstance(term, Var):
            places.append(("?", None))
            return Var(len(places) - 1)
        return rebuilt(term, tuple(map(numbered, parts(term))))

    return flat_mode(Struct(template.name, tuple(map(numbered, template.args))), places, recall)


def _inner_places(term: Term) -> list[Place]:
    if place := _place(term):
        return [place]
    return [place for part in parts(term) for place in _inner_places(part)]


def _with_markers(term: Term, marker: Marker) -> Term:
    """With `marker` in place of each `+` and `-`."""
    if place := _place(term):
        return term if place[0] == "#" else Struct(marker, (place[1] or Var(0),))
    return rebuilt(term, tuple(_with_markers(part, marker) for part in parts(term)))


def _place(argument: Term) -> Place | None:
    match argument:
        case Struct("+" | "-" | "#" | "?" as marker, (str(name),)):
            return marker, name
        case Struct("+" | "-" | "#" | "?" as marker, (name,)):
            return marker, None if isinstance(name, Var) else format_term(name)
        case "+" | "-" | "#" | "?":
            return argument, None
    return None


def _indicator(term: Term) -> Predicate:
    match term:
        case Struct("/", (str(name), int(arity))):
            return Predicate(name, arity)
    raise InputError(f"a determination names predicates as NAME/ARITY, not {format_term(term)}")


def _setting(key: str, value: Term) -> float | None:
    if value == "inf":
        return None
    if key == "minacc":
        if isinstance(value, int | float) and 0 <= value <= 1:
            return float(value)
        raise InputError(f"minacc is a number from 0 to 1, not {format_term(value)}")
    least = 1 if key in ("clauselength", "i") else 0
    if isinstance(value, int) and value >= least:
        return value - 1 if key == "clauselength" else value  # Aleph counts the head.
    raise InputError(f"{key} is a whole number from {least} up, not {format_term(value)}")
