"""`ilp predict`: the new facts that rules derive, or a table with a column of predictions."""

import argparse
import sys
from pathlib import Path

from ilp.cli import graphs
from ilp.cli.examining import add_rules, as_json, loaded, one_target, sources_of
from ilp.cli.output import check_output, input_files, write_output
from ilp.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    parser.add_argument("-o", "--output", type=Path, metavar="FILE", help="write the predictions here")
    parser.add_argument("--json", action="store_true", help="print derived facts as JSON instead of Prolog")
    graphs.add_confidence(parser)


def run(args: argparse.Namespace) -> int:
    sources = sources_of(args)
    check_output(args.output, [args.rules, *input_files(args.inputs, args.targets, [])])
    if graphs.has_graph_rules(args):
        return graphs.predict(args)
    if sources.format == "tables":
        from ilp.evaluation.classify import predict_table

        if args.json:
            raise InputError("--json is for derived facts; a table's predictions are printed as CSV")
        write_output(args.output, predict_table(args.rules, sources.files[0], one_target(args)))
        return 0
    from ilp.evaluation.predict import predict
    from ilp.task.task import Task

    with loaded(args, need_examples=False) as source:
        check_output(args.output, (source.background if isinstance(source, Task) else source).loaded_files())
        predictions = predict(args.rules, source)
    write_output(args.output, as_json(predictions.as_dict()) if args.json else str(predictions))
    print(*predictions.notes, sep="\n", file=sys.stderr)
    return 0
