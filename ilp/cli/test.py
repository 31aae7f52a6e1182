"""`ilp test`: how rules do on examples."""

import argparse
import sys

from ilp.cli.examining import add_confidence, add_function, add_rules, as_json
from ilp.cli.jobs import job_count
from ilp.cli.kinds import kind_of_rules
from ilp.cli.reporting import add_report


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add = parser.add_argument
    add("--json", action="store_true", help="print the result as JSON")
    add(
        "--mistakes",
        type=int,
        metavar="N",
        help="wrong examples to list of each kind (default: 10, or 1000 in JSON)",
    )
    add(
        "--seed",
        type=int,
        default=0,
        metavar="N",
        help="for a closed world that must be sampled (default: 0)",
    )
    add("--jobs", type=job_count, metavar="N", help="for a graph: processes to score in (default: 1)")
    add_function(parser)
    add_confidence(parser)
    add_report(parser)


def run(args: argparse.Namespace) -> int:
    scores = kind_of_rules(args).test(args)
    sys.stdout.write(as_json(scores.as_dict()) if args.json else f"{scores}\n")
    return 0
