"""Imports point one way."""

import ast
import re

LAYERS = ["errors", "phrases", "logic", "work", "engine", "task", "formats", "relations", "prose"]
LAYERS += ["program", "objective", "language", "search", "models"]
LAYERS += ["learners", "evaluation", "explanation", "report", "api", "sklearn", "cli", "__init__", "__main__"]


def imports(root):
    """Each source file's layer and path, with a module that it imports, inside functions too."""
    for path in sorted((root / "ilp").rglob("*.py")):
        layer = path.relative_to(root / "ilp").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{path} has a relative import"
                yield from ((layer, path, f"{node.module}.{alias.name}") for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((layer, path, alias.name) for alias in node.names)


def test_imports_point_up_the_layers(root):
    def rank(module):
        name = [*module.split("."), ""][1]
        return LAYERS.index(name if name in LAYERS else "api")  # the package's own names include the API

    wrong = [
        f"{path.relative_to(root)} imports {module}"
        for layer, path, module in imports(root)
        if re.match(r"ilp\b", module) and rank(module) > LAYERS.index(layer)
    ]
    assert wrong == []


def test_only_the_engine_imports_pyswip(root):
    assert {layer for layer, _, module in imports(root) if module.startswith("pyswip")} == {"engine"}
