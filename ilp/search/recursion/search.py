"""Generate and test: skeletons by level, guards by gain, and Prolog as the judge of the best."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

from ilp.search.patience import MARGIN
from ilp.search.recursion.expressions import MOST_CALLS
from ilp.search.recursion.guards import Guards, Trial
from ilp.search.recursion.probe import SkeletonProber
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.programs import LONGEST_STEP, Guarded, Production, Skeleton
from ilp.search.recursion.proofs import ProofGraph
from ilp.search.recursion.skeletons import Skeletons
from ilp.search.recursion.tester import ProgramTester
from ilp.search.recursion.unrolling import Unroller

LAST_LEVEL = 9
"""Distinct literals and calls in the recursive rules of one program."""
MOST_EDGES = 4000
"""In a graph of proofs. More examples than this would not change the guards."""


class _Job(NamedTuple):
    """A graph that waits for guards with tests of this size."""

    size: int
    proofs: ProofGraph
    needs_more: bool = False


class ProgramSearch:
    """For one direction of the target. What it finds, it leaves with the tester."""

    def __init__(self, problem: Specification, tester: ProgramTester) -> None:
        self.problem, self.tester = problem, tester
        self.unroller = Unroller(problem)
        self.skeletons = Skeletons(self.unroller)
        self.level = 0
        self._enough: set[Production] = set()
        self._queued: set[tuple[tuple[Production, ...], tuple[Production, ...]]] = set()
        self._waiting: dict[int, list[_Job]] = defaultdict(list)

    def has_chains(self) -> bool:
        """Whether one literal leads from each input to just one other, and so on to an end."""
        descents = self.skeletons.descents
        return any(
            all(e.determinate for e in descent) and descents.ends(descent) for descent in descents.up_to(1)
        )

    def has_walks(self) -> bool:
        """Whether short steps, repeated, reach the outputs of positives that base rules alone do not."""
        if not self.skeletons.descents.up_to(2):
            return False
        prober = SkeletonProber(self.unroller, self.skeletons.bases(1))
        return any(prober.passing(walks) for walks in self.skeletons.walks())

    def run(self) -> None:
        signature, skeletons = self.problem.signature, self.skeletons
        small, large = (
            SkeletonProber(self.unroller, skeletons.bases(size))
            for size in (1 + bool(self.problem.bundling), 2)
        )
        while self.level < LAST_LEVEL and self._may_pay(self.level - LONGEST_STEP):
            self.level += 1
            if signature.wants_plain_rules and (self.level <= LONGEST_STEP or not signature.has_patterns):
                self._probe(SkeletonProber(self.unroller, skeletons.bases(self.level)), [Skeleton()])
            if signature.language.recursion and self._may_pay(self.level + 1):
                # A step multiplies the outputs of base rules, so it meets the larger ones later.
                single = list(skeletons.single(self.level))
                self._probe(large, (s for s in single if s.passes_output))
                self._probe(small, (s for s in single if not s.passes_output))
                pairs = (
                    list(skeletons.pairs(self.level, self._enough))
                    if self._may_pay(self.level + 2, test=2)
                    else []
                )
                self._probe(large, (s for s in pairs if s.passes_output))
                self._probe(small, (s for s in pairs if not s.passes_output))
                self._probe(large, (s for s in skeletons.single(self.level - 2) if not s.passes_output))
            self._guard_waiting()
            if self.tester.best:
                self.problem.budget.run.give_way()

    def _may_pay(self, recursive: float, test: int = 1) -> bool:
        """Whether recursive rules of this size leave room for a base clause with such a test."""
        return recursive + 1 + test < self.tester.bound - MARGIN

    def _probe(self, prober: SkeletonProber, skeletons: Iterable[Skeleton]) -> None:
        worthwhile = (skeleton for skeleton in skeletons if self._may_pay(skeleton.size))
        while batch := list(islice(worthwhile, MOST_CALLS)):
            for delay, _, skeleton, bases in prober.passing(batch):
                if len(skeleton.rules) == 1 and not delay:
                    self._enough.add(skeleton.rules[0])
                bare = tuple(map(Guarded, (*skeleton.rules, bases[0])))
                if (key := (skeleton.rules, bases)) in self._queued or not self.tester.allows(bare):
                    continue
                self._queued.add(key)
                proofs = ProofGraph(self.unroller, bases, skeleton)
                for size in range(1, LONGEST_STEP + 1):  # A longer test waits for a later level.
                    self._waiting[self.level + size - 1 + delay].append(_Job(size, proofs))
            self._guard_waiting(longest=1)

    def _guard_waiting(self, longest: int = LONGEST_STEP) -> None:
        """Each job in turn, and again with more queries if it needs them."""
        waiting = self._waiting[self.level]
        for size in range(1, longest + 1):
            jobs = [job for job in waiting if job.size == size]
            while jobs:
                misled = [(promised, job) for job in jobs if (promised := self._try(job))]
                misled.sort(key=lambda pair: pair[0].cost(self.tester.objective))
                jobs = []
                for place, (promised, job) in enumerate(misled):
                    # Most programs that have faults even on a few queries fit those by chance.
                    later = self._waiting[self.level + 1] if place and promised.has_faults else jobs
                    later.append(job._replace(needs_more=True))
        waiting[:] = [job for job in waiting if job.size > longest]

    def _try(self, job: _Job) -> Trial | None:
        size, proofs, needs_more = job
        if not self._may_pay(proofs.skeleton.size, size):
            return None
        if needs_more or not proofs.queries:
            proofs.grow(max(MOST_CALLS, 2 * len(proofs.edges)))
        return self._guard(proofs, size)

    def _guard(self, proofs: ProofGraph, size: int) -> Trial | None:
        """Learn guards from the smallest queries. If those proved too few, what the program promised."""
        if not proofs.pos:
            return None
        objective = self.tester.objective_for(len(proofs.pos) + proofs.missed)
        if Trial.of(proofs.skeleton.size + 2, proofs.missed, 0, 0).cost(objective) >= self.tester.bound:
            return None
        found = Guards(proofs, size, objective, self.tester.bound, self.tester.allows).best()
        if found is None or 2 * found[1].fit.errors > len(proofs.pos) + proofs.missed:
            return None
        before = self.tester.best
        misled = self.tester.consider(proofs, *found)
        may_run_on = proofs.beyond and found[1].spurious
        if self.tester.best is not before and may_run_on and size == 1:
            self._guard(proofs, 2)  # It may take `0 < N` to end every call.
        may_grow = len(proofs.edges) < MOST_EDGES and len(proofs.queries) < len(self.problem.queries)
        return found[1] if misled and may_grow else None
