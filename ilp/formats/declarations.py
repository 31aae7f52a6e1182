"""Aleph's declarations, `modeh`, `modeb`, `mode`, `determination` and `set`, as a `Bias`."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any

from ilp.errors import InputError
from ilp.logic.printer import format_term
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.bias import Bias, Marker, Mode
from ilp.task.declarations import ALEPH_LIMITS, SETTINGS, with_setting

_HINTS = {"commutative", "symmetric", "lazy_evaluate", "positive_only"}


def declarations(background: Background, target: Predicate) -> tuple[Bias, list[str]]:
    """What the background declares for `target`, and notices of the declarations that have no effect."""
    found = _Declared(target)
    for term, file, line in (
        background.engine.ask("ilp_aleph", "declarations").result if background.has_text else ()
    ):
        try:
            found.add(term)
        except InputError as error:
            raise InputError(error.message, *background.engine.place(file, line)) from None
    named = dict.fromkeys([*(mode.predicate for mode in found.modes), *found.determined])
    undefined = [
        predicate for predicate in named if predicate != target and not background.defines(predicate)
    ]
    return found.bias(undefined), list(found.notices(undefined))


@dataclass
class _Declared:
    target: Predicate
    heads: list[Mode] = field(default_factory=list)
    modes: list[Mode] = field(default_factory=list)
    determined: list[Predicate] = field(default_factory=list)
    limits: dict[str, Any] = field(default_factory=dict)
    further: Bias = field(default_factory=Bias)
    ignored: list[str] = field(default_factory=list)
    structured: list[Predicate] = field(default_factory=list)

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
                self.further = with_setting(self.further, key, value)
            case Struct("set" | "aleph_set", (key, _)):
                self.ignored.append(format_term(key))
            case Struct(name) if name in _HINTS:
                self.ignored.append(name)

    def _add_mode(self, kind: str, recall: Term, template: Term) -> None:
        if recall != "*" and not (isinstance(recall, int) and recall > 0):
            raise InputError(f"a mode's recall is * or a positive integer, not {format_term(recall)}")
        if isinstance(template, Struct) and template.predicate in (("not", 1), ("\\+", 1)):
            template = template.args[0]  # Any literal may be negated.
        goal = Struct(template) if isinstance(template, str) else template
        if not isinstance(goal, Struct):
            raise InputError(f"a mode is a goal such as parent(+person,-person), not {format_term(goal)}")
        places = [_place(argument) for argument in goal.args]
        if None in places:
            self.structured.append(goal.predicate)
        known = [
            place or (_loosest(argument), None) for place, argument in zip(places, goal.args, strict=True)
        ]
        markers, types = tuple(marker for marker, _ in known), tuple(name for _, name in known)
        mode = Mode(goal.name, markers, types, recall if isinstance(recall, int) else None)
        if kind != "modeb" and mode.predicate == self.target:
            self.heads.append(mode)
        if kind == "modeb" or (kind == "mode" and mode.predicate != self.target):
            self.modes.append(mode)

    def bias(self, undefined: list[Predicate]) -> Bias:
        allowed = frozenset(self.determined).difference(undefined) if self.determined else None
        modes = [mode for mode in self.modes if mode.predicate not in undefined]
        modes = [mode for mode in modes if allowed is None or mode.predicate in allowed]
        has_mode = any(mode.predicate == self.target for mode in modes)
        return replace(
            self.further,
            head=self.heads[0] if self.heads else None,
            modes=tuple(dict.fromkeys(modes)),
            predicates=allowed,
            recursion=(has_mode or None) if allowed is None else self.target in allowed,
            limits=replace(self.further.limits, **self.limits),
            constants_by_mode=bool(modes),
        )

    def notices(self, undefined: list[Predicate]) -> Iterator[str]:
        if undefined:
            yield f"Declared but not defined, so not used: {listing(undefined, most=12)}."
        if self.ignored:
            yield f"These settings of Aleph's have no effect here: {', '.join(dict.fromkeys(self.ignored))}."
        if self.structured:
            names = listing(dict.fromkeys(self.structured), most=12)
            yield f"Terms inside the modes of {names} are read as whole arguments, whose types are inferred."
        if len(set(self.heads)) > 1:
            yield f"Only the first head mode of {self.target} is used."


def _place(argument: Term) -> tuple[Marker, str | None] | None:
    match argument:
        case Struct("+" | "-" | "#" | "?" as marker, (str(name),)):
            return marker, name
        case Struct("+" | "-" | "#" | "?" as marker, (name,)):
            return marker, None if isinstance(name, Var) else format_term(name)
        case "+" | "-" | "#" | "?":
            return argument, None
    return None


def _loosest(argument: Term) -> Marker:
    """The marker for a constant, or for a term with markers inside it."""
    if place := _place(argument):
        return place[0]
    if isinstance(argument, Var):
        return "?"
    parts = argument.args if isinstance(argument, Struct) else argument if isinstance(argument, tuple) else ()
    inside = set(map(_loosest, parts))
    return "#" if inside <= {"#"} else "+" if inside <= {"+", "#"} else "-"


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
