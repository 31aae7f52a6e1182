"""Learns the guards of a whole program at once: FOIL's gain, covering and pruning on a graph of proofs.

Every test is one bit of an integer, so a single pass over the graph scores all of them.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.learners.foil.recursion.expressions import OTHER, STUCK, Bindings, Column, Expression, Vocabulary
from ilp.learners.foil.recursion.operations import Constant, Signature
from ilp.learners.foil.recursion.programs import Guarded, Program, Rule, Test
from ilp.learners.foil.recursion.proofs import GIVEN, Proofs
from ilp.logic.rows import Mask

MOST_BASES = 3
MOST_TESTS = 3
"""In one guard."""
MOST_CLAUSES = 6


class Score(NamedTuple):
    size: float
    errors: float
    spurious: float
    """Inputs with a positive that also get an output which no example lists."""

    @property
    def cost(self) -> float:
        """Description length, in literals. To have any exceptions at all is dear."""
        return self.size + (6 + 2 * self.errors if self.errors else 0) + 2 * math.log2(1 + self.spurious)


def candidate_tests(
    rule: Rule, bindings: Bindings, signature: Signature, size: int, negation: bool
) -> Iterator[tuple[Test, Mask]]:
    """Each test of up to `size` new literals, smallest first, with the rows on which it holds."""
    vocabulary = Vocabulary(bindings, signature.operations)
    fixed = set(rule.variables)

    def marked(column: Column, *marks: frozenset[int]) -> Mask:
        return np.fromiter(map(frozenset(marks).__contains__, column), bool, len(column))

    unknown = {e: marked(bindings.column(e), OTHER, STUCK) for e in vocabulary.up_to(size)}
    exists = {e: np.fromiter(map(bool, bindings.column(e)), bool, bindings.length) for e in unknown}

    def single(expression: Expression) -> bool:
        return expression in fixed or expression.determinate

    def both_ways(test: Test, holds: Mask, needs: Sequence[Expression]) -> Iterator[tuple[Test, Mask]]:
        open_ = np.logical_or.reduce([unknown[side] for side in test.sides if side in unknown])
        yield test, holds | open_
        if negation and all(map(single, needs)):
            defined = np.logical_and.reduce([exists[need] for need in needs], initial=True)
            surcharge = 0.75 + max(test.surcharge, test.right is not None and single(test.left))
            yield test._replace(negated=True, surcharge=surcharge), (defined & ~holds) | open_

    def equation(left: Expression, right: Expression, surcharge: float) -> Iterator[tuple[Test, Mask]]:
        signature.meter.spend(100 + bindings.length)
        apart = map(frozenset.isdisjoint, bindings.column(left), bindings.column(right))
        needs = [left] if single(left) else list(left.args)
        needs += [right] if right in exists else []
        return both_ways(
            Test(left, right, False, surcharge), ~np.fromiter(apart, bool, bindings.length), needs
        )

    for step in range(size + 1):
        for left in vocabulary.of_size(step):
            signature.meter.spend(100 + 2 * bindings.length)
            if step:
                yield from both_ways(Test(left), exists[left], left.args)
        known = vocabulary.up_to(step)
        for index, left in enumerate(known):
            signature.meter.spend(index)
            for right in known[:index]:
                if left.types & right.types and len((left.calls | right.calls) - vocabulary.free) == step:
                    yield from equation(*sorted((left, right), key=single), 0.25 if step else 0.5)
        for left in vocabulary.of_size(step - 1) if step else ():
            for constant in _constants(left, bindings.column(left), signature):
                yield from equation(left, constant, 1.5)


def _constants(expression: Expression, column: Column, signature: Signature) -> Iterator[Expression]:
    """The atomic terms that `expression` often takes."""
    if not expression.determinate or not expression.leaves:
        return
    for value, count in Counter(column).most_common(24):
        if count > 2 and value and (term_id := min(value)) >= 0:
            term = signature.symbols.terms[term_id]
            if isinstance(term, str | int) and signature.takes_constants(expression.types, term):
                yield Constant(term, expression.types, signature.symbols, signature.meter)()[0]


class Guards:
    """The search for guards on one graph. `allowed` tells which programs keep to the user's limits."""

    def __init__(self, proofs: Proofs, size: int, negation: bool, allowed: Callable[[Program], bool]) -> None:
        self.proofs, self.meter, self.allowed = proofs, proofs.meter, allowed
        self.bases = self._best_bases()
        rows: dict[Rule, dict[tuple[frozenset[int], ...], int]] = {
            r: {} for r in (*self.bases, *proofs.rules)
        }
        edges = [edge for edge in proofs.edges if edge.rule in rows]
        numbers = [rows[e.rule].setdefault(e.row, len(rows[e.rule])) for e in edges]
        self.moves: list[tuple[Rule, Test | None]] = []
        """By bit: a rule with one test, or with none."""
        self.span: dict[Rule, int] = {}
        bits: dict[Rule, list[int]] = {}
        shares: list[float] = []
        for rule, table in rows.items():
            tests, truth = self._tests(rule, list(table), size, negation)
            packed = np.packbits(truth.T, axis=1, bitorder="little")
            bits[rule] = [int.from_bytes(row.tobytes(), "little") << len(self.moves) for row in packed]
            self.span[rule] = ((1 << len(tests)) - 1) << len(self.moves)
            self.moves += [(rule, test) for test in tests]
            shares += (truth.sum(axis=1) / max(1, len(table))).tolist()
        self.edges = [
            (e.item, e.rule, bits[e.rule][n], e.premises) for e, n in zip(edges, numbers, strict=True)
        ]
        self.bit = {move: 1 << number for number, move in enumerate(self.moves)}
        self.share = np.array(shares)
        """Of its rule's rows, those that a move lets through."""
        self.sizes = np.array([Guarded(rule, (test,) if test else ()).size for rule, test in self.moves])
        self.added = self.sizes - [Guarded(rule).size for rule, _ in self.moves]
        self._scores: dict[Program, Score] = {}

    def best(self, bound: float) -> tuple[Program, Score] | None:
        """The cheapest program found, if it costs less than `bound`."""
        found = None
        rules = tuple(map(Guarded, self.proofs.rules))
        for base in self._new_clauses(rules, self.bases, bound - sum(rule.size for rule in rules), width=2):
            if sum(clause.size for clause in (*rules, base)) < bound:
                program = self._prune(self._cover(self._specialise((*rules, base), 0, bound), bound))
                if self.score(program).cost < bound and self.allowed(program):
                    found, bound = (program, self.score(program)), self.score(program).cost
        return found

    def score(self, program: Program) -> Score:
        if program not in self._scores:
            pos, neg, spurious = (int(count[0]) for count in self._counts(self._prove(program, 1), 1))
            errors = self.proofs.missed + len(self.proofs.pos) - pos + neg
            self._scores[program] = Score(sum(clause.size for clause in program), errors, spurious)
        return self._scores[program]

    def _new_clauses(self, program: Program, rules: Sequence[Rule], room: float, width: int) -> list[Guarded]:
        """Clauses of at most one test that prove more positives: the best of each size, in two orders.

        While the other clauses are unguarded, even the right test may have no gain. Then it is
        among the strictest that prove the most positives.
        """
        p, n = self._try(program, opened=(), added=rules)
        proved = self._counts(self._prove(program, 1), 1)
        p, n = p - proved[0], n - proved[1] - proved[2] / 2
        usable = (p >= 1 + (len(self.proofs.pos) > 5 and bool(proved[0]))) & (self.sizes < room)
        gain = _gain(p, n, len(self.proofs.pos) - proved[0], n.max(initial=0) + 1)
        chosen: dict[int, None] = {}
        for size in np.unique(np.floor(self.sizes[usable])):
            among = np.flatnonzero(usable & (np.floor(self.sizes) == size))
            for keys in ((self.share, n, -p), (self.share, -p, -gain)):
                chosen |= dict.fromkeys(among[np.lexsort([key[among] for key in keys])[:width]].tolist())
        moves = (self.moves[number] for number in chosen)
        return [Guarded(rule, (test,) if test else ()) for rule, test in moves]

    def _specialise(self, program: Program, first: int, bound: float) -> Program:
        """Add tests by gain to the clauses from `first` on. The cheapest program on the way."""
        best = program
        while True:
            score = self.score(program)
            slots = {c.rule: n for n, c in enumerate(program) if n >= first and len(c.guard) < MOST_TESTS}
            p, n = self._try(program, opened=list(slots.values()), added=())
            before = self._counts(self._prove(program, 1), 1)
            wrong = before[1] + before[2] / 2
            gain = np.round(_gain(p, n, before[0], wrong), 6)
            used = [self.bit[c.rule, test].bit_length() - 1 for c in program for test in c.guard]
            usable = np.array([rule in slots and test is not None for rule, test in self.moves])
            usable &= ((gain > 0) | (p == before[0])) & (score.size + self.added < min(bound, score.cost) + 1)
            usable[used] = False
            if not wrong or not usable.any():
                return best
            among = np.flatnonzero(usable)
            strictness = np.where(gain > 0, self.added, self.share)
            rule, test = self.moves[
                among[np.lexsort([self.share[among], strictness[among], -gain[among]])[0]]
            ]
            assert test
            program = _with_guard(program, slots[rule], (*program[slots[rule]].guard, test))
            best = min(best, program, key=lambda candidate: self.score(candidate).cost)

    def _cover(self, program: Program, bound: float) -> Program:
        """Add clauses for the positives that are left, while they pay."""
        while self.score(program).errors and len(program) < MOST_CLAUSES:
            room = min(bound, self.score(program).cost) - self.score(program).size
            clauses = self._new_clauses(program, list(self.span), room, width=1)
            longer = (self._specialise((*program, clause), len(program), bound) for clause in clauses)
            best = min((program, *longer), key=lambda candidate: self.score(candidate).cost)
            if best is program:
                break
            program = best
        return program

    def _prune(self, program: Program) -> Program:
        """Drop tests and clauses that do not pay."""
        shorter = [program[:n] + program[n + 1 :] for n in range(len(program))]
        for n, (_, guard) in enumerate(program):
            shorter += [_with_guard(program, n, guard[:k] + guard[k + 1 :]) for k in range(len(guard))]
        best = min((program, *shorter), key=lambda candidate: self.score(candidate).cost)
        return program if best is program else self._prune(best)

    def _try(
        self, program: Program, opened: Sequence[int], added: Sequence[Rule]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Right and wrong answers after each move: as a test in an `opened` clause, or an `added` rule."""
        width = len(self.moves)
        pos, neg, spurious = self._counts(self._prove(program, (1 << width) - 1, opened, added), width)
        return pos, neg + spurious / 2

    def _prove(
        self, program: Program, every: int, opened: Sequence[int] = (), added: Sequence[Rule] = ()
    ) -> list[int]:
        """For each item, the moves after which it has a proof."""
        clauses: dict[Rule, list[tuple[int, int]]] = {rule: [] for rule in self.span}
        for n, (rule, guard) in enumerate(program):
            needed = sum({self.bit[rule, test] for test in guard})
            clauses[rule].append((needed, every & ~self.span[rule] if n in opened else every))
        for rule in added:
            clauses[rule].append((0, 0))
        proved = [0] * (self.proofs.items + 1)
        proved[GIVEN] = every
        while True:
            self.meter.spend(3 * len(self.edges) + 500)
            before = proved[:] if self.proofs.tabled else proved
            for item, rule, bits, premises in self.edges:
                for needed, unaffected in clauses[rule]:
                    if bits & needed == needed:
                        moves = every if unaffected is every else bits | unaffected
                        for premise in premises:
                            moves &= proved[premise]
                        proved[item] |= moves
            if before is proved or before == proved:
                return proved

    def _counts(self, proved: list[int], width: int) -> list[NDArray[np.float64]]:
        """By move: the positives, the negatives and the queries with spurious outputs."""
        spurious = []
        for items in self.proofs.spurious:
            spurious.append(0)
            for item in items:
                spurious[-1] |= proved[item]
        groups = [[proved[item] for item in items] for items in (self.proofs.pos, self.proofs.neg)]
        return [_column_sums(group, width) for group in (*groups, spurious)]

    def _best_bases(self) -> list[Rule]:
        """The base rules that prove the most positives, and first those that the others leave."""
        bases = self.proofs.bases
        self.span = dict.fromkeys((*bases, *self.proofs.rules), 0)
        bit = {base: 1 << number for number, base in enumerate(bases)}
        self.edges = [(e.item, e.rule, bit.get(e.rule, 0), e.premises) for e in self.proofs.edges]
        proved = self._prove(tuple(map(Guarded, self.proofs.rules)), (1 << len(bases)) - 1, added=bases)
        covers = {base: {item for item in self.proofs.pos if proved[item] & bit[base]} for base in bases}
        chosen: list[Rule] = []
        left = set(self.proofs.pos)
        while len(chosen) < MOST_BASES and (rest := [b for b in bases if covers[b] and b not in chosen]):
            chosen.append(max(rest, key=lambda base: (len(covers[base] & left), len(covers[base]))))
            left -= covers[chosen[-1]]
        return chosen

    def _tests(
        self, rule: Rule, rows: list[tuple[frozenset[int], ...]], size: int, negation: bool
    ) -> tuple[list[Test | None], Mask]:
        """No test, then the smallest test for each distinct set of rows."""
        everywhere = np.ones(len(rows), bool)
        distinct: dict[bytes, tuple[Test | None, Mask]] = {everywhere.tobytes(): (None, everywhere)}
        if rows:
            signature = self.proofs.unroller.problem.signature
            found = candidate_tests(rule, Bindings(rule.variables, rows), signature, size, negation)
            for test, holds in sorted(found, key=lambda pair: Guarded(rule, pair[:1]).size):
                if holds.any():
                    distinct.setdefault(holds.tobytes(), (test, holds))
        return [test for test, _ in distinct.values()], np.array([holds for _, holds in distinct.values()])


def _with_guard(program: Program, index: int, guard: tuple[Test, ...]) -> Program:
    return (*program[:index], Guarded(program[index].rule, guard), *program[index + 1 :])


def _gain(
    p: NDArray[np.float64], n: NDArray[np.float64], pos: NDArray[np.float64], neg: NDArray[np.float64]
) -> NDArray[np.float64]:
    """p * (log2(p/(p+n)) - log2(P/(P+N))), and below zero where no positive is left."""
    with np.errstate(all="ignore"):
        return np.where(p > 0, p * (np.log2(p / (p + n)) - np.log2(pos / (pos + neg))), -1)


def _column_sums(rows: list[int], width: int) -> NDArray[np.float64]:
    length = (width + 7) // 8
    packed = np.frombuffer(b"".join(row.to_bytes(length, "little") for row in rows), np.uint8)
    bits = np.unpackbits(packed.reshape(len(rows), length), axis=1, count=width, bitorder="little")
    return bits.sum(axis=0, dtype=np.float64)
