"""Slips in the data that may be why the rules are not exact."""

import difflib
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, Symbols
from ilp.logic.terms import Predicate, Row
from ilp.phrases import NextStep
from ilp.program.theory import Theory
from ilp.task.task import Task

_MOST = 3


def hints(task: Task, theory: Theory) -> Iterator[str]:
    if task.kind.is_of_rows or theory.regression or not (theory.uncovered or theory.covered.neg):
        return
    tables = task.tables()
    yield from _misspelt(theory.uncovered, tables, task.background.symbols)


def _misspelt(uncovered: Sequence[Row], tables: Mapping[Predicate, Ids], symbols: Symbols) -> Iterator[str]:
    """As `luara` or `'Laura'` for `laura`, and `'7'` for `7`. No rule can join such a value to the facts."""
    in_facts = np.zeros(len(symbols), np.bool_)
    for table in tables.values():
        in_facts[table] = True
    values = dict.fromkeys(value for row in uncovered for value in row if isinstance(value, str | int))
    if not (strays := [value for value in values if not in_facts[symbols.intern(value)]][:_MOST]):
        return
    known = (symbols.terms[number] for number in np.flatnonzero(in_facts).tolist())
    spelt = {_folded(term): term for term in known if isinstance(term, str | int)}
    for value in strays:
        text = _folded(value)
        if near := [text] if text in spelt else _near(text, list(spelt)):
            meant = format_term(spelt[near[0]])
            yield NextStep(f"{format_term(value)} is in no table of facts; did you mean {meant}?")


def _folded(value: str | int) -> str:
    return str(value).strip().casefold()


def _near(text: str, known: Sequence[str]) -> list[str]:
    """Numbers and numbered names all look alike, so only words are compared."""
    if any(map(str.isdigit, text)):
        return []
    alike = [word for word in known if word[:1] == text[:1] and abs(len(word) - len(text)) < 2]
    return difflib.get_close_matches(text, alike, 1, 0.75)
