"""Dates and times as numbers that read like them: 5 March 2024 at 18:30 is 20240305.183."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import UTC, datetime

import numpy as np
from numpy.typing import NDArray

from ilp.formats.tables.cells import all_match
from ilp.logic.terms import Real, Term
from ilp.task.calendar import numbers_of

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_IN_FIGURES = r"\d\d?[-/]\d\d?[-/](?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-\d\d|{_IN_FIGURES}"
    rf"|(?:[a-z]+,? )?(?:{_DAY}\.?[- ]{_MONTH}|{_MONTH}(?: {_DAY})?),?[- ](?:\d\d){{1,2}}"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_MOMENT = re.compile(rf"(?:{_DATE})(?:,?[ t]{_TIME})?|(?P<time>{_TIME})", re.I)
ISO = re.compile(r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?Z?)?")
_DAY_AND_MONTH = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.]\d")
_MONTHS = 12
ORDERS = ("day_first", "month_first")


def looks_like_date(cell: str) -> bool:
    return bool(_MOMENT.fullmatch(cell))


def possible_orders(cell: str) -> set[str]:
    """The orders in which its day and month could have been written."""
    orders = set(ORDERS)
    if found := _DAY_AND_MONTH.match(cell):
        if int(found[1]) > _MONTHS:
            orders.remove("month_first")
        if int(found[2]) > _MONTHS:
            orders.remove("day_first")
    return orders


def depends_on_order(cell: str) -> bool:
    found = _DAY_AND_MONTH.match(cell)
    return bool(found and int(found[1]) != int(found[2]) and len(possible_orders(cell)) == 2)


def iso_numbers(cells: Sequence[object]) -> NDArray[np.float64] | None:
    """As `date_number` gives them, in one pass. None unless every cell is a plain ISO date."""
    if not all_match(ISO, cells):
        return None
    try:
        return numbers_of(np.array([str(cell)[:19].rstrip("Z") for cell in cells], "datetime64[s]"))
    except ValueError:  # There is no such day.
        return None


def date_number(cell: str, *, day_first: bool) -> Term | None:
    """None if it is no date. A time alone is its hours, with the rest after the point."""
    from dateutil.parser import parse

    if not (found := _MOMENT.fullmatch(cell)):
        return None
    try:
        day_first = day_first and bool(_DAY_AND_MONTH.match(cell))
        moment = parse(cell, default=datetime(2000, 1, 1), dayfirst=day_first)
        moment = moment.astimezone(UTC) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    whole, fraction = moment.strftime("%H.%M%S" if found["time"] else "%Y%m%d.%H%M%S").split(".")
    return Real(f"{int(whole)}.{fraction}") if int(fraction) else int(whole)
