"""What a finished clause is worth to the covering loop."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

OVERHEAD = 4
"""In literals, for each clause. It favours a few large clauses over many small ones."""


class Tolerance(NamedTuple):
    per_negative: float | None
    """The positives that one negative cancels; None where a clause may cover no negative."""

    def worth(self, pos: ArrayLike, neg: ArrayLike, cost: ArrayLike) -> NDArray[np.float64]:
        """Above 0 for a clause worth having."""
        if self.per_negative is None:
            return np.where(neg, 0, np.divide(pos, np.add(cost, OVERHEAD)))
        return np.asarray(pos - np.multiply(neg, self.per_negative) - np.divide(cost, 2))

    def least_positives(self, worth: float, cost: float) -> float:
        """What a clause of this cost must cover to be worth more."""
        return worth * (cost + OVERHEAD) if self.per_negative is None else worth + cost / 2


CONSISTENT = Tolerance(None)
