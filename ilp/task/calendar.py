"""Dates are numbers that read like them: 5 March 2024 at 18:30 is 20240305.183. These are their parts."""

from collections.abc import Callable, Mapping
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats

Moments: TypeAlias = NDArray[np.datetime64]

FIRST_DATE = 10101
"""1 January of the year 1. Smaller numbers are times of day."""
DAY = 86_400
"""In seconds."""


def moments_of(numbers: Floats) -> Moments:
    """To the second. The numbers must all be dates."""
    date, time = np.divmod(np.round(numbers * 1e6).astype(np.int64), 10**6)
    months = (date // 10_000 - 1970) * 12 + date // 100 % 100 - 1
    seconds = (date % 100 - 1) * DAY + time // 10_000 * 3600 + time // 100 % 100 * 60 + time % 100
    return np.asarray(
        months.astype("datetime64[M]").astype("datetime64[s]") + seconds.astype("timedelta64[s]")
    )


def numbers_of(moments: Moments) -> Floats:
    seconds = _seconds(moments) % DAY
    date = PARTS["year"](moments) * 10_000 + PARTS["month"](moments) * 100 + PARTS["day"](moments)
    time = seconds // 3600 * 10_000 + seconds // 60 % 60 * 100 + seconds % 60
    return np.asarray((date * 10**6 + time) / 1e6)


def date_between(below: float, above: float) -> float:
    """A date T near the middle with below =< T < above: a midnight or a full hour, if there is one."""
    first, last = _seconds(moments_of(np.array([below, above]))).tolist()
    middle = (first + last - 1) // 2
    near = ((middle // unit + later) * unit for unit in (DAY, 3600, 60, 1) for later in (0, 1))
    chosen = next((each for each in near if first <= each < last), first)
    return float(numbers_of(np.array([chosen], "datetime64[s]"))[0])


def _seconds(moments: Moments) -> NDArray[np.int64]:
    return _whole(moments, "s")


def _whole(moments: Moments, unit: str) -> NDArray[np.int64]:
    """Whole units since 1970."""
    return moments.astype(f"datetime64[{unit}]").astype(np.int64)


def _end(moments: Moments) -> Floats:
    is_whole_day = _seconds(moments) % DAY == 0
    return numbers_of(moments + (is_whole_day * (DAY - 1)).astype("timedelta64[s]"))


PARTS: Mapping[str, Callable[[Moments], NDArray[np.int64] | Floats]] = {
    "days": lambda moments: _seconds(moments) / DAY,
    "year": lambda moments: _whole(moments, "Y") + 1970,
    "month": lambda moments: _whole(moments, "M") % 12 + 1,
    "day": lambda moments: _whole(moments, "D") - _whole(moments.astype("datetime64[M]"), "D") + 1,
    "weekday": lambda moments: (_whole(moments, "D") + 3) % 7 + 1,
    "hour": lambda moments: _whole(moments, "h") % 24,
    "end": _end,
}
"""`days` are counted from 1970, and Monday is `weekday` 1.

The `end` is the last moment that a date can mean. Many sources write a day as its midnight.
"""
CALENDAR_PARTS = ("year", "month", "day", "weekday", "hour")
"""Those that are worth a test of their own."""


def part_of(numbers: Floats, part: str) -> Floats:
    """NaN stays NaN."""
    is_known = ~np.isnan(numbers)
    parts = np.full(len(numbers), np.nan)
    parts[is_known] = PARTS[part](moments_of(numbers[is_known]))
    return parts
