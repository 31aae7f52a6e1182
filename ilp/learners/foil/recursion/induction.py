"""Recursive programs and patterns from sparse examples. `docs/recursion.md` explains the method."""

from contextlib import suppress

import numpy as np

from ilp.learners.foil.recursion.expressions import Budget, Exhausted
from ilp.learners.foil.recursion.judge import Judge
from ilp.learners.foil.recursion.problem import MANY, Problem
from ilp.learners.foil.recursion.search import Search
from ilp.learners.foil.recursion.shapes import split, weight
from ilp.learners.foil.recursion.signature import Signature
from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import Row
from ilp.program.program import Program
from ilp.search.events import Progress, Run
from ilp.search.limits import LimitCheck
from ilp.task.bias import Language
from ilp.task.kind import Kind
from ilp.task.task import Task

# Budgets, in units of about a tenth of a microsecond.
ON_TERMS, ON_FUNCTIONS, ON_GRAPHS, FIRST_LOOK = 30_000_000, 12_000_000, 5_000_000, 250_000
MOST_EXAMPLES = 200


def induce(task: Task, language: Language, limits: LimitCheck, seed: int, run: Run) -> Program | None:
    """The shortest program found by running base and recursive clauses together, if there is one."""
    if not task.target.arity or not len(task.pos):
        return None
    rng = np.random.default_rng(seed)
    pos = _sample(task.pos.ids, rng)
    neg = pos[:0] if task.neg is None else _sample(task.neg.ids, rng)
    examples = list(Rows(pos[:40], task.background.symbols))
    budget = Budget(run, heaviest=64 + 4 * max(map(weight, examples)))
    signature = Signature(task, language, examples, budget)
    if not signature.functions or not (language.recursion or signature.wants_plain_rules):
        return None
    judge = Judge(signature, limits, pos, neg)
    for turn, outputs in enumerate(_directions(signature, examples)):
        budget.limit = budget.spent + FIRST_LOOK // (1 + 3 * turn)
        with suppress(Exhausted):
            search = Search(Problem(signature, outputs, pos, neg), judge)
            if work := _stake(search) // (1 + 3 * turn):
                run.emit(Progress("Trying recursive programs"))
                search.run(work)
        if judge.best and 2 * judge.best.score.errors <= len(pos) * (len(pos) > MANY):
            break
    if judge.best is None:
        return None
    clauses, tabled, score, outputs = judge.best
    kind = Kind.FUNCTION if task.neg is None and not score.spurious else Kind.RELATION
    return Program.of(task.target, clauses, tabled=tabled, kind=kind, outputs=outputs)


def _sample(rows: Ids, rng: np.random.Generator) -> Ids:
    return rows[rng.choice(len(rows), min(len(rows), MOST_EXAMPLES), replace=False)]


def _directions(signature: Signature, examples: list[Row]) -> list[tuple[int, ...]]:
    """The places to try as outputs, likeliest first."""
    task = signature.task
    places = range(task.target.arity)
    if (declared := task.bias.head) and "?" not in declared.markers and declared.inputs:
        return [tuple(place for place in places if place not in declared.inputs)]
    if len(places) == 1:
        return [()]
    directions: list[tuple[int, ...]] = [(places[-1],), (0,)]
    compound = [any(split(row[place])[0] for row in examples) for place in places]
    if compound[-1] and not any(compound[:-1]):
        directions.reverse()
    if len(places) > 2 and all(compound[-3:]):
        directions.append((places[-2], places[-1]))
    return directions + [()] * (task.neg is not None and signature.computes)


def _stake(search: Search) -> int:
    """The work that a search deserves. Tables of facts must first show a sign of recursion."""
    signature = search.problem.signature
    if signature.computes:
        return ON_TERMS
    head = signature.language.head
    if "-" in head.markers and signature.keys.isdisjoint(head.types) and search.has_chains():
        return ON_FUNCTIONS
    return ON_GRAPHS if search.has_walks() else 0
