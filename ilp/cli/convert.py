"""`ilp convert`: write a task for another system."""

import argparse
import sys
from importlib import import_module
from pathlib import Path

from ilp.cli.arguments import add_inputs
from ilp.cli.output import check_output, write_output
from ilp.errors import InputError

_OUTPUTS = {"prolog": "file", "foil6": "file", "aleph": "stem", "popper": "folder"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_inputs(parser)
    parser.add_argument("--to", required=True, choices=_OUTPUTS, help="the format to write")
    parser.add_argument(
        "-o", "--output", type=Path, metavar="PATH", help="a file; for aleph a stem; for popper a folder"
    )
    parser.add_argument(
        "--exclude", action="append", default=[], metavar="NAME[/ARITY],...", help="rules may not call these"
    )


def run(args: argparse.Namespace) -> int:
    from ilp.formats import load_drawn
    from ilp.formats.detect import detect
    from ilp.formats.writers.export import Export
    from ilp.phrases import listing
    from ilp.task.task import find_target

    if args.output is None and _OUTPUTS[args.to] != "file":
        raise InputError(f"{args.to} needs several files: name their {_OUTPUTS[args.to]} with -o")
    task, *others = load_drawn(args.inputs, args.targets, None)
    with task.background as background:
        if others:
            raise InputError(f"choose one target with --target: {listing(t.target for t in (task, *others))}")
        names = [name.strip() for names in args.exclude for name in names.split(",")]
        unread = task.database.unread if task.database else {}
        if task.database:
            task.database.check_read(names)
        known = dict.fromkeys([*background.predicates(), *(mode.predicate for mode in task.bias.modes)])
        export = Export(task, [find_target(name, known) for name in names if name not in unread])
        texts = import_module(f"ilp.formats.writers.{args.to}").write(export)
        sources = detect(args.inputs, args.targets)
        inputs = [*sources.paths, *background.loaded_files()]
    paths = {name: _path(args.output, _OUTPUTS[args.to], name) for name in texts}
    for path in paths.values():
        check_output(path, inputs)
    for name, path in paths.items():
        write_output(path, texts[name])
    for notice in (*task.notices, *export.notices):
        print(notice, file=sys.stderr)
    return 0


def _path(output: Path | None, kind: str, name: str) -> Path | None:
    if output is None or kind == "file":
        return output
    if kind == "stem" and not output.is_dir():
        return output.with_name(output.name.removesuffix(".b") + name)
    try:
        output.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"cannot be made a folder: {error.strerror}", output) from None
    return output / (name if kind == "folder" else f"train{name}")
