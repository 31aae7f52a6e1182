"""The examples that greedy search counts, on either coverage route."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.language.limits import LimitCheck
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask, distinct_rows
from ilp.program.emit import trial_text
from ilp.program.program import Program
from ilp.relations.columns import ColumnCoverage
from ilp.relations.extension import extension
from ilp.relations.query import QueryCoverage
from ilp.search.options import Options
from ilp.task.bias import Language
from ilp.task.closed_world import ClosedWorld, closed_world
from ilp.task.task import Task
from ilp.work.events import Run

WORLD_SAMPLE = 20_000
"""Negatives drawn from a closed world. A smaller world is used whole."""
BATCH = 200_000
"""Pairs of a clause and an example counted between two looks at the clock."""


class Covered(NamedTuple):
    pos: Ids
    neg: Ids

    @property
    def counts(self) -> tuple[int, int]:
        return len(self.pos), len(self.neg)


class Tally:
    """A goal that is stuck counts against its clause: as a positive missed, or a negative covered."""

    def __init__(self, task: Task, language: Language, options: Options, limits: LimitCheck) -> None:
        self._task, self._language, self._limits = task, language, limits
        self._rng = np.random.default_rng(options.seed)
        self._columns = ColumnCoverage(task)
        self._coverage = QueryCoverage(task) if options.coverage == "prolog" else self._columns
        self._sampled: ClosedWorld | None = None
        if task.neg is None:
            world = closed_world(task)
            self.negatives = world.sample(WORLD_SAMPLE, self._rng)
            self._sampled = world if len(self.negatives) + len(task.pos) < world.size else None
        else:
            self.negatives = task.neg.ids

    def counts(self, clauses: Sequence[Clause], among: Covered, run: Run) -> Iterator[tuple[int, int]]:
        """The positives and negatives that each clause covers, until the run is over."""
        examples, split = np.concatenate(among), len(among.pos)
        size = 1 + BATCH // len(examples)
        for start in range(0, len(clauses), size):
            if run.over:
                return
            for row in self._coverage.outcomes(clauses[start : start + size], examples):
                yield int((row[:split] == PROVED).sum()), int((row[split:] != FAILED).sum())

    def covered(self, clause: Clause, among: Covered) -> Covered:
        """Once a clause passes on a sample of the world, the negatives are the rare ones that it missed."""
        covered = self._filter(clause, among)
        if self._sampled and self.is_accurate(covered):
            return self._filter(clause, Covered(covered.pos, self._suspects(clause, self._sampled)))
        return covered

    def is_accurate(self, covered: Covered) -> bool:
        return self._limits.is_accurate(*covered.counts)

    def positives(self, clause: Clause) -> Mask:
        return np.asarray(self._coverage.outcomes([clause], self._task.pos.ids)[0] == PROVED)

    def proved(self, program: Sequence[Clause], tabled: bool) -> Mask:
        """The positives that Prolog proves, with recursion run rather than looked up."""
        text, trial = trial_text(Program.of(self._task.target, program, tabled=tabled))
        return np.asarray(self._task.background.engine.prove(text, trial, self._task.pos.ids) == PROVED)

    def notes(self) -> Iterator[str]:
        if self._sampled:
            yield f"Gains were counted on {len(self.negatives):,} negatives drawn from the closed world."

    def _filter(self, clause: Clause, among: Covered) -> Covered:
        on_pos, on_neg = (self._coverage.outcomes([clause], rows)[0] for rows in among)
        return Covered(among.pos[on_pos == PROVED], among.neg[on_neg != FAILED])

    def _suspects(self, clause: Clause, world: ClosedWorld) -> Ids:
        """The negatives that the body yields, or near misses where it cannot yield them all."""
        most = len(self._task.pos) + WORLD_SAMPLE
        rows, complete = extension(clause, world.domains, self._columns.relations, self._language.modes, most)
        rows = rows[world.is_negative(rows)][:WORLD_SAMPLE]
        if complete:
            return rows
        return distinct_rows(rows, self.negatives, world.near_misses(WORLD_SAMPLE, self._rng))
