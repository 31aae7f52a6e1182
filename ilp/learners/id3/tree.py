"""A decision tree, and classifying with it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Ids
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


_SIGNS = {"\\=": "!=", "=<": "<="}


@dataclass(slots=True)
class Node:
    counts: list[int]
    """The training rows that came here, by class."""
    label: Term
    """Their majority: the answer at a leaf, and for a row that takes no branch."""
    attribute: str | None = None
    gain: float = 0.0
    branches: list[Branch] = field(default_factory=list)
    gains: tuple[tuple[str, float], ...] = ()
    """Of every attribute that could split the node. Kept only for a trace."""

    @property
    def size(self) -> int:
        return sum(self.counts)

    @property
    def errors(self) -> int:
        return sum(self.counts) - max(self.counts)

    def route(self, column: Column) -> Ids:
        """For each row, the place of the branch that it takes, or -1."""
        place = {branch.test: number for number, branch in enumerate(self.branches)}
        rest = place.get("\\=", -1)
        if "=<" in place:
            threshold = self.branches[place["=<"]].value
            assert isinstance(threshold, int | float)
            below = np.array(column.values, np.float64) <= threshold
            places = np.where(below, place["=<"], place.get(">", -1)).tolist()
        else:
            named = {b.value: number for number, b in enumerate(self.branches) if b.test == "="}
            places = [named.get(value, rest) for value in column.values]
        return np.array([*places, place.get("missing", rest)], np.int32)[column.codes]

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
    weights: tuple[float, ...]
    """Of one row of each class."""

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
                places = node.route(columns[node.attribute].take(rows))
                order = places.argsort()
                taken, starts = np.unique(places[order], return_index=True)
                groups = zip(taken.tolist(), np.split(rows[order], starts[1:]), strict=True)
                stack.extend((node.branches[place].node, group) for place, group in groups if place >= 0)
        return counts

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`."""
        return np.asarray((self.counts(table) * self.weights).argmax(axis=1), np.int32)
