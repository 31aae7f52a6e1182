"""The theories that fit about as well as the best, and what each says of the same cases.

They are the **leaders**, which the searches proposed, and the programs that are one edit away from those.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from ilp.engine.client import PROVED
from ilp.language.refinement.reach import Reach
from ilp.logic.rows import Ids, distinct_rows
from ilp.objective.score import Fit
from ilp.program.program import Program
from ilp.relations.window import spread
from ilp.search.edits.added_tests import AddedTests
from ilp.search.edits.edit import NO_EDIT, Edit
from ilp.search.edits.rewrites import Rewriter
from ilp.search.edits.trials import (
    COMPUTED,
    EDITS_A_REQUEST,
    NOT_RUN,
    Examples,
    Marks,
    Trials,
    trials_of,
)
from ilp.search.pool import Found
from ilp.search.questions.cases import Cases
from ilp.search.questions.outcome import Outcome
from ilp.search.verdict import Verdict
from ilp.work.meter import Meter

REFINED_ON = 60
"""The examples, and the cases, on whose values the refiner looks for tests."""
LOOSE = 0.6
"""The price of leaving a variable to occur once, which no search would have proposed."""
LEAST_LIMIT = 500
LIMIT_FACTOR = 5
"""An edit's goal may take so many inferences, or so many times the most that its leader's take."""
RUN_FORWARDS = 40
"""The tuples whose arguments are left unbound in turn, to find cases that a theory proves."""


class Breadth(NamedTuple):
    """How widely to look."""

    margin: float
    """The most that a theory may score above the best, in literals."""
    leaders: int
    edited: int
    """The first so many leaders are edited."""
    tests: int
    """That are tried at one place in a clause."""
    members: int
    cases: int
    """Of each kind: drawn, linked, near a positive, and near what a theory proves."""
    reach: Reach


@dataclass
class Member:
    """One of the competing theories: a leader with an edit."""

    leader: Verdict
    program: Program
    """The leader's."""
    trials: Trials
    edit: Edit
    fit: Fit

    @property
    def edited(self) -> Program:
        return replace(self.program, clauses=self.edit.applied_to(self.program.clauses))

    @property
    def verdict(self) -> Verdict:
        """The edited program's, with its clauses written out."""
        program = self.edited
        theory = tuple(Found(clause, np.empty(0, np.uint64), 0) for clause in program.own)
        inventions = tuple(
            replace(each, clauses=tuple(c for c in program.clauses if c.head.predicate == each.predicate))
            for each in self.leader.inventions
        )
        return replace(self.leader, theory=theory, inventions=inventions, fit=self.fit)


class Contest:
    """Its trials last until it leaves a `with`."""

    def __init__(self, outcome: Outcome, cases: Cases, breadth: Breadth, meter: Meter) -> None:
        problem, standings = outcome.problem, outcome.standings
        self._outcome, self._problem, self._standings = outcome, problem, standings
        self._cases, self._breadth, self._meter = cases, breadth, meter
        self._objective, self._stack = standings.objective, ExitStack()
        self._tests = AddedTests(problem, breadth.reach)
        self.members: list[Member] = []
        """The best theory comes first."""
        self.rows = problem.task.pos.ids[:0]
        """The cases."""

    def __enter__(self) -> Contest:
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def gather(self) -> None:
        """Find the members and the cases."""
        best, breadth, positives = self._outcome.best, self._breadth, self._problem.task.pos.ids
        cases, count = self._cases, breadth.cases
        self.rows = distinct_rows(cases.near(positives, count), cases.drawn(count), cases.linked(count))
        if not len(self.rows):
            return
        worst = self._objective.score(best.fit) + breadth.margin * self._objective.literal_bits
        leaders = [self._leader(verdict) for verdict in self._leading(best, worst)]
        proved = self._proved_by(leaders)
        self.rows = distinct_rows(proved, self.rows, cases.near(proved, count))
        edited = [member for each in leaders[: breadth.edited] for member in self._neighbours(each, worst)]
        edited.sort(key=self.score)
        self.members = [*leaders, *edited[: breadth.members]]
        self.rows = distinct_rows(self.rows, self._proved_by(edited[: breadth.leaders]))

    def score(self, member: Member) -> float:
        """The bits of its length and its errors."""
        return self._objective.score(member.fit)

    def marks(self, rows: Ids) -> Marks:
        """What each member says of each tuple. Those that there was no work left for are NOT_RUN."""
        examples, marks = Examples.of(rows, rows[:0]), np.full((len(self.members), len(rows)), NOT_RUN)
        for trials, numbers in _by_trials(self.members):
            marks[numbers] = trials.marks([self.members[number].edit for number in numbers], examples)
        return marks.astype(np.int8)

    def first_answers(self, rows: Ids, outputs: tuple[int, ...]) -> Ids:
        """Each member's first answer to each row's inputs: the member's number, the row's, and a tuple."""
        found = []
        for trials, numbers in _by_trials(self.members):
            answers = trials.answers([self.members[number].edit for number in numbers], rows, outputs)
            answers[:, 0] = np.take(numbers, answers[:, 0])
            found.append(answers)
        return np.concatenate(found)

    def examples_for(self, trials: Trials, pos: Ids, neg: Ids) -> Examples:
        """The examples with their checks. A program that computes their outputs must go on doing so."""
        tested, computed = Examples.of(pos, neg), Examples.of(pos, neg, COMPUTED)
        if not trials.outputs:
            return tested
        errors = [each.errors(trials.own_marks(each)).sum() for each in (tested, computed)]
        return computed if errors[1] <= errors[0] else tested

    def _leading(self, best: Verdict, worst: float) -> list[Verdict]:
        """The best, and the proposals that come nearest to it."""
        score = self._objective.score
        others = [
            each for each in self._standings if each.clauses != best.clauses and score(each.fit) <= worst
        ]
        return [best, *sorted(others, key=lambda each: score(each.fit))][: self._breadth.leaders]

    def _leader(self, verdict: Verdict) -> Member:
        program, engine = self._outcome.as_program(verdict), self._problem.task.background.engine
        trials = self._stack.enter_context(trials_of(program, engine, self._meter))
        window = self._standings.judge.window
        timed = Examples.of(window.pos, window.neg).in_turns()
        trials.fit_limit(timed.take(slice(REFINED_ON)), LEAST_LIMIT, LIMIT_FACTOR)
        return Member(verdict, program, trials, NO_EDIT, verdict.fit)

    def _proved_by(self, members: Sequence[Member]) -> Ids:
        """Cases that the members prove, found by running them. Few drawn cases are true of a rare target."""
        problem, found = self._problem, [self.rows[:0]]
        arity, made_up = problem.task.target.arity, self._cases.made_up_places
        starts = distinct_rows(self.rows[spread(len(self.rows), RUN_FORWARDS)])
        for trials, numbers in _by_trials(members):
            outputs = trials.outputs or problem.seeming_outputs
            ways: list[tuple[int, ...]] = (
                [outputs] if outputs else [(place,) for place in range(arity) if place not in made_up]
            )
            if not made_up and arity > 2:
                ways.append(tuple(range(1, arity)))
            for unbound in ways:
                if arity > 1 and not self._meter.over:
                    edits = [members[number].edit for number in numbers]
                    found.append(trials.answers(edits, starts, unbound, most=2)[:, 2:])
        rows = self._cases.unknown(np.concatenate(found))
        rows = rows[self._cases.are_well_typed(rows)]
        return rows[spread(len(rows), self._breadth.cases)]

    def _neighbours(self, leader: Member, worst: float) -> Iterator[Member]:
        """The leader's edits that score no worse than that."""
        if not leader.program or self._meter.over:
            return
        window, trials = self._standings.judge.window, leader.trials
        # Each sign in turn, since most edits err on nearly all of one of them.
        examples = self.examples_for(trials, window.pos, window.neg).in_turns()
        own_errors = examples.errors(trials.own_marks(examples))
        allowed = int(own_errors.sum()) + self._slack(leader)
        seen = {trials.clauses}
        for edits in self._edits(leader, examples):
            for edit, marks in zip(edits, trials.marks(edits, examples, allowed), strict=True):
                more = examples.errors(marks).astype(int) - own_errors
                if marks[-1] == NOT_RUN or own_errors.sum() + more.sum() > allowed:
                    continue
                clauses = tuple(clause.canonical() for clause in edit.applied_to(trials.clauses))
                fit = self._fit(leader.fit, self._cost(leader, edit), examples, more)
                if (
                    clauses not in seen
                    and self._objective.score(fit) <= worst
                    and self._is_allowed(leader, edit)
                ):
                    seen.add(clauses)
                    yield replace(leader, edit=edit, fit=fit)

    def _edits(self, leader: Member, examples: Examples) -> Iterator[list[Edit]]:
        """Batches of the leader's edits, while there is work left. Each kind may take a share of that."""
        trials, most = leader.trials, self._breadth.tests
        is_proved = trials.own_marks(Examples.of(self.rows, self.rows[:0])) == PROVED
        cases = Examples(self.rows, is_proved.astype(np.int8)).in_turns().rows[:REFINED_ON]
        few = examples.take(slice(REFINED_ON))
        kinds = [
            Rewriter(self._problem, trials.clauses, of_people=False).edits(),
            self._tests.instead(trials, few, cases, most),
        ]
        if self._breadth.margin >= 1:  # Anything that is added costs a literal.
            kinds += [
                self._tests.beside(trials, few, cases, most),
                self._tests.as_clauses(trials, few, cases, most),
            ]
        for number, edits in enumerate(kinds):
            with self._meter.share(1 / (len(kinds) - number)):
                while not self._meter.over and (batch := list(islice(edits, EDITS_A_REQUEST))):
                    yield batch

    def _cost(self, leader: Member, edit: Edit) -> float:
        """The edited program's, in literals."""
        problem, served = self._problem, self._problem.pos / max(1, len(leader.program.own))
        old = leader.program.clauses[edit.place : edit.place + edit.removed]
        added, removed = (sum(problem.cost(each, served) for each in side) for side in (edit.added, old))
        return leader.fit.cost + added - removed + LOOSE * max(0, edit.loosening(leader.program.clauses))

    def _is_allowed(self, leader: Member, edit: Edit) -> bool:
        """Whether it keeps the user's own clauses, and the limits."""
        problem, old = self._problem, leader.program.clauses[edit.place : edit.place + edit.removed]
        if any(clause in problem.options.start for clause in old):
            return False
        return not problem.limits.may_refuse or all(map(problem.limits.allows, edit.added))

    def _slack(self, leader: Member) -> int:
        """The further errors that an edit may make. Unlisted tuples that it proves may be none."""
        if self._objective.unlabelled and not leader.leader.as_function:
            return 1 + self._objective.pos
        return 0 if leader.fit.exact else 1

    def _fit(self, fit: Fit, cost: float, examples: Examples, more: Ids) -> Fit:
        """The fit with that cost, and with `more` errors on the examples, scaled up to all of them."""
        is_positive, objective = examples.is_positive, self._objective
        missed = fit.missed + more[is_positive].sum() * objective.pos / is_positive.sum()
        wrong = fit.wrong + more[~is_positive].sum() * objective.neg / max(1, (~is_positive).sum())
        return Fit(cost, round(np.clip(missed, 0, objective.pos)), round(np.clip(wrong, 0, objective.neg)))


def _by_trials(members: Sequence[Member]) -> Iterator[tuple[Trials, list[int]]]:
    """The members' numbers, in groups that can be run together."""
    for trials in {id(member.trials): member.trials for member in members}.values():
        yield trials, [number for number, member in enumerate(members) if member.trials is trials]
