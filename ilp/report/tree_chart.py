"""A decision tree drawn from left to right, so that each leaf has a line of its own."""

from __future__ import annotations

from markupsafe import Markup
from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import TextToPath

from ilp.learners.id3.tree import Node, Tree
from ilp.phrases import quantity
from ilp.report.charts import INK, MUTED, PAPER, SERIES, chart, shorten

MOST_LINES, _DEPTH_OF_LARGE = 48, 5
_LINE, _GAP = 27, 13  # in points


def tree_chart(tree: Tree) -> Markup:
    opened = _opened(tree.root)
    with chart("The decision tree", 1, 1) as drawn:
        drawing = _Drawing(drawn.axes, tree, opened)
        drawing.node(tree.root, 0)
        width, height = drawing.width, drawing.lines * _LINE
        figure = drawn.axes.get_figure(root=True)
        assert figure
        figure.set_layout_engine("none")
        figure.set_size_inches(width / 72, height / 72)
        drawn.axes.set(position=(0, 0, 1, 1), xlim=(-6, width - 6), ylim=(height - _LINE / 2, -_LINE / 2))
        drawn.axes.set_axis_off()
    # It shrinks a little to fit the page, and beyond that it scrolls.
    return Markup('<div style="min-width: {:.0f}px">{}</div>').format(0.95 * width, drawn.svg)


def _opened(root: Node) -> set[int]:
    """The tests to draw: all of a small tree's, and of a large one those that most rows reach."""
    deepest = MOST_LINES if len(root.leaves()) <= MOST_LINES else _DEPTH_OF_LARGE
    opened, frontier = {id(root)}, [(branch.node, 1) for branch in root.branches]
    lines = len(frontier)
    while frontier:
        node, depth = frontier.pop(max(range(len(frontier)), key=lambda place: frontier[place][0].size))
        if node.branches and depth < deepest and lines + len(node.branches) - 1 <= MOST_LINES:
            opened.add(id(node))
            lines += len(node.branches) - 1
            frontier += [(branch.node, depth + 1) for branch in node.branches]
    return opened


def _width(text: str, size: float = 10) -> float:
    """In matplotlib's own font, which is wider than most that a browser would choose."""
    return TextToPath().get_text_width_height_descent(text, FontProperties(size=size), ismath=False)[0]


def _signs(test: str) -> str:
    sign, _, value = test.partition(" ")
    return {"=": "", "!=": "≠ ", "<=": "≤ "}.get(sign, f"{sign} ") + value


class _Drawing:
    def __init__(self, axes: Axes, tree: Tree, opened: set[int]) -> None:
        self.axes, self.classes, self.opened = axes, tree.classes, opened
        self.lines, self.width = 0, 0.0

    def node(self, node: Node, x: float) -> float:
        """Draw the subtree from `x` rightwards, and give the height of its root."""
        if not node.branches or id(node) not in self.opened:
            return self._end(node, x)
        name = shorten(node.attribute)
        branches = node.branches[:MOST_LINES]
        labels = [shorten(_signs(branch.text), 20) for branch in branches]
        fork = x + _width(name) + _GAP
        child = fork + max(_width(label, 9) for label in labels) + 1.3 * _GAP
        heights = [self.node(branch.node, child) for branch in branches]
        if hidden := len(node.branches) - len(branches):
            self.axes.text(fork, self._next_line(), f"and {hidden:,} more branches", color=MUTED, va="center")
        y = (heights[0] + heights[-1]) / 2
        for label, height in zip(labels, heights, strict=True):
            self.axes.plot([x, fork, fork, child], [y, y, height, height], color=MUTED, linewidth=0.7)
            self.axes.text(fork + 5, height - 3.5, label, color=MUTED, fontsize=9)
        box = {"boxstyle": "round,pad=0.4", "facecolor": PAPER, "edgecolor": MUTED, "linewidth": 0.8}
        self.axes.text(x, y, name, color=INK, va="center", bbox=box)
        return y

    def _end(self, node: Node, x: float) -> float:
        """A leaf, or a subtree that does not fit."""
        y, rows = self._next_line(), quantity(node.size, "example")
        if node.branches:
            name, colour, detail = f"{len(node.leaves()):,} leaves", "#6b7686", rows
        else:
            name, colour = shorten(node.label), SERIES[self.classes.index(node.label) % len(SERIES)]
            detail = rows + (f", {node.errors:,} wrong" if node.errors else "")
        name = name.center(3, "\N{NO-BREAK SPACE}")
        box = {"boxstyle": "round,pad=0.4", "facecolor": colour, "linewidth": 0}
        self.axes.text(x, y, name, color="white", va="center", bbox=box)
        after = x + _width(name) + _GAP
        self.axes.text(after, y, detail, color=MUTED, fontsize=9, va="center")
        self.width = max(self.width, after + _width(detail, 9) + _GAP)
        return y

    def _next_line(self) -> float:
        self.lines += 1
        return (self.lines - 1) * _LINE
