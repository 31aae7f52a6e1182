"""Comparisons in words. Those of one value with one other are said together."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from ilp.prose.english import Verb
from ilp.prose.statements import NOBODY, Mention, Statement
from ilp.prose.values import constant_text, span_text

OPPOSITE = {"<": ">=", ">": "=<", "=<": ">", ">=": "<", "=:=": "=\\=", "=\\=": "=:="}
_OF_AMOUNTS = {"<": "below", ">": "above", "=<": "at most", ">=": "at least", "=:=": "", "=\\=": "not"}
_OF_SPANS = _OF_AMOUNTS | {"<": "less than", ">": "more than", "=:=": "exactly", "=\\=": "not exactly"}
_OF_DATES = {
    "<": "before",
    ">": "after",
    "=<": "on or before",
    ">=": "on or after",
    "=:=": "on",
    "=\\=": "not on",
}
_OF_TIMES = _OF_DATES | {"=<": "no later than", ">=": "no earlier than", "=:=": "at", "=\\=": "not at"}
_OF_PARTS = _OF_TIMES | {"=:=": "", "=\\=": "not"}


@dataclass(frozen=True)
class Bound:
    """The `subject` against a `limit`: its value, how long before an `anchor` it is, or its share of one."""

    subject: Mention
    operator: str
    limit: float | Mention
    anchor: Mention = NOBODY
    measure: Literal["value", "earlier", "share"] = "value"

    @property
    def topic(self) -> tuple[str, str, str]:
        return self.subject.text, self.anchor.text, self.measure


def merged(parts: Sequence[Statement | Bound]) -> list[Statement]:
    """The statements, with the bounds of each topic as one, where the first of them stood."""
    statements = []
    bounds = [each for each in parts if isinstance(each, Bound)]
    for part in parts:
        if isinstance(part, Statement):
            statements.append(part)
        elif (alike := [each for each in bounds if each.topic == part.topic])[0] is part:
            statements.append(stated(alike))
    return statements


def stated(bounds: Sequence[Bound], *, or_unknown: bool = False) -> Statement:
    """Bounds of one topic as one statement, which may also allow the value to be missing."""
    subject, measure = bounds[0].subject, bounds[0].measure
    bounds = sorted(bounds, key=lambda each: not each.operator.startswith(">"))
    if measure == "share":
        return _share(subject, bounds, or_unknown)
    statement = _earlier(subject, bounds) if measure == "earlier" else _compared(subject, bounds)
    if not or_unknown or statement.things:
        return statement
    return Statement.of_value(
        statement.subject, f"{statement.verb.rest} or unknown", is_brief=bool(statement.brief)
    )


def _compared(subject: Mention, bounds: Sequence[Bound]) -> Statement:
    rows = subject.counted
    if rows and rows.owner is not NOBODY and (number := _how_many(bounds)):
        return Statement(rows.owner, rows.verb, rows.things, number)
    words, limit = _words_for(subject), bounds[0].limit
    text = " and ".join(f"{words[each.operator]} {_limit(each, subject)}".strip() for each in bounds)
    if not subject.dates_root:
        return Statement.of_value(
            subject, text, is_brief=not any(isinstance(each.limit, Mention) for each in bounds)
        )
    if isinstance(limit, Mention) and limit.extreme and [each.operator for each in bounds] == ["=:="]:
        return Statement(subject, Verb("is", text), adjective=limit.extreme)
    return Statement(subject, Verb("is", text), when=text)


def _words_for(subject: Mention) -> Mapping[str, str]:
    if subject.is_time:
        return _OF_DATES if subject.scale == "date" else _OF_TIMES
    return _OF_PARTS if subject.scale in ("month", "weekday") else _OF_AMOUNTS


def _limit(bound: Bound, subject: Mention) -> str:
    limit = bound.limit
    if not isinstance(limit, Mention):
        return constant_text(limit, subject.scale)
    same = "equal to " if bound.operator in ("=:=", "=\\=") and not subject.is_time else ""
    return same + (limit.moment or limit.as_object)


def _how_many(bounds: Sequence[Bound]) -> str:
    """The whole numbers within the bounds, or nothing if they are not one stretch of them."""
    least, most = 0, math.inf
    for each in bounds:
        if isinstance(each.limit, Mention) or each.operator == "=\\=" or not math.isfinite(each.limit):
            return ""
        if each.operator in (">", ">=", "=:="):
            least = max(least, math.floor(each.limit) + 1 if each.operator == ">" else math.ceil(each.limit))
        if each.operator in ("<", "=<", "=:="):
            most = min(most, math.ceil(each.limit) - 1 if each.operator == "<" else math.floor(each.limit))
    if least == most:
        return f"exactly {least:,}" if least else "no"
    if most == math.inf:
        return f"{least:,} or more"
    return f"{least:,} to {most:,}" if least else f"at most {most:,}"


def _earlier(subject: Mention, bounds: Sequence[Bound]) -> Statement:
    anchor = bounds[0].anchor.moment or bounds[0].anchor.text
    limits = [(each.operator, each.limit) for each in bounds if not isinstance(each.limit, Mention)]
    lower = max((each for each in limits if each[0] in (">", ">=")), key=lambda each: each[1], default=None)
    others = [each for each in limits if each[0] not in (">", ">=")]
    if subject.until == anchor:
        subject = Mention(subject.text.removesuffix(f" before {anchor}"), scale=subject.scale)

    def span(length: float) -> str:
        is_in_days = subject.scale != "time" or subject.path.endswith("day")
        return span_text(length) if is_in_days else constant_text(length)

    match lower, others:
        case (">", 0), []:
            text = f"before {anchor}"
        case (">=", 0), []:
            text = f"no later than {anchor}"
        case (">", 0), [("=<", most)]:
            text = f"in the {span(most).removeprefix('1 ')} before {anchor}"
        case (_, least), [("=<", most)]:
            unit = span(most).partition(" ")[2]
            text = f"{span(least).removesuffix(f' {unit}')} to {span(most)} before {anchor}"
        case _:
            said = (
                f"{_OF_SPANS[operator]} {span(limit)}" for operator, limit in filter(None, [lower, *others])
            )
            text = f"{' and '.join(said)} before {anchor}"
    if subject.dates_root:
        return Statement(subject, Verb("is", text), when=text)
    return Statement(subject, Verb("was" if subject.root is None else "is", text))


def _share(subject: Mention, bounds: Sequence[Bound], or_unknown: bool) -> Statement:
    whole = bounds[0].anchor
    numbers = [(each.operator, each.limit) for each in bounds if not isinstance(each.limit, Mention)]
    are_shares = all(0 <= limit <= 1 for _, limit in numbers)
    texts = (
        f"{_OF_SPANS[name]} {f'{100 * limit:.10g}%' if are_shares else constant_text(limit)}"
        for name, limit in numbers
    )
    amount = f"{' and '.join(texts)} {'of' if are_shares else 'times'}"
    part, rows = subject.counted, whole.counted
    if rows:
        proviso = " (or there are none)" if or_unknown else ""
    else:
        proviso = " (or that is not above 0)" if or_unknown else ", which is above 0"
    if part and rows and are_shares and part.is_among(rows):
        return Statement.free(
            f"{amount} {rows.text()} are {part.things.untimed().text(is_plural=True)}{proviso}"
        )
    return Statement(subject, Verb("is", f"{amount} {whole.text}{proviso}"))
