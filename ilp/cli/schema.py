"""`ilp schema`: the keys that learning would use, as SQL to edit."""

import argparse
from pathlib import Path

from ilp.cli.output import check_output, input_files, write_output


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("inputs", nargs="+", metavar="INPUT", help="tables, a database or its URL")
    parser.add_argument("-o", "--output", type=Path, metavar="FILE.sql", help="write the keys here")


def run(args: argparse.Namespace) -> int:
    from ilp.formats import schema

    check_output(args.output, input_files(args.inputs, [], []))
    write_output(args.output, schema(*args.inputs))
    return 0
