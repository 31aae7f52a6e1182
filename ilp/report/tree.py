"""A decision tree as indented text, and in Graphviz's language."""

from collections.abc import Iterator

from ilp.learners.id3.tree import Node, Tree


def tree_preview(model: object, room: int) -> list[str]:
    """The first lines of the model, if it is a tree and there is room for any."""
    lines = tree_text(model).splitlines() if isinstance(model, Tree) and room > 0 else []
    if len(lines) > max(room, 0):
        lines[room - 1 :] = ["... --tree FILE writes the whole tree"]
    return [f"  {line}" for line in lines]


def tree_text(tree: Tree) -> str:
    """A line for each branch. A leaf shows its class, its training rows and its errors on them."""

    def lines(node: Node, indent: str) -> Iterator[str]:
        for branch in node.branches:
            test = f"{indent}{node.attribute} {branch.text}"
            yield test if branch.node.branches else f"{test}: {_leaf(branch.node)}"
            yield from lines(branch.node, indent + "|   ")

    return "".join(line + "\n" for line in list(lines(tree.root, "")) or [_leaf(tree.root)])


def tree_dot(tree: Tree) -> str:
    nodes = [node for _, node in tree.root.walk()]
    number = {id(node): place for place, node in enumerate(nodes)}
    lines = []
    for place, node in enumerate(nodes):
        text, shape = (node.attribute, "ellipse") if node.attribute is not None else (_leaf(node), "box")
        lines.append(f"{place} [label={_quoted(text)}, shape={shape}]")
        lines += [f"{place} -> {number[id(b.node)]} [label={_quoted(b.text)}]" for b in node.branches]
    return "digraph tree {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _leaf(node: Node) -> str:
    return (
        f"{node.label} ({node.size}, {node.errors} wrong)" if node.errors else f"{node.label} ({node.size})"
    )


def _quoted(text: str) -> str:
    for special, escaped in (("\\", "\\\\"), ('"', '\\"'), ("\n", "\\n"), ("&", "&amp;")):
        text = text.replace(special, escaped)
    return f'"{text}"'
