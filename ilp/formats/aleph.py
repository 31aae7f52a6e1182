"""Aleph's three files: background and modes in `.b`, positives in `.f`, negatives in `.n`."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ilp.errors import InputError
from ilp.formats.declarations import declarations, with_other_classes
from ilp.formats.prolog import prolog_task
from ilp.formats.relations import choose_predicate
from ilp.formats.sources import Sources, suffix
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate
from ilp.phrases import listing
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
    background = Background(files=[*programs, *sources.programs])
    if not positives:  # they are pos/1 facts, or the target's own
        wanted: Sequence[str | None] = targets or [None]
        return [prolog_task(background, target) for target in wanted]
    pos, neg = _examples(background, positives), _examples(background, negatives)
    if not pos:
        raise InputError("holds no examples", positives[0])
    if strays := neg.keys() - pos.keys():
        raise InputError(
            f"has examples of {listing(sorted(strays))}, but the positives have none", negatives[0]
        )
    tasks = []
    for target in [choose_predicate(name, pos, positives[0]) for name in targets] or pos:
        bias, notices = declarations(background, target)
        task = Task(target, background, pos[target], neg.get(target), bias=bias, notices=notices)
        tasks.append(with_other_classes(task))
    return tasks


def _files(given: Sequence[Path], ending: str) -> list[Path]:
    """Those named, or else siblings of the others. Negatives go with their positives: folds share a .b."""
    if named := [file for file in given if suffix(file) == ending]:
        return named
    folds = [file for file in given if suffix(file) == ".f"] if ending == ".n" else []
    siblings = dict.fromkeys(file.with_suffix(ending) for file in folds or given)
    return [file for file in siblings if file.is_file()]


def _examples(background: Background, files: Sequence[Path]) -> dict[Predicate, Rows]:
    examples: dict[Predicate, Rows] = {}
    for file in files:
        for predicate, rows in background.engine.read_facts(file).items():
            earlier = [examples[predicate].ids] if predicate in examples else []
            examples[predicate] = Rows(np.concatenate([*earlier, rows.ids]), rows.symbols)
    return examples
