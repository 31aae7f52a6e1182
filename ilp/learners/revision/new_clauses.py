"""The edits that add a clause which the default search has learned."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ilp.learners.revision.prices import CHANGE
from ilp.logic.clauses import Clause, folded
from ilp.logic.goals import CUT
from ilp.logic.rows import Ids, Rows
from ilp.logic.terms import Struct, Var
from ilp.models.portfolio import Portfolio
from ilp.search.edits.edit import Clauses, Edit
from ilp.search.edits.trials import Examples
from ilp.search.problem import Problem
from ilp.search.verdict import Verdict
from ilp.task.flat_modes import unflattened
from ilp.work.events import Run

PATIENCE = 0.2
"""The share of the usual patience that such a search gets."""
MOST_PROGRAMS = 12
"""Of those that it proposed, the best so many give their clauses."""


def for_missed(problem: Problem, clauses: Clauses, missed: Ids, judged: Examples, run: Run) -> Iterator[Edit]:
    """Clauses without recursion for the positives that the rules miss."""
    symbols, task = problem.relations.symbols, problem.task
    if task.neg is None and not judged.is_positive.all():  # The other positives must not turn negative.
        task = task.replace(neg=Rows(judged.rows[~judged.is_positive], symbols))
    task = task.replace(pos=Rows(missed, symbols))
    options = replace(problem.options, patience=PATIENCE, is_subtask=True)
    subtask = Problem(task, replace(problem.language, recursion=False), options)
    yield from _edits(subtask, clauses, run)


def for_all(problem: Problem, clauses: Clauses, run: Run) -> Iterator[Edit]:
    """The clauses of programs for the whole task, which may call the target."""
    options = replace(problem.options, patience=PATIENCE, is_subtask=True)
    yield from _edits(Problem(problem.task, problem.language, options), clauses, run)


def _edits(problem: Problem, clauses: Clauses, run: Run) -> Iterator[Edit]:
    """Each proposed clause, beside each of the target's or in its place. With helpers, it only goes last.

    So do all the clauses of the best program together, since a recursion is worth nothing in part.
    """
    portfolio, target = Portfolio(problem), problem.task.target
    best, score = portfolio.search(run), portfolio.standings.objective.score
    proposals = [best, *sorted(portfolio.standings, key=lambda each: score(each.fit))[:MOST_PROGRAMS]]
    places = [n for n, clause in enumerate(clauses) if clause.head.predicate == target]
    has_cuts = any(CUT in clauses[place].body for place in places)
    taken = {clause.head.predicate for clause in clauses}
    model = clauses[places[-1]].head
    whole = dict(_clauses(best, problem, model))
    if len(whole) > 1 and len(whole) == len(best.clauses):
        own = {clause.canonical() for clause in clauses}
        added = (*(c for c in whole if c.canonical() not in own), *max(whole.values(), key=len))
        if added and taken.isdisjoint(each.predicate for each in best.inventions):
            yield Edit(places[-1] + 1, 0, added, best.fit.cost)
            yield Edit(places[-1], 1, added, best.fit.cost + CHANGE)
    for clause, helpers in dict.fromkeys(
        each for verdict in proposals for each in _clauses(verdict, problem, model)
    ):
        price = sum(problem.cost(each, problem.pos) for each in (clause, *helpers))
        if taken.isdisjoint(each.head.predicate for each in helpers):
            yield Edit(places[-1] + 1, 0, (clause, *helpers), price)
            yield Edit(places[-1], 1, (clause, *helpers), price + CHANGE)
        if not helpers:
            committed = Clause(clause.head, (*clause.body, CUT)) if has_cuts else clause
            yield from (Edit(place, 0, (committed,), price) for place in reversed(places))
            yield from (Edit(place, 1, (committed,), price + CHANGE) for place in places[:-1])


def _clauses(verdict: Verdict, problem: Problem, model: Struct) -> Iterator[tuple[Clause, Clauses]]:
    """Each of its clauses with the helpers that go with it, unless those would have to be tabled."""
    views, invented = problem.language.views, {each.predicate for each in verdict.inventions}
    helpers = tuple(unflattened(clause, views) for each in verdict.inventions for clause in each.clauses)
    for clause in verdict.clauses:
        if clause.calls.isdisjoint(invented):
            yield _named_like(model, folded(unflattened(clause, views))), ()
        elif not any(each.is_tabled for each in verdict.inventions):
            yield _named_like(model, folded(unflattened(clause, views))), helpers


def _named_like(model: Struct, clause: Clause) -> Clause:
    """The clause with the names that the user's head gives to the same arguments."""
    names = {each: each.name for each in clause.variables}
    for own, theirs in zip(clause.head.args, model.args, strict=True):
        if isinstance(own, Var) and isinstance(theirs, Var) and theirs.name:
            names[own] = theirs.name
    return clause.with_names(names)
