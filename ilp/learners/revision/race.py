"""Finds the edits that err least, among thousands, by running most of them on only a few examples."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Mask
from ilp.relations.window import spread
from ilp.search.edits.edit import Edit
from ilp.search.edits.trials import EDITS_A_REQUEST, NOT_RUN, Examples, Trials
from ilp.work.meter import SECOND

FIRST_HEAT = 12
"""The wrong examples of which an edit must mend one."""
SECOND_HEAT = 30
"""The wrong examples, and the right ones, that put the remaining edits in order."""
FINALISTS = 200
"""The edits that are then run on all the examples, while they can still win."""
FINALISTS_A_REQUEST = 6
WINNERS = 3
FINAL_WORK = 4 * SECOND
"""For all that follows the first heat."""


class Winner(NamedTuple):
    edit: Edit
    price: float
    errors: Mask


def winners(
    trials: Trials, edits: Iterable[Edit], price: Callable[[Edit], float], examples: Examples, errors: Mask
) -> list[Winner]:
    """The few edits that err least, and less than the program with its `errors`. Ties go to the cheapest."""
    wrong, right = examples.take(errors).in_turns(), examples.take(~errors).in_turns()
    first, second = _some(wrong, FIRST_HEAT), (_some(wrong, SECOND_HEAT), _some(right, SECOND_HEAT))
    hopeful: list[Edit] = []
    edits = iter(edits)
    while not trials.meter.over and (batch := list(islice(edits, EDITS_A_REQUEST))):
        mends_one = ~first.errors(trials.marks(batch, first)).all(axis=1)
        hopeful += [batch[number] for number in np.flatnonzero(mends_one)]

    trials.meter.allow(FINAL_WORK)
    sample = second[0].followed_by(second[1])
    stands_for = [
        len(whole.rows) / max(1, len(part.rows)) for whole, part in zip((wrong, right), second, strict=True)
    ]
    weights = np.repeat(stands_for, [len(part.rows) for part in second])
    estimates = sample.errors(trials.marks(hopeful, sample)) @ weights
    finalists = [hopeful[number] for number in np.argsort(estimates, kind="stable")[: 4 * FINALISTS]]
    priced = sorted(zip(np.sort(estimates), map(price, finalists), range(len(finalists)), strict=False))
    return _final(
        trials, [(finalists[n], cost) for _, cost, n in priced if cost < np.inf][:FINALISTS], examples, errors
    )


def _final(
    trials: Trials, finalists: list[tuple[Edit, float]], examples: Examples, errors: Mask
) -> list[Winner]:
    """Branch and bound. The wrong examples come first, since they end most runs soonest."""
    order = np.argsort(~errors, kind="stable")
    ordered, best = examples.take(order), list[Winner]()
    while finalists and not trials.meter.over:
        allowed = int(errors.sum()) - 1
        if best and not best[0].errors.any():
            allowed, finalists = 0, [each for each in finalists if each[1] < best[0].price]
        elif len(best) == WINNERS:
            allowed = int(best[-1].errors.sum())
        batch, finalists = finalists[:FINALISTS_A_REQUEST], finalists[FINALISTS_A_REQUEST:]
        for (edit, price), marks in zip(
            batch, trials.marks([e for e, _ in batch], ordered, allowed), strict=True
        ):
            left = ordered.errors(marks)[np.argsort(order)]
            if marks[-1] != NOT_RUN and left.sum() <= allowed:
                best.append(Winner(edit, price, left))
        best.sort(key=lambda each: (int(each.errors.sum()), each.price))
        # Edits that err on the same examples are one to the search.
        best = list({each.errors.tobytes(): each for each in reversed(best)}.values())
        best = sorted(best, key=lambda each: (int(each.errors.sum()), each.price))[:WINNERS]
    return best


def _some(examples: Examples, most: int) -> Examples:
    """Half from the front, where the signs take turns, and half from all over."""
    size = len(examples.rows)
    return examples.take(
        np.union1d(np.arange(min(size, most // 2)), spread(size, most // 2)) if size > most else slice(None)
    )
