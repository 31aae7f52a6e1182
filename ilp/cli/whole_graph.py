"""The kind of `--target all`: ranked rules for every relation of a graph."""

from __future__ import annotations

import argparse
from contextlib import ExitStack
from typing import TYPE_CHECKING

from ilp.cli.arguments import learning_keywords
from ilp.cli.examining import as_json
from ilp.cli.jobs import job_keywords
from ilp.cli.kinds import Learned, Output, Scores
from ilp.cli.output import check_output, input_files
from ilp.errors import InputError
from ilp.formats.graphs import load_graph
from ilp.phrases import quantity
from ilp.task.task import Task

if TYPE_CHECKING:
    from ilp.explanation.proofs import Explanation
    from ilp.report.progress import Console

_FEW_TEST_FACTS = 1_000
"""Ranking more would keep the user waiting for something that was not asked for."""


def learn(args: argparse.Namespace, console: Console, stack: ExitStack) -> Learned:
    from ilp.api.graph_scores import score_graph
    from ilp.api.graphs import learn_graph

    _refuse(args, "trace", "report", "tree", "ask", "revise")
    graph = load_graph(*args.inputs)
    stack.enter_context(graph.background)
    check_output(args.output, [*input_files(args.inputs, [], []), *graph.background.loaded_files()])
    keywords = learning_keywords(args) | job_keywords(args)
    rules = learn_graph(graph, listener=console, standalone=args.standalone, **keywords)
    counts = [len(found) for found in rules.rules.values() if found]
    relations = f"{len(counts):,} of {quantity(len(rules.rules), 'relation')}"
    summary = [f"Learned {quantity(sum(counts), 'rule')} for {relations}.", *rules.notes]
    held_out = sum(map(len, graph.test.values())) if rules else 0
    if held_out > _FEW_TEST_FACTS:
        summary.append(f"`ilp test` scores them on the {held_out:,} test facts.")
    elif held_out:
        summary.append(str(score_graph(rules, graph).total))
    return Learned(rules.text if rules else "", summary, [Task("graph/3", graph.background, pos=[])])


def test(args: argparse.Namespace) -> Scores:
    from ilp.api.graph_scores import score_graph

    _refuse(args, "report", "function", "mistakes")
    with (graph := load_graph(*args.inputs)).background:
        return score_graph(args.rules, graph, min_confidence=args.min_confidence, jobs=args.jobs)


def predict(args: argparse.Namespace) -> Output:
    from ilp.evaluation.missing import predict_graph

    with (graph := load_graph(*args.inputs)).background:
        check_output(args.output, graph.background.loaded_files())
        found = predict_graph(
            args.rules, graph, goal=args.goal, top=args.top, min_confidence=args.min_confidence
        )
    return Output(as_json(found.as_dict()) if args.json else str(found), list(found.notes))


def explain(args: argparse.Namespace) -> Explanation:
    from ilp.explanation.ranked import explain_graph

    with (graph := load_graph(*args.inputs)).background:
        return explain_graph(args.rules, graph, args.goal)


def _refuse(args: argparse.Namespace, *options: str) -> None:
    if given := [option for option in options if getattr(args, option)]:
        raise InputError(f"--{given[0]} is about one target, not a whole graph")
