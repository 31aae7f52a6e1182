"""All that is known of the predicates in some rules: from a schema, from types, and from the facts."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ilp.logic.rows import Ids, distinct_ids, distinct_rows
from ilp.logic.terms import Predicate, String, Struct, Term
from ilp.prose.columns import label_entry, row_noun, table_entry
from ilp.prose.english import Verb, is_noun, singular
from ilp.prose.entries import Entry, guessed_entry, phrase, relating
from ilp.task.background import Background
from ilp.task.bias import Language, Mode
from ilp.task.database import Database
from ilp.task.inference import infer_language
from ilp.task.task import Task

_VAGUE = frozenset({"any", "const", "constant", "id", "obj", "term", "thing", "type", "val", "value", "var"})
_USUAL = dict.fromkeys(("int", "integer", "nat", "num", "real", "float"), "number")
_USUAL |= {"element": "item", "elem": "item", "string": "text"}
_NUMBERED = re.compile(r"([a-z]{3,})_?\d[\d_]*")
_LOOKED_AT = 16
"""The values that show what a type holds."""


@dataclass(frozen=True, eq=False)
class Glossary:
    """With none of its fields, it knows only the predicates' names."""

    background: Background | None = None
    database: Database | None = None
    language: Language | None = None
    examples: Mapping[Predicate, Ids] = field(default_factory=dict)
    target: Predicate | None = None
    """The rules' own, if they compute its last argument. So then do their helpers."""
    helpers: Mapping[Predicate, str] = field(default_factory=dict)
    """The others that the rules define, each with its meaning in words if it has one."""
    _entries: dict[Predicate, Entry] = field(default_factory=dict, init=False)

    @classmethod
    def of(cls, task: Task) -> Glossary:
        if task.table is not None:
            return cls(task.background, task.database)
        return cls(task.background, task.database, infer_language(task), {task.target: task.pos.ids})

    def __getitem__(self, predicate: Predicate) -> Entry:
        if predicate not in self._entries:
            self._entries[predicate] = self._entry(predicate)
        return self._entries[predicate]

    def _entry(self, predicate: Predicate) -> Entry:
        database, types = self.database, self._types(predicate)
        kinds = tuple(map(self._kind, types))
        if database and database.root is not None:
            if predicate == self.target and database.root_table.label:
                return label_entry(database)
            if predicate in self.helpers and predicate.arity:
                kinds = (row_noun(database.root_table, database), *kinds[1:])
        if predicate in self.helpers:
            return self._helper(predicate, kinds)
        if database and predicate in database.known:
            entry = table_entry(database.known[predicate], database)
            if entry.form != "plain":
                return entry
            kinds = entry.kinds
        if predicate == self.target and predicate.arity > 1:
            return Entry("noun", phrase(predicate.name), kinds, named=predicate.arity - 1, is_single=True)
        entry = guessed_entry(predicate, kinds, types, self._single_places(predicate, types))
        return _as_target(entry, predicate) if predicate in self.examples else entry

    def _helper(self, predicate: Predicate, kinds: tuple[str, ...]) -> Entry:
        meaning, last = self.helpers[predicate], predicate.arity - 1
        if self.target is None and meaning and last == 1:
            return relating(meaning, kinds)
        if self.target is None or last < 1:
            is_listing = last == 0 and predicate.name.rstrip("_").endswith("_row")
            return (
                Entry("kind", kinds[0], kinds) if is_listing else guessed_entry(predicate, kinds, kinds, ())
            )
        name = phrase(predicate.name.removeprefix(f"{self.target.name}_"))
        entry = Entry("noun", name, kinds, named=last, is_single=True)
        if last == 1 and (noun := re.fullmatch("the (.*) of a list", meaning)):
            return replace(entry, name=noun[1], kinds=("list", ""))
        if last == 1 and meaning.endswith(" of a list"):
            return replace(entry, name="result", kinds=("list", ""), template=meaning.replace("a list", "{}"))
        return (
            replace(entry, name="result", template=f"what {predicate.name} gives for {{}}")
            if meaning
            else entry
        )

    @cached_property
    def _modes(self) -> Mapping[Predicate, list[Mode]]:
        modes: dict[Predicate, list[Mode]] = {}
        if language := self.language:
            for mode in (language.head, *language.modes, *language.unlinked):
                modes.setdefault(mode.predicate, []).append(mode)
        return modes

    def _types(self, predicate: Predicate) -> tuple[str | None, ...]:
        """The type of each place, where all the predicate's modes agree on it."""
        choices = zip(*(mode.types for mode in self._modes.get(predicate, ())), strict=True)
        return (
            tuple(each[0] if len(set(each)) == 1 else None for each in choices) or (None,) * predicate.arity
        )

    def _kind(self, type_name: str | None) -> str:
        """The noun for a type: its name, if that says anything, or else the form of its values."""
        if type_name is None or self.language is None or self.background is None:
            return ""
        name = phrase(re.sub(r"(_value|_row|_type|_t)?(_\d+)?$", "", type_name))
        is_target = any(each.arity == 1 and phrase(each.name) == name for each in self.examples)
        if len(name) > 1 and name not in _VAGUE and is_noun(name) and not is_target:
            return _USUAL.get(name) or singular(name)
        ids = self.language.values.get(type_name, ())
        return _form([self.background.symbols.terms[each] for each in ids[:_LOOKED_AT]])

    def _single_places(self, predicate: Predicate, types: tuple[str | None, ...]) -> set[int]:
        """The first and last places that the others determine, as far as can be told."""
        last, background = predicate.arity - 1, self.background
        if predicate in self.examples:  # A sample of a relation among like things may look like a function.
            is_function = last == 1 and types[0] != types[1] and _are_distinct(self.examples[predicate][:, 0])
            return {last} if is_function else set()
        if background and last == 1 and background.is_table(predicate):
            rows = background.table(predicate)
            return {place for place in (0, 1) if _are_distinct(rows[:, 1 - place])}
        if background and last == 2 and background.is_table(predicate):
            rows = background.table(predicate)
            has_key = _are_distinct(rows[:, 0]) or _are_distinct(rows[:, 1])
            return {last} if not has_key and len(distinct_rows(rows[:, :2])) == len(rows) else set()
        return set() if self.target is None else {last}


def _as_target(entry: Entry, predicate: Predicate) -> Entry:
    """The entry, in words that are safe where the name could be any kind of word."""
    if predicate.arity == 1 and entry.verb.rest == entry.name and is_noun(entry.name):
        return replace(entry, verb=Verb("counts", f"as {entry.name}"))
    if entry.form == "noun" and entry.named and not entry.is_single and entry.name == phrase(predicate.name):
        return relating(entry.name, entry.kinds)
    return entry


def _form(values: Sequence[Term]) -> str:
    """The noun for some values: what they are made of, or the word in numbered names such as `car_12`."""
    forms = {type(each) for each in values}
    if tuple in forms:
        return "list"
    if Struct in forms:
        return "term"
    if forms == {String}:
        return "text"
    stems = {found and found[1] for found in (_NUMBERED.fullmatch(str(each)) for each in values)}
    return stem if len(stems) == 1 and (stem := stems.pop()) and stem not in _VAGUE else ""


def _are_distinct(ids: Ids) -> bool:
    return len(distinct_ids(ids)) == len(ids)
