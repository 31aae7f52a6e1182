"""The rivals of the best theory: those that score nearly as well, and disagree with it on some case."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from ilp.engine.client import FAILED, PROVED
from ilp.language.refinement.reach import Reach
from ilp.logic.builtins import COMPARISONS
from ilp.logic.clauses import Clause
from ilp.logic.goals import map_goals
from ilp.logic.rows import Ids, Mask, Rows, among
from ilp.logic.terms import Struct, weight
from ilp.objective.score import WRONG_LABELS
from ilp.program.program import Program, Rival
from ilp.search.edits.sites import items_of
from ilp.search.edits.trials import COMPUTED, HOLDS, Examples
from ilp.search.questions.cases import Cases
from ilp.search.questions.contest import Breadth, Contest, Member
from ilp.search.questions.outcome import Outcome
from ilp.task.kind import Kind
from ilp.work.events import Run
from ilp.work.meter import SECOND, Meter

NEARLY_AS_GOOD = 0.5
"""A rival scores at most so many literals above the best. That is odds of about one to twelve."""
NARROW = Breadth(NEARLY_AS_GOOD, leaders=6, edited=1, tests=6, members=24, cases=100, reach=Reach.at(0))
LEAST_WORK = 0.06 * SECOND
SHARE_OF_SEARCH = 0.03
"""Rivals are sought for that much work, and this share of what the search took."""
MOST_RIVALS = 8
A_PIECE = 2000
CHECKING_WORK = 20_000
"""For each judged example, to check the rivals on it."""
CONFIRMING = 20
"""The inferences that confirm a deciding example, as a multiple of those that found it."""

_UNKNOWN, _NO_ANSWER = -2, -1


def rivals_of(outcome: Outcome, run: Run) -> tuple[Rival, ...]:
    """The nearest first. No two of them agree on every case that was tried."""
    best, program, problem = outcome.best, outcome.program, outcome.problem
    is_open = program.from_sample or program.kind is Kind.FUNCTION or problem.has_endless_values
    has_every_label = problem.task.is_closed or (problem.task.neg is None and not is_open)
    # One more example would settle nothing between theories that often err.
    is_noisy = best.fit.missed + best.fit.wrong * (not program.from_sample) > WRONG_LABELS * problem.pos
    if not best.theory or has_every_label or is_noisy or run.over:
        return ()
    meter = Meter(run)
    meter.limit = LEAST_WORK + SHARE_OF_SEARCH * run.work
    cases = Cases(problem, outcome.labelled)
    with Contest(outcome, cases, NARROW, meter) as contest:
        contest.gather()
        if len(contest.members) < 2:
            return ()
        meter.limit = meter.spent + LEAST_WORK + CHECKING_WORK * len(outcome.standings.judge.evidence.sample)
        found = _Rivalry(contest, outcome, is_made_up=bool(cases.made_up_places)).rivals()
        return tuple(islice(found, MOST_RIVALS))


class _Rivalry:
    def __init__(self, contest: Contest, outcome: Outcome, is_made_up: bool) -> None:
        self._contest, self._problem, self._standings = contest, outcome.problem, outcome.standings
        self._is_made_up = is_made_up
        self._best = contest.members[0]
        self._outputs = self._best.program.outputs if is_made_up or self._is_function else ()

    @property
    def _is_function(self) -> bool:
        return self._best.program.kind is Kind.FUNCTION

    def rivals(self) -> Iterator[Rival]:
        contest, objective = self._contest, self._standings.objective
        rows = self._smallest_first(contest.rows)
        says = self._first_answers(rows) if self._outputs else self._proofs(rows)
        differs = (says != says[0]) & (says != _UNKNOWN) & (says[0] != _UNKNOWN)
        if self._outputs:
            inputs = [np.delete(each, self._outputs, axis=1) for each in (rows, self._problem.task.pos.ids)]
            differs &= ~among(*inputs)
        limit = self._score(self._best) + NEARLY_AS_GOOD * objective.literal_bits
        scored, seen = [], set[bytes]()
        for number in sorted(
            np.flatnonzero(differs.any(axis=1)), key=lambda n: contest.score(contest.members[n])
        ):
            member = contest.members[number]
            is_threshold = self._is_made_up and _outline(member.edited) == _outline(self._best.program)
            if not is_threshold and says[number].tobytes() not in seen and len(seen) < 2 * MOST_RIVALS:
                seen.add(says[number].tobytes())
                scored.append((round(self._score(member), 4), number))
        for bits, number in sorted(scored):
            if bits <= limit and self._holds_up(contest.members[number]):
                case = self._deciding(differs[number], says[0], says[number])
                rival = self._rival(contest.members[number], rows[case], says[0, case], says[number, case])
                if self._is_confirmed(rival, contest.members[number], rows[case]):
                    yield rival

    def _smallest_first(self, rows: Ids) -> Ids:
        if not self._is_made_up:
            return rows[np.lexsort(rows.T[::-1])]
        sizes = [weight(row) for row in Rows(rows, self._problem.relations.symbols)]
        return rows[np.argsort(sizes, kind="stable")]

    def _proofs(self, rows: Ids) -> Ids:
        """For each member and case: PROVED, FAILED or unknown."""
        marks = self._contest.marks(rows)
        return np.where((marks == PROVED) | (marks == FAILED), marks, _UNKNOWN).astype(np.int32)

    def _first_answers(self, rows: Ids) -> Ids:
        """For each member and case, the id of its first answer to the case's inputs, as a tuple."""
        symbols = self._problem.relations.symbols
        says = np.full((len(self._contest.members), len(rows)), _NO_ANSWER, np.int32)
        found = self._contest.first_answers(rows, self._outputs)
        says[found[:, 0], found[:, 1]] = symbols.intern_all(list(Rows(found[:, 2:], symbols)))
        return says

    def _deciding(self, differs: Mask, own: Ids, other: Ids) -> int:
        """The first case on which they differ; of a function, one that both answer, if there is any."""
        both_answer = differs & (own != _NO_ANSWER) & (other != _NO_ANSWER)
        return int((both_answer if both_answer.any() else differs).argmax())

    def _score(self, member: Member) -> float:
        """Its whole score, which takes Prolog to find."""
        if member.edit.removed or member.edit.added:
            return self._standings.score(member.verdict)
        return self._standings.score(member.leader)

    def _holds_up(self, member: Member) -> bool:
        """Whether it errs about as seldom as the best on all the judged examples, and not just a window."""
        sample, window = self._standings.judge.evidence.sample, self._standings.judge.window
        if len(sample) <= len(window) or not member.edit.removed:
            return True
        is_computed = (
            self._contest.examples_for(member.trials, window.pos, window.neg).checks == COMPUTED
        ).any()
        examples = Examples.of(sample.pos, sample.neg, COMPUTED if is_computed else HOLDS).in_turns()
        allowed = member.leader.fit.errors
        for start in range(0, len(sample), A_PIECE):  # Most that fail do so early.
            piece = examples.take(slice(start, start + A_PIECE))
            allowed -= int(piece.errors(member.trials.marks([member.edit], piece, allowed)).sum())
            if allowed < 0 or member.trials.meter.over:
                return False
        return True

    def _is_confirmed(self, rival: Rival, member: Member, row: Ids) -> bool:
        """Whether the one that gave no answer really has none, and was not just short of inferences."""
        if not self._outputs or (rival.theory_proves and rival.rival_proves):
            return True
        silent = member if rival.theory_proves else self._best
        trials = replace(silent.trials, outputs=self._outputs, limit=CONFIRMING * silent.trials.limit)
        [[mark]] = trials.marks([silent.edit], Examples.of(row[None], row[None][:0], COMPUTED))
        return bool(mark == FAILED) and not len(trials.answers([silent.edit], row[None], self._outputs))

    def _rival(self, member: Member, row: Ids, own: int, other: int) -> Rival:
        program, symbols = member.edited, self._problem.relations.symbols
        name = program.target.name
        if self._outputs:
            ours, theirs = (
                None if n == _NO_ANSWER else Struct(name, items_of(symbols.terms[n])) for n in (own, other)
            )
        else:
            goal = Struct(name, Rows(row[None], symbols)[0])
            ours, theirs = (goal, None) if own == PROVED else (None, goal)
        fields = replace(program, outputs=self._outputs).fields()
        return Rival(**fields, theory_proves=ours, rival_proves=theirs)


def _outline(program: Program) -> list[Clause]:
    """Its clauses with no regard to where their thresholds lie."""

    def blanked(goal: Struct) -> Struct:
        if goal.predicate not in COMPARISONS or not any(isinstance(arg, int | float) for arg in goal.args):
            return goal
        args = tuple(0 if isinstance(arg, int | float) else arg for arg in goal.args)
        return Struct("<", args if "<" in goal.name else args[::-1])

    return [
        Clause(clause.head, tuple(map_goals(goal, blanked) for goal in clause.body)).canonical()
        for clause in program.clauses
    ]
