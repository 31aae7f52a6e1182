"""Refinements counted by columns: a test, a new variable with its best follower, or a link between parts."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations

import numpy as np

from ilp.language.calls import Call
from ilp.language.limits import LimitCheck
from ilp.language.refinement.denials import Denials, Merit
from ilp.language.refinement.formulas import formulas
from ilp.language.refinement.frame import MOST_CELLS, Frame
from ilp.language.refinement.lookups import Lookups, Opened
from ilp.language.refinement.parts import Opening, Part, Refinements, joined
from ilp.language.refinement.reach import ROOT, Reach
from ilp.language.refinement.signs import Tested, signed
from ilp.language.refinement.tests import Batch, FrameTester, TestTables
from ilp.language.refinement.variables import Variables
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.language.refinement.writer import Writer
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var
from ilp.relations.bindings import NeedsPrologError, Solver, TooLargeError
from ilp.relations.bits import Bits
from ilp.relations.kernel import project
from ilp.relations.window import FIRST_WINDOW, Window
from ilp.task.bias import Mode
from ilp.work.meter import ROW, Meter

DIRECT_WORK = 4
"""Literals on a part's own variables get so many times the work of those that need determinate ones first."""

ROOT_DEPTH = 4
"""And so many more determinate literals in a row."""
FOLLOWER_SHARE = 0.05
"""Of a part's work, for the tests that follow one new variable."""


DENIED_ROWS = 30_000
"""Of the call that a negated body begins with."""
DENIED_REACH = Reach.at(0)
"""Even an exhaustive search grows those bodies, and so needs determinate columns."""
MOST_KEPT_DENIALS = 8
"""The latest parts whose rows are kept for that."""
MOST_INHERITED = 16
"""Determinate variables of the example that a test inside an aggregate may use."""
GATHERED_CELLS = 1 << 26
"""In the frame of the rows that an aggregate is taken over."""


class Refiner:
    def __init__(self, lookups: Lookups, tester: FrameTester, reach: Reach, negate: bool) -> None:
        self._lookups, self._tester, self._reach, self._negate = lookups, tester, reach, negate
        self._window, self._meter = lookups.window, lookups.meter
        self._writer = Writer(lookups.vocabulary.language.head.name, lookups.variables)
        self._scale = max(1, len(self._window) / FIRST_WINDOW)
        self.root = Frame(
            np.arange(len(self._window), dtype=np.int32), self._window.words, len(self._window.pos)
        )
        for variable, column in zip(lookups.variables.head, self._window.examples.T, strict=True):
            self.root.add(variable, column)
        self._widen(self.root, ROOT_DEPTH, ROOT)
        self._known: dict[tuple[frozenset[Struct], ...], Refinements] = {}
        self.inherited = min(len(self.root.variables), len(self._writer.head.args) + MOST_INHERITED)
        """The columns of the head's frame that the rows of an aggregate have too."""
        self._closed: Refinements | None = None
        self._denials: dict[Part, list[Denials]] = {}

    @classmethod
    def of(
        cls,
        vocabulary: Vocabulary,
        window: Window,
        reach: Reach,
        meter: Meter,
        limits: LimitCheck,
        tables: TestTables,
        head: Mode | None = None,
    ) -> Refiner:
        """`tables` keeps the indexes of tests, which refiners may share.

        The window holds examples of the target, unless a `head` gives its columns other types.
        """
        language = vocabulary.language
        known = Variables(head or language.head, language.partial)
        lookups = Lookups(vocabulary, known, window, meter, limits)
        return cls(lookups, FrameTester(lookups, tables, reach), reach, language.negation)

    def refine(self, parts: Sequence[Part]) -> Iterator[tuple[tuple[Part, ...], Refinements]]:
        """Groups of refinements, each with the parts that it leaves as they are."""
        yield tuple(parts), self._refinements()
        if self._closed:
            yield tuple(parts), self._closed
        branching = [place for place, part in enumerate(parts) if self.branches(part)]
        for place, part in enumerate(parts):
            if place in branching or (not self.root.complete and self._writer.bound(part)):
                yield (*parts[:place], *parts[place + 1 :]), self._refinements(part)
        for pair in combinations(branching, 2):
            others = tuple(part for place, part in enumerate(parts) if place not in pair)
            yield others, self._refinements(parts[pair[0]], parts[pair[1]])

    @cached_property
    def formulas(self) -> list[Refinements]:
        """Each gives one of the head's numbers, for all the positives."""
        vocabulary = self._lookups.vocabulary
        if not vocabulary.language.declared.is_open:
            return []
        price = partial(vocabulary.prices.body, self.clause(()))
        return list(formulas(self.root, vocabulary.relations, price, self._meter))

    def offer(self, closed: Refinements) -> None:
        """Add refinements of the empty clause whose variables no other literal may use."""
        adopting = closed._replace(build=lambda row: self._writer.adopted(closed.build(row)))
        self._closed = adopting.useful(self._window.positives)

    def branches(self, part: Part) -> bool:
        """Whether it has a variable of its own, which may have several values for one example."""
        return bool(self._writer.local(part))

    def clause(self, parts: Sequence[Part]) -> Clause:
        return self._writer.clause(parts)

    @property
    def is_complete(self) -> bool:
        """Whether every refinement that was asked for has been given. Only an exhaustive reach may be."""
        return self._reach.is_exhaustive and self._lookups.is_complete

    def apart(self, parts: Sequence[Part]) -> Sequence[Part]:
        """Up to two parts, with the variables of the second renamed so that they share none of their own."""
        return (parts[0], self._writer.apart(parts[1], frozenset(parts[0]))) if len(parts) == 2 else parts

    def different(self, one: Part, other: Part) -> Part:
        """Two branching parts that are `apart`, and that their first variables differ."""
        equal = Struct("=", (self._writer.local(one)[0], self._writer.local(other)[0]))
        return *dict.fromkeys(one + other), self._writer.negated((equal,), one + other)

    def tests(self, frame: Frame, part: Part) -> list[Refinements]:
        """The part with each test on its frame."""
        batches = self._tester.batches(frame, self._budget(part) / 2, self._reach.rich or not part)
        return list(signed(self._tested(frame, part, 0, batches), self._writer, self._negate, None))

    def openings(self, frame: Frame, part: Part, is_expected: bool) -> Iterator[Opened]:
        """The part with each literal that brings variables: those that inference expected, or the others."""
        rows = self._reach.work * self._scale / ROW
        return self._lookups.all_openings(frame, part, self._writer.bound(part), rows, is_expected)

    def branchings(
        self, frame: Frame, part: Part, most_rows: float, is_wanted: Callable[[Call], bool]
    ) -> Iterator[Opened]:
        """The part with each wanted call that has several answers, and the values that those lead to."""
        lookups, kept = self._lookups, len(frame.variables) if part else self.inherited
        most_rows = min(most_rows, GATHERED_CELLS // (2 * kept))
        for choice in lookups.choices(frame):
            if not is_wanted(choice.call):
                continue
            if opened := lookups.opened(frame, part, self._writer.bound(part), choice, most_rows, kept):
                lookups.widen(opened.frame, self._reach.depth, self._reach.columns, cells=GATHERED_CELLS)
                yield opened

    def denials(self, part: Part, merit: Merit) -> Refinements:
        """The part with the negations of bodies that have most merit."""
        if part not in self._denials:
            self._denials = dict(list(self._denials.items())[-MOST_KEPT_DENIALS:])
            self._denials[part] = list(self._ways_to_deny(part))
        found = [
            (way, each) for way in self._denials[part] if not self._meter.over for each in way.best(merit)
        ]

        def build(row: int) -> Part:
            way, denied = found[row]
            return (*part, self._writer.negated(way.literals(denied, part), part))

        covers = np.array([each.cover for _, each in found], np.uint64).reshape(-1, self._window.words)
        always = np.ones(len(found), np.bool_)
        return Refinements(covers, np.array([each.cost for _, each in found]), ~always, always, build)

    def _ways_to_deny(self, part: Part) -> Iterator[Denials]:
        frame = self.frame([part] if part else [])
        if frame is None or not self._negate:
            return
        reach, budget = self._reach, DIRECT_WORK * self._budget(part)
        if reach.is_exhaustive:
            reach, budget = DENIED_REACH, DIRECT_WORK * DENIED_REACH.work * self._scale
            if part:
                self._lookups.widen(frame, reach.depth, reach.columns)
        rows, start = frame.by_row(0), self._meter.spent
        for opened in self._lookups.openings(rows, part, self._writer.bound(part), DENIED_ROWS):
            if self._meter.spent - start > budget:
                return
            if opened.is_negatable:
                self._lookups.widen(opened.frame, reach.depth, reach.columns)
                tests = self.row_tests(opened.frame, opened.part, opened.frame.first_new)
                yield Denials(frame, opened, tests, self._meter)

    def row_tests(self, frame: Frame, part: Part, first_new: int) -> Refinements:
        """The part with each call that tests a column from `first_new` on. Covers are sets of its rows."""
        rows, vocabulary = frame.by_row(first_new), self._lookups.vocabulary
        tests = joined(
            self.tests(rows, part) if vocabulary.table_modes or vocabulary.probes else [], rows.words
        )
        sizes = np.bitwise_count(tests.covers).sum(axis=1)
        return tests.take(np.flatnonzero((sizes > 1) & (sizes < len(rows.owner)))).useful(self.reached(rows))

    def followers(self, opened: Opened, is_whole: bool) -> list[Refinements]:
        """The opened part with each test of its new variables. A part that `is_whole` may be negated."""
        reach, budget = self._reach, self._budget(() if is_whole else opened.part)
        self._widen(opened.frame)
        share = 1 if reach.is_exhaustive else FOLLOWER_SHARE
        batches = self._tester.batches(opened.frame, share * budget, reach.is_exhaustive)
        tested = self._tested(opened.frame, opened.part, opened.cost, batches)
        may_deny = self._negate and is_whole and opened.is_negatable
        may_deny_test = self._negate and (reach.rich or is_whole)
        return list(
            signed(tested, self._writer, may_deny_test, self._window.everything if may_deny else None)
        )

    def _refinements(self, *parts: Part) -> Refinements:
        key = tuple(map(frozenset, parts))
        found = self._known.get(key)
        if found is None:
            found = self._explore(self.apart(parts))
            self._meter.arrays(cells=found.covers.size, rows=len(found.covers))
            found = found.useful(self._window.positives)
            if not self._meter.over:
                self._known[key] = found
        return found

    def _budget(self, part: Part) -> float:
        """The empty clause's refinements serve every clause, so they get the most work."""
        return self._reach.work * self._scale * (1 if part else ROOT)

    def _explore(self, parts: Sequence[Part]) -> Refinements:
        """As many refinements as the budget allows, the cheapest first."""
        part = tuple(dict.fromkeys(literal for each in parts for literal in each))
        frame = None if self._meter.over else self.frame(parts)
        if frame is None:
            return joined([], self._window.words)
        budget, groups, openings = self._budget(part), self.tests(frame, part), []
        if not parts and not frame.complete and (forward := self._forward()):
            tested = self._tested(forward, (), 0, self._tester.screened(forward, budget))
            groups += signed(tested, self._writer, False, None)
        if not parts:
            groups += self.formulas
        if len(parts) < 2:
            start = self._meter.spent
            for opened in self._lookups.openings(frame, part, self._writer.bound(part), budget / ROW):
                if self._meter.spent - start > budget * (DIRECT_WORK if opened.is_direct else 1):
                    break
                groups += self.followers(opened, is_whole=not parts)
                openings.append(Opening(opened.part, self.reached(opened.frame), len(opened.frame.owner)))
        return joined(groups, self._window.words, openings)

    def _widen(self, frame: Frame, deeper: int = 0, wider: int = 1) -> None:
        if not self._reach.is_exhaustive:
            self._lookups.widen(frame, self._reach.depth + deeper, wider * self._reach.columns)

    def _forward(self) -> Frame | None:
        """A frame of long computations from a function's inputs, to be tested only against its outputs."""
        lookups, frame = self._lookups, Frame(self.root.owner, self.root.words, self.root.positives)
        markers = lookups.vocabulary.language.head.markers
        head = list(zip(lookups.variables.head, self.root.columns, markers, strict=False))
        if "-" not in markers or not lookups.vocabulary.language.recursion:
            return None
        for variable, column, marker in head:
            frame.add(variable, column, on_offer=marker != "-")
        lookups.widen(frame, self._reach.depth + ROOT_DEPTH, ROOT * self._reach.columns // 2, evenly=True)
        frame.first_new = len(frame.variables)
        for variable, column, marker in head:
            if marker == "-":
                frame.add(variable, column)
        return frame

    def _tested(self, frame: Frame, part: Part, cost: float, tests: Iterator[Batch]) -> Tested:
        batches = list(tests)
        self._meter.arrays(
            steps=2,
            cells=2 * sum(batch.some.size for batch in batches),
            rows=2 * sum(len(batch.some) for batch in batches),
        )
        return Tested(part, cost, self.reached(frame), frame.variables, batches)

    def reached(self, frame: Frame) -> Bits:
        """The examples that have a row in the frame."""
        every_row = np.ones((1, len(frame.owner)), np.bool_)
        reached: Bits = project(every_row, frame.owner, frame.words)[0][0]
        return reached

    def frame(self, parts: Sequence[Part]) -> Frame | None:
        """The bindings of the parts, beside the cheapest columns of the head's frame."""
        if not parts:
            return self.root
        body = tuple(dict.fromkeys(literal for part in parts for literal in part))
        head, reach = self._writer.head, self._reach
        inherited = len(head.args) + 2 * reach.columns
        most_rows = min(reach.work * self._scale / ROW, MOST_CELLS // inherited)
        solver = Solver(self._lookups.vocabulary.relations, most_rows)
        try:
            bindings = solver.solve(solver.match(head, self._window.examples), body, self._writer.bound(body))
        except (TooLargeError, NeedsPrologError):
            self._lookups.is_complete = False
            return None
        finally:
            self._meter.arrays(steps=len(body), cells=solver.cells)
        if solver.doubtful or not len(bindings):
            return None
        frame = self.root.take(bindings.owner, inherited)
        added: set[Var] = set()
        for part in parts:
            if added:
                frame.linked = set(range(frame.first_new, len(frame.variables)))
                frame.first_new = len(frame.variables)
            for var in self._writer.bound(part):
                if var not in added:
                    added.add(var)
                    frame.add(self._lookups.variables[var], bindings.values[var])
            self._widen(frame, deeper=1)
        return frame
