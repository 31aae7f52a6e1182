"""Chooses questions by committee (Seung et al. 1992): the case on which the theories' votes are most even."""

from __future__ import annotations

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.language.refinement.reach import Reach
from ilp.logic.rows import Floats, Ids, Mask, Rows, among
from ilp.logic.terms import weight
from ilp.search.questions.cases import Cases
from ilp.search.questions.contest import Breadth, Contest
from ilp.search.questions.outcome import Outcome
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

WIDE = Breadth(margin=5, leaders=12, edited=3, tests=20, members=250, cases=250, reach=Reach.at(1))
WORK = 1.5 * SECOND
"""For gathering the committee."""
HALVING = 1
"""A member's vote counts half for so many literals that it scores above the best."""
LEAST_DISSENT = 0.02
"""The share of the votes that makes a case worth asking about."""
MOST_CHECKS = 8
"""The predictions in a row that must prove right before a theory is trusted that compresses nothing."""
SIZE_PENALTY = 0.002
"""For each doubling of a case's size. Of two that tell as much, the smaller is easier to answer."""


class Inquiry:
    """The committee that one search leaves. An answer removes the members that it refutes."""

    def __init__(self, outcome: Outcome, skipped: Ids, run: Run) -> None:
        """It never asks about the tuples that were `skipped`."""
        problem, meter = outcome.problem, Meter(run)
        meter.allow(WORK)
        cases = Cases(problem, np.concatenate([outcome.labelled, skipped]))
        with Contest(outcome, cases, WIDE, meter) as contest:
            contest.gather()
            meter.allow(WORK)
            self._rows = contest.rows
            marks = contest.marks(self._rows)
            scores = np.array([contest.score(member) for member in contest.members])
        self._proves, self._refutes = marks == PROVED, marks == FAILED
        literals = (scores - scores.min(initial=np.inf)) / outcome.standings.objective.literal_bits
        self._weights = 2 ** (-literals / HALVING)
        self._is_open = np.ones(len(self._rows), np.bool_)
        self._is_near = among(self._rows, contest.near)
        self._sizes = np.log2([weight(row) for row in Rows(self._rows, problem.relations.symbols)])
        self._is_exact = bool(outcome.best.theory) and outcome.best.fit.missed == 0
        self._is_exact &= outcome.best.fit.wrong == 0 or outcome.program.from_sample
        self._checks = round(MOST_CHECKS * outcome.doubt) if cases.made_up_places else 0
        self._rng = np.random.default_rng([problem.options.seed, len(outcome.labelled)])
        self._asked = 0

    def question(self, confirmed: int) -> Ids | None:
        """The most telling case, or None if the theories agree. The last so many answers were foreseen."""
        if not self._is_open.any():
            return None
        dissent = np.where(self._is_open, self._dissent(), 0)
        is_disputed = dissent.max() >= LEAST_DISSENT
        if is_disputed and (self._is_exact or self._asked % 2 == 0):
            return self._row(dissent - SIZE_PENALTY * self._sizes, dissent >= LEAST_DISSENT)
        if self._is_exact and confirmed >= self._checks:
            return None
        return self._probe()

    def foresees(self, row: Ids, holds: bool) -> bool:
        """Whether the best theory says so of a case that was asked about."""
        return bool(self._proves[0, self._place(row)] == holds)

    def record(self, row: Ids, holds: bool | None) -> None:
        """Take the answer to a question, or None if there was none."""
        case = self._place(row)
        self._is_open[case] = False
        self._asked += 1
        if holds is not None:
            self._weights[~self._proves[:, case] if holds else self._proves[:, case]] = 0

    def _dissent(self) -> Floats:
        """For each case, the share of the votes that the lesser side has."""
        votes = np.minimum(self._weights @ self._proves, self._weights @ self._refutes)
        return np.asarray(votes / max(self._weights.sum(), np.finfo(float).tiny))

    def _probe(self) -> Ids:
        """A case that no member disputes: in turn, a near miss of a positive and one that the best proves."""
        is_proved = self._proves[0]
        kinds = [self._is_near & ~is_proved, is_proved]
        if self._is_exact and self._asked % 3:
            kinds.reverse()
        wanted = next(each for each in (*kinds, self._is_open) if (each & self._is_open).any())
        return self._row(self._rng.random(len(self._rows)) - self._sizes / 4, wanted & self._is_open)

    def _row(self, merits: Floats, among_these: Mask) -> Ids:
        row: Ids = self._rows[np.where(among_these, merits, -np.inf).argmax()]
        return row

    def _place(self, row: Ids) -> int:
        return int((self._rows == row).all(axis=1).argmax())
