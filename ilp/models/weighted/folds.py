"""Which examples are held out while a model is chosen. They stand for those that it will meet."""

from __future__ import annotations

from math import ceil

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Mask
from ilp.relations.sampling import FOLDS, deal, later_periods
from ilp.search.features.table import FeatureTable

HELD_OUT = 500
"""The validation ends early once it has held out so many that are not of the commonest class."""


def inner_folds(
    flat: FeatureTable, places: NDArray[np.intp], rng: np.random.Generator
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
        in_order = [(times < times[period].min(), period) for period in periods]
        if not parts:
            return in_order
        return [(earlier & seen, later & held) for earlier, later in in_order for seen, held in parts]
    if parts:
        return parts
    folds, needed = deal(classes, FOLDS, rng), ceil(FOLDS * HELD_OUT / max(1, rare))
    return [(folds != fold, folds == fold) for fold in range(min(needed, FOLDS))]
