"""Grows one clause from general to specific, keeping a beam of those with the highest gain."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ilp.language.calls import commonest
from ilp.language.refinement.parts import Part, Refinements
from ilp.language.refinement.refiner import Refiner
from ilp.logic.clauses import Clause, folded
from ilp.logic.rows import Ids
from ilp.logic.terms import Struct, Var
from ilp.objective.score import TIE
from ilp.relations.bits import Bits, pack, size_of, unpack
from ilp.relations.kernel import count
from ilp.search.beam.filtering import ClauseFilter
from ilp.search.beam.seeding import seeded_conjunctions
from ilp.search.beam.worth import CONSISTENT, OVERHEAD, Tolerance
from ilp.search.gain import foil_gain, foil_gains, gains_for_cost
from ilp.search.pool import Found, Pool
from ilp.work.events import Candidate, Step
from ilp.work.meter import Meter

MOST_WEAK = 2
"""Literals in a row that may gain nothing."""
SHOWN = 5
"""Candidates in each step of a trace."""

Rows = NDArray[np.intp]

LEAST_STEP = 0.5
"""The least that one more refinement is taken to cost."""
FEWEST_FIRSTS = 16
"""Tests that are tried as the first of a pair, beyond those that the width adds."""
POSITIVES_A_BIT = 16
"""A literal is charged at most a bit for so many remaining positives."""
SPARE = 4
"""Candidates that are kept beyond the best, in case it fails a later check."""
IDLE_STEPS = 3
"""In a row that may bring no better clause."""
MOST_STEPS = 12
"""Refinements of one clause, after which each must remove negatives. One may add several literals."""
FOLLOWERS = 200
"""Tests that are tried in pairs, since either side of an exclusive or gains nothing alone."""


class _Node(NamedTuple):
    parts: tuple[Part, ...]
    found: Found
    pos: int
    neg: int
    weak: int = 0


class _Offer(NamedTuple):
    """A refinement that has been scored, and is only written out if it is chosen."""

    score: float
    parent: _Node
    others: tuple[Part, ...]
    build: Callable[[], Part]
    cover: Bits


@dataclass
class _Offers:
    promising: list[_Offer] = field(default_factory=list)
    finished: list[_Offer] = field(default_factory=list)
    weak: list[_Offer] = field(default_factory=list)


class Beam:
    def __init__(
        self,
        refiner: Refiner,
        clause_filter: ClauseFilter,
        pool: Pool,
        meter: Meter,
        width: int,
        *,
        nests: bool,
    ) -> None:
        """If it `nests`, its best clauses are also offered the negations of whole bodies."""
        self._nests = nests
        self._refiner, self._filter, self._window = refiner, clause_filter, clause_filter.window
        self._pool, self._meter, self._width = pool, meter, width

    def grow(self, remaining: Bits, tolerance: Tolerance) -> Found | None:
        """The best clause for the `remaining` positives. All that pass through the beam join the pool."""
        self._remaining, self._tolerance = remaining, tolerance
        empty = Found(self._refiner.clause(()), self._window.everything, 1)
        self._start = _Node((), empty, size_of(remaining), len(self._window.neg))
        self._best: _Node | None = None
        self._best_worth = 0.0
        self._seen: set[object] = set()
        seeded = list(self._seeded()) if tolerance is CONSISTENT else []
        beam, idle, self._offers = [self._start], 0, _Offers()
        if heads := list(self._heads_with_constants()):
            beam, seeded = self._choose(heads, len(heads)), seeded + heads
        fewest = self._start.neg
        for step in itertools.count(1):
            before, self._offers = self._best, _Offers(finished=list(seeded))
            for state in beam:
                for others, refinements in self._refiner.refine(state.parts):
                    self._score(state, others, refinements)
                if self._meter.over:
                    break
            if self._nests:
                for state in beam[: self._width.bit_length() - 1]:
                    self._deny(state)
            self._finish(self._width + SPARE + len(seeded))
            seeded = []
            is_unchanged = before is not None and self._best is before
            idle = idle + 1 if is_unchanged else 0
            beam = self._choose(self._offers.promising, self._width)
            beam += self._choose(self._offers.weak, max(1, self._width // 2), weak=True)
            if not beam or idle == IDLE_STEPS or self._meter.over:
                break
            earlier, fewest = fewest, min(fewest, *(state.neg for state in beam))
            if step >= MOST_STEPS and fewest == earlier:
                break
        return self._best.found if self._best else None

    def simplest(self) -> tuple[Clause, ...]:
        """The consistent clause of one literal that covers the most, if there is one."""
        _, first = next(self._refiner.refine(()))
        usable = (first.costs <= 1 + TIE) & (count(first.covers, self._window.negatives) == 0)
        best = _top(count(first.covers, self._window.positives).astype(np.float64), usable, 2)
        clauses = (self._refiner.clause([first.build(row)]) for row in best)
        return tuple(clause for clause in clauses if not clause.is_recursive)[:1]

    def _heads_with_constants(self) -> Iterator[_Offer]:
        """Clauses that start from the constants of the remaining positives, where the head's mode has `#`."""
        places, window = self._filter.head.places("#"), self._window
        if places:
            remaining = window.examples[unpack(self._remaining, len(window))]
            for values in commonest(remaining[:, places], self._width):
                pairs = zip(places, values.tolist(), strict=True)
                *others, last = ((Struct("=", (Var(p), self._filter.terms[value])),) for p, value in pairs)
                cover = pack((window.examples[:, places] == values).all(axis=1))
                yield _Offer(
                    size_of(cover & self._remaining), self._start, tuple(others), partial(tuple, last), cover
                )

    def _seeded(self) -> Iterator[_Offer]:
        """Consistent clauses to beat, which also cut the beam short."""
        _, first = next(self._refiner.refine(()))
        for rows in seeded_conjunctions(first, self._remaining, self._window, self._width, self._meter):
            *others, last = map(first.build, rows)
            cover = np.bitwise_and.reduce(first.covers[rows])
            worth = self._tolerance.worth(size_of(cover & self._remaining), 0, 1 + first.costs[rows].sum())
            yield _Offer(float(worth), self._start, tuple(others), partial(tuple, last), cover)

    def _score(self, state: _Node, others: tuple[Part, ...], refinements: Refinements) -> None:
        cover, cost = state.found.cover, state.found.cost
        pos = count(refinements.covers, cover & self._remaining)
        rows = np.flatnonzero(pos > self._tolerance.least_positives(self._best_worth, cost))
        neg = count(refinements.covers.take(rows, axis=0), cover & self._window.negatives)
        pos, costs = pos[rows], cost + refinements.costs[rows]
        self._meter.arrays(
            steps=2, words=refinements.covers.size / 2 + len(cover) * len(rows), rows=len(rows) / 2
        )
        purer = pos * float(state.neg) > neg * float(state.pos)
        worth = self._tolerance.worth(pos, neg, costs)
        hopeful = purer & (neg > 0) & (self._tolerance.worth(pos, 0, costs + LEAST_STEP) > self._best_worth)
        finished = (purer | (neg == 0)) & (worth > 0) & self._filter.allows(pos, neg)
        for offers, scores, allowed in (
            (self._offers.promising, self._promise(pos, neg, costs), hopeful),
            (self._offers.finished, worth, finished),
        ):
            for row in _top(scores, allowed, 2 * self._width + SPARE):
                number = int(rows[row])
                build = partial(refinements.build, number)
                offers.append(_Offer(scores[row], state, others, build, refinements.covers[number]))
        if state.weak < MOST_WEAK:
            self._offers.weak += self._openings(state, others, refinements)
            if self._tolerance is not CONSISTENT and len(others) == len(state.parts):
                self._offers.promising += self._splits(state, refinements, rows, pos, neg)

    def _deny(self, state: _Node) -> None:
        """Score the negations of bodies, about the head and about each part that has variables of its own."""
        positives, negatives = (
            state.found.cover & each for each in (self._remaining, self._window.negatives)
        )

        merit = partial(gains_for_cost, positives, negatives, OVERHEAD)
        for part in ((), *filter(self._refiner.branches, state.parts)):
            others = tuple(each for each in state.parts if each is not part)
            self._score(state, others, self._refiner.denials(part, merit))

    def _splits(
        self, state: _Node, refinements: Refinements, rows: Rows, pos: Ids, neg: Ids
    ) -> Iterator[_Offer]:
        """Cheap tests, ranked by their best follower: either side of an exclusive or gains nothing alone."""
        evenness = (
            pos * (state.neg - neg.astype(np.float64)) / np.maximum(refinements.costs[rows], LEAST_STEP) ** 2
        )
        ranked = rows[_top(evenness, (neg > 0) & (neg < state.neg), FOLLOWERS)]
        if not len(ranked):
            return
        covers, costs = refinements.covers[ranked] & state.found.cover, refinements.costs[ranked]
        firsts = covers[: FEWEST_FIRSTS + 2 * self._width]
        pair_pos = np.array([count(covers, first) for first in firsts & self._remaining])
        pair_neg = np.array([count(covers, first) for first in firsts & self._window.negatives])
        self._meter.arrays(words=pair_pos.size * len(state.found.cover) / 2, rows=pair_pos.size / 2)
        pair_costs = state.found.cost + costs[: len(firsts), None] + costs
        scores = self._promise(pair_pos, pair_neg, pair_costs).max(axis=1)
        for row in _top(scores, scores > 0, max(1, self._width // 2)):
            number = int(ranked[row])
            yield _Offer(scores[row], state, state.parts, partial(refinements.build, number), covers[row])

    def _openings(self, state: _Node, others: tuple[Part, ...], refinements: Refinements) -> Iterator[_Offer]:
        if not refinements.openings:
            return
        covers = np.array([each.cover for each in refinements.openings]) & state.found.cover
        pos, neg = count(covers, self._remaining), count(covers, self._window.negatives)
        scores = self._promise(pos, neg, np.full(len(pos), state.found.cost + 1))
        for row in np.flatnonzero(
            pos > self._tolerance.least_positives(self._best_worth, state.found.cost + 2)
        ):
            opening = refinements.openings[int(row)]
            yield _Offer(
                scores[row] - len(opening.part), state, others, partial(tuple, opening.part), opening.cover
            )

    def _promise(
        self, pos: NDArray[np.int32], neg: NDArray[np.int32], costs: NDArray[np.float64]
    ) -> NDArray[np.float64]:
        """FOIL's gain over the empty clause, less a charge for length."""
        start = self._start
        per_literal = min(self._filter.objective.writing_bits, start.pos / POSITIVES_A_BIT)
        return np.asarray(foil_gains(pos, neg, start.pos, start.neg) - per_literal * costs)

    def _finish(self, most: int) -> None:
        for state in self._choose(self._offers.finished, most, finished=True):
            worth = float(self._tolerance.worth(state.pos, state.neg, state.found.cost))
            # Between equals, take the clause that is also true of more positives already covered.
            worth *= 1 + TIE * size_of(state.found.cover & self._window.positives)
            if worth > self._best_worth and self._filter.fits(state.found):
                self._best, self._best_worth = state, worth

    def _choose(
        self, offers: list[_Offer], most: int, weak: bool = False, finished: bool = False
    ) -> list[_Node]:
        """Write out the best offers, one for each cover, skipping those that the filter refuses."""
        chosen: list[_Node] = []
        covers: set[bytes] = set()
        refused = 0
        for offer in sorted(offers, key=lambda offer: -offer.score):
            if len(chosen) == most or refused > SPARE * (most + SPARE):
                break
            cover = offer.cover & offer.parent.found.cover
            relevant = (cover & (self._remaining | self._window.negatives)).tobytes()
            if not weak and (cover.tobytes() if finished else relevant) in covers:
                continue
            state = self._state(offer, cover, weak, finished)
            if state is None:
                refused += 1
            elif (
                finished
                or self._tolerance.worth(state.pos, 0, state.found.cost + LEAST_STEP) > self._best_worth
            ):
                chosen.append(state)
                covers.add(cover.tobytes() if finished else relevant)
        return chosen

    def _state(self, offer: _Offer, cover: Bits, weak: bool, finished: bool) -> _Node | None:
        parts = (*offer.others, offer.build())
        self._meter.arrays(steps=2)
        identity = (frozenset(map(frozenset, parts)), finished)
        if identity in self._seen:
            return None
        self._seen.add(identity)
        clause = self._refiner.clause(parts)
        admitted = self._filter.admit(clause, cover)
        if admitted is None or not (pos := size_of(admitted & self._remaining)):
            return None
        neg = size_of(admitted & self._window.negatives)
        found = Found(clause, admitted, self._filter.prices.clause(clause))
        if self._meter.run.tracing:
            found = replace(
                found, steps=(*offer.parent.found.steps, self._step(offer.parent, clause, pos, neg))
            )
        self._pool.add(found)
        return _Node(parts, found, pos, neg, offer.parent.weak + 1 if weak else 0)

    def _step(self, parent: _Node, chosen: Clause, pos: int, neg: int) -> Step:
        def candidate(clause: Clause, pos: int, neg: int) -> Candidate:
            return Candidate(folded(clause), pos, neg, float(foil_gain(pos, neg, parent.pos, parent.neg)))

        rivals: dict[Clause, Candidate] = {}
        for offers in (self._offers.finished, self._offers.promising):
            own = sorted(
                (offer for offer in offers if offer.parent is parent), key=lambda offer: -offer.score
            )
            for offer in own[:SHOWN]:
                cover = offer.cover & parent.found.cover
                counts = size_of(cover & self._remaining), size_of(cover & self._window.negatives)
                rival = candidate(self._refiner.clause((*offer.others, offer.build())), *counts)
                rivals[rival.clause.canonical()] = rival
        first = candidate(chosen, pos, neg)
        rivals.pop(first.clause.canonical(), None)
        others = sorted(rivals.values(), key=lambda rival: -rival.gain)[: SHOWN - 1]
        return Step(folded(parent.found.clause), parent.pos, parent.neg, (first, *others))


def _top(scores: NDArray[np.float64], allowed: NDArray[np.bool_], most: int) -> list[int]:
    rows = np.flatnonzero(allowed)
    if len(rows) > most:
        rows = rows[scores[rows] >= np.partition(scores[rows], -most)[-most]]
    top: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:most]].tolist()
    return top
