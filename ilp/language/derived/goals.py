"""Attributes and their tests as Prolog goals."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import count

from ilp.language.derived.attributes import (
    FALSE,
    PRESENCE,
    TRUE,
    Aggregate,
    Attribute,
    Cell,
    Comparison,
    Condition,
    Difference,
    Finding,
    Match,
    Viewpoint,
    decimals_summed,
    routes_in,
)
from ilp.language.derived.entities import Field, Route
from ilp.logic.builtins import EQUALITIES
from ilp.logic.clauses import Clause, rename
from ilp.logic.goals import conjunction, negation
from ilp.logic.terms import Struct, Term, Var, substitute, variables
from ilp.task.table import number_term

_OPPOSITES = {">": "=<", "==": "\\=="}


def clause_for(viewpoint: Viewpoint, name: str, tests: Sequence[Condition]) -> Clause:
    """The clause about an example that holds where it passes all the tests."""
    body = _Body.about(viewpoint)
    for test in tests:
        body.test(test)
    return Clause(Struct(name, body.subject), tuple(body.goals))


def definition(viewpoint: Viewpoint, name: str, attribute: Attribute) -> list[Clause]:
    """The clauses of `name(Example..., Value)`."""
    if isinstance(attribute, Comparison):
        clauses = (
            (each, clause_for(viewpoint, name, [Condition(attribute, "=", each)])) for each in (TRUE, FALSE)
        )
        return [Clause(Struct(name, (*clause.head.args, each)), clause.body) for each, clause in clauses]
    body = _Body.about(viewpoint)
    value = body.variable(attribute)
    return [Clause(Struct(name, (*body.subject, value)), tuple(body.goals))]


def _asks_for_one(test: Condition, viewpoint: Viewpoint) -> bool:
    """A count above 0 is a plain conjunction, but a table's rows are too many to backtrack over."""
    return (
        test.operator == ">"
        and isinstance(test.value, int | float)
        and test.value < 1
        and not viewpoint.root.row
    )


def _denial(goals: Sequence[Struct]) -> Struct:
    if len(goals) == 1 and goals[0].predicate in EQUALITIES:
        return Struct("\\" + goals[0].name, goals[0].args)
    return negation(*goals or [Struct("true")])


def _has_one_proof(match: Match) -> bool:
    *first, last = match.other.route
    is_direct = all(link.is_single for link in first) and (last.is_single or len(last.target.arguments) == 2)
    return is_direct and not any(link.target.may_repeat for link in match.other.route)


class _Body:
    """Goals in running order. Each cell is read once, when it is first needed."""

    def __init__(self, viewpoint: Viewpoint, numbers: Iterator[int], outer: _Body | None = None) -> None:
        self._viewpoint, self._numbers = viewpoint, numbers
        self.goals: list[Struct] = []
        self.subject: tuple[Var, ...] = outer.subject if outer else ()
        self._terms: dict[Attribute, Term] = dict(outer._terms) if outer else {}
        self._entered: set[Route] = set(outer._entered) if outer else {()}
        self._earlier: set[Cell] = set(outer._earlier) if outer else set()
        self._own: set[Var] = set()

    @classmethod
    def about(cls, viewpoint: Viewpoint) -> _Body:
        body, root = cls(viewpoint, count()), viewpoint.root
        fields = (root.row,) if root.row else root.arguments
        body.subject = tuple(Var(next(body._numbers)) for _ in fields)
        body._terms = {Cell((), field): var for field, var in zip(fields, body.subject, strict=True)}
        return body

    def fresh(self) -> Var:
        self._own.add(variable := Var(next(self._numbers)))
        return variable

    def _inner(self) -> _Body:
        """A body for goals that bind nothing outside."""
        return _Body(self._viewpoint, self._numbers, self)

    def test(self, test: Condition) -> None:
        attribute, operator, value = test.attribute, test.operator, test.value
        is_count = isinstance(attribute, Aggregate) and attribute.function == "count"
        if operator in ("\\=", "missing"):
            inner = self._inner()
            if isinstance(attribute, Match):
                self.value(attribute.own)
                inner = self._meeting(attribute)
            else:
                inner.test(Condition(attribute, "known" if operator == "missing" else "=", value))
            self.goals.append(_denial(inner.goals))
        elif isinstance(attribute, Match):
            self.value(attribute.own)
            goals = self._meeting(attribute).goals
            self.goals += goals if _has_one_proof(attribute) else [Struct("once", (conjunction(*goals),))]
        elif operator == "known":
            for each in (
                (attribute.left, attribute.right) if isinstance(attribute, Comparison) else (attribute,)
            ):
                self.value(each)
        elif isinstance(attribute, Comparison):
            name = attribute.operator if value == TRUE else _OPPOSITES[attribute.operator]
            self.goals.append(Struct(name, (self.value(attribute.left), self.value(attribute.right))))
        elif isinstance(attribute, Aggregate) and is_count and operator != ">" and value == 0:
            self.goals.append(negation(*self._rows_of(attribute).goals))
        elif isinstance(attribute, Aggregate) and is_count and _asks_for_one(test, self._viewpoint):
            self.goals += self._rows_of(attribute).goals
        elif is_count and operator == ">" and isinstance(value, int | float):
            self.goals.append(Struct(">=", (self.value(attribute), math.floor(value) + 1)))
        elif operator == "=" and isinstance(attribute, Cell | Finding):
            self._equate(self.value(attribute), value)
        else:
            self.goals.append(Struct("=:=" if operator == "=" else operator, (self.value(attribute), value)))

    def _meeting(self, match: Match) -> _Body:
        inner = self._inner()
        inner._equate(inner.value(match.other), self.value(match.own))
        return inner

    def _equate(self, term: Term, constant: Term) -> None:
        """The constant takes the variable's place, if one goal has it and no other."""
        if (
            isinstance(term, Var)
            and term in self._own
            and list(variables(tuple(self.goals))).count(term) == 1
        ):
            self.goals = [rename(goal, {term: constant}) for goal in self.goals]
            self._terms = {each: constant if own == term else own for each, own in self._terms.items()}
        elif term != constant:
            self.goals.append(Struct("==", (term, constant)))

    def value(self, attribute: Attribute) -> Term:
        """A variable or an expression, after the goals that bind it."""
        if isinstance(attribute, Cell):
            self._enter(attribute.route)
        if attribute not in self._terms:
            self._terms[attribute] = self._new_value(attribute)
        return self._terms[attribute]

    def variable(self, attribute: Attribute) -> Term:
        value = self.value(attribute)
        if isinstance(value, Var):
            return value
        self.goals.append(Struct("is", (result := self.fresh(), value)))
        return result

    def _new_value(self, attribute: Attribute) -> Term:
        match attribute:
            case Cell(_, field) if field.column.part == PRESENCE:
                return TRUE
            case Finding(clause):
                own = clause.substitute({variable: self.fresh() for variable in clause.variables})
                names: dict[Var, Term] = {}
                for arg, subject in zip(own.head.args, self.subject, strict=True):
                    if not isinstance(arg, Var) or names.setdefault(arg, subject) != subject:
                        self.goals.append(Struct("=", (subject, substitute(arg, names))))
                self.goals += own.substitute(names).body
                return TRUE
            case Cell(route, field, part):
                return self._cell(route, field, part)
            case Difference(later, earlier):
                return Struct(
                    "-", tuple(self.value(Cell(c.route, c.field, "days")) for c in (later, earlier))
                )
            case Aggregate():
                return self._aggregate(attribute)
        raise AssertionError("a comparison or a match is only ever tested")

    def _cell(self, route: Route, field: Field, part: str) -> Term:
        if self._viewpoint.must_precede(Cell(route, field)):
            self._require_earlier(Cell(route, field))
        if Cell(route, field, part) in self._terms:  # It was read to be compared with the clock.
            return self._terms[Cell(route, field, part)]
        self._read(route, field, part, value := self.fresh())
        return value

    def _require_earlier(self, date: Cell) -> None:
        if date in self._earlier:
            return
        self._earlier.add(date)
        clock, field = self._viewpoint.clock, date.field
        assert clock
        if field.margin:
            self.goals.append(
                Struct(">=", (self.value(Difference(clock, date)), number_term(float(field.margin))))
            )
        else:
            now, part = self.value(clock), "end" if field.column.is_date else ""
            self.goals.append(Struct("<", (self.value(Cell(date.route, field, part)), now)))

    def _read(self, route: Route, field: Field, part: str, value: Term) -> None:
        entity = route[-1].target if route else self._viewpoint.root
        assert field.reader and entity.row
        name = field.parts[part] if part else field.reader
        self.goals.append(Struct(name, (self._terms[Cell(route, entity.row)], value)))

    def _enter(self, route: Route) -> None:
        """Bind the row at its end."""
        if route in self._entered:
            return
        link, dates, clock = route[-1], self._viewpoint.row_dates(route), self._viewpoint.clock
        if dates and clock:
            self.value(clock)
        given = {theirs: self.value(Cell(route[:-1], own)) for own, theirs in link.pairs}
        target = link.target
        for field in (target.row,) if target.row else target.arguments:
            self._terms[Cell(route, field)] = given[field] if field in given else self.fresh()
        if not target.row:
            self.goals.append(
                Struct(target.name, tuple(self._terms[Cell(route, f)] for f in target.arguments))
            )
        # Prolog indexes the first of these, so it should be the one that leaves the fewest rows.
        for field in sorted((f for f in given if f.reader), key=lambda f: -len(f.column.values)):
            self._read(route, field, "", given[field])
            self._terms[Cell(route, field)] = given[field]
        self._entered.add(route)
        for date in dates:
            self._require_earlier(date)

    def _rows_of(self, aggregate: Aggregate) -> _Body:
        inner = self._inner()
        inner._enter(aggregate.route)
        for test in aggregate.tests:
            inner.test(test)
        return inner

    def _aggregate(self, aggregate: Aggregate) -> Term:
        inner, result = self._rows_of(aggregate), self.fresh()
        # Over no rows, SWI-Prolog 9 finds a greatest of anything but a variable.
        value = inner.variable(aggregate.value) if aggregate.value else None
        rows = conjunction(*inner.goals)
        if any(route[-1].target.may_repeat for route in routes_in(aggregate)):
            rows = Struct("distinct", (rows,))
        if value is None:
            self.goals.append(Struct("aggregate_all", ("count", rows, result)))
            return result
        if aggregate.function in ("min", "max"):
            self.goals.append(Struct("aggregate_all", (Struct(aggregate.function, (value,)), rows, result)))
            return result
        assert aggregate.value
        scale, total = 10 ** decimals_summed(aggregate.value), Struct("sum", (value,))
        units: Term = Struct("round", (Struct("*", (result, scale)),)) if scale > 1 else result
        if aggregate.function == "sum":
            self.goals.append(Struct("aggregate_all", (total, rows, result)))
            return Struct("/", (units, scale)) if scale > 1 else result
        number = self.fresh()
        both = (Struct("/", (total, "count")), rows, Struct("/", (result, number)))
        self.goals += [Struct("aggregate_all", both), Struct(">", (number, 0))]
        return Struct("/", (units, Struct("*", (scale, number)) if scale > 1 else number))
