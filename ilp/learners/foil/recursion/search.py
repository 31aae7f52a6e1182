"""Generate and test: skeletons by level, guards by gain, and Prolog as the judge of the best."""

from collections import defaultdict, deque
from collections.abc import Iterable
from itertools import islice

from ilp.learners.foil.recursion.guards import Guards, Score
from ilp.learners.foil.recursion.judge import Judge
from ilp.learners.foil.recursion.probe import Prober
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.programs import Guarded, Rule, Skeleton
from ilp.learners.foil.recursion.proofs import Proofs
from ilp.learners.foil.recursion.skeletons import Skeletons
from ilp.learners.foil.recursion.unrolling import Unroller

LAST_LEVEL = 9
LONGEST_PATTERN = 4
GUARD_DELAYS = {1: 0, 2: 1, 3: 2, 4: 4}
"""By a test's size, how many levels after its skeleton it is tried."""
FIRST_EDGES, MOST_EDGES = 300, 4000
BATCH = 300


class Search:
    """For one direction of the target. What it finds, it leaves with the judge."""

    def __init__(self, problem: Problem, judge: Judge) -> None:
        self.problem, self.judge = problem, judge
        self.unroller = Unroller(problem)
        self.skeletons = Skeletons(self.unroller)
        self.level = self._improved = 0
        self._limit = self._work = 0
        self._enough: set[Rule] = set()
        self._queued: set[tuple[tuple[Rule, ...], tuple[Rule, ...]]] = set()
        self._waiting: dict[int, list[tuple[int, Proofs]]] = defaultdict(list)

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
        prober = Prober(self.unroller, self.skeletons.bases(1))
        return any(prober.passing(walks) for walks in self.skeletons.walks())

    def run(self, work: int) -> None:
        self.problem.budget.limit = self._limit = self.problem.budget.spent + work
        self._work = work
        signature, skeletons = self.problem.signature, self.skeletons
        small, large = (
            Prober(self.unroller, skeletons.bases(size)) for size in (1 + bool(self.problem.bundling), 2)
        )
        while self.level < LAST_LEVEL and not self._is_done():
            self.level += 1
            if signature.wants_plain_rules and (self.level <= LONGEST_PATTERN or not signature.has_patterns):
                self._probe(Prober(self.unroller, skeletons.bases(self.level)), [Skeleton()])
            if signature.language.recursion and self._may_pay(self.level + 1):
                # A step multiplies the outputs of base rules, so it meets the larger ones later.
                single = list(skeletons.single(self.level))
                self._probe(large, (s for s in single if s.passes_output))
                self._probe(small, (s for s in single if not s.passes_output))
                pairs = (
                    list(skeletons.pairs(self.level, self._enough)) if self._may_pay(self.level + 3) else []
                )
                self._probe(large, (s for s in pairs if s.passes_output))
                self._probe(small, (s for s in pairs if not s.passes_output))
                self._probe(large, (s for s in skeletons.single(self.level - 2) if not s.passes_output))
            self._guard_waiting()

    def _is_done(self) -> bool:
        """Stop at a faultless program, and a few levels past one with faults."""
        doubt = self.judge.doubt
        hopeful = self.judge.best and 2 * self.judge.best.score.errors <= len(self.judge.pos)
        return bool(hopeful) and self.level >= self._improved + (3 if doubt > 0.1 else 1 if doubt else 0)

    def _may_pay(self, recursive: float, test: int = 1) -> bool:
        """Whether recursive rules of this size leave room for a base clause with such a test."""
        return recursive + 1 + test < self.judge.bound - 0.5

    def _probe(self, prober: Prober, skeletons: Iterable[Skeleton]) -> None:
        worthwhile = (skeleton for skeleton in skeletons if self._may_pay(skeleton.size))
        while batch := list(islice(worthwhile, BATCH)):
            for doubt, _, skeleton, bases in prober.passing(batch):
                if len(skeleton.rules) == 1 and not doubt:
                    self._enough.add(skeleton.rules[0])
                bare = tuple(map(Guarded, (*skeleton.rules, bases[0])))
                if (key := (skeleton.rules, bases)) in self._queued or not self.judge.allows(bare):
                    continue
                self._queued.add(key)
                proofs = Proofs(self.unroller, bases, skeleton)
                for size, delay in GUARD_DELAYS.items():
                    self._waiting[self.level + delay + doubt].append((size, proofs))
            self._guard_waiting(longest=1)

    def _guard_waiting(self, longest: int = max(GUARD_DELAYS)) -> None:
        """Each job in turn, and again with more queries if it needs them."""
        waiting = self._waiting[self.level]
        for size in range(1, longest + 1):
            jobs = deque((proofs, not proofs.queries) for length, proofs in waiting if length == size)
            while jobs:
                proofs, grow = jobs.popleft()
                if self._may_pay(proofs.skeleton.size, size):
                    if grow:
                        proofs.grow(max(FIRST_EDGES, 3 * len(proofs.edges)))
                    if self._guard(proofs, size):
                        jobs.append((proofs, True))
        waiting[:] = [job for job in waiting if job[0] > longest]

    def _guard(self, proofs: Proofs, size: int) -> bool:
        """Learn guards from the smallest queries. Whether those proved too few."""
        if not proofs.pos or Score(proofs.skeleton.size + 2, proofs.missed, 0).cost >= self.judge.bound:
            return False
        found = Guards(proofs, size, self.judge.bound, self.judge.allows).best()
        if found is None or 2 * found[1].errors > len(proofs.pos) + proofs.missed:
            return False
        before = self.judge.best
        misled = self.judge.consider(proofs, *found)
        if self.judge.best is not before:
            self._note_improvement()
            if proofs.beyond and found[1].spurious and size == 1:  # It may take `0 < N` to end every call.
                self._guard(proofs, 2)
        return misled and len(proofs.edges) < MOST_EDGES and len(proofs.queries) < len(self.problem.queries)

    def _note_improvement(self) -> None:
        """The better the program, the less of the budget is left for finding a better one."""
        self._improved = self.level
        budget = self.problem.budget
        budget.limit = min(self._limit, budget.spent + round((0.02 + self.judge.doubt) * self._work))
