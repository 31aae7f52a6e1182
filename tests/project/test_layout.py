"""The layout shows the design: imports run one way, and a class's name says which it is."""

import ast
from collections import Counter
from graphlib import TopologicalSorter

import pytest


@pytest.fixture(scope="module")
def modules(root):
    paths = sorted((root / "ilp").rglob("*.py"))
    names = (".".join(path.relative_to(root).with_suffix("").parts) for path in paths)
    return {
        name.removesuffix(".__init__"): ast.parse(path.read_text(encoding="utf-8"))
        for name, path in zip(names, paths, strict=True)
    }


def imports(tree, modules):
    """Those inside functions and those for type checking count too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module in modules:
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in modules else node.module


def test_no_import_cycles(modules):
    graph = {name: set(imports(tree, modules)) - {name, "ilp"} for name, tree in modules.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_no_two_classes_share_a_name(modules):
    classes = (node for tree in modules.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in Counter(node.name for node in classes).items() if count > 1] == []
