"""The syntax of FOIL6's `.d` files: types, relations and tests.

A section is known by its first line, not by the blank lines around it. Tuples are read in bulk, a stretch of
lines at a time; only a stretch with comments, escapes or a fault is read line by line.
"""

from __future__ import annotations

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NoReturn

import numpy as np

from ilp.errors import InputError
from ilp.formats.lookup import ABSENT, NameTable, Places, Tokens
from ilp.formats.relations import legal
from ilp.formats.tables.cells import float_term, name_term
from ilp.formats.text import MAX_ARITY
from ilp.logic.rows import Ids, Symbols
from ilp.logic.terms import Predicate, Term

UNKNOWN, OUTSIDE = "?", "^"
OUTSIDE_ID = -1

_NAME = r"(?:[^,():.|\\\n]++|\\.|\.(?=[0-9]))++"
_GAP = re.compile(r"(?:\s++|\|[^\n]*+)*+")
_OPENING = re.compile(rf"({_NAME})(?:(:)|\(([^)\n]*)\)([^|\n]*)|(?=[|\n]))")
_VALUES = re.compile(r"(?:[^.|\\]++|\\.|\.(?=[0-9])|\|[^\n]*+)*+")
_BLOCK_END = re.compile(r"\n[^\S\n]*+(?:(;)|\.(?![0-9]))[^\n]*+")
_TOKEN = re.compile(rf"\|[^\n]*|({_NAME})")
_SIGNED = re.compile(r"((?:[^|\\]|\\.)*):\s*([^\s|]).*")
_NUMBER = re.compile(r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?")
_STRETCH = 1 << 18


@dataclass
class Type:
    name: str
    prefix: str
    """`*` for ordered, `#` for unordered, or nothing."""
    constants: tuple[Term, ...] | None
    """None if continuous."""
    theory: tuple[Term, ...] = ()


@dataclass
class RelationBlock:
    name: str
    types: tuple[Type, ...]
    keys: tuple[str, ...]
    is_target: bool
    pos: Ids
    neg: Ids | None
    test: tuple[Ids, Ids] | None = None

    @property
    def predicate(self) -> Predicate:
        return legal(self.name, len(self.types))


@dataclass
class Document:
    symbols: Symbols = field(default_factory=Symbols)
    relations: dict[Predicate, RelationBlock] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


def parse(text: str, source: str | Path) -> Document:
    return _Parser(text, source).document()


def _clean(name: str) -> str:
    return " ".join((re.sub(r"\\(.)", r"\1", name) if "\\" in name else name).split())


def _names(text: str) -> list[str]:
    plain = text.strip().replace(", ", ",")
    if plain.isascii() and not any(mark in plain for mark in "|\\():. \t"):
        return plain.replace(",", " ").split()
    return [name for token in _TOKEN.findall(text) if (name := _clean(token))]


class _Ids(dict[str, int]):
    """The id for each way in which a type's values are written. A KeyError is a value not of this type."""

    def __init__(self, symbols: Symbols, continuous: bool) -> None:
        self.symbols, self.continuous = symbols, continuous

    @cached_property
    def _table(self) -> NameTable:
        return NameTable(self)

    def find(self, tokens: Tokens, which: Places) -> Ids:
        ids = self._table.find(tokens, which)
        rest = np.flatnonzero(ids == ABSENT)
        ids[rest] = [self[token] for token in tokens.texts(which[rest])]
        return ids

    def __missing__(self, token: str) -> int:
        name = " ".join(token.split())
        if name == OUTSIDE:
            found = OUTSIDE_ID
        elif name == UNKNOWN:
            found = self.symbols.intern(UNKNOWN)
        elif self.continuous and _NUMBER.fullmatch(name) and math.isfinite(float(name)):
            found = self.symbols.intern(float_term(float(name)) or 0)
        elif name in self:
            found = self[name]
        else:
            raise KeyError(token)
        self[token] = found
        return found


class _Parser:
    def __init__(self, text: str, source: str | Path) -> None:
        self.text, self.source = text if text.endswith("\n") else text + "\n", source
        self.result = Document()
        self.types: dict[str, Type] = {}
        self.ids: dict[str, _Ids] = {}
        self.surplus: dict[str, int] = {}

    def document(self) -> Document:
        at = 0
        while (at := self._match(_GAP, at).end()) < len(self.text):
            opening = _OPENING.match(self.text, at)
            if opening is None and self.text[at] == ".":
                at = self._line_end(at)
            elif opening is None:
                self._fail("expected a type such as `T: a, b.` or a relation such as `name(T,T)`", at)
            elif opening[2]:
                at = self._type(opening)
            else:
                at = self._tests(opening) if opening[3] is None else self._relation(opening)
        self.result.notices += [
            f"{self.source}:{self._line(at)}: extra values in tuples of {name} are dropped."
            for name, at in self.surplus.items()
        ]
        return self.result

    def _type(self, opening: re.Match[str]) -> int:
        written = _clean(opening[1])
        prefix = written[:1] if written[:1] in "*#" else ""
        name, body = written[len(prefix) :].strip(), self._match(_VALUES, opening.end())
        if name in self.types:
            self._fail(f"type {name} is declared twice", opening.start())
        bare = re.sub(r"\\.|\|[^\n]*", "", body[0]) if ":" in body[0] or "(" in body[0] else ""
        if ":" in bare or "(" in bare or body.end() == len(self.text):
            self._fail(f"type {name} needs a full stop after its last constant", opening.start())
        names = _names(body[0])
        ids = self.ids[name] = _Ids(self.result.symbols, continuous=names[:1] == ["continuous"])
        if ids.continuous:
            self.types[name] = Type(name, prefix, None)
        else:
            self.types[name] = Type(name, prefix, *self._constants(names, ids, body))
        return self._line_end(body.end())

    def _constants(
        self, names: list[str], ids: _Ids, body: re.Match[str]
    ) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
        """All of a type's constants, and its theory constants."""
        starred = []
        if any(mark in body[0] for mark in "*?^"):
            starred = [name[1:].strip() for name in names if name[0] == "*" and name != "*"]
            names = [name.removeprefix("*").strip() or name for name in names]
            names = [name for name in names if name not in (UNKNOWN, OUTSIDE)]
        terms = [name if name[0] > "9" else name_term(name) for name in names]
        symbols = self.result.symbols
        if len(symbols):
            ids.update(zip(names, map(symbols.intern, terms), strict=True))
        else:
            ids.update(zip(names, range(len(names)), strict=True))
            symbols.extend(terms)
        if len(ids) < len(names):
            twice = Counter(names).most_common(1)[0][0]
            self._fail(f"the constant {twice} is listed twice in this type", body.start())
        return tuple(terms), tuple(name_term(name) for name in starred if name not in (UNKNOWN, OUTSIDE))

    def _relation(self, opening: re.Match[str]) -> int:
        at, written = opening.start(), _clean(opening[1])
        is_target = written == "*" or not written.startswith("*")
        name, names = written if is_target else written[1:].strip(), _names(opening[3])
        if not 0 < len(names) <= MAX_ARITY:
            self._fail(f"{name} must have from 1 to {MAX_ARITY} arguments", at)
        if unknown := [type_name for type_name in names if type_name not in self.types]:
            self._fail(f"type {unknown[0]} is not declared", at)
        if legal(name, len(names)) in self.result.relations:
            self._fail(f"relation {name} is given twice", at)
        keys = tuple(filter(None, "".join(opening[4].split()).split("/")))
        if wrong := [key for key in keys if len(key) != len(names)]:
            self._fail(f"the key {wrong[0]} needs one character for each of {len(names)} arguments", at)
        types = tuple(self.types[type_name] for type_name in names)
        relation = RelationBlock(name, types, keys, is_target, np.empty((0, len(types)), np.int32), None)
        self.result.relations[relation.predicate] = relation
        relation.pos, at, more = self._block(relation, self._line_end(at))
        while more:
            rows, at, more = self._block(relation, at)
            relation.neg = rows if relation.neg is None else np.concatenate([relation.neg, rows])
        return at

    def _block_end(self, start: int) -> tuple[int, int, bool]:
        """Where the lines after `start` end, where reading resumes, and whether negatives follow."""
        mark = _BLOCK_END.search(self.text, start)
        return (
            (mark.start(), mark.end(), bool(mark[1])) if mark else (len(self.text) - 1, len(self.text), False)
        )

    def _block(self, relation: RelationBlock, start: int) -> tuple[Ids, int, bool]:
        end, resume, more = self._block_end(start)
        parts = [relation.pos[:0]]
        while start < end:
            stop = self._line_end(min(start + _STRETCH, end))
            rows = self._in_bulk(relation, self.text[start + 1 : stop + 1])
            if rows is None:
                tuples = [self._tuple(relation, line, at) for at, line in self._lines(start, stop)]
                rows = np.array(tuples, np.int32).reshape(-1, len(relation.types))
            parts.append(rows)
            start = stop
        return np.concatenate(parts), resume, more

    def _in_bulk(self, relation: RelationBlock, lines: str) -> Ids | None:
        """None unless each line is just its values with commas between them."""
        if "\\" in lines:
            return None
        tokens, arity = Tokens(lines.replace(", ", ",") if " " in lines else lines), len(relation.types)
        if (
            len(tokens.ends) % arity
            or (tokens.ends_line.reshape(-1, arity) != (np.arange(arity) == arity - 1)).any()
        ):
            return None
        places = np.arange(len(tokens.ends)).reshape(-1, arity).T
        try:
            columns = [
                self.ids[t.name].find(tokens, at) for t, at in zip(relation.types, places, strict=True)
            ]
        except KeyError:
            return None
        return np.column_stack(columns)

    def _lines(self, start: int, end: int) -> Iterator[tuple[int, str]]:
        """Those that are neither blank nor comments, with their places."""
        for line in self.text[start:end].split("\n"):
            if line.strip()[:1] not in "|":
                yield start, line
            start += len(line) + 1

    def _tuple(self, relation: RelationBlock, line: str, at: int) -> list[int]:
        names, ids = _names(line), []
        if (opening := _OPENING.match(line)) and opening[3] and set(_names(opening[3])) <= set(self.types):
            self._fail(f"a line with just a full stop must end the tuples of {relation.name}", at)
        if len(names) < len(relation.types):
            self._fail(
                f"this tuple has {len(names)} of the {len(relation.types)} values of {relation.name}", at
            )
        if len(names) > len(relation.types):
            self.surplus.setdefault(relation.name, at)
        for name, kind in zip(names, relation.types, strict=False):
            try:
                ids.append(self.ids[kind.name][name])
            except KeyError:
                fault = "is not a number, as it must be" if kind.constants is None else "is not declared"
                self._fail(f"{name} {fault} in type {kind.name}", at)
        return ids

    def _tests(self, opening: re.Match[str]) -> int:
        name, start = _clean(opening[1]), self._line_end(opening.start())
        known = [r for r in self.result.relations.values() if r.name in (name, name.removeprefix("*"))]
        if not known:
            self._fail(f"expected a type, a relation, or the name of a relation to test; found {name}", start)
        relation = max(known, key=lambda relation: relation.is_target)
        end, resume, _ = self._block_end(start)
        pos, neg = (ids.tolist() for ids in relation.test) if relation.test else ([], [])
        for at, line in self._lines(start, end):
            if not (signed := _SIGNED.fullmatch(line)):
                self._fail("a test case ends with `: +` or `: -`", at)
            (pos if signed[2] == "+" else neg).append(self._tuple(relation, signed[1], at))
        shape = (-1, len(relation.types))
        relation.test = np.array(pos, np.int32).reshape(shape), np.array(neg, np.int32).reshape(shape)
        return resume

    def _match(self, pattern: re.Pattern[str], at: int) -> re.Match[str]:
        found = pattern.match(self.text, at)
        assert found is not None  # it may match nothing
        return found

    def _line_end(self, at: int) -> int:
        return self.text.index("\n", at)

    def _line(self, at: int) -> int:
        return self.text.count("\n", 0, at) + 1

    def _fail(self, message: str, at: int) -> NoReturn:
        raise InputError(message, self.source, self._line(at))
