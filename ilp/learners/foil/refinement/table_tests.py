"""One index for all the tests on a tuple of types: a single lookup says which of them hold."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from itertools import combinations

import numpy as np

from ilp.coverage.bits import word_count
from ilp.coverage.kernel import KeyIndex
from ilp.learners.foil.description import CONSTANT
from ilp.learners.foil.refinement.calls import WIDE, Call, Places, Vocabulary
from ilp.logic.rows import Ids, Mask
from ilp.task.bias import Mode

MOST_COMBINATIONS = 128
"""Of constants, in one way of calling one predicate."""
MOST_WORDS = 1 << 25
"""The memory budget of one index."""


class TableTests:
    """`holds[index.find(values)]` has a bit for each test. Arguments that are neither inputs nor
    constants are anonymous variables."""

    def __init__(self, vocabulary: Vocabulary, types: tuple[str, ...]) -> None:
        self._vocabulary = vocabulary
        self.index = KeyIndex(len(types))
        self._families: list[tuple[Mode, Places, Places, Ids]] = []
        self._starts = [0]
        entries, costs = [], []
        for mode, inputs in vocabulary.table_tests[types]:
            table = vocabulary.relations.table(mode.predicate)
            groups = self.index.add(table[:, inputs])
            for fixed in self._constant_choices(mode, inputs):
                rows, tests, constants = self._combinations(mode, fixed, table)
                if fixed and len(self.index) * word_count(self._starts[-1] + len(constants)) > MOST_WORDS:
                    continue
                entries.append((groups[rows], tests + self._starts[-1]))
                costs += [1 + CONSTANT * len(fixed)] * len(constants)
                self._families.append((mode, inputs, fixed, constants))
                self._starts.append(len(costs))
        self.costs = np.array(costs)
        self.negatable = np.repeat(
            np.array(
                [mode.predicate not in vocabulary.language.partial for mode, *_ in self._families], bool
            ),
            np.diff(self._starts),
        )
        self.holds = np.zeros((len(self.index) + 1, word_count(len(costs))), np.uint64)
        for groups, tests in entries:
            bits = np.uint64(1) << (tests & 63).astype(np.uint64)
            if tests.ndim:
                np.bitwise_or.at(self.holds, (groups, tests >> 6), bits)
            else:
                self.holds[groups, tests >> 6] |= bits

    def call(self, test: int) -> Call:
        family = bisect_right(self._starts, test) - 1
        mode, inputs, fixed, constants = self._families[family]
        values = constants[test - self._starts[family]].tolist()
        return Call(self._vocabulary.relations, mode, inputs, tuple(zip(fixed, values, strict=True)))

    def _constant_choices(self, mode: Mode, inputs: Places) -> Iterator[Places]:
        language = self._vocabulary.language
        needed = [place for place, marker in enumerate(mode.markers) if marker == "#"]
        rest = [place for place in range(len(mode.markers)) if place not in inputs and place not in needed]
        free = [place for place in rest if mode.types[place] in language.constants]
        # In a wide table that describes no one example, constants beside blanks are mostly coincidence.
        loose = len(mode.markers) <= 3 or any(mode.types[place] in language.head.types for place in inputs)
        for size in range(min(len(free), 3 if len(mode.markers) <= WIDE else 1) + 1):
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
                counts *= may_name(self._vocabulary, str(mode.types[place]), index.keys[:, slot])
        kept = np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), MOST_COMBINATIONS)]
        if len(fixed) > 1 and len(index) > 2 * MOST_COMBINATIONS and "#" not in mode.markers:
            kept = kept[:0]
        renumbered = np.full(len(index), -1, np.int32)
        renumbered[kept] = np.arange(len(kept))
        tests = renumbered[numbers]
        return tests >= 0, tests[tests >= 0], index.keys[kept]


def may_name(vocabulary: Vocabulary, kind: str, values: Ids) -> Mask:
    """Which of the values a rule may use as a constant of this type."""
    allowed = vocabulary.language.constants[kind]
    if allowed is None:
        return np.ones(len(values), np.bool_)
    return np.isin(values, [vocabulary.relations.symbols.intern(term) for term in allowed])
