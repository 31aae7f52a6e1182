"""Theories that count or add up related facts, which no conjunction of plain literals can do."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ilp.engine.client import PROVED
from ilp.language.derived.attributes import Aggregate, Finding
from ilp.logic.clauses import Clause, independent_parts
from ilp.models.relational import sample_of, with_counts
from ilp.models.weighted.lists import ListFitter
from ilp.relations.bits import pack
from ilp.search.judge import Judge, Verdict
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.work.events import Run

MOST_COUNTED = 2_000
"""The examples on which counts are tried."""


def propose_counts(problem: Problem, judge: Judge, found: Sequence[Clause], run: Run) -> Verdict | None:
    """The parts of the clauses that other searches have `found` may stand beside the aggregates."""
    evidence = judge.evidence
    window = evidence.window(MOST_COUNTED)
    if not len(window.neg):
        return None
    parts = _parts(found)
    if evidence.implicit:
        for part in parts:
            # Of a vast closed world, the negatives that decide are the few that meet a necessary condition.
            if (problem.outcomes(part, window.pos) == PROVED).all():
                window = evidence.with_errors(window, [part])
    flat = with_counts(problem, window, run)
    if not any(isinstance(each, Aggregate) for each in flat.gains):
        return None

    findings = (
        Finding(part, problem.outcomes(part, window.examples) == PROVED, part.size - 1, may_negate=True)
        for part in parts
    )
    flat = replace(flat, gains={**dict.fromkeys(findings, 0.0), **flat.gains})
    sample = sample_of(problem, flat, np.ones(len(window)), run)
    clauses = [sample.clause(rule) for _, rule in ListFitter(sample).validated().rules]
    theory = [
        Found(
            clause, pack(problem.outcomes(clause, window.examples) == PROVED), problem.prices.clause(clause)
        )
        for clause in clauses
    ]
    if not theory:
        return None
    verdict = judge.confirmed(judge.choose([theory], [], window))
    # There are so many counts that some will roughly fit any relation.
    return None if evidence.objective.errs_often(verdict.fit) else verdict


def _parts(clauses: Sequence[Clause]) -> list[Clause]:
    plain = (clause for clause in clauses if not clause.is_recursive)
    return list(
        dict.fromkeys(Clause(c.head, part).canonical() for c in plain for part in independent_parts(c))
    )
