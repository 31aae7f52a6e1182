"""Splits a task into training and test parts that share no example.

Under a closed world the unlisted tuples are examples too. They are dealt into the folds like any
other, and training is given its share as explicit negatives, so that it meets no held-out tuple
under either label. Recursive calls are looked up in the training positives alone.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.counting import MOST_ENUMERATED
from ilp.logic.printer import format_term
from ilp.logic.rows import Ids, Mask, Rows, distinct_rows, row_keys
from ilp.logic.terms import Struct
from ilp.relations.sampling import Numbers, deal
from ilp.task.closed_world import ClosedWorld, closed_world
from ilp.task.kind import Kind
from ilp.task.task import Task

NO_FOLD = -1
_SAMPLED = 20_000


class WorldFolds:
    """Folds of a world too large to list. A tuple's is the sum of its values' shares, modulo `count`."""

    def __init__(self, world: ClosedWorld, positives: Ids, count: int, rng: np.random.Generator) -> None:
        self.world, self._count = world, count
        self._shares = [rng.permutation(len(domain)) % count for domain in world.domains]
        sizes = [1] + [0] * (count - 1)
        for shares in self._shares:
            held = np.bincount(shares, minlength=count).tolist()
            sizes = [
                sum(sizes[fold - share] * held[share] for share in range(count)) for fold in range(count)
            ]
        listed = np.bincount(self.of(positives), minlength=count).tolist()
        self.negatives = [size - known for size, known in zip(sizes, listed, strict=True)]
        """How many each fold has."""

    def of(self, rows: Ids) -> Numbers:
        places = zip(self._shares, self.world.domains, rows.T, strict=True)
        folds: Numbers = np.sum(
            [shares[domain.searchsorted(cells)] for shares, domain, cells in places], axis=0
        )
        return folds % self._count

    def outside(self, fold: int, rows: Ids) -> Ids:
        """Those rows that are negatives of the other folds."""
        rows = rows[self.world.is_negative(rows)]
        return np.compress(self.of(rows) != fold, rows, axis=0)


@dataclass(frozen=True)
class Folds:
    task: Task
    count: int
    of_pos: Numbers
    negatives: Ids | None
    of_neg: Numbers
    large_world: WorldFolds | None = None
    in_order: bool = False
    """A fold is learned from the earlier ones only."""

    def training(self, fold: int, rng: np.random.Generator) -> Task:
        task = self.task.replace(pos=self.task.pos.take(self._trains(self.of_pos, fold)), test=None)
        if self.large_world:
            # Near misses of the training positives only, or their choice would tell of the others.
            near = closed_world(task).near_misses(2 * _SAMPLED, rng)
            sample = distinct_rows(near, self.large_world.world.sample(_SAMPLED, rng))
            return task.replace(neg=Rows(self.large_world.outside(fold, sample), task.background.symbols))
        return task.replace(neg=self._negatives(self._trains(self.of_neg, fold)))

    def _trains(self, folds: Numbers, fold: int) -> Mask:
        return folds < fold if self.in_order else folds != fold

    def held_out(self, fold: int) -> Task:
        positives = self.task.pos.take(self.of_pos == fold)
        return self.task.replace(pos=positives, neg=self._negatives(self.of_neg == fold), test=None)

    def _negatives(self, which: Mask) -> Rows | None:
        return None if self.negatives is None else Rows(self.negatives[which], self.task.background.symbols)


def split(
    task: Task,
    folds: int | Sequence[Iterable[object]],
    seed: int,
    outputs: Sequence[int] = (),
    *,
    close: bool = True,
) -> Folds:
    """`folds` is a count, or the examples of each. Those that differ only at `outputs` stay together.

    Without `close`, a task that lists no negatives is left with none.
    """
    rng, count = np.random.default_rng(seed), folds if isinstance(folds, int) else len(folds)
    if count < 2:
        raise InputError(f"cross-validation needs at least 2 folds, not {count}")
    negatives, world = None if task.neg is None else task.neg.ids, None
    if negatives is None and close:
        world = closed_world(task)
        if outputs or world.size - len(task.pos) <= MOST_ENUMERATED:
            negatives, world = world.sample(MOST_ENUMERATED, rng), None
    rows = task.pos.ids if negatives is None else np.vstack([task.pos.ids, negatives])
    inputs = [place for place in range(task.target.arity) if place not in outputs]
    _, first, group = np.unique(row_keys(rows[:, inputs]), return_index=True, return_inverse=True)
    positive = first < len(task.pos)
    if isinstance(folds, int) and count > positive.sum():
        raise InputError(
            f"{count} folds need at least as many positive examples, and there are {positive.sum()}"
        )
    of_group = deal(rows[first, 1] if task.kind is Kind.CLASSES else np.where(positive, 0, 1), count, rng)
    if not isinstance(folds, int):
        given = _given(task, folds, rows[first], inputs)
        of_group = np.where(positive | (task.neg is not None), given, of_group)
    of_pos, of_neg = np.split(of_group[group], [len(task.pos)])
    if any((of_pos == fold).all() for fold in range(count)):
        raise InputError("one fold holds every positive example, which leaves none to learn from")
    large = WorldFolds(world, task.pos.ids, count, rng) if world else None
    return Folds(task, count, of_pos, negatives, of_neg, large)


def _given(task: Task, folds: Sequence[Iterable[object]], examples: Ids, inputs: list[int]) -> Numbers:
    """The fold that names each example. One that none names is always trained on."""
    of_example = np.full(len(examples), NO_FOLD)
    for number, fold in enumerate(folds):
        named = Rows.of(fold, task.target.arity, task.background.symbols)
        keys = row_keys(np.vstack([examples[:, inputs], named.ids[:, inputs]]))
        known, wanted = np.split(keys, [len(examples)])
        inside = np.isin(known, wanted)
        if not len(named):
            raise InputError(f"fold {number + 1} has no examples of {task.target}")
        for wrong, fault in (
            (~np.isin(wanted, known), "is not an example of the task"),
            (np.isin(wanted, known[of_example != NO_FOLD]), "is in an earlier fold too"),
        ):
            if wrong.any():
                goal = format_term(Struct(task.target.name, named[int(wrong.argmax())]))
                raise InputError(f"{goal}, in fold {number + 1}, {fault}")
        of_example[inside] = number
    return of_example
