"""`ilp why-not`: why a clause that the user expected was not learned."""

import argparse
import sys

from ilp.cli.arguments import add_inputs, add_learning, learning_keywords
from ilp.cli.examining import one_target


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument(
        "--clause", required=True, help="such as 'p(X) :- q(X,Y), r(Y)', or a file of clauses"
    )
    add_learning(parser)


def run(args: argparse.Namespace) -> int:
    from ilp.api.studies import why_not
    from ilp.formats import load
    from ilp.report.progress import Console

    with Console(sys.stderr) as console:
        task = load(*args.inputs, target=one_target(args), time_limit=args.time_limit)
        with task.background:
            diagnosis = why_not(args.clause, task, listener=console, **learning_keywords(args))
    print(diagnosis)
    return 0
