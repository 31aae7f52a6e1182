"""Learning every relation of a knowledge graph, here, in several processes or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

from ilp.api.keywords import check_keywords, configure
from ilp.api.parallel import run_all
from ilp.errors import InputError
from ilp.evaluation.links import graph_program, measure, stuck_note
from ilp.formats.relations import renamings
from ilp.learners.graph import find_bodies
from ilp.learners.graph.edges import Edges
from ilp.logic.terms import Predicate
from ilp.phrases import flag, listing
from ilp.program.program import CountedClause, Program, score_predicate
from ilp.search.events import Event, Progress, Run
from ilp.search.options import Options
from ilp.task.graph import Graph
from ilp.task.task import Task

_GRAPH_OPTIONS = ("max_body", "max_clauses", "min_precision", "min_positives", "use", "exclude")


@dataclass(frozen=True)
class _Plan:
    """All that a process needs to learn any relation."""

    graph: Graph
    options: Options
    deadline: float
    """By the calendar's clock, the only one that machines share."""

    @cached_property
    def edges(self) -> Edges:
        return Edges({relation: self.graph.known[relation] for relation in self.readable})

    @property
    def readable(self) -> list[Predicate]:
        use = self.graph.known if self.options.use is None else self.options.use
        return [each for each in self.graph.known if each in use and each not in self.options.exclude]


class _Learned(NamedTuple):
    rules: tuple[CountedClause, ...] = ()
    stuck: int = 0
    finished: bool = False


def learn_graph(
    graph: Graph,
    *,
    jobs: int = 1,
    scheduler: str | None = None,
    time_limit: float = 600,
    seed: int = 0,
    listener: Callable[[Event], None] | None = None,
    standalone: bool = False,
    **keywords: Any,
) -> Program:
    """Rules that predict the missing facts of every relation, each with a confidence.

    Relations are learned in `jobs` processes or on the Dask cluster at `scheduler`. The time limit is
    for all together. It and Ctrl-C keep the relations that are done.
    """
    options = _graph_options(graph, time_limit=time_limit, seed=seed, **keywords)
    plan = _Plan(graph, options, time.time() + time_limit)
    if not plan.readable:
        raise InputError("--use and --exclude leave no relation for the rules to read")
    learned = dict.fromkeys(graph.known, _Learned())
    results = run_all(_learn_relation, plan, list(learned), jobs=jobs, scheduler=scheduler)
    with suppress(KeyboardInterrupt):
        for number, (result, relation) in enumerate(zip(results, graph.known, strict=True), 1):
            learned[relation] = result
            if listener:
                listener(Progress(f"{number} of {len(learned)} relations done"))
    rules = [rule for result in learned.values() for rule in result.rules]
    return replace(
        graph_program(graph, rules, standalone=standalone), notes=tuple(_graph_notes(graph, learned))
    )


def _graph_options(graph: Graph, *, seed: int, learner: str = "foil", **keywords: Any) -> Options:
    if not isinstance(graph, Graph):
        raise InputError(
            f"an ilp.Graph is needed, such as ilp.load_graph gives, not a {type(graph).__name__}"
        )
    given = check_keywords(learner, seed=seed, **keywords)
    if learner != "foil" or given.keys() - {*_GRAPH_OPTIONS}:
        flags = ", ".join(map(flag, _GRAPH_OPTIONS))
        raise InputError(f"a graph has a search of its own, which takes only {flags}")
    if taken := [head for head in map(score_predicate, graph.known) if head in graph.background.predicates()]:
        raise InputError(f"the input already defines {listing(taken)}: leave out the earlier rules")
    return configure(Task(next(iter(graph.known)), graph.background), seed, given)


def _learn_relation(plan: _Plan, relation: Predicate) -> _Learned:
    run = Run(plan.deadline - time.time())
    if run.over:
        return _Learned()
    plan.graph.background.start()
    bodies = find_bodies(Task(relation, plan.graph.background), plan.edges, plan.options, run)
    finished = not run.over
    return (
        _Learned(*measure(plan.graph, relation, bodies), finished) if bodies else _Learned(finished=finished)
    )


def _graph_notes(graph: Graph, learned: Mapping[Predicate, _Learned]) -> Iterator[str]:
    yield from (*graph.background.notices(), *renamings(graph.known))
    if others := [p for p in graph.background.predicates() if p not in graph.known]:
        yield f"Only facts with two arguments are part of the graph, so not {listing(others)}."
    if bare := [
        relation.name for relation, result in learned.items() if result.finished and not result.rules
    ]:
        yield f"No rule was precise enough for {listing(bare)}. A lower --min-precision may give some."
    if cut := [relation.name for relation, result in learned.items() if not result.finished]:
        yield f"The time limit or an interrupt cut short the search for {listing(cut)}."
    yield from stuck_note(sum(result.stuck for result in learned.values()))
