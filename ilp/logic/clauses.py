"""Horn clauses. A literal is a `Struct`; a negation wraps a conjunction of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from ilp.logic.goals import (
    CUT,
    NESTING,
    called_goals,
    conjunction,
    conjuncts,
    is_negation,
    map_goals,
    negation,
    with_nested,
)
from ilp.logic.terms import Predicate, Struct, Term, Var, bare, substitute, variables


def variable_depths(body: Iterable[Struct], inputs: Iterable[Var]) -> dict[Var, int]:
    """For each variable, the literals in the longest chain that leads to it from the inputs."""
    depths = dict.fromkeys(inputs, 0)
    for literal in body:
        depth = 1 + max((depths.get(variable, 0) for variable in variables(literal)), default=0)
        depths = dict.fromkeys(variables(literal), depth) | depths
    return depths


def rename(literal: Struct, bindings: Mapping[Var, Term]) -> Struct:
    return Struct(literal.name, tuple(substitute(arg, bindings) for arg in literal.args))


@dataclass(frozen=True, slots=True)
class Clause:
    head: Struct
    body: tuple[Struct, ...] = ()

    @property
    def size(self) -> int:
        """Literals in all, the head included."""
        return 1 + sum(1 for _ in called_goals(self.body))

    @property
    def variables(self) -> tuple[Var, ...]:
        """The distinct variables in order of first appearance."""
        return tuple(dict.fromkeys(variables((self.head, *self.body))))

    @property
    def calls(self) -> frozenset[Predicate]:
        return frozenset(goal.predicate for goal in called_goals(self.body))

    @property
    def is_recursive(self) -> bool:
        return self.head.predicate in self.calls

    def ignores(self, place: int) -> bool:
        """Whether that argument of the head is a variable that occurs nowhere else."""
        return sum(each == self.head.args[place] for each in variables((self.head, *self.body))) == 1

    def substitute(self, bindings: Mapping[Var, Term]) -> Clause:
        return Clause(rename(self.head, bindings), tuple(rename(goal, bindings) for goal in self.body))

    def renaming(self, old: Predicate, name: str) -> Clause:
        """With `name` in place of the predicate `old`, in the head and in every call."""

        def redirect(goal: Struct) -> Struct:
            return Struct(name, goal.args) if goal.predicate == old else goal

        return Clause(redirect(self.head), tuple(map_goals(literal, redirect) for literal in self.body))

    def canonical(self) -> Clause:
        """Variables numbered in order, so that variants compare equal."""
        return self.substitute({each: Var(number, each.name) for number, each in enumerate(self.variables)})

    def bare(self) -> Clause:
        """The same clause without what only changes its looks."""
        head, *body = (Struct(each.name, tuple(map(bare, each.args))) for each in (self.head, *self.body))
        return Clause(head, tuple(body))

    def with_names(self, names: Mapping[Var, str]) -> Clause:
        """The same clause, in which those variables have those names and the others have none."""
        return self.substitute({each: Var(each.id, names.get(each, "")) for each in self.variables})


def answer_in_head(clause: Clause) -> Clause:
    """`p(X,Y) :- q(X), !, Y = a` as `p(X,a) :- q(X), !`: the same, when asked for its output."""
    match clause.body:
        case (*rest, Struct("=", (Var() as output, value))) if rest[-1:] == [CUT]:
            return Clause(clause.head, tuple(rest)).substitute({output: value})
    return clause


def unfolded(clause: Clause, definitions: Iterable[Clause]) -> Clause:
    """With each call of a defined predicate replaced by the body of the definition that fits it.

    A definition's head has distinct variables, or constants where its callers have them.
    """
    fresh = (Var(number) for number in count(max((v.id for v in clause.variables), default=0) + 1))
    definitions = list(definitions)

    def body(goal: Struct) -> Struct:
        for each in (each for each in definitions if each.head.predicate == goal.predicate):
            pairs = list(zip(each.head.args, goal.args, strict=True))
            if all(isinstance(own, Var) or own == given for own, given in pairs):
                names: dict[Var, Term] = {variable: next(fresh) for variable in each.variables}
                names.update((own, given) for own, given in pairs if isinstance(own, Var))
                return conjunction(*each.substitute(names).body)
        return goal

    return Clause(
        clause.head, tuple(each for goal in clause.body for each in conjuncts(map_goals(goal, body)))
    )


def is_fact(clause: Clause) -> bool:
    """Whether it is about one example alone."""
    return not any(variables(clause.head))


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
        if is_negation(literal):
            inner = _fold(head, conjuncts(literal.args[0]), shared)[1]
            return negation(*inner) if inner else literal
        place = NESTING[literal.predicate]
        around = (
            head,
            *literal.args[:place],
            *literal.args[place + 1 :],
            *(goal for goal in body if goal is not literal),
        )
        inner = _fold(head, conjuncts(literal.args[place]), outer.union(variables(around)))[1]
        return with_nested(literal, inner) if inner else literal

    return head, tuple(inside(literal) if literal.predicate in NESTING else literal for literal in body)


def called_by(clauses: Sequence[Clause]) -> set[Predicate]:
    """The predicates that the clauses call and do not define."""
    return {predicate for clause in clauses for predicate in clause.calls} - {
        c.head.predicate for c in clauses
    }
