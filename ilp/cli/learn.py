"""`ilp learn`: rules to standard output or a file, and everything else to standard error."""

import argparse
import sys
from pathlib import Path

from ilp.cli.arguments import add_inputs, add_learning, learning_keywords
from ilp.cli.output import check_output, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the rules here")
    parser.add_argument("--standalone", action="store_true", help="include the background with the rules")
    parser.add_argument("--trace", action="store_true", help="show each step of the search")
    add_learning(parser)


def run(args: argparse.Namespace) -> int:
    from ilp.api import learn
    from ilp.formats import load

    check_output(args.output, args.inputs)
    task = load(*args.inputs, target=args.targets[0] if args.targets else None)
    with task.background:
        listener = (lambda event: print(event, file=sys.stderr)) if args.trace else None
        theory = learn(
            task, listener=listener, trace=args.trace, standalone=args.standalone, **learning_keywords(args)
        )
    if theory:
        write_output(args.output, str(theory))
    print(f"{theory.covered} of {theory.examples}", *theory.notes, sep="\n", file=sys.stderr)
    return 0 if theory else 1
