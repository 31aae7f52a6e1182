"""How a validated rule grows, for the trace and the report."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from ilp.language.features.kinds import Condition
from ilp.logic.rows import Mask
from ilp.search.features.table import FeatureTable
from ilp.search.gain import foil_gain
from ilp.work.events import Candidate, ClauseFound, Event, Step


def story(
    flat: FeatureTable, name: str, tests: Sequence[Condition], passed: Mask, is_positive: Mask
) -> Iterator[Event]:
    """What each test adds to a rule. `passed` has a row for each, over the examples that reach the rule."""
    covers = np.vstack([np.ones(len(is_positive), np.bool_), np.logical_and.accumulate(passed)])
    counts = [(int((cover & is_positive).sum()), int((cover & ~is_positive).sum())) for cover in covers]
    clauses = [flat.space.clause(tests[:length], name) for length in range(len(covers))]
    for done, (before, after) in enumerate(pairwise(counts)):
        yield Step(
            clauses[done], *before, (Candidate(clauses[done + 1], *after, foil_gain(*after, *before)),)
        )
    yield ClauseFound(clauses[-1], *counts[-1], counts[0][0] - counts[-1][0])
