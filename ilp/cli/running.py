"""The command that ends the summary. Pasted into a shell, it always works."""

from __future__ import annotations

import argparse
import itertools
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.cli.output import STANDARD_OUTPUT
from ilp.errors import without_password

if TYPE_CHECKING:
    from ilp.task.task import Task

_PROLOG_SUFFIXES = (".pl", ".prolog")


def how_to_run(args: argparse.Namespace, tasks: Sequence[Task]) -> Iterator[str]:
    """Two lines: what to do next, and the command for it."""
    is_saved = args.output and args.output not in STANDARD_OUTPUT and args.output.is_file()
    path = args.output if is_saved else _unused_name(tasks[0].target.name)

    def learning(*more: str) -> str:
        again = [*_program(), args.command, *more, *_with_output(args.arguments, None if is_saved else path)]
        return shlex.join(map(without_password, again))

    if tasks[0].table is not None and len(tasks) == 1 and not args.standalone:
        predicting = shlex.join([*_program(), "predict", str(path), *map(without_password, args.inputs)])
        others = "`ilp sql` prints them as a query; --standalone makes them run in swipl"
        yield f"{'Apply the rules' if is_saved else 'Save the rules and apply them'} ({others}):"
        yield f"  {predicting}" if is_saved else f"  {learning()} && {predicting}"
        return
    background = tasks[0].background
    if not args.standalone and not all(background.consultable(task.target) for task in tasks):
        yield "This input may not load cleanly beside the rules. --standalone saves them together:"
        yield f"  {learning('--standalone')} && {_swipl([path])}"
        return
    running = _swipl([path] if args.standalone else [*map(Path, background.files), path])
    yield "Run the rules with:" if is_saved else "Save the rules and run them with:"
    yield f"  {running}" if is_saved else f"  {learning()} && {running}"


def _swipl(files: Sequence[Path]) -> str:
    """swipl takes an argument for a file to load only if it looks like one."""
    names = [os.path.join(".", file) if str(file).startswith("-") else str(file) for file in files]
    needs_encoding = any(map(_depends_on_locale, files))
    if not needs_encoding and all(name.endswith(_PROLOG_SUFFIXES) for name in names):
        return shlex.join(["swipl", *names])
    from ilp.logic.printer import format_term

    setting = "set_prolog_flag(encoding,utf8)," if needs_encoding else ""
    return shlex.join(["swipl", "-g", f"{setting}consult({format_term(tuple(names))})"])


def _depends_on_locale(file: Path) -> bool:
    """Whether `swipl` would read it otherwise than we do, in a locale that is not UTF-8."""
    text = file.read_bytes() if file.is_file() else b""
    return not text.isascii() and not re.match(rb"(?:\xef\xbb\xbf|\s*:-\s*encoding\()", text)


def _program() -> list[str]:
    """How to start this very installation."""
    started = Path(sys.argv[0])
    if started.name != "ilp":
        return [sys.executable, "-m", "ilp"]
    found = shutil.which("ilp", path=os.environ.get("ILP_USER_PATH"))
    return ["ilp" if found and started.samefile(found) else str(started)]


def _with_output(arguments: Sequence[str], output: Path | None) -> list[str]:
    """The last `-o` wins, but nothing after `--` is an option."""
    end = arguments.index("--") if "--" in arguments else len(arguments)
    return [*arguments[:end], *(("-o", str(output)) if output else ()), *arguments[end:]]


def _unused_name(target: str) -> Path:
    stem = re.sub(r"\W+", "_", target)[:60]
    names = (Path(f"{stem}_rules{number if number > 1 else ''}.pl") for number in itertools.count(1))
    return next(name for name in names if not name.exists())
