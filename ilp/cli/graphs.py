"""`ilp learn --target all`, and `test`, `predict` and `explain` with the rules that it gives."""

from __future__ import annotations

import argparse
import sys
from typing import TYPE_CHECKING

from ilp.cli.arguments import learning_keywords
from ilp.cli.examining import as_json, sources_of
from ilp.cli.jobs import job_keywords
from ilp.cli.output import check_output, input_files, write_output
from ilp.cli.running import how_to_run
from ilp.errors import InputError
from ilp.phrases import flag, quantity

if TYPE_CHECKING:
    from ilp.explanation.proofs import Explanation

ALL = "all"
_OWN_OPTIONS = {
    "test": ("min_confidence", "jobs"),
    "predict": ("min_confidence", "top"),
    "explain": (),
}
_FEW_TEST_FACTS = 1_000
"""Ranking more would keep the user waiting for something that was not asked for."""


def add_confidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="for a graph's rules: drop less sure predictions (default: 0.5, or 0 with --goal)",
    )


def wants_all(args: argparse.Namespace) -> bool:
    """Outside graphs, `all` is a name like any other. In one, `all/2` names the relation."""
    if ALL not in args.targets:
        return False
    from ilp.formats.detect import detect
    from ilp.formats.graphs import is_graph

    if not is_graph(detect(args.inputs, args.targets)):
        return False
    if set(args.targets) != {ALL}:
        raise InputError("--target all takes every relation, so it stands alone")
    return True


def has_graph_rules(args: argparse.Namespace) -> bool:
    from ilp.program.reading import is_for_graph

    sources_of(args)
    learned = is_for_graph(args.rules)
    if learned and set(args.targets) - {ALL}:
        raise InputError("these rules are for a whole graph: leave out --target", args.rules)
    if learned or wants_all(args):
        return True
    if given := [option for option in _OWN_OPTIONS[args.command] if getattr(args, option) is not None]:
        raise InputError(f"{flag(given[0])} is for the rules of `ilp learn --target all`")
    return False


def learn(args: argparse.Namespace) -> bool:
    """Whether there are rules."""
    from ilp.api.graph_scores import score_graph
    from ilp.api.graphs import learn_graph
    from ilp.formats.graphs import load_graph
    from ilp.report.progress import Console
    from ilp.task.task import Task

    _refuse(args, "trace", "report", "tree")
    with Console(sys.stderr) as console, (graph := load_graph(*args.inputs)).background:
        check_output(args.output, [*input_files(args.inputs, [], []), *graph.background.loaded_files()])
        keywords = learning_keywords(args) | job_keywords(args)
        rules = learn_graph(graph, listener=console, standalone=args.standalone, **keywords)
        counts = [len(found) for found in rules.rules.values() if found]
        relations = f"{len(counts):,} of {quantity(len(rules.rules), 'relation')}"
        summary = [f"Learned {quantity(sum(counts), 'rule')} for {relations}.", *rules.notes]
        if rules:
            write_output(args.output, rules.text)
            if (held_out := sum(map(len, graph.test.values()))) > _FEW_TEST_FACTS:
                summary.append(f"`ilp test` scores them on the {held_out:,} test facts.")
            elif held_out:
                summary.append(str(score_graph(rules, graph).total))
            summary += how_to_run(args, [Task("graph/3", graph.background, pos=[])])
    gap = [""] if rules and args.output is None else []
    print(*gap, *summary, sep="\n", file=sys.stderr)
    return bool(rules)


def test(args: argparse.Namespace) -> int:
    from ilp.api.graph_scores import score_graph
    from ilp.formats.graphs import load_graph

    _refuse(args, "report", "function", "mistakes")
    with (graph := load_graph(*args.inputs)).background:
        scores = score_graph(args.rules, graph, min_confidence=args.min_confidence, jobs=args.jobs)
    sys.stdout.write(as_json(scores.as_dict()) if args.json else f"{scores}\n")
    return 0


def predict(args: argparse.Namespace) -> int:
    from ilp.evaluation.missing import predict_graph
    from ilp.formats.graphs import load_graph

    with (graph := load_graph(*args.inputs)).background:
        check_output(args.output, graph.background.loaded_files())
        predictions = predict_graph(
            args.rules, graph, goal=args.goal, top=args.top, min_confidence=args.min_confidence
        )
    write_output(args.output, as_json(predictions.as_dict()) if args.json else str(predictions))
    print(*predictions.notes, sep="\n", file=sys.stderr)
    return 0


def explain(args: argparse.Namespace) -> Explanation:
    from ilp.explanation.ranked import explain_graph
    from ilp.formats.graphs import load_graph

    with (graph := load_graph(*args.inputs)).background:
        return explain_graph(args.rules, graph, args.goal)


def _refuse(args: argparse.Namespace, *options: str) -> None:
    if given := [option for option in options if getattr(args, option)]:
        raise InputError(f"--{given[0]} is about one target, not a whole graph")
