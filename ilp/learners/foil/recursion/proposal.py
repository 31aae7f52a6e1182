"""The portfolio's recursive program, for examples too sparse to show a recursion by lookup."""

import numpy as np

from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Var, variables
from ilp.search import tuning
from ilp.search.events import Run
from ilp.search.judge import Judge, Verdict
from ilp.search.pool import Found
from ilp.search.problem import Problem
from ilp.search.window import Window
from ilp.task.kind import Kind


def are_endless(problem: Problem) -> bool:
    """Whether the examples are terms or computed numbers, so that their table is never complete."""
    has_rules = not all(problem.relations.is_table(mode.predicate) for mode in problem.language.modes)
    return _are_structured(problem) or (has_rules and _kinds(problem) == {int})


def propose_program(problem: Problem, judge: Judge, window: Window, run: Run) -> Verdict | None:
    if problem.given or not (problem.language.recursion or are_endless(problem)):
        return None
    from ilp.learners.foil.recursion.induction import induce

    program = induce(problem.task, problem.language, problem.limits, problem.options.seed, run)
    if program is None:
        return None
    examples, tabled = judge.trial_examples(window), bool(program.tabled)
    fit = judge.run(program.clauses, tabled, examples)
    # A function of a few inputs says nothing about other inputs, so their world cannot be closed.
    as_function = (
        program.kind is Kind.FUNCTION
        and not problem.task.is_closed
        and any(_computes(clause, problem) for clause in program.clauses)
        and (fit is None or fit.wrong > 0)
    )
    if as_function:
        fit = judge.run(program.clauses, tabled, Window(examples.pos, examples.neg[:0]))
    if fit is None:
        return None
    theory = tuple(
        Found(each, np.empty(0, np.uint64), problem.prices.clause(each)) for each in program.clauses
    )
    return Verdict(theory, fit, tabled, program.outputs, as_function)


def _kinds(problem: Problem) -> set[type]:
    return {type(term) for row in problem.task.pos.take(slice(tuning.SAMPLE)) for term in row}


def _are_structured(problem: Problem) -> bool:
    return not _kinds(problem).isdisjoint((Struct, tuple))


def _computes(clause: Clause, problem: Problem) -> bool:
    """Whether it takes terms apart, builds them, or calls a rule."""
    args = (arg for goal in (clause.head, *clause.body) for arg in goal.args)
    has_pattern = any(not isinstance(arg, Var) and any(variables(arg)) for arg in args)
    return has_pattern or not all(map(problem.relations.is_table, clause.calls))
