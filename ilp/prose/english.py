"""The little English grammar that sentences need, and what a name's words suggest."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import inflection


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


PREPOSITIONS = _words("""
    of to in on by with at from than for above below over under inside within near beside behind before after
    between into as about against without
""")
_AUXILIARIES = _words("is has was can may must should will")
_VERBS = _words("""
    accept affect allow appear attack attend bark beat belong bind block break buy call carry cause cite
    consist contain cover deny depend divide dominate drive eat employ enter exceed exist extend fail fit fly
    follow give hate hold imply include influence inherit interact intersect know lead leave lift like live
    love make manage match meet need occur offer overlap own pass pay play point precede produce provide reach
    read receive refer require see sell send serve speak study supervise support swim take teach touch treat
    trust use wait want watch wear win work write
""")
_ALSO_NOUNS = _words(
    "beat block break call cause cover drive fit lead match offer pass pay point support use"
)
ACTIVE_PASTS = _words("""
    acted appeared arrived died graduated joined lived moved played starred started studied subscribed worked
""")
_ADJECTIVES = _words("""
    adjacent alive bad big black blue brown calm clear close cold complete dead different east empty equal
    even false female free full good green grey high hot large late long low male medium new next north
    odd old open red right round safe short sick similar small south tall true valid west white yellow young
""")
_ADJECTIVE_ENDING = re.compile(r"\w\w(?:ed|ive|ous|[ai]ble|ful|less|ic|ile|ish|bound)$")
_PEOPLE = _words("""
    actor applicant athlete author borrower buyer candidate child citizen client contractor customer director
    doctor driver employee guest manager member nurse owner passenger patient person player professor pupil
    seller student subscriber teacher user visitor voter worker
""")
_KIN = re.compile(
    r"(great |grand ?|half |step ?)*(parent|father|mother|child|son|daughter|sibling|brother|sister|uncle"
    r"|aunt|nephew|niece|cousin|husband|wife|spouse|ancestor|descendant|friend|neighbou?r)( in law)?"
)


class Verb(NamedTuple):
    """What is said of a subject: `is`, and then `a parent of`."""

    word: str
    """As it follows `it`."""
    rest: str = ""

    def then(self, more: str) -> Verb:
        return Verb(self.word, f"{self.rest} {more}".strip())

    def said(self, *, is_plural: bool = False, is_negated: bool = False) -> str:
        word = self.word
        stem = {"has": "have", "is": "are", "was": "were"}.get(word) or _stem(word)
        if not is_negated:
            word = stem if is_plural else word
        elif word in _AUXILIARIES - {"has"}:
            word = f"{stem if is_plural else word} not".replace("can not", "cannot")
        elif stem == word:  # a past tense
            word = f"never {word}"
        else:
            word = f"{'do' if is_plural else 'does'} not {stem}"
        return f"{word} {self.rest}".strip()


def leading_verb(words: Sequence[str]) -> Verb | None:
    """The verb phrase that these words are, if the first is known to be a verb."""
    first, rest = words[0], " ".join(words[1:])
    if first in _AUXILIARIES or first in ACTIVE_PASTS or (_stem(first) != first and _stem(first) in _VERBS):
        return Verb(first, rest)
    if first in _VERBS and (words[-1] in PREPOSITIONS or not (rest or first in _ALSO_NOUNS)):
        return Verb(first[:-1] + "ies" if re.search("[^aeiou]y$", first) else _with_s(first), rest)
    return None


def may_follow_it(word: str) -> bool:
    """Whether it ends as a verb does after `it`, and is no known plural."""
    return bool(re.search("[^siu]s$", word)) and not is_person(singular(word))


def _with_s(verb: str) -> str:
    return verb + ("es" if verb.endswith(("s", "ch", "sh")) else "s")


def _stem(verb: str) -> str:
    """The verb as it follows `they`."""
    if verb.endswith("ies"):
        return verb[:-3] + "y"
    if verb.endswith(("sses", "ches", "shes")):
        return verb[:-2]
    return verb if verb.endswith("ss") else verb.removesuffix("s")


def describes(words: Sequence[str]) -> bool:
    """Whether they can follow `is` as they are, like `fragile` and `at risk`."""
    return words[0] in PREPOSITIONS or words[-1] in _ADJECTIVES or bool(_ADJECTIVE_ENDING.search(words[-1]))


def is_noun(name: str) -> bool:
    """Whether nothing suggests that it is a verb or an adjective."""
    words = name.split() or [name]
    return not describes(words) and words[-1] not in PREPOSITIONS and not leading_verb(words)


def is_kin(noun: str) -> bool:
    return bool(_KIN.fullmatch(noun))


def is_person(noun: str) -> bool:
    return noun.rpartition(" ")[2] in _PEOPLE or is_kin(noun)


@cache
def singular(noun: str) -> str:
    return inflection.singularize(noun) if noun.endswith(("s", "people", "children")) else noun


@cache
def plural(noun: str) -> str:
    return inflection.pluralize(noun)


def one(noun: str) -> str:
    """The noun after `a` or `an`."""
    return f"an {noun}" if re.match(r"[aeio]|u(?!s[ei]|ni)|hour", noun, re.I) else f"a {noun}"


def joined(parts: Sequence[str], word: str = "and") -> str:
    """The parts as a list. A comma marks the last where an `and` inside could be taken for its beginning."""
    if len(parts) < 2:
        return "".join(parts)
    if any(" and " in part or " or " in part or ", " in part for part in parts):
        return f", {word} ".join(parts)
    return f"{', '.join(parts[:-1])} {word} {parts[-1]}"
