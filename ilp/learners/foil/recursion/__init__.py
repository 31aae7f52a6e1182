"""Recursive programs and patterns from sparse examples. `docs/recursion.md` explains the method."""

from contextlib import suppress

import numpy as np

from ilp.learners.events import Run
from ilp.learners.foil.recursion.expressions import Exhausted
from ilp.learners.foil.recursion.operations import Signature, split
from ilp.learners.foil.recursion.problem import Problem
from ilp.learners.foil.recursion.search import Budget, Search
from ilp.learners.options import Options
from ilp.logic.rows import Ids
from ilp.logic.theory import Hypothesis
from ilp.task.bias import Language
from ilp.task.task import Task

WORK = 40_000_000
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
    signature = Signature(task, language, examples, Budget(WORK if structured else WORK // 40, run))
    problems = [Problem(signature, output, pos, neg) for output in _outputs(task, language)]
    search = Search(signature, problems, pos, neg, options.negation)
    with suppress(Exhausted), task.background.engine.probing():
        search.run()
    if search.best is None:
        return None
    if task.neg is not None:
        return Hypothesis(search.best.clauses, "given negatives", search.best.tabled)
    reading = "positives only" if search.best.score.spurious else "function"
    return Hypothesis(search.best.clauses, reading, search.best.tabled)


def _sample(rows: Ids, rng: np.random.Generator) -> Ids:
    return rows if len(rows) <= MOST_EXAMPLES else rows[rng.choice(len(rows), MOST_EXAMPLES, replace=False)]


def _outputs(task: Task, language: Language) -> list[int | None]:
    """The places to try as the output, likeliest first. With None, every argument is an input."""
    last = task.target.arity - 1
    declared = task.bias.head
    if declared and "?" not in declared.markers:
        return [max((place for place in range(last + 1) if place not in declared.inputs), default=None)]
    places: list[int | None] = [last, 0] if last else []
    return places + ([None] if task.neg is not None or not last else [])
