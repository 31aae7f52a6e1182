"""Values in uncovered examples that the facts spell a little differently."""

import difflib
from collections.abc import Iterator, Sequence

import numpy as np

from ilp.logic.printer import format_term
from ilp.logic.terms import Row
from ilp.task.task import Task

_MOST = 3


def misspelt(task: Task, uncovered: Sequence[Row]) -> Iterator[str]:
    """As `luara` or `'Laura'` for `laura`, and `'7'` for `7`. No rule can join such a value to the facts."""
    if not uncovered or task.table is not None:
        return
    symbols = task.background.symbols
    tables = [task.background.table(p) for p, info in task.usable().items() if info.kind == "facts"]
    in_facts = np.zeros(len(symbols), np.bool_)
    for table in tables:
        in_facts[table] = True
    values = dict.fromkeys(value for row in uncovered for value in row if isinstance(value, str | int))
    if not (strays := [value for value in values if not in_facts[symbols.intern(value)]][:_MOST]):
        return
    known = (symbols.terms[number] for number in np.flatnonzero(in_facts).tolist())
    spelt = {_folded(term): term for term in known if isinstance(term, str | int)}
    for value in strays:
        text = _folded(value)
        if near := [text] if text in spelt else _near(text, list(spelt)):
            yield f"{format_term(value)} is in no table of facts; did you mean {format_term(spelt[near[0]])}?"


def _folded(value: str | int) -> str:
    return str(value).strip().casefold()


def _near(text: str, known: Sequence[str]) -> list[str]:
    """Numbers and numbered names all look alike, so only words are compared."""
    if any(map(str.isdigit, text)):
        return []
    alike = [word for word in known if word[:1] == text[:1] and abs(len(word) - len(text)) < 2]
    return difflib.get_close_matches(text, alike, 1, 0.75)
