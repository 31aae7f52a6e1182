"""A relation's examples with their attributes: findings of the search, counts and sums."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ilp.language.derived.attributes import Cell, categories
from ilp.language.derived.flattening import Flattening
from ilp.language.derived.relations import relation_viewpoint
from ilp.logic.rows import Floats, Ids
from ilp.models.findings import findings
from ilp.models.weighted.sample import Allowance, WeightedSample
from ilp.relations.sampling import FOLDS
from ilp.relations.window import Window
from ilp.search.problem import Problem
from ilp.work.events import Run, share_of_time

FEW_THINGS = 40
"""Any description of one among so few singles it out."""
UNSEEN_SHARE = 0.1
"""If so many things of an argument's type are in no example, the rules are meant for new things."""


def with_refinements(problem: Problem, window: Window, stands_for: Floats, run: Run) -> Flattening:
    """No search has seen the labels of these findings, so examples can be held out from them."""
    place = _new_things(problem, window.examples)
    groups = None if place is None else np.unique(window.examples[:, place], return_inverse=True)[1]
    if place is not None and are_few(groups):
        problem = _without_strangers(problem, str(problem.language.head.types[place]))
    with share_of_time(run, 0.4):
        found = findings(problem, window, groups if are_few(groups) else None, run)
    with share_of_time(run, 0.3):
        flat = with_counts(problem, window, run, silent=place if are_few(groups) else None)
    # The refinements already test each category.
    kept = {
        each: gain for each, gain in flat.gains.items() if not (isinstance(each, Cell) and categories(each))
    }
    return replace(flat, gains={**dict.fromkeys(found, 0.0), **kept}, groups=groups, stands_for=stands_for)


def with_counts(problem: Problem, window: Window, run: Run, silent: int | None = None) -> Flattening:
    """No attribute starts from the argument that is `silent`."""
    viewpoint = relation_viewpoint(problem.task.background, problem.language, window.examples)
    root = viewpoint.root
    if silent is not None:
        root.links = [link for link in root.links if link.pairs[0][0] is not root.arguments[silent]]
    if not may_count(problem):
        root.links, root.fields = [], ()
    rng, classes = np.random.default_rng(problem.options.seed), window.is_positive.astype(np.int32)
    return Flattening.of(viewpoint, np.arange(len(window)), classes, rng, run)


def sample_of(problem: Problem, flat: Flattening, weights: Floats, run: Run) -> WeightedSample:
    allowance = Allowance(problem.limits, problem.language.negation)
    return WeightedSample(flat, weights, allowance, np.random.default_rng(problem.options.seed), run)


def are_few(groups: NDArray[np.intp] | None) -> bool:
    """Whether they are so few that anything which is said of one alone amounts to its name."""
    return groups is not None and groups.max() < FEW_THINGS


def may_count(problem: Problem) -> bool:
    """Whether the bias allows it, and some facts give one value several rows, unlike a table's."""
    bias, relations = problem.task.bias, problem.relations
    if bias.strict or not bias.names_constants:
        return False
    modes = problem.language.modes
    return any(
        mode.recall != 1 and len(mode.types) > 1 and relations.is_table(mode.predicate) for mode in modes
    )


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
        known, own = len(language.values.get(str(kind), ())), len(np.unique(examples[:, place]))
        has_unseen = own <= (1 - UNSEEN_SHARE) * known
        is_alone = language.head.types.count(kind) == 1  # Pairs of things cannot be held out by one of them.
        is_thing = is_alone and kind not in language.numeric and language.head.markers[place] != "#"
        if is_thing and has_unseen and 2 * FOLDS <= own <= len(examples) / 2:
            found[place] = own
    return min(found, key=found.__getitem__, default=None)
