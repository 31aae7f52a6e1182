"""Aleph's `.b`, `.f` and `.n`."""

from collections.abc import Iterator
from dataclasses import replace

from ilp.formats.writers.export import Export
from ilp.logic.printer import format_predicate, format_term
from ilp.logic.terms import Struct
from ilp.task.bias import Language, Marker, Mode
from ilp.task.declarations import ALEPH_LIMITS, aleph_limits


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
    modes += [Mode("=", ("+", "#"), (name, name), 1) for name in language.constants]
    if language.recursion:
        modes.append(
            replace(head, markers=tuple("-" if marker == "#" else marker for marker in head.markers))
        )
    yield _mode("modeh", head)
    yield from (_mode("modeb", mode) for mode in modes)
    for predicate in dict.fromkeys(mode.predicate for mode in modes):
        yield f"determination({format_predicate(head.predicate)}, {format_predicate(predicate)})"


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


def _mode(declaration: str, mode: Mode) -> str:
    places = (
        f"{marker}({format_term(str(name))})" for marker, name in zip(mode.markers, mode.types, strict=True)
    )
    return f"{declaration}({mode.recall or '*'}, {format_term(Struct(mode.name))}({', '.join(places)}))"
