"""Rules as HTML, each with its reading and what it covers. The page and the notebook display share them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ilp.logic.printer import format_clause
from ilp.phrases import amount, figure, quantity
from ilp.program.program import Program
from ilp.program.scorecard import points_predicate
from ilp.prose.sentences import Sentence

MOST_CARDS = 60
_NARROW = 72  # characters
_TOKEN = re.compile(
    r"""(?P<name>(?:'(?:\\.|[^'\\])*'|[a-z]\w*)\()|(?P<var>\b[A-Z_]\w*)"""
    r"""|(?P<constant>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\b(?!is\b)\w+(?:\.\d+)?)|.""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Card:
    title: str
    text: str
    sentence: Sentence | None
    right: int | None = None
    wrong: int | None = None


def cards(
    program: Program, sentences: Sequence[Sentence | None], counts: Mapping[int, tuple[int, int]]
) -> Iterator[Card]:
    """The target's clauses, with `counts` by their number, and then any helpers but a scorecard's."""
    hidden, told = program.listing_clauses(), list(zip(program.clauses, sentences, strict=True))
    own = [pair for pair in told if pair[0].head.predicate == program.target]
    for number, (clause, sentence) in enumerate(own, 1):
        if clause not in hidden:
            yield Card(f"Clause {number}", format_clause(clause, _NARROW), sentence, *counts.get(number, ()))
    if points_predicate(program):
        return
    for predicate, meaning in program.invented.items():
        texts = (format_clause(each, _NARROW) for each in program.clauses if each.head.predicate == predicate)
        yield Card(f"Invented: {meaning}", "\n".join(texts), None)
    for clause, sentence in told:
        is_helper = clause.head.predicate not in (program.target, *program.invented)
        if is_helper and clause.body and clause not in hidden:
            yield Card("Helper", format_clause(clause, _NARROW), sentence)


def highlight(prolog: str) -> Markup:
    def token(found: re.Match[str]) -> Markup:
        if found["var"]:
            return Markup("<var>{}</var>").format(found[0])
        return (
            Markup('<span class="constant">{}</span>').format(found[0])
            if found["constant"]
            else escape(found[0])
        )

    return Markup().join(map(token, _TOKEN.finditer(prolog)))


def with_code(message: str) -> Markup:
    """The message with what it has in backticks as code."""
    parts = enumerate(re.split(r"`([^`]*)`", message))
    return Markup().join(
        Markup("<code>{}</code>").format(part) if place % 2 else part for place, part in parts
    )


@cache
def templates() -> Environment:
    environment = Environment(
        loader=PackageLoader("ilp.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {
        "highlight": highlight,
        "with_code": with_code,
        "figure": figure,
        "amount": amount,
        "quantity": quantity,
        "count": "{:,}".format,
    }
    environment.globals["MOST_CARDS"] = MOST_CARDS
    return environment
