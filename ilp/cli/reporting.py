"""`--report FILE.html`, for the commands that have it."""

from __future__ import annotations

import argparse
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.cli.output import check_output, input_files, write_output
from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.evaluation.results import Evaluation
    from ilp.program.reading import RulesLike
    from ilp.task.task import Task


def add_report(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--report", type=Path, metavar="FILE.html", help="also write a page about the rules")


def check_report(path: Path | None, inputs: Iterable[str | Path], output: Path | None = None) -> None:
    """Refuse, before any work is done, a report that cannot be made or would replace a file in use."""
    if path:
        from ilp.report.page import require_charts

        check_output(path, inputs)
        if output and output.resolve() == path.resolve():
            raise InputError("is named for both the rules and the report", path)
        require_charts()


def write_report(
    args: argparse.Namespace, rules: RulesLike, task: Task, scores: Evaluation | None = None
) -> None:
    from ilp.report.page import html_report

    check_output(args.report, input_files(args.inputs, args.targets, [task]))
    write_output(args.report, html_report(rules, task, scores=scores))
