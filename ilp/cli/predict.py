"""`ilp predict`: the new facts that rules derive, or a table with a column of predictions."""

import argparse
import sys
from pathlib import Path

from ilp.cli.examining import add_confidence, add_rules
from ilp.cli.kinds import kind_of_rules
from ilp.cli.output import check_output, input_files, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the predictions here")
    parser.add_argument("--json", action="store_true", help="print derived facts as JSON instead of Prolog")
    parser.add_argument(
        "--probabilities", action="store_true", help="for a table: add each class's probability"
    )
    add_confidence(parser)
    parser.add_argument("--goal", help="answer only this call of a function or a graph, such as 'r(a,_)'")
    parser.add_argument("--top", type=int, metavar="N", help="for a graph: list the surest N (10 for a goal)")


def run(args: argparse.Namespace) -> int:
    kind = kind_of_rules(args)
    check_output(args.output, [args.rules, *input_files(args.inputs, args.targets, [])])
    text, notes = kind.predict(args)
    write_output(args.output, text)
    sys.stderr.writelines(f"{note}\n" for note in notes)
    return 0
