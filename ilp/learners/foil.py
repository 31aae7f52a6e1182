"""The default learner of relations: the best program that the portfolio of searches finds."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ilp.engine.client import PROVED
from ilp.language.directions import forwards
from ilp.logic.rows import Ids, Mask, Rows, among, distinct_rows
from ilp.models.portfolio import Portfolio
from ilp.phrases import NextStep, quantity
from ilp.program.emit import emitted_name, trial_text
from ilp.program.invention import Invention
from ilp.program.program import Program
from ilp.relations.window import Window
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.search.questions.outcome import Outcome
from ilp.search.questions.rivals import rivals_of
from ilp.search.verdict import Verdict
from ilp.task.bias import Language
from ilp.task.flat_modes import unflattened
from ilp.task.inference import infer_language
from ilp.task.kind import Kind
from ilp.task.task import Task
from ilp.work.events import ClauseFound, Event, Progress, Run

WRONG_OUTPUTS = 10
"""For each input of a declared function, so many other examples' outputs serve as negatives."""


def learn(task: Task, options: Options, run: Run) -> Program:
    outcome = search(task, options, run)
    if not options.seeks_rivals or emitted_name(task) != task.target:
        return outcome.program
    return replace(outcome.program, rivals=rivals_of(outcome, run))


def search(task: Task, options: Options, run: Run) -> Outcome:
    """The best program, with all that competed with it.

    Positives alone are read as ever, unless the program then proves a tuple that the user has refuted.
    Those are then listed as negatives, beside the other tuples that it was right not to prove.
    """
    first = _search(task, options, run)
    if options.refuted is None:
        return first
    first = first._replace(labelled=np.concatenate([first.labelled, options.refuted]))
    if not first.program or run.over or not _proves(first.program, task, options.refuted).any():
        return first
    presumed = first.standings.judge.window.neg
    negatives = distinct_rows(options.refuted, presumed[~_proves(first.program, task, presumed)])
    second = _search(task.replace(neg=Rows(negatives, task.background.symbols)), options, run)
    kind = first.program.kind if second.program.outputs else Kind.RELATION
    from_sample = first.program.from_sample and bool(_proves(second.program, task, presumed).any())
    program = replace(second.program, kind=kind, from_sample=from_sample, estimate=None)
    return second._replace(program=program, labelled=first.labelled)


def _search(task: Task, options: Options, run: Run) -> Outcome:
    language = infer_language(task).with_views()
    problem = Problem(task, language, options)
    is_function = task.kind is Kind.FUNCTION and problem.has_endless_values and not task.is_closed
    if is_function:
        problem = Problem(_with_wrong_outputs(task), language, options)
    portfolio = Portfolio(problem)
    portfolio.standings.listeners.append(lambda best: run.emit(Progress(_best_so_far(best))))
    for earlier in options.earlier:
        portfolio.standings.consider(portfolio.standings.judge.again(earlier))
    best = portfolio.search(run)
    if run.tracing:
        for event in _story(best, problem, portfolio.window):
            run.emit(event)

    def as_program(verdict: Verdict) -> Program:
        clauses = verdict.clauses
        if is_function and not verdict.outputs:
            clauses = tuple(forwards(clause, language) or clause for clause in clauses)
        return Program.of(
            task.target,
            (*(unflattened(clause, language.views) for clause in clauses), *problem.helpers),
            tabled=verdict.tabled,
            kind=Kind.FUNCTION if is_function or verdict.as_function else Kind.RELATION,
            outputs=portfolio.standings.outputs_of(verdict),
            from_sample=problem.task.neg is None and not task.is_closed and verdict.fit.wrong > 0,
        ).with_inventions([_written_out(invention, language) for invention in verdict.inventions])

    program = replace(
        as_program(best),
        notes=() if run.over else tuple(_notes(best, problem, portfolio, run)),
        estimate=portfolio.estimate(best),
    )
    return Outcome(problem, portfolio.standings, best, program, as_program, task.mentioned(), portfolio.doubt)


def _proves(program: Program, task: Task, rows: Ids) -> Mask:
    return np.asarray(task.background.engine.prove(*trial_text(program), rows) == PROVED)


def _with_wrong_outputs(task: Task) -> Task:
    """The negatives of a function of endless values: it says nothing of any input but the examples'."""
    positives, outputs = task.pos.ids, list(task.outputs)
    shifts = range(1, min(len(positives), WRONG_OUTPUTS + 1))
    rows = np.tile(positives, (len(shifts), 1))
    if shifts:
        rows[:, outputs] = np.vstack([np.roll(positives[:, outputs], shift, axis=0) for shift in shifts])
    return task.replace(neg=Rows(distinct_rows(rows[~among(rows, positives)]), task.background.symbols))


def _written_out(invention: Invention, language: Language) -> Invention:
    return replace(
        invention, clauses=tuple(unflattened(clause, language.views) for clause in invention.clauses)
    )


def _notes(best: Verdict, problem: Problem, portfolio: Portfolio, run: Run) -> Iterator[str]:
    """How far the search can be trusted. It blames only the limits that refused something."""
    tried = min(portfolio.tried, problem.language.limits.max_body or portfolio.tried)
    more_effort = f"--effort {4 * run.effort:g} may find better rules."
    if best.fit.exact:
        calls = sum(clause.size - 1 for clause in best.clauses)
        if run.effort > 1 and len(best.theory) == 1 and not best.inventions and calls <= tried + 1:
            yield "No clause of fewer calls does as well, so more effort would not find one."
        elif portfolio.may_have_memorised:
            yield f"The rules are long for so few examples and may fit by chance; {more_effort}"
        return
    yield from problem.limits.notes()
    if not best.theory and not problem.language.modes:
        yield "No background predicate can be used in a rule."
    elif not best.theory:
        yield "No clause that was tried tells the examples apart well enough to be worth its length."
    if tried:
        length = quantity(tried, "call")
        yield f"No single clause of up to {length} is exact; the search for other rules is heuristic."
    else:
        yield "The language is too large to try every clause, even of 1 call; the search is heuristic."
    if portfolio.may_gain_by_effort:
        yield NextStep(f"The errors do not look like noise, so {more_effort}")


def _best_so_far(best: Verdict) -> str:
    return f"Best so far: {quantity(len(best.theory), 'clause')}, {quantity(best.fit.errors, 'error')}"


def _story(best: Verdict, problem: Problem, window: Window) -> Iterator[Event]:
    """How each clause of the final theory was grown. The rounds that led nowhere are left out."""
    if len(window) < problem.pos + problem.neg:
        yield Progress(f"The counts below are on samples of about {len(window):,} examples.")
    remaining = window.is_positive.copy()
    for found in best.theory:
        yield from found.steps
        covered = problem.outcomes(found.clause, window.examples) == PROVED
        pos, neg = int((covered & remaining).sum()), int((covered & ~window.is_positive).sum())
        remaining &= ~covered
        yield ClauseFound(found.clause, pos, neg, int(remaining.sum()))
