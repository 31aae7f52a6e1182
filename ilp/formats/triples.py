"""Knowledge graphs: head, relation and tail on each line."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import LABELS, fold
from ilp.formats.rdf import rdf_fields, short_names
from ilp.formats.relations import choose_predicate, legal, renamings
from ilp.formats.sources import GRAPH_PARTS, RDF_SUFFIXES, Sources, suffix
from ilp.formats.tables.cells import factorize
from ilp.formats.text import read_text
from ilp.logic.rows import Ids, Rows, Symbols
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.bias import Bias
from ilp.task.task import Task

_HEADER = re.compile(
    r"(head|subject|source|h|s) (relation|predicate|label|type|r|p) (tail|object|target|t|o)"
)
_INTEGERS = re.compile(r"(?:(?:0|[1-9][0-9]{0,17})\n)*+")
_REGULAR = re.compile(r'(?!")(?:\S++\t\S++\t\S++\n?)*+')
_QUOTED = re.compile(r'".*"[\t ]+".*"[\t ]+.*')
_BRACKETED = re.compile(r"(?:<\S*>\s+){2}\S.*")
_SAMPLE = 1 << 16
_HELD_OUT = re.compile(r"(?:.*[-_.])?(test|valid|dev)")


@dataclass(frozen=True)
class Triples:
    """The triples of each relation, over one numbering."""

    facts: Mapping[Predicate, Rows]
    test: Mapping[Predicate, Rows]
    valid: Mapping[Predicate, Rows]
    symbols: Symbols


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    graph = read_graph(sources.files)
    if not targets:
        names = listing(predicate.name for predicate in graph.facts)
        raise InputError(
            f"name the relation to learn with --target, or use `ilp learn --target all`; there are: {names}"
        )
    background = Background({**graph.facts}, files=sources.programs, symbols=graph.symbols)
    known = background.predicates() if sources.programs else graph.facts
    nothing = Rows(np.empty((0, 2), np.int32), graph.symbols)
    tasks = []
    for wanted in targets:
        target = choose_predicate(wanted, known, None)
        test = (graph.test[target], nothing) if target in graph.test else None
        tasks.append(
            Task(
                target,
                background,
                graph.facts.get(target),
                bias=Bias(numeric=frozenset()),
                test=test,
                notices=renamings(graph.facts),
            )
        )
    return tasks


def read_graph(files: Sequence[Path]) -> Triples:
    """Beside other files, those named test, valid or dev are held out."""
    parts = {file: found[1] if (found := _HELD_OUT.fullmatch(file.stem.lower())) else "" for file in files}
    if all(parts.values()):
        parts = dict.fromkeys(files, "")
    fields, bounds = list[str](), [0]
    has_stops = all(_ends_in_stops(read_text(file)) for file in files)
    for wanted in (("",), ("test",), ("valid", "dev")):
        fields += [field for file in files if parts[file] in wanted for field in _fields(file, has_stops)]
        bounds.append(len(fields) // 3)
    relations, names = factorize(fields[1::3])
    del fields[1::3]
    if any(suffix(file) in RDF_SUFFIXES for file in files):
        names = short_names(names)
    codes, entities = factorize(fields)
    # Entities are names. They become integers only if all can, without losing a leading zero.
    symbols = Symbols(map(int, entities) if _INTEGERS.fullmatch("\n".join(entities) + "\n") else entities)
    pairs = codes.reshape(-1, 2)
    pieces = (slice(*each) for each in pairwise(bounds))
    facts, test, valid = (_by_relation(pairs[piece], relations[piece], names, symbols) for piece in pieces)
    return Triples(facts, test, valid, symbols)


def holds_triples(file: Path, targets: Sequence[str]) -> bool:
    """Whether a text file is a graph rather than a table with a header."""
    text = read_text(file)
    lines = _lines(text[:_SAMPLE])
    if lines and _BRACKETED.fullmatch(lines[0]):
        return True
    rows = _split(_without_stops(lines) if _ends_in_stops(text) else lines)
    if len(first := list(map(fold, next(rows, [])))) != 3:
        return "all" in targets and all(len(row) == 3 for row in rows) and len(lines) > 1  # a bad first line
    relations = set(map(fold, {row[1] for row in rows if len(row) == 3}))
    wanted = {fold(target.removesuffix("/2")) for target in targets}
    if suffix(file) == ".txt" and file.stem.lower() in GRAPH_PARTS:
        relations.add(first[1])
    if not wanted and not _HEADER.fullmatch(" ".join(first)):
        wanted = set(LABELS) & set(first) - relations
    if wanted & set(first) - relations:
        return False
    return bool(wanted & relations) or first[1] in relations or suffix(file) == ".txt"


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("# ")]


def _ends_in_stops(text: str) -> bool:
    """Whether every line of a sample does, so that they are no part of the names."""
    sample = text if len(text) <= _SAMPLE else text[:_SAMPLE].rpartition("\n")[0]
    return all(line.endswith(".") or _HEADER.fullmatch(fold(line)) for line in _lines(sample))


def _without_stops(lines: Sequence[str]) -> list[str]:
    return [line[:-1].rstrip("\t ,;") if line.endswith(".") else line for line in lines]


def _split(lines: Sequence[str]) -> Iterator[list[str]]:
    """On the separator that the first line uses."""
    first = lines[0] if lines else ""
    outside_quotes = re.sub(r'"[^"]*"', "", first) if _QUOTED.fullmatch(first) else first
    delimiter = next((mark for mark in "\t,;" if outside_quotes.count(mark) >= 2), None)
    if delimiter in (None, "\t") and not _QUOTED.fullmatch(first):
        return (line.split(delimiter) for line in lines)
    return (
        next(csv.reader([line[:_SAMPLE]], delimiter=delimiter or " ", skipinitialspace=True))
        for line in lines
    )


def _fields(file: Path, has_stops: bool) -> list[str]:
    """Three for each triple."""
    text = normalize("NFC", read_text(file))
    if suffix(file) in RDF_SUFFIXES:
        return [normalize("NFC", field) for field in rdf_fields(text, file)]  # An escape may hide an accent.
    is_regular = not has_stops and _REGULAR.fullmatch(text)
    fields = text.split() if is_regular else _fields_by_line(text, file, has_stops)
    return fields[3:] if _HEADER.fullmatch(" ".join(fields[:3]).lower()) else fields


def _fields_by_line(text: str, file: Path, has_stops: bool) -> list[str]:
    lines, fields = _lines(text), list[str]()
    for line, row in zip(lines, _split(_without_stops(lines) if has_stops else lines), strict=True):
        if len(row) != 3 or "" in row:
            number = list(map(str.strip, text.split("\n"))).index(line) + 1
            raise InputError(f"expected a head, a relation and a tail{_advice(line, row)}", file, number)
        fields += row
    return list(map(str.strip, fields))


def _advice(line: str, row: Sequence[str]) -> str:
    if len(row) <= 3:
        return ""
    if line.startswith("<") and line.endswith("."):
        return "; if this is N-Triples, end the file's name in .nt"
    return f", not {len(row)} fields; leave out any column of ids, weights or sources"


def _by_relation(pairs: Ids, relations: Ids, names: Sequence[str], symbols: Symbols) -> dict[Predicate, Rows]:
    order = np.argsort(relations, kind="stable")
    groups = np.split(pairs[order], np.cumsum(np.bincount(relations, minlength=len(names)))[:-1])
    return {legal(name, 2): Rows(ids, symbols) for name, ids in zip(names, groups, strict=False) if len(ids)}
