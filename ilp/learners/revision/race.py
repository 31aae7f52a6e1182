"""Finds the edits that err least, among thousands, by running most of them on only a few examples."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import count, islice
from math import inf
from typing import NamedTuple

import numpy as np

from ilp.learners.revision.prices import EditPrices
from ilp.logic.rows import Mask
from ilp.relations.window import spread
from ilp.search.edits.edit import Edit
from ilp.search.edits.trials import NOT_RUN, Examples, Marks, Trials
from ilp.work.meter import SECOND

FIRST_HEAT = 12
"""The wrong examples of which an edit must mend one."""
SECOND_HEAT = 30
"""The wrong examples, and the right ones, that put the remaining edits in order."""
FINALISTS = 200
"""The edits that are then run on all the examples, while they can still win."""
FINALISTS_A_REQUEST = 4
WINNERS = 3
ROUND = 600
"""The edits that go through the heats together."""
WORK_A_KIND = 3 * SECOND
WORK_A_HEAT = 2 * SECOND
"""For all the rounds of one kind of edit, and for one heat of one round."""
SECOND_LIMIT = 100_000
MOST_STALLED = 40
"""The inferences that a goal gets in the second chance, and the edits that get one."""


class Winner(NamedTuple):
    edit: Edit
    price: float
    errors: Mask

    @property
    def rank(self) -> tuple[int, float]:
        return int(self.errors.sum()), self.price


class Race:
    """Among edits of the program in `trials`, which has these `errors` on the examples."""

    def __init__(self, trials: Trials, prices: EditPrices, examples: Examples, errors: Mask) -> None:
        self._trials, self._meter, self._prices = trials, trials.meter, prices
        self._examples, self._errors = examples, errors
        self._wrong, self._right = examples.take(errors).in_turns(), examples.take(~errors).in_turns()
        self._stalled: list[Edit] = []
        """The edits that were given up for reaching the limit on inferences. They may only be slow."""

    def winners(self, edits: Iterable[Edit]) -> list[Winner]:
        """The few edits that err least, and less than the program. Ties go to the cheapest.

        The edits come in rounds, the likeliest first, until one is exact or the work is spent.
        """
        waiting, best, work = iter(edits), list[Winner](), 0.0
        for number in count():
            started = self._meter.spent
            self._meter.allow(WORK_A_KIND)
            entrants = list(islice(waiting, ROUND))
            best = self._round(entrants, best)
            if number == 0 and self._stalled and not _is_won(best):
                best = self._second_chance(best)
            work += self._meter.spent - started
            if len(entrants) < ROUND or _is_won(best) or work >= WORK_A_KIND * self._meter.run.effort:
                break
        return best

    def _round(self, edits: list[Edit], best: list[Winner]) -> list[Winner]:
        return self._final(self._second_heat(self._first_heat(edits)), best)

    def _second_chance(self, best: list[Winner]) -> list[Winner]:
        """A slip may cut the work short, so the cheapest stalled edits run again under a higher limit."""
        trials, limit = self._trials, self._trials.limit
        cheapest = sorted(self._stalled, key=self._prices.before_running)[:MOST_STALLED]
        trials.limit = SECOND_LIMIT
        best = self._round(cheapest, best) if trials.limit > limit else best
        trials.limit = limit
        return best

    def _first_heat(self, edits: list[Edit]) -> list[Edit]:
        """The edits that mend one of a few wrong examples."""
        self._meter.allow(WORK_A_HEAT)
        few = _some(self._wrong, FIRST_HEAT)
        return [edits[number] for number in np.flatnonzero(~few.errors(self._marks(edits, few)).all(axis=1))]

    def _second_heat(self, edits: list[Edit]) -> list[tuple[Edit, float]]:
        """The finalists with their prices, in order of the errors that a sample promises."""
        self._meter.allow(WORK_A_HEAT)
        wrong, right = _some(self._wrong, SECOND_HEAT), _some(self._right, SECOND_HEAT)
        sample = wrong.followed_by(right)
        weights = np.full(len(sample.rows), len(self._right.rows) / max(1, len(right.rows)))
        weights[: len(wrong.rows)] = len(self._wrong.rows) / len(wrong.rows)
        estimates = sample.errors(self._marks(edits, sample)) @ weights
        prices = np.array([self._prices.before_running(edit) for edit in edits])
        order = [number for number in np.lexsort((prices, estimates)) if prices[number] < inf]
        return [(edits[number], float(prices[number])) for number in order[:FINALISTS]]

    def _marks(self, edits: list[Edit], examples: Examples) -> Marks:
        marks = self._trials.marks(edits, examples, loops=1)
        was_given_up = (marks[:, 0] != NOT_RUN) & (marks[:, -1] == NOT_RUN)
        self._stalled += [edits[number] for number in np.flatnonzero(was_given_up)]
        return marks

    def _final(self, finalists: list[tuple[Edit, float]], best: list[Winner]) -> list[Winner]:
        """Branch and bound. The wrong examples come first, since they end most runs soonest."""
        self._meter.allow(WORK_A_HEAT)
        order = np.argsort(~self._errors, kind="stable")
        ordered = self._examples.take(order)
        while finalists and not self._meter.over:
            allowed = int(self._errors.sum()) - 1
            if _is_won(best):
                allowed, finalists = 0, [(edit, price) for edit, price in finalists if price < best[0].price]
            elif len(best) == WINNERS:
                allowed = int(best[-1].errors.sum())
            batch, finalists = finalists[:FINALISTS_A_REQUEST], finalists[FINALISTS_A_REQUEST:]
            marks = self._trials.marks([edit for edit, _ in batch], ordered, allowed)
            for (edit, price), own in zip(batch, marks, strict=True):
                errors = ordered.errors(own)[np.argsort(order)]
                if own[-1] != NOT_RUN and errors.sum() <= allowed:
                    whole_price = price + self._prices.after_running(edit, int(errors.sum()))
                    best = _leading([*best, Winner(edit, whole_price, errors)])
        return best


def _is_won(best: list[Winner]) -> bool:
    return bool(best) and not best[0].errors.any()


def _leading(winners: list[Winner]) -> list[Winner]:
    """The best few. Of those that err on the same examples, only the cheapest counts."""
    distinct: dict[bytes, Winner] = {}
    for each in sorted(winners, key=lambda each: each.rank):
        distinct.setdefault(each.errors.tobytes(), each)
    return list(distinct.values())[:WINNERS]


def _some(examples: Examples, most: int) -> Examples:
    """Half from the front, where the signs take turns, and half from all over."""
    size = len(examples.rows)
    if size <= most:
        return examples
    return examples.take(np.union1d(np.arange(most // 2), spread(size, most // 2)))
