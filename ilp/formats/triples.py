"""Knowledge graphs: head, relation and tail on each line."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from unicodedata import normalize

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import LABELS, fold
from ilp.formats.rdf import BlankNodes, rdf_fields, short_names
from ilp.formats.relations import choose_predicate, legal, renamings
from ilp.formats.sources import GRAPH_PARTS, RDF_SUFFIXES, Sources, suffix
from ilp.formats.tables.cells import factorize
from ilp.formats.text import read_text
from ilp.formats.triple_lines import SAMPLE, end_in_stops, lines_of, rows_of, text_fields
from ilp.formats.triple_order import (
    USUAL,
    Order,
    check_usual_order,
    order_in_header,
    order_in_values,
    reordered,
)
from ilp.logic.rows import Ids, Rows, Symbols
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.bias import Bias
from ilp.task.task import Task

_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}")
_BRACKETED = re.compile(r"(?:<\S*>\s+){2}\S.*")
_UNNAMED_COLUMNS = ["0", "1", "2"]
"""The header that pandas writes for them."""
_FEW_LINES = 4
"""Fewer cannot show that they are triples, so `--target all` is taken at its word."""
_PART = re.compile(r"(?:(.*)[-_. ])?(train|facts|test|valid|dev)")


@dataclass(frozen=True)
class Triples:
    """The triples of each relation, over one numbering."""

    facts: Mapping[Predicate, Rows]
    test: Mapping[Predicate, Rows]
    valid: Mapping[Predicate, Rows]
    symbols: Symbols
    notices: tuple[str, ...]

    def background(self, programs: Sequence[Path]) -> Background:
        return Background({**self.facts}, files=programs, symbols=self.symbols, is_untyped=True)


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    graph = read_graph(sources.files, targets)
    if not targets:
        names = listing(predicate.name for predicate in graph.facts)
        raise InputError(
            f"name the relation to learn with --target, or use `ilp learn --target all`; there are: {names}"
        )
    background = graph.background(sources.programs)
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
                notices=(*graph.notices, *renamings(graph.facts)),
            )
        )
    return tasks


def read_graph(files: Sequence[Path], targets: Collection[str] = ()) -> Triples:
    """The triples of some files. The `targets` are names of relations, and so show which column has those."""
    parts = _held_out(files)
    in_file, notices = _fields(files, {target.removesuffix("/2") for target in targets} - {"all"})
    fields, bounds = list[str](), [0]
    for wanted in ((None,), ("test",), ("valid", "dev")):
        fields += [field for file in files if parts.get(file) in wanted for field in in_file[file]]
        bounds.append(len(fields) // 3)
    relations, names = factorize(fields[1::3])
    del fields[1::3]
    if any(suffix(file) in RDF_SUFFIXES for file in files):
        names = short_names(names)
    codes, entities = factorize(fields)
    symbols = Symbols(int(name) if _INTEGER.fullmatch(name) else name for name in entities)
    pairs = codes.reshape(-1, 2)
    pieces = (slice(*each) for each in pairwise(bounds))
    facts, test, valid = (_by_relation(pairs[piece], relations[piece], names, symbols) for piece in pieces)
    return Triples(facts, test, valid, symbols, (*notices, *_held_out_notice(files, parts)))


def _held_out(files: Sequence[Path]) -> dict[Path, str]:
    """The files that are not learned from, each with its part: test, valid or dev.

    A name such as `blood_test` is a part only beside `blood` or a file that is named for training.
    """
    stems = {file: file.stem.lower() for file in files}
    named = {file: found for file in files if (found := _PART.fullmatch(stems[file]))}
    training = {found[1] for found in named.values() if found[2] in ("train", "facts")}
    parts = {
        file: found[2]
        for file, found in named.items()
        if found[2] in ("test", "valid", "dev")
        if found[1] is None or None in training or found[1] in {*training, *stems.values()}
    }
    return parts if len(parts) < len(files) else {}


def _held_out_notice(files: Sequence[Path], parts: Collection[Path]) -> Iterator[str]:
    if parts and not all(file.stem.lower() in GRAPH_PARTS for file in files):
        yield f"Held out by name, and not learned from: {listing(file.name for file in parts)}."


def _fields(files: Sequence[Path], targets: Collection[str]) -> tuple[dict[Path, list[str]], list[str]]:
    """For each file the head, relation and tail of each triple, and notices of how they were read."""
    texts = {file: normalize("NFC", read_text(file)) for file in files}
    has_stops = end_in_stops(text for file, text in texts.items() if suffix(file) not in RDF_SUFFIXES)
    fields, unordered, blanks = dict[Path, list[str]](), [], BlankNodes()
    for file, text in texts.items():
        if suffix(file) in RDF_SUFFIXES:  # An escape may hide an accent.
            fields[file] = [normalize("NFC", field) for field in rdf_fields(text, file, blanks)]
        else:
            fields[file], has_header = text_fields(text, file, has_stops)
            if not has_header:
                unordered.append(file)
    # A file that shows no order of its own has that of the largest which does.
    unordered.sort(key=lambda file: -len(fields[file]))
    shown = {file: order for file in unordered if (order := order_in_values(fields[file], targets))}
    notices = []
    for file in unordered:
        if not shown:
            check_usual_order(fields[file], file)
        order = shown.get(file) or next(iter(shown.values()), USUAL)
        fields[file] = reordered(fields[file], order)
        if order != USUAL:
            notices.append(f"In {file.name}, the relations are read from column {order.relation + 1}.")
    return fields, notices


def holds_triples(file: Path, targets: Sequence[str]) -> bool:
    """Whether a text file is a graph rather than a table with a header."""
    text = read_text(file)
    lines = lines_of(normalize("NFC", text[:SAMPLE]))
    if lines and _BRACKETED.fullmatch(lines[0]):
        return True
    opening, *rows = list(rows_of(lines, end_in_stops([text]))) or [[]]
    rows = [row for row in rows if row != opening]  # A table may repeat its header.
    first, wanted = list(map(fold, opening)), {fold(target.removesuffix("/2")) for target in targets}
    if order := order_in_header(first):
        place = order.relation - len(first)  # From the end, since an index may have no heading.
        relations = {fold(row[place]) for row in rows if len(row) >= len(first)}
        if wanted & set(first) - relations:
            return False
        is_plain = len(first) == 3 and (suffix(file) == ".txt" or first[order.relation] in relations)
        return is_plain or bool(wanted & {"all", *relations})
    if len(first) != 3:
        return "all" in targets and all(len(row) == 3 for row in rows) and len(lines) > 1  # a bad first line
    fields = [fold(field) for row in rows if len(row) == 3 for field in row]
    is_part = suffix(file) == ".txt" and file.stem.lower() in GRAPH_PARTS
    order = order_in_values(fields, wanted)
    if order and order != USUAL and not is_part and not _is_triple(first, order, fields):
        order = None
    place = (order or USUAL).relation
    relations = {*fields[place::3], *([first[place]] if is_part else [])}
    if (wanted or set(LABELS)) & set(first) - relations:
        return False
    is_named = bool(wanted & relations) or ("all" in wanted and (order is not None or len(rows) < _FEW_LINES))
    is_repeated = first[place] in relations and (place == USUAL.relation or bool(wanted))
    return is_named or is_repeated or suffix(file) == ".txt"


def _is_triple(first: Sequence[str], order: Order, others: Sequence[str]) -> bool:
    """Whether the first line is no header: its head or its tail occurs in the other lines."""
    return list(first) != _UNNAMED_COLUMNS and (first[order.head] in others or first[order.tail] in others)


def _by_relation(pairs: Ids, relations: Ids, names: Sequence[str], symbols: Symbols) -> dict[Predicate, Rows]:
    order = np.argsort(relations, kind="stable")
    groups = np.split(pairs[order], np.cumsum(np.bincount(relations, minlength=len(names)))[:-1])
    return {legal(name, 2): Rows(ids, symbols) for name, ids in zip(names, groups, strict=False) if len(ids)}
