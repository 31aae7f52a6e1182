"""What it costs to say how the user's rules were changed, in literals."""

from __future__ import annotations

from math import inf

import numpy as np

from ilp.language.prices import MEMORISING, price_of_choice
from ilp.learners.revision.draft import Draft
from ilp.logic.clauses import is_fact
from ilp.logic.rows import among
from ilp.relations.window import spread
from ilp.search.edits.edit import Edit
from ilp.search.edits.trials import Trials
from ilp.search.judge import ASKED
from ilp.search.problem import Problem
from ilp.search.shapes import numbers_in

CHANGE = 1
"""For any edit, beside saying where it is and what is new."""
FURTHER_CHANGE = 0.75
"""For each after the first. Rules seldom have many slips, and two small edits fit by chance more easily."""
LOOSE = 0.25
MOST_TIED = 2
"""For each more variable that it leaves to occur once. It earns as much for so many that it ties up."""
NEGATIVE = 0.5
"""For a new negative number. `X + 1` reads better than `X - -1`."""
NOT_COMPUTING = 2.5
"""If the target seems a function, and rules that fit do not give its outputs and then end."""


class EditPrices:
    """Those of the edits of one draft, which `trials` has."""

    def __init__(self, problem: Problem, draft: Draft, trials: Trials) -> None:
        self._problem, self._draft, self._trials = problem, draft, trials
        self.least, self._facts = least_price(draft), sum(map(is_fact, draft.clauses))

    def before_running(self, edit: Edit) -> float:
        """All that the edit's text shows. It is infinite if the edit is not allowed."""
        if not self._is_allowed(edit):
            return inf
        loosening = edit.loosening(self._draft.clauses) if edit.removed and edit.added else 0
        old = self._draft.clauses[edit.place : edit.place + edit.removed]
        which_fact = price_of_choice(self._facts) if any(map(is_fact, old)) else 0
        negatives = [sum(each < 0 for each in numbers_in(goals)) for goals in (edit.new, edit.old)]
        sign = NEGATIVE if negatives[0] > negatives[1] else 0
        return self.least + which_fact + sign + edit.choice + LOOSE * max(loosening, -MOST_TIED)

    def after_running(self, edit: Edit, errors: int) -> float:
        """The rest: for a further constant, which may single out the few that it mends, and for outputs."""
        draft, constants_in = self._draft, self._problem.prices.constants_in
        old = draft.clauses[edit.place : edit.place + edit.removed]
        names_more = sum(map(constants_in, edit.added)) > sum(map(constants_in, old))
        is_base_case = not edit.removed and not any(clause.body for clause in edit.added)
        memorising = MEMORISING / (draft.error_count - errors) if names_more and not is_base_case else 0
        return memorising + (0 if errors else NOT_COMPUTING * (1 - self._computed_share(edit)))

    def _is_allowed(self, edit: Edit) -> bool:
        """Whether it keeps the limits, and does not just list an example."""
        limits, target, clauses = self._problem.limits, self._problem.task.target, self._draft.clauses
        if not all(map(limits.may_write, edit.added)):
            return False
        if len(edit.added) > edit.removed and not limits.within(max_clauses=len(edit.applied_to(clauses))):
            return False
        own, new = ([c for c in each if c.head.predicate == target] for each in (clauses, edit.added))
        may_have_facts = any(map(is_fact, own)) or any(clause.is_recursive for clause in (*own, *new))
        return may_have_facts or not any(map(is_fact, new))

    def _computed_share(self, edit: Edit) -> float:
        outputs, positives = self._problem.seeming_outputs, self._problem.task.pos.ids
        if not outputs or self._problem.task.kind.is_of_rows:
            return 1
        asked = positives[spread(len(positives), ASKED)]
        answers = self._trials.answers([edit], asked, outputs, most=2)
        is_listed = among(answers[:, 2:], positives)
        return len(np.setdiff1d(answers[is_listed, 1], answers[~is_listed, 1])) / len(asked)


def least_price(draft: Draft) -> float:
    """The price of an edit of this draft that says nothing new, such as dropping a goal."""
    where = price_of_choice(sum(clause.size for clause in draft.clauses if not is_fact(clause)))
    return CHANGE + where + (FURTHER_CHANGE if draft.parent else 0)
