"""Chooses among consistent clauses the cheapest whose least model has all the positives."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import combinations

from ilp.logic.clauses import Clause, called_by
from ilp.objective.score import TIE, Fit, Objective
from ilp.search.datalog.sources import Source
from ilp.work.meter import Meter

FURTHER_PREDICATE = 0.001
"""It breaks ties as the standings do."""


@dataclass(frozen=True, eq=False)
class Ground:
    """A clause with its instances. A set of positives is an integer, with a bit for each."""

    clause: Clause
    cost: float
    invented: tuple[Source, ...]
    outright: int
    """The positives that it derives from no other."""
    steps: tuple[tuple[int, int], ...]
    """A positive, and all those that it is then derived from."""

    @cached_property
    def reach(self) -> int:
        """All that it might derive."""
        return self.outright | sum({head for head, _ in self.steps if not head & self.outright})


class ProgramChooser:
    def __init__(self, objective: Objective, meter: Meter) -> None:
        self.everything, self._meter = (1 << objective.pos) - 1, meter
        self._score = cache(objective.score)

    def best(self, pool: Sequence[Ground], start: Sequence[Ground]) -> list[Ground]:
        """The best program found by dropping one clause or two, and completing it without them."""
        program = min(self._completed([], pool), self._completed(list(start), pool), key=self.loss)
        while True:
            for dropped in (each for size in (1, 2) for each in combinations(program, size)):
                kept, others = ([c for c in each if c not in dropped] for each in (program, pool))
                if (
                    not self._meter.over
                    and self.loss(other := self._completed(kept, others)) < self.loss(program) - TIE
                ):
                    program = other
                    break
            else:
                return program

    def loss(self, program: Sequence[Ground]) -> float:
        missed = self.everything & ~self.derived(program)
        called = called_by([each.clause for each in program])
        return FURTHER_PREDICATE * len(called) + self._score(Fit(cost_of(program), missed.bit_count(), 0))

    def derived(self, program: Sequence[Ground], known: int = 0) -> int:
        for each in program:
            known |= each.outright
        steps = [step for each in program for step in each.steps if not step[0] & known]
        while ready := {head for head, needed in steps if needed & known == needed}:
            self._meter.python(0, items=len(steps))
            known |= sum(ready)
            steps = [step for step in steps if not step[0] & known]
        self._meter.python(1, items=sum(len(each.steps) for each in program) / 4)
        return known

    def _completed(self, program: list[Ground], pool: Sequence[Ground]) -> list[Ground]:
        """Greedily, by new positives for the cost; then without what later clauses have made idle."""
        while (known := self.derived(program)) != self.everything:
            spent = cost_of(program)

            def merit(each: Ground, known: int = known, spent: float = spent) -> float:
                new = self.derived([*program, each], known) & ~known if each.reach & ~known else 0
                return new and new.bit_count() / (cost_of([*program, each]) - spent)

            best = max(pool, key=merit, default=None)
            if best is None or not merit(best):
                break
            program.append(best)
        for each in sorted(program, key=lambda each: -each.cost):
            program = min(program, [other for other in program if other is not each], key=self.loss)
        return program


def invented_by(program: Sequence[Ground]) -> list[Source]:
    return list(dict.fromkeys(table for each in program for table in each.invented))


def cost_of(program: Sequence[Ground]) -> float:
    definitions = (table.invention.clauses for table in invented_by(program) if table.invention)
    return sum(each.cost for each in program) + sum(clause.size for each in definitions for clause in each)
