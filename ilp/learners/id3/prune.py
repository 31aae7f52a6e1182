"""Pessimistic pruning (Quinlan 1993): a subtree stays only if it should err less than a leaf on new rows."""

import math
from functools import lru_cache

from ilp.learners.id3.tree import Tree

CONFIDENCE = 0.25
TEST_COST = 0.5
"""In errors. The best of many tests looks better than it is, which the confidence limit ignores."""
LONE_ERRORS = 1
"""No subtree pays for its tests at a node with so few errors, so there is no need to grow one."""
_DEVIATIONS = 0.6745
"""A normal variable exceeds its mean by this many standard deviations with probability CONFIDENCE."""


@lru_cache(maxsize=4096)
def expected_errors(size: float, errors: float) -> float:
    """The upper confidence limit on a leaf's errors: exact for none, else Wilson's."""
    if errors < 1e-9:
        return size * (1 - math.pow(CONFIDENCE, 1 / size))
    rate, z = min(1, (errors + 0.5) / size), _DEVIATIONS
    spread = z * math.sqrt(rate * (1 - rate) / size + (z / size) ** 2 / 4)
    return size * (rate + z * z / (2 * size) + spread) / (1 + z * z / size)


def prune(tree: Tree) -> float:
    """Turn the subtrees that do not pay into leaves, from the bottom up. Gives the tree's expected errors."""
    expected: dict[int, float] = {}
    for _, node in reversed(list(tree.root.walk())):
        weighed = [count * weight for count, weight in zip(node.counts, tree.weights, strict=True)]
        as_leaf = expected_errors(sum(weighed), sum(weighed) - max(weighed))
        as_tree = TEST_COST + sum(expected[id(b.node)] for b in node.branches) if node.branches else as_leaf
        if as_leaf <= as_tree:
            node.attribute, node.gain, node.branches = None, 0.0, []
        expected[id(node)] = min(as_leaf, as_tree)
    return expected[id(tree.root)]
