"""FOIL: sequential covering, with clauses grown from general to specific by information gain."""

from collections.abc import Iterator
from dataclasses import replace

from ilp.engine.client import PROVED
from ilp.learners.events import ClauseFound, Event, Progress, Run
from ilp.learners.foil.judge import Verdict
from ilp.learners.foil.problem import Problem
from ilp.learners.foil.search import Search
from ilp.learners.foil.unlabelled import reconsidered
from ilp.learners.foil.window import Window
from ilp.learners.options import Options
from ilp.logic.clauses import Clause
from ilp.logic.theory import Hypothesis, Reading
from ilp.phrases import flag
from ilp.task.task import Task


def learn(task: Task, options: Options, run: Run) -> Hypothesis:
    if task.table is not None:
        from ilp.learners import classes

        return classes.learn(task, options, run)
    if options.search == "greedy":
        from ilp.learners.foil import greedy

        return greedy.learn(task, options, run)
    problem = _problem(task, options)
    search = Search(problem, run)
    best = reconsidered(search.search(), problem, run)
    if run.tracing:
        for event in _story(best, problem, search.workspace.window):
            run.emit(event)
    reading: Reading = "given negatives"
    if task.neg is None:
        reading = "function" if best.outputs else "positives only" if best.fit.wrong else "closed world"
    notes = tuple(_notes(problem, best, run))
    return Hypothesis(best.clauses + problem.helpers, reading, best.tabled, notes, outputs=best.outputs)


def find_clauses(task: Task, options: Options, run: Run) -> list[Clause]:
    """Good clauses without recursion, to serve as features: the best theory's, then those with most gain."""
    search = Search(_problem(task, replace(options, recursion=False)), run)
    best = [clause for clause in search.search().clauses if not clause.is_recursive]
    return list(dict.fromkeys((*best, *search.workspace.runners_up(24))))


def _problem(task: Task, options: Options) -> Problem:
    language = options.language(task)
    return Problem(task, language, options)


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


def _notes(problem: Problem, best: Verdict, run: Run) -> Iterator[str]:
    if best.fit.exact:
        return
    limits = problem.language.limits
    # Deeper variables are never made, so no clause is ever seen to break that limit.
    names = problem.limits_met | ({"max_depth"} if limits.max_depth is not None else set())
    if met := [f"{flag(name)} {getattr(limits, name)}" for name in sorted(names)]:
        yield f"These limits cut the search short: {', '.join(met)}."
    if not best.theory and not run.over:
        if not problem.language.modes:
            yield "No background predicate can be used in a rule."
        else:
            yield "No clause tells the positives from the negatives well enough to be worth its length."
