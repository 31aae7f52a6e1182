"""Recursive programs and patterns from sparse examples. `docs/internals/search.md` has the method."""

from collections.abc import Callable
from contextlib import suppress
from math import inf

import numpy as np

from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import weight
from ilp.program.program import Program
from ilp.search.problem import Problem
from ilp.search.recursion.expressions import Budget, Exhausted
from ilp.search.recursion.problem import Specification
from ilp.search.recursion.search import ProgramSearch
from ilp.search.recursion.signature import Signature
from ilp.search.recursion.tester import ProgramTester
from ilp.search.standings import Standings
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND

LOOKED_AT = 40
"""The positives that show which shapes of term occur."""
LEAST_WEIGHT = 16
"""An example counts as at least so heavy."""
MOST_EXAMPLES = 200
"""Of each sign."""
FIRST_LOOK = 0.025 * SECOND
"""To see whether tables show any sign of recursion."""
GROWTH = 6
"""A term this many times heavier than any example is taken for a runaway."""


def induce(
    problem: Problem,
    standings: Standings,
    outputs: tuple[int, ...],
    propose: Callable[[Program], None],
    run: Run,
) -> None:
    """Propose ever better programs that compute these places, by running their clauses together."""
    task, language = problem.task, problem.language
    rng = np.random.default_rng(problem.options.seed)
    pos = _sample(task.pos.ids, rng)
    neg = pos[:0] if task.neg is None else _sample(task.neg.ids, rng)
    examples = list(Rows(pos[:LOOKED_AT], task.background.symbols))
    budget = Budget(run, heaviest=GROWTH * max(LEAST_WEIGHT, *map(weight, examples)))
    signature = Signature(task, language, examples, budget)
    if not signature.functions or not (language.recursion or signature.wants_plain_rules):
        return
    tester = ProgramTester(signature, standings, problem.limits, pos, neg, propose)
    budget.allow(FIRST_LOOK)
    with suppress(Exhausted):
        search = ProgramSearch(Specification(signature, outputs, pos, neg), tester)
        if _can_recur(search):
            run.emit(Progress("Trying recursive programs"))
            budget.allow(inf)
            search.run()


def _sample(rows: Ids, rng: np.random.Generator) -> Ids:
    return rows[rng.choice(len(rows), min(len(rows), MOST_EXAMPLES), replace=False)]


def _can_recur(search: ProgramSearch) -> bool:
    """Whether there is anything to recur on: terms, computed numbers, or a chain or walk through tables."""
    signature = search.problem.signature
    if signature.computes:
        return True
    head = signature.language.head
    is_function = "-" in head.markers and signature.keys.isdisjoint(head.types)
    return (is_function and search.has_chains()) or search.has_walks()
