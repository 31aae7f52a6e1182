"""Best-first search over edits of the user's rules.

A draft's score is the default search's, with the price of its edits in place of its own length: the rules
that were given cost nothing. So an edit must mend more than chance would, and the fewest edits win.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import tee
from math import inf
from typing import NamedTuple

from ilp.language.refinement.reach import Reach
from ilp.learners.revision import new_clauses
from ilp.learners.revision.draft import Draft
from ilp.learners.revision.prices import CHANGE, EditPrices, least_price
from ilp.learners.revision.race import Race
from ilp.logic.rows import Floats
from ilp.objective.score import Fit
from ilp.phrases import quantity
from ilp.relations.window import spread
from ilp.search.edits.added_steps import added_calls, base_cases, twins
from ilp.search.edits.added_tests import AddedTests
from ilp.search.edits.constants import constant_edits
from ilp.search.edits.edit import NO_EDIT, Edit
from ilp.search.edits.rewrites import Rewriter
from ilp.search.edits.trials import COMPUTED, Examples, Trials
from ilp.search.judge import ASKED
from ilp.search.problem import Problem
from ilp.search.standings import OUTPUT
from ilp.work.events import Progress, Run

MOST_IDLE = 3
"""So many drafts in a row may be edited without giving a better one."""
LEAST_LIMIT = 3000
LIMIT_FACTOR = 20
"""An edit's goal may take so many inferences, or so many times the most that the user's rules take."""
TABLING = 20
"""The first goal of a target that is newly tabled may take so many times more, since it fills the table."""
TIMED = 2000
OBSERVED = 300
"""The examples on which the rules are timed; and those, wrong and right, whose values suggest constants."""
REFINED_ON = 60
TESTS_A_PLACE = 40
"""Likewise for the refiner, and the tests that it offers for one place in a clause."""

# About the least that an edit of each kind costs, beyond one that only drops something. A learned clause
# may cost less, but is seldom worth its search where another edit is exact.
NEW_GOAL = 0.7
OTHER_TEST = 1.5
NEW_CLAUSE = 4.5


class _Kind(NamedTuple):
    floor: float
    edits: Iterable[Edit]
    tables_target: bool = False


class Revision:
    """`trials` has the user's rules. `tabling` has them with the target tabled, if that may be tried."""

    def __init__(
        self, problem: Problem, examples: Examples, weights: Floats, trials: Trials, tabling: Trials | None
    ) -> None:
        self._problem, self._examples, self._weights = problem, examples, weights
        self._trials, self._tabling = trials, tabling
        self._objective = problem.objective
        is_function = bool((examples.checks == COMPUTED).any())
        self._computes_terms = is_function and problem.has_endless_values and not problem.task.kind.is_of_rows
        if is_function:  # Any other output is wrong, listed or not.
            self._objective = self._objective.on(problem.pos, max(problem.pos, problem.neg))
        self._tests = AddedTests(problem, Reach.at(1)._replace(doubts_guesses=True))

    def best(self, run: Run) -> Draft:
        best = self._start()
        waiting, idle = [best], 0
        while waiting and idle < MOST_IDLE * run.effort and not run.over:
            draft = waiting.pop(0)
            if self._objective.score(Fit(draft.price + least_price(draft), 0, 0)) >= self._score(best):
                continue
            changes, errors = quantity(len(best.history()) - 1, "change"), quantity(best.error_count, "error")
            run.emit(Progress(f"Best so far: {changes}, {errors}"))
            idle += 1
            for child in self._children(draft, best, run):
                if self._score(child) < self._score(best):
                    best, idle = child, 0
                if all((child.errors != each.errors).any() or child.price < each.price for each in waiting):
                    waiting.append(child)
            waiting.sort(key=lambda each: (each.error_count, each.price))
        return best

    def _score(self, draft: Draft) -> float:
        """In bits. As in the default search, to compute an output is worth more than to test it."""
        is_positive = self._examples.is_positive
        missed, wrong = (
            round(self._weights[draft.errors & side].sum()) for side in (is_positive, ~is_positive)
        )
        uncomputed = min(ASKED, missed) if self._computes_terms else 0
        return (
            self._objective.score(Fit(draft.price, missed, wrong))
            + OUTPUT * uncomputed * self._objective.literal_bits
        )

    def _start(self) -> Draft:
        """The user's rules with their errors. It also sets the limit under which their edits run."""
        trials, examples = self._trials, self._examples
        trials.fit_limit(examples.take(spread(len(examples.rows), TIMED)), LEAST_LIMIT, LIMIT_FACTOR)
        errors = examples.errors(trials.own_marks(examples, patient=True))
        if errors.any():  # They may only be slower than those that were timed.
            unhurried, doubted = replace(trials, limit=trials.engine.inferences), examples.take(errors)
            errors[errors.copy()] = doubted.errors(unhurried.own_marks(doubted))
        return Draft(trials.clauses, tuple(range(len(trials.clauses))), errors)

    def _children(self, draft: Draft, best: Draft, run: Run) -> Iterator[Draft]:
        """The best edits of each kind, until an exact draft is known that no further kind could undercut."""
        exact_price = inf if best.error_count else best.price
        for floor, edits, tables_target in self._kinds(draft, run):
            if exact_price <= draft.price + least_price(draft) + floor or run.over:
                return
            is_tabled = draft.is_tabled or tables_target
            trials = self._trials_for(draft, is_tabled)
            race = Race(trials, EditPrices(self._problem, draft, trials), self._examples, draft.errors)
            for edit, price, errors in race.winners(edits):
                tabling = CHANGE if tables_target and edit != NO_EDIT else 0
                child = draft.edited(edit, price + tabling, errors, is_tabled)
                exact_price = exact_price if child.error_count else min(exact_price, child.price)
                yield child

    def _kinds(self, draft: Draft, run: Run) -> Iterator[_Kind]:
        """The kinds of edit, cheapest first. None is listed until it is run."""
        problem, clauses, trials = self._problem, draft.clauses, self._trials_for(draft, draft.is_tabled)
        wrong, right = (self._examples.take(side).in_turns() for side in (draft.errors, ~draft.errors))
        few = wrong.take(slice(REFINED_ON)).followed_by(right.take(slice(REFINED_ON)))
        rewriter, may_table = (
            Rewriter(problem, clauses, of_people=True),
            bool(self._tabling) and not draft.is_tabled,
        )

        yield _Kind(-inf, rewriter.edits())
        if problem.language.declared.names_constants:
            yield _Kind(0, constant_edits(trials, wrong.rows[:OBSERVED], right.rows[:OBSERVED]))
        if may_table and any(clause.is_recursive for clause in clauses):
            yield _Kind(0, [NO_EDIT], tables_target=True)
        yield _Kind(NEW_GOAL, added_calls(problem, clauses, rewriter.callable))
        yield _Kind(NEW_GOAL, self._tests.beside(trials, few, few.rows[:0], TESTS_A_PLACE))
        yield _Kind(OTHER_TEST, base_cases(problem, clauses))
        yield _Kind(OTHER_TEST, self._tests.instead(trials, few, few.rows[:0], TESTS_A_PLACE))
        yield _Kind(OTHER_TEST, twins(rewriter, clauses))
        # These take a whole search. A later draft gets one only if all that it lacks is some positives.
        missed = wrong.rows[wrong.is_positive]
        if len(missed) and (draft.parent is None or wrong.is_positive.all()):
            yield _Kind(NEW_CLAUSE, new_clauses.for_missed(problem, clauses, missed, self._examples, run))
        if draft.parent is None and not problem.task.kind.is_of_rows:
            learned, again = tee(new_clauses.for_all(problem, clauses, run))
            yield _Kind(NEW_CLAUSE, learned)
            if may_table:
                yield _Kind(NEW_CLAUSE, (e for e in again if e.added[0].is_recursive), tables_target=True)

    def _trials_for(self, draft: Draft, is_tabled: bool) -> Trials:
        if is_tabled and self._tabling:
            return replace(self._tabling, clauses=draft.clauses, limit=self._trials.limit * TABLING)
        return replace(self._trials, clauses=draft.clauses)
