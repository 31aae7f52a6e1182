"""Rules as HTML, each with its reading and what it covers. The page and the notebook display share them."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from ilp.logic.goals import CUT
from ilp.logic.printer import format_clause, plain_text
from ilp.phrases import amount, figure, quantity
from ilp.program.program import Program
from ilp.program.scorecard import weighted_clauses
from ilp.report.english import Sentence, read_clause

MOST_CARDS = 60
_NARROW = 34  # characters that fit on a phone
_TOKEN = re.compile(
    r"""(?P<name>(?:'(?:\\.|[^'\\])*'|[a-z]\w*)\()|(?P<var>\b[A-Z_]\w*)"""
    r"""|(?P<constant>'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|\b(?!is\b)\w+(?:\.\d+)?)|.""",
    re.DOTALL,
)


@dataclass(frozen=True)
class Card:
    title: str
    text: str
    sentence: Sentence
    right: int | None
    wrong: int | None


def cards(
    program: Program, counts: Mapping[int, tuple[int, int]], columns: Collection[str]
) -> Iterator[Card]:
    """The target's clauses, with `counts` by their number, and then the weighted clauses or the helpers."""
    hidden = program.listing_clauses()
    otherwise = False
    for number, clause in enumerate(program.own, 1):
        if clause not in hidden:
            sentence, covered = read_clause(clause, columns, otherwise), counts.get(number, (None, None))
            yield Card(f"Clause {number}", format_clause(clause, _NARROW), sentence, *covered)
            otherwise = CUT in clause.body
    weighted = weighted_clauses(program)
    for number, (clause, weight, label) in enumerate(weighted, 1):
        conclusion = Markup("Add <b>{:+}</b>" if program.regression else "Add <b>{:+.3f}</b> points").format(
            weight
        )
        conclusion += "" if label is None else Markup(" to <code>{}</code>").format(plain_text(label))
        conditions = read_clause(clause, columns).conditions
        yield Card(
            f"Weighted clause {number}",
            format_clause(clause, _NARROW),
            Sentence(conclusion, conditions),
            None,
            None,
        )
    if not weighted:
        for clause in program.clauses:
            if clause.head.predicate != program.target and clause.body and clause not in hidden:
                meaning = program.invented.get(clause.head.predicate)
                yield Card(
                    f"Invented: {meaning}" if meaning else "Helper",
                    format_clause(clause, _NARROW),
                    read_clause(clause, columns),
                    None,
                    None,
                )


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
        "figure": figure,
        "amount": amount,
        "quantity": quantity,
        "count": "{:,}".format,
    }
    environment.globals["MOST_CARDS"] = MOST_CARDS
    return environment
