"""`ilp test`: how rules do on examples."""

import argparse
import sys

from ilp.cli import graphs
from ilp.cli.examining import add_function, add_rules, as_json, loaded
from ilp.cli.jobs import job_count
from ilp.cli.reporting import add_report, check_report, write_report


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
    add("--jobs", type=job_count, metavar="N", help="for a graph: processes to score in (default: up to 4)")
    add_function(parser)
    graphs.add_confidence(parser)
    add_report(parser)


def run(args: argparse.Namespace) -> int:
    from ilp.evaluation.scoring import test
    from ilp.task.task import Task

    if graphs.has_graph_rules(args):
        return graphs.test(args)
    check_report(args.report, [args.rules, *args.inputs])
    mistakes = (1000 if args.json else 10) if args.mistakes is None else args.mistakes
    with loaded(args, need_examples=True) as task:
        assert isinstance(task, Task)
        result = test(args.rules, task, function=args.function, mistakes=mistakes, seed=args.seed)
        sys.stdout.write(as_json(result.as_dict()) if args.json else f"{result}\n")
        if args.report:
            write_report(args, args.rules, task, scores=result)
    return 0
