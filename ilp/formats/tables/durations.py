"""Lengths of time as seconds, however pandas, a database or ISO 8601 writes them."""

import re
from collections.abc import Sequence
from datetime import timedelta

from ilp.logic.terms import Term
from ilp.task.table import number_term

_NUMBER = r"[-+]?\d+(?:\.\d+)?"
_PLAIN_NUMBER = re.compile(_NUMBER)
_CLOCK = r"(?P<sign>[-+]?)(?P<hours>\d+):(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?"
_IN_WORDS = re.compile(
    rf"(?:(?P<years>{_NUMBER}) years?,? ?)?(?:(?P<months>{_NUMBER}) mon(?:th)?s?,? ?)?"
    rf"(?:(?P<days>{_NUMBER}) days?,? ?)?(?:{_CLOCK})?",
    re.I,
)
_ISO = re.compile(
    rf"(?P<negated>-?)P(?=.*\d)(?:(?P<years>{_NUMBER})Y)?(?:(?P<months>{_NUMBER})M)?(?:(?P<weeks>{_NUMBER})W)?"
    rf"(?:(?P<days>{_NUMBER})D)?(?:T(?:(?P<hours>{_NUMBER})H)?(?:(?P<minutes>{_NUMBER})M)?"
    rf"(?:(?P<seconds>{_NUMBER})S)?)?"
)
_HOUR, _DAY = 3600, 86_400
# A month and a year are as long as SQL's EXTRACT(EPOCH ...) takes them to be.
_CALENDAR_UNITS = {"years": 365.25 * _DAY, "months": 30 * _DAY, "weeks": 7 * _DAY, "days": _DAY}
_CLOCK_UNITS = {"hours": _HOUR, "minutes": 60, "seconds": 1}


def duration_text(length: timedelta) -> str:
    """The text that pandas gives it, which no time of day has."""
    hours, rest = divmod(length.seconds, _HOUR)
    fraction = f".{length.microseconds:06}" if length.microseconds else ""
    return f"{length.days} days {hours:02}:{rest // 60:02}:{rest % 60:02}{fraction}"


def duration_seconds(cell: str) -> Term | None:
    """Its seconds, or None if it is no duration."""
    found = _IN_WORDS.fullmatch(cell) or _ISO.fullmatch(cell)
    if not cell or not found:
        return None
    parts = found.groupdict()
    calendar = sum(float(parts.get(unit) or 0) * size for unit, size in _CALENDAR_UNITS.items())
    clock = sum(float(parts.get(unit) or 0) * size for unit, size in _CLOCK_UNITS.items())
    seconds = calendar - clock if parts.get("sign") == "-" else calendar + clock
    return number_term(round(-seconds if parts.get("negated") else seconds, 6) + 0.0)


def has_duration(cells: Sequence[str]) -> bool:
    """Whether one of them is a duration, and longer than nothing."""
    return any(duration_seconds(cell) for cell in cells if not _PLAIN_NUMBER.fullmatch(cell))


def are_durations(cells: Sequence[str]) -> bool:
    """Whether all are durations, and one cannot be a time of day or a word such as `36 months`."""
    if not all(duration_seconds(cell) is not None for cell in cells):
        return False
    return any(map(_is_only_a_duration, cells))


def _is_only_a_duration(cell: str) -> bool:
    found = _IN_WORDS.fullmatch(cell)
    if found is None:
        return "T" in cell
    return found["hours"] is not None and (found.start("sign") > 0 or not 0 <= int(cell.split(":")[0]) <= 24)
