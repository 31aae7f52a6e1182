"""Aleph's three files: background and modes in `.b`, positives in `.f`, negatives in `.n`."""

from collections.abc import Sequence
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.separate import tasks_from
from ilp.formats.sources import Sources, suffix
from ilp.task.background import Background
from ilp.task.task import Task


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    programs, positives, negatives = (_files(sources.files, ending) for ending in (".b", ".f", ".n"))
    if not programs and not sources.programs:
        raise InputError("the background is missing: expected a .b file of the same name", sources.files[0])
    if not positives and not sources.programs and not targets:
        raise InputError(
            "the positive examples are missing: expected a .f file of the same name", programs[0]
        )
    return tasks_from(Background(files=[*programs, *sources.programs]), positives, negatives, targets)


def _files(given: Sequence[Path], ending: str) -> list[Path]:
    """Those named, or else siblings of the others. Negatives go with their positives: folds share a .b."""
    if named := [file for file in given if suffix(file) == ending]:
        return named
    folds = [file for file in given if suffix(file) == ".f"] if ending == ".n" else []
    siblings = dict.fromkeys(file.with_suffix(ending) for file in folds or given)
    return [file for file in siblings if file.is_file()]
