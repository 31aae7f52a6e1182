"""Matches the name that a user typed to a column, a sheet or a relation."""

import difflib
from collections.abc import Iterable
from pathlib import Path

from ilp.errors import InputError
from ilp.phrases import listing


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
