"""How much features tell of the examples' classes, each by its best single test."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats, Ids, Mask
from ilp.relations.window import spread

MOST_CLASSES = 6
"""The rarer ones are taken as one."""
KNOWN_RANGES = 8


class Screen:
    def __init__(self, classes: NDArray[np.integer]) -> None:
        self.classes = classes
        commonest = np.argsort(-np.bincount(classes), kind="stable")[:MOST_CLASSES]
        lumped = np.where(np.isin(classes, commonest), classes, -1)
        self._members = [lumped == each for each in np.unique(lumped)]
        counts = np.arange(len(classes) + 1)
        self._n_log_n = counts * np.log2(np.maximum(counts, 1))
        self.entropy = float(self._n_log_n[-1] - sum(self._n_log_n[each.sum()] for each in self._members))
        """Of all the classes together, in bits. No test can gain more."""

    def by_threshold(self, values: Floats) -> Floats:
        """The bits that the best threshold gains, for each row of values.

        A missing value counts as the least.
        """
        return np.asarray(self._by_gap(values)[1].max(axis=1, initial=0))

    def beyond(self, values: Floats, known: Floats) -> Floats:
        """About the bits that the best threshold gains once the `known` values are, for each row of values.

        It is a score test on what ranges of the known values leave unexplained of the classes.
        """
        known = np.nan_to_num(known, nan=-np.inf)
        ranges = np.unique(np.sort(known)[spread(len(known), KNOWN_RANGES + 1)]).searchsorted(known)
        values = np.where(np.isnan(values), -np.inf, values)
        order, sizes = np.argsort(values, axis=1), np.arange(1, len(known))
        ordered, statistics = np.take_along_axis(values, order, axis=1), np.zeros((len(values), len(sizes)))
        for members in self._members:
            shares = (np.bincount(ranges, members) / np.maximum(1, np.bincount(ranges)))[ranges]
            statistics += np.cumsum((members - shares)[order[:, :-1]], axis=1) ** 2 / members.sum()
        statistics *= len(known) ** 2 / (sizes * sizes[::-1]) / (2 * np.log(2))
        return np.asarray(np.where(ordered[:, 1:] > ordered[:, :-1], statistics, 0).max(axis=1, initial=0))

    def best_test(self, values: Floats, *, is_ordered: bool) -> Callable[[Floats], Mask]:
        """The threshold or the category that gains most, as a test of other values."""
        if is_ordered:
            (ordered,), (gains,) = self._by_gap(values[None])
            return lambda others: others > ordered[gains.argmax()]
        distinct, gains = self._by_code(values)
        return lambda others: np.nan_to_num(others, nan=-1) == distinct[gains.argmax()]

    def _by_gap(self, values: Floats) -> tuple[Floats, Floats]:
        """Each row of values in order, and the gain of a threshold after each."""
        values = np.where(np.isnan(values), -np.inf, values)
        order = np.argsort(values, axis=1)
        ordered = np.take_along_axis(values, order, axis=1)
        below = [np.cumsum(members[order[:, :-1]], axis=1, dtype=np.int32) for members in self._members]
        gains = self._gains(below, np.arange(1, values.shape[1]))
        return ordered, np.where(ordered[:, 1:] > ordered[:, :-1], gains, 0)

    def by_category(self, codes: Floats) -> float:
        """The bits that the best value gains against the rest."""
        return float(self._by_code(codes)[1].max())

    def _by_code(self, codes: Floats) -> tuple[Floats, Floats]:
        distinct, whole = np.unique(np.where(np.isnan(codes), -1, codes), return_inverse=True)
        inside = [np.bincount(whole[members], minlength=whole.max() + 1) for members in self._members]
        return distinct, self._gains(inside, np.bincount(whole))

    def by_presence(self, owners: Ids, codes: Floats) -> Floats:
        """The bits gained, for each code, by knowing which examples own a row with it."""
        is_known = ~np.isnan(codes)
        width = int(codes[is_known].max(initial=0)) + 1
        owners, present = np.divmod(
            np.unique(owners[is_known].astype(np.intp) * width + codes[is_known].astype(np.intp)), width
        )
        inside = [np.bincount(present[members[owners]], minlength=width) for members in self._members]
        return self._gains(inside, np.bincount(present, minlength=width))

    def _gains(self, inside: Sequence[NDArray[np.integer]], sizes: NDArray[np.integer]) -> Floats:
        """n H(all) - n H(inside) - n H(outside), where n H = n log n - the sum over classes of c log c."""
        table = self._n_log_n
        gains = self.entropy - table[sizes] - table[len(table) - 1 - sizes]
        for members, counts in zip(self._members, inside, strict=True):
            gains = gains + table[counts] + table[members.sum() - counts]
        return np.asarray(gains)


class Future:
    """Tells whether what a feature says of the earlier examples still holds of the later ones."""

    def __init__(self, classes: NDArray[np.integer], is_later: Mask) -> None:
        self._classes, self._is_later = classes, is_later
        self.can_tell = min(np.count_nonzero(is_later), np.count_nonzero(~is_later)) > 1
        self._screens = [Screen(classes[part]) for part in (~is_later, is_later) if self.can_tell]

    def gain(self, values: Floats, *, is_ordered: bool) -> float:
        """The bits that the earlier examples' best test gains on the later ones, for the same classes."""
        if not self.can_tell:
            return 0
        earlier, later = self._screens
        passes = earlier.best_test(values[~self._is_later], is_ordered=is_ordered)(values)
        before, after = (
            np.bincount(self._classes[part], passes[part] - passes[part].mean(), self._classes.max() + 1)
            for part in (~self._is_later, self._is_later)
        )
        return later.by_category(passes[self._is_later].astype(np.float64)) if before @ after > 0 else 0
