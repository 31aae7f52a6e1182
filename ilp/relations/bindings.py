"""FOIL's table of variable bindings, extended a literal at a time by array joins."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from math import inf

import numpy as np
from numpy.typing import NDArray

from ilp.logic.builtins import COMPARISONS, DIFFERENT, NUMBER, UNIFY
from ilp.logic.goals import conjuncts, is_negation
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Term, Var, variables
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import Relations

COMPARE = {"<": np.less, "=<": np.less_equal, ">": np.greater, ">=": np.greater_equal}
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

    def __len__(self) -> int:
        return len(self.owner)

    def take(self, rows: Mask | NDArray[np.integer]) -> Bindings:
        if rows.dtype == np.bool_:
            rows = np.flatnonzero(rows)
        return Bindings(self.owner[rows], {var: column[rows] for var, column in self.values.items()})

    def keeping(self, needed: Collection[Var]) -> Bindings:
        return Bindings(self.owner, {var: column for var, column in self.values.items() if var in needed})

    def distinct(self) -> Bindings:
        index = KeyIndex(1 + len(self.values))
        index.add(np.column_stack([self.owner, *self.values.values()]))
        owner, *columns = index.keys.T
        return Bindings(owner, dict(zip(self.values, columns, strict=True)))


class Solver:
    """Runs goals on bindings. `doubtful` gathers the owners for which a call was neither true nor false."""

    def __init__(self, relations: Relations, most_rows: float = inf) -> None:
        self.relations, self._most_rows = relations, most_rows
        self.doubtful: list[Ids] = []
        self.cells = 0
        """The values that its joins have read and written, as a measure of their work."""

    def match(self, head: Struct, examples: Ids) -> Bindings:
        """The bindings of a clause's head."""
        start = Bindings(np.arange(len(examples), dtype=np.int32), {})
        return self._unify(start, head.args, examples)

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
        if is_negation(literal):
            return bindings.take(~self._holds(bindings, conjuncts(literal.args[0])))
        if literal.predicate == DIFFERENT:
            return bindings.take(~self._holds(bindings, [Struct("=", literal.args)]))
        columns = [self._column(bindings, arg) for arg in literal.args]
        bound = [column for column in columns if column is not None]
        if literal.predicate == UNIFY:
            if not bound:
                raise NeedsPrologError
            other = literal.args[0] if columns[0] is None else literal.args[1]
            return self._unify(bindings, [other], bound[0][:, None])
        if literal.predicate in COMPARISONS and len(bound) == 2:
            left, right = map(self.relations.numbers, bound)
            self._doubt(bindings, np.isnan(left) | np.isnan(right))
            return bindings.take(COMPARE[literal.name](left, right))
        if literal.predicate == NUMBER and bound:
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
        self._doubt(bindings, relation.doubtful[groups])
        counts = relation.counts[groups]
        self.cells += len(bindings) * len(columns)
        if only_tests:
            return bindings.take(counts > 0)
        if counts.sum() > min(self._most_rows, MAX_CELLS / (1 + len(bindings.values) + len(new))):
            raise TooLargeError
        rows, outputs = relation.join(groups)
        self.cells += len(rows) * (1 + len(bindings.values) + len(new))
        return self._unify(bindings.take(rows), new, outputs)

    def _holds(self, bindings: Bindings, body: Sequence[Struct]) -> Mask:
        """The rows of which `body` is true."""
        inner = Solver(self.relations)
        rows = Bindings(np.arange(len(bindings), dtype=np.int32), bindings.values)
        holds = np.zeros(len(bindings), np.bool_)
        holds[inner.solve(rows.keeping(set(variables(tuple(body)))), body, ()).owner] = True
        self.cells += inner.cells
        self.doubtful += [bindings.owner[each] for each in inner.doubtful]
        return holds

    def _unify(self, bindings: Bindings, args: Sequence[Term], values: Ids) -> Bindings:
        bindings, agree = Bindings(bindings.owner, dict(bindings.values)), None
        for place, arg in enumerate(args):
            column = self._column(bindings, arg)
            if column is not None:
                same = column == values[:, place]
                agree = same if agree is None else agree & same
            elif isinstance(arg, Var):
                bindings.values[arg] = values[:, place]
        return bindings if agree is None else bindings.take(agree)

    def _column(self, bindings: Bindings, arg: Term) -> Ids | None:
        """The values of an argument, or None for a new variable."""
        if isinstance(arg, Var):
            return bindings.values.get(arg)
        if any(variables(arg)):
            raise NeedsPrologError
        return np.full(len(bindings), self.relations.symbols.intern(arg), np.int32)

    def _doubt(self, bindings: Bindings, rows: Mask) -> None:
        if rows.any():
            self.doubtful.append(bindings.owner[rows])
