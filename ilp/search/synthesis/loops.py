"""Recursions that do something with each item of a list. What they do is an expression of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple, cast

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Term
from ilp.program.invention import Invention
from ilp.search.synthesis.calls import Call
from ilp.search.synthesis.expressions import LIST, Expression, Lambda, Operation, RowSet, Value, Values
from ilp.search.synthesis.operations import cases_of, denied, require
from ilp.search.synthesis.writing import HELPER, ClauseWriter, Helpers


class Pattern(NamedTuple):
    """In its text, `step` stands for the expression's goals, and `skip` for those that deny them."""

    name: str
    meaning: str
    result: Callable[[tuple[Term, ...], Values], Value]
    """From the items and the expression's values on them."""
    text: str


def _kept(items: tuple[Term, ...], results: Values) -> Value:
    return tuple([item for item, result in zip(items, results, strict=True) if result is not None])


def _run(results: Values) -> int:
    return results.index(None) if None in results else len(results)


EACH = Pattern(
    "each", "what becomes of each item of a list",
    lambda _, results: None if None in results else cast(Term, results),
    "h([],[]). h([X|A],[Y|B]) :- step(X,Y), h(A,B).",
)  # fmt: skip
KEPT = Pattern(
    "kept", "the items of a list that pass a test", _kept,
    "h([],[]). h([X|A],[X|B]) :- step(X), h(A,B). h([X|A],B) :- skip(X), h(A,B).",
)  # fmt: skip
LEADING = Pattern(
    "leading", "a list up to the first item that fails a test", lambda items, results: items[: _run(results)],
    "h([],[]). h([X|A],[X|B]) :- step(X), h(A,B). h([X|_],[]) :- skip(X).",
)  # fmt: skip
REMAINING = Pattern(
    "remaining", "a list from the first item that fails a test",
    lambda items, results: items[_run(results) :],
    "h([],[]). h([X|A],B) :- step(X), h(A,B). h([X|A],[X|A]) :- skip(X).",
)  # fmt: skip
SELECTIONS = (KEPT, LEADING, REMAINING)
LOOP = 3
"""The cost of a loop, beside that of its step."""


@dataclass(frozen=True)
class Loop(Operation):
    """Its arguments are the list, and then the values that stay the same for every item."""

    pattern: Pattern
    step: Lambda
    """Of the item, its place from 1 if it `counts`, the later items if it `looks_ahead`, and those values."""
    counts: bool = False
    looks_ahead: bool = False

    @property
    def cost(self) -> int:  # type: ignore[override]
        return LOOP + self.step.body.cost + self.counts

    @property
    def arity(self) -> int:  # type: ignore[override]
        return len(self.step.parameters) - self.counts - self.looks_ahead

    def accepts(self, sorts: Sequence[str]) -> bool:
        item, *others = (each.sort for each in self.step.parameters)
        return list(sorts) == [f"{LIST} {item}", *others[self.counts + self.looks_ahead :]]

    def prepare(self, choices: Sequence[Sequence[Expression]]) -> None:
        if isinstance(self.step.body.operation, Call):  # One request to Prolog then serves them all.
            columns = zip(
                *(spread_over_items(args, self.counts, self.looks_ahead) for args in choices), strict=True
            )
            self.step(*(tuple(chain.from_iterable(column)) for column in columns))

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        results = self.step(*spread_over_items(args, self.counts, self.looks_ahead))
        values, stuck, start = list[Value](), 0, 0
        for number, row in enumerate(zip(*[arg.values for arg in args], strict=True)):
            if None in row or not isinstance(items := row[0], tuple):
                values.append(None)
                continue
            values.append(self.pattern.result(items, results.values[start : start + len(items)]))
            if results.stuck >> start & (1 << len(items)) - 1:
                stuck |= 1 << number
            start += len(items)
        return tuple(values), stuck

    def write(self, clause: ClauseWriter, args: Sequence[Expression]) -> Term:
        items, *others = map(clause.term, args)
        name = self._define(clause.helpers)
        clause.goals.append(
            Struct(name, (items, *([1] if self.counts else []), *others, result := clause.fresh()))
        )
        return result

    def _define(self, helpers: Helpers) -> str:
        """The name of the helper that runs it."""
        if self not in helpers.inventions:
            templates = helpers.parsed(self.pattern.name, self.pattern.text, self.arity + self.counts + 1)
            clauses = tuple(clause for each in templates for clause in self._filled(each, helpers))
            # The scheme has each clause's head, its pattern and its recursive call.
            *others, dearest = sorted(helpers.problem.prices.clause(each) - 3 for each in clauses[1:])
            # A selection has its test twice, but chooses it once.
            further_cases = sum(2 + each for each in others) if self.pattern is EACH else 0
            price = HELPER + max(0, dearest) + further_cases
            helpers.inventions[self] = Invention(clauses, self.pattern.meaning, price=price)
        return helpers.inventions[self].predicate.name

    def _filled(self, template: Clause, helpers: Helpers) -> Iterator[Clause]:
        """The template with the goals of the loop's step, and its further arguments."""
        item, *others = self.step.parameters
        later = others.pop(self.counts) if self.looks_ahead else None
        first = template.body[0] if template.body else None
        cases: list[tuple[list[Expression], Expression | None]] = [([], None)]
        if first and len(first.args) == 2:
            cases = list(cases_of(self.step.body))
        elif first:
            cases = [([self.step.body if first.name == "step" else denied(self.step.body)], None)]
        for conditions, value in cases:
            clause = ClauseWriter(helpers)
            own = template.substitute({var: clause.fresh() for var in template.variables})
            further = [clause.bind(each, clause.fresh()) for each in others]
            if own.body:
                clause.bind(item, own.body[0].args[0])
            if own.body and later:
                clause.bind(later, own.body[1].args[0])
            require(clause, conditions)
            if value:
                clause.equate(own.body[0].args[1], clause.term(value))
            for call in own.body[1:]:
                passed = list(further)
                if self.counts:
                    passed[0] = clause.fresh()
                    clause.goals.append(Struct("is", (passed[0], Struct("+", (further[0], 1)))))
                clause.goals.append(_with_arguments(call, passed))
            yield clause.finished(_with_arguments(own.head, further))


def _with_arguments(goal: Struct, further: Sequence[Term]) -> Struct:
    return Struct(goal.name, (goal.args[0], *further, *goal.args[1:]))


def spread_over_items(
    args: Sequence[Expression], counts: bool = False, looks_ahead: bool = False
) -> list[Values]:
    """A row for each item of the first argument, with the values that a loop's step takes."""
    rows = [
        row
        for row in zip(*[arg.values for arg in args], strict=True)
        if None not in row and isinstance(row[0], tuple)
    ]
    lists = [cast(tuple[Term, ...], row[0]) for row in rows]
    columns: list[Values] = [tuple(chain.from_iterable(lists))]
    if counts:
        columns.append(tuple([place for items in lists for place in range(1, len(items) + 1)]))
    if looks_ahead:
        columns.append(tuple([items[place:] for items in lists for place in range(1, len(items) + 1)]))
    for slot in range(1, len(args)):
        columns.append(tuple([row[slot] for row, items in zip(rows, lists, strict=True) for _ in items]))
    return columns
