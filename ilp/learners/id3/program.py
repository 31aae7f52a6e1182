"""A tree as Prolog: a clause for each leaf, and one for the rows that take none of a node's branches.

The clauses exclude each other and have no cuts, so a row has one answer however the query is bound.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from ilp.learners.attributes.wording import Wording
from ilp.learners.id3.tree import Branch, Node, Tree
from ilp.logic.clauses import Clause
from ilp.logic.goals import is_negation, negation
from ilp.logic.terms import Struct, Term, Var

FLAT_LEAVES = 40
"""A bigger tree is cut into predicates of `CUT_DEPTH` tests each, so that a row tries few clauses."""
CUT_DEPTH = 3
LISTED_LEAVES = 2
"""More leaves than this with their parent's own class share its fallback clause."""


class PathTest(NamedTuple):
    attribute: str
    test: str
    """A branch's, or `known`."""
    value: Term = ""


Path: TypeAlias = tuple[PathTest, ...]


def tree_clauses(tree: Tree, wording: Wording) -> tuple[Clause, ...]:
    each, generator = wording.generator(tree.attributes)
    subtrees = [(wording.target.name, tree.root)]
    clauses = []
    for name, root in subtrees:
        depth = CUT_DEPTH if len(root.leaves()) > FLAT_LEAVES else FLAT_LEAVES
        for _, path, end in sorted(_paths(root, (), depth), key=lambda found: found[0]):
            head = wording.answer(Var(0) if end.branches else end.label)
            if head is None or not any(wording.answer(node.label) for _, node in end.walk()):
                continue
            body = _body(path, wording)
            if root is tree.root and (not body or is_negation(body[0])):
                body.insert(0, each)
            if end.branches:
                subtrees.append((wording.helper(f"branch_{len(subtrees)}"), end))
                body.append(Struct(subtrees[-1][0], head.args))
            clauses.append(Clause(Struct(name, head.args), tuple(body)))
    if any(each in clause.body for clause in clauses):
        clauses.extend(generator)
    return (*clauses, *wording.definitions(tree.attributes)) if clauses else ()


def _paths(node: Node, path: Path, depth: int) -> Iterator[tuple[bool, Path, Node]]:
    """Each way down to a leaf or to `depth`: whether it is a fallback, its conditions, and where it ends."""
    if node.attribute is None or not depth:
        yield False, path, node
        return
    branches = [b for b in node.branches if b.node.branches or b.node.label != node.label]
    if len(node.branches) - len(branches) <= LISTED_LEAVES or node.branches[0].test != "=":
        branches = list(node.branches)
    for branch in branches:
        yield from _paths(branch.node, (*path, PathTest(node.attribute, *branch[:2])), depth - 1)
    rest = _otherwise(node.attribute, branches, path)
    if rest is not None:
        yield len(branches) == len(node.branches), (*path, *rest), Node(node.counts, node.label)


def _otherwise(attribute: str, branches: Sequence[Branch], path: Path) -> list[PathTest] | None:
    """What holds of the rows that take none of the branches; None if there can be no such row."""
    tests = {branch.test for branch in branches}
    if "\\=" in tests:
        return None
    if "=<" not in tests:
        known = [PathTest(attribute, "known")] if "missing" in tests else []
        return known + [PathTest(attribute, "\\=", b.value) for b in branches if b.test == "="]
    if ">" not in tests:
        return [PathTest(attribute, ">", branches[0].value)]
    if "missing" in tests or any(condition.attribute == attribute for condition in path):
        return None
    return [PathTest(attribute, "missing")]


def _body(path: Path, wording: Wording) -> list[Struct]:
    """The conditions less those that later ones imply. Negations come last, when the row is bound."""
    holding: list[Struct] = []
    failing: list[Struct] = []
    for number, attribute in enumerate(dict.fromkeys(condition.attribute for condition in path), 1):
        conditions = [condition for condition in path if condition.attribute == attribute]
        last = {condition.test: condition.value for condition in conditions}
        cell = Var(number)
        if "=" in last:
            holding.append(wording.cell(attribute, last["="]))
        elif "missing" in last:
            failing.append(negation(wording.cell(attribute, cell)))
        else:
            if last.keys() & {"known", ">", "=<"}:
                holding.append(wording.cell(attribute, cell))
            holding += [Struct(test, (cell, last[test])) for test in (">", "=<") if test in last]
            failing += [negation(wording.cell(attribute, c.value)) for c in conditions if c.test == "\\="]
    return holding + failing
