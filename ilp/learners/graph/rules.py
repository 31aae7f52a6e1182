"""What may count as evidence for a fact, each as a clause that cannot read the fact itself.

An end is 0 for the subject and 1 for the object.
"""

from __future__ import annotations

from itertools import combinations, count
from typing import NamedTuple, TypeAlias

from ilp.learners.graph.edges import Edges
from ilp.logic.goals import conjunction, negation
from ilp.logic.rows import Symbols
from ilp.logic.terms import Struct, Term, Var

LabelPath: TypeAlias = tuple[int, ...]
"""The labels of the edges from subject to object."""
SAME = -1
"""In place of a named entity: whichever is at the other end."""
_ENDS = (Var(0), Var(1))


class Pattern(NamedTuple):
    """Two arguments of a head, and the body."""

    arguments: tuple[Term, Term]
    body: tuple[Struct, ...]


class Named(NamedTuple):
    """That end is the entity, if the other has an edge with the label to the far end."""

    end: int
    entity: int
    label: int
    far_end: int


def backwards(path: LabelPath) -> LabelPath:
    return tuple(label ^ 1 for label in reversed(path))


def path_pattern(path: LabelPath, edges: Edges) -> Pattern:
    """It visits no entity twice, so only a single edge could be the fact, and that one is never proposed."""
    fresh = map(Var, count(2))
    nodes = [_ENDS[0], *(next(fresh) for _ in path[1:]), _ENDS[1]]
    joins = [edges.literal(label, *nodes[step : step + 2]) for step, label in enumerate(path)]
    tests = [_differ(*pair) for pair in combinations(nodes, 2)]
    if len(path) > 2:  # As one goal, they are printed on one line.
        tests = [conjunction(*tests)]
    return Pattern(_ENDS, (*joins, *tests))


def named_pattern(rule: Named, edges: Edges, symbols: Symbols) -> Pattern:
    other = _ENDS[0]
    named = other if rule.entity == SAME else symbols.terms[rule.entity]
    condition = edges.literal(rule.label, other, symbols.terms[rule.far_end])
    return Pattern((other, named) if rule.end else (named, other), (condition,))


def edge_pattern(label: int, own_label: int, edges: Edges) -> Pattern:
    """An entity has such an edge. `own_label` leads from it to the fact's other end."""
    entity, other, far = map(Var, range(3))
    guards = {own_label: [_differ(far, other)], own_label ^ 1: [_differ(far, entity)]}
    proof = (edges.literal(label, entity, far), *guards.get(label, []))
    return Pattern((entity, other), (negation(negation(*proof)),))


def _differ(left: Term, right: Term) -> Struct:
    return Struct("\\==", (left, right))
