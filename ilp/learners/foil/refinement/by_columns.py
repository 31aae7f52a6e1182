"""Refinements counted by columns: a test, or a new variable and its best follower, or a link between parts."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, combinations

import numpy as np
from numpy.typing import NDArray

from ilp.coverage.bindings import Solver, TooLargeError
from ilp.coverage.bits import Bits
from ilp.coverage.kernel import project
from ilp.learners.foil.description import NEGATION
from ilp.learners.foil.refinement.calls import Call
from ilp.learners.foil.refinement.frame import Frame
from ilp.learners.foil.refinement.lookups import MOST_CELLS, Generated, Lookups
from ilp.learners.foil.refinement.parts import Opening, Part, Refinements
from ilp.learners.foil.refinement.tests import Batch, Test, Tester
from ilp.learners.foil.refinement.variables import Variable, support
from ilp.logic.clauses import Clause, is_negation, negation, rename
from ilp.logic.terms import Struct, Var, variables


@dataclass(frozen=True, slots=True)
class _Recipe:
    """How to write out the refinements that came from one batch of tests, with one choice of signs."""

    variables: list[Variable]
    batch: Batch
    rows: NDArray[np.intp]
    opening: Part
    test_negated: bool
    all_negated: bool


class ColumnRefiner:
    def __init__(self, lookups: Lookups, tester: Tester, reach: int, negate: bool) -> None:
        self._lookups, self._tester, self._reach, self._negate = lookups, tester, reach, negate
        self._window, self._variables, self._meter = lookups.window, lookups.variables, lookups.meter
        head = self._variables.head
        self._head = Struct(lookups.vocabulary.language.head.name, tuple(each.var for each in head))
        self._root = Frame(np.arange(len(self._window), dtype=np.int32))
        for variable, column in zip(head, self._window.examples.T, strict=True):
            self._root.add(variable, column)
        lookups.widen(self._root, 5 + reach, 32 << reach)
        self._known: dict[tuple[frozenset[Struct], ...], Refinements] = {}

    def refine(self, parts: Sequence[Part]) -> Iterator[tuple[tuple[Part, ...], Refinements]]:
        yield tuple(parts), self._refinements()
        branching = [place for place, part in enumerate(parts) if self._local(part)]
        for place, part in enumerate(parts):
            if place in branching or (not self._root.complete and self._bound(part)):
                yield (*parts[:place], *parts[place + 1 :]), self._refinements(part)
        for pair in combinations(branching, 2):
            others = tuple(part for place, part in enumerate(parts) if place not in pair)
            yield others, self._refinements(parts[pair[0]], parts[pair[1]])

    def clause(self, parts: Sequence[Part]) -> Clause:
        ordered = sorted(parts, key=lambda part: bool(self._local(part)))
        literals = (each for place, part in enumerate(ordered) for each in self._apart(part, place))
        return Clause(self._head, tuple(dict.fromkeys(literals)))

    def _refinements(self, *parts: Part) -> Refinements:
        key = tuple(map(frozenset, parts))
        found = self._known.get(key)
        if found is None:
            if len(parts) == 2:
                parts = (parts[0], self._apart(parts[1], frozenset(parts[0])))
            found = self._explore(parts)
            if not self._meter.over:
                self._known[key] = found
        return found

    def _explore(self, parts: tuple[Part, ...]) -> Refinements:
        part = tuple(dict.fromkeys(literal for each in parts for literal in each))
        found = _Collector(self, part)
        frame = self._frame(parts, part) if parts else self._root
        if frame is None or self._meter.over:
            return found.result()
        scale = 4**self._reach
        found.add(frame, self._tester.batches(frame, (300_000 if parts else 2_000_000) * scale), self._negate)
        if len(parts) < 2:
            most, rows = (12 if parts else 40) << self._reach, max(40_000, 16 * len(self._window)) * scale
            for generated in self._lookups.generate(frame, self._bound(part), most, rows):
                self._lookups.widen(generated.frame, 1 + self._reach, 8 << self._reach)
                batches = self._tester.batches(generated.frame, 50_000 * scale)
                found.add(
                    generated.frame, batches, self._negate and (not parts or self._reach > 0), generated
                )
        return found.result()

    def _frame(self, parts: tuple[Part, ...], body: Part) -> Frame | None:
        """The bindings of the parts, beside the cheapest columns of the head's frame."""
        solver = Solver(self._lookups.vocabulary.relations)
        try:
            bindings = solver.solve(solver.match(self._head, self._window.examples), body, self._bound(body))
        except TooLargeError:
            return None
        inherited = len(self._head.args) + (16 << self._reach)
        self._meter.charge(40 * len(body), 20 * len(bindings) * (inherited + len(body)))
        if solver.doubtful or not 0 < len(bindings) <= min(100_000 * 4**self._reach, MOST_CELLS // inherited):
            return None
        frame, added = self._root.take(bindings.owner, inherited), set()
        for part in parts:
            if added:
                frame.linked = set(range(frame.first_new, len(frame.variables)))
                frame.first_new = len(frame.variables)
            for var in self._bound(part):
                if var not in added:
                    added.add(var)
                    frame.add(self._variables[var], bindings.values[var])
            self._lookups.widen(frame, 2 + self._reach, 12 << self._reach)
        return frame

    def _bound(self, part: Part) -> dict[Var, None]:
        """The variables that a part binds, in order."""
        found = variables(tuple(literal for literal in part if not is_negation(literal)))
        return dict.fromkeys(var for var in found if var.id >= len(self._head.args))

    def _local(self, part: Part) -> list[Var]:
        return [var for var in self._bound(part) if not self._variables[var].determinate]

    def _apart(self, part: Part, tag: object) -> Part:
        if not tag:
            return part
        fresh = {var: self._variables.copy(var, tag) for var in self._local(part)}
        return tuple(rename(literal, fresh) for literal in part) if fresh else part

    def _negated(self, literals: Part, outside: Part) -> Struct:
        if len(literals) == 1 and literals[0].predicate == ("=", 2):
            return Struct("\\=", literals[0].args)
        bound = {*self._bound(outside), *variables(self._head)}
        tag = ("not", literals, len(outside))
        inner = {var: self._variables.copy(var, tag) for var in variables(literals) if var not in bound}
        return negation(*(rename(literal, inner) for literal in literals))

    def _written(self, part: Part, recipe: _Recipe, row: int) -> Part:
        inputs = [recipe.variables[place] for place in recipe.batch.tuples[row]]
        before = (*part, *recipe.opening)
        needed = support(inputs, self._bound(before))
        test = (*needed, *self._literals(recipe.batch.test(row), inputs, (*before, *needed)))
        added = (
            (*recipe.opening, self._negated(test, before)) if recipe.test_negated else recipe.opening + test
        )
        return (self._negated(added, ()),) if recipe.all_negated else tuple(dict.fromkeys(part + added))

    def _literals(self, test: Test, inputs: list[Variable], before: Part) -> Part:
        if isinstance(test, Call):
            taken = None if test.outputs and test.relation.functional else self._bound(before)
            return (self._variables.apply(test, inputs, taken)[0],)
        return test(*(each.var for each in inputs))


class _Collector:
    """Gathers the covers of a part's refinements, in each combination of signs."""

    def __init__(self, refiner: ColumnRefiner, part: Part) -> None:
        self._refiner, self._part, self._window = refiner, part, refiner._window
        self._covers = [np.empty((0, self._window.words), np.uint64)]
        self._costs = [np.empty(0)]
        self._recipes: list[_Recipe] = []
        self._openings: list[Opening] = []

    def add(
        self, frame: Frame, batches: Iterator[Batch], negate: bool, generated: Generated | None = None
    ) -> None:
        reached = project(np.ones((1, len(frame.owner)), np.bool_), frame.owner, self._window.words)[0][0]
        opening: Part = ()
        base, outer = 0.0, False
        if generated:
            opening = (*support(generated.inputs, self._refiner._bound(self._part)), generated.literal)
            base, outer = generated.cost, negate and not self._part and generated.outputs[0].negatable
            self._openings.append(Opening(self._part + opening, reached, len(frame.owner)))
        deniable = np.array([each.negatable for each in frame.variables])
        for batch in batches:
            if not len(batch.some):
                continue
            rows = np.arange(len(batch.some))
            costs = base + batch.debts + batch.cost
            self._keep(batch.some, costs, _Recipe(frame.variables, batch, rows, opening, False, False))
            if not negate:
                continue
            safe = rows[deniable[batch.tuples].all(axis=1)]
            if outer:
                whole = (
                    safe
                    if batch.negatable is False
                    else safe[np.broadcast_to(batch.negatable, len(rows))[safe]]
                )
                recipe = _Recipe(frame.variables, batch, whole, opening, False, True)
                self._keep(self._window.everything & ~batch.some[whole], costs[whole] + NEGATION, recipe)
            if batch.negatable is not False:
                safe = safe[np.broadcast_to(batch.negatable, len(rows))[safe]]
                fails = reached & ~batch.every[safe]
                costs = costs[safe] + NEGATION + (np.ndim(batch.cost) == 0 and batch.cost < 1)
                self._keep(fails, costs, _Recipe(frame.variables, batch, safe, opening, True, False))
                if outer:
                    recipe = _Recipe(frame.variables, batch, safe, opening, True, True)
                    self._keep(self._window.everything & ~fails, costs + 2 * NEGATION, recipe)

    def _keep(self, covers: Bits, costs: NDArray[np.float64], recipe: _Recipe) -> None:
        self._covers.append(covers)
        self._costs.append(costs)
        self._recipes.append(recipe)

    def result(self) -> Refinements:
        refiner, part, recipes = self._refiner, self._part, self._recipes
        starts = list(accumulate(map(len, self._costs)))

        def build(number: int) -> Part:
            place = bisect_right(starts, number) - 1
            return refiner._written(part, recipes[place], recipes[place].rows[number - starts[place]])

        covers = np.concatenate(self._covers)
        refiner._meter.charge(4 * len(recipes), 12 * covers.size + 150 * len(covers))
        return Refinements(covers, np.concatenate(self._costs), build, self._openings).useful(
            self._window.positives
        )
