"""Dates and times as numbers that read like them: 5 March 2024 at 18:30 is 20240305.183."""

from __future__ import annotations

import re
from datetime import UTC, datetime

from ilp.logic.terms import Real, Term

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_IN_FIGURES = r"\d\d?[-/]\d\d?[-/](?:\d\d){1,2}|\d\d?\.\d\d?\.\d{4}"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d{{4}}-\d\d|{_IN_FIGURES}"
    rf"|(?:[a-z]+,? )?(?:{_DAY}\.?[- ]{_MONTH}|{_MONTH}(?: {_DAY})?),?[- ](?:\d\d){{1,2}}"
)
_TIME = r"\d\d?:\d\d(?::\d\d(?:\.\d+)?)?(?: ?[ap]m)?(?: ?(?:z|utc|[-+]\d\d:?\d\d))?"
_MOMENT = re.compile(rf"(?:{_DATE})(?:,?[ t]{_TIME})?|(?P<time>{_TIME})", re.I)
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
