"""Scoring a graph's rules on its test facts."""

from __future__ import annotations

from contextlib import ExitStack
from dataclasses import dataclass, field
from functools import cached_property

from ilp.api.parallel import run_all
from ilp.errors import InputError
from ilp.evaluation.completion import GraphScores, LinkScore, link_score, score_notes
from ilp.evaluation.links import GraphRules, check_confidence, predicted_relations, read_graph_rules, running
from ilp.logic.terms import Predicate
from ilp.program.program import Program
from ilp.program.reading import RulesLike
from ilp.task.graph import Graph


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
    """The ranks of the graph's test facts, and precision and recall of the predictions this confident."""
    check_confidence(min_confidence)
    program = read_graph_rules(rules, graph)
    if not graph.test:
        raise InputError("the graph has no test facts: put a test.txt beside its train.txt")
    relations = list(dict.fromkeys([*graph.known, *graph.test, *predicted_relations(program)]))
    setting = _Setting(graph, program, min_confidence)
    with setting.stack:
        scores, stuck = zip(
            *run_all(_scored, setting, relations, jobs=1 if jobs is None else jobs), strict=True
        )
    notes = (*score_notes(graph, sum(stuck)), *program.notes)
    return GraphScores(dict(zip(relations, scores, strict=True)), notes)


def _scored(setting: _Setting, relation: Predicate) -> tuple[LinkScore, int]:
    """With the calls that got stuck."""
    rules = setting.rules
    rules.stuck = 0
    return link_score(rules, relation, setting.least), rules.stuck
