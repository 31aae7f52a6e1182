"""Tasks in Prolog, whose positives and negatives may be bare facts in files of their own."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from ilp.errors import InputError
from ilp.formats.declarations import declarations, with_other_classes
from ilp.formats.example_files import sign_of
from ilp.formats.prolog import load_prolog, prolog_task, wrapped_examples
from ilp.formats.relations import choose_predicate
from ilp.formats.sources import Sources, suffix
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate, Row
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.task import Task
from ilp.task.tuples import FactTables


def read(sources: Sources, targets: Sequence[str]) -> list[Task]:
    if not sources.examples and all(suffix(file) != ".txt" for file in sources.programs):
        wanted: Sequence[str | None] = targets or [None]
        return [load_prolog(sources.programs, target) for target in wanted]
    background = background_of(sources.programs)
    positives, negatives = ([f for f in sources.examples if sign_of(f) == sign] for sign in ("pos", "neg"))
    return tasks_from(background, positives, negatives, targets)


def background_of(files: Sequence[Path]) -> Background:
    facts: dict[Predicate, list[Row]] = defaultdict(list)
    for file in (file for file in files if suffix(file) == ".txt"):
        for predicate, rows in _text_facts(file).items():
            facts[predicate] += rows
    return Background(facts, files=[file for file in files if suffix(file) != ".txt"])


def tasks_from(
    background: Background, positives: Sequence[Path], negatives: Sequence[Path], targets: Sequence[str]
) -> list[Task]:
    pos, neg = _examples(background, positives), _examples(background, negatives)
    if not positives:  # They are `pos/1` facts, or the target's own.
        wanted: Sequence[str | None] = targets or [None]
        return [_with_examples(prolog_task(background, target), neg) for target in wanted]
    if not pos:
        raise InputError("holds no examples", positives[0])
    if strays := neg.keys() - pos.keys():
        raise InputError(
            f"has examples of {listing(sorted(strays))}, but the positives have none", negatives[0]
        )
    tasks = []
    for target in [choose_predicate(name, pos, positives[0]) for name in targets] or pos:
        bias, notices = declarations(background, target)
        both = (
            _joined(own.get(target), wrapped_examples(background, sign, target))
            for sign, own in (("pos", pos), ("neg", neg))
        )
        tasks.append(with_other_classes(Task(target, background, *both, bias=bias, notices=notices)))
    return tasks


def _with_examples(task: Task, neg: Mapping[Predicate, Rows]) -> Task:
    return task.replace(neg=_joined(task.neg, neg[task.target])) if task.target in neg else task


def _examples(background: Background, files: Sequence[Path]) -> dict[Predicate, Rows]:
    examples: dict[Predicate, Rows] = {}
    for file in files:
        if suffix(file) == ".txt":
            tables = FactTables(_text_facts(file).items(), background.symbols)
            found = {predicate: Rows(ids, background.symbols) for predicate, ids in tables.items()}
        else:
            found = background.engine.read_facts(file)
        for predicate, rows in found.items():
            examples[predicate] = _joined(examples.get(predicate), rows) or rows
    return examples


def _text_facts(file: Path) -> dict[Predicate, list[Row]]:
    from ilp.formats.boostsrl import read_facts

    return read_facts(file)


def _joined(one: Rows | None, other: Rows | None) -> Rows | None:
    if one is None or other is None:
        return other if one is None else one
    return Rows(np.concatenate([one.ids, other.ids]), one.symbols)
