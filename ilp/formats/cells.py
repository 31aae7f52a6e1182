"""From a column's cells to terms. Each distinct cell is read once."""

from __future__ import annotations

import math
import numbers
import re
from collections.abc import Iterable, Sequence
from datetime import datetime, time
from decimal import Decimal
from typing import Literal, TypeAlias, TypeVar

import numpy as np

from ilp.errors import InputError
from ilp.formats.text import MAX_NESTING
from ilp.logic.rows import Ids
from ilp.logic.terms import Real, Term
from ilp.task.table import Column

T = TypeVar("T")
Mark: TypeAlias = Literal[".", ","]
"""The decimal mark."""

MISSING = frozenset({"", "?"})
# Among words these may be real values, such as Namibia's code.
_MISSING_NUMBERS = MISSING | {
    "na",
    "n/a",
    "#n/a",
    "n.a.",
    "nan",
    "null",
    "none",
    "-",
    "--",
    ".",
    "\u2013",
    "\u2014",
}
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,99}|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]")
_CURRENCY = "$€£¥₹"
_GAPS = " \u00a0\u202f'\u2019"


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:0|[1-9][0-9]{{0,99}}|[1-9][0-9]{{0,2}}(?:[{group}{_GAPS}][0-9]{{3}}){{1,9}})"
    amount = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"
    return re.compile(rf"([-+\u2212]?)(?:[{_CURRENCY}]\s?(-?))?({amount})(?:\s?[%{_CURRENCY}])?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", "," + _GAPS), ",": str.maketrans(",", ".", "." + _GAPS)}


def factorize(cells: Sequence[T]) -> tuple[Ids, list[T]]:
    """The distinct cells in order of appearance, and each cell's place among them."""
    distinct = list(dict.fromkeys(cells))
    places = dict(zip(distinct, range(len(distinct)), strict=True))
    return np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)), distinct


def column(name: str, codes: Ids, terms: Sequence[Term | None], numeric: bool | None = None) -> Column:
    """Cell i holds `terms[codes[i]]`. Equal terms are merged, and None is a missing value."""
    values = tuple(term for term in dict.fromkeys(terms) if term is not None)
    places: dict[Term | None, int] = {None: -1} | dict(zip(values, range(len(values)), strict=True))
    if numeric is None:
        numeric = bool(values) and set(map(type, values)) <= {int, Real}
    return Column(name, np.array([places[term] for term in terms], np.int32)[codes], values, numeric)


def value_column(name: str, cells: Sequence[object], numeric: bool | None = None) -> Column:
    """From typed cells, as data frames and databases hold them."""
    try:
        codes, distinct = factorize(cells)
    except TypeError:  # lists
        codes, distinct = factorize([value_term(cell) for cell in cells])
    terms = [value_term(cell) for cell in distinct]
    if numeric is None and any(isinstance(term, str) for term in terms):  # numbers held as text
        terms = numbers_in(("" if term is None else str(term) for term in terms), ".") or terms
    return column(name, codes, terms, numeric)


def value_term(cell: object, depth: int = 0) -> Term | None:
    if isinstance(cell, str):
        return text_term(cell)
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, int | np.integer):
        return int(cell)
    if isinstance(cell, float | numbers.Real | Decimal):
        return number_term(float(cell))
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, list | tuple | np.ndarray):
        if depth > MAX_NESTING:
            raise InputError(f"a cell holds lists nested deeper than the limit of {MAX_NESTING}")
        return tuple("?" if (term := value_term(item, depth + 1)) is None else term for item in cell)
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date().isoformat()
    return cell.hex() if isinstance(cell, bytes) else str(cell)


def number_term(value: float) -> Term | None:
    """Whole numbers are integers, so that 2 and 2.0 are one value whichever program saved them."""
    if math.isnan(value):
        return None
    return int(value) if value.is_integer() and abs(value) < 2**53 else Real(value)


def text_term(cell: str) -> Term | None:
    """An atom, unless it is a number that prints as written: 007 keeps its zeros, and 7 is always 7."""
    text = str(cell).strip()
    if _PLAIN_NUMBER.fullmatch(text):
        if "." not in text:
            return int(text)
        if repr(float(text)) == text:
            return Real(text)
    return None if text in MISSING else text


def numbers_in(cells: Iterable[str], mark: Mark) -> list[Term | None] | None:
    """The cells as numbers with this decimal mark, or None if some cell is no such number."""
    terms: list[Term | None] = []
    for cell in cells:
        if cell.isdecimal() and cell[0] != "0" and len(cell) < 100:
            terms.append(int(cell))
        elif found := _NUMBER[mark].fullmatch(cell.strip()):
            digits = ("-" if found[1] not in "+" or found[2] else "") + found[3].translate(_TO_PYTHON[mark])
            terms.append(int(digits) if digits.lstrip("-").isdigit() else number_term(float(digits)))
        elif cell.strip().lower() in _MISSING_NUMBERS:
            terms.append(None)
        elif cell.strip().lower().lstrip("+-") in ("inf", "infinity"):
            terms.append(Real(cell))
        else:
            return None
    return terms if any(term is not None for term in terms) else None
