"""Dates and times as numbers that read like them: 5 March 2024 at 18:30 is 20240305.183."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ilp.formats.names import says_birth, says_time
from ilp.formats.tables.cells import all_match, says_no_number
from ilp.logic.terms import Real, Term
from ilp.task.calendar import numbers_of
from ilp.task.table import number_term

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_YEAR = r"(?:\d\d){1,2}"
_ZONE = r"z|(?:utc|gmt)?[-+]\d\d?(?::?\d\d)?(?: utc)?|utc|gmt"
_TIME = rf"\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?[ap]m)?(?: ?(?P<zone>{_ZONE}))?"
_DATE = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/]\d\d?[-/]{_YEAR}|\d\d?\.\d\d?\.\d{{4}}|\d\d\.\d\d\.\d\d"
    rf"|(?:[a-z]+,? )?(?:{_DAY}\.?[-/ ]?{_MONTH},?[-/ ]?|{_MONTH}[- ]{_DAY},?[- ]){_YEAR}"
    rf"|\d{{4}}[- ]{_MONTH}[- ]\d\d?"
)
_MOMENT = re.compile(rf"(?P<date>{_DATE})(?:,?[ t:](?P<time>{_TIME}))?", re.I)
_TIME_OF_DAY = re.compile(rf"(?:0 days )?(?P<time>{_TIME})", re.I)
_WHOLE_MONTH = re.compile(
    rf"\d{{4}}[-/]\d\d|\d\d?/\d{{4}}|\d{{4}}[- ]{_MONTH}|{_MONTH},?[- /]?\d{{4}}"
    rf"|(?P<name>{_MONTH})(?:[-/]| ?')(?P<year>\d\d)",
    re.I,
)
_COMPACT = re.compile(r"((?:19|20)\d\d)(\d\d)(?:(\d\d)(?:[T _-]?(\d\d):?(\d\d):?(\d\d)?Z?)?)?")
ISO = re.compile(r"[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}(?:[ T][0-9]{2}:[0-9]{2}(?::[0-9]{2}(?:\.[0-9]+)?)?Z?)?")
_IN_FIGURES = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d+)")
_SHORT_YEAR = re.compile(r"(?<!\d)\d\d$")
_EXTREMES = {"infinity": datetime.max, "-infinity": datetime.min}
_MONTHS, _DAYS, _CENTURY = 12, 31, 100
_UNIX_TIMES = {"unix_seconds": 1, "unix_milliseconds": 10**3, "unix_microseconds": 10**6}
_UNIX_TIME = re.compile(r"[0-9]{9,16}(?:\.[0-9]+)?")
_UNIX_RANGE = (631_152_000, 4_102_444_800)
"""In seconds, from 1990 to 2100."""
ORDERS = ("day_first", "month_first")

_USUAL_CENTURY, _CENTURY_OF_BIRTHS = 1950, 1930
_UNSTATED_CENTURY = 1977
"""Rules files of format 2 do not say. This is how they were read when that was released."""
_FEWEST_COMPACT = 8
"""Different numbers that must all read as dates, where the column's name does not say that they are."""


@dataclass(frozen=True)
class DateStyle:
    """How one column writes its dates. It is kept in the `details` of the column's type."""

    order: str = ""
    """`day_first`, `month_first` or `year_first`, if any date has shown it."""
    century: int | None = None
    """The first of the hundred years that two digits can mean."""
    odd_forms: frozenset[str] = frozenset()
    """Those of the cells that were no dates in training, such as `unknown`."""
    ticks: int = 0
    """In a second, if its numbers count the time since 1970."""

    @classmethod
    def of_details(cls, details: Collection[str]) -> DateStyle:
        order = next((each for each in details if each.endswith("_first")), "")
        years = [each.removeprefix("from_") for each in details if re.fullmatch(r"from_\d{4}", each)]
        odd = frozenset(each.removeprefix("odd ") for each in details if each.startswith("odd "))
        ticks = next((count for name, count in _UNIX_TIMES.items() if name in details), 0)
        return cls(order, int(years[0]) if years else None, odd, ticks)

    def details(self) -> tuple[str, ...]:
        century = [] if self.century is None else [f"from_{self.century}"]
        unix = (name for name, count in _UNIX_TIMES.items() if count == self.ticks)
        return (
            *filter(None, [self.order]),
            *century,
            *unix,
            *(f"odd {each}" for each in sorted(self.odd_forms)),
        )

    def allows(self, cell: str) -> bool:
        """Whether a cell that is no date may be taken for a missing one."""
        if says_no_number(cell) or form_of(cell) in self.odd_forms:
            return True
        return self.century is None and not re.search(r"\d", cell)  # Format 2 kept no forms.


def form_of(cell: str) -> str:
    """The cell with `9` for each run of digits and `a` for each run of letters."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+(?: [^\W\d_]+)*", "a", cell))


def style_of(name: str, cells: Sequence[str]) -> DateStyle | None:
    """The style of a column's different cells, or None unless most are dates and in one order."""
    century = _CENTURY_OF_BIRTHS if says_birth(name) else _USUAL_CENTURY
    if iso_numbers(cells) is not None:
        return DateStyle(century=century)
    moments = [cell for cell in cells if looks_like_date(cell)] or _compact_dates(name, cells)
    if 2 * len(moments) < len(cells) or not moments:
        units = (DateStyle(century=century, ticks=count) for count in _UNIX_TIMES.values() if says_time(name))
        return next((style for style in units if unix_numbers(cells, style) is not None), None)
    order = "year_first" if _are_year_first(moments) else order_shown(moments)
    if not order and any(map(depends_on_order, moments)):
        return None
    style = DateStyle(order, _century_of(moments, order, century))
    odd = [cell for cell in cells if date_number(cell, style) is None]
    return replace(style, odd_forms=frozenset(map(form_of, odd))) if 2 * len(odd) < len(cells) else None


def _compact_dates(name: str, cells: Sequence[str]) -> list[str]:
    """The cells such as 20240305, if they cannot well be plain numbers."""
    found = [cell for cell in cells if _COMPACT.fullmatch(cell) and _moment(cell, DateStyle())]
    if says_time(name) or not all(map(str.isdecimal, found)):
        return found
    has_days = all(len(cell) > len("202403") for cell in found)
    months = {cell[: len("202403")] for cell in found}
    is_sure = has_days and len(found) == len(cells) >= _FEWEST_COMPACT and len(months) > 1
    return found if is_sure else []


def _are_year_first(cells: Sequence[str]) -> bool:
    """Whether the last of three short numbers takes every day's value while the first hardly varies."""
    found = [each for each in map(_IN_FIGURES.match, cells) if each and len(each[3]) == 2]
    firsts, lasts = {int(each[1]) for each in found}, {int(each[3]) for each in found}
    if not found or max(lasts) > _DAYS or min(lasts) < 1 or any(int(each[2]) > _MONTHS for each in found):
        return False
    return max(firsts) > _DAYS or (min(firsts) > _MONTHS and len(lasts) > max(_MONTHS, 3 * len(firsts)))


def _century_of(cells: Sequence[str], order: str, usual: int) -> int:
    """The usual one, unless it would cut the run of two-digit years in two."""
    years = sorted({year for cell in cells if (year := short_year(cell, order)) is not None})
    if len(years) < 2:
        return usual
    gaps = np.diff(years, append=years[0] + _CENTURY)
    before_usual = np.searchsorted(years, usual % _CENTURY) - 1
    if gaps[before_usual] == gaps.max():
        return usual
    widest = int(gaps.argmax())
    middle = years[widest] + 1 + int(gaps[widest]) // 2
    first = usual - (usual - middle) % _CENTURY
    return max(first, 1900) if widest == len(years) - 1 else first


def short_year(cell: str, order: str) -> int | None:
    """Its year, if that has only two digits."""
    if found := _WHOLE_MONTH.fullmatch(cell):
        return int(found["year"]) if found["year"] else None
    if not (found := _MOMENT.fullmatch(cell)) or re.search(r"\d{4}", found["date"]):
        return None
    digits = re.match(r"\d+", cell) if order == "year_first" else _SHORT_YEAR.search(found["date"])
    return int(digits[0]) if digits else None


_DATE_FORMS = (_MOMENT, _TIME_OF_DAY, _WHOLE_MONTH)


def looks_like_date(cell: str) -> bool:
    return cell in _EXTREMES or any(each.fullmatch(cell) for each in _DATE_FORMS)


def may_hold_dates(cells: Sequence[str]) -> bool:
    """Whether one looks like a date, or is digits that read like one."""
    forms = (*_DATE_FORMS, _COMPACT, _UNIX_TIME)
    return any(cell in _EXTREMES for cell in cells) or any(any(map(each.fullmatch, cells)) for each in forms)


def order_shown(cells: Iterable[str], known: str = "") -> str:
    """The one order of day and month that suits all the cells and what is `known`, or else none."""
    if known == "year_first":
        return known
    orders = set([known] if known else ORDERS).intersection(*map(_possible_orders, cells))
    return orders.pop() if len(orders) == 1 else ""


def _possible_orders(cell: str) -> set[str]:
    orders = set(ORDERS)
    if found := _IN_FIGURES.match(cell):
        if int(found[1]) > _MONTHS:
            orders.remove("month_first")
        if int(found[2]) > _MONTHS:
            orders.remove("day_first")
    return orders or set(ORDERS)  # It is no date at all, and tells nothing of the others.


def depends_on_order(cell: str) -> bool:
    found = _IN_FIGURES.match(cell)
    return bool(found and int(found[1]) != int(found[2]) and max(int(found[1]), int(found[2])) <= _MONTHS)


def quick_numbers(cells: Sequence[object], style: DateStyle) -> NDArray[np.float64] | None:
    """The numbers that `date_number` gives, in one pass, if the cells allow that."""
    numbers = iso_numbers(cells)
    return unix_numbers(cells, style) if numbers is None else numbers


def iso_numbers(cells: Sequence[object]) -> NDArray[np.float64] | None:
    """None unless every cell is a plain ISO date."""
    if not all_match(ISO, cells):
        return None
    try:
        return numbers_of(np.array([str(cell)[:19].rstrip("Z") for cell in cells], "datetime64[s]"))
    except ValueError:  # There is no such day.
        return None


def unix_numbers(cells: Sequence[object], style: DateStyle) -> NDArray[np.float64] | None:
    """None unless every cell is a Unix time in that style."""
    texts = list(map(str, cells))
    if not style.ticks or not texts or not all_match(_UNIX_TIME, texts):
        return None
    seconds = np.array(texts, np.float64) // style.ticks
    if seconds.min() < _UNIX_RANGE[0] or seconds.max() > _UNIX_RANGE[1]:
        return None
    return numbers_of(seconds.astype(np.int64).astype("datetime64[s]"))


def date_number(cell: str, style: DateStyle) -> Term | None:
    """Its number in UTC, or None if it is no date. A time alone is its hours, and the rest a fraction."""
    if (unix := unix_numbers([cell], style)) is not None:
        return number_term(float(unix[0]))
    time_alone = _TIME_OF_DAY.fullmatch(cell)
    moment = _moment(f"2000-01-01 {time_alone['time']}" if time_alone else cell, style)
    try:
        moment = moment.astimezone(UTC) if moment and moment.tzinfo else moment
    except OverflowError:
        return None
    if moment is None:
        return None
    if time_alone:
        whole, fraction = moment.hour, f"{moment.minute:02}{moment.second:02}"
    else:
        whole = moment.year * 10_000 + moment.month * 100 + moment.day
        fraction = f"{moment.hour:02}{moment.minute:02}{moment.second:02}"
    return Real(f"{whole}.{fraction}") if int(fraction) else whole


def zone_offsets(cells: Iterable[object]) -> set[timedelta | None]:
    """The offsets from UTC that the dates are written with. None stands for those that give no zone."""
    found = (_MOMENT.fullmatch(cell) if isinstance(cell, str) else None for cell in cells)
    zones = {each["zone"] if each else None for each in found}
    moments = (_moment(f"2000-01-01 00:00 {zone or ''}".strip(), DateStyle()) for zone in zones)
    return {moment.utcoffset() if moment else None for moment in moments}


def _moment(cell: str, style: DateStyle) -> datetime | None:
    try:
        if compact := _COMPACT.fullmatch(cell):
            year, month, day, hour, minute, second = (int(each or 0) for each in compact.groups())
            return datetime(year, month, day if compact[3] else 1, hour, minute, second)
        if month_only := _WHOLE_MONTH.fullmatch(cell):
            return _parsed(
                f"1 {month_only['name']} {month_only['year']}" if month_only["name"] else cell, style
            )
        if found := _MOMENT.fullmatch(cell):
            # The library reads GMT+3 as POSIX does, with the sign reversed.
            time = re.sub(r"(?i)(?:utc|gmt)(?=[-+])|(?<=[-+]\d{4}) utc", "", found["time"] or "")
            return _parsed(f"{found['date']} {time}".strip(), style)
    except (ValueError, OverflowError):
        return None
    return _EXTREMES.get(cell)


def _parsed(text: str, style: DateStyle) -> datetime:
    if re.match(r"\d{4}-\d\d-\d\d(?: \d\d:[-+:.\dZ]+)?$", text):
        return datetime.fromisoformat(text)
    order = style.order if _IN_FIGURES.match(text) else ""
    is_year_first = order == "year_first" and not re.match(r"\S*\d{4}", text)
    parser = _parser(style.century or _UNSTATED_CENTURY)
    moment: datetime = parser.parse(
        text, default=datetime(2000, 1, 1), dayfirst=order == "day_first", yearfirst=is_year_first
    )
    return moment


@cache
def _parser(century: int) -> Any:
    """The library's own century moves with today's date."""
    from dateutil.parser import parser, parserinfo

    class FixedCentury(parserinfo):
        def convertyear(self, year: int, century_specified: bool = False) -> int:
            if century_specified or year >= _CENTURY:
                return year
            return century + (year - century) % _CENTURY

    return parser(FixedCentury())
