"""The best way to split on one attribute, found for every node of a level at once."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import groupby
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.learners.id3.tree import Test
from ilp.logic.rows import Floats, Mask
from ilp.logic.terms import Real, Term
from ilp.search.gain import entropy, total_entropy
from ilp.task.table import Column

Ints: TypeAlias = NDArray[np.int64]

CELLS_A_PASS = 1 << 15
"""Rows times classes times attributes, which fit the processor's cache."""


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
        self._counts, self._weights = counts, weights[:, None]
        self.counts = counts * self._weights
        """Classes by nodes, with each row at its class's weight."""
        self.sizes = self.counts.sum(axis=0)
        self.entropy = entropy(self.counts.T)

    def splits(self, attributes: Sequence[Attribute], even: bool) -> Splits:
        """Each field is attributes by nodes. Where rows are few, attributes of one kind share a pass."""
        together = max(1, CELLS_A_PASS // (len(self.rows) * len(self.counts)))
        order, found = sorted(range(len(attributes)), key=lambda n: attributes[n].kind), []
        for _, group in groupby((attributes[n] for n in order), key=lambda each: each.kind):
            alike = list(group)
            for start in range(0, len(alike), together):
                found.append(self._splits(alike[start : start + together], even))
        fields = (np.concatenate(each).reshape(len(attributes), -1) for each in zip(*found, strict=True))
        return Splits(*(each[np.argsort(order)] for each in fields))

    def _splits(self, attributes: Sequence[Attribute], even: bool) -> Splits:
        """An entry for each trial, which is one of the attributes at one node."""
        kind, nodes = attributes[0].kind, len(self.sizes)
        trial, code, rows = self._groups(attributes)
        groups = np.bincount(trial)
        first, node = groups.cumsum() - groups, np.tile(np.arange(nodes), len(attributes)).repeat(groups)
        sizes = self.sizes.take(node)
        if kind == "values":
            counts = rows * self._weights
            share = counts.sum(axis=0) / sizes
            gain = self.entropy[node[first]] - np.add.reduceat(total_entropy(counts) / sizes, first)
            spread = -np.add.reduceat(share * np.log2(share), first)
            largest, best = np.maximum.reduceat(share, first), first
        else:
            is_missing = code == np.repeat([each.missing for each in attributes], nodes).repeat(groups)
            parts = self._parts(kind, rows, node, groups, is_missing) * self._weights[:, None]
            share = parts.sum(axis=0) / sizes
            gains = self.entropy.take(node) - total_entropy(parts).sum(axis=0) / sizes
            shares = share.max(axis=0)
            merit = gains * 1e-9 - shares if even else gains
            best = _first_best(np.where(~is_missing & (shares < 1 - 1e-9), merit, -np.inf), trial, first)
            gain, spread, largest = gains[best], entropy(share[:, best].T), shares[best]
        tried = np.maximum(groups - 1.0, 1) if kind == "threshold" else np.ones(len(first))
        above = code[np.minimum(best + 1, first + groups - 1)]
        return Splits(
            np.where(groups > 1, np.maximum(gain, 0), -np.inf), spread, largest, tried, code[best], above
        )

    def _groups(self, attributes: Sequence[Attribute]) -> tuple[Ints, Ints, Ints]:
        """Each (trial, code) that occurs, in order, with its class counts as classes by groups."""
        classes, nodes = self.counts.shape
        code_bits = max(each.missing for each in attributes).bit_length()
        trials = np.arange(len(attributes))[:, None] * nodes + self.node
        keys = trials << code_bits | np.array([each.codes.take(self.rows) for each in attributes])
        span = len(attributes) * nodes << code_bits
        if span * classes <= 4 * keys.size:
            counts = np.bincount((self.label * span + keys).ravel(), minlength=classes * span)
            present = np.flatnonzero(counts.reshape(classes, span).any(axis=0))
            counts = counts.reshape(classes, span).take(present, axis=1)
        else:
            label_bits = classes.bit_length()
            ordered = np.sort(keys << label_bits | self.label, axis=None)
            keys, label = ordered >> label_bits, ordered & (1 << label_bits) - 1
            is_new = np.diff(keys, prepend=-1) > 0
            present = keys.compress(is_new)
            counts = np.bincount(label * len(present) + is_new.cumsum() - 1, minlength=classes * len(present))
        return present >> code_bits, present & (1 << code_bits) - 1, counts.reshape(classes, -1)

    def _parts(self, kind: str, rows: Ints, node: Ints, groups: Ints, is_missing: Mask) -> Ints:
        """Classes by parts by groups: the rows of the split that has each group as its pivot."""
        total, last = self._counts.take(node, axis=1), groups.cumsum() - 1
        if kind == "binary":
            return np.stack([rows, total - rows], axis=1)
        so_far = rows.cumsum(axis=1)
        below = so_far - so_far.take(last, axis=1).repeat(groups, axis=1) + total
        if not is_missing.any():
            return np.stack([below, total - below], axis=1)
        missing = (rows.take(last, axis=1) * is_missing[last]).repeat(groups, axis=1)
        return np.stack([below, np.maximum(total - below - missing, 0), missing], axis=1)


def _first_best(merit: Floats, trial: Ints, first: Ints) -> Ints:
    best = np.flatnonzero(merit >= np.maximum.reduceat(merit, first).take(trial) - 1e-12)
    return best[np.searchsorted(best, first)]
