"""Where to cut a numeric variable."""

from math import floor, isfinite, log10

import numpy as np
from numpy.typing import NDArray

from ilp.logic.terms import Real
from ilp.relations.window import spread


def cuts(numbers: NDArray[np.float64], most: int) -> NDArray[np.float64]:
    """Gaps between neighbouring values, as rows (below, above): all of them, or `most` spread evenly."""
    values = np.sort(numbers[np.isfinite(numbers)])
    gaps = np.column_stack([values[:-1], values[1:]])[values[:-1] < values[1:]]
    return gaps[spread(len(gaps), most)]


def threshold(below: float, above: float) -> int | float:
    """The roundest T near the middle of a gap, with below =< T < above."""
    below, above = float(below), float(above)
    middle, width = below / 2 + above / 2, above - below
    if below.is_integer() and width == 1:
        return int(below)
    coarsest = -floor(log10(width)) - 1 if isfinite(width) else 0
    for digits in range(coarsest, coarsest + 4):
        cut = round(middle, digits)
        if below <= cut < above and abs(cut - middle) <= width / 4:
            return int(cut) if cut.is_integer() and abs(cut) < 2**53 else Real(cut)
    return Real(below)
