"""`ilp learn`: rules to standard output or a file, and everything else to standard error."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ilp.cli import graphs
from ilp.cli.arguments import add_inputs, add_learning, learning_keywords
from ilp.cli.jobs import add_jobs, job_keywords
from ilp.cli.output import check_output, input_files, write_output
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
    add_report(parser)
    add_jobs(parser, "targets")
    add_learning(parser)


def run(args: argparse.Namespace) -> int:
    started = time.monotonic()
    prestart()  # Prolog boots while the imports below load NumPy.
    from ilp.api.keywords import check_keywords
    from ilp.formats import load_all
    from ilp.report.progress import Console

    keywords = learning_keywords(args)
    check_keywords(**keywords)
    _check_outputs(args, [*args.inputs, *([args.start] if args.start else [])])
    if args.trace and (args.jobs != 1 or args.scheduler):
        raise InputError("--trace follows one search at a time: leave out --jobs and --scheduler")
    if graphs.wants_all(args):
        return 0 if graphs.learn(args) else NOTHING_LEARNED
    with ExitStack() as stack:
        with Console(sys.stderr, trace=args.trace) as console:
            tasks = load_all(*args.inputs, targets=args.targets, time_limit=args.time_limit)
            for task in tasks:
                stack.enter_context(task.background)
            _check_outputs_for(args, tasks)
            keywords["time_limit"] = _time_left(args.time_limit, started)
            trace = args.trace or bool(args.report)
            theory, text, summary = _learn(
                tasks,
                listener=console,
                trace=trace,
                standalone=args.standalone,
                **job_keywords(args),
                **keywords,
            )
        if text:
            write_output(args.output, text)
        if theory is not None:
            summary += _write_views(args, theory, tasks[0])
        if text:
            summary += how_to_run(args, tasks)
    gap = [""] if text and args.output is None else []
    print(*gap, *summary, sep="\n", file=sys.stderr)
    return 0 if text else NOTHING_LEARNED


def _outputs(args: argparse.Namespace) -> list[Path]:
    return [path for path in (args.output, args.report, args.tree) if path]


def _check_outputs(args: argparse.Namespace, inputs: Sequence[str | Path]) -> None:
    """Before any work is done."""
    if args.tree and args.learner != "id3":
        raise InputError("--tree needs --learner id3")
    check_report(args.report, inputs, args.output)
    for path in _outputs(args):
        check_output(path, inputs)
        if sum(path.resolve() == other.resolve() for other in _outputs(args)) > 1:
            raise InputError("is named for two outputs: give each a file of its own", path)


def _check_outputs_for(args: argparse.Namespace, tasks: Sequence[Task]) -> None:
    """Only loading shows every file that is read, and how many targets there are."""
    for path in filter(Path.is_file, _outputs(args)):
        check_output(path, input_files(args.inputs, args.targets, tasks))
    if (args.report or args.tree) and len(tasks) > 1:
        raise InputError(
            f"a {'report' if args.report else 'tree'} is about one target: choose it with --target"
        )


def _write_views(args: argparse.Namespace, theory: Theory, task: Task) -> list[str]:
    """Write the tree and the report, and say where."""
    if args.tree and theory:
        from ilp.report.tree import tree_dot, tree_text

        draw: Any = tree_dot if args.tree.suffix.lower() in (".dot", ".gv") else tree_text
        write_output(args.tree, draw(theory.model))
    if args.report:
        write_report(args, theory, task)
    return [f"The report is in {args.report}."] if args.report else []


def _time_left(limit: float, started: float) -> float:
    """Reading the input counts against the limit, but never leaves the search with nothing."""
    return max(limit - (time.monotonic() - started), limit / 2)


def _learn(
    tasks: Sequence[Task], *, jobs: int, scheduler: str | None, **keywords: Any
) -> tuple[Theory | None, str, list[str]]:
    """The theory of a single target, the rules, empty if there are none, and the lines of their summary."""
    from ilp.api.learning import learn
    from ilp.api.several import learn_each, learn_several
    from ilp.report.summary import summary_lines

    if len(tasks) == 1:
        if scheduler is None and jobs >= 1:
            theory = learn(tasks[0], **keywords)
        else:
            [theory] = learn_each(tasks, jobs=jobs, scheduler=scheduler, **keywords)
        return theory, str(theory) if theory else "", list(summary_lines(tasks[0], theory))
    program = learn_several(tasks, jobs=jobs, scheduler=scheduler, **keywords)
    summaries = (summary_lines(t, program.theories[t.target]) for t in tasks if t.target in program.theories)
    return None, str(program), [*(line for lines in summaries for line in (*lines, "")), *program.notes]
