"""Generate and test: skeletons by level, guards by gain, and Prolog as the judge of the best."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np

from ilp.engine.client import PROVED, STUCK
from ilp.learners.events import Run
from ilp.learners.foil.recursion.expressions import Exhausted
from ilp.learners.foil.recursion.guards import Guards, Score
from ilp.learners.foil.recursion.operations import Signature
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.programs import Guarded, Program, to_clauses
from ilp.learners.foil.recursion.proofs import Proofs, Unroller
from ilp.learners.foil.recursion.skeletons import Skeleton, Skeletons
from ilp.logic.clauses import Clause
from ilp.logic.printer import format_clause, format_predicate
from ilp.logic.rows import Ids
from ilp.task.bias import Limits

LAST_LEVEL = 9
GUARD_DELAYS = {1: 0, 2: 0, 3: 1, 4: 3}
"""By a test's size, how many levels after its skeleton it is tried."""
MOST_EDGES = 4000


class Budget:
    """Counts work rather than time, so that a run repeats exactly."""

    def __init__(self, work: int, run: Run) -> None:
        self.left, self.spent, self.run = work, 0, run

    def spend(self, work: int) -> None:
        self.spent += work
        self.left -= work
        if self.left < 0 or (work > 500 and self.run.over):
            raise Exhausted


@dataclass(frozen=True)
class Found:
    clauses: tuple[Clause, ...]
    score: Score
    tabled: bool
    level: int


class Search:
    def __init__(
        self, signature: Signature, problems: list[Problem], pos: Ids, neg: Ids, negation: bool
    ) -> None:
        self.signature, self.pos, self.neg, self.negation = signature, pos, neg, negation
        self.sources = [Skeletons(problem, Unroller(problem)) for problem in problems]
        self.best: Found | None = None
        self.level = 0
        self._waiting: dict[int, list[tuple[Skeletons, Skeleton, int]]] = defaultdict(list)

    @property
    def bound(self) -> float:
        """What a program must cost less than: the best so far, or no program."""
        return (self.best.score if self.best else Score(0, len(self.pos), 0)).cost

    def run(self) -> None:
        for self.level in range(1, LAST_LEVEL + 1):
            if self._is_done():
                return
            for delay, source in enumerate(self.sources):
                for skeleton in self._skeletons(source, self.level - min(delay, 1)):
                    self._probe(source, skeleton)
                self._guard_waiting()

    def _is_done(self) -> bool:
        """Look a level past a faultless program, and further past one with faults."""
        if self.best is None:
            return False
        _, errors, spurious = self.best.score
        return (
            self.level > self.best.level + (3 if errors else 2 if spurious else 1)
            and errors < len(self.pos) / 2
        )

    def _skeletons(self, source: Skeletons, wanted: int) -> list[Skeleton]:
        if wanted == 1:
            return [()]
        recursive = self.signature.language.recursion and wanted > 1 and wanted + 2 < self.bound
        return list(source.at(wanted)) if recursive else []

    def _probe(self, source: Skeletons, skeleton: Skeleton) -> None:
        """A skeleton that misses positives rules out all its specialisations. Queue any other."""
        if self._least(skeleton) >= self.bound:
            return
        proofs = self._proofs(source, skeleton)
        positive = source.problem.positive
        start, step = 0, 2
        while start < min(len(positive), 8):
            proofs.extend(positive[start : start + step])
            start, step = start + step, start + step
            if (
                proofs.missed
                > (len(positive) > 5) + (len(positive) > 30) + (proofs.missed + len(proofs.pos)) // 5
            ):
                return
        if proofs.pos:
            for size, delay in GUARD_DELAYS.items():
                self._waiting[self.level + delay + bool(proofs.missed)].append((source, skeleton, size))

    def _guard_waiting(self) -> None:
        for source, skeleton, size in sorted(self._waiting.pop(self.level, []), key=lambda job: job[2]):
            for _ in range(3):
                if self._least(skeleton) + size - (size == 1) >= self.bound or not self._guard(
                    source, skeleton, size
                ):
                    break

    def _guard(self, source: Skeletons, skeleton: Skeleton, size: int) -> bool:
        """Whether to try again, because a program that fits the sample fails on other examples."""
        proofs = self._proofs(source, skeleton)
        queries = source.problem.queries
        while len(proofs.queries) < len(queries) and len(proofs.edges) < MOST_EDGES:
            proofs.extend(queries[len(proofs.queries) :][: 4 + len(proofs.queries) // 2])
        if Score(self._least(skeleton), proofs.missed, 0).cost >= self.bound or not proofs.pos:
            return False
        found = Guards(proofs, size, self.negation, self._is_allowed).best(self.bound)
        return found is not None and self._judge(source.problem, *found, proofs.tabled)

    def _proofs(self, source: Skeletons, skeleton: Skeleton) -> Proofs:
        return Proofs(source.unroller, source.bases(2 if skeleton else 3), skeleton)

    def _least(self, skeleton: Skeleton) -> float:
        return 1 + sum(Guarded(rule).size for rule in skeleton)

    def _is_allowed(self, program: Program) -> bool:
        return _within(to_clauses(program), self.signature.language.limits)

    def _judge(self, problem: Problem, program: Program, score: Score, tabled: bool) -> bool:
        """Run a program in Prolog and keep it if it is the best. Whether the sample misled."""
        task, clauses = self.signature.task, to_clauses(program)
        tabled = tabled and any(clause.is_recursive for clause in clauses)
        text = f":- table {format_predicate(task.target)}.\n" * tabled + "\n".join(
            map(format_clause, clauses)
        )
        self.signature.meter.spend(20_000 + 500 * (len(self.pos) + len(self.neg)))
        outcomes = task.background.engine.prove(text, task.target, np.concatenate([self.pos, self.neg]))
        if (outcomes == STUCK).any():
            return False
        missed, wrong = (
            self.pos[outcomes[: len(self.pos)] != PROVED],
            self.neg[outcomes[len(self.pos) :] == PROVED],
        )
        judged = score._replace(errors=len(missed) + len(wrong))
        if judged.cost < self.bound:
            self.best = Found(clauses, judged, tabled, self.level)
        if misled := bool(judged.errors and not score.errors):
            problem.insist(missed[:4], wrong[:4])
        return misled


def _within(clauses: tuple[Clause, ...], limits: Limits) -> bool:
    measures = (
        (len(clauses), limits.max_clauses),
        (max((clause.size - 1 for clause in clauses), default=0), limits.max_body),
        (max((len(clause.variables) for clause in clauses), default=0), limits.max_vars),
    )
    return all(limit is None or measure <= limit for measure, limit in measures)
