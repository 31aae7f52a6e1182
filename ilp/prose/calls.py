"""What one call says, once there are words for its arguments."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ilp.logic.terms import Struct, Var
from ilp.prose.english import Verb, describes, joined, one
from ilp.prose.entries import Entry
from ilp.prose.statements import Mention, Statement


class Introduction(NamedTuple):
    """How to say that there is such a thing as a call finds: its other argument `has` a `visit`."""

    verb: Verb
    noun: str


def introduction(entry: Entry, place: int) -> Introduction | None:
    """The words for what a call of two arguments finds at that place, if there are any."""
    if entry.form == "verb" and place == 1:
        return Introduction(entry.verb, entry.kinds[place])
    if entry.form != "noun" or entry.template:
        return None
    if place == entry.named:
        return Introduction(Verb("has"), entry.name)
    if entry.rows:
        return Introduction(Verb("has"), entry.rows)
    return Introduction(Verb("is", f"{_with_article(entry)} of"), entry.kinds[place])


def value_of(entry: Entry, owners: Sequence[Mention]) -> Mention:
    """The value that a noun gives for its other arguments."""
    listed = joined([each.as_object for each in owners])
    if entry.is_self:
        return owners[0]
    if entry.template:
        return Mention(
            entry.template.replace("{}", listed), needs_brackets="{}" in entry.template, scale=entry.scale
        )
    if len(owners) == 1:
        return owners[0].value(entry)
    if owners[0].possessive:
        others = joined([each.as_object for each in owners[1:]])
        return Mention(f"{owners[0].owning(entry.name)} for {others}")
    return Mention(f"the {entry.name} of {listed}", needs_brackets=True)


def being(subject: Mention, other: Mention) -> Statement:
    """The statement that two are the same."""
    if other.path:
        return Statement(subject, Verb("is", f"the same as {other.as_object}"))
    return Statement.of_value(subject, other.as_object, is_brief=other.is_constant)


def call_statement(goal: Struct, entry: Entry, mentions: Sequence[Mention]) -> Statement:
    """Its subject is the argument that was introduced last, where the words allow that."""
    if entry.form == "noun":
        return _with_noun(goal, entry, mentions)
    if len(mentions) == 1:
        is_adjective = (
            entry.verb == Verb("is", entry.name) and " " not in entry.name and describes([entry.name])
        )
        return Statement(
            mentions[0], entry.verb, adjective=entry.name if is_adjective and not mentions[0].path else ""
        )
    (subject, other), term = mentions, goal.args[1]
    relative = None
    if isinstance(term, Var) and other.depth > subject.depth and not other.path:
        relative = (term, f"that {subject.text} {entry.verb.said(is_plural=subject.is_plural)}")
    return Statement(subject, entry.verb.then(other.as_object), relative=relative)


def _with_noun(goal: Struct, entry: Entry, mentions: Sequence[Mention]) -> Statement:
    value = mentions[entry.named]
    owners = [each for place, each in enumerate(mentions) if place != entry.named]
    owner = owners[0]
    if entry.yes is not None and value.is_constant:
        return Statement(owner, entry.verb, is_negated=goal.args[entry.named] != entry.yes)
    if entry.is_single and entry.named and (value.depth <= owner.depth or entry.template):
        return being(value_of(entry, owners), value)
    if value.is_constant and entry.named:
        return Statement(owner, Verb("has", f"{entry.name} {value.text}"))
    if owner.depth > value.depth and len(owners) == 1:
        return Statement(owner, Verb("has", f"{value.as_object} as {one(entry.name)}"))
    listed = joined([each.as_object for each in owners])
    return Statement(value, Verb("is", f"{_with_article(entry)} of {listed}"))


def record_statement(entry: Entry, mentions: Sequence[Mention | None], code: str) -> Statement:
    """What a `plain` call says, whose text is `code`. None stands for an argument that may be anything."""
    subject, *fields = mentions or [None]
    kinds = entry.kinds[1:]
    if subject and kinds and all(kinds) and len(set(kinds)) == len(kinds):
        pairs = ((kind, each) for kind, each in zip(kinds, fields, strict=True) if each)
        said = [f"{kind} {each.text}" if each.is_constant else each.as_object for kind, each in pairs]
        record = one(entry.name.removeprefix("has "))
        return Statement(
            subject, Verb("has", f"{record} with {joined(said)}" if said else record), multiplies=True
        )
    if subject and None not in fields:
        return Statement.free(
            f"{entry.name} holds for {joined([each.as_object for each in mentions if each])}"
        )
    return Statement.free(f"{code} holds", multiplies=True)


def _with_article(entry: Entry) -> str:
    return f"the {entry.name}" if entry.is_single else one(entry.name)
