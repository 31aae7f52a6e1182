"""Horn clauses. A literal is a `Struct`; a negation wraps a conjunction of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from ilp.logic.terms import Predicate, Struct, Term, Var, substitute, variables

NOT = "\\+"
CUT = Struct("!")


def negation(*literals: Struct) -> Struct:
    """`\\+ (A, B, ...)`."""
    goal = literals[-1]
    for literal in reversed(literals[:-1]):
        goal = Struct(",", (literal, goal))
    return Struct(NOT, (goal,))


def is_negation(literal: Struct) -> bool:
    return literal.name == NOT and len(literal.args) == 1


def conjuncts(goal: Term) -> tuple[Struct, ...]:
    """The literals of `A, B, ...`."""
    if isinstance(goal, str):
        return (Struct(goal),)
    if not isinstance(goal, Struct):
        return (Struct("call", (goal,)),)
    if goal.predicate == (",", 2):
        return conjuncts(goal.args[0]) + conjuncts(goal.args[1])
    return (goal,)


def atoms(body: Iterable[Struct]) -> Iterator[Struct]:
    """Every goal that a body calls, those under negations included."""
    for literal in body:
        if is_negation(literal):
            yield from atoms(conjuncts(literal.args[0]))
        else:
            yield literal


def variable_depths(body: Iterable[Struct], inputs: Iterable[Var]) -> dict[Var, int]:
    """For each variable, the literals in the longest chain that leads to it from the inputs."""
    depths = dict.fromkeys(inputs, 0)
    for literal in body:
        depth = 1 + max((depths.get(variable, 0) for variable in variables(literal)), default=0)
        depths = dict.fromkeys(variables(literal), depth) | depths
    return depths


def rename(literal: Struct, bindings: Mapping[Var, Term]) -> Struct:
    return Struct(literal.name, tuple(substitute(arg, bindings) for arg in literal.args))


def redirected(goal: Struct, old: Predicate, name: str) -> Struct:
    """`goal` with `name` called in place of `old`, also inside negations, disjunctions and conditions."""
    if goal.predicate == old:
        return Struct(name, goal.args)
    if goal.name not in (NOT, ",", ";", "->", "*->"):
        return goal
    parts = (redirected(part, old, name) if isinstance(part, Struct) else part for part in goal.args)
    return Struct(goal.name, tuple(parts))


@dataclass(frozen=True, slots=True)
class Clause:
    head: Struct
    body: tuple[Struct, ...] = ()

    @property
    def size(self) -> int:
        """Literals in all, the head included."""
        return 1 + sum(1 for _ in atoms(self.body))

    @property
    def variables(self) -> tuple[Var, ...]:
        """The distinct variables in order of first appearance."""
        return tuple(dict.fromkeys(variables((self.head, *self.body))))

    @property
    def calls(self) -> frozenset[Predicate]:
        return frozenset(goal.predicate for goal in atoms(self.body))

    @property
    def is_recursive(self) -> bool:
        return self.head.predicate in self.calls

    def substitute(self, bindings: Mapping[Var, Term]) -> Clause:
        return Clause(rename(self.head, bindings), tuple(rename(goal, bindings) for goal in self.body))

    def canonical(self) -> Clause:
        """Variables numbered in order, so that variants compare equal."""
        return self.substitute({variable: Var(number) for number, variable in enumerate(self.variables)})


def independent_parts(clause: Clause) -> list[tuple[Struct, ...]]:
    """The body as groups of literals that share no variable but the head's, each in its order."""
    head = set(variables(clause.head))
    groups: list[tuple[list[int], set[Var]]] = []
    for place, literal in enumerate(clause.body):
        places, local = [place], set(variables(literal)) - head
        for group in [group for group in groups if group[1] & local]:
            groups.remove(group)
            places, local = places + group[0], local | group[1]
        groups.append((places, local))
    return [tuple(clause.body[place] for place in places) for places in sorted(sorted(g[0]) for g in groups)]


def folded(clause: Clause) -> Clause:
    """The clause with each `X = Y` and `X = c` written into the arguments instead."""
    head, body = _fold(clause.head, clause.body, frozenset())
    return Clause(head, body)


def _fold(head: Struct, body: tuple[Struct, ...], outer: frozenset[Var]) -> tuple[Struct, tuple[Struct, ...]]:
    for place, literal in enumerate(body):
        if literal.predicate == ("=", 2):
            for var, value in (literal.args[::-1], literal.args):
                if isinstance(var, Var) and var not in outer and var not in variables(value):
                    rest = (rename(other, {var: value}) for other in (*body[:place], *body[place + 1 :]))
                    return _fold(rename(head, {var: value}), tuple(dict.fromkeys(rest)), outer)
    shared = outer.union(variables((head, *(goal for goal in body if not is_negation(goal)))))

    def inside(literal: Struct) -> Struct:
        inner = _fold(head, conjuncts(literal.args[0]), shared)[1]
        return negation(*inner) if inner else literal

    return head, tuple(inside(literal) if is_negation(literal) else literal for literal in body)
