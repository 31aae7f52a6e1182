"""Recursions that do something with each item of a list. What they do is an expression of its own."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, NamedTuple, cast

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Term, cons
from ilp.program.invention import Invention
from ilp.search.shapes import split
from ilp.search.synthesis.calls import Call
from ilp.search.synthesis.expressions import LIST, Expression, Lambda, Operation, RowSet, Value, Values
from ilp.search.synthesis.operations import IN_FRONT, Fixed, cases_of, constant, denied, require
from ilp.search.synthesis.schemes import APPEND, NOT_EMPTY, Scheme, between
from ilp.search.synthesis.writing import HELPER, ClauseWriter, Helpers


class Pattern(NamedTuple):
    """In its text, `step` stands for the expression's goals, and `skip` for those that deny them."""

    name: str
    meaning: str
    result: Callable[[tuple[Term, ...], Values], Value]
    """From the items and the expression's values on them."""
    text: str
    finish: Scheme | None = None
    """What the text's result is then passed through."""


def _kept(items: tuple[Term, ...], results: Values) -> Value:
    return tuple([item for item, result in zip(items, results, strict=True) if result is not None])


def _stretches(items: tuple[Term, ...], results: Values) -> Value:
    return NOT_EMPTY.function(between(items, [place for place, each in enumerate(results) if each is None]))


def _run(results: Values) -> int:
    return results.index(None) if None in results else len(results)


EACH = Pattern(
    "each", "what becomes of each item of a list",
    lambda _, results: None if None in results else cast(Term, results),
    "h([],[]). h([X|A],[Y|B]) :- step(X,Y), h(A,B).",
)  # fmt: skip
SPLICED = Pattern(
    "each", "the items that come of each item of a list",
    lambda _, results: None if None in results else sum(cast(Any, results), ()),
    "h([],[]). h([X|A],Y) :- step(X,Y), h(A,B).",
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
STRETCHES = Pattern(
    "parted", "the stretches of a list between the items that fail a test", _stretches,
    "h([],[[]]). h([X|A],[[X|B]|C]) :- step(X), h(A,[B|C]). h([X|A],[[]|B]) :- skip(X), h(A,B).", NOT_EMPTY,
)  # fmt: skip
SELECTIONS = (KEPT, LEADING, REMAINING, STRETCHES)
LOOP = 3
"""The cost of a loop, beside that of its step."""


class View(NamedTuple):
    """Something that a step may see beside its item."""

    cost: int
    values: Callable[[tuple[Term, ...]], Iterable[Term]]
    """One for each item of a list."""
    start: Term | None = None
    """Its value at the first item, if it takes an argument of its own."""


PLACE = View(1, lambda items: range(1, len(items) + 1), 1)
EARLIER = View(2, lambda items: [items[:place][::-1] for place in range(len(items))], ())
"""The items before it, the nearest first."""
LATER = View(2, lambda items: [items[place + 1 :] for place in range(len(items))])
VIEWS = (PLACE, EARLIER, LATER)


@dataclass(frozen=True)
class Loop(Operation):
    """Its arguments are the list, and then the values that stay the same for every item."""

    pattern: Pattern
    step: Lambda
    """Of the item, each of the views, and those values."""
    views: tuple[View, ...] = ()

    @property
    def cost(self) -> int:  # type: ignore[override]
        return LOOP + bool(self.pattern.finish) + self.step.body.cost + sum(view.cost for view in self.views)

    @property
    def arity(self) -> int:  # type: ignore[override]
        return len(self.step.parameters) - len(self.views)

    def accepts(self, sorts: Sequence[str]) -> bool:
        item, *others = (each.sort for each in self.step.parameters)
        return list(sorts) == [f"{LIST} {item}", *others[len(self.views) :]]

    def prepare(self, choices: Sequence[Sequence[Expression]]) -> None:
        if isinstance(self.step.body.operation, Call):  # One request to Prolog then serves them all.
            columns = zip(*(spread_over_items(args, self.views) for args in choices), strict=True)
            self.step(*(tuple(chain.from_iterable(column)) for column in columns))

    def values(self, args: Sequence[Expression], size: int) -> tuple[Values, RowSet]:
        results = self.step(*spread_over_items(args, self.views))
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
        clause.goals.append(Struct(name, (items, *self._starts, *others, result := clause.fresh())))
        return self.pattern.finish.call(clause, [result]) if self.pattern.finish else result

    @property
    def _starts(self) -> list[Term]:
        return [view.start for view in self.views if view.start is not None]

    def _define(self, helpers: Helpers) -> str:
        """The name of the helper that runs it."""
        if self not in helpers.inventions:
            templates = helpers.parsed(
                self.pattern.name, self.pattern.text, self.arity + len(self._starts) + 1
            )
            clauses = tuple(clause for each in templates for clause in self._filled(each, helpers))
            # The scheme has each clause's head, its pattern and its recursive call.
            *others, dearest = sorted(helpers.problem.prices.clause(each) - 3 for each in clauses[1:])
            # A selection has its test twice, but chooses it once.
            further_cases = sum(2 + each for each in others) if self.pattern not in SELECTIONS else 0
            price = HELPER + max(0, dearest) + further_cases
            helpers.inventions[self] = Invention(clauses, self.pattern.meaning, price=price)
        return helpers.inventions[self].predicate.name

    def _filled(self, template: Clause, helpers: Helpers) -> Iterator[Clause]:
        """The template with the goals of the loop's step, and its further arguments."""
        item, *others = self.step.parameters
        later = others.pop(self.views.index(LATER)) if LATER in self.views else None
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
                clause.bind(later, split(own.head.args[0])[1][1])
            require(clause, conditions)
            if value and self.pattern is SPLICED:
                clause.bind(rest := Expression(()), own.body[1].args[1])
                value = _in_front(value, rest)
            if value:
                clause.equate(own.body[0].args[1], clause.term(value))
            for call in own.body[1:]:
                passed = list(further)
                if PLACE in self.views:
                    passed[0] = clause.fresh()
                    clause.goals.append(Struct("is", (passed[0], Struct("+", (further[0], 1)))))
                if EARLIER in self.views:
                    slot = self.views.index(EARLIER)
                    passed[slot] = cons(clause.term(item), further[slot])
                clause.goals.append(_with_arguments(call, passed))
            yield clause.finished(_with_arguments(own.head, further))


def _in_front(items: Expression, rest: Expression) -> Expression:
    """One list and then another, only to be written. Single items become a pattern."""
    if items.operation == IN_FRONT:
        return Expression((), 0, IN_FRONT, (items.args[0], _in_front(items.args[1], rest)))
    if isinstance(items.operation, Fixed):
        for item in reversed(cast(Any, items.operation.term)):
            rest = Expression((), 0, IN_FRONT, (constant(item, 0), rest))
        return rest
    return Expression((), 0, APPEND, (items, rest))


def _with_arguments(goal: Struct, further: Sequence[Term]) -> Struct:
    return Struct(goal.name, (goal.args[0], *further, *goal.args[1:]))


def spread_over_items(args: Sequence[Expression], views: Sequence[View] = ()) -> list[Values]:
    """A row for each item of the first argument, with the values that a loop's step takes."""
    rows = [
        row
        for row in zip(*[arg.values for arg in args], strict=True)
        if None not in row and isinstance(row[0], tuple)
    ]
    lists = [cast(tuple[Term, ...], row[0]) for row in rows]
    columns: list[Values] = [tuple(chain.from_iterable(lists))]
    columns += (tuple(chain.from_iterable(map(view.values, lists))) for view in views)
    for slot in range(1, len(args)):
        columns.append(tuple([row[slot] for row, items in zip(rows, lists, strict=True) for _ in items]))
    return columns
