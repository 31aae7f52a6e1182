"""`ilp predict`: the new facts that rules derive, or a table with a column of predictions."""

import argparse
import sys
from pathlib import Path

from ilp.cli import graphs
from ilp.cli.examining import add_rules, as_json, loaded, one_target, sources_of
from ilp.cli.output import check_output, input_files, write_output
from ilp.errors import InputError
from ilp.formats.sources import Sources


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the predictions here")
    parser.add_argument("--json", action="store_true", help="print derived facts as JSON instead of Prolog")
    parser.add_argument(
        "--probabilities", action="store_true", help="for a table: add each class's probability"
    )
    graphs.add_confidence(parser)
    parser.add_argument("--goal", help="answer only this call of a function or a graph, such as 'r(a,_)'")
    parser.add_argument("--top", type=int, metavar="N", help="for a graph: list the surest N (10 for a goal)")


def run(args: argparse.Namespace) -> int:
    sources = sources_of(args)
    check_output(args.output, [args.rules, *input_files(args.inputs, args.targets, [])])
    if graphs.has_graph_rules(args):
        return graphs.predict(args)
    if sources.format in ("tables", "database") and args.goal is None and _predict_table(args, sources):
        return 0
    if args.probabilities:
        raise InputError("--probabilities is for the rows of a table")

    from ilp.evaluation.predict import predict
    from ilp.task.task import Task

    with loaded(args, need_examples=False) as source:
        check_output(args.output, (source.background if isinstance(source, Task) else source).loaded_files())
        predictions = predict(args.rules, source, args.goal)
    write_output(args.output, as_json(predictions.as_dict()) if args.json else str(predictions))
    print(*predictions.notes, sep="\n", file=sys.stderr)
    return 0


def _predict_table(args: argparse.Namespace, sources: Sources) -> bool:
    """False if the rules classify no table."""
    from ilp.evaluation.opening import open_tables
    from ilp.evaluation.predicted_table import as_csv, predicted_columns
    from ilp.program.reading import read_for_tables

    program = read_for_tables(args.rules)
    database = open_tables(program, sources, one_target(args))
    if database is None:
        return False
    if args.json:
        raise InputError("--json is for derived facts; a table's predictions are printed as CSV")
    predicted = predicted_columns(program, database, probabilities=args.probabilities)
    write_output(args.output, as_csv([*database.root_table.source, *predicted]))
    return True
