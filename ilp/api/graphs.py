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
from ilp.formats.relations import renamings
from ilp.learners.graph import Effort, learn_ranker
from ilp.learners.graph.edges import Edges
from ilp.logic.terms import Predicate
from ilp.phrases import flag, listing
from ilp.program.ranker import HELPER_PREFIX, Ranker, defined_for, graph_program
from ilp.program.rules import Rules
from ilp.search.options import Options
from ilp.task.graph import Graph, check_graph
from ilp.task.task import Task
from ilp.work.events import Event, Progress, Run

_GRAPH_OPTIONS = ("max_body", "max_clauses", "min_precision", "min_positives", "use", "exclude", "effort")


@dataclass(frozen=True)
class _Plan:
    """All that a process needs to learn any relation."""

    graph: Graph
    options: Options
    time_limit: float
    deadline: float
    """By the calendar's clock, the only one that machines share."""

    @cached_property
    def edges(self) -> Edges:
        return Edges(self.graph.known, self.graph.known.keys() - set(self.readable))

    @property
    def readable(self) -> list[Predicate]:
        use = self.graph.known if self.options.use is None else self.options.use
        return [each for each in self.graph.known if each in use and each not in self.options.exclude]


class _Learned(NamedTuple):
    ranker: Ranker | None = None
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
) -> Rules:
    """Weighted rules that rank the missing facts of every relation.

    Relations are learned in `jobs` processes or on the Dask cluster at `scheduler`. The time limit is
    for all together. It and Ctrl-C keep the relations that are done.
    """
    options = _graph_options(graph, time_limit=time_limit, seed=seed, **keywords)
    plan = _Plan(graph, options, time_limit, time.time() + time_limit)
    if not plan.readable:
        raise InputError("--use and --exclude leave no relation for the rules to read")
    learned = dict.fromkeys(graph.known, _Learned())
    largest_first = sorted(graph.known, key=lambda relation: -len(graph.known[relation]))
    results = run_all(_learn_relation, plan, largest_first, jobs=jobs, scheduler=scheduler)
    with suppress(KeyboardInterrupt):
        for number, (result, relation) in enumerate(zip(results, largest_first, strict=True), 1):
            learned[relation] = result
            if listener:
                listener(Progress(f"{number} of {len(learned)} relations done"))
    rankers = [result.ranker for result in learned.values() if result.ranker]
    program = graph_program(graph, rankers, standalone=standalone)
    program = replace(program, notes=tuple(_graph_notes(graph, learned)))
    return Rules(**program.fields(), home=graph.background.keepsake())


def _graph_options(graph: Graph, *, seed: int, learner: str = "foil", **keywords: Any) -> Options:
    check_graph(graph)
    given = check_keywords(learner, seed=seed, **keywords)
    if learner != "foil" or given.keys() - {*_GRAPH_OPTIONS}:
        flags = ", ".join(map(flag, _GRAPH_OPTIONS))
        raise InputError(f"a graph has a search of its own, which takes only {flags}")
    heads = {head for relation in graph.known for head in defined_for(relation)}
    given_predicates = graph.background.predicates()
    if taken := [
        p for p in given_predicates if p in heads or (p.name.startswith(HELPER_PREFIX) and p.arity > 2)
    ]:
        raise InputError(f"the input already defines {listing(taken)}: leave out the earlier rules")
    return configure(Task(next(iter(graph.known)), graph.background), seed, given)


def _learn_relation(plan: _Plan, relation: Predicate) -> _Learned:
    run = Run(plan.deadline - time.time())
    if run.over:
        return _Learned()
    effort, options = Effort.of(plan.graph, relation, plan.time_limit, plan.options.effort), plan.options
    ranker = learn_ranker(plan.graph, relation, plan.edges, options.limits, effort, options.seed, run)
    return _Learned(ranker, finished=ranker is not None or not run.over)


def _graph_notes(graph: Graph, learned: Mapping[Predicate, _Learned]) -> Iterator[str]:
    yield from (*graph.notices, *graph.background.notices(), *renamings(graph.known))
    if others := [p for p in graph.background.predicates() if p not in graph.known]:
        yield f"Only facts with two arguments are part of the graph, so not {listing(others)}."
    if bare := [
        relation.name for relation, result in learned.items() if result.finished and not result.ranker
    ]:
        yield f"No rule ranks the facts of {listing(bare)} better than chance."
    if cut := [relation.name for relation, result in learned.items() if not result.finished]:
        yield f"The time limit or an interrupt cut short the search for {listing(cut)}."
