"""ID3: a decision tree, emitted as Prolog."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ilp.errors import InputError
from ilp.learners.attributes.tables import check_choice, class_weights, learn_classifier
from ilp.learners.attributes.wording import TupleWording, Wording
from ilp.learners.id3.grow import CRITERIA, Grower
from ilp.learners.id3.program import tree_clauses
from ilp.learners.id3.prune import LONE_ERRORS, prune
from ilp.learners.id3.splits import Attribute
from ilp.learners.id3.tree import Branch, Node, Tree
from ilp.logic.terms import Term
from ilp.program.program import Program
from ilp.search.gain import entropy
from ilp.search.options import Options
from ilp.task.table import Table
from ilp.task.task import Task
from ilp.work.events import Event, Run

__all__ = ["Branch", "Node", "Tree", "TreeSettings", "classifier", "fit", "learn"]

FEW_ROWS = 50
"""Fewer rows cannot tell noise from an exception, so by default their tree is kept as grown."""
DEEPEST = 100


@dataclass(frozen=True)
class TreeSettings:
    criterion: str = "gain"
    split: str = "auto"
    """`values`: one child a value. `binary`: one value against the rest. `auto`: the better tree."""
    prune: bool | None = None
    tree_depth: int = DEEPEST
    textbook: bool = False
    """One child a value, of numbers too, and no pruning."""
    balanced: bool = False

    def __post_init__(self) -> None:
        check_choice("criterion", self.criterion, CRITERIA)
        check_choice("split", self.split, ("auto", "values", "binary"))
        if not 1 <= self.tree_depth <= DEEPEST:
            raise InputError(f"tree_depth must be from 1 to {DEEPEST}, not {self.tree_depth}")
        if self.textbook and (self.prune or self.split == "binary"):
            raise InputError("textbook ID3 neither prunes nor makes binary splits")


@dataclass(frozen=True)
class NodeGains(Event):
    """The attributes that could split a node, with their gains. The chosen one is first."""

    path: tuple[str, ...]
    counts: Mapping[Term, int]
    entropy: float
    gains: tuple[tuple[str, float], ...]

    def __str__(self) -> str:
        counts = ", ".join(f"{count} {label}" for label, count in self.counts.items() if count)
        lines = [f"{', '.join(self.path) or 'root'}: {counts}; entropy {self.entropy:.3f}"]
        for place, (name, gain) in enumerate(self.gains):
            lines.append(f"  {' ' if place else '*'} gain {gain:.3f}  {name}")
        return "\n".join(lines)


def learn(task: Task, options: Options, run: Run) -> Program:
    given: dict[str, Any] = {**options.settings, "balanced": options.balanced}
    return learn_classifier(task, options, run, partial(classifier, settings=TreeSettings(**given), run=run))


def classifier(table: Table, wording: Wording, settings: TreeSettings, run: Run) -> Program:
    if isinstance(
        wording, TupleWording
    ):  # A feature is true or else absent, so two branches leave nothing over.
        settings = replace(
            settings, split="binary", textbook=False, prune=False if settings.textbook else settings.prune
        )
    tree = fit(table, settings, run)
    if run.tracing:
        for event in _gains(tree, tree.root, ()):
            run.emit(event)
    return wording.program(tree_clauses(tree, wording), tree, _notes(tree, settings))


def fit(table: Table, settings: TreeSettings, run: Run) -> Tree:
    """The tree for a table whose rows all have a class."""
    pruning = not settings.textbook and len(table) >= FEW_ROWS if settings.prune is None else settings.prune

    def grow(binary: bool) -> Tree:
        assert table.label
        attributes = [Attribute.of(column, binary, not settings.textbook) for column in table.features]
        weights = class_weights(table.label.codes, balanced=settings.balanced)
        # Pruning takes weights for numbers of rows, so none may count for more than the one that it is.
        weights /= weights.max()
        grower = Grower(
            attributes, table.label, weights, settings.criterion, run, LONE_ERRORS if pruning else 0
        )
        return grower.grow(settings.tree_depth)

    trees = [grow(settings.split == "binary")]
    if not pruning:
        return trees[0]
    many_valued = any(not column.numeric and len(column.values) > 2 for column in table.features)
    if settings.split == "auto" and many_valued and not run.over:
        trees.append(grow(True))
    return min(trees, key=prune)


def _gains(tree: Tree, node: Node, path: tuple[str, ...]) -> Iterator[NodeGains]:
    if node.branches:
        gains = tuple(sorted(node.gains, key=lambda pair: (pair[0] != node.attribute, -pair[1])))
        yield NodeGains(
            path, dict(zip(tree.classes, node.counts, strict=True)), float(entropy(node.counts)), gains
        )
    for branch in node.branches:
        yield from _gains(tree, branch.node, (*path, f"{node.attribute} {branch.text}"))


def _notes(tree: Tree, settings: TreeSettings) -> Iterator[str]:
    leaves = tree.root.leaves()
    if len(leaves) == 1:
        yield "No test tells the classes apart well enough to keep, so the tree is one leaf: the majority."
        return
    yield (
        f"The tree has {len(leaves):,} leaves. Its depth is at most {tree.max_depth}, on average "
        f"{tree.mean_leaf_depth:.2f} over leaves and {tree.mean_example_depth:.2f} over examples."
    )
    if any(depth == settings.tree_depth and leaf.errors for depth, leaf in leaves):
        yield f"The limit --tree-depth {settings.tree_depth} cut the tree short."
