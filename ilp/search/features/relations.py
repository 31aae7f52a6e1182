"""A relation's examples with their features."""

from __future__ import annotations

from itertools import compress
from math import inf

import numpy as np
from numpy.typing import NDArray

from ilp.language.features.kinds import Feature, scale_of
from ilp.logic.rows import Floats, Ids, Mask, distinct_ids
from ilp.relations.sampling import FOLDS
from ilp.relations.window import Window
from ilp.search.features.aggregates import relation_space
from ilp.search.features.flags import refinement_flags
from ilp.search.features.table import FeatureTable
from ilp.search.problem import Problem
from ilp.work.events import Run, share_of_time

FEW_THINGS = 40
"""Any description of one among so few singles it out."""
UNSEEN_SHARE = 0.1
"""If so many things of an argument's type are in no example, the rules are meant for new things."""


def relation_features(problem: Problem, window: Window, stands_for: Floats, run: Run) -> FeatureTable:
    """Flags, numbers and aggregates. No search chose the flags, so examples can be held out from them."""
    place = _new_things(problem, window.examples)
    groups = None if place is None else np.unique(window.examples[:, place], return_inverse=True)[1]
    few_things = groups if are_few(groups) else None
    if place is not None and are_few(groups):
        problem = _without_strangers(problem, str(problem.language.head.types[place]))
    space, classes = relation_space(problem), window.is_positive.astype(np.int32)
    with share_of_time(run, 0.4):
        flags = refinement_flags(problem, space, window, few_things, run)
    gains: dict[Feature, float] = dict.fromkeys(flags, 0)
    if problem.task.bias.is_open:
        with share_of_time(run, 0.3):
            table = FeatureTable.of(
                space, window.examples, classes, np.random.default_rng(problem.options.seed), run
            )
        # The flags already test each category.
        kept = [each for each in table.gains if scale_of(each) != "category"]
        if few_things is not None:
            kept = list(compress(kept, _vary_within(table.values(kept, np.arange(len(table))), few_things)))
        gains.update((each, table.gains[each]) for each in kept)
    return FeatureTable(space, window.examples, classes, gains, flags, groups, stands_for)


def _vary_within(values: Floats, groups: NDArray[np.intp]) -> Mask:
    """Which rows have several values in some group."""
    values = np.nan_to_num(values, nan=inf)
    firsts = np.unique(groups, return_index=True)[1]
    return np.asarray((values != values[:, firsts[groups]]).any(axis=1))


def are_few(groups: NDArray[np.intp] | None) -> bool:
    """Whether they are so few that anything which is said of one alone amounts to its name."""
    return groups is not None and groups.max() < FEW_THINGS


def _without_strangers(problem: Problem, kind: str) -> Problem:
    """Unless something relates two things of this type, a rule has no business with any but the example's."""
    language = problem.language
    if any(mode.types.count(kind) > 1 for mode in language.modes):
        return problem
    constants = {each: listed for each, listed in language.constants.items() if each != kind}
    return problem.narrowed(keys=language.keys | {kind}, constants=constants)


def _new_things(problem: Problem, examples: Ids) -> int | None:
    """The argument, if any, whose things have several examples each, while other such things have none.

    The rules will then meet things that they have not seen, and validation must do the same.
    """
    language, found = problem.language, dict[int, int]()
    for place, kind in enumerate(language.head.types):
        known, own = len(language.values.get(str(kind), ())), len(distinct_ids(examples[:, place]))
        has_unseen = own <= (1 - UNSEEN_SHARE) * known
        is_alone = language.head.types.count(kind) == 1  # Pairs of things cannot be held out by one of them.
        is_thing = is_alone and kind not in language.numeric and language.head.markers[place] != "#"
        if is_thing and has_unseen and 2 * FOLDS <= own <= len(examples) / 2:
            found[place] = own
    return min(found, key=found.__getitem__, default=None)
