"""One module a format. Each has `read(sources, targets) -> list[Task]` and is imported only when used."""

from __future__ import annotations

import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.errors import InputError
from ilp.formats.detect import detect, detect_held_out
from ilp.formats.sources import Sources, suffix
from ilp.task.large import Drawing

if TYPE_CHECKING:
    from ilp.task.task import Task


def load(*inputs: object, target: str | None = None, time_limit: float = math.inf) -> Task:
    """The task in some files, a folder, a data frame or an array. Of several tasks, the first."""
    return load_one(inputs, target, Drawing(), time_limit)


def load_one(
    inputs: Sequence[object], target: str | None, drawing: Drawing | None, time_limit: float
) -> Task:
    """As `load`, with the `drawing` of `load_drawn`."""
    first, *others = load_drawn(inputs, [] if target is None else [target], drawing, time_limit)
    if not others:
        return first
    names = ", ".join(str(task.target) for task in others)
    return first.replace(notices=(*first.notices, f"taking {first.target}; the input also asks for {names}"))


def load_all(*inputs: object, targets: Sequence[str] = (), time_limit: float = math.inf) -> list[Task]:
    """A task for each of `targets` or, with none, for each target that the input itself names."""
    return load_drawn(inputs, targets, Drawing(), time_limit)


def load_drawn(
    inputs: Sequence[object], targets: Sequence[str], drawing: Drawing | None, time_limit: float = math.inf
) -> list[Task]:
    """As `load_all`, with that sample of a large database, or with no `drawing` all of it."""
    targets = list(dict.fromkeys(map(str, targets)))
    return read(replace(sources_of(inputs, targets), seconds=time_limit, drawing=drawing), targets)


def sources_of(
    inputs: Sequence[object], targets: Sequence[str] = (), *, is_held_out: bool = False
) -> Sources:
    """Of paths and URLs, or of data in memory."""
    if not inputs:
        raise InputError("no input was given")
    paths = [given for given in inputs if isinstance(given, str | os.PathLike)]
    in_memory = [given for given in inputs if not isinstance(given, str | os.PathLike)]
    if not in_memory:
        return (detect_held_out if is_held_out else detect)(paths, targets)
    [data, *others], schemas = in_memory, tuple(map(Path, paths))
    if others or any(suffix(path) != ".sql" for path in schemas):
        raise InputError("give files, one data frame, one dict of data frames by name, or a SparkSession")
    if any(each.__name__ == "SparkSession" for each in type(data).__mro__):
        return Sources("database", (), (), spark=data, schemas=schemas)
    if isinstance(data, Mapping) and all(hasattr(part, "columns") for part in data.values()):
        return Sources(
            "database", (), (), frames={str(name): each for name, each in data.items()}, schemas=schemas
        )
    return Sources("tables", (), (), frames={"table": data})


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    reader = "tables.tasks" if sources.format in ("tables", "database") else sources.format
    tasks: list[Task] = import_module(f"ilp.formats.{reader}").read(sources, targets)
    return tasks


def schema(*inputs: object) -> str:
    """The keys of some tables, declared and inferred, as SQL.

    Saved as a `.sql` file, it is one more input.
    """
    from ilp.formats.tables.inventory import sheets_in
    from ilp.formats.tables.large.previews import in_part
    from ilp.formats.tables.schema_text import schema_lines
    from ilp.formats.tables.several import Tables

    sources = sources_of(inputs)
    if sources.format not in ("tables", "database"):
        raise InputError("only tables have keys; `ilp bias` prints the types of other input")
    tables = Tables.of(sheets_in(in_part(sources)), sources)
    found, guesses = tables.schema()
    faults = [f"-- Left out: {' '.join(str(sheet.fault).split())}" for sheet in tables.unread if sheet.fault]
    lines = (f"{line}  -- inferred" if line in guesses else line for line in schema_lines(found))
    return "".join(
        f"{line}\n"
        for line in ("-- Joins follow these keys and no others, if this file is an input.", *faults, *lines)
    )
