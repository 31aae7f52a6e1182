"""Short consistent clauses for one seed example, found exhaustively.

Gain leads towards literals that keep every positive. It can miss a clause for a few of them whose
literals gain nothing one by one, as in a case analysis. Such clauses are short, so they can be listed.
"""

import numpy as np

from ilp.coverage.bits import Bits, unpack
from ilp.coverage.kernel import Conjunctions, count
from ilp.learners.foil.beam.aims import OVERHEAD
from ilp.learners.foil.beam.refinement.parts import Refinements
from ilp.search.meter import Meter
from ilp.search.window import Window, spread

MOST_COST = 8
STEP = 8
"""In units of work."""


def seeded_conjunctions(
    refinements: Refinements, remaining: Bits, window: Window, width: int, meter: Meter
) -> list[list[int]]:
    """Sets of the empty clause's refinements that cover a seed and no negative, the best last."""
    seeds = np.flatnonzero(unpack(remaining, len(window)))
    found = []
    for seed in seeds[spread(len(seeds), 1 + width.bit_length() // 2)]:
        rows = np.flatnonzero(refinements.covers[:, seed >> 6] >> np.uint64(seed & 63) & np.uint64(1))
        rows = rows[:5000]
        kept = count(refinements.covers[rows], window.negatives) / max(1, len(window.neg))
        rows = rows[np.sort(np.argsort(refinements.costs[rows] + kept, kind="stable")[: 600 + 50 * width])]
        covers = refinements.covers[rows]
        # The negatives most like the seed leave the fewest ways to exclude them, so they come first.
        likeness = unpack(covers[:256], len(window))[:, len(window.pos) :].sum(axis=0)
        negatives = (len(window.pos) + np.argsort(-likeness, kind="stable")).astype(np.int32)
        steps = 100_000 * min(width, 16)
        search = Conjunctions(covers, refinements.costs[rows], remaining, negatives, OVERHEAD + 1, steps)
        for most in range(2, MOST_COST + 1):
            search.search(most + 0.05)
        meter.charge(20, 256 * len(window) + (STEP + window.words / 2) * (steps - search.steps))
        found += [rows[list(chosen)].tolist() for chosen in search.found[-6:] if chosen]
    return found
