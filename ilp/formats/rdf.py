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


def rdf_fields(text: str, file: Path) -> list[str]:
    """Three for each triple: IRIs without their brackets, and the text of literals."""
    rdf = library("pyoxigraph", "rdf")
    labelled, unlabelled = set(_LABELLED_BLANK.findall(text)), dict[str, str]()

    def name(node: object) -> str:
        if isinstance(node, rdf.NamedNode | rdf.Literal):
            return str(node.value)
        if isinstance(node, rdf.BlankNode) and node.value not in labelled:  # The parser's label is random.
            return unlabelled.setdefault(node.value, f"_:{file.stem}{len(unlabelled) + 1}")
        return str(node)

    syntax = rdf.RdfFormat.TURTLE if suffix(file) == ".ttl" else rdf.RdfFormat.N_TRIPLES
    try:
        triples = rdf.parse(text, syntax, lenient=True)  # Relative IRIs need no base.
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
