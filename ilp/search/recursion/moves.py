"""Counts what a program proves after each possible change to it, in one pass over the graph of proofs.

A move is a rule with one test, or with none. Each move is a bit, and each item gets the set of
moves after which it still has a proof.
"""

from collections.abc import Collection, Sequence
from functools import reduce
from operator import or_
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.logic.rows import Floats
from ilp.search.recursion.conditions import GuardTests
from ilp.search.recursion.expressions import MOST_CALLS, Value
from ilp.search.recursion.programs import Draft, Guarded, Production, Test
from ilp.search.recursion.proofs import GIVEN, ProofGraph
from ilp.work.meter import ROW, STEP


class ProofCounts(NamedTuple):
    """By move: positives proved, negatives proved or stuck, and queries that get an unlisted output."""

    pos: Floats
    neg: Floats
    spurious: Floats
    items: Floats
    """Of a sample of all items, those proved. It still falls where the other counts stand level."""

    @property
    def wrong(self) -> Floats:
        """An unlisted output is not known to be wrong, so it counts half."""
        return self.neg + self.spurious / 2


class Moves:
    def __init__(self, proofs: ProofGraph, size: int) -> None:
        self.proofs = proofs
        tables: dict[Production, dict[tuple[Value, ...], int]] = {}
        for edge in proofs.edges:
            tables.setdefault(edge.rule, {})[edge.row] = 0
        self.moves: list[tuple[Production, Test | None]] = []
        self._spans: dict[Production, int] = {}
        added: list[float] = []
        shares: list[float] = []
        for rule, table in tables.items():
            tests, sizes, truth = GuardTests(rule, list(table), proofs.problem.signature, size).distinct()
            first = len(self.moves)
            for row, bits in zip(table, np.packbits(truth.T, axis=1, bitorder="little"), strict=True):
                table[row] = int.from_bytes(bits.tobytes(), "little") << first
            self._spans[rule] = ((1 << len(tests)) - 1) << first
            self.moves += [(rule, test) for test in tests]
            added += sizes
            shares += truth.mean(axis=1).tolist()
        self.rules = list(tables)
        self._number = {move: number for number, move in enumerate(self.moves)}
        self.added = np.array(added)
        """The literals that each move's test adds to its rule."""
        self.sizes = self.added + np.repeat(
            [Guarded(rule).size for rule in tables], [span.bit_count() for span in self._spans.values()]
        )
        self.share = np.array(shares)
        """Of its rule's rows, those that each move lets through."""
        self._edges = [(e.item, e.rule, tables[e.rule][e.row], e.premises) for e in proofs.edges]

    def of(self, rules: Collection[Production]) -> NDArray[np.bool_]:
        """Which moves are for these rules."""
        return _column_sums([self._spans[rule] for rule in rules], len(self.moves)) > 0

    def now(self, program: Draft) -> ProofCounts:
        """The counts with no move made."""
        return self._count(program, 1, (), ())

    def as_tests(self, program: Draft, clauses: Collection[int]) -> ProofCounts:
        """The counts with each move's test added to whichever of these clauses has its rule."""
        return self._count(program, len(self.moves), clauses, ())

    def as_clauses(self, program: Draft, rules: Sequence[Production]) -> ProofCounts:
        """The counts with each move for these rules added as a new clause."""
        return self._count(program, len(self.moves), (), rules)

    def _count(
        self, program: Draft, width: int, opened: Collection[int], added: Sequence[Production]
    ) -> ProofCounts:
        every = (1 << width) - 1
        clauses: dict[Production, list[tuple[int, int]]] = {
            rule: [(0, 0)] if rule in added else [] for rule in self.rules
        }
        for n, (rule, guard) in enumerate(program):
            needed = sum({1 << self._number[rule, test] for test in guard})
            clauses[rule].append((needed, every & ~self._spans[rule] if n in opened else every))
        proofs, proved = self.proofs, self._prove(clauses, every)
        pos, neg = ([proved[item] for item in items] for items in (proofs.pos, proofs.neg))
        spurious = [reduce(or_, map(proved.__getitem__, items)) for items in proofs.spurious]
        return ProofCounts(
            *(
                _column_sums(rows, width)
                for rows in (pos, neg, spurious, proved[:: 1 + len(proved) // MOST_CALLS])
            )
        )

    def _prove(self, clauses: dict[Production, list[tuple[int, int]]], every: int) -> list[int]:
        """Each clause is the tests that it needs, and the moves that leave it as it is."""
        proved = [0] * (self.proofs.items + 1)
        proved[GIVEN] = every
        while True:
            self.proofs.budget.spend(STEP + 2 * ROW * len(self._edges))
            before = proved[:]
            for item, rule, holding, premises in self._edges:
                for needed, unaffected in clauses[rule]:
                    if holding & needed == needed:
                        moves = every if unaffected is every else holding | unaffected
                        for premise in premises:
                            moves &= proved[premise]
                        proved[item] |= moves
            if not self.proofs.skeleton.tabled or before == proved:
                return proved


def _column_sums(rows: list[int], width: int) -> Floats:
    if width == 1:
        return np.array([float(sum(rows))])
    length = (width + 7) // 8
    packed = np.frombuffer(b"".join(row.to_bytes(length, "little") for row in rows), np.uint8)
    bits = np.unpackbits(packed.reshape(len(rows), length), axis=1, count=width, bitorder="little")
    sums: Floats = bits.sum(axis=0, dtype=np.float64)
    return sums
