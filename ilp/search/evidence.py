"""All the examples: the search works on a window of them, and its theories are judged here."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.logic.builtins import GATHERING
from ilp.logic.clauses import Clause, independent_parts
from ilp.logic.rows import Floats, Ids, Mask, among, distinct_rows
from ilp.objective.score import RARE
from ilp.relations.bits import pack
from ilp.relations.extension import extension
from ilp.relations.kernel import KeyIndex
from ilp.relations.window import FIRST_WINDOW, LARGEST_WINDOW, Window
from ilp.search.pool import Found
from ilp.search.problem import Problem

WHOLE_IF_WITHIN = 1.5
"""Examples up to so many times a window are not sampled."""
FEWEST_WEIGHED = 2_000
"""Of a vast closed world, in a weighed window."""
SPARSE = 10
"""Tuples for each example, or examples for each literal, at which the second is negligible."""
COUNTEREXAMPLES = 100
"""Of each sign, added to a window when its theory fails outside it."""
POSITIVE_SHARE = 0.35
"""Of a window, at least, so that rare positives are seen."""
JUDGED = 50_000
"""Theories are compared on so many. One that is exact on them is checked on the rest."""
MOST_BINDINGS = 200_000
"""Of the first literals of a clause that is to be finished exhaustively."""


class Evidence:
    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        task, world = problem.task, problem.world
        self.implicit = world is not None and world.size > LARGEST_WINDOW
        self._all_pos = task.pos.ids
        if task.neg is not None:
            self._all_neg = task.neg.ids
        else:
            assert world is not None
            self._all_neg = world.sample(LARGEST_WINDOW, problem.rng)
        self.sample = Window(self._all_pos, self._all_neg[:0]) if self.implicit else self.window(JUDGED)
        self.objective = (
            problem.objective
            if self.implicit
            else problem.objective.on(len(self.sample.pos), len(self.sample.neg))
        )
        self._outside = KeyIndex(task.target.arity)
        """The negatives of an implicit world that some clause covers."""
        self._exact: set[frozenset[Clause]] = set()
        self._covers: dict[Clause, tuple[Mask, Ids, bool]] = {}

    def window(self, size: int) -> Window:
        """About `size` examples: each class in proportion, but a rare one as a third if it can be."""
        pos, neg, world = self._all_pos, self._all_neg, self._problem.world
        if len(pos) + len(neg) <= WHOLE_IF_WITHIN * size and not self.implicit:
            return Window(pos, neg)
        share = len(pos) / (len(pos) + len(neg))
        if size < JUDGED:
            share = POSITIVE_SHARE if self._problem.objective.rare else min(share, 1 - RARE)
        pos = self.some(pos, max(round(share * size), size // 25))
        if world is None or size >= JUDGED:
            return Window(pos, self.some(neg, size - len(pos)))
        near = world.near_misses((size - len(pos)) * 2 // 3, self._problem.rng)
        return Window(pos, distinct_rows(near, self.some(neg, size - len(pos) - len(near))))

    def weighed_window(self) -> tuple[Window, Floats]:
        """The largest window, and for each of its examples, how many of all the examples it stands for.

        The near misses of a vast closed world are not drawn evenly, so they stand only for themselves.
        """
        problem, most = self._problem, LARGEST_WINDOW
        near = self._all_neg[:0]
        if self.implicit and problem.world:
            most = min(most, max(FEWEST_WEIGHED, SPARSE * problem.pos))
            near = problem.world.near_misses(most // 3, problem.rng)
        pos = self.some(self._all_pos, max((most - len(near)) // 2, most - len(near) - len(self._all_neg)))
        drawn = self.some(self._all_neg, most - len(near) - len(pos))
        near = near[~among(near, drawn)]
        each = problem.pos / len(pos), (problem.neg - len(near)) / max(1, len(drawn)), 1
        return Window(pos, np.concatenate([drawn, near])), np.repeat(each, [len(pos), len(drawn), len(near)])

    @property
    def uniform_negatives(self) -> Ids:
        return self._all_neg

    def is_swamped(self, clause: Clause) -> bool:
        """Whether a sample shows it to cover so much of a vast closed world that a count is not worth it."""
        if not self.implicit:
            return False
        problem = self._problem
        share = np.mean(problem.outcomes(clause, self._all_neg) != FAILED)
        return bool(share * problem.neg > max(MOST_BINDINGS, SPARSE * problem.pos))

    def some(self, rows: Ids, most: int) -> Ids:
        return (
            rows
            if len(rows) <= most
            else rows[np.sort(self._problem.rng.choice(len(rows), most, replace=False))]
        )

    def measure(self, found: Sequence[Found]) -> tuple[Window, list[Found]]:
        """The clauses' covers among the judged examples. One that covers too much to count is left out."""
        covers = [self._cover(each.clause) for each in found]
        window = Window(self.sample.pos, self._outside.keys) if self.implicit else self.sample
        measured = []
        for each, (proved, outside, counted) in zip(found, covers, strict=True):
            mask = np.zeros(len(window), np.bool_)
            mask[: len(proved)], mask[len(proved) + outside] = proved, True
            cost = self._problem.cost(each.clause, int(proved[: len(window.pos)].sum()))
            if counted:
                measured.append(replace(each, cover=pack(mask), cost=cost))
        return window, measured

    def with_errors(self, window: Window, clauses: Sequence[Clause]) -> Window:
        """The window, and some of the examples that the clauses get wrong."""
        missed, wrong = (self.some(rows, COUNTEREXAMPLES) for rows in self.errors(clauses))
        return Window(distinct_rows(window.pos, missed), distinct_rows(window.neg, wrong))

    def errors(self, clauses: Sequence[Clause]) -> tuple[Ids, Ids]:
        """Missed positives and covered negatives: those among the judged examples, or if none, among all."""
        covers, sample = [self._cover(clause) for clause in clauses], self.sample
        proved = np.any([np.zeros(len(sample), np.bool_), *(each[0] for each in covers)], axis=0)
        missed, wrong = sample.pos[~proved[: len(sample.pos)]], sample.neg[proved[len(sample.pos) :]]
        if self.implicit:
            outside = np.concatenate([np.empty(0, np.int32), *(each[1] for each in covers)])
            return missed, self._outside.keys[np.flatnonzero(np.bincount(outside))]
        if len(missed) or len(wrong) or len(sample) == len(self._all_pos) + len(self._all_neg):
            return missed, wrong
        return self._errors_beyond_sample(clauses)

    def _errors_beyond_sample(self, clauses: Sequence[Clause]) -> tuple[Ids, Ids]:
        """Any that are found are judged from now on."""
        missed, wrong = self._all_pos, self._all_neg[:0]
        theory = frozenset(clause.canonical() for clause in clauses)
        if theory in self._exact:
            return missed[:0], wrong
        for clause in clauses:
            missed = missed[self._problem.outcomes(clause, missed) != PROVED]
            wrong = distinct_rows(
                wrong, self._all_neg[self._problem.outcomes(clause, self._all_neg) != FAILED]
            )
        if len(missed) or len(wrong):
            self.sample = Window(
                distinct_rows(self.sample.pos, missed), distinct_rows(self.sample.neg, wrong)
            )
            self.objective = self.objective.on(len(self.sample.pos), len(self.sample.neg))
            self._covers.clear()
        else:
            self._exact.add(theory)
        return missed, wrong

    def _cover(self, clause: Clause) -> tuple[Mask, Ids, bool]:
        key, problem = clause.canonical(), self._problem
        if key not in self._covers:
            outcomes = problem.outcomes(clause, self.sample.examples)
            proved = np.where(self.sample.is_positive, outcomes == PROVED, outcomes != FAILED)
            outside, counted = np.empty(0, np.int32), True
            if self.implicit and problem.world:
                most = SPARSE * max(MOST_BINDINGS, problem.pos)
                plain = _without_aggregates(clause)
                rows, counted = extension(
                    plain, problem.world.domains, problem.relations, problem.language.modes, most
                )
                rows = rows[problem.world.is_negative(rows)]
                if plain != clause:
                    counted = counted and len(rows) <= MOST_BINDINGS
                    rows = rows[problem.outcomes(clause, rows) != FAILED] if counted else rows[:0]
                if not counted and not len(rows):  # It cannot be run backwards, so samples must do.
                    rows = distinct_rows(
                        self._all_neg, problem.world.near_misses(LARGEST_WINDOW, problem.rng)
                    )
                    rows, counted = rows[problem.outcomes(clause, rows) != FAILED], True
                outside = self._outside.add(rows if counted else self.some(rows, FIRST_WINDOW))
            self._covers[key] = proved, outside, counted
        return self._covers[key]


def _without_aggregates(clause: Clause) -> Clause:
    """A more general clause, which can be run backwards."""
    if clause.calls.isdisjoint(GATHERING):
        return clause
    parts = (
        part for part in independent_parts(clause) if all(goal.predicate not in GATHERING for goal in part)
    )
    return Clause(clause.head, sum(parts, ()))
