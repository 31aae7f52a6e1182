"""Scoring a graph's rules on its test facts, in several processes if the rules are many."""

from __future__ import annotations

import os
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import product
from typing import get_args

from ilp.api.parallel import run_all
from ilp.errors import InputError
from ilp.evaluation.completion import GraphScores, LinkScore, Part, score_notes, scored_part
from ilp.evaluation.links import GraphRules, check_confidence, predicted_relations, read_graph_rules, running
from ilp.logic.terms import Predicate
from ilp.program.program import Program
from ilp.program.reading import RulesLike
from ilp.task.graph import Graph

_MANY_CLAUSES = 2_000
_MOST_JOBS = 4
"""By default. Each has its own copy of the graph and the rules."""


@dataclass(frozen=True)
class _Setting:
    """All that a process needs to score any relation."""

    graph: Graph
    program: Program
    least: float | None
    stack: ExitStack = field(default_factory=ExitStack)

    @cached_property
    def rules(self) -> GraphRules:
        return self.stack.enter_context(running(self.program, self.graph))


def score_graph(
    rules: RulesLike, graph: Graph, *, min_confidence: float | None = None, jobs: int | None = 1
) -> GraphScores:
    """The ranks of the graph's test facts, and precision and recall of the predictions this confident.

    With `jobs=None`, many rules are run in several processes.
    """
    check_confidence(min_confidence)
    program = read_graph_rules(rules, graph)
    if not graph.test:
        raise InputError("the graph has no test facts: put a test.txt beside its train.txt")
    if jobs is None:
        jobs = min(_MOST_JOBS, os.cpu_count() or 1) if len(program.clauses) > _MANY_CLAUSES else 1
    scores = dict.fromkeys([*graph.known, *graph.test, *predicted_relations(program)], LinkScore())
    largest_first = sorted(scores, key=lambda relation: -len(graph.facts_of(relation)))
    parts, stuck = list(product(largest_first, get_args(Part))), 0
    scoring = _Setting(graph, _outline(program), min_confidence)
    with scoring.stack:
        for (relation, _), (score, more) in zip(
            parts, run_all(_scored, scoring, parts, jobs=jobs), strict=True
        ):
            scores[relation] += score
            stuck += more
    return GraphScores(scores, (*score_notes(graph, stuck), *program.notes))


def _outline(program: Program) -> Program:
    """The text, with one clause for each predicate: all would take longer to send than to consult."""
    samples = {clause.head.predicate: clause for clause in program.clauses}
    return replace(program, clauses=tuple(samples.values()), covered_by_clause=())


def _scored(scoring: _Setting, part: tuple[Predicate, Part]) -> tuple[LinkScore, int]:
    """With the calls that got stuck."""
    rules = replace(scoring.rules, stuck=0)
    return scored_part(rules, *part, scoring.least), rules.stuck
