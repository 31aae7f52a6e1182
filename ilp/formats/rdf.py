"""N-Triples and Turtle as plain triples."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.sources import suffix
from ilp.formats.text import library

_LABELLED_BLANK = re.compile(r"_:([\w.-]*[\w-])")
_PLACE = re.compile(r"^Parser error (?:at|between) .*?\d: ")
_BASE = "relative://base/folder/"
"""Relative IRIs are resolved against this, which is then taken off again."""


class BlankNodes:
    """Names for the blank nodes of several files. A label holds only within its own file."""

    def __init__(self) -> None:
        self._names: dict[tuple[Path, str], str] = {}
        self._uses: Counter[str] = Counter()

    def name(self, file: Path, label: str, wanted: str) -> str:
        """The name of that file's node: `wanted`, with a number if another node has that name."""
        if (file, label) not in self._names:
            self._uses[wanted] += 1
            self._names[file, label] = wanted if self._uses[wanted] == 1 else f"{wanted}~{self._uses[wanted]}"
        return self._names[file, label]


def rdf_fields(text: str, file: Path, blanks: BlankNodes) -> list[str]:
    """Three for each triple: IRIs without their brackets, and the text of literals."""
    rdf = library("pyoxigraph", "rdf")
    labelled, unlabelled = set(_LABELLED_BLANK.findall(text)), dict[str, str]()

    def name(node: object) -> str:
        if isinstance(node, rdf.NamedNode):
            return str(node.value).removeprefix(_BASE)
        if isinstance(node, rdf.Literal):
            return str(node.value)
        if not isinstance(node, rdf.BlankNode):
            return str(node)
        label = node.value
        if label not in labelled:  # The parser's label is random.
            label = unlabelled.setdefault(label, f"{file.stem}{len(unlabelled) + 1}")
        return blanks.name(file, node.value, f"_:{label}")

    syntax = rdf.RdfFormat.TURTLE if suffix(file) == ".ttl" else rdf.RdfFormat.N_TRIPLES
    try:
        triples = rdf.parse(text, syntax, base_iri=_BASE, lenient=True)
        return [name(node) for each in triples for node in (each.subject, each.predicate, each.object)]
    except SyntaxError as error:
        raise InputError(
            f"this is not {syntax.name}: {_PLACE.sub('', error.msg)}", file, error.lineno
        ) from None


def local_name(iri: str) -> str:
    """What follows the namespace."""
    return re.split(r"[#/:]", iri)[-1] or iri


def short_names(iris: Sequence[str]) -> list[str]:
    """Their local names, but for those that several share."""
    uses = Counter(map(local_name, iris))
    return [local_name(iri) if uses[local_name(iri)] == 1 else iri for iri in iris]
