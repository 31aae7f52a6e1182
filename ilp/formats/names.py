"""Names of columns, sheets and relations: which one a user means, and which ones say that they are ids."""

import difflib
import re
from collections.abc import Iterable
from pathlib import Path

from ilp.errors import InputError
from ilp.phrases import listing

LABELS = ("label", "class", "target")
"""A column with such a name is learned by default."""
_REFERENCE = re.compile(r"(?i:.*[_ .-](?:id|key)|id[_ .-].*)|.*[a-z](?:Id|ID)")
ALWAYS_ID = re.compile(r"_?id|uu?id|guid|identifier|row[_ .]?(?:id|names?)|__index_level_\d+__", re.I)


def choose(wanted: str, names: Iterable[str], kind: str, source: str | Path | None = None) -> str:
    """The name that the user means: as written, or else the only one that differs in case or spacing."""
    known = list(names)
    if wanted in known:
        return wanted
    if len(alike := [name for name in known if fold(name) == fold(wanted)]) == 1:
        return alike[0]
    near = alike or difflib.get_close_matches(wanted, known)
    hint = f"did you mean {' or '.join(near)}?" if near else f"there are: {listing(known)}"
    raise InputError(f"no {kind} is called {wanted}; {hint}", source)


def fold(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())


def is_reference(name: str) -> bool:
    """Whether a column's name says that it holds ids, as `customer_id` does."""
    return bool(_REFERENCE.fullmatch(name) or ALWAYS_ID.fullmatch(name))


def mentions(sql: str, name: str) -> bool:
    """Whether the name occurs in the SQL as a word."""
    spellings = {name, sql_quoted(name)[1:-1]}
    return any(re.search(rf"(?<!\w){re.escape(each)}(?!\w)", sql, re.I) for each in spellings)


def sql_quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
