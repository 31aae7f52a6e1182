"""Programs that cover little beyond the positives, from a search that takes all else for negative."""

from collections.abc import Callable
from dataclasses import replace

from ilp.search.judge import Verdict
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.work.events import Run

Solver = Callable[[Problem, Callable[[Verdict], None], Run], None]
"""Searches a subtask, and tells a listener of each new best program."""


def propose_narrower(problem: Problem, standings: Standings, solve: Solver, run: Run) -> None:
    """It waits until the best program covers more unlabelled tuples than there are positives."""
    generality = standings.generality
    run.wait_until(lambda: standings.best.fit.exact and generality.bits(standings.best) > generality.draws)

    def propose(found: Verdict) -> None:
        verdict = standings.judge.whole_program(found.clauses, found.tabled, found.inventions)
        standings.consider(verdict and replace(verdict, outputs=found.outputs))

    if not run.over:
        solve(Problem(problem.task.replace(neg=None), problem.language, problem.options), propose, run)
