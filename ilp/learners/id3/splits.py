"""The best way to split on one attribute, found for every node of a level at once."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.learners.id3.tree import Test
from ilp.logic.rows import Floats
from ilp.logic.terms import Real, Term
from ilp.search.gain import entropy
from ilp.task.table import Column

Ints: TypeAlias = NDArray[np.int64]


@dataclass(frozen=True)
class Attribute:
    """A column made ready for splitting: numbers ascend, and a missing cell has the code after the last."""

    name: str
    kind: Literal["values", "binary", "threshold"]
    """One child a value; one value against the rest; or at most a number against above it."""
    values: tuple[Term, ...]
    codes: Ints

    @classmethod
    def of(cls, column: Column, binary: bool, thresholds: bool) -> Attribute:
        if column.numeric and thresholds:
            numbers, rank = np.unique(column.value_numbers[:-1], return_inverse=True)
            return cls(
                column.name, "threshold", tuple(numbers.tolist()), np.append(rank, len(numbers))[column.codes]
            )
        codes = np.arange(len(column.values) + 1)[column.codes]
        return cls(column.name, "binary" if binary else "values", column.values, codes)

    @property
    def missing(self) -> int:
        return len(self.values)

    def parts(self, rows: Ints, pivot: Ints) -> Ints:
        """Which part of the split at `pivot` each row falls in."""
        codes = self.codes[rows]
        if self.kind == "threshold":
            return np.where(codes == self.missing, self.missing + 1, codes > pivot)
        if self.kind == "binary":
            return np.asarray(codes != pivot, np.int64)
        return codes

    def test(self, part: int, pivot: int, above: int) -> tuple[Test, Term]:
        """What the rows of that part have in common."""
        if self.kind == "binary":
            return "\\=" if part else "=", self.values[pivot]
        if self.kind == "values":
            return ("=", self.values[part]) if part < self.missing else ("missing", "")
        if part > self.missing:
            return "missing", ""
        low, high = self.values[pivot], self.values[above if above < self.missing else pivot]
        assert isinstance(low, float) and isinstance(high, float)
        return ">" if part else "=<", between(low, high)


@lru_cache(maxsize=4096)
def between(low: float, high: float) -> Term:
    """A short number near the middle that is at least `low` and below `high`."""
    middle, gap = low / 2 + high / 2, high - low
    if gap > 0 and math.isfinite(gap):
        digits = -math.floor(math.log10(gap))
        for number in (round(middle, digits), round(middle, digits + 1)):
            if low < number < high:
                return int(number) if number.is_integer() and abs(number) < 1e15 else Real(number)
    return Real(low)


class Splits(NamedTuple):
    """Each field has an entry for each node. An attribute that is constant at a node has gain -inf there."""

    gain: Floats
    """entropy(node) - sum of |part| / |node| * entropy(part)."""
    spread: Floats
    """The entropy of the parts' sizes: gain ratio's denominator."""
    largest: Floats
    """The biggest part's share."""
    tried: Floats
    """How many thresholds the best was picked from."""
    pivot: Ints
    above: Ints
    """The node's next code after the pivot."""


class Level:
    """The nodes of one depth that are still to split: `rows[i]` is at `node[i]` and has `label[i]`."""

    def __init__(self, rows: Ints, node: Ints, label: Ints, counts: Ints, weights: Floats) -> None:
        self.rows, self.node, self.label = rows, node, label
        self._weights = weights[:, None]
        self.counts = counts * self._weights
        """Classes by nodes, with each row at its class's weight."""
        self.sizes = self.counts.sum(axis=0)
        self.entropy = entropy(self.counts.T)

    def splits(self, attribute: Attribute, even: bool) -> Splits:
        node, code, rows = self._groups(attribute)
        counts = rows * self._weights
        groups = np.bincount(node)
        first = groups.cumsum() - groups
        if attribute.kind == "values":
            share = counts.sum(axis=0) / self.sizes[node]
            gain = self.entropy - np.add.reduceat(share * entropy(counts.T), first)
            spread = -np.add.reduceat(share * np.log2(share), first)
            largest, best = np.maximum.reduceat(share, first), first
        else:
            parts = self._parts(attribute, node, code, counts, first + groups - 1)
            share = parts.sum(axis=1) / self.sizes[node]
            gains = self.entropy[node] - (share * entropy(parts.swapaxes(1, 2))).sum(axis=0)
            shares = share.max(axis=0)
            merit = gains * 1e-9 - shares if even else gains
            best = _first_best(
                np.where((code < attribute.missing) & (shares < 1 - 1e-9), merit, -np.inf), node, first
            )
            gain, spread, largest = gains[best], entropy(share[:, best].T), shares[best]
        tried = np.maximum(groups - 1.0, 1) if attribute.kind == "threshold" else np.ones(len(first))
        above = code[np.minimum(best + 1, len(code) - 1)]
        return Splits(
            np.where(groups > 1, np.maximum(gain, 0), -np.inf), spread, largest, tried, code[best], above
        )

    def _groups(self, attribute: Attribute) -> tuple[Ints, Ints, Ints]:
        """Each (node, code) that occurs, in order, with its class counts as classes by groups."""
        classes, width = len(self.counts), attribute.missing + 1
        keys = self.node * width + attribute.codes[self.rows]
        span = len(self.sizes) * width
        if span * classes <= 8 * len(keys):
            counts = np.bincount(self.label * span + keys, minlength=classes * span).reshape(classes, span)
            present = np.flatnonzero(counts.any(axis=0))
            return *np.divmod(present, width), counts.take(present, axis=1)
        keys, label = np.divmod(np.sort(keys * classes + self.label), classes)
        new = np.diff(keys, prepend=-1) > 0
        present = keys[new]
        counts = np.bincount(label * len(present) + np.cumsum(new) - 1, minlength=classes * len(present))
        return *np.divmod(present, width), counts.reshape(classes, -1)

    def _parts(self, attribute: Attribute, node: Ints, code: Ints, counts: Floats, last: Ints) -> Floats:
        """Parts by classes by groups: the split that has each group as its pivot."""
        total = self.counts.take(node, axis=1)
        if attribute.kind == "binary":
            return np.stack([counts, np.maximum(total - counts, 0)])
        below = counts.cumsum(axis=1) - (self.counts.cumsum(axis=1) - self.counts).take(node, axis=1)
        lacking = code[last] == attribute.missing
        if not lacking.any():
            return np.stack([below, total - below]).clip(0)
        missing = (counts.take(last, axis=1) * lacking).take(node, axis=1)
        return np.stack([below, total - below - missing, missing]).clip(0)


def _first_best(merit: Floats, node: Ints, first: Ints) -> Ints:
    best = np.flatnonzero(merit >= np.maximum.reduceat(merit, first)[node] - 1e-12)
    return best[np.searchsorted(best, first)]
