"""Shared by the commands that run existing rules: their arguments, and loading input to suit the rules."""

from __future__ import annotations

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

from ilp.cli.arguments import add_inputs
from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.formats.sources import Sources
    from ilp.task.background import Background
    from ilp.task.expectations import Expectations
    from ilp.task.large import Drawing
    from ilp.task.task import Task


def add_rules(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rules", type=Path, metavar="RULES", help="a Prolog file, learned or hand-written")
    add_inputs(parser)


def add_function(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--function",
        action=argparse.BooleanOptionalAction,
        help="score the first answer, with the output unbound (default for decision lists and modeh(1,...))",
    )


def add_confidence(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--min-confidence",
        type=float,
        metavar="P",
        help="for a graph's rules: drop less sure predictions (default: 0.5, or 0 with --goal)",
    )


def one_target(args: argparse.Namespace) -> str | None:
    if len(args.targets) > 1:
        raise InputError(f"`ilp {args.command}` takes one --target at a time")
    return args.targets[0] if args.targets else None


def as_json(value: dict[str, Any]) -> str:
    import json

    return json.dumps(value, indent=2, allow_nan=False) + "\n"


def sources_of(args: argparse.Namespace) -> Sources:
    from ilp.formats.detect import detect_held_out
    from ilp.program.reading import declared_kind

    if (
        args.rules.suffix.lower() in (".csv", ".tsv", ".arff", ".xlsx", ".d", ".b", ".db", ".duckdb")
        or args.rules.is_dir()
    ):
        raise InputError("the rules come first, and then the input", args.rules)
    sources = detect_held_out(args.inputs, args.targets)
    if sources.format == "triples" and len(sources.files) == 1 and declared_kind(args.rules).is_of_rows:
        return replace(sources, format="tables")
    return sources


@contextmanager
def loaded(
    args: argparse.Namespace, *, need_examples: bool, may_leave_rows: bool = False
) -> Iterator[Task | Background]:
    """The task for the rules' target, or just the background if it has no examples and none are needed.

    If it `may_leave_rows` in a large database, the task has none of its examples at hand.
    """
    from ilp.task.task import Task

    sources = sources_of(args)
    if sources.format in ("tables", "database"):
        from ilp.formats.tables.large.previews import in_part

        source = _tables(args, in_part(sources) if may_leave_rows else sources, need_examples)
    elif not sources.files and not sources.examples:
        source = _prolog(args, sources, need_examples)
    else:
        source = _other(args, sources, need_examples)
    with source.background if isinstance(source, Task) else source:
        yield source


def _prolog(args: argparse.Namespace, sources: Sources, need_examples: bool) -> Task | Background:
    from ilp.formats.prolog import prolog_task
    from ilp.formats.separate import background_of
    from ilp.program.reading import read_program

    background = background_of(sources.programs)
    background.predicates()  # A fault in the input is not to be blamed on the rules.
    if target := one_target(args):
        return prolog_task(background, target)
    defined = read_program(args.rules, background).target
    has_examples = background.engine.call("ilp_facts", "example_predicates", "pos")
    try:
        return prolog_task(background, defined)
    except InputError:
        if has_examples or need_examples or defined in background.predicates():
            return prolog_task(background)
        return background


def _tables(args: argparse.Namespace, sources: Sources, need_examples: bool) -> Task | Background:
    from ilp.evaluation.opening import open_tables
    from ilp.formats import read
    from ilp.formats.tables.sheets import read_table
    from ilp.program.columns import columns_read, expectations, heading, label_heading
    from ilp.program.reading import read_for_tables
    from ilp.task.database import Database
    from ilp.task.table import with_safe_names
    from ilp.task.table_task import column_task, table_task
    from ilp.task.task import Task

    rules = read_for_tables(args.rules)
    target, expected = one_target(args) or label_heading(rules), expectations(rules)
    if sources.format == "tables" and rules.table is None:
        columns = [heading(predicate.name) for predicate in columns_read(rules)]
        own = target.removeprefix(f"{sources.files[0].stem}.")
        table = read_table(sources.files[0], own, columns, expected.types, only_named=need_examples)
        if table.label:
            return table_task(table, called=expected.calls)
        database = Database.of(with_safe_names(table))
    elif opened := open_tables(rules, sources, one_target(args)):
        if (label := (database := opened).root_table.label) and database.root_table.stored:
            redraw = partial(_redrawn, args, expected, target)
            return Task(
                label.predicate, database.background(expected.calls), [], database=database, redraw=redraw
            )
        if label:
            return column_task(database, called=expected.calls)
    else:
        return read(
            replace(sources, expected=expected, is_in_part=False), [one_target(args) or rules.target.name]
        )[0]
    if need_examples:
        place = sources.first if len(sources.files) < 2 else database.root
        raise InputError(f"has no column {target} to check the rules against; try `ilp predict`", place)
    return database.background(expected.calls)


def _redrawn(args: argparse.Namespace, expected: Expectations, target: str, drawing: Drawing | None) -> Task:
    from ilp.formats import read

    if drawing:
        return read(replace(sources_of(args), expected=expected, drawing=drawing), [target])[0]
    return cast("Task", _tables(args, sources_of(args), need_examples=True))


def _other(args: argparse.Namespace, sources: Sources, need_examples: bool) -> Task | Background:
    from ilp.formats import read
    from ilp.formats.triples import read_graph
    from ilp.program.reading import read_program
    from ilp.task.background import Background

    if target := one_target(args):
        return read(sources, [target])[0]
    with Background() as bare:
        rules = read_program(args.rules, bare)
    try:
        return read(sources, [rules.target.name])[0]
    except InputError:
        if sources.format != "triples":
            return read(sources, [])[0]
        if need_examples:
            raise
        return read_graph(sources.files).background(sources.programs)
