"""Each predicate's answers, indexed by the arguments that a call binds."""

from collections.abc import Callable, Mapping
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ilp.engine.client import OK, Answers
from ilp.logic.builtins import PURE
from ilp.logic.rows import Ids, Mask, distinct_ids, stable_order
from ilp.logic.terms import Predicate
from ilp.relations.kernel import KeyIndex, join
from ilp.task.predicates import PredicateInfo
from ilp.task.task import Task

LARGEST_EXACT = 2**53
"""Beyond it, a float cannot hold every whole number."""
NULL = -1
"""In a column: no value. As a group: a key with no answers."""


class Relation:
    """Answers grouped by key. The arrays by group end in an extra entry, which group NULL picks."""

    def __init__(self, index: KeyIndex, counts: Ids, outputs: Ids) -> None:
        self.index = index
        self.doubtful: Mask = np.zeros(len(counts) + 1, np.bool_)
        """The call threw, hit a limit or left a variable: it is neither true nor false."""
        self._pairs = KeyIndex(1 + outputs.shape[1])
        self._store(counts, outputs)

    @classmethod
    def of_table(cls, table: Ids, bound: tuple[int, ...]) -> "Relation":
        index = KeyIndex(len(bound))
        groups = index.add(table[:, bound])
        outputs = np.delete(table, bound, axis=1)
        if len(index) < len(table):
            outputs = outputs.take(stable_order(groups), axis=0)
        return cls(index, np.bincount(groups).astype(np.int32), outputs)

    def groups(self, keys: Ids) -> Ids:
        return self.index.find(keys)

    def only_answers(self, groups: Ids) -> Ids:
        """The outputs of a function, NULL where it has none."""
        return self._outputs.take(
            np.where(self.counts.take(groups) > 0, self._starts.take(groups), NULL), axis=0
        )

    def random_answers(self, groups: Ids, rng: np.random.Generator) -> Ids:
        """The outputs of one answer from each group. None may be empty."""
        return self._outputs[self._starts[groups] + rng.integers(self.counts[groups])]

    def join(self, groups: Ids) -> tuple[NDArray[np.intp], Ids]:
        """A row for each answer: which of `groups` it belongs to, and its outputs."""
        return join(self.counts, self._starts, self._outputs, groups)

    def contains(self, groups: Ids, outputs: Ids) -> Mask:
        """Whether each row of `outputs` is among its group's answers."""
        if not outputs.shape[1]:
            return self.counts[groups] > 0
        if (known := len(self._pairs)) < len(self._outputs) - 1:
            owners = np.repeat(np.arange(len(self.counts), dtype=np.int32), self.counts)
            self._pairs.add(np.column_stack([owners[known:], self._outputs[known:-1]]))
        return np.not_equal(self._pairs.find(np.column_stack([groups, outputs])), NULL)

    def _store(self, counts: Ids, outputs: Ids) -> None:
        self.counts: Ids = np.append(counts, 0).astype(np.int32)
        self.functional = bool(self.counts.max() <= 1)
        self.fan_out = max(1.0, len(outputs) / max(1, int(np.count_nonzero(counts))))
        self._starts = np.cumsum(self.counts, dtype=np.int64) - self.counts
        self._outputs: Ids = np.full((len(outputs) + 1, outputs.shape[1]), NULL, np.int32)
        self._outputs[:-1] = outputs


class RuleRelation(Relation):
    """A predicate with rules. Prolog is asked once for each new key, and the answers are kept."""

    def __init__(self, ask: Callable[[Ids], Answers], inputs: int, outputs: int) -> None:
        super().__init__(KeyIndex(inputs), np.empty(0, np.int32), np.empty((0, outputs), np.int32))
        self._ask = ask

    def groups(self, keys: Ids) -> Ids:
        groups = self.index.find(keys)
        new = np.flatnonzero(groups == NULL)
        new = new[(keys[new] != NULL).all(axis=1)]
        if len(new):
            known = len(self.index)
            groups[new] = self.index.add(keys[new])
            answers = self._ask(self.index.keys[known:])
            counts = np.bincount(answers.owner, minlength=len(self.index) - known).astype(np.int32)
            self.doubtful = np.concatenate([self.doubtful[:-1], answers.status != OK, [False]])
            self._store(np.append(self.counts[:-1], counts), np.vstack([self._outputs[:-1], answers.outputs]))
        return groups


class ArrayRelation(Relation):
    """Answers that lie ready in an array: group g has `counts[g]` of the `outputs`, from `starts[g]` on."""

    def __init__(
        self, locate: Callable[[Ids], Ids], starts: Ids, counts: Ids, outputs: Ids, *, functional: bool
    ) -> None:
        """`locate` gives the group of each key."""
        super().__init__(KeyIndex(1), counts, outputs)
        self._locate, self._starts, self.functional = locate, np.append(starts, 0), functional
        self.fan_out = len(outputs) / max(1, len(distinct_ids(starts)))

    def groups(self, keys: Ids) -> Ids:
        return self._locate(keys)


class ArrayFunction(Relation):
    """A function to the ids below `size`. The group of a key is its answer."""

    def __init__(self, answer: Callable[[Ids], Ids], size: int) -> None:
        self._answer, self._size = answer, size
        self.index, self.functional, self.fan_out = KeyIndex(1), True, 1

    @cached_property
    def counts(self) -> Ids:  # type: ignore[override]
        return np.append(np.ones(self._size, np.int32), np.int32(0))

    @cached_property
    def doubtful(self) -> Mask:  # type: ignore[override]
        return np.zeros(self._size + 1, np.bool_)

    def groups(self, keys: Ids) -> Ids:
        return self._answer(keys)

    def only_answers(self, groups: Ids) -> Ids:
        return groups[..., None]

    def join(self, groups: Ids) -> tuple[NDArray[np.intp], Ids]:
        rows = np.flatnonzero(groups != NULL)
        return rows, groups[rows, None]


class Relations:
    """The relations of one task. The target's is the table of positives."""

    def __init__(self, task: Task) -> None:
        self.task = task
        self.symbols = task.background.symbols
        self.predicates: Mapping[Predicate, PredicateInfo] = task.background.predicates()
        self._relations: dict[tuple[Predicate, tuple[int, ...]], Relation] = {}
        self._existence: dict[tuple[Predicate, tuple[int, ...], tuple[int, ...]], Relation] = {}
        self._joint: dict[object, tuple[KeyIndex, list[Ids]]] = {}
        self._numbers = np.full(1, np.nan)
        self._added = {task.target: task.pos.ids}
        self._sources: dict[Predicate, Callable[[], Relation]] = {}

    def add_source(self, predicate: Predicate, relation: Callable[[], Relation]) -> None:
        """Add a hidden predicate that is called in one way only. Its relation is made on first use."""
        self._sources[predicate] = relation

    def is_source(self, predicate: Predicate) -> bool:
        return predicate in self._sources

    def may_repeat(self, predicate: Predicate) -> bool:
        """Whether Prolog may prove one of its answers several times."""
        info = self.predicates.get(predicate)
        return info is not None and (info.kind == "rules" or info.clauses > len(self.table(predicate)))

    def add_table(self, predicate: Predicate, rows: Ids) -> None:
        """Add the facts of an invented predicate."""
        self._added[predicate] = rows

    def is_table(self, predicate: Predicate) -> bool:
        return predicate in self._added or self.task.background.is_table(predicate)

    def table(self, predicate: Predicate) -> Ids:
        return self._added[predicate] if predicate in self._added else self.task.background.table(predicate)

    def get(self, predicate: Predicate, bound: tuple[int, ...]) -> Relation:
        if (predicate, bound) not in self._relations:
            if predicate in self._sources:
                relation = self._sources[predicate]()
            elif self.is_table(predicate):
                relation = Relation.of_table(self.table(predicate), bound)
            else:
                ask = partial(self.task.background.engine.answers, predicate, bound)
                relation = RuleRelation(ask, len(bound), predicate.arity - len(bound))
            self._relations[predicate, bound] = relation
        return self._relations[predicate, bound]

    def joint_index(
        self, lookups: tuple[tuple[Predicate, tuple[int, ...]], ...]
    ) -> tuple[KeyIndex, list[Ids]]:
        """One index of the keys that some tables have at those places, and the number of each row's key."""
        if lookups not in self._joint:
            index = KeyIndex(len(lookups[0][1]))
            self._joint[lookups] = index, [index.add(self.table(each)[:, places]) for each, places in lookups]
        return self._joint[lookups]

    def existence(
        self, predicate: Predicate, bound: tuple[int, ...], aliased: tuple[int, ...] = ()
    ) -> Relation:
        """For a literal whose outputs nothing uses. One answer will do, so endless ones do no harm."""
        known = self.is_table(predicate) or self.is_source(predicate) or (predicate, bound) in self._relations
        if not aliased and (known or len(bound) == predicate.arity):
            return self.get(predicate, bound)
        if (predicate, bound, aliased) not in self._existence:
            if self.is_table(predicate):
                relation = Relation.of_table(with_equal(self.table(predicate), aliased), bound)
            else:
                ask = partial(self.task.background.engine.have_answers, predicate, bound, aliased=aliased)
                relation = RuleRelation(ask, len(bound), 0)
            self._existence[predicate, bound, aliased] = relation
        return self._existence[predicate, bound, aliased]

    def is_steadfast(self, predicate: Predicate) -> bool:
        """Whether a call with an output bound can be answered from the call without."""
        info = self.predicates.get(predicate)
        return info.steadfast if info else predicate in PURE or predicate == self.task.target

    def numbers(self, ids: Ids) -> NDArray[np.float64]:
        """The value of each term; NaN for NULL and for what is not a number."""
        if new := self.symbols.terms[len(self._numbers) - 1 :]:
            values = [term if fits_a_float(term) else np.nan for term in new]
            self._numbers = np.concatenate([self._numbers[:-1], np.array([*values, np.nan], np.float64)])
        return self._numbers[ids]


def with_equal(table: Ids, places: tuple[int, ...]) -> Ids:
    """The rows that have one value at all those places."""
    return table[(table[:, places] == table[:, places[:1]]).all(axis=1)] if places else table


def fits_a_float(term: object) -> bool:
    return isinstance(term, float) or (isinstance(term, int) and abs(term) <= LARGEST_EXACT)
