"""From a column's cells to terms. Each distinct cell is read once."""

from __future__ import annotations

import math
import numbers
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time
from decimal import Decimal
from itertools import count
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
_NO_NUMBER = re.compile(
    r"\??|n/?a|n\.a\.|nan|null|none|\.|[-\u2013\u2014]+|#(n/a|[a-z]+!|div/0!|name\?)", re.I
)
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,99}|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]")
_PADDING = re.compile(r"^([-+]?)0+(?=[0-9])")
_ACCOUNTING = re.compile(r"\((.*)\)|(.*)-")
_BOOLEANS = {spell(word): word for word in ("true", "false") for spell in (str.upper, str.title)}
_CURRENCY = "$€£¥₹"
_GAPS = " '\u2019"


def _number_pattern(mark: str, group: str) -> re.Pattern[str]:
    whole = rf"(?:0|[1-9][0-9]{{0,99}}|[1-9][0-9]{{0,2}}(?:[{group}{_GAPS}][0-9]{{3}}){{1,9}})"
    amount = rf"(?:{whole}(?:[{mark}][0-9]*)?|[{mark}][0-9]+)(?:[eE][-+]?[0-9]{{1,3}})?"
    return re.compile(rf"([-+\u2212]?)(?:[{_CURRENCY}] ?(-?))?({amount})(?: ?[%{_CURRENCY}])?")


_NUMBER = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", "," + _GAPS), ",": str.maketrans(",", ".", "." + _GAPS)}


def factorize(cells: Sequence[T]) -> tuple[Ids, list[T]]:
    """The distinct cells in order of appearance, and each cell's place among them."""
    places = defaultdict[T, int](count().__next__)
    return np.fromiter(map(places.__getitem__, cells), np.int32, len(cells)), list(places)


def column(name: str, codes: Ids, terms: Sequence[Term | None], numeric: bool | None = None) -> Column:
    """Cell i holds `terms[codes[i]]`. Equal terms are merged, and None is a missing value."""
    values = tuple(term for term in dict.fromkeys(terms) if term is not None)
    places: dict[Term | None, int] = {None: -1} | dict(zip(values, range(len(values)), strict=True))
    if numeric is None:
        numeric = bool(values) and set(map(type, values)) <= {int, Real}
    return Column(name, np.array([places[term] for term in terms], np.int32)[codes], values, numeric)


def value_term(cell: object, depth: int = 0) -> Term | None:
    if isinstance(cell, str):
        return text_term(cell)
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, int | np.integer):
        return int(cell)
    if isinstance(cell, Decimal) and cell.is_finite():
        if cell == cell.to_integral_value():
            return int(cell)
        # As a float, one with more digits would merge with its neighbours.
        return Real(cell) if Decimal(repr(float(cell))) == cell else str(cell)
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


def name_term(name: str) -> Term:
    """An atom, unless it is a number that prints as written: 007 keeps its zeros, and 7 is always 7."""
    if _PLAIN_NUMBER.fullmatch(name):
        if "." not in name:
            return int(name)
        if repr(float(name)) == name:
            return Real(name)
    return name


def text_term(cell: str) -> Term | None:
    text = str(cell).strip()
    return None if text in MISSING else name_term(_BOOLEANS.get(text, text))


def is_number(cell: str, mark: Mark) -> bool:
    try:
        return read_number(cell, mark) is not None
    except ValueError:
        return False


def says_no_number(cell: str) -> bool:
    return bool(_NO_NUMBER.fullmatch(cell.strip()))


def unpadded(cell: str) -> str:
    return _PADDING.sub(r"\1", cell.strip())


def read_number(cell: str, mark: Mark) -> Term | None:
    """None if it says that the number is missing. Leading zeros make a code, which is no number."""
    if cell.isdecimal() and cell[0] != "0" and len(cell) < 100:
        return int(cell)
    text = unicodedata.normalize("NFKC", cell).strip()
    if _NO_NUMBER.fullmatch(text):
        return None
    if negative := _ACCOUNTING.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if text.lower() in ("inf", "+inf", "-inf", "infinity", "+infinity", "-infinity"):
        return Real(text)
    if not (found := _NUMBER[mark].fullmatch(text)):
        raise ValueError(cell)
    digits = ("-" if found[1] not in "+" or found[2] else "") + found[3].translate(_TO_PYTHON[mark])
    return int(digits) if digits.lstrip("-").isdigit() else number_term(float(digits))
