"""One index for all the tests on a tuple of types: a single lookup says which of them hold."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import combinations

import numpy as np

from ilp.language.calls import MOST_CATEGORIES, Call, Places, listed_constants, truth_table
from ilp.language.refinement.frame import MOST_CELLS
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.logic.rows import Ids, Mask
from ilp.logic.terms import Struct, Term, Var
from ilp.relations.bits import word_count
from ilp.relations.kernel import KeyIndex
from ilp.relations.sources import NULL
from ilp.task.bias import Mode

Test = Call | Callable[..., tuple[Struct, ...]]
"""A call, or a function from variables to built-in literals."""

BLANK = 1e-8
"""For each anonymous argument: of two tests with one cover, the one that says more is preferred."""
WIDE = 6
"""A table with so many arguments gets one constant at a time."""
FEW_CONSTANTS = 6
"""A column with more has its constants tried only by a rich search."""


class TableTests:
    """`holds[index.find(values)]` has a bit for each test.

    Arguments that are neither inputs nor constants are anonymous. Unless `rich`, a test has at most
    one constant, from a small set.
    """

    def __init__(self, vocabulary: Vocabulary, types: tuple[str, ...], rich: bool) -> None:
        self._vocabulary, self._rich = vocabulary, rich
        calls = vocabulary.table_tests[types]
        self.index, keys = vocabulary.relations.joint_index(tuple((m.predicate, at) for m, at in calls))
        self._tests: list[tuple[Mode, Places, Places, list[int]]] = []
        entries, costs = [], list[float]()
        for (mode, inputs), groups in zip(calls, keys, strict=True):
            table = vocabulary.relations.table(mode.predicate)
            nameable = len(table) == table.size == 1 and types[0] in vocabulary.language.constants
            nameable = nameable and vocabulary.prices.constant(types[0]) < 1
            if (
                nameable
                and listed_constants(vocabulary.language, vocabulary.relations, types[0], table[0])[0]
            ):
                continue  # It says no more than the constant does.
            for fixed in self._constant_choices(mode, inputs):
                rows, tests, constants = self._combinations(mode, fixed, table)
                if not fixed or len(self.index) * word_count(len(self._tests) + len(constants)) <= MOST_CELLS:
                    entries.append((groups[rows], tests + len(self._tests)))
                    blanks = len(mode.types) - len(inputs) - len(fixed)
                    costs += [vocabulary.price(mode, inputs, fixed) + BLANK * blanks] * len(constants)
                    self._tests += [(mode, inputs, fixed, values) for values in constants.tolist()]
        self.costs = np.array(costs)
        self.negatable = np.array(
            [test[0].predicate not in vocabulary.language.partial for test in self._tests]
        )
        self.holds = truth_table(len(self.index), len(self._tests), entries)

    def test(self, number: int) -> Test:
        mode, inputs, fixed, values = self._tests[number]
        return Call(self._vocabulary.relations, mode, inputs, tuple(zip(fixed, values, strict=True)))

    def _constant_choices(self, mode: Mode, inputs: Places) -> Iterator[Places]:
        language = self._vocabulary.language
        needed = [place for place, marker in enumerate(mode.markers) if marker == "#"]
        rest = [place for place in range(len(mode.markers)) if place not in inputs and place not in needed]
        free = [place for place in rest if mode.types[place] in language.constants]
        # In a wide table that describes no one example, constants beside blanks are mostly coincidence.
        loose = len(mode.markers) <= 3 or any(mode.types[place] == language.subject_type for place in inputs)
        most = len(free) if self._rich and len(mode.markers) < WIDE else 1
        for size in range(min(len(free), most) + 1):
            if not size or loose or size == len(rest):
                yield from (tuple(sorted((*needed, *chosen))) for chosen in combinations(free, size))

    def _combinations(self, mode: Mode, fixed: Places, table: Ids) -> tuple[Mask | slice, Ids, Ids]:
        """The rows that have a usable combination of constants, which one each has, and the combinations."""
        if not fixed:
            return slice(None), np.zeros((), np.int32), np.empty((1, 0), np.int32)
        index = KeyIndex(len(fixed))
        numbers = index.add(table[:, fixed])
        counts = np.bincount(numbers, minlength=len(index))
        for slot, place in enumerate(fixed):
            if mode.markers[place] != "#":
                counts *= listed_constants(
                    self._vocabulary.language,
                    self._vocabulary.relations,
                    str(mode.types[place]),
                    index.keys[:, slot],
                )
        kept = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_CATEGORIES)]
        most = (MOST_CATEGORIES if len(fixed) > 1 else len(index)) if self._rich else FEW_CONSTANTS
        if any(mode.markers[place] != "#" for place in fixed) and not 1 < len(index) <= most:
            kept = kept[:0]
        renumbered = np.full(len(index), -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        tests = renumbered[numbers]
        return tests >= 0, tests[tests >= 0], index.keys[kept]


class ConstantTests:
    """The same for `X = c`, with the values `seen` so far and then the others of the type."""

    def __init__(self, vocabulary: Vocabulary, kind: str, seen: Ids) -> None:
        known = np.concatenate([seen[seen != NULL], vocabulary.language.values.get(kind, seen[:0])])
        values, counts = np.unique(
            known[listed_constants(vocabulary.language, vocabulary.relations, kind, known)],
            return_counts=True,
        )
        self.index = KeyIndex(1)
        numbers = self.index.add(values[np.argsort(-counts, kind="stable")[:MOST_CATEGORIES], None])
        self._terms = vocabulary.relations.symbols.terms
        self.costs = np.full(len(numbers), vocabulary.prices.constant(kind))
        self.negatable = np.ones(len(numbers), np.bool_)
        self.holds = truth_table(len(numbers), len(numbers), [(numbers, numbers)])

    def test(self, number: int) -> Test:
        return partial(equality, right=self._terms[self.index.keys[number, 0]])


def equality(left: Var, right: Term) -> tuple[Struct, ...]:
    return (Struct("=", (left, right)),)
