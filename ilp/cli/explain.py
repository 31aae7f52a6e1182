"""`ilp explain`: the proof of a goal, or how far each clause got with it."""

import argparse
import sys

from ilp.cli.examining import add_rules
from ilp.cli.kinds import kind_of_rules


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("--goal", required=True, help="such as 'uncle(tom,bob)' or 'uncle(tom,Who)'")


def run(args: argparse.Namespace) -> int:
    explanation = kind_of_rules(args).explain(args)
    print(explanation)
    sys.stderr.writelines(f"{note}\n" for note in explanation.notes)
    return 0
