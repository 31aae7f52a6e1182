"""From a column's cells to terms. Each distinct cell is read once."""

from __future__ import annotations

import math
import numbers
import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from decimal import Decimal
from itertools import count
from typing import Any, Literal, TypeAlias, TypeVar

import numpy as np

from ilp.errors import InputError
from ilp.formats.tables.durations import duration_text
from ilp.formats.text import MAX_NESTING
from ilp.logic.rows import Ids
from ilp.logic.terms import Real, Term
from ilp.task.table import Column, number_term

T = TypeVar("T")
Mark: TypeAlias = Literal[".", ","]
"""The decimal mark."""

MISSING = frozenset({"", "?"})
# Among words these may be real values, such as Namibia's code.
_NO_NUMBER = re.compile(
    r"\??|n/?a|n\.a\.|nan|null|none|\.|[-\u2013\u2014]+|#(n/a|[a-z]+!|div/0!|name\?)", re.I
)
_PLAIN_NUMBER = re.compile(r"0|-?[1-9][0-9]{0,99}|-?(?:0|[1-9][0-9]*)\.[0-9]*[1-9]")
PLAIN_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
PLAIN_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
PLAIN_OR_EMPTY = re.compile(f"{PLAIN_DECIMAL.pattern}|")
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


class Factorized:
    """A column's cells, taken a batch at a time, as codes for the distinct ones in order of appearance."""

    def __init__(self) -> None:
        self._places = defaultdict[Any, int](count().__next__)
        self._codes = [np.empty(0, np.int32)]

    def extend(self, cells: Sequence[Any]) -> None:
        try:
            self._codes.append(np.fromiter(map(self._places.__getitem__, cells), np.int32, len(cells)))
        except (TypeError, ValueError):  # lists and buffers
            self.extend([value_term(cell) for cell in cells])

    def __contains__(self, cell: object) -> bool:
        return cell in self._places

    def result(self) -> tuple[Ids, list[Any]]:
        return np.concatenate(self._codes), list(self._places)


def all_match(pattern: re.Pattern[str], cells: Sequence[Any]) -> bool:
    """A large column's cells mostly have one plain form, and can then be read in bulk."""
    try:
        lines = "\n" + "\n".join(cells)
    except TypeError:
        return False
    before_misfit = re.compile(rf"\n(?!(?:{pattern.pattern})$)", pattern.flags | re.M)
    return lines.count("\n") == len(cells) and not before_misfit.search(lines)


def factorize(cells: Sequence[T]) -> tuple[Ids, list[T]]:
    """Each cell's place among the distinct ones, and those."""
    column = Factorized()
    column.extend(cells)
    return column.result()


def column(name: str, codes: Ids, terms: Sequence[Term | None], numeric: bool | None = None) -> Column:
    """Cell i holds `terms[codes[i]]`. Equal terms are merged, and None is a missing value."""
    values = tuple(term for term in dict.fromkeys(terms) if term is not None)
    if numeric is None:
        numeric = bool(values) and set(map(type, values)) <= {int, Real}
    if tuple(terms[: len(values)]) == values and all(term is None for term in terms[len(values) :]):
        return Column(
            name,
            codes if len(terms) == len(values) else np.where(codes < len(values), codes, -1),
            values,
            numeric,
        )
    places: dict[Term | None, int] = {None: -1} | dict(zip(values, range(len(values)), strict=True))
    return Column(name, np.array([places[term] for term in terms], np.int32)[codes], values, numeric)


def value_term(cell: object, depth: int = 0) -> Term | None:
    if isinstance(cell, str):
        return text_term(cell)
    if isinstance(cell, bytes | bytearray | memoryview):
        return text_term(bytes_text(bytes(cell)))
    if isinstance(cell, np.datetime64 | np.timedelta64):
        return value_term(cell.astype(f"{cell.dtype.char}8[us]").item())
    if isinstance(cell, bool | np.bool_):
        return "true" if cell else "false"
    if isinstance(cell, int | np.integer):
        return int(cell)
    if isinstance(cell, Decimal) and cell.is_finite():
        if cell == cell.to_integral_value():
            return int(cell)
        # As a float, one with more digits would merge with its neighbours.
        return Real(cell) if Decimal(repr(float(cell))) == cell else str(cell)
    if isinstance(cell, np.float32 | np.float16):  # 0.1, and not 0.10000000149
        return float_term(float(str(cell)))
    if isinstance(cell, float | numbers.Real | Decimal):
        return float_term(float(cell))
    if cell is None or type(cell).__name__ in ("NAType", "NaTType"):
        return None
    if isinstance(cell, list | tuple | np.ndarray):
        if depth > MAX_NESTING:
            raise InputError(f"a cell holds lists nested deeper than the limit of {MAX_NESTING}")
        return tuple("?" if (term := value_term(item, depth + 1)) is None else term for item in cell)
    if isinstance(cell, datetime) and cell.time() == time() and not cell.utcoffset():
        return cell.date().isoformat()
    return duration_text(cell) if isinstance(cell, timedelta) else str(cell)


def bytes_text(cell: bytes) -> str:
    """The text that it encodes, or its hexadecimal digits if it is none."""
    text = cell.decode(errors="replace")
    return text if "\ufffd" not in text and " ".join(text.split()).isprintable() else cell.hex()


def float_term(value: float) -> Term | None:
    return None if math.isnan(value) else number_term(value)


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
    return int(digits) if digits.lstrip("-").isdigit() else float_term(float(digits))
