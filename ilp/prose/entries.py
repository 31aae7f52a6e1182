"""What a predicate means, as far as its name and its facts tell.

Where they give no hint, a sentence claims no more than that the relation holds.
"""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from ilp.formats.names import words_of
from ilp.logic.terms import Predicate, Term
from ilp.prose.english import (
    PREPOSITIONS,
    Verb,
    describes,
    is_kin,
    is_person,
    leading_verb,
    may_follow_it,
    one,
    singular,
)

Scale: TypeAlias = Literal["", "date", "moment", "days", "time", "month", "weekday", "seconds"]
"""A `moment` is a date with a time of day, `days` count from 1970, and a `time` has no known unit."""

_ROUTES = frozenset({"edge", "path", "arc", "link", "route", "road", "move", "flight", "transition"})
_MEMBERS = frozenset({"member", "element"})
_ONE_EACH = frozenset({"father", "mother"})
_TO = frozenset(
    {"adjacent", "close", "connected", "equal", "joined", "linked", "married", "related", "similar"}
)
_THAN = frozenset("bigger better earlier greater heavier higher larger later less longer lower older".split())  # noqa: SIM905
_THAN |= {"shorter", "smaller", "taller", "worse", "younger"}
_ORDERS = {"gt": "greater than", "lt": "less than", "eq": "equal to", "neq": "not equal to"}
_ORDERS |= dict.fromkeys(("geq", "gteq"), "at least") | dict.fromkeys(("leq", "lteq"), "at most")
_TAKES = {
    "interacts": "with",
    "belongs": "to",
    "depends": "on",
    "waits": "for",
    "works": "with",
    "lives": "in",
}
_FUNCTIONS: Mapping[tuple[str, int], str] = {
    ("atom_chars", 2): "list of characters",
    ("string_chars", 2): "list of characters",
    ("atom_codes", 2): "list of codes",
    ("atom_length", 2): "length",
    ("string_length", 2): "length",
    ("length", 2): "length",
    ("upcase_atom", 2): "upper case",
    ("string_upper", 2): "upper case",
    ("downcase_atom", 2): "lower case",
    ("string_lower", 2): "lower case",
    ("sum_list", 2): "sum",
    ("max_list", 2): "largest item",
    ("min_list", 2): "smallest item",
    ("last", 2): "last item",
    ("reverse", 2): "reverse",
    ("succ", 2): "successor",
    ("plus", 3): "sum",
    ("add", 3): "sum",
    ("subtract", 3): "difference",
    ("minus", 3): "difference",
    ("times", 3): "product",
    ("multiply", 3): "product",
    ("append", 3): "concatenation",
    ("atom_concat", 3): "concatenation",
    ("string_concat", 3): "concatenation",
}


@dataclass(frozen=True)
class Entry:
    form: Literal["kind", "verb", "noun", "plain"]
    """`patient(P)` only says what kind of thing P is. `likes(A,B)` has a `verb`, and `age(P,N)` is a noun."""
    name: str
    """In words."""
    kinds: tuple[str, ...]
    """For each place, the noun for what it holds, or nothing."""
    verb: Verb = Verb("is")  # noqa: RUF009
    named: int = -1
    """The place that a noun names. It is `of` the others."""
    is_single: bool = False
    """The others determine that place."""
    template: str = ""
    """The words for a noun's value, with `{}` for the other places, if they are not `the age of {}`."""
    scale: Scale = ""
    dates_row: bool = False
    """It says when its row came about."""
    rows: str = ""
    """For a foreign key, the noun for the rows that the thing at its last place has."""
    heading: str = ""
    pairs_with: frozenset[tuple[str, str]] = frozenset()
    """The cells that it equals under a key of several columns, each as its row's noun and its heading."""
    is_self: bool = False
    """For a foreign key, its row only stands for what it leads to."""
    subject: str = ""
    """For the label of such rows, the noun for that."""
    yes: Term | None = None
    """For a column of yes and no, the value with which `verb` holds."""

    def is_single_at(self, place: int) -> bool:
        return self.is_single and place == self.named

    @property
    def is_route(self) -> bool:
        return self.form == "verb" and self.name in _ROUTES


def guessed_entry(
    predicate: Predicate, kinds: Sequence[str], types: Sequence[object], single: Collection[int]
) -> Entry:
    """The entry that a name suggests. The other places determine each of those that are `single`."""
    words, kinds, last = words_of(predicate.name) or [predicate.name], tuple(kinds), predicate.arity - 1
    name = " ".join(words)
    if predicate in _FUNCTIONS:
        return Entry("noun", _FUNCTIONS[predicate], kinds, named=last, is_single=True)
    if predicate.arity == 1 and singular(name) == kinds[0]:
        return Entry("kind", kinds[0], kinds, Verb("is", one(kinds[0])))
    if predicate.arity == 1 and len(name) > 1:
        return Entry(
            "verb", name, kinds, property_verb(words) or Verb("is", one(name) if is_person(name) else name)
        )
    if predicate.arity == 2:
        return _binary(words, kinds, types[0] == types[1], single) if len(name) > 1 else relating(name, kinds)
    if predicate.arity > 1 and last in single and name not in PREPOSITIONS:
        return Entry("noun", name, kinds, named=last, is_single=True)
    return Entry("plain", name, kinds)


def phrase(name: str) -> str:
    """A name as words."""
    return " ".join(words_of(name)) or name


def property_verb(words: Sequence[str]) -> Verb | None:
    """What the words say of one thing, if they are known to be a verb or an adjective."""
    return leading_verb(words) or (Verb("is", " ".join(words)) if describes(words) else None)


def _binary(words: Sequence[str], kinds: tuple[str, ...], are_alike: bool, single: Collection[int]) -> Entry:
    name = " ".join(words)

    def noun(text: str, place: int) -> Entry:
        is_single = place in single and (text in _ONE_EACH or not is_kin(text))
        own = tuple(kind or "person" for kind in kinds) if is_kin(text) else kinds
        return Entry("noun", text, own, named=place, is_single=is_single)

    if words[0] in ("is", "has") and len(words) > 1 and words[-1] not in PREPOSITIONS - {"of"}:
        if words[0] == "has" and words[-1] != "of":
            return noun(" ".join(words[1:]), 1)
        if words[0] == "is" and name != "is a":
            return _binary(words[1:], kinds, are_alike, single)
    if is_kin(singular(name)) or (name in _MEMBERS and 1 not in single):
        return noun(singular(name), 1 if name in _ONE_EACH and single == {1} else 0)
    if name in _ROUTES and are_alike:
        return Entry("verb", name, kinds, Verb("has", f"{one(name)} to"))
    if verb := _relating_verb(words):
        if 1 in single and kinds[1] == "number":
            return Entry("noun", name, kinds, named=1, is_single=True, template=f"what {{}} {verb.said()}")
        return Entry("verb", name, kinds, verb)
    if words[-1] == "of":
        return noun(" ".join(words[:-1]), 0)
    if singular(name) == kinds[0] != kinds[1]:
        return noun(name, 0)
    if 1 in single or not are_alike:
        return noun(name, 1)
    return relating(name, kinds)


def relating(name: str, kinds: tuple[str, ...]) -> Entry:
    """The entry of a relation between two things of which nothing more can be said."""
    return Entry("verb", name, kinds, Verb("is", f"related by {name} to"))


def _relating_verb(words: Sequence[str]) -> Verb | None:
    name = " ".join(words)
    if name in _TO | _THAN:
        return Verb("is", f"{name} {'to' if name in _TO else 'than'}")
    if words[0] in _ORDERS:
        return Verb("is", _ORDERS[words[0]])
    if words[-1] == "of" and len(words) > 1:
        return Verb("is", name) if describes(words[:-1]) or words[0] == "left" else None
    if verb := leading_verb(words):
        return verb if verb.rest else verb.then(_TAKES.get(verb.word, ""))
    if words[-1] not in PREPOSITIONS:
        return None
    return Verb(*words) if len(words) == 2 and may_follow_it(words[0]) else Verb("is", name)
