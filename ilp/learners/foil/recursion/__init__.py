"""Recursive programs and patterns from sparse examples. `docs/recursion.md` explains the method."""

from contextlib import suppress

import numpy as np

from ilp.learners.events import Run
from ilp.learners.foil.recursion.expressions import Budget, Exhausted
from ilp.learners.foil.recursion.judge import Judge
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.search import Search
from ilp.learners.foil.recursion.shapes import split, weight
from ilp.learners.foil.recursion.signature import Signature
from ilp.learners.options import Options
from ilp.logic.rows import Ids
from ilp.logic.terms import Row
from ilp.logic.theory import Hypothesis
from ilp.task.bias import Language
from ilp.task.task import Task

WORK = 30_000_000
MOST_EXAMPLES = 200


def induce(task: Task, language: Language, options: Options, run: Run) -> Hypothesis | None:
    """The shortest program found by running base and recursive clauses together, if there is one."""
    rng = np.random.default_rng(options.seed)
    pos = _sample(task.pos.ids, rng)
    neg = pos[:0] if task.neg is None else _sample(task.neg.ids, rng)
    terms = task.background.symbols.terms
    examples = [tuple(terms[term_id] for term_id in row) for row in pos[:40].tolist()]
    structured = any(split(term)[0] for row in examples for term in row)
    if not task.target.arity or not len(pos) or not (structured or language.recursion):
        return None
    budget = Budget(run, heaviest=64 + 4 * max(map(weight, examples)))
    signature = Signature(task, language, examples, budget, options.negation)
    if not signature.functions:
        return None
    judge = Judge(signature, pos, neg)
    work = WORK if structured or signature.computes else WORK // 40
    for output in _outputs(task, language, examples):
        budget.limit, work = budget.spent + work, work // 4
        with suppress(Exhausted), task.background.engine.probing():
            Search(Problem(signature, output, pos, neg), judge).run()
        if judge.best and not judge.best.score.errors:
            break
    if judge.best is None:
        return None
    clauses, tabled, score = judge.best
    if task.neg is not None:
        return Hypothesis(clauses, "given negatives", tabled)
    return Hypothesis(clauses, "positives only" if score.spurious else "function", tabled)


def _sample(rows: Ids, rng: np.random.Generator) -> Ids:
    return rows if len(rows) <= MOST_EXAMPLES else rows[rng.choice(len(rows), MOST_EXAMPLES, replace=False)]


def _outputs(task: Task, language: Language, examples: list[Row]) -> list[int | None]:
    """The places to try as the output, likeliest first. With None, every argument is an input."""
    last = task.target.arity - 1
    declared = task.bias.head
    if declared and "?" not in declared.markers:
        return [max((place for place in range(last + 1) if place not in declared.inputs), default=None)]
    places: list[int | None] = [last, 0] if last else []
    if last and all(
        split(row[last])[0] and not any(split(term)[0] for term in row[:last]) for row in examples
    ):
        places.reverse()
    return places + ([None] if task.neg is not None or not last else [])
