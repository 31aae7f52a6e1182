"""The lengths of windows in time. Times are in days, or else in the unit of a column of numbers."""

from __future__ import annotations

import numpy as np

from ilp.logic.rows import Floats, Mask
from ilp.logic.terms import Struct, Term
from ilp.relations.arithmetic import rounded
from ilp.relations.window import spread
from ilp.task.calendar import DAY
from ilp.task.table import number_term

MOST_WINDOWS = 4
"""That every aggregate of a history is taken over."""
ODD_SPAN_BITS = 8
"""What a span must gain beyond a round one."""

_HOUR, _MINUTE = 1 / 24, 1 / 1440
_VAST = [factor * 10**power for power in range(4, 19) for factor in (1, 3)]
_USUAL = (_MINUTE, 10 * _MINUTE, _HOUR, 6 * _HOUR, 1, 7, 30, 90, 365, 1095, 3650, *_VAST)
_ROUND = sorted(
    {
        *_USUAL,
        *(minutes * _MINUTE for minutes in (2, 5, 15, 30)),
        *(hours * _HOUR for hours in (2, 3, 4, 8, 12)),
        *(2, 3, 5, 10, 14, 20, 21, 28, 45, 60, 100, 120, 180, 270, 730, 1825),
    }
)
_REACH = 4
"""A window is moved to spans up to so many times longer or shorter."""


def usual_spans(since_last: Floats, since_first: Floats) -> list[float]:
    """Round spans that hold some rows of many examples, and not all the rows of most."""
    if np.isnan(since_last).all():
        return []
    shortest, longest = np.nanquantile(since_last, 0.25), np.nanquantile(since_first, 0.75)
    spans = [span for span in _USUAL if shortest <= span < longest]
    return [spans[place] for place in spread(len(spans), MOST_WINDOWS).tolist()]


def spans_near(span: float) -> list[float]:
    """The round spans around one, and the whole numbers 1, 2, 4... away from it."""
    near = [each for each in _ROUND if span / _REACH <= each <= span * _REACH]
    steps = [2**power for power in range(int(span / _REACH).bit_length())]
    return list(dict.fromkeys([*near, *(span + sign * step for step in steps for sign in (1, -1))]))


def is_round(span: float) -> bool:
    return span in _ROUND


def are_within(ages: Floats, span: float, spans: int) -> Mask:
    """Whether each age is at most so many spans."""
    if span < 1:
        return np.asarray(rounded(ages * DAY) <= spans * round(span * DAY))
    return np.asarray(ages <= spans * span)


def age_and_limit(age: Term, span: float, spans: int) -> tuple[Term, Term]:
    """The two sides of that comparison in Prolog. Parts of a day are inexact, so those are in seconds."""
    if span < 1:
        return Struct("round", (Struct("*", (age, DAY)),)), spans * round(span * DAY)
    return age, number_term(float(spans * span))
