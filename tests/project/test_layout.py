"""The layout shows the design: imports run one way."""

import ast
from graphlib import TopologicalSorter
from itertools import permutations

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


@pytest.mark.slow
def test_no_import_cycles(modules):
    graph = {name: set(imports(tree, modules)) - {name, "ilp"} for name, tree in modules.items()}
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_the_language_and_the_objective_do_not_know_each_other(modules):
    for one, other in permutations(["ilp.language", "ilp.objective"]):
        used = (
            each for name, tree in modules.items() if name.startswith(one) for each in imports(tree, modules)
        )
        assert [name for name in used if name.startswith(other)] == []
