"""`ilp cv`: cross-validate a learner."""

import argparse
import sys
from pathlib import Path

from ilp.cli.arguments import add_inputs, add_learning, learning_keywords
from ilp.cli.examining import add_function, as_json, one_target
from ilp.cli.jobs import add_jobs, job_keywords


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    add = parser.add_mutually_exclusive_group().add_argument
    add("--folds", type=int, default=5, metavar="K", help="seeded, stratified folds to make (default: 5)")
    add("--fold", action="append", type=Path, metavar="FILE", help="a given fold's examples; repeat for each")
    add("--fold-column", metavar="COLUMN", help="the column of a table that names each row's fold")
    add = parser.add_argument
    add("--fold-group", metavar="COLUMN", help="rows with one value in this column stay in one fold")
    add(
        "--fold-time",
        metavar="COLUMN",
        help="test on one period after another, learning from the earlier ones",
    )
    add("--json", action="store_true", help="print the result as JSON")
    add_function(parser)
    add_jobs(parser, "folds")
    add_learning(parser)


def run(args: argparse.Namespace) -> int:
    from ilp.api.keywords import drawing_for
    from ilp.api.studies import cross_validate
    from ilp.evaluation.given_folds import folds_by_column, folds_in_files
    from ilp.formats import load_one
    from ilp.report.progress import Console

    with Console(sys.stderr) as console:
        is_given = args.fold or args.fold_column
        drawing = None if is_given else drawing_for(learning_keywords(args), is_for_folds=True)
        task, folds = load_one(args.inputs, one_target(args), drawing, args.time_limit), args.folds
        if args.fold_column:
            task, folds = folds_by_column(task, args.fold_column)
        with task.background:
            if args.fold:
                folds = folds_in_files(task, args.fold)
            keywords = {"function": args.function, **job_keywords(args), **learning_keywords(args)}
            keywords |= {"fold_group": args.fold_group, "fold_time": args.fold_time}
            result = cross_validate(task, folds=folds, listener=console, **keywords)
    sys.stdout.write(as_json(result.as_dict()) if args.json else f"{result}\n")
    return 0
