"""BoostSRL's `.txt` files of facts. Comments start with `//`, and a name with a capital is a constant."""

import re
from collections import defaultdict
from pathlib import Path
from unicodedata import normalize

from ilp.errors import InputError
from ilp.formats.relations import legal
from ilp.formats.tables.cells import name_term
from ilp.formats.text import read_text
from ilp.logic.terms import Predicate, Row

_ARGUMENT = re.compile(r""""[^"\n]*"|'[^'\n]*'|[^\s,()"'][^\n,()"]*""")
_LIST = rf"\s*(?:{_ARGUMENT.pattern})\s*(?:,\s*(?:{_ARGUMENT.pattern})\s*)*"
_TOKEN = re.compile(
    rf"\s+|(?://|%)[^\n]*|/\*.*?\*/|(?P<name>[\w-]+)\((?P<args>{_LIST})\)[ \t]*\.|(?P<bad>.)", re.S
)


def read_facts(path: Path) -> dict[Predicate, list[Row]]:
    text, facts = normalize("NFC", read_text(path)), defaultdict(list)
    for token in _TOKEN.finditer(text):
        if token["bad"]:
            line = text.count("\n", 0, token.start()) + 1
            raise InputError(
                "expected a fact such as parent(ann,bob). A Prolog file's name ends in .pl", path, line
            )
        if token["name"]:
            args = (arg.strip() for arg in _ARGUMENT.findall(token["args"]))
            row = tuple(name_term(arg[1:-1] if arg[0] in "\"'" else arg) for arg in args)
            facts[legal(token["name"], len(row))].append(row)
    return facts
