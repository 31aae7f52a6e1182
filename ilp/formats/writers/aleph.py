"""Aleph's `.b`, `.f` and `.n`."""

from collections.abc import Iterator
from dataclasses import replace

from ilp.formats.writers.export import Export
from ilp.logic.goals import is_negation, negation
from ilp.logic.printer import format_predicate
from ilp.logic.terms import Predicate, Struct, Var
from ilp.task.bias import Language, Marker, Mode
from ilp.task.declarations import ALEPH_LIMITS, aleph_limits, format_mode
from ilp.task.flat_modes import flat_mode


def write(export: Export) -> dict[str, str]:
    export.lacks("Aleph", limits=ALEPH_LIMITS.values())
    directives = "".join(f":- {directive}.\n" for directive in _directives(export.language))
    return {
        ".b": f"{directives}\n{export.background()}",
        ".f": export.facts(export.task.pos),
        ".n": export.facts(export.negatives()),
    }


def _directives(language: Language) -> Iterator[str]:
    yield from (f"set({key}, {value})" for key, value in aleph_limits(language.limits))
    head = language.head
    modes = [directed for mode in language.modes for directed in _directed(mode, language)]
    if language.negation:
        modes += dict.fromkeys(
            _negated(mode) for mode in modes if mode.predicate not in language.partial and not mode.meaning
        )
        modes += [Mode("\\=", ("+", "+"), (name, name), 1) for name in _joined_types(language)]
    modes += [Mode("=", ("+", "#"), (name, name), 1) for name in language.constants]
    if language.recursion:
        modes.append(
            replace(head, markers=tuple("-" if marker == "#" else marker for marker in head.markers))
        )
    yield format_mode("modeh", head)
    yield from (format_mode("modeb", mode) for mode in modes)
    callees = [predicate for mode in modes for predicate in sorted(mode.calls)]
    if any(mode.meaning and is_negation(mode.meaning.body[0]) for mode in modes):
        callees.append(Predicate("\\+", 1))
    for predicate in dict.fromkeys(callees):
        yield f"determination({format_predicate(head.predicate)}, {format_predicate(predicate)})"


def _negated(mode: Mode) -> Mode:
    """Aleph negates only what a mode does, and only with every variable bound."""
    places: list[tuple[Marker, str | None]] = [
        ("#" if marker == "#" else "+", name) for marker, name in zip(mode.markers, mode.types, strict=True)
    ]
    return flat_mode(negation(Struct(mode.name, tuple(map(Var, range(len(places)))))), places, 1)


def _joined_types(language: Language) -> list[str | None]:
    """Those of which a clause may have two variables."""
    types = (name for mode in (language.head, *language.modes) for name in mode.types)
    return [name for name in dict.fromkeys(types) if name not in language.keys]


def _directed(mode: Mode, language: Language) -> list[Mode]:
    """Aleph has no `?`: each such place in turn is the input, unless another must be."""

    def given(inputs: list[int]) -> Mode:
        markers: list[Marker] = [
            m if m != "?" else "+" if p in inputs else "-" for p, m in enumerate(mode.markers)
        ]
        return replace(mode, markers=tuple(markers))

    free = [place for place, marker in enumerate(mode.markers) if marker == "?"]
    keys = [place for place in free if mode.types[place] in language.keys]
    return [given(keys)] if keys or mode.inputs or not free else [given([place]) for place in free]
