"""`ilp learn`: rules to standard output or a file, and everything else to standard error."""

from __future__ import annotations

import argparse
import os
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ilp.cli.arguments import add_inputs, add_learning, add_working_together, learning_keywords
from ilp.cli.jobs import add_jobs
from ilp.cli.kinds import kind_to_learn
from ilp.cli.output import STANDARD_OUTPUT, check_output, outputs_of, write_output
from ilp.cli.reporting import add_report, check_report, write_report
from ilp.cli.running import how_to_run
from ilp.engine import prestart
from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.program.theory import Theory
    from ilp.task.task import Task

NOTHING_LEARNED = 1


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the rules here")
    parser.add_argument("--standalone", action="store_true", help="include the background with the rules")
    parser.add_argument("--trace", action="store_true", help="show each step of the search")
    parser.add_argument(
        "--tree", type=Path, metavar="FILE", help="write ID3's tree here: Graphviz for .dot or .gv, else text"
    )
    parser.add_argument("--at-prompt", action="store_true", help=argparse.SUPPRESS)  # for learn/2
    add_report(parser)
    add_jobs(parser, "targets")
    add_learning(parser)
    add_working_together(parser)


def run(args: argparse.Namespace) -> int:
    args.started = time.monotonic()
    prestart()  # Prolog boots while the imports below load NumPy.
    from ilp.api.keywords import check_keywords
    from ilp.report.progress import Console

    oracle = input if args.ask else None  # Any function will do until there is a task to ask about.
    check_keywords(**learning_keywords(args), oracle=oracle, questions=args.questions, revise=args.revise)
    _check_outputs(args, [*args.inputs, *filter(None, (args.start, args.revise))])
    _check_asking(args)
    if args.trace and (args.jobs != 1 or args.scheduler):
        raise InputError("--trace follows one search at a time: leave out --jobs and --scheduler")
    kind = kind_to_learn(args)
    with ExitStack() as stack:
        console = Console(sys.stderr, trace=args.trace)
        with nullcontext() if args.ask else console:  # Its status line would be drawn over the questions.
            text, summary, tasks, theory = kind.learn(args, console, stack)
        if text:
            write_output(args.output, text)
        if theory is not None:
            summary += _write_views(args, theory, tasks[0])
        if text and not args.at_prompt:
            summary += how_to_run(args, tasks)
    gap = [""] if text and args.output is None else []
    print(*gap, *summary, sep="\n", file=sys.stderr)
    return 0 if text else NOTHING_LEARNED


def _check_outputs(args: argparse.Namespace, inputs: Sequence[str | Path]) -> None:
    """Before any work is done."""
    if args.tree and args.learner != "id3":
        raise InputError("--tree needs --learner id3")
    check_report(args.report, inputs, args.output)
    for path in outputs_of(args):
        check_output(path, inputs)
        if sum(path.resolve() == other.resolve() for other in outputs_of(args)) > 1:
            raise InputError("is named for two outputs: give each a file of its own", path)


def _check_asking(args: argparse.Namespace) -> None:
    """Before any question is asked, so that no answer is given in vain."""
    if args.answers and not args.ask:
        raise InputError("--answers goes with --ask; to use saved answers, give their file as an input")
    if not args.ask:
        return
    if args.scheduler:
        raise InputError("--ask does not go with --scheduler")
    if args.answers and (os.path.lexists(args.answers) or args.answers in STANDARD_OUTPUT):
        raise InputError("is there already: name a new file for the answers", args.answers)
    if args.answers and any(args.answers.resolve() == path.resolve() for path in outputs_of(args)):
        raise InputError("is named for two outputs: give each a file of its own", args.answers)
    if not args.answers and not os.access(".", os.W_OK):
        raise InputError("the answers cannot be saved in this folder: name a file with --answers")
    check_output(args.answers, [])


def _write_views(args: argparse.Namespace, theory: Theory, task: Task) -> list[str]:
    """Write the tree and the report, and say where."""
    if args.tree and theory:
        from ilp.report.tree import tree_dot, tree_text

        draw: Any = tree_dot if args.tree.suffix.lower() in (".dot", ".gv") else tree_text
        write_output(args.tree, draw(theory.model))
    if args.report:
        write_report(args, theory, task)
    return [f"The report is in {args.report}."] if args.report else []
