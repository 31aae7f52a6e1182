"""`ilp explain`: the proof of a goal, or how far each clause got with it."""

import argparse
import sys

from ilp.cli import graphs
from ilp.cli.examining import add_rules, loaded


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--goal", required=True, help="such as 'uncle(tom,bob)' or 'uncle(tom,Who)'")


def run(args: argparse.Namespace) -> int:
    from ilp.explanation.proofs import explain

    if graphs.has_graph_rules(args):
        explanation = graphs.explain(args)
    else:
        with loaded(args, need_examples=False) as source:
            explanation = explain(args.rules, source, args.goal)
    print(explanation)
    sys.stderr.writelines(f"{note}\n" for note in explanation.notes)
    return 0
