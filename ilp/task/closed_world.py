"""The negatives of a task that lists none: every other tuple over the head's types, never written out."""

from math import prod
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids, Mask, distinct_ids, distinct_rows
from ilp.task.bias import Language
from ilp.task.inference import infer_language
from ilp.task.task import Task

_worlds: "WeakKeyDictionary[Task, ClosedWorld]" = WeakKeyDictionary()


def closed_world(task: Task) -> "ClosedWorld":
    """The task's one world, which learning, counting and testing all share."""
    if task not in _worlds:
        _worlds[task] = ClosedWorld(task, infer_language(task))
    return _worlds[task]


class ClosedWorld:
    def __init__(self, task: Task, language: Language) -> None:
        self._positives = task.pos.ids
        self._types = language.head.types
        self.domains: tuple[Ids, ...] = tuple(_domain(task, language, p) for p in range(task.target.arity))
        """Sorted ids for each argument of the head."""
        self.size = prod(map(len, self.domains))
        """Tuples in all, the positives included."""
        self._ranks = [np.full(domain.max(initial=0) + 2, -1, np.int32) for domain in self.domains]
        for ranks, domain in zip(self._ranks, self.domains, strict=True):
            ranks[domain] = np.arange(len(domain))
        self._listed = np.sort(self._codes(self._positives))

    def is_negative(self, rows: Ids) -> Mask:
        """Which rows lie in this world and are not positives."""
        inside = (self._rank(rows) >= 0).all(axis=1)
        if not len(self._listed):
            return np.asarray(inside)
        codes = self._codes(rows)
        order = codes.argsort()  # Sorted probes stay in the cache.
        listed = np.empty(len(rows), bool)
        listed[order] = (
            self._listed.take(self._listed.searchsorted(codes[order]), mode="clip") == codes[order]
        )
        return np.asarray(inside & ~listed)

    def sample(self, count: int, rng: np.random.Generator) -> Ids:
        """Distinct negatives drawn uniformly; all of them if there are no more."""
        negatives = self.size - len(self._positives)
        if self.size <= 4 * max(count, len(self._positives)) and negatives <= 4 * count:
            rows = np.stack(np.meshgrid(*self.domains, indexing="ij"), axis=-1).reshape(-1, len(self.domains))
            rows = rows[self.is_negative(rows)]
            return rows if len(rows) <= count else rows[rng.choice(len(rows), count, replace=False)]
        found = self._positives[:0]
        while len(found) < count:
            draws = int(1.3 * (count - len(found)) * (self.size / negatives)) + 8
            rows = np.column_stack([rng.choice(domain, draws) for domain in self.domains])
            found = self._distinct_negatives(np.concatenate([found, rows]))
        return found[:count]

    def near_misses(self, count: int, rng: np.random.Generator) -> Ids:
        """Negatives one step from a positive: with an argument changed, copied from another, or swapped.

        Uniform samples of a large world hold none of these, yet they are what a wrong rule covers.
        """
        if not len(self._positives):
            return self._positives
        arity = len(self.domains)
        pairs = [(i, j) for i in range(arity) for j in range(i) if self._types[i] == self._types[j]]
        draws = 2 * count + 8
        rows = self._positives[rng.integers(len(self._positives), size=draws)]
        others = self._positives[rng.integers(len(self._positives), size=draws)]
        step = rng.integers(5 if pairs else 2, size=draws)
        place = rng.integers(arity, size=draws)
        for changed, domain in enumerate(self.domains):
            borrowed, fresh = ((step == kind) & (place == changed) for kind in (0, 1))
            rows[borrowed, changed] = others[borrowed, changed]
            rows[fresh, changed] = rng.choice(domain, fresh.sum())
        pair = rng.integers(max(len(pairs), 1), size=draws)
        for number, (i, j) in enumerate(pairs):
            for kind, sources in enumerate(([i, i], [j, j], [j, i]), 2):
                chosen = np.flatnonzero((step == kind) & (pair == number))[:, None]
                rows[chosen, [i, j]] = rows[chosen, sources]
        return self._distinct_negatives(rows)[:count]

    def _distinct_negatives(self, rows: Ids) -> Ids:
        return distinct_rows(rows[self.is_negative(rows)])

    def _rank(self, rows: Ids) -> Ids:
        """Each value's position in its domain, or -1."""
        return np.column_stack(
            [r.take(cells, mode="clip") for r, cells in zip(self._ranks, rows.T, strict=True)]
        )

    def _codes(self, rows: Ids) -> NDArray[Any]:
        """One sortable value for each row: its number in the world, or its bytes if that would overflow."""
        if self.size >= 2**62:
            return np.ascontiguousarray(rows, np.int32).view(f"V{4 * rows.shape[1]}").ravel()
        codes = np.zeros(len(rows), np.int64)
        for ranks, domain, cells in zip(self._ranks, self.domains, rows.T, strict=True):
            codes = codes * len(domain) + ranks.take(cells, mode="clip")
        return codes


def _domain(task: Task, language: Language, place: int) -> Ids:
    declared = task.bias.domains.get(task.bias.head.types[place] or "") if task.bias.head else None
    if declared is not None:
        known = np.fromiter(map(task.background.symbols.intern, declared), np.int32)
    else:
        known = language.values.get(str(language.head.types[place]), np.empty(0, np.int32))
    return distinct_ids(np.concatenate([known, task.pos.ids[:, place]]))
