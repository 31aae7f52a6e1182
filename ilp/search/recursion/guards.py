"""Learns the guards of a skeleton as FOIL would: by gain, covering and pruning, on whole programs."""

import math
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from ilp.logic.rows import Floats, Mask
from ilp.objective.score import TIE, Fit, Objective
from ilp.search.gain import foil_gains
from ilp.search.recursion.moves import Moves
from ilp.search.recursion.programs import MOST_CLAUSES, Draft, Guarded, Production, Test
from ilp.search.recursion.proofs import ProofGraph

TOO_FEW_TO_TELL = 4
"""Among so few positives, a test may well serve only one."""
LONGEST_GUARD = 3
"""Tests in one clause."""
SPURIOUS = 3
"""For each doubling of the inputs that get an output which no example lists."""


class Trial(NamedTuple):
    """How a program does on some queries."""

    fit: Fit
    spurious: int
    """Inputs of positives that also get an output which no example lists."""

    @classmethod
    def of(cls, size: float, missed: int, wrong: int, spurious: int) -> "Trial":
        """A wrong output in place of a positive is one fault, not two."""
        return cls(Fit(size, missed, wrong), max(0, spurious - missed))

    @property
    def has_faults(self) -> bool:
        return bool(self.fit.errors or self.spurious)

    def cost(self, objective: Objective) -> float:
        """Its score in literals, with a guess at what the unlisted outputs will cost it in the standings."""
        errors = _error_literals(objective, self.fit.missed, self.fit.wrong)
        return self.fit.cost + errors + SPURIOUS * math.log2(1 + self.spurious)


@lru_cache(maxsize=4096)
def _error_literals(objective: Objective, missed: int, wrong: int) -> float:
    return float(objective.data_bits(missed, wrong)) / objective.literal_bits


class Guards:
    """The search on one graph, with tests of up to `size` literals, for a program cheaper than `bound`."""

    def __init__(
        self,
        proofs: ProofGraph,
        size: int,
        objective: Objective,
        bound: float,
        allowed: Callable[[Draft], bool],
    ) -> None:
        self.proofs, self.bound, self.allowed = proofs, bound, allowed
        self._objective = objective
        self.moves = Moves(proofs, size)
        self.counts = cache(self.moves.now)
        self._as_tests = cache(self.moves.as_tests)
        self._finish = cache(lambda program: self._prune(self._cover(program)))
        self.trial = cache(self._trial)

    def best(self) -> tuple[Draft, Trial] | None:
        found = None
        rules = tuple(Guarded(rule) for rule in self.proofs.rules if rule in self.moves.rules)
        bases = [rule for rule in self.moves.rules if not rule.descents]
        openings = self._new_clauses(rules, bases, self.bound - _size(rules), width=2)
        for cautious, base in product((True, False), openings):
            if _size((*rules, base)) < self.bound:
                program = self._finish(self._specialise((*rules, base), first=0, cautious=cautious))
                if self._cost(program) < self.bound and self.allowed(program):
                    found, self.bound = (program, self.trial(program)), self._cost(program)
        return found

    def _new_clauses(
        self, program: Draft, rules: Sequence[Production], room: float, width: int
    ) -> list[Guarded]:
        """Clauses of at most one test that prove more positives: of each size, the best in two orders.

        While the other clauses are unguarded, even the right test may have no gain. It is then
        among the strictest of those that prove the most positives.
        """
        moves, before, after = self.moves, self.counts(program), self.moves.as_clauses(program, rules)
        p, n = after.pos - before.pos, after.wrong - before.wrong
        gain = _gain(p, n, len(self.proofs.pos) - before.pos, n.max(initial=0) + 1)
        # A long further clause for one example among many would only memorise it.
        memorises = (p == 1) & (moves.sizes > 2) & (len(self.proofs.pos) > TOO_FEW_TO_TELL) & (before.pos > 0)
        usable = (p > 0) & ~memorises & (moves.sizes < room)
        chosen: list[int] = []
        for size in np.unique(np.floor(moves.sizes[usable])):
            among = usable & (np.floor(moves.sizes) == size)
            chosen += (
                _least(among, -p, n, moves.share)[:width] + _least(among, -gain, -p, moves.share)[:width]
            )
        return [
            Guarded(rule, (test,) if test else ())
            for rule, test in (moves.moves[n] for n in dict.fromkeys(chosen))
        ]

    def _specialise(self, program: Draft, first: int, cautious: bool = False) -> Draft:
        """Add tests to the clauses from `first` on, and give the cheapest program on the way.

        The next test has the most gain. Where none has any, it is the strictest that loses nothing.
        A cautious search never gives up a positive.
        """
        moves, best = self.moves, program
        while (before := self.counts(program)).wrong:
            slots = {c.rule: n for n, c in enumerate(program) if n >= first and len(c.guard) < LONGEST_GUARD}
            after = self._as_tests(program, tuple(slots.values()))
            gain = np.round(_gain(after.pos, after.wrong, before.pos, before.wrong) / TIE)
            room = min(self.bound, self._cost(best)) + 1 - _size(program)
            usable = moves.of(slots) & (moves.added > 0) & (moves.added < room)
            keeps = (after.pos == before.pos) & ((gain > 0) | (after.items < before.items))
            usable &= keeps if cautious else keeps | (gain > 0)
            if not usable.any():
                break
            rule, test = moves.moves[
                _least(usable, -gain, moves.added * (gain > 0), after.items, moves.added)[0]
            ]
            assert test
            program = _with_guard(program, slots[rule], (*program[slots[rule]].guard, test))
            best = min(best, program, key=self._cost)
        return best

    def _cover(self, program: Draft) -> Draft:
        """Add clauses for the positives that are left, while they pay."""
        while self.counts(program).pos < len(self.proofs.pos) and len(program) < MOST_CLAUSES:
            room = min(self.bound, self._cost(program)) - _size(program)
            clauses = self._new_clauses(program, self.moves.rules, room, width=1)
            longer = (self._specialise((*program, clause), first=len(program)) for clause in clauses)
            if (best := min((program, *longer), key=self._cost)) is program:
                break
            program = best
        return program

    def _prune(self, program: Draft) -> Draft:
        """Drop the tests and clauses that do not pay."""
        shorter = [program[:n] + program[n + 1 :] for n in range(len(program))]
        for n, (_, guard) in enumerate(program):
            shorter += [_with_guard(program, n, guard[:k] + guard[k + 1 :]) for k in range(len(guard))]
        best = min((program, *shorter), key=self._cost)
        return program if best is program else self._prune(best)

    def _trial(self, program: Draft) -> Trial:
        pos, neg, spurious, _ = (int(count[0]) for count in self.counts(program))
        missed = self.proofs.missed + len(self.proofs.pos) - pos
        return Trial.of(_size(program), missed, neg, spurious)

    def _cost(self, program: Draft) -> float:
        return self.trial(program).cost(self._objective)


def _size(program: Draft) -> float:
    return sum(clause.size for clause in program)


def _with_guard(program: Draft, index: int, guard: tuple[Test, ...]) -> Draft:
    return (*program[:index], Guarded(program[index].rule, guard), *program[index + 1 :])


def _least(usable: Mask, *keys: Floats) -> list[int]:
    """The first two usable moves in the order of these keys."""
    among = np.flatnonzero(usable)
    first: list[int] = among[np.lexsort([key[among] for key in reversed(keys)])[:2]].tolist()
    return first


def _gain(p: Floats, n: Floats, pos: Floats, neg: Floats) -> Floats:
    """FOIL's gain, and below zero where no positive is left."""
    return np.where(p > 0, foil_gains(p, n, pos, neg), -1)
