"""What a date says of its row, as far as names and values show. Every guess errs towards hiding a row."""

from __future__ import annotations

import re
from datetime import timedelta

import numpy as np

from ilp.formats.names import says_birth, says_lasting_thing, words_of
from ilp.formats.tables.dates import zone_offsets
from ilp.task.calendar import part_of
from ilp.task.table import Column, Table

_DEADLINE = re.compile(r"\b(due|deadline|required|promised|expir\w*|until|valid to)\b")
_PLAN = re.compile(r"\b(due|deadline|required|promised|sched\w*|planned|expected|estimated|requested)\b")
_ENDING = re.compile(r"\b(end\w*|closed|cancel\w*|deleted|discontinued|left|retired)\b")
_OVERWRITTEN = re.compile(r"\b(last|latest|final|recent|updated?|modified|changed)\b")
_BEGINNING = re.compile(
    r"\b(sign ?up|signed|join\w*|since|first|launch\w*|open\w*|founded|release\w*|hire\w*|regist\w*|enrol\w*"
    r"|introduced|listed|added|published|built|installed)\b"
)
_TIME_OF_ROW = re.compile(r"date|day|time|datetime|timestamp|ts|at|when|created( .*)?")
_SURELY_TIME = re.compile(rf"{_TIME_OF_ROW.pattern}|.* (at|date|datetime|timestamp|ts)")
_ENOUGH_FILLED = 0.5
"""Of the rows that the fullest date has. An emptier one, such as a cancellation, is of a later event."""
_FEWEST_TO_SHOW_A_PATTERN = 3
_LONGEST_MONTH, _LONGEST_YEAR, _ANY_ZONE = 31, 366, 2
"""Days."""


def _says(role: re.Pattern[str], name: str) -> bool:
    return bool(role.search(" ".join(words_of(name))))


def is_planned(date: Column) -> bool:
    """Whether it is known before it comes."""
    return _says(_PLAN, date.heading)


def is_deadline(date: Column) -> bool:
    return _says(_DEADLINE, date.heading)


def is_overwritten(date: Column) -> bool:
    """Whether it moves on, as `last_login` does, so that even an early value tells of what came later."""
    return _says(_OVERWRITTEN, date.heading)


def dates_of(table: Table) -> list[Column]:
    """Its dates that could date a row, by name, so that the order of the columns decides nothing."""
    dates = (c for c in table.features if c.is_date and c.values and not says_birth(c.heading))
    return sorted(dates, key=lambda column: column.heading)


def completing_dates(table: Table) -> list[Column]:
    """The dates that must all be past before a row's cells are known. None is implied by another."""
    dates = dates_of(table)
    dates = _filled([date for date in dates if not is_deadline(date)] or dates)
    for date in list(dates):
        if any(other is not date and _follows(other, date) for other in dates):
            dates = [each for each in dates if each is not date]
    return dates


def beginning_date(table: Table) -> Column | None:
    """The date from which a row exists: the one that most often comes first."""
    roles = (_DEADLINE, _ENDING, _OVERWRITTEN)
    dates = [date for date in dates_of(table) if not any(_says(role, date.heading) for role in roles)]
    dates = [date for date in dates if (date.codes >= 0).mean() > _ENOUGH_FILLED]
    return max(
        dates, key=lambda d: sum((d.numbers() <= other.numbers()).sum() for other in dates), default=None
    )


def lasts(table: Table, dates: list[Column]) -> bool:
    """Whether its rows are things that go on after their dates, as a customer does and an order does not."""
    return says_lasting_thing(table.name) or any(_says(_BEGINNING, date.heading) for date in dates)


def unread_date(table: Table) -> str | None:
    """The heading of a column that is called like a date, and holds something else."""
    for column in sorted(table.source, key=lambda column: column.name):
        is_read = column.type is not None and column.type.holds in ("dates", "durations")
        if not is_read and len(column.values) > 1 and _SURELY_TIME.fullmatch(" ".join(words_of(column.name))):
            return None if column.name.lower() == "day" and dates_of(table) else column.name
    return None


def margin(date: Column, written: Column, clock: Column, written_clock: Column) -> float:
    """The days by which a date must precede the clock, beyond its own end, to be known to be earlier."""
    numbers, now = date.value_numbers[:-1], clock.value_numbers[:-1]
    is_in_months = any(isinstance(cell, str) and len(cell) <= len("2024-03") for cell in written.values[:99])
    for longest, period in ((_LONGEST_YEAR, 10_000), (_LONGEST_MONTH, 100)):
        start = 101 if period > 100 else 1
        are_starts = (numbers % period == start).all() and len(numbers) >= _FEWEST_TO_SHOW_A_PATTERN
        if are_starts or (is_in_months and period == 100 and (numbers % period == start).any()):
            return 0 if (now % period == start).all() else longest
    own, theirs = (
        zone_offsets(written.values[:: len(numbers) // 999 + 1]),
        zone_offsets(written_clock.values[:: len(now) // 999 + 1]),
    )
    if None in own and any(offset and offset < timedelta() for offset in theirs):
        return _ANY_ZONE
    if None in theirs and any(offset and offset > timedelta() for offset in own):
        return _ANY_ZONE
    # Days that were all given one time, such as noon, or midnight in a zone that has a summer time.
    times = np.unique(np.round(part_of(numbers, "days") % 1 * 24, 6))
    is_one_time = (
        len(numbers) >= _FEWEST_TO_SHOW_A_PATTERN and np.ptp(times) in (0, 1, 23) and len(times) <= 2
    )
    return 1 if is_one_time and times.any() else 0


def _filled(dates: list[Column]) -> list[Column]:
    counts = [np.count_nonzero(date.codes >= 0) for date in dates]
    return [
        date
        for date, count in zip(dates, counts, strict=True)
        if count >= _ENOUGH_FILLED * max(counts) or _TIME_OF_ROW.fullmatch(" ".join(words_of(date.heading)))
    ]


def _follows(later: Column, earlier: Column) -> bool:
    """Whether every row that has the one date has the other too, and no later."""
    is_known = later.codes >= 0
    ends = (part_of(each.numbers()[is_known], "end") for each in (later, earlier))
    return bool((next(ends) >= next(ends)).all())
