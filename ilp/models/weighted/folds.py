"""Which examples are held out while a model is chosen. They stand for those that it will meet."""

from __future__ import annotations

from math import ceil

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids, Mask
from ilp.relations.sampling import FOLDS, deal, later_periods
from ilp.search.features.table import FeatureTable

PLENTY = 300
"""With fewer examples that are not of the commonest class, a fold should leave out less than a third."""
HELD_OUT = 500
"""The validation ends early once it has held out so many that are not of the commonest class."""


def inner_folds(
    flat: FeatureTable, places: NDArray[np.intp], most: int, rng: np.random.Generator
) -> list[tuple[Mask, Mask]]:
    """Of the examples at those places, some to learn from and some to hold out, once or several times."""
    classes = flat.classes[places]
    rare = len(classes) - int(np.bincount(classes).max()) if flat.targets is None else len(classes) // 2
    parts = []
    if flat.groups is not None:
        groups = flat.groups[places]
        folds = deal(np.zeros(groups.max() + 1, np.int32), FOLDS, rng)[groups]
        parts = [(folds != fold, folds == fold) for fold in range(FOLDS)]
    if flat.times is not None and (periods := later_periods(times := flat.times[places])):
        if rare * periods[0].mean() >= HELD_OUT / 4:
            periods = periods[:1]
        in_order = [(_known_by(times[period].min(), flat, places), period) for period in periods]
        if not parts:
            return in_order
        return [(earlier & seen, later & held) for earlier, later in in_order for seen, held in parts]
    if parts:
        return parts
    count = max(FOLDS, min(most, rare, FOLDS * PLENTY // max(1, rare)))
    folds, needed = deal(classes, count, rng), ceil(count * HELD_OUT / max(1, rare))
    return [(folds != fold, folds == fold) for fold in range(min(needed, count))]


def independence(classes: Ids, groups: NDArray[np.intp] | None) -> float:
    """What an example of a rarer class is worth as evidence. A group with only one class counts once."""
    is_rarer = classes != np.bincount(classes).argmax()
    if groups is None or not is_rarer.any():
        return 1
    sizes, sums, squares = (np.bincount(groups, each)[groups] for each in (None, classes, classes**2))
    return float(np.where(sums**2 == sizes * squares, 1 / sizes, 1)[is_rarer].mean())


def _known_by(start: float, flat: FeatureTable, places: NDArray[np.intp]) -> Mask:
    """The earlier examples whose labels were known by then, or all the earlier ones if those are too few."""
    assert flat.times is not None
    is_earlier = flat.times[places] < start
    if flat.known_from is None:
        return is_earlier
    is_known = is_earlier & (flat.known_from[places] <= start)
    return is_known if 2 * is_known.sum() >= is_earlier.sum() else is_earlier
