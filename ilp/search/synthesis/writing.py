"""Clauses in the making, and the helpers that they call."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from itertools import count as numbering
from typing import Protocol, TypeAlias, cast

from ilp.language.features.goals import denial
from ilp.logic.clauses import Clause, rename
from ilp.logic.terms import Predicate, Struct, Term, Var, substitute
from ilp.program.invention import Invention
from ilp.search.problem import Problem
from ilp.search.shapes import split

HELPER = 2.5
"""The price in literals of a helper that follows a scheme. It is one choice among a few dozen."""
USUAL_HELPER = 2
"""That of one which every programmer knows, such as `append`."""
_TRUE, _FAIL = Struct("true"), Struct("fail")
_Deferred: TypeAlias = "Callable[[], Struct]"
"""A negation. It is written last, when it is known what the clause's patterns have bound."""


class Writable(Protocol):
    @property
    def key(self) -> object:
        """Equal for two that are written alike."""

    def write(self, clause: ClauseWriter) -> Term:
        """Add its goals, and give the term that has its value."""


class Helpers:
    """Those of one program."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.numbers = numbering()
        self.inventions: dict[object, Invention] = {}
        """Each after those that it calls."""

    def named(self, name: str, meaning: str, text: str, price: float = HELPER) -> str:
        """The name of the helper with this definition."""
        if text not in self.inventions:
            self.inventions[text] = Invention(tuple(self.parsed(name, text)), meaning, price=price)
        return self.inventions[text].predicate.name

    def parsed(self, name: str, text: str, arity: int | None = None) -> list[Clause]:
        """The clauses of the text, with new names for `h` and for any further helper."""
        clauses = [clause.bare() for clause in self.problem.task.background.engine.parse(text)]
        taken = {clause.head.predicate for each in self.inventions.values() for clause in each.clauses}
        for old in dict.fromkeys(clause.head.predicate for clause in clauses):
            new = self.problem.new_predicate(
                name if old.name == "h" else f"{name}_step", arity or old.arity, taken
            )
            clauses = [clause.renaming(old, new.name) for clause in clauses]
        return list(clauses)


class ClauseWriter:
    """Goals in running order. Equations become patterns in the head and in the calls."""

    def __init__(self, helpers: Helpers, outer: ClauseWriter | None = None) -> None:
        self.helpers = helpers
        self.goals: list[Struct | _Deferred] = []
        self._terms: dict[object, Term] = {}
        self._bindings: dict[Var, Term] = {}
        self._own: set[Var] = set()
        self._outer = outer

    def fresh(self) -> Var:
        self._own.add(var := Var(next(self.helpers.numbers)))
        return var

    def bind(self, expression: Writable, term: Term) -> Term:
        self._terms[expression.key] = term
        return term

    def has(self, expression: Writable) -> bool:
        """Whether its value is at hand."""
        return expression.key in self._terms

    def term(self, expression: Writable) -> Term:
        """The term that has its value, after the goals that give it."""
        if not self.has(expression):
            self.bind(expression, expression.write(self))
        return self._terms[expression.key]

    def call(self, predicate: Predicate, given: Mapping[int, Term]) -> Struct:
        """The goal with those arguments, which is added unless the clause has it already."""
        key = (predicate, *given.items())
        if key not in self._terms:
            args = (given[place] if place in given else self.fresh() for place in range(predicate.arity))
            self._terms[key] = goal = Struct(predicate.name, tuple(args))
            self.goals.append(goal)
        return cast(Struct, self._terms[key])

    def equate(self, left: Term, right: Term) -> None:
        """Unify the terms. Inside a negation, what concerns the variables outside it stays a goal."""
        left, right = self._resolved(left), self._resolved(right)
        if left == right:
            return
        for var, other in ((right, left), (left, right)):
            if isinstance(var, Var) and var in self._own:
                self._bindings = {
                    each: substitute(term, {var: other}) for each, term in self._bindings.items()
                }
                self._bindings[var] = other
                return
        (functor, parts), (other_functor, other_parts) = split(left), split(right)
        if functor and functor == other_functor:
            for pair in zip(parts, other_parts, strict=True):
                self.equate(*pair)
        elif isinstance(left, Var) or isinstance(right, Var):
            self.goals.append(Struct("=", (left, right) if isinstance(left, Var) else (right, left)))
        else:
            self.goals.append(_FAIL)

    def deny(self, write: Callable[[ClauseWriter], object]) -> None:
        """Add the negation of the goals that `write` adds."""
        inner = ClauseWriter(self.helpers, self)
        inner._terms = dict(self._terms)

        def denied() -> Struct:
            write(inner)
            goals = inner._body()
            return _TRUE if _FAIL in goals else denial(goals)

        self.goals.append(denied)

    def finished(self, head: Struct) -> Clause:
        return Clause(rename(head, self._bindings), self._body()).canonical()

    def _body(self) -> tuple[Struct, ...]:
        goals = (
            cast(Struct, self._resolved(each if isinstance(each, Struct) else each())) for each in self.goals
        )
        return tuple(goal for goal in dict.fromkeys(goals) if goal != _TRUE)

    def _resolved(self, term: Term) -> Term:
        return substitute(self._outer._resolved(term) if self._outer else term, self._bindings)
