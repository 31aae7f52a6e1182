"""Short consistent clauses for one seed example, found exhaustively.

Gain leads towards literals that keep every positive. It can miss a clause for a few of them whose
literals gain nothing one by one, as in a case analysis. Such clauses are short, so they can be listed.
"""

import numpy as np

from ilp.language.refinement.parts import Refinements
from ilp.objective.score import TIE
from ilp.relations.bits import Bits, pack, unpack
from ilp.relations.kernel import Conjunctions, count
from ilp.relations.window import Window, spread
from ilp.search.beam.worth import OVERHEAD
from ilp.work.meter import Meter

KEPT_A_SEED = 4
"""The best conjunctions."""
COMPARED_ON = 200
"""The cheapest tests, by which a negative is like the seed."""
SEED_TESTS = 1000
SEED_COST = 8
SEED_STEPS = 150_000
"""Bounds on listing the consistent clauses for one seed example."""


def seeded_conjunctions(
    refinements: Refinements, remaining: Bits, window: Window, width: int, meter: Meter
) -> list[list[int]]:
    """Sets of the empty clause's refinements that cover a seed and no negative, the best last."""
    seeds = np.flatnonzero(unpack(remaining, len(window)))
    found = []
    for seed in seeds[spread(len(seeds), 1 + width.bit_length() // 2)]:
        rows = np.flatnonzero(count(refinements.covers, pack(np.arange(len(window)) == seed)))
        kept = count(refinements.covers[rows], window.negatives) / max(1, len(window.neg))
        rows = rows[np.sort(np.argsort(refinements.costs[rows] + kept, kind="stable")[:SEED_TESTS])]
        covers = refinements.covers[rows]
        # The negatives most like the seed leave the fewest ways to exclude them, so they come first.
        likeness = unpack(covers[:COMPARED_ON], len(window))[:, len(window.pos) :].sum(axis=0, dtype=np.int32)
        negatives = (len(window.pos) + np.argsort(-likeness, kind="stable")).astype(np.int32)
        steps = SEED_STEPS * width.bit_length()
        search = Conjunctions(covers, refinements.costs[rows], remaining, negatives, OVERHEAD + 1, steps)
        for most in range(2, SEED_COST + 1):
            search.search(most + TIE)
        taken = steps - search.steps
        meter.arrays(
            words=refinements.covers.size + taken * window.words / 2, cells=taken / 2, rows=2 * len(window)
        )
        found += [rows[list(chosen)].tolist() for chosen in search.found[-KEPT_A_SEED:] if chosen]
    return found
