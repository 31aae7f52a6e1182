"""`ilp bias`: the language that rules would be drawn from, as declarations to edit."""

import argparse
import sys
from pathlib import Path

from ilp.cli.arguments import add_inputs
from ilp.cli.output import check_output, write_output
from ilp.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the declarations here")


def run(args: argparse.Namespace) -> int:
    from ilp.formats import load
    from ilp.task.declarations import format_language
    from ilp.task.inference import infer_language

    if len(args.targets) > 1:
        raise InputError("a bias belongs to one target: give --target once")
    check_output(args.output, args.inputs)
    task = load(*args.inputs, target=args.targets[0] if args.targets else None)
    with task.background:
        language = infer_language(task)
    write_output(args.output, format_language(language))
    called = {mode.predicate for mode in language.modes}
    if unused := [str(predicate) for predicate in task.usable() if predicate not in called]:
        print(
            f"Left out, as undeclared, unrelated to the target or unsafe to call: {', '.join(unused)}",
            file=sys.stderr,
        )
    return 0
