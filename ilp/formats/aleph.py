"""Aleph's three files: background and modes in `.b`, positives in `.f`, negatives in `.n`."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.detect import Sources, suffix
from ilp.formats.prolog import declared_bias
from ilp.formats.relations import choose_predicate
from ilp.logic.printer import format_clause
from ilp.logic.terms import Predicate, Row
from ilp.task.background import Background
from ilp.task.task import Task


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    programs, positives, negatives = (_files(sources.files, ending) for ending in (".b", ".f", ".n"))
    if not programs and not sources.programs:
        raise InputError("the background is missing: expected a .b file of the same name", sources.files[0])
    background = Background(files=[*programs, *sources.programs])
    pos, neg = _examples(background, positives), _examples(background, negatives)
    if not pos:
        raise InputError("no positive examples: expected them in a .f file", (positives or sources.files)[0])
    return [
        Task(target, background, pos[target], neg.get(target), bias=declared_bias(background, target))
        for target in [choose_predicate(wanted, pos, positives[0]) for wanted in targets] or pos
    ]


def _files(given: Sequence[Path], ending: str) -> list[Path]:
    """Those named, or else siblings of the others. Negatives go with their positives: folds share a .b."""
    if named := [file for file in given if suffix(file) == ending]:
        return named
    folds = [file for file in given if suffix(file) == ".f"] if ending == ".n" else []
    siblings = dict.fromkeys(file.with_suffix(ending) for file in folds or given)
    return [file for file in siblings if file.is_file()]


def _examples(background: Background, files: Sequence[Path]) -> dict[Predicate, list[Row]]:
    examples = defaultdict(list)
    for file in files:
        for clause in background.engine.read_clauses(file):
            if clause.body or clause.variables:
                raise InputError(
                    f"an example must be a fact without variables: {format_clause(clause)}", file
                )
            examples[clause.head.predicate].append(clause.head.args)
    return dict(examples)
