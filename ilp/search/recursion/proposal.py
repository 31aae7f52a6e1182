"""Recursive programs for examples too sparse to show a recursion by lookup, one search for each direction."""

from functools import partial
from itertools import combinations

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.rows import distinct_rows
from ilp.logic.terms import Struct, Var, variables
from ilp.program.program import Program
from ilp.relations.window import Window
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.standings import Standings
from ilp.search.verdict import Verdict
from ilp.task.kind import Kind
from ilp.work.events import Run


def directions(problem: Problem) -> list[tuple[int, ...]]:
    """The sets of places to try as outputs, likeliest first."""
    task = problem.task
    places = range(task.target.arity)
    declared = task.bias.head
    if declared and "?" not in declared.markers and declared.inputs:
        return [tuple(place for place in places if place not in declared.inputs)]
    if len(places) == 1:
        return [()]
    ranked = sorted(places, key=partial(_likelihood_as_output, problem), reverse=True)
    found: list[tuple[int, ...]] = [(place,) for place in ranked]
    compound = [place for place in places if isinstance(task.pos[0][place], Struct | tuple)]
    if len(compound) > 2:
        found += reversed(list(combinations(compound, 2)))
    if task.neg is not None and problem.has_endless_values:
        found.append(())
    return found


def _likelihood_as_output(problem: Problem, place: int) -> tuple[bool, bool, int]:
    """A key to sort by. An output follows from the other arguments."""
    task = problem.task
    inputs = np.delete(task.pos.ids, place, axis=1)
    is_function = len(distinct_rows(inputs)) == len(inputs)
    return place in problem.language.head.outputs, is_function, place


def propose_programs(problem: Problem, standings: Standings, outputs: tuple[int, ...], run: Run) -> None:
    from ilp.search.recursion.induction import induce

    induce(problem, standings, outputs, partial(_propose, problem, standings), run)


def _propose(problem: Problem, standings: Standings, program: Program) -> None:
    judge, tabled = standings.judge, bool(program.tabled)
    examples = judge.trial_examples(judge.window)
    fit = judge.run(program.clauses, tabled, examples)
    # A function of a few inputs says nothing about other inputs, so their world cannot be closed.
    as_function = (
        program.kind is Kind.FUNCTION
        and problem.is_function_of(program.outputs)
        and any(_computes(clause, problem) for clause in program.clauses)
        and (fit is None or fit.wrong > 0)
    )
    if as_function:
        fit = judge.run(program.clauses, tabled, Window(examples.pos, examples.neg[:0]))
    if fit is not None:
        no_cover = np.empty(0, np.uint64)
        theory = tuple(Found(clause, no_cover, problem.prices.clause(clause)) for clause in program.clauses)
        standings.consider(Verdict(theory, fit, tabled, program.outputs, as_function))


def _computes(clause: Clause, problem: Problem) -> bool:
    """Whether it takes terms apart, builds them, or calls a rule."""
    args = (arg for goal in (clause.head, *clause.body) for arg in goal.args)
    has_pattern = any(not isinstance(arg, Var) and any(variables(arg)) for arg in args)
    return has_pattern or not all(map(problem.relations.is_table, clause.calls))
