"""Constants and lengths of time in words."""

from __future__ import annotations

import re
from collections.abc import Mapping

from ilp.logic.printer import format_term
from ilp.logic.terms import Term, bare, is_finite
from ilp.prose.entries import Scale
from ilp.task.calendar import DAY, FIRST_DATE

_UNITS = (("day", DAY), ("hour", 3600), ("minute", 60))
_NAMES: Mapping[Scale, str] = {
    "month": "January February March April May June July August September October November December",
    "weekday": "Monday Tuesday Wednesday Thursday Friday Saturday Sunday",
}


def constant_text(term: Term, scale: Scale = "") -> str:
    """The term as a sentence has it. A word has no quotes, unless it could then be misread."""
    if isinstance(term, str):
        if not term.isprintable():
            return format_term(term)
        return term if re.fullmatch(r"[^\s,.]+(\.\w+)*", term) else f'"{term}"'
    if term == ():
        return "the empty list"
    if isinstance(term, int | float) and is_finite(term):
        if scale in ("date", "moment") and term >= FIRST_DATE:
            return _date_text(term, has_time=scale == "moment" or bool(term % 1))
        if scale == "seconds":
            return span_text(term / DAY)
        if scale in _NAMES and term in range(1, len(named := _NAMES[scale].split()) + 1):
            return named[int(term) - 1]
        if isinstance(term, int) and abs(term) >= 10_000:
            return f"{term:,}" if term % 100 == 0 else str(int(term))  # Others may be ids.
    return format_term(bare(term))


def _date_text(number: float, *, has_time: bool) -> str:
    digits = f"{number:015.6f}"
    date, time = f"{digits[:4]}-{digits[4:6]}-{digits[6:8]}", f"{digits[9:11]}:{digits[11:13]}:{digits[13:]}"
    return f"{date} {time.removesuffix(':00')}" if has_time else date


def span_text(days: float) -> str:
    """A length of time, in the largest unit of which it is a whole number."""
    seconds = round(days * DAY, 3)
    for unit, size in _UNITS:
        if seconds % size == 0 or (unit == "day" and abs(days) > 2):
            return _counted(seconds / size, unit)
    return _counted(seconds, "second")


def _counted(number: float, unit: str) -> str:
    return f"{number:,.10g} {unit}{'' if number == 1 else 's'}"
