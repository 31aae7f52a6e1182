"""FOIL's table of variable bindings, extended a literal at a time by array joins."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from math import inf
from typing import cast

import numpy as np
from numpy.typing import NDArray

from ilp.logic.builtins import (
    AGGREGATE_ALL,
    COMPARISONS,
    DIFFERENT,
    DISTINCT,
    IDENTICAL,
    NOT_IDENTICAL,
    NUMBER,
    ONCE,
    UNIFY,
)
from ilp.logic.goals import conjuncts, is_negation
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.relations.arithmetic import COMPARE, OPERATORS, reduced
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import LARGEST_EXACT, Relations

JOINED_BUILT_INS = COMPARISONS | {UNIFY, DIFFERENT, NUMBER}
"""Those that run on columns, with no call to Prolog."""
MAX_CELLS = 1 << 25
"""The memory budget of one table, in values of 4 bytes."""


class TooLargeError(Exception):
    """A join would pass the memory budget."""


class NeedsPrologError(Exception):
    """The literal has open structure or aliased variables, which columns of ground terms cannot hold."""


@dataclass(frozen=True)
class Bindings:
    owner: Ids
    """The example that each row extends, ascending."""
    values: dict[Var, Ids]
    numbers: dict[Var, Floats] = field(default_factory=dict)
    """The variables that were computed. They have no ids, so they can only be compared."""

    def __len__(self) -> int:
        return len(self.owner)

    def take(self, rows: Mask | NDArray[np.integer]) -> Bindings:
        if rows.dtype == np.bool_:
            rows = np.flatnonzero(rows)
        values = {var: column.take(rows) for var, column in self.values.items()}
        return Bindings(
            self.owner.take(rows), values, {var: each[rows] for var, each in self.numbers.items()}
        )

    def keeping(self, needed: Collection[Var]) -> Bindings:
        values = {var: column for var, column in self.values.items() if var in needed}
        return Bindings(
            self.owner, values, {var: each for var, each in self.numbers.items() if var in needed}
        )

    def by_row(self) -> Bindings:
        """The same rows, each as its own owner."""
        return Bindings(np.arange(len(self), dtype=np.int32), self.values, self.numbers)

    def distinct(self) -> Bindings:
        if self.numbers:
            return self
        index = KeyIndex(1 + len(self.values))
        index.add(np.column_stack([self.owner, *self.values.values()]))
        owner, *columns = np.ascontiguousarray(index.keys.T)
        return Bindings(owner, dict(zip(self.values, columns, strict=True)))


class Solver:
    """Runs goals on bindings. `doubtful` gathers the owners for which a call was neither true nor false."""

    def __init__(self, relations: Relations, most_rows: float = inf, most_cells: float = MAX_CELLS) -> None:
        self.relations, self._most_rows, self._most_cells = relations, most_rows, most_cells
        self.doubtful: list[Ids] = []
        self.cells = 0
        """The values that its joins have read and written, as a measure of their work."""

    def match(self, head: Struct, examples: Ids) -> Bindings:
        """The bindings of a clause's head."""
        start = Bindings(np.arange(len(examples), dtype=np.int32), {})
        return self._unify(start, head.args, examples)

    def instances(self, head: Struct, bindings: Bindings) -> Ids:
        """The head's arguments in each row."""
        rows = np.empty((len(bindings), len(head.args)), np.int32)
        for place, arg in enumerate(head.args):
            if (column := self._column(bindings, arg)) is None:
                raise NeedsPrologError
            rows[:, place] = column
        return rows

    def solve(self, bindings: Bindings, body: Sequence[Struct], needed: Collection[Var]) -> Bindings:
        """The bindings of `needed` that satisfy `body`. Columns are dropped once no literal uses them."""
        for place, literal in enumerate(body):
            later = {*needed, *variables(tuple(body[place + 1 :]))}
            extended = self.step(bindings, literal, later)
            kept = extended.keeping(later)
            # Dropping a column can leave equal rows, which the next joins would multiply.
            shrinks = len(kept.values) < len(extended.values) and len(extended) > 2 * len(bindings)
            bindings = kept.distinct() if shrinks and later else kept
        return bindings

    def step(self, bindings: Bindings, literal: Struct, needed: Collection[Term]) -> Bindings:
        """The bindings after one literal. Its new variables may be left out unless they are `needed`."""
        predicate = literal.predicate
        if is_negation(literal):
            return bindings.take(~self.holds(bindings, conjuncts(literal.args[0])))
        if predicate == DIFFERENT:
            return bindings.take(~self.holds(bindings, [Struct("=", literal.args)]))
        if predicate == ONCE:
            if any(var in needed and var not in bindings.values for var in variables(literal)):
                raise NeedsPrologError
            return bindings.take(self.holds(bindings, conjuncts(literal.args[0])))
        if predicate == AGGREGATE_ALL:
            return self._aggregate(bindings, *literal.args)
        if literal.name in COMPARE and predicate.arity == 2:
            left, right = (self._evaluated(bindings, side) for side in literal.args)
            self._doubt(bindings, np.isnan(left) | np.isnan(right))
            return bindings.take(COMPARE[literal.name](left, right))
        columns = [self._column(bindings, arg) for arg in literal.args]
        bound = [column for column in columns if column is not None]
        if predicate in (IDENTICAL, NOT_IDENTICAL) and len(bound) == 2:
            return bindings.take((bound[0] == bound[1]) == (predicate == IDENTICAL))
        if predicate == UNIFY:
            if not bound:
                raise NeedsPrologError
            other = literal.args[0] if columns[0] is None else literal.args[1]
            return self._unify(bindings, [other], bound[0][:, None])
        if predicate == NUMBER and bound:
            terms = self.relations.symbols.terms
            values, inverse = np.unique(bound[0], return_inverse=True)
            return bindings.take(np.array([isinstance(terms[v], int | float) for v in values], bool)[inverse])
        return self._call(bindings, literal, columns, needed)

    def _call(
        self, bindings: Bindings, literal: Struct, columns: list[Ids | None], needed: Collection[Term]
    ) -> Bindings:
        bound = tuple(place for place, column in enumerate(columns) if column is not None)
        keys = np.empty((len(bindings), len(bound)), np.int32)
        for slot, column in enumerate(each for each in columns if each is not None):
            keys[:, slot] = column
        new = [arg for arg, column in zip(literal.args, columns, strict=True) if column is None]
        aliased = tuple(place for place, arg in enumerate(literal.args) if new.count(arg) > 1)
        only_tests = not any(var in needed for var in new) and len({literal.args[p] for p in aliased}) <= 1
        if only_tests:
            relation = self.relations.existence(literal.predicate, bound, aliased)
        else:
            info = self.relations.predicates.get(literal.predicate)
            if aliased and not (self.relations.is_table(literal.predicate) or (info and info.pure)):
                raise NeedsPrologError  # A cut or \== may answer otherwise for aliased arguments.
            relation = self.relations.get(literal.predicate, bound)
        groups = relation.groups(keys)
        self._doubt(bindings, relation.doubtful.take(groups))
        counts = relation.counts.take(groups)
        self.cells += len(bindings) * len(columns)
        if only_tests:
            return bindings.take(counts > 0)
        if counts.sum() > min(self._most_rows, self._most_cells / (1 + len(bindings.values) + len(new))):
            raise TooLargeError
        rows, outputs = relation.join(groups)
        self.cells += len(rows) * (1 + len(bindings.values) + len(new))
        return self._unify(bindings.take(rows), new, outputs)

    def look_up(self, bindings: Bindings, literal: Struct) -> Bindings:
        """The same rows with the outputs of a function, which are NULL where it has none."""
        bound = tuple(
            place
            for place, arg in enumerate(literal.args)
            if arg in bindings.values or not isinstance(arg, Var)
        )
        new = [arg for arg in literal.args if isinstance(arg, Var) and arg not in bindings.values]
        if not new:
            return bindings
        keys = np.column_stack([cast(Ids, self._column(bindings, literal.args[place])) for place in bound])
        relation = self.relations.get(literal.predicate, bound)
        outputs = relation.only_answers(relation.groups(keys))
        return Bindings(bindings.owner, bindings.values | dict(zip(new, outputs.T, strict=True)))

    def holds(self, bindings: Bindings, body: Sequence[Struct]) -> Mask:
        """The rows of which `body` is true."""
        holds = np.zeros(len(bindings), np.bool_)
        holds[self._below(bindings, body, ()).owner] = True
        return holds

    def _below(self, bindings: Bindings, body: Sequence[Struct], needed: Collection[Var]) -> Bindings:
        """The solutions of a goal inside another, each owned by the row that it extends."""
        inner = Solver(self.relations, most_cells=self._most_cells)
        found = inner.solve(bindings.by_row().keeping({*variables(tuple(body)), *needed}), body, needed)
        self.cells += inner.cells
        self.doubtful += [bindings.owner[each] for each in inner.doubtful]
        return found

    def _aggregate(self, bindings: Bindings, template: Term, goal: Term, result: Term) -> Bindings:
        """The bindings after `aggregate_all/3`."""
        body = conjuncts(goal)
        if len(body) == 1 and body[0].predicate == DISTINCT:
            body = conjuncts(body[0].args[0])
        elif any(self.relations.may_repeat(each.predicate) for each in body):
            raise NeedsPrologError  # Only Prolog knows how often it proves an answer.
        binders = tuple(each for each in body if each.predicate != ONCE)
        rows = self._below(bindings, body, {*variables(binders), *variables(template)})
        found = {
            var: reduced(name, rows.owner, self._summed(bindings, rows, value), len(bindings))
            for name, value, var in _reductions(template, result)
        }
        is_kept, numbers = np.ones(len(bindings), np.bool_), dict(bindings.numbers)
        for term, values in found.items():
            if isinstance(term, Var) and term not in bindings.values and term not in numbers:
                is_kept, numbers[term] = is_kept & ~np.isnan(values), values
            elif template == "count" and isinstance(term, int):
                is_kept &= values == term
            else:
                raise NeedsPrologError
        return Bindings(bindings.owner, bindings.values, numbers).take(is_kept)

    def _summed(self, bindings: Bindings, rows: Bindings, value: Term | None) -> Floats | None:
        """What an aggregate takes of each of its rows."""
        if value is None:
            return None
        numbers = self._evaluated(rows, value)
        if np.isnan(numbers).any():
            self.doubtful.append(bindings.owner[rows.owner[np.isnan(numbers)]])
        return numbers

    def _evaluated(self, bindings: Bindings, expression: Term) -> Floats:
        """The values of an arithmetic expression; NaN where Prolog has to say."""
        if isinstance(expression, Var) and expression in bindings.numbers:
            return bindings.numbers[expression]
        if isinstance(expression, Struct) and expression.predicate in OPERATORS:
            args = [self._evaluated(bindings, arg) for arg in expression.args]
            with np.errstate(all="ignore"):
                values = OPERATORS[expression.predicate](*args)
            return np.where(np.abs(values) <= LARGEST_EXACT, values, np.nan)
        column = self._column(bindings, expression)
        if column is None:
            raise NeedsPrologError
        return self.relations.numbers(column)

    def _unify(self, bindings: Bindings, args: Sequence[Term], values: Ids) -> Bindings:
        bindings, agree = Bindings(bindings.owner, dict(bindings.values), bindings.numbers), None
        for place, arg in enumerate(args):
            column = self._column(bindings, arg)
            if column is not None:
                same = column == values[:, place]
                agree = same if agree is None else agree & same
            elif isinstance(arg, Var):
                bindings.values[arg] = np.ascontiguousarray(values[:, place])
        return bindings if agree is None else bindings.take(agree)

    def _column(self, bindings: Bindings, arg: Term) -> Ids | None:
        """The values of an argument, or None for a new variable."""
        if isinstance(arg, Var) and arg not in bindings.numbers:
            return bindings.values.get(arg)
        if any(variables(arg)):
            raise NeedsPrologError
        return np.full(len(bindings), self.relations.symbols.intern(arg), np.int32)

    def _doubt(self, bindings: Bindings, rows: Mask) -> None:
        if rows.any():
            self.doubtful.append(bindings.owner[rows])


def _reductions(template: Term, result: Term) -> Iterator[tuple[str, Term | None, Term]]:
    """Each function in the template of an aggregate, with its argument and its result."""
    match template, result:
        case "count", _:
            yield "count", None, result
        case Struct("sum" | "min" | "max" as name, (Var() as value,)), _:
            yield name, value, result
        case Struct("/", templates), Struct("/", results):
            for pair in zip(templates, results, strict=True):
                yield from _reductions(*pair)
        case _:
            raise NeedsPrologError
