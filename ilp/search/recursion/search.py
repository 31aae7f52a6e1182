"""Generate and test: skeletons by level, guards by gain, and Prolog as the judge of the best."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import islice
from math import ceil

from ilp.search.patience import MARGIN
from ilp.search.recursion.expressions import MOST_CALLS
from ilp.search.recursion.guards import Guards, Score
from ilp.search.recursion.probe import SkeletonProber
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.programs import LONGEST_STEP, Guarded, Production, Skeleton
from ilp.search.recursion.proofs import ProofGraph
from ilp.search.recursion.skeletons import Skeletons
from ilp.search.recursion.tester import ProgramTester
from ilp.search.recursion.unrolling import Unroller

FURTHER_LEVELS = 3
"""The most that are searched past a program with faults."""
LAST_LEVEL = 9
"""Distinct literals and calls in the recursive rules of one program."""
MOST_EDGES = 4000
"""In a graph of proofs. More examples than this would not change the guards."""


class ProgramSearch:
    """For one direction of the target. What it finds, it leaves with the tester."""

    def __init__(self, problem: Specification, tester: ProgramTester) -> None:
        self.problem, self.tester = problem, tester
        self.unroller = Unroller(problem)
        self.skeletons = Skeletons(self.unroller)
        self.level = self._improved = 0
        self._enough: set[Production] = set()
        self._queued: set[tuple[tuple[Production, ...], tuple[Production, ...]]] = set()
        self._waiting: dict[int, list[tuple[int, ProofGraph]]] = defaultdict(list)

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
        while self.level < LAST_LEVEL and not self._is_done():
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

    def _is_done(self) -> bool:
        """Stop at a faultless program, and a few levels past one with faults."""
        chance = self.tester.chance_of_better
        hopeful = self.tester.best and 2 * self.tester.best.score.errors <= len(self.tester.pos)
        further = min(FURTHER_LEVELS, ceil(chance * LAST_LEVEL))
        return bool(hopeful) and self.level >= self._improved + further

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
                    self._waiting[self.level + size - 1 + delay].append((size, proofs))
            self._guard_waiting(longest=1)

    def _guard_waiting(self, longest: int = LONGEST_STEP) -> None:
        """Each job in turn, and again with more queries if it needs them."""
        waiting = self._waiting[self.level]
        for size in range(1, longest + 1):
            jobs = deque((proofs, not proofs.queries) for length, proofs in waiting if length == size)
            while jobs:
                proofs, grow = jobs.popleft()
                if self._may_pay(proofs.skeleton.size, size):
                    if grow:
                        proofs.grow(max(MOST_CALLS, 2 * len(proofs.edges)))
                    if self._guard(proofs, size):
                        jobs.append((proofs, True))
        waiting[:] = [job for job in waiting if job[0] > longest]

    def _guard(self, proofs: ProofGraph, size: int) -> bool:
        """Learn guards from the smallest queries. Whether those proved too few."""
        if not proofs.pos or Score(proofs.skeleton.size + 2, proofs.missed, 0).cost >= self.tester.bound:
            return False
        found = Guards(proofs, size, self.tester.bound, self.tester.allows).best()
        if found is None or 2 * found[1].errors > len(proofs.pos) + proofs.missed:
            return False
        before = self.tester.best
        misled = self.tester.consider(proofs, *found)
        if self.tester.best is not before:
            self._improved = self.level
            if proofs.beyond and found[1].spurious and size == 1:  # It may take `0 < N` to end every call.
                self._guard(proofs, 2)
        return misled and len(proofs.edges) < MOST_EDGES and len(proofs.queries) < len(self.problem.queries)
