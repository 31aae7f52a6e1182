"""Best-first search over edits of the user's rules.

A draft's score is the default search's, with the price of its edits in place of its own length: the rules
that were given cost nothing. So an edit must mend more than chance would, and the fewest edits win.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import tee

import numpy as np

from ilp.language.prices import MEMORISING, price_of_choice
from ilp.language.refinement.reach import Reach
from ilp.learners.revision import new_clauses
from ilp.learners.revision.draft import Draft
from ilp.learners.revision.race import winners
from ilp.logic.clauses import is_fact
from ilp.logic.rows import Floats, Ids
from ilp.objective.score import Fit
from ilp.phrases import quantity
from ilp.relations.window import spread
from ilp.search.edits.added_steps import added_calls, base_cases, twins
from ilp.search.edits.added_tests import AddedTests
from ilp.search.edits.constants import constant_edits
from ilp.search.edits.edit import NO_EDIT, Edit
from ilp.search.edits.rewrites import Rewriter
from ilp.search.edits.trials import COMPUTED, Examples, Trials
from ilp.search.problem import Problem
from ilp.work.events import Progress, Run
from ilp.work.meter import SECOND, Meter

CHANGE = 1
"""The price of any edit in literals, beside that of saying where it is and what is new."""
LOOSE = 0.25
"""For each more variable that it leaves to occur once. One that it ties up earns as much."""
MOST_TIED = 2
LEAST_ADDITION = CHANGE + 0.5
"""About the least that an edit costs which adds something."""

WORK_A_KIND = 3 * SECOND
"""For one kind of edit of one draft."""
MOST_IDLE = 3
"""So many drafts in a row may be edited without giving a better one."""
LEAST_LIMIT = 3000
LIMIT_FACTOR = 20
"""An edit's goal may take so many inferences, or so many times the most that the user's rules take."""
TIMED = 2000
OBSERVED = 300
"""The examples on which the rules are timed; and those, wrong and right, whose values suggest constants."""
REFINED_ON = 60
"""Likewise, for the refiner."""
TESTS_A_PLACE = 40
TABLING = 20
"""The first goal of a tabled predicate may take so many times more, since it fills the tables."""
LEAST_CLAUSE = CHANGE + 3
"""A learned clause is sought unless an exact edit costs less than this."""


class Revision:
    """`trials` has the user's rules. `tabling` has them with the target tabled, unless it is so already."""

    def __init__(
        self, problem: Problem, examples: Examples, weights: Floats, trials: Trials, tabling: Trials | None
    ) -> None:
        self._problem, self._examples, self._weights = problem, examples, weights
        self._trials, self._tabling = trials, tabling
        self._meter: Meter = trials.meter
        self._objective = problem.objective
        if (examples.checks == COMPUTED).any():  # Any other output is wrong, listed or not.
            self._objective = self._objective.on(problem.pos, max(problem.pos, problem.neg))
        self._tests = AddedTests(problem, Reach.at(2))

    def best(self, run: Run) -> Draft:
        clauses = self._trials.clauses
        best = self._start(Draft(clauses, tuple(range(len(clauses))), np.zeros(0, np.bool_)))
        waiting, idle = [best], 0
        while waiting and idle < MOST_IDLE * run.effort and not run.over:
            draft = waiting.pop(0)
            if self._score_if_exact(draft.price + CHANGE) >= self.score(best):
                continue
            changes, errors = quantity(len(best.history()) - 1, "change"), quantity(best.error_count, "error")
            run.emit(Progress(f"Best so far: {changes}, {errors}"))
            idle += 1
            for child in self._children(draft, run):
                if self.score(child) < self.score(best):
                    best, idle = child, 0
                if all((child.errors != each.errors).any() or child.price < each.price for each in waiting):
                    waiting.append(child)
            waiting.sort(key=lambda each: (each.error_count, each.price))
        return best

    def score(self, draft: Draft) -> float:
        """In bits."""
        is_positive = self._examples.is_positive
        missed, wrong = (
            round(self._weights[draft.errors & side].sum()) for side in (is_positive, ~is_positive)
        )
        return self._objective.score(Fit(draft.price, missed, wrong))

    def _score_if_exact(self, price: float) -> float:
        return self._objective.score(Fit(price, 0, 0))

    def _start(self, draft: Draft) -> Draft:
        """The user's rules with their errors. It also sets the limit under which their edits run."""
        trials, examples = self._trials, self._examples
        trials.fit_limit(examples.take(spread(len(examples.rows), TIMED)), LEAST_LIMIT, LIMIT_FACTOR)
        errors = examples.errors(trials.own_marks(examples, patient=True))
        if errors.any():  # They may only be slower than those that were timed.
            unhurried = replace(trials, limit=trials.engine.inferences)
            errors[errors] = examples.take(errors).errors(unhurried.own_marks(examples.take(errors)))
        return replace(draft, errors=errors)

    def _children(self, draft: Draft, run: Run) -> Iterator[Draft]:
        """The best edits of each kind, until one is exact and no further kind could be cheaper."""
        trials = self._trials_for(draft, draft.is_tabled)
        least = np.inf
        for floor, is_tabled, edits in self._kinds(draft, trials, run):
            if least <= floor or run.over:
                return
            self._meter.allow(WORK_A_KIND)
            on = self._trials_for(draft, is_tabled)
            tabling = CHANGE * (is_tabled != draft.is_tabled)
            for edit, price, errors in winners(
                on, edits, partial(self._price, draft), self._examples, draft.errors
            ):
                price += tabling * (edit != NO_EDIT) + self._surcharge(draft, edit, int(errors.sum()))
                if np.isfinite(price):
                    yield draft.edited(edit, price, errors, is_tabled)
                    least = least if errors.any() else min(least, price)

    def _kinds(self, draft: Draft, trials: Trials, run: Run) -> Iterator[tuple[float, bool, Iterable[Edit]]]:
        """Each kind of edit, with about the least that one costs, and whether it is run tabled."""
        problem, clauses, tabled = self._problem, draft.clauses, draft.is_tabled
        wrong, right = (self._examples.take(side).in_turns() for side in (draft.errors, ~draft.errors))
        rewriter = Rewriter(problem.task, clauses)
        yield 0, tabled, rewriter.edits()
        if problem.language.declared.names_constants:
            yield 0, tabled, constant_edits(trials, wrong.rows[:OBSERVED], right.rows[:OBSERVED])
        may_table = self._tabling is not None and not tabled
        if may_table and any(clause.is_recursive for clause in clauses):
            yield 0, True, [NO_EDIT]
        few = wrong.take(slice(REFINED_ON)).followed_by(right.take(slice(REFINED_ON)))
        arguments = (trials, few, few.rows[:0], TESTS_A_PLACE)
        yield LEAST_ADDITION, tabled, self._tests.beside(*arguments)
        yield LEAST_ADDITION, tabled, added_calls(problem, clauses, rewriter.callable)
        yield LEAST_ADDITION, tabled, base_cases(problem, clauses)
        yield LEAST_ADDITION + 1, tabled, self._tests.instead(*arguments)
        yield LEAST_ADDITION + 1, tabled, twins(rewriter, clauses)
        missed, negatives = wrong.rows[wrong.is_positive], self._negatives()
        # A draft that errs on both signs is not just short of a clause, and a search takes long.
        if len(missed) and (draft.parent is None or wrong.is_positive.all()):
            if len(negatives):
                yield LEAST_CLAUSE, tabled, new_clauses.for_missed(problem, clauses, missed, negatives, run)
            if problem.language.recursion and draft.parent is None:
                learned, again = tee(new_clauses.for_all(problem, clauses, run))
                yield LEAST_CLAUSE, tabled, learned
                if may_table:
                    yield LEAST_CLAUSE, True, (edit for edit in again if edit.added[0].is_recursive)

    def _negatives(self) -> Ids:
        listed = self._problem.task.neg
        return self._examples.rows[~self._examples.is_positive] if listed is None else listed.ids

    def _trials_for(self, draft: Draft, is_tabled: bool) -> Trials:
        trials = self._tabling if is_tabled and self._tabling else self._trials
        return replace(
            trials, clauses=draft.clauses, limit=self._trials.limit * (TABLING if is_tabled else 1)
        )

    def _price(self, draft: Draft, edit: Edit) -> float:
        """In literals. It is infinite for an edit that breaks a limit, or that only lists an example."""
        problem = self._problem
        clauses = edit.applied_to(draft.clauses)
        if not all(map(problem.limits.may_write, edit.added)):
            return np.inf
        if len(clauses) > len(draft.clauses) and not problem.limits.within(max_clauses=len(clauses)):
            return np.inf
        target = problem.task.target
        own, new = ([c for c in each if c.head.predicate == target] for each in (draft.clauses, edit.added))
        if any(map(is_fact, new)) and not any(clause.is_recursive or is_fact(clause) for clause in own):
            return np.inf
        where = price_of_choice(sum(clause.size for clause in draft.clauses))
        loosening = edit.loosening(draft.clauses) if edit.removed and edit.added else 0
        return CHANGE + where + edit.choice + LOOSE * max(loosening, -MOST_TIED)

    def _surcharge(self, draft: Draft, edit: Edit, errors: int) -> float:
        """The price of a further constant, which may single out the few examples that it mends."""
        prices, old = self._problem.prices, draft.clauses[edit.place : edit.place + edit.removed]
        names_more = sum(map(prices.constants_in, edit.added)) > sum(map(prices.constants_in, old))
        is_base = all(not clause.body for clause in edit.added)
        return MEMORISING / (draft.error_count - errors) if names_more and not is_base else 0
