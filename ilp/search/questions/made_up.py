"""New arguments like those of the examples, where these are lists, terms, texts or numbers in no table."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from ilp.logic.terms import Real, Row, String, Struct, Term
from ilp.search.edits.sites import items_of, with_items

FIXED_AFTER = 3
"""Lists that have one length so many times, and never another, are taken for boards or records."""
_WORDS = re.compile(r"\w+|\W+")


class MadeUp:
    """A term's **context** is where it stands: an argument of the target or of a functor, or in a list.

    A changed term has only parts that were seen in a context like their own, so that it stays well formed.
    """

    def __init__(self, rows: Iterable[Row], contexts: Sequence[Hashable], rng: Random) -> None:
        """`contexts` has one for each argument of the target."""
        self._contexts, self._rng = contexts, rng
        seen: dict[Hashable, list[Term]] = defaultdict(list)
        for row in rows:
            for term, context in zip(row, contexts, strict=True):
                for part, where in _parts(term, context):
                    seen[where].append(part)
        functors = {c: {t.predicate for t in terms if isinstance(t, Struct)} for c, terms in seen.items()}
        self._seen = {
            context: [t for c in seen if c == context or functors[c] & functors[context] for t in seen[c]]
            for context in seen
        }

    def changed(self, term: Term, place: int) -> Term:
        """The argument with one part changed."""
        return self._changed(term, self._contexts[place])

    def changed_throughout(self, row: Row) -> Row:
        """The row with one change made in all its arguments alike, which often keeps an example true."""
        rng = self._rng
        parts = [each for pair in zip(row, self._contexts, strict=True) for each in _parts(*pair)]
        part, context = rng.choice(parts)
        if isinstance(part, tuple) and not self._has_fixed_length(context):
            cut = rng.choice([slice(0), slice(1), slice(2), slice(1, None), slice(-1), slice(-1, None)])
            return tuple(term[cut] if isinstance(term, tuple) else term for term in row)
        if isinstance(context, _Items) and not self._has_fixed_length(context.of) and rng.random() < 1 / 2:
            return tuple(_replaced(term, part, None) for term in row)
        other = self._other(part, context)
        return tuple(_replaced(term, part, other) for term in row)

    def _changed(self, term: Term, context: Hashable) -> Term:
        items = list(items_of(term))
        if not items or self._rng.random() < 1 / 2:
            return self._other(term, context)
        index = self._rng.randrange(len(items))
        items[index] = self._changed(items[index], _inner(term, index, context))
        return with_items(term, items)

    def _other(self, term: Term, context: Hashable) -> Term:
        rng, seen = self._rng, self._seen.get(context, [term])
        if isinstance(term, tuple):
            return self._other_list(term, context)
        if isinstance(term, int | float):
            return self._other_number(
                term, [each for each in seen if isinstance(each, int | float)] or [term]
            )
        other = rng.choice(seen)
        if isinstance(term, String) and type(term) is type(other) is String:
            return String(self._spliced(term.text, other.text))
        if isinstance(term, str) and isinstance(other, str) and " " in term:
            return self._spliced(term, other)
        return other

    def _other_list(self, items: Row, context: Hashable) -> Row:
        rng, seen = self._rng, self._seen.get(_Items(context), list(items))
        if not seen:
            return items
        at, other = rng.randint(0, max(0, len(items) - 1)), rng.randint(0, max(0, len(items) - 1))
        swapped = list(items)
        if items:
            swapped[at], swapped[other] = swapped[other], swapped[at]
        if self._has_fixed_length(context):
            return tuple(swapped)
        before, after = items[:at], items[at:]
        inserted, repeated = (*before, rng.choice(seen), *after), (*before, *after[:1], *after)
        return rng.choice([tuple(swapped), before, after, before + after[1:], inserted, repeated])

    def _other_number(self, number: float, seen: list[int | float]) -> Term:
        """One that is next to it, was seen, or lies in the range of those seen; it may be a round one."""
        rng, low, high = self._rng, min(seen), max(seen)
        if not isinstance(number, int) or not isinstance(low, int) or not isinstance(high, int):
            digits = len(repr(float(number)).partition(".")[2])
            return Real(round(rng.uniform(low, high), digits))
        if 0 < low <= high - low:
            low = 0
        near = [each for each in (number - 1, number + 1) if low <= each]
        drawn = rng.randint(low, high)
        rounded = round(drawn, -rng.randint(1, max(1, len(str(abs(drawn))) - 1)))
        return rng.choice([*near, rng.choice(seen), drawn, drawn, max(low, rounded), low])

    def _spliced(self, text: str, other: str) -> str:
        """The text with one of its words changed for one of the other's."""
        pieces, words = _WORDS.findall(text), re.findall(r"\w+", other)
        places = [place for place, piece in enumerate(pieces) if piece[0].isalnum()]
        if not places or not words:
            return other
        pieces[self._rng.choice(places)] = self._rng.choice(words)
        return "".join(pieces)

    def _has_fixed_length(self, context: Hashable) -> bool:
        lengths = [len(each) for each in self._seen.get(context, ()) if isinstance(each, tuple)]
        return len(lengths) >= FIXED_AFTER and len(set(lengths)) == 1


@dataclass(frozen=True)
class _Items:
    """The context of a list's items."""

    of: Hashable


def _inner(term: Term, index: int, context: Hashable) -> Hashable:
    return (term.predicate, index) if isinstance(term, Struct) else _Items(context)


def _parts(term: Term, context: Hashable) -> Iterator[tuple[Term, Hashable]]:
    yield term, context
    for index, item in enumerate(items_of(term)):
        yield from _parts(item, _inner(term, index, context))


def _replaced(term: Term, old: Term, new: Term | None) -> Term:
    """The term with `new` wherever it has `old`. If that is None, lists lose the item."""
    if term == old and new is not None:
        return new
    items = [item for item in items_of(term) if new is not None or item != old or isinstance(term, Struct)]
    return with_items(term, [_replaced(item, old, new) for item in items]) if items_of(term) else term
