"""Recursive programs and patterns from sparse examples. `docs/internals/search.md` has the method."""

from contextlib import suppress

import numpy as np

from ilp.learners.foil.recursion.expressions import Budget, Exhausted
from ilp.learners.foil.recursion.problem import Specification
from ilp.learners.foil.recursion.search import ProgramSearch
from ilp.learners.foil.recursion.shapes import split, weight
from ilp.learners.foil.recursion.signature import Signature
from ilp.learners.foil.recursion.tester import ProgramTester
from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import Row
from ilp.program.program import Program
from ilp.search import tuning
from ilp.search.events import Progress, Run
from ilp.search.limits import LimitCheck
from ilp.task.bias import Language
from ilp.task.kind import Kind
from ilp.task.task import Task


def induce(task: Task, language: Language, limits: LimitCheck, seed: int, run: Run) -> Program | None:
    """The shortest program found by running base and recursive clauses together, if there is one."""
    if not task.target.arity or not len(task.pos):
        return None
    rng = np.random.default_rng(seed)
    pos = _sample(task.pos.ids, rng)
    neg = pos[:0] if task.neg is None else _sample(task.neg.ids, rng)
    examples = list(Rows(pos[: tuning.FEW_EXAMPLES], task.background.symbols))
    budget = Budget(run, heaviest=tuning.GROWTH * max(tuning.SAMPLE, *map(weight, examples)))
    signature = Signature(task, language, examples, budget)
    if not signature.functions or not (language.recursion or signature.wants_plain_rules):
        return None
    tester = ProgramTester(signature, limits, pos, neg)
    for turn, outputs in enumerate(_directions(signature, examples)):
        share = 1 / (1 + turn) ** 2
        budget.allow(share * tuning.FIRST_LOOK)
        with suppress(Exhausted):
            search = ProgramSearch(Specification(signature, outputs, pos, neg), tester)
            if work := share * _work_deserved(search):
                run.emit(Progress("Trying recursive programs"))
                search.run(work)
        tolerated = len(pos) / 2 if len(pos) > tuning.FEW_EXAMPLES else 0
        if tester.best and tester.best.score.errors <= tolerated:
            break
    if tester.best is None:
        return None
    clauses, tabled, score, outputs = tester.best
    kind = Kind.FUNCTION if task.neg is None and not score.spurious else Kind.RELATION
    return Program.of(task.target, clauses, tabled=tabled, kind=kind, outputs=outputs)


def _sample(rows: Ids, rng: np.random.Generator) -> Ids:
    return rows[rng.choice(len(rows), min(len(rows), tuning.RUN_ON), replace=False)]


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
    if task.neg is not None and signature.computes:
        directions.append(())
    return directions


def _work_deserved(search: ProgramSearch) -> float:
    """Tables of facts must first show a sign of recursion."""
    signature = search.problem.signature
    if signature.computes:
        return tuning.WORK_ON_TERMS
    head = signature.language.head
    if "-" in head.markers and signature.keys.isdisjoint(head.types) and search.has_chains():
        return tuning.WORK_ON_FUNCTIONS
    return tuning.WORK_ON_GRAPHS if search.has_walks() else 0
