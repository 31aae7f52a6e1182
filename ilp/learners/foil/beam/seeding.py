"""Short consistent clauses for one seed example, found exhaustively.

Gain leads towards literals that keep every positive. It can miss a clause for a few of them whose
literals gain nothing one by one, as in a case analysis. Such clauses are short, so they can be listed.
"""

import numpy as np

from ilp.coverage.bits import Bits, pack, unpack
from ilp.coverage.kernel import Conjunctions, count
from ilp.learners.foil.beam.refinement.parts import Refinements
from ilp.search import tuning
from ilp.search.description import TIE
from ilp.search.meter import Meter
from ilp.search.window import Window, spread


def seeded_conjunctions(
    refinements: Refinements, remaining: Bits, window: Window, width: int, meter: Meter
) -> list[list[int]]:
    """Sets of the empty clause's refinements that cover a seed and no negative, the best last."""
    seeds = np.flatnonzero(unpack(remaining, len(window)))
    found = []
    for seed in seeds[spread(len(seeds), 1 + width.bit_length() // 2)]:
        rows = np.flatnonzero(count(refinements.covers, pack(np.arange(len(window)) == seed)))
        kept = count(refinements.covers[rows], window.negatives) / max(1, len(window.neg))
        rows = rows[np.sort(np.argsort(refinements.costs[rows] + kept, kind="stable")[: tuning.SEED_TESTS])]
        covers = refinements.covers[rows]
        # The negatives most like the seed leave the fewest ways to exclude them, so they come first.
        likeness = unpack(covers[: tuning.FOLLOWERS], len(window))[:, len(window.pos) :].sum(axis=0)
        negatives = (len(window.pos) + np.argsort(-likeness, kind="stable")).astype(np.int32)
        steps = tuning.SEED_STEPS * width.bit_length()
        search = Conjunctions(
            covers, refinements.costs[rows], remaining, negatives, tuning.OVERHEAD + 1, steps
        )
        for most in range(2, tuning.SEED_COST + 1):
            search.search(most + TIE)
        taken = steps - search.steps
        meter.arrays(
            words=refinements.covers.size + taken * window.words / 2, cells=taken / 2, rows=2 * len(window)
        )
        found += [rows[list(chosen)].tolist() for chosen in search.found[-tuning.SPARE :] if chosen]
    return found
