"""ID3 (Quinlan 1986): split on the best attribute until the rows agree or no attribute tells them apart.

The tree grows a level at a time, so that NumPy scores all of a level's nodes in one pass.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ilp.learners.id3.splits import Attribute, Ints, Level, Splits
from ilp.learners.id3.tree import Branch, Node, Tree
from ilp.logic.rows import Floats
from ilp.task.table import Column
from ilp.work.events import Run


def _gain_ratio(splits: Splits) -> Floats:
    """Only among attributes of at least average gain: the ratio alone favours splitting off one row."""
    usable = np.isfinite(splits.gain)
    average = np.where(usable, splits.gain, 0).sum(axis=0) / np.maximum(usable.sum(axis=0), 1)
    return np.where(splits.gain >= average - 1e-12, splits.gain / np.maximum(splits.spread, 1e-12), -np.inf)


CRITERIA: Mapping[str, Callable[[Splits], Floats]] = {
    "gain": lambda splits: splits.gain,
    "ratio": _gain_ratio,
    "even": lambda splits: splits.gain * 1e-9 - splits.largest,
}


@dataclass(frozen=True)
class Grower:
    attributes: Sequence[Attribute]
    label: Column
    weights: Floats
    """Of one row of each class."""
    criterion: str
    run: Run
    tolerated: int = 0
    """A node with no more errors than this stays a leaf."""

    def grow(self, max_depth: int) -> Tree:
        counts = np.bincount(self.label.codes, minlength=len(self.label.values))[:, None]
        rows = np.arange(len(self.label.codes))
        nodes = self._nodes(counts)
        tree = Tree(nodes[0], self.label.values, tuple(self.weights.tolist()))
        if not self.attributes:
            return tree
        level = Level(rows, np.zeros_like(rows), self.label.codes.astype(np.int64), counts, self.weights)
        for _ in range(max_depth):
            nodes, level = self._split(nodes, level)
            if not nodes or self.run.over:
                break
        return tree

    def _split(self, nodes: list[Node], level: Level) -> tuple[list[Node], Level]:
        """Give each node its children, and return those that are still mixed."""
        splits = level.splits(self.attributes, self.criterion == "even")
        # The best of many thresholds gains something by chance, so it pays for being named (Quinlan 1996).
        merit = CRITERIA[self.criterion](
            splits._replace(gain=splits.gain - np.log2(splits.tried) / level.sizes)
        )
        best = merit.round(14).argmax(axis=0)
        chosen = Splits(*(field[best, np.arange(len(nodes))] for field in splits))
        best[np.isinf(chosen.gain)] = -1
        moving, parent, part, child = self._partition(level, best, chosen.pivot)
        classes = len(level.counts)
        cells = level.label[moving] * len(parent) + child
        counts = np.bincount(cells, minlength=classes * len(parent)).reshape(classes, -1)
        children = self._nodes(counts)
        facts = list(zip(*(a.tolist() for a in (best, chosen.gain, chosen.pivot, chosen.above)), strict=True))
        for above, which, node in zip(parent.tolist(), part.tolist(), children, strict=True):
            index, gain, pivot, following = facts[above]
            attribute, owner = self.attributes[index], nodes[above]
            owner.attribute, owner.gain = attribute.name, gain
            test, value = attribute.test(which, pivot, following)
            owner.branches.append(Branch(test, value, node))
        if self.run.tracing:
            for node, gains in zip(nodes, splits.gain.T.tolist(), strict=True):
                node.gains = tuple((a.name, g) for a, g in zip(self.attributes, gains, strict=True) if g >= 0)
        weighed = counts * self.weights[:, None]
        mixed = weighed.max(axis=0) + self.tolerated + 1e-9 < weighed.sum(axis=0)
        staying = moving[mixed[child]]
        number = (np.cumsum(mixed) - 1)[child[mixed[child]]]
        below = Level(
            level.rows[staying], number, level.label[staying], counts.compress(mixed, axis=1), self.weights
        )
        return [children[index] for index in np.flatnonzero(mixed).tolist()], below

    def _partition(self, level: Level, best: Ints, pivot: Ints) -> tuple[Ints, Ints, Ints, Ints]:
        """The places of the rows that move down; each child's parent and part; and each such row's child."""
        moving = np.flatnonzero(best[level.node] >= 0)
        node, rows = level.node[moving], level.rows[moving]
        chosen, parts = best[node], np.empty_like(node)
        for index in np.unique(best[best >= 0]).tolist():
            here = np.flatnonzero(chosen == index)
            parts[here] = self.attributes[index].parts(rows[here], pivot[node[here]])
        width = parts.max(initial=0) + 1
        children, child = np.unique(node * width + parts, return_inverse=True)
        return moving, *np.divmod(children, width), child

    def _nodes(self, counts: Ints) -> list[Node]:
        labels = [
            self.label.values[index] for index in (counts * self.weights[:, None]).argmax(axis=0).tolist()
        ]
        return list(map(Node, counts.T.tolist(), labels))
