"""Golem (Muggleton and Feng 1990): clauses from specific to general.

Take the best rlgg of some pairs of positives, generalise it with further positives while it covers no
negative, then drop the literals that no negative needs.
"""

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.language.ground_calls import Calls
from ilp.language.limits import LimitCheck
from ilp.learners.golem.reduction import Reducer, reduce
from ilp.logic.clauses import Clause
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Var, variables
from ilp.program.program import Program
from ilp.relations.query import QueryCoverage
from ilp.search.covering import cover
from ilp.search.options import Options
from ilp.search.rlgg import BOUND_REACHED, Generalised, Rlgg
from ilp.task.bias import Language, Mode
from ilp.task.closed_world import closed_world
from ilp.task.inference import infer_language
from ilp.task.task import Task
from ilp.work.events import ClauseFound, Notice, Progress, Run

DEPTH = 2
"""The paper's i."""
SAMPLE = 12
"""The paper's s: pairs to start from, and positives to try at each step."""
TRIES = 6
"""Samples of pairs that must fail before learning stops."""
SEARCHED, CHECKED = 1000, 100_000
"""Examples of each sign that guide the search, and closed-world negatives that a clause is checked on."""
NOTHING = (
    "Every generalisation of two positives that was tried covers negatives or breaks a limit. Golem sees "
    "only determinate literals: try --learner foil, or --max-negatives if the data is noisy."
)


def learn(task: Task, options: Options, run: Run) -> Program:
    language = infer_language(task)
    return _Golem(task, language, options, run).learn()


class _Golem:
    def __init__(self, task: Task, language: Language, options: Options, run: Run) -> None:
        self.task, self.language, self.start, self.run = task, language, options.start, run
        self.rng = np.random.default_rng(options.seed)
        self.calls = Calls(task, language, _recursive_modes(language.head) if language.recursion else ())
        self.coverage = QueryCoverage(task)
        self.limits = LimitCheck(task, language)
        self.negatives, searched = _negatives(task, language, self.rng)
        self.judge = Reducer(self.coverage, task.pos.ids, searched, self.limits)
        self.depth = 0
        self.found: dict[Clause, Mask] = {}

    def learn(self) -> Program:
        """Try each depth in turn, and keep the theory that proves the most positives for its clauses."""
        best, proved = self.start, self._proved(self.start)
        deepest = DEPTH if self.language.limits.max_depth is None else self.language.limits.max_depth
        for level in range(min(1, deepest), deepest + 1):
            if self.run.over or (proved.all() and len(best) <= 2):
                break
            clauses = self._theory(level)
            now_proved = self._proved(clauses)
            if now_proved.sum() - len(clauses) > proved.sum() - len(best):
                best, proved = clauses, now_proved
        notes = [] if proved.all() else list(self.limits.notes())
        if not best and not self.run.over:
            notes.append(NOTHING)
        tables = self.task.tables().keys()
        tabled = any(clause.is_recursive and clause.calls & tables for clause in best)
        return Program.of(self.task.target, best, tabled=tabled, notes=tuple(notes))

    def _theory(self, level: int) -> tuple[Clause, ...]:
        self.depth, self.found = level, {}
        cover(~self._proved(self.start), self._find_clause, self.run)
        clauses = sorted(self._without_redundant(), key=lambda clause: clause.is_recursive)
        return self._with_base_facts((*self.start, *clauses))

    def _find_clause(self, remaining: Mask) -> tuple[Clause, Mask] | None:
        self.run.emit(Progress(f"{len(self.found)} clauses, {remaining.sum()} positives left"))
        if remaining.sum() < 2 or not self.limits.within(max_clauses=len(self.start) + len(self.found) + 1):
            return None
        numbers = self.rng.permutation(np.flatnonzero(remaining))[:SEARCHED]
        self.judge.pos = self.task.pos.ids[numbers]
        for _ in range(TRIES):
            for rlgg in reversed(self._generalisations(numbers)):
                if self.run.over:
                    return None
                clause = reduce(rlgg, self._given(rlgg), self.calls, self.judge)
                if not self.limits.allows(clause) or self._loops(clause):
                    continue
                if (covered := self._checked(clause, remaining)) is not None:
                    self.found[clause] = covered
                    return clause, covered
        return None

    def _generalisations(self, numbers: NDArray[np.intp]) -> list[Clause]:
        """Ever more general rlggs of the positives `numbers`, none of which covers too many negatives."""
        steps: list[Clause] = []
        most = 1
        sets = [frozenset(self.rng.choice(numbers, 2, replace=False).tolist()) for _ in range(SAMPLE)]
        while clauses := {members: self._rlgg(members) for members in sets if not self.run.over}:
            pos, neg = self.judge.covered(list(clauses.values()))
            counts = [int(p.sum()) * self.judge.tolerates(p, n) for p, n in zip(pos, neg, strict=True)]
            if max(counts) <= most:
                break
            best, most = int(np.argmax(counts)), max(counts)
            members, clause = list(clauses.items())[best]
            steps.append(clause)
            if self.run.tracing:
                self.run.emit(Generalised(clause, len(members), most, int(neg[best].sum())))
            sets = [members | {n} for n in self.rng.permutation(numbers[~pos[best]])[:SAMPLE].tolist()]
        return steps

    def _rlgg(self, members: frozenset[int]) -> Clause:
        examples = [self.task.pos[number] for number in sorted(members)]
        rlgg = Rlgg(examples, self.calls, self.depth, patterns=True)
        if rlgg.truncated:
            self.run.emit(Notice(BOUND_REACHED))
        clause = rlgg.clause
        return Clause(clause.head, self.calls.in_running_order(clause.body, self._given(clause)))

    def _given(self, clause: Clause) -> set[Var]:
        """The variables that a caller binds: the head's inputs if the body can compute the rest, else all."""
        inputs = set(variables(tuple(clause.head.args[place] for place in self.language.head.inputs)))
        everything = set(variables(clause.head))
        computed = variables(self.calls.in_running_order(clause.body, inputs))
        return inputs if everything <= inputs.union(computed) else everything

    def _loops(self, clause: Clause) -> bool:
        """Recursive calls are looked up in the positives, which is sound only if the recursion ends.

        It shrinks on the examples that were generalised. If it loops on others, recursion is given up.
        """
        if not clause.is_recursive:
            return False
        engine, examples = self.task.background.engine, np.concatenate([self.judge.pos, self.judge.neg])
        with engine.probing():
            outcomes = engine.prove(
                [*(c for c in self.found if c.is_recursive), clause], self.task.target, examples
            )
        if loops := bool((outcomes == STUCK).any()):
            self.calls = Calls(self.task, self.language)
        return loops

    def _checked(self, clause: Clause, remaining: Mask) -> Mask | None:
        """The positives that `clause` covers, if it passes on all negatives. Else the search gets them."""
        pos: Mask = self.coverage.outcomes([clause], self.task.pos.ids)[0] == PROVED
        neg = self.coverage.outcomes([clause], self.negatives)[0] != FAILED
        if not self.judge.tolerates(pos & remaining, neg):
            self.judge.add_negatives(self.rng.permutation(self.negatives[neg])[:SEARCHED])
            return None
        gained = int((pos & remaining).sum())
        if not self.limits.within(min_positives=gained):
            return None
        self.run.emit(ClauseFound(clause, gained, int(neg.sum()), int(remaining.sum()) - gained))
        return pos

    def _without_redundant(self) -> list[Clause]:
        kept = dict(self.found)
        for clause, covered in self.found.items():
            others = [mask for other, mask in kept.items() if other != clause]
            if others and np.any(others, axis=0)[covered].all():
                del kept[clause]
        return list(kept)

    def _with_base_facts(self, clauses: tuple[Clause, ...]) -> tuple[Clause, ...]:
        """A recursion may end in one example, such as `reverse([],[])`, which has none to pair with."""
        if not any(clause.is_recursive for clause in clauses):
            return clauses
        alone = ~np.any([self._proved(self.start), *self.found.values()], axis=0)
        proved = self._proved(clauses).sum()
        for number in np.flatnonzero(alone)[:SAMPLE].tolist():
            longer = (Clause(Struct(self.task.target.name, self.task.pos[number])), *clauses)
            gained = int(self._proved(longer).sum() - proved)
            if gained > 1 and self.limits.within(max_clauses=len(longer)):
                clauses, proved = longer, proved + gained
        return clauses

    def _proved(self, clauses: tuple[Clause, ...]) -> Mask:
        if not clauses:
            return np.zeros(len(self.task.pos), bool)
        engine = self.task.background.engine
        with engine.until(lambda: False):  # The best theory so far must be judged even when time is up.
            return np.asarray(engine.prove(clauses, self.task.target, self.task.pos.ids) == PROVED)


def _recursive_modes(head: Mode) -> list[Mode]:
    """The target is called as its head is; a relation may also give its last argument."""
    everything = len(head.inputs) == len(head.markers) > 1
    return [head, head.with_inputs(head.inputs[:-1])] if everything else [head]


def _negatives(task: Task, language: Language, rng: np.random.Generator) -> tuple[Ids, Ids]:
    """The negatives that a clause is checked on, and the fewer that guide the search."""
    if task.neg is not None:
        return task.neg.ids, rng.permutation(task.neg.ids)[:SEARCHED]
    world = closed_world(task)
    near, anywhere = world.near_misses(CHECKED // 2, rng), rng.permutation(world.sample(CHECKED, rng))
    searched = np.concatenate([near[: SEARCHED // 2], anywhere[: SEARCHED // 2]])
    return np.unique(np.concatenate([near, anywhere]), axis=0), np.unique(searched, axis=0)
