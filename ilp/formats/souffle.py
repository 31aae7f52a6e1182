"""Soufflé's folders: a relation to a file, with tabs between its fields.

`NAME.facts` is background, and `NAME.expected` has all the tuples of a target.
"""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import normalize

from ilp.errors import InputError
from ilp.formats.relations import choose_predicate, legal, renamings
from ilp.formats.souffle_types import Types, declared_types, unqualified
from ilp.formats.sources import Sources, suffix
from ilp.formats.tables.cells import name_term
from ilp.formats.text import MAX_ARITY, read_text
from ilp.logic.terms import Predicate, Real, Row, Term
from ilp.phrases import quantity
from ilp.task.background import Background
from ilp.task.task import Task

_NUMBERS = {
    "number": re.compile(r"[-+]?[0-9]{1,19}"),
    "unsigned": re.compile(r"\+?[0-9]{1,20}"),
    "float": re.compile(r"[-+]?(?:[0-9]{1,200}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"),
}


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    """One target may call another, as in a Datalog program."""
    relations: dict[Predicate, list[Row]] = {}
    expected, notices, declared = [], [], declared_types(_programs(sources.files))
    for file in (file for file in sources.files if suffix(file) != ".dl"):
        types = declared.get(file.stem) or declared.get(unqualified(file.stem))
        if not (rows := _rows(file, types)):
            if types and suffix(file) == ".facts":  # Rules may call it all the same.
                relations.setdefault(legal(file.stem, len(types)), [])
            notices.append(f"{file.name} is empty, so no rule uses it.")
            continue
        predicate = legal(file.stem, len(rows[0]))
        relations.setdefault(predicate, []).extend(rows)
        expected += [predicate] if suffix(file) == ".expected" else []
    chosen = [choose_predicate(each, relations, sources.files[0].parent) for each in targets] or expected
    if not chosen:
        message = "no .expected file has a tuple: add one, or name a relation with --target"
        raise InputError(message, sources.files[0].parent)
    kept = {each: rows for each, rows in relations.items() if each in chosen or each not in expected}
    background = Background(kept, files=sources.programs, is_untyped=not declared)
    notices += renamings(kept)
    return [Task(target, background, notices=notices).closed() for target in chosen]


def _programs(files: Sequence[Path]) -> list[Path]:
    """The `.dl` files that were named, or else those beside the data, or above its training or test part."""
    if named := [file for file in files if suffix(file) == ".dl"]:
        return named
    folders = {file.parent for file in files}
    folders |= {folder.parent for folder in folders if folder.name in ("train", "test")}
    return sorted(file for folder in folders for file in folder.glob("*.[dD][lL]"))


def _rows(file: Path, types: Types | None) -> list[Row]:
    rows: list[Row] = []
    for number, line in enumerate(normalize("NFC", read_text(file)).split("\n"), 1):
        if not line.strip():
            continue
        fields = [field.strip() for field in line.split("\t")]
        if len(fields) > MAX_ARITY:
            raise InputError(f"has more than the limit of {MAX_ARITY:,} fields", file, number)
        found = f"has {quantity(len(fields), 'field')} between tabs"
        if rows and len(fields) != len(rows[0]):
            raise InputError(f"{found}, but the first line has {len(rows[0])}", file, number)
        if types and len(fields) != len(types):
            raise InputError(f"{found}, but its .decl has {len(types)}", file, number)
        try:
            rows.append(tuple(map(_term, fields, types) if types else map(name_term, fields)))
        except InputError as error:
            raise InputError(error.message, file, number) from None
    return rows


def _term(field: str, kind: str | None) -> Term:
    if kind is None:
        return name_term(field)
    if kind == "symbol":
        return field
    if not _NUMBERS[kind].fullmatch(field):
        raise InputError(f"{field!r} stands in a column that is declared as {kind}")
    return Real(field) if kind == "float" else int(field)
