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
from ilp.formats.detect import detect
from ilp.formats.sources import Sources

if TYPE_CHECKING:
    from ilp.task.task import Task


def load(*inputs: object, target: str | None = None, time_limit: float = math.inf) -> Task:
    """The task in some files, a folder, a data frame or an array. Of several tasks, the first."""
    first, *others = load_all(*inputs, targets=[] if target is None else [target], time_limit=time_limit)
    if not others:
        return first
    names = ", ".join(str(task.target) for task in others)
    return first.replace(notices=(*first.notices, f"taking {first.target}; the input also asks for {names}"))


def load_all(*inputs: object, targets: Sequence[str] = (), time_limit: float = math.inf) -> list[Task]:
    """A task for each of `targets` or, with none, for each target that the input itself names."""
    if not inputs:
        raise InputError("no input was given")
    targets = list(dict.fromkeys(map(str, targets)))
    paths = [Path(given).expanduser() for given in inputs if isinstance(given, str | os.PathLike)]
    if len(paths) < len(inputs):
        if len(inputs) > 1:
            raise InputError("give files, or one data frame, or one dict of data frames by name")
        return _frame_tasks(inputs[0], targets)
    return read(replace(detect(paths, targets), seconds=time_limit), targets)


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    reader = "tables.tasks" if sources.format in ("tables", "database") else sources.format
    tasks: list[Task] = import_module(f"ilp.formats.{reader}").read(sources, targets)
    return tasks


def _frame_tasks(frame: object, targets: Sequence[str]) -> list[Task]:
    """Of one table, or of a dict of frames in which each is a relation."""
    from ilp.formats.tables.columns import Sheet
    from ilp.formats.tables.frames import frame_columns

    if isinstance(frame, Mapping) and all(hasattr(part, "columns") for part in frame.values()):
        from ilp.formats.tables.tasks import database_tasks

        return database_tasks(
            [Sheet(str(name), frame_columns(part)) for name, part in frame.items()], targets
        )
    from ilp.formats.tables.tasks import sheet_tasks

    return sheet_tasks(Sheet("table", frame_columns(frame)), targets)
