"""Runs a consulted program on examples: what it proves, and with which clauses, in one pass."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from math import prod

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, OK, PROVED, STUCK, Engine
from ilp.engine.wire import decode_ids
from ilp.logic.rows import Ids, among
from ilp.logic.terms import Predicate
from ilp.task.closed_world import ClosedWorld

MOST_ENUMERATED = 50_000
"""A closed world of no more negatives is run in full. It is also the size of a sample."""
_STUCK_CLAUSE = -5  # the marks are those of covering/4
_CHECKED = 1_000
_MOST_ANSWERS = 20_000_000
_ASKING_INFERENCES = 200_000_000
_AGGREGATES_A_LIMIT = 4


@dataclass(frozen=True)
class Proofs:
    outcomes: NDArray[np.int8]
    """FAILED, PROVED or STUCK for each row."""
    rows: NDArray[np.intp]
    clauses: NDArray[np.integer]
    """The target's clause number `clauses[i]` proves row `rows[i]`."""
    stuck_clauses: Ids = field(default_factory=lambda: np.empty(0, np.int32))
    """A clause's number each time that it threw or hit a limit on a row that the program proves."""

    def count(self, outcome: int = PROVED) -> int:
        return int(np.count_nonzero(self.outcomes == outcome))

    def of_clause(self, number: int) -> int:
        return int(np.count_nonzero(self.clauses == number))

    def stuck_in_clause(self, number: int) -> int:
        return int(np.count_nonzero(self.stuck_clauses == number))


@dataclass(frozen=True)
class Consulted:
    """Rules, learned or hand-written, loaded beside the background. From `consult`."""

    engine: Engine
    module: str
    target: Predicate

    def proofs(self, rows: Ids) -> Proofs:
        """A clause below a cut counts only for the rows that reach it."""
        data = self.engine.over_rows("ilp_measure", "covering", (self.module, *self.target), rows=rows)
        marks = decode_ids(data)
        is_stuck = marks <= _STUCK_CLAUSE
        stuck, marks = _STUCK_CLAUSE - marks[is_stuck], marks[~is_stuck]
        is_end = marks < 0
        named = np.flatnonzero(~is_end)
        owners = named - np.arange(len(named))
        ends = marks[is_end]
        outcomes = np.array([STUCK, PROVED, FAILED, FAILED], np.int8)[ends]
        outcomes[owners] = PROVED
        return Proofs(outcomes, owners, marks[named], stuck)

    def suspects(
        self, world: ClosedWorld, proved: Ids, rng: np.random.Generator, needed: Collection[int] = ()
    ) -> Ids | None:
        """Negatives of a closed world that include all that the rules prove; None if there is no listing.

        A large world is never enumerated: the rules are asked for their answers, with the `needed`
        places bound. These are trusted only if they hold the `proved` positives, and all that the rules
        prove of a sample of negatives.
        """
        few = world.sample(MOST_ENUMERATED + 1, rng)
        if len(few) <= MOST_ENUMERATED:
            return few
        checks = np.vstack([few[:_CHECKED], world.near_misses(_CHECKED, rng)])
        outcomes = self.proofs(checks).outcomes
        if (outcomes == STUCK).any():
            return None
        known = np.vstack([proved, checks[outcomes == PROVED]])
        limit = self.engine.inferences_made() + _ASKING_INFERENCES
        for bound in dict.fromkeys(tuple(sorted({*needed, *more})) for more in self._extra_places()):
            answers = self._answers(world, bound, limit)
            if answers is not None and among(known, answers).all():
                return answers[world.is_negative(answers)]
        return None

    def _extra_places(self) -> Iterator[Collection[int]]:
        places = range(self.target.arity)
        yield ()
        yield from ((place,) for place in places)
        yield from (set(places) - {place} for place in places)
        yield places

    def _answers(self, world: ClosedWorld, bound: tuple[int, ...], limit: int) -> Ids | None:
        """All answers for every combination of values at the `bound` places, a growing batch at a time."""
        domains = [world.domains[place] for place in bound]
        total = prod(map(len, domains))
        if total > _MOST_ANSWERS // 10:
            return None
        batches, start = [], 0
        while start < total:
            numbers = np.arange(start, min(total, start + min(start + 4, 10_000)))
            inputs = np.empty((len(numbers), len(bound)), np.int32)
            start += len(numbers)
            for column, domain in enumerate(domains):
                numbers, rank = np.divmod(numbers, len(domain))
                inputs[:, column] = domain[rank]
            found = self.engine.answers(self.target, bound, inputs, self.module)
            batches.append(found.rows(bound, inputs))
            if (found.status != OK).any() or sum(map(len, batches)) > _MOST_ANSWERS:
                return None
            if start < total and self.engine.inferences_made() > limit:
                return None
        return np.vstack(batches)


@contextmanager
def consult(engine: Engine, text: str, target: Predicate) -> Iterator[Consulted]:
    """Each aggregate may rightly read all the facts about an example, and a scorecard has hundreds."""
    with (
        engine.program(text) as module,
        engine.allowing(1 + text.count("aggregate_all") // _AGGREGATES_A_LIMIT),
    ):
        yield Consulted(engine, module, target)
