"""A program as the search sees it, and its translation into clauses."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple, TypeAlias

from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import negation
from ilp.logic.terms import Struct, Term, Var, substitute, variables
from ilp.search.recursion.expressions import Call, Expression, calls_of
from ilp.search.shapes import arrange, bundle, split

Descent: TypeAlias = tuple[Expression, ...]
"""The inputs of a recursive call."""

LONGEST_STEP = 4
"""Literals that build an output from a recursive call's, or that make one guard's test."""
MOST_CLAUSES = 6
"""In one recursive program."""


@dataclass(frozen=True, eq=False)
class Head:
    """The target in one direction, with the variables that its clauses start from."""

    name: str
    bound: tuple[int, ...]
    free: tuple[int, ...]
    inputs: tuple[Expression, ...]
    results: tuple[Expression, ...]
    """The outputs of a clause's first and second recursive calls."""


@dataclass(frozen=True, eq=False)
class Production:
    """What a clause computes, without the tests that say when. A base rule has no descents."""

    head: Head
    descents: tuple[Descent, ...]
    output: Expression
    surcharge: float = 0

    @cached_property
    def variables(self) -> tuple[Expression, ...]:
        """The expressions that one use of the rule fixes."""
        arguments = (argument for descent in self.descents for argument in descent)
        return (*self.head.inputs, *arguments, *self.head.results[: len(self.descents)], self.output)

    @cached_property
    def calls(self) -> frozenset[Call]:
        return calls_of(self.variables)

    @property
    def is_tail_recursive(self) -> bool:
        return bool(self.descents) and self.output is self.head.results[0]


def walks_facts(descent: Descent) -> bool:
    return any(operation.is_table and args for operation, args in calls_of(descent))


class Skeleton:
    """The recursive rules of a program."""

    def __init__(self, *rules: Production) -> None:
        self.rules = rules
        self.descents = tuple(dict.fromkeys(descent for rule in rules for descent in rule.descents))
        self.passes_output = all(rule.is_tail_recursive for rule in rules)
        self.walks = any(map(walks_facts, self.descents))
        self.tabled = self.walks and self.passes_output
        """Facts may have cycles, and a table ends them if no new terms are made on the way back."""

    @property
    def size(self) -> float:
        return sum(Guarded(rule).size for rule in self.rules)


class Test(NamedTuple):
    """`left` has a value, or one that `right` has too."""

    left: Expression
    right: Expression | None = None
    negated: bool = False
    surcharge: float = 0
    """Beyond its literals, for what is easy to find by chance."""

    @property
    def sides(self) -> tuple[Expression, ...]:
        return (self.left,) if self.right is None else (self.left, self.right)


class Guarded(NamedTuple):
    """One clause."""

    rule: Production
    guard: tuple[Test, ...] = ()

    @property
    def size(self) -> float:
        calls = self.rule.calls | calls_of(side for test in self.guard for side in test.sides)
        surcharge = self.rule.surcharge + sum(test.surcharge for test in self.guard)
        return 1 + len(self.rule.descents) + len(calls) + surcharge


Draft: TypeAlias = tuple[Guarded, ...]


def to_clauses(program: Draft) -> tuple[Clause, ...]:
    """Base clauses first."""
    ordered = sorted(program, key=lambda clause: len(clause.rule.descents))
    return tuple(_Writer(clause).write() for clause in ordered)


class _Writer:
    """Lays out a clause's literals so that each has its inputs, and folds equations into the terms."""

    def __init__(self, clause: Guarded) -> None:
        self.rule, self.guard = clause
        self.head = self.rule.head
        self.fresh = map(Var, count())
        self.terms: dict[Expression, Term] = {
            e: next(self.fresh) for e in self.head.inputs + self.head.results
        }
        self.body: list[Struct] = []
        self.equations: list[tuple[Term, ...]] = []

    def write(self) -> Clause:
        late = [t for t in self.guard if any(side.leaves & {*self.head.results} for side in t.sides)]
        for test in self.guard:
            if test not in late:
                self._test(test)
        for descent, result in zip(self.rule.descents, self.head.results, strict=False):
            self.body.append(self._target(descent, result))
        for test in late:
            self._test(test)
        head = self._target(self.head.inputs, self.rule.output)
        bindings: dict[Var, Term] = {}
        for left, right in self.equations:
            _unify(left, right, bindings)
        return Clause(rename(head, bindings), tuple(dict.fromkeys(rename(g, bindings) for g in self.body)))

    def _target(self, inputs: Sequence[Expression], output: Expression) -> Struct:
        given, outputs = list(map(self._term, inputs)), [next(self.fresh) for _ in self.head.free]
        self.equations.append((bundle(outputs), self._term(output)))
        return arrange(self.head.name, self.head.bound + self.head.free, [*given, *outputs])

    def _term(self, expression: Expression) -> Term:
        if expression in self.terms:
            return self.terms[expression]
        literal, outputs = self._literal(expression)
        assert expression.operation
        if expression.operation.is_pattern:
            self.equations.append(literal.args)
        else:
            self.body.append(literal)
        if expression.determinate:
            self.terms.update(zip(expression.operation(*expression.args), outputs, strict=True))
        elif expression in self.rule.variables:
            self.terms[expression] = outputs[expression.place]
        return outputs[expression.place]

    def _literal(self, expression: Expression) -> tuple[Struct, list[Term]]:
        operation = expression.operation
        assert operation
        outputs: list[Term] = [next(self.fresh) for _ in operation.results]
        inputs = list(map(self._term, expression.args))
        return operation.literal(inputs, outputs[: len(operation.gives)]), outputs

    def _test(self, test: Test) -> None:
        if not test.negated:
            sides = tuple(map(self._term, test.sides))
            self.equations += [sides] if test.right else []
        elif test.right is None:
            self.body.append(negation(self._literal(test.left)[0]))
        elif test.left.determinate or test.left in self.rule.variables:
            self.body.append(Struct("\\==", (self._term(test.left), self._term(test.right))))
        else:
            literal, outputs = self._literal(test.left)
            self.equations.append((outputs[test.left.place], self._term(test.right)))
            self.body.append(negation(literal))


def _unify(left: Term, right: Term, bindings: dict[Var, Term]) -> None:
    """Extend `bindings`, whose values stay free of bound variables. The terms have a common instance."""
    left, right = substitute(left, bindings), substitute(right, bindings)
    if isinstance(right, Var):
        left, right = right, left
    if not isinstance(left, Var):
        for parts in zip(split(left)[1], split(right)[1], strict=False):
            _unify(*parts, bindings)
    elif left not in variables(right):
        bindings.update({variable: substitute(term, {left: right}) for variable, term in bindings.items()})
        bindings[left] = right
