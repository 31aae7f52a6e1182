"""Programs from all the searches on the same task with other labels, or with wider limits."""

from collections.abc import Callable
from dataclasses import replace

from ilp.language.prices import CHEAPEST_NESTING
from ilp.logic.clauses import Clause, folded
from ilp.logic.goals import negation
from ilp.logic.rows import Rows
from ilp.logic.terms import Struct, Var, variables
from ilp.program.invention import Invention
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.task.bias import Limits, Mode
from ilp.work.events import Run

Solver = Callable[[Problem, Callable[[Verdict], None], Run], None]
"""Searches a subtask, and tells a listener of each new best program."""


def propose_narrower(problem: Problem, standings: Standings, solve: Solver, run: Run) -> None:
    """Programs that cover little beyond the positives, from a search that takes all else for negative.

    It waits until the best program covers more unlabelled tuples than there are positives.
    """
    generality = standings.generality
    run.wait_until(lambda: standings.best.fit.exact and generality.bits(standings.best) > generality.draws)

    def propose(found: Verdict) -> None:
        verdict = standings.judge.whole_program(found.clauses, found.tabled, found.inventions)
        standings.consider(verdict and replace(verdict, outputs=found.outputs))

    if not run.over:
        solve(Problem(problem.task.replace(neg=None), problem.language, problem.options), propose, run)


def propose_complement(problem: Problem, standings: Standings, solve: Solver, run: Run) -> None:
    """The negation of a program for the negatives, as for "every request is answered".

    It waits until the best program leaves room for one.
    """
    task, negatives = problem.task, standings.judge.evidence.uniform_negatives
    if not problem.language.negation or problem.options.is_subtask or not 0 < problem.neg <= len(negatives):
        return
    if problem.language.limits != Limits():  # A negation around the whole program would evade them.
        return
    run.wait_until(lambda: standings.ceiling > CHEAPEST_NESTING)
    helper = problem.new_predicate("fails", task.target.arity)

    def propose(found: Verdict) -> None:
        if not found.fit.exact:
            return
        head = Struct(task.target.name, tuple(map(Var, range(task.target.arity))))
        clause, inventions = _denial(head, found.clauses[0]), found.inventions
        if len(found.clauses) > 1 or found.clauses[0].is_recursive:
            clause = Clause(head, (negation(Struct(helper.name, head.args)),))
            own = tuple(each.renaming(task.target, helper.name) for each in found.clauses)
            inventions += (Invention(own, f"the cases in which {task.target.name} fails", found.tabled),)
        if not inventions or problem.may_invent:
            standings.consider(standings.judge.whole_program([clause], False, inventions))

    def is_negatable(mode: Mode) -> bool:
        return mode.calls.isdisjoint(problem.language.partial)

    swapped = task.replace(pos=Rows(negatives, task.background.symbols), neg=task.pos, known_false=None)
    options = replace(problem.options, start=(), is_subtask=True)
    language = replace(
        problem.language,
        head=problem.language.head.with_inputs(range(task.target.arity)),
        modes=tuple(filter(is_negatable, problem.language.modes)),
        unlinked=tuple(filter(is_negatable, problem.language.unlinked)),
    )
    solve(Problem(swapped, language, options), propose, run)


def propose_folded(problem: Problem, standings: Standings, solve: Solver, run: Run) -> None:
    """Programs with clauses beyond the limits on size, which fit once their ends become helpers.

    It is for a bias that asks for invention, and waits until the best program errs.
    """
    limits = problem.language.limits
    if not problem.task.bias.invention or problem.options.is_subtask or limits.max_body is None:
        return
    run.wait_until(lambda: not standings.best.fit.exact)

    def propose(found: Verdict) -> None:
        clauses, inventions = list[Clause](), list(found.inventions)
        for clause in found.clauses:
            if not (parts := _fitted(clause, f"step{len(inventions) or ''}", problem)):
                return
            clauses.append(parts[0])
            inventions += (Invention((each,), f"a step of {clause.head.name}") for each in parts[1:])
        if len(inventions) > len(found.inventions):
            verdict = standings.judge.whole_program(clauses, found.tabled, inventions)
            standings.consider(verdict and replace(verdict, outputs=found.outputs))

    wider = replace(
        limits, max_body=2 * limits.max_body - 1, max_vars=limits.max_vars and 2 * limits.max_vars
    )
    options = replace(problem.options, is_subtask=True)
    solve(Problem(problem.task, replace(problem.language, limits=wider), options), propose, run)


def _fitted(clause: Clause, suffix: str, problem: Problem) -> tuple[Clause, ...]:
    """The clause within the limits: alone, or with a helper for its last goals. Nothing if neither fits."""
    ways: list[tuple[Clause, ...]] = [(clause,)]
    for cut in range(1, len(clause.body) - 1):
        first, rest = clause.body[:cut], clause.body[cut:]
        later = set(variables(rest))
        shared = tuple(var for var in dict.fromkeys(variables((clause.head, *first))) if var in later)
        call = Struct(problem.new_predicate(suffix, len(shared)).name, shared)
        ways.append((Clause(clause.head, (*first, call)), Clause(call, rest)))
    return next((way for way in ways if all(map(problem.limits.may_write, way))), ())


def _denial(head: Struct, clause: Clause) -> Clause:
    """The clause with this head that holds where the other does not."""
    inner = clause.substitute(
        {var: Var(len(head.args) + number) for number, var in enumerate(clause.variables)}
    )
    equations = (Struct("=", pair) for pair in zip(head.args, inner.head.args, strict=True))
    return folded(Clause(head, (negation(*equations, *inner.body),)))
