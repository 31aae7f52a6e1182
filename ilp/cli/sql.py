"""`ilp sql`: rules for a table as one SELECT."""

import argparse
from pathlib import Path

from ilp.cli.examining import add_rules, one_target, sources_of
from ilp.cli.output import check_output, input_files, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument(
        "--dialect",
        choices=("sqlite", "duckdb", "postgres", "spark"),
        help="default: the input's own, or sqlite for files",
    )
    parser.add_argument("--probabilities", action="store_true", help="add each class's probability")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the query here")


def run(args: argparse.Namespace) -> int:
    from ilp.api.predicting import to_sql

    sources_of(args)
    check_output(args.output, [args.rules, *input_files(args.inputs, args.targets, [])])
    options = {"dialect": args.dialect, "target": one_target(args), "probabilities": args.probabilities}
    write_output(args.output, to_sql(args.rules, *args.inputs, **options))
    return 0
