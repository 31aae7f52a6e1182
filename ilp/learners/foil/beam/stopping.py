"""When more search no longer pays."""

from math import inf

from ilp.search.description import Code, Fit
from ilp.search.meter import SECOND, Meter

PATIENCE = 2.5 * SECOND
"""The most work without improvement after which an inexact theory is accepted."""
SECOND_LOOK = 0.03 * SECOND
"""Work for each literal of an exact theory, spent on finding a smaller one."""
FIRST_ROUND = 15 * SECOND
MOST_IDLE_ROUNDS = 3
SMALLEST = 5.1
"""The first round all but exhausts the theories below this cost."""


class Stopping:
    """Each real improvement buys more work, in proportion to what is left to win."""

    def __init__(self, meter: Meter) -> None:
        self._meter, meter.limit = meter, meter.spent + FIRST_ROUND
        self._renewed = False
        self._first_round = inf
        self._idle = 0

    def improved(self, before: Fit, now: Fit, code: Code) -> None:
        if _beyond_chance(before, now, code):
            self._idle, self._renewed = -1, True
            self._meter.limit = self._meter.spent + self._allowance(now, code)

    def after_round(self, best: Fit, code: Code) -> bool:
        """Whether to stop."""
        self._idle += 1
        if not self._renewed:
            self._renewed = True
            self._meter.limit = self._meter.spent + self._allowance(best, code)
        return self._meter.over or self._idle == MOST_IDLE_ROUNDS or (best.exact and best.cost < SMALLEST)

    def _allowance(self, fit: Fit, code: Code) -> float:
        spent = self._meter.spent
        if fit.exact:
            # The less a theory compresses its examples, the likelier it is that a smaller one exists.
            doubt = min(1, 4 * code.literal_bits * fit.cost / max(1, float(code.error_bits(code.pos, 0))))
            return max(spent / 3, SECOND_LOOK * doubt * min(fit.cost - 5, 30))
        self._first_round = min(self._first_round, spent or inf)
        at_stake = code.price_of_exactness(fit) - fit.cost
        return max(spent / 2, min(PATIENCE, 12 * self._first_round) * min(1, at_stake / 20))


def _beyond_chance(before: Fit, now: Fit, code: Code) -> bool:
    if now.exact:
        return not before.exact or now.cost < before.cost - 0.5
    return code.bits(now) < 0.98 * code.bits(before) - 2
