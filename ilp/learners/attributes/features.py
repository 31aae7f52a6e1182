"""A relational task as a table: each clause that FOIL's search finds is a Boolean column."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from ilp.errors import InputError
from ilp.learners.attributes.clause_table import covered
from ilp.learners.attributes.wording import TupleWording, Wording
from ilp.logic.builtins import TESTS, UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.rows import Mask
from ilp.models.portfolio import find_clauses
from ilp.program.ordering import order
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.closed_world import closed_world
from ilp.task.kind import Kind
from ilp.task.table import FALSE, TRUE, Column, Table
from ilp.task.task import Task
from ilp.work.events import Progress, Run, share_of_time

NEGATIVES = 20_000
"""Drawn from a closed world: this many at random, and as many near misses."""


def learn_over_features(
    task: Task, options: Options, run: Run, classifier: Callable[[Table, Wording], Program]
) -> Program:
    with share_of_time(run, 0.8):
        clauses = [_tests_last(clause, task) for clause in find_clauses(task, options, run)]
    if not clauses:
        return Program.of(task.target, notes=("The search found no clause to serve as a feature.",))
    run.emit(Progress(f"testing the examples on {len(clauses)} features"))
    pos = covered(task, options, clauses, task.pos.ids)
    neg, from_sample = _negatives(task, options, clauses, pos)
    if not neg.shape[1]:
        raise InputError(f"there are no negative examples of {task.target}, so there is only one class")
    cells = np.concatenate([pos, neg], axis=1)
    telling = _telling(cells[: _enough(pos, neg)])
    wording = TupleWording(task.target, {predicate.name for predicate in task.background.predicates()}, {})
    names = [wording.helper(f"feature_{number}") for number in range(1, len(telling) + 1)]
    pairs = list(zip(names, telling, strict=True))
    # A false feature is a missing cell, just as it is an absent fact.
    columns = tuple(Column(name, cells[index].astype(np.int32) - 1, (TRUE,), False) for name, index in pairs)
    classes = np.repeat(np.array([1, 0], np.int32), [pos.shape[1], neg.shape[1]])
    table = Table(
        tuple(range(len(classes))), columns, Column(task.target.name, classes, (FALSE, TRUE), False)
    )
    hypothesis = classifier(table, replace(wording, features={name: clauses[index] for name, index in pairs}))
    return replace(hypothesis, kind=Kind.RELATION, from_sample=from_sample)


def _tests_last(clause: Clause, task: Task) -> Clause:
    """Over tables of facts, the order in which a feature also answers with its arguments unbound."""
    tables = set(filter(task.background.is_table, clause.calls))
    return order(clause, (), tables).clause if clause.calls <= tables | TESTS | {UNIFY} else clause


def _enough(pos: Mask, neg: Mask) -> int:
    """How many features to keep. Once the best few fit exactly, more could only fit by chance."""
    exact = np.logical_or.accumulate(pos).all(axis=1) & ~np.logical_or.accumulate(neg).any(axis=1)
    return int(exact.argmax()) + 1 if exact.any() else len(pos)


def _telling(cells: Mask) -> list[int]:
    """The features that vary, less those that repeat a better one."""
    first: dict[bytes, int] = {}
    for index, row in enumerate(cells):
        if row.any() and not row.all():
            first.setdefault(np.packbits(row).tobytes(), index)
    return list(first.values())


def _negatives(task: Task, options: Options, clauses: Sequence[Clause], pos: Mask) -> tuple[Mask, bool]:
    """Features by negatives, and whether the positives were read as a sample."""
    if task.neg is not None:
        return covered(task, options, clauses, task.neg.ids), False
    world = closed_world(task)
    rng = np.random.default_rng(options.seed)
    count = max(NEGATIVES, len(task.pos))
    drawn = covered(task, options, clauses, world.sample(count, rng))
    each_stands_for = (world.size - len(task.pos)) / max(drawn.shape[1], 1)
    near = covered(task, options, clauses, world.near_misses(count if each_stands_for > 1 else 0, rng))
    mostly_right = np.maximum(drawn.sum(axis=1) * each_stands_for, near.sum(axis=1)) < pos.sum(axis=1)
    if task.is_closed or pos[mostly_right].any(axis=0).mean() >= 0.5:
        return np.concatenate([drawn, near], axis=1), False
    # The positives are a sample of many more. So few random tuples cannot outvote them.
    return drawn[:, rng.permutation(drawn.shape[1])[: len(task.pos)]], True
