"""Theories that count or add up related facts, which no conjunction of plain literals can do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ilp.coverage.bits import pack
from ilp.engine.client import PROVED
from ilp.learners.derived.attributes import Aggregate, Finding
from ilp.learners.derived.flattening import Flattening
from ilp.learners.derived.goals import clause_for
from ilp.learners.derived.relations import relation_viewpoint
from ilp.learners.weighted.fitting import Allowance, fit_list
from ilp.logic.clauses import Clause, folded, independent_parts
from ilp.search import tuning
from ilp.search.events import Run
from ilp.search.evidence import Evidence
from ilp.search.judge import Judge, Verdict
from ilp.search.pool import Found
from ilp.search.problem import Problem


def propose_counts(
    problem: Problem, evidence: Evidence, judge: Judge, found: Sequence[Clause], run: Run
) -> Verdict | None:
    """The parts of the clauses that other searches have `found` may stand beside the aggregates."""
    task, language = problem.task, problem.language
    window = evidence.window(tuning.SCREENED)
    if not len(window.neg):
        return None
    parts = _parts(found)
    for part in parts if evidence.implicit else ():
        # Of a vast closed world, the negatives that decide are the few that meet a necessary condition.
        if (problem.outcomes(part, window.pos) == PROVED).all():
            window = evidence.with_errors(window, [part])
    viewpoint = relation_viewpoint(task.background, language, window.examples)
    rng, classes = np.random.default_rng(problem.options.seed), window.is_positive.astype(np.int32)
    flat = Flattening.of(viewpoint, np.arange(len(window)), classes, rng, run)
    if not any(isinstance(each, Aggregate) for each in flat.gains):
        return None

    findings = (Finding(part, problem.outcomes(part, window.examples) == PROVED) for part in parts)
    flat = replace(flat, gains={**dict.fromkeys(findings, 0.0), **flat.gains})
    fitted = fit_list(
        flat, np.ones(len(window)), Allowance(problem.limits, language.negation), None, rng, run
    )
    clauses = [folded(clause_for(viewpoint, task.target.name, tests)) for _, tests in fitted.rules]
    theory = [
        Found(
            clause, pack(problem.outcomes(clause, window.examples) == PROVED), problem.prices.clause(clause)
        )
        for clause in clauses
        if problem.limits.allows(clause)
    ]
    return judge.confirmed(judge.choose([theory], [], window)) if theory else None


def _parts(clauses: Sequence[Clause]) -> list[Clause]:
    plain = (clause for clause in clauses if not clause.is_recursive)
    return list(
        dict.fromkeys(Clause(c.head, part).canonical() for c in plain for part in independent_parts(c))
    )
