"""Where a command's result goes. A file is replaced whole or not at all, and is never an input."""

from __future__ import annotations

import argparse
import os
import shutil
import sys
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.errors import InputError

if TYPE_CHECKING:
    from ilp.task.task import Task

STANDARD_OUTPUT = (Path("-"), Path("/dev/stdout"))  # replacing the second would wipe a file opened by `>>`


def input_files(inputs: Sequence[str], targets: Sequence[str], tasks: Iterable[Task]) -> list[Path]:
    """All that was read for the tasks: in folders, beside a stem, or included by Prolog files."""
    from ilp.formats.detect import detect

    sources = detect(inputs, targets)
    companions = [
        file.with_suffix(ending)
        for file in sources.files
        for endings in ((".b", ".f", ".n"), (".names", ".data", ".test"))
        if file.suffix in endings
        for ending in endings
    ]
    loaded = [file for task in tasks for file in task.background.loaded_files()]
    return [*sources.paths, *companions, *loaded]


def check_output(path: Path | None, inputs: Iterable[str | Path]) -> None:
    """Refuse, before any work is done, a path that cannot be written or that is one of the inputs."""
    if path is None or path in STANDARD_OUTPUT:
        return
    if path.is_dir():
        raise InputError("is a folder: name a file to write", path)
    if not path.parent.is_dir():
        raise InputError(f"cannot be written: there is no folder {path.parent}", path)
    if not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError("cannot be written: permission denied", path)
    if path.is_file() and any(os.path.exists(name) and path.samefile(name) for name in inputs):
        raise InputError("is an input and would be overwritten: name another file", path)


def write_output(path: Path | None, text: str | Iterable[str]) -> None:
    """To `path` atomically, or to standard output. Pieces of text are written as they come."""
    pieces = [text] if isinstance(text, str) else text
    if path is None or path in STANDARD_OUTPUT:
        sys.stdout.writelines(pieces)
        sys.stdout.flush()
        return
    try:
        if path.exists() and not path.is_file():  # a device or a pipe, which must not be replaced
            with path.open("w", encoding="utf-8") as file:
                file.writelines(pieces)
        else:
            _replace(path.resolve(), pieces)
    except OSError as error:
        raise InputError(f"cannot be written: {error.strerror}", path) from error


def _replace(path: Path, pieces: Iterable[str]) -> None:
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".ilp-") as folder:
        draft = Path(folder, path.name)
        with draft.open("w", encoding="utf-8", newline="") as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)


def outputs_of(args: argparse.Namespace) -> list[Path]:
    """The files that `ilp learn` is asked to write."""
    return [path for path in (args.output, args.report, args.tree) if path]
