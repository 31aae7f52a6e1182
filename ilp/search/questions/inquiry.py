"""Chooses questions by committee (Seung et al. 1992): the case on which the theories' votes are most even.

The fewer the examples are for the best theory's length, the less the committee is trusted, and the more a
case's likeness to the examples counts.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.language.refinement.reach import Reach
from ilp.logic.rows import Floats, Ids, Rows, among
from ilp.logic.terms import weight
from ilp.search.questions.cases import Cases
from ilp.search.questions.contest import Breadth, Contest
from ilp.search.questions.likeness import Likeness
from ilp.search.questions.outcome import Outcome
from ilp.search.verdict import Verdict
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

WIDE = Breadth(margin=5, leaders=12, edited=3, tests=20, members=250, cases=250, reach=Reach.at(1))
WORK = 1 * SECOND
"""For gathering the committee; again for its votes; and a third of it for the tests of likeness."""
HALVING = 1
"""A member's vote counts half for so many literals that it scores above the best."""
LEAST_DISSENT = 0.02
"""The share of the votes that makes a case worth asking about."""
MOST_CHECKS = 10
"""The predictions in a row that must prove right before a theory is trusted that compresses nothing."""
MOST_DISTRUST = 0.6
"""The share that likeness then has in a case's chance of being true."""
BALANCING = 0.1
"""For each more no than yes among the answers, a case that is so much likelier to be true is sought."""
MOST_BALANCING = 0.35
NOVELTY = 0.3
SIZE_PENALTY = 0.01
"""For each doubling of a case's size. Of two that tell as much, the smaller is easier to answer."""
MADE_UP_PENALTY = 0.08
"""For each argument that no example has."""
UNLIKELY_OUTPUT_PENALTY = 0.4
"""Of what seems a function: for a second output, and for a made-up one that no theory gives."""
SURVIVORS = 12
"""The members that go on to compete in the next search."""


class Inquiry:
    """The committee that one search leaves. An answer removes the members that it refutes."""

    def __init__(self, outcome: Outcome, skipped: Ids, run: Run) -> None:
        """It never asks about the tuples that were `skipped`."""
        problem, best, meter = outcome.problem, outcome.best, Meter(run)
        meter.allow(WORK)
        cases = Cases(problem, np.concatenate([outcome.labelled, skipped]), walks=True)
        with Contest(outcome, cases, WIDE, meter) as contest:
            contest.gather()
            meter.allow(WORK)
            self._rows = contest.rows
            marks = contest.marks(self._rows)
            scores = np.array([contest.score(member) for member in contest.members])
        self._members = contest.members
        self._proves, self._refutes = marks == PROVED, marks == FAILED
        if not best.theory:  # The empty theory, which refutes everything, must not outvote the others.
            scores[:1] = scores.max(initial=0)
        literals = (scores - scores.min(initial=np.inf)) / outcome.standings.objective.literal_bits
        self._weights = 2 ** (-literals / HALVING)
        self._is_open = np.ones(len(self._rows), np.bool_)
        sizes = np.log2([weight(row) for row in Rows(self._rows, problem.relations.symbols)])
        self._burdens = SIZE_PENALTY * sizes + MADE_UP_PENALTY * cases.unseen_arguments(self._rows)
        positives = problem.task.pos.ids
        if outputs := problem.seeming_outputs:
            inputs = (np.delete(rows, outputs, axis=1) for rows in (self._rows, positives))
            is_unlikely = among(*inputs)
            if best.theory and cases.made_up_places:
                is_unlikely |= ~self._proves.any(axis=0)
            self._burdens += UNLIKELY_OUTPUT_PENALTY * is_unlikely

        meter.allow(WORK / 3)
        negatives = outcome.labelled[~among(outcome.labelled, positives)]
        self._likeness = Likeness(problem, positives, negatives, self._rows, meter)
        self._is_made_up = bool(cases.made_up_places)
        is_right = not best.fit.missed and (not best.fit.wrong or outcome.program.from_sample)
        # However much it compresses, a few examples may all lack the case on which it fails.
        self._doubt = max(outcome.doubt, 1 - len(positives) / MOST_CHECKS) if is_right else 1
        self._checks = round(MOST_CHECKS * self._doubt) if best.theory else np.inf

    def question(self, answers: Sequence[bool], confirmed: int) -> Ids | None:
        """The most telling case after these answers, of which the last so many were foreseen.

        It is None once the theories agree, and the best has been right often enough.
        """
        if not self._is_open.any():
            return None
        ayes, noes = self._votes()
        chance, novelty = self._likeness.forecast()
        is_worth_it = np.minimum(ayes, noes) >= LEAST_DISSENT
        if confirmed < self._checks:
            is_worth_it |= self._is_made_up | self._likeness.are_new()
        if not (is_worth_it & self._is_open).any():
            return None
        distrust = MOST_DISTRUST * self._doubt
        chance = distrust * chance + (1 - distrust) * ayes
        lacking = BALANCING * (answers.count(False) - answers.count(True))
        sought = 1 / 2 + np.clip(lacking, -MOST_BALANCING, MOST_BALANCING)
        merits = NOVELTY * self._doubt * novelty - abs(chance - sought) - self._burdens
        row: Ids = self._rows[np.where(is_worth_it & self._is_open, merits, -np.inf).argmax()]
        return row

    def foresees(self, row: Ids, holds: bool) -> bool:
        """Whether the best theory says so of a case that was asked about."""
        return bool(self._proves[0, self._place(row)] == holds)

    def record(self, row: Ids, holds: bool | None) -> None:
        """Take the answer to a question, or None if there was none."""
        case = self._place(row)
        self._is_open[case] = False
        if holds is not None:
            self._weights[self._proves[:, case] != holds] = 0
            self._likeness.record(case, holds)

    def survivors(self) -> list[Verdict]:
        """The best theory, though an answer may have refuted it, and the best of those that none has."""
        ranked = [place for place in np.argsort(-self._weights, kind="stable") if self._weights[place]]
        members = (*self._members[:1], *(self._members[place] for place in ranked[:SURVIVORS]))
        # An edit of a helper that follows a known scheme would not be paid for.
        return [each.verdict for each in members if each.edit.place < len(each.program.own)]

    def _votes(self) -> tuple[Floats, Floats]:
        """For each case, the shares of the votes that prove it and that refute it."""
        shares = self._weights / max(self._weights.sum(), np.finfo(float).tiny)
        return shares @ self._proves, shares @ self._refutes

    def _place(self, row: Ids) -> int:
        return int((self._rows == row).all(axis=1).argmax())
