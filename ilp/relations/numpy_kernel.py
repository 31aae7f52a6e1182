"""The inner loops of coverage in plain NumPy: the reference for `compiled_kernel`, and its fallback.

A table of bindings has a column for each variable. `owner` says, in ascending order, which example
each row belongs to. A cover is the set of examples, as bits.
"""

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.bits import Bits, pack, unpack


class KeyIndex:
    """Numbers distinct rows of `width` integers from 0, in order of arrival."""

    def __init__(self, width: int) -> None:
        self.width = width
        self.keys: Ids = np.empty((0, width), np.int32)
        self._sort()

    def __len__(self) -> int:
        return len(self.keys)

    def add(self, keys: Ids) -> Ids:
        """The number of each key, new ones included."""
        new = keys[self.find(keys) < 0]
        if len(new):
            first = np.unique(self._scalars(new), return_index=True)[1]
            self.keys = np.concatenate([self.keys, new[np.sort(first)]])
            self._sort()
        return self.find(keys)

    def find(self, keys: Ids) -> Ids:
        """The number of each key, or -1."""
        if not len(self):
            return np.full(len(keys), -1, np.int32)
        wanted = self._scalars(keys)
        places = np.minimum(np.searchsorted(self._sorted, wanted), len(self) - 1)
        return np.where(self._sorted[places] == wanted, self._order[places], -1).astype(np.int32)

    def _sort(self) -> None:
        scalars = self._scalars(self.keys)
        self._order = np.argsort(scalars)
        self._sorted = scalars[self._order]

    def _scalars(self, keys: Ids) -> NDArray[np.generic]:
        padded = np.zeros((len(keys), max(2, self.width)), np.int32)
        padded[:, : self.width] = keys
        return padded.view(np.int64 if self.width <= 2 else f"V{4 * self.width}")[:, 0]


def join(counts: Ids, starts: NDArray[np.int64], outputs: Ids, groups: Ids) -> tuple[NDArray[np.intp], Ids]:
    """For each of the `outputs` of each group, the group's place and those outputs. The group -1 has none."""
    own = np.where(groups >= 0, counts[groups], 0)
    rows = np.repeat(np.arange(len(groups)), own)
    shift = starts[groups] - (np.cumsum(own) - own)
    return rows, outputs.take(np.arange(len(rows)) + shift[rows], axis=0)


def project(truth: Mask, owner: Ids, words: int) -> tuple[Bits, Bits]:
    """For each row of `truth`: the examples where it holds of some binding, and of every binding."""
    covers = np.zeros((2, len(truth), 64 * words), np.bool_)
    if truth.size:
        examples, starts = np.unique(owner, return_index=True)
        covers[0][:, examples] = np.logical_or.reduceat(truth, starts, axis=1)
        covers[1][:, examples] = np.logical_and.reduceat(truth, starts, axis=1)
    return pack(covers[0]), pack(covers[1])


def project_bits(covers: Bits, mask: Bits, owner: Ids, words: int) -> Bits:
    """For each of some sets of bindings, the examples that have one which is in `mask` too."""
    return project(unpack(covers & mask, len(owner)), owner, words)[0]


def look_up_tests(
    index: KeyIndex, holds: Bits, columns: Ids, tuples: Ids, owner: Ids, words: int
) -> tuple[Ids, Bits, Bits]:
    """Try many tests on each tuple of columns at once.

    `holds` has the tests that are true of each key of `index`, then an empty row for other keys.
    Gives the (tuple, test) pairs that are ever true, and `project` of each.
    """
    pairs, somes, everys = [np.empty((0, 2), np.int32)], [], []
    for choice, chosen in enumerate(tuples):
        true_here = holds[index.find(columns[chosen].T)]
        truth = unpack(true_here, 64 * holds.shape[1]).T
        tests = np.flatnonzero(truth.any(axis=1))
        some, every = project(truth[tests], owner, words)
        pairs.append(np.column_stack([np.full_like(tests, choice), tests]).astype(np.int32))
        somes.append(some)
        everys.append(every)
    none = np.empty((0, words), np.uint64)
    return np.concatenate(pairs), np.concatenate([none, *somes]), np.concatenate([none, *everys])


def count(covers: Bits, mask: Bits) -> Ids:
    """How many of the examples in `mask` each cover has."""
    counts: Ids = np.bitwise_count(covers & mask).sum(axis=1, dtype=np.int32)
    return counts


def tally(bins: NDArray[np.uint8], rows: Ids, columns: Ids, weights: Floats, width: int) -> Floats:
    """Columns by bins by two: each of two weights, summed over those of the rows that fall in the bin."""
    sums = np.zeros((len(columns), width, 2))
    chosen = weights[rows]
    for column, cells in enumerate(bins[np.ix_(rows, columns)].T):
        for side in range(2):
            sums[column, :, side] = np.bincount(cells, chosen[:, side], width)
    return sums


def sums_by_test(tallies: Floats, kinds: Ids) -> Floats:
    """Two by tallies by columns by tests: each weight's sum over the bins that pass the test.

    A column has a test for each bin, and then their opposites. Its kind says which bins pass test n:
    0, those from 1 to n, or 0 alone if n is 0; 1, the bin n; 2, those whose number has bit n.
    The opposite of the first kind is passed by the bins above n.
    """
    bins = tallies.transpose(3, 0, 1, 2)
    passing = np.zeros_like(bins)
    passing[..., 0], passing[..., 1:] = bins[..., 0], bins[..., 1:].cumsum(axis=-1)
    known = passing[..., -1:].copy()
    failing = known - passing
    failing[..., :1] = known
    flagged = np.zeros_like(bins)
    for number in range(bins.shape[-1]):
        for bit in range(number.bit_length()):
            flagged[..., bit] += bins[..., number] * (number >> bit & 1)
    passing = np.select([kinds[:, None] == 0, kinds[:, None] == 1], [passing, bins], flagged)
    failing = np.where(kinds[:, None] == 0, failing, known + bins[..., :1] - passing)
    return np.concatenate([passing, failing], axis=-1)


def best_gap(ranks: Ids, size: int, rows: Ids, worth: Floats, sign: int) -> tuple[int, int]:
    """The neighbouring ranks of the rows below whose gap `sign` times their worth is greatest, or -1 twice.

    Ranks from `size` on are left out. Of gaps that tie, the middle one is taken.
    """
    present = np.flatnonzero(np.bincount(ranks[rows], minlength=size)[:size])
    if len(present) < 2:
        return -1, -1
    merits = sign * np.bincount(ranks[rows], worth[rows])[present[:-1]].cumsum()
    tied = np.flatnonzero(merits >= merits.max() - 1e-12 * np.abs(merits).max())
    gap = tied[len(tied) // 2]
    return int(present[gap]), int(present[gap + 1])


def best_gain(
    gradients: Floats, curvatures: Floats, worth: Floats, gradient: float, curvature: float, ridge: float
) -> tuple[int, float]:
    """The first test whose gain times its worth is greatest, and that gain.

    Of rows with that gradient and curvature, each test passes some. The gain is twice the loss that is
    saved if each side takes a Newton step of its own.
    """
    passing = gradients * gradients / (curvatures + ridge)
    failing = (gradient - gradients) * (gradient - gradients) / (curvature + ridge - curvatures)
    gains = passing + failing - gradient * gradient / (curvature + ridge)
    merits = np.where(worth > 0, gains * worth, 0).clip(0)
    place = int(np.argmax(merits * (1 + 1e-9) >= merits.max()))
    return place, float(gains[place]) if worth[place] > 0 and gains[place] > 0 else 0


def rows_within(values: Floats, rows: Ids, low: float, high: float) -> tuple[Ids, Ids]:
    """Those of the rows whose value is from `low` to `high`, and the others, which include any NaN."""
    own = values.take(rows)
    is_within = (own >= low) & (own <= high)
    return rows.compress(is_within), rows.compress(~is_within)


class Conjunctions:
    """Branch and bound over conjunctions of covers, in ascending order of cost, that exclude all `negatives`.

    Some member has to exclude the first negative still covered, so only those that do are branched on.
    `found` gets each conjunction that is worth more than the last: positives / (`overhead` + cost).
    """

    def __init__(
        self,
        covers: Bits,
        costs: Floats,
        positives: Bits,
        negatives: Ids,
        overhead: float,
        steps: int,
    ) -> None:
        self._covers = [int.from_bytes(cover.tobytes(), "little") for cover in covers]
        self._positives = int.from_bytes(positives.tobytes(), "little")
        self._costs, self._negatives, self._overhead = costs.tolist(), negatives.tolist(), overhead
        self._worth = 0.0
        self.steps = steps
        self.found: list[tuple[int, ...]] = []

    def search(self, most: float) -> None:
        """Try all that cost up to `most`, while steps are left."""
        self._extend((), -1, self._negatives, set(), 0, most)

    def _extend(
        self,
        chosen: tuple[int, ...],
        cover: int,
        negatives: list[int],
        tried: set[int],
        cost: float,
        most: float,
    ) -> None:
        example = next((each for each in negatives if cover >> each & 1), None)
        if example is None:
            self._worth = (cover & self._positives).bit_count() / (self._overhead + cost)
            self.found.append(chosen)
            return
        tried, later = set(tried), negatives[negatives.index(example) + 1 :]
        for test, (own, own_cost) in enumerate(zip(self._covers, self._costs, strict=True)):
            if cost + own_cost > most or self.steps <= 0:
                return
            self.steps -= 1
            if test not in tried and not own >> example & 1:
                tried.add(test)
                pos = (cover & own & self._positives).bit_count()
                if pos / (self._overhead + (cost + own_cost)) > self._worth:
                    self.steps -= 4
                    self._extend((*chosen, test), cover & own, later, tried, cost + own_cost, most)
