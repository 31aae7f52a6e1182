"""BUFOIDL (Califf 2002): a decision list whose clauses are generalisations of examples.

A clause starts as the rlgg of two inputs that the list gets wrong, and takes in further ones while that
mends more than it breaks. Exceptions are rare, so a seed is paired with the inputs most like it as well
as with random ones.
"""

from collections import Counter
from itertools import product
from math import log

import numpy as np

from ilp.learners.decision_lists.covering import ClauseSearch, ListBuilder, benefit, effect
from ilp.learners.decision_lists.function import Function, Trial
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.logic.terms import Struct, Term, Var
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.search.rlgg import BOUND_REACHED, Generalised, Rlgg
from ilp.task.task import Task
from ilp.work.events import Notice, Run

DEPTH = 1
"""From the inputs or from the outputs: a computation can meet in the middle."""
POOL = 8
"""Clauses to choose the next one from."""
ALIKE, RANDOM = 6, 3
"""A seed's partners."""
SAMPLE = 300
"""Inputs that seeds and partners are drawn from."""


def learn(task: Task, options: Options, run: Run) -> Program:
    decisions = ListBuilder(Function(task), options, run)
    return decisions.learn(_BottomUpSearch(decisions, options.seed))


class _BottomUpSearch(ClauseSearch):
    def __init__(self, decisions: ListBuilder, seed: int) -> None:
        super().__init__(decisions, seed)
        self._generalisations: dict[frozenset[int], Trial | None] = {}

    def __call__(self, wrong: Mask) -> list[Trial]:
        cases = [case for case in np.flatnonzero(wrong).tolist() if self.function.examples[case]]
        cases = self.random.sample(cases, min(SAMPLE, len(cases)))
        traits = self._traits(cases)
        frequency = Counter(trait for case in cases for trait in traits[case])
        pool: list[Trial] = []
        for seed in cases:
            if len(pool) == POOL or self.run.over:
                break
            rarity = {trait: log(len(cases) / frequency[trait]) for trait in traits[seed]}
            others = [case for case in cases if case != seed]
            others.sort(key=lambda case: -sum(rarity.get(trait, 0) for trait in traits[case]))
            partners = others[:ALIKE] + self.random.sample(others, min(RANDOM, len(others)))
            if (trial := self._grow(seed, partners, wrong)) and self.decisions.accepts(trial, wrong):
                pool.append(trial)
        return pool

    def _grow(self, seed: int, partners: list[int], wrong: Mask) -> Trial | None:
        """Generalise `seed` with each partner that makes the clause better, then drop needless literals."""
        members, best, most = frozenset({seed}), None, 0
        for partner in partners:
            if self.run.over or (best and partner in best.hits):
                continue
            trial = self._generalise(members | {partner})
            if trial and not trial.unbound and benefit(trial, wrong) > most:
                members, best, most = members | {partner}, trial, benefit(trial, wrong)
                if self.run.tracing:
                    clause = Clause(self.function.head, trial.body)
                    self.run.emit(Generalised(clause, len(members), *effect(trial, wrong)))
        return best and self.decisions.pruned(best, wrong)

    def _generalise(self, members: frozenset[int]) -> Trial | None:
        if members not in self._generalisations:
            examples = [self.function.examples[case][0] for case in sorted(members)]
            rlgg = Rlgg(
                examples, self.function.calls, self.decisions.limits.max_depth or DEPTH, patterns=False
            )
            if rlgg.truncated:
                self.run.emit(Notice(BOUND_REACHED))
            self._generalisations[members] = self.decisions.forward(_flattened(rlgg.clause))
        return self._generalisations[members]

    def _traits(self, cases: list[int]) -> dict[int, dict[tuple[int, int, int, Term], None]]:
        """For each input, the terms that the background relates to one argument of its example."""
        traits: dict[int, dict[tuple[int, int, int, Term], None]] = {case: {} for case in cases}
        modes, types = self.function.calls.modes, self.function.language.head.types
        for (number, mode), (argument, name) in product(enumerate(modes), enumerate(types)):
            if [mode.types[place] for place in mode.inputs] == [name]:
                inputs = [(self.function.examples[case][0][argument],) for case in cases]
                answers = self.function.calls.answers(mode.predicate, mode.inputs, inputs)
                for case, facts in zip(cases, answers, strict=True):
                    for fact in facts or ():
                        traits[case].update(((number, argument, *item), None) for item in enumerate(fact))
        return traits


def _flattened(clause: Clause) -> tuple[Struct, ...]:
    """The body for the head `target(Var(0), Var(1), ...)`, with equalities for what the head required."""
    args = clause.head.args
    others = [variable for variable in clause.variables if variable not in args]
    names: dict[Var, Term] = {arg: Var(args.index(arg)) for arg in args if isinstance(arg, Var)}
    clause = clause.substitute(names | {v: Var(n) for n, v in enumerate(others, len(args))})
    equalities = [Struct("=", (Var(n), arg)) for n, arg in enumerate(clause.head.args) if arg != Var(n)]
    return (*equalities, *(literal for literal in clause.body if literal.predicate != ("=", 2)))
