"""A decision tree, and classifying with it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Term
from ilp.task.table import Column, Table

Test = Literal["=", "\\=", "=<", ">", "missing"]


class Branch(NamedTuple):
    """Rows whose cell passes the test go to `node`. A missing cell passes `missing` and `\\=` only."""

    test: Test
    value: Term
    node: Node

    @property
    def text(self) -> str:
        return self.test if self.test == "missing" else f"{_SIGNS.get(self.test, self.test)} {self.value}"

    def passing(self, column: Column) -> Mask:
        """Beside the column's values, with one more for a missing cell."""
        if self.test in ("=<", ">"):
            numbers = np.array([*column.values, np.nan], np.float64)
            assert isinstance(self.value, int | float)
            return numbers <= self.value if self.test == "=<" else numbers > self.value
        if self.test == "missing":
            return np.array([False] * len(column.values) + [True])
        equal = np.array([*(value == self.value for value in column.values), False])
        return equal if self.test == "=" else ~equal


_SIGNS = {"\\=": "!=", "=<": "<="}


@dataclass(slots=True)
class Node:
    counts: list[int]
    """The training rows that came here, by class."""
    label: Term
    """Their majority: the answer at a leaf, and for a row that takes no branch."""
    attribute: str | None = None
    gain: float = 0.0
    branches: tuple[Branch, ...] = ()
    gains: tuple[tuple[str, float], ...] = ()
    """Of every attribute that could split the node. Kept only for a trace."""

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def errors(self) -> int:
        return sum(self.counts) - max(self.counts)

    def walk(self) -> Iterator[tuple[int, Node]]:
        """This node and those below it with their depths, parents first."""
        stack = [(0, self)]
        while stack:
            depth, node = stack.pop()
            yield depth, node
            stack.extend((depth + 1, branch.node) for branch in reversed(node.branches))

    def leaves(self) -> list[tuple[int, Node]]:
        return [(depth, node) for depth, node in self.walk() if not node.branches]


@dataclass(frozen=True)
class Tree:
    root: Node
    classes: tuple[Term, ...]

    @property
    def max_depth(self) -> int:
        return max(depth for depth, _ in self.root.leaves())

    @property
    def mean_leaf_depth(self) -> float:
        return float(np.mean([depth for depth, _ in self.root.leaves()]))

    @property
    def mean_example_depth(self) -> float:
        return sum(depth * leaf.size for depth, leaf in self.root.leaves()) / self.root.size

    @property
    def attributes(self) -> list[str]:
        return list(
            dict.fromkeys(node.attribute for _, node in self.root.walk() if node.attribute is not None)
        )

    def counts(self, table: Table) -> NDArray[np.int64]:
        """For each row, the class counts of the node where it stops."""
        columns = {column.name: column for column in table.features}
        counts = np.empty((len(table), len(self.classes)), np.int64)
        stack = [(self.root, np.arange(len(table)))]
        while stack:
            node, rows = stack.pop()
            counts[rows] = node.counts
            if node.attribute is not None and len(rows):
                column = columns[node.attribute].take(rows)
                stack.extend((b.node, rows[b.passing(column)[column.codes]]) for b in node.branches)
        return counts

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`."""
        return np.asarray(self.counts(table).argmax(axis=1), np.int32)
