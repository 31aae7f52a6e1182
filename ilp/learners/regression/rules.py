"""The default learner of a number: a formula if one is exact, or else a short list of rules with values."""

from __future__ import annotations

import numpy as np

from ilp.language.refinement.formulas import (
    FORMULA_EXAMPLES,
    MOST_QUANTITIES,
    decimals_in,
    exact_sum,
    sum_term,
)
from ilp.learners.regression.problem import NumberProblem
from ilp.learners.rule_list.model import DecisionList, Rule, list_clauses
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct
from ilp.models.boosting.grading import graded_list
from ilp.program.program import Program
from ilp.relations.window import spread
from ilp.search.options import Options
from ilp.task.table import number_term
from ilp.task.task import Task
from ilp.work.events import Run


def learn(task: Task, options: Options, run: Run) -> Program:
    problem = NumberProblem(task, options, run, spare_clauses=1)
    return _formula(problem) or _graded(problem)


def _graded(problem: NumberProblem) -> Program:
    sample = problem.sample
    graded = graded_list(sample, problem.rng)
    *values, default = map(problem.rounded, sample.grades(graded.rules, sample.rows)[:, 0])
    rules = [Rule(value, sample.clause(rule)) for value, rule in zip(values, graded.rules, strict=True)]
    while rules and rules[-1].label == default:
        rules.pop()
    used = [test.feature for rule in graded.rules[: len(rules)] for test in sample.tests(rule)]
    clauses = list_clauses(DecisionList((*values, default), tuple(rules), default), problem.wording)
    return problem.program(clauses, used, sample.error_estimate(graded.held_out))


def _formula(problem: NumberProblem) -> Program | None:
    """The program that gives every example's number from a few of its features, if there is one."""
    flat, sample = problem.flat, problem.sample
    values = sample.numbers()
    whole = [each for each, own in values.items() if np.isfinite(own).all() and np.ptp(own)]
    simplest, best = whole[:MOST_QUANTITIES], sorted(whole, key=lambda each: -flat.gains[each])
    truth, rows = sample.loss.truth, spread(len(sample.rows), FORMULA_EXAMPLES)
    decimals = decimals_in(map(number_term, truth[rows].tolist()))
    for features in dict.fromkeys((tuple(simplest), tuple(best[:MOST_QUANTITIES]))):
        numbers = [values[each] for each in features]
        found = exact_sum(numbers, truth, rows, decimals, sample.splitter.meter)
        if found is None or not found.fits.all():
            continue
        body = flat.space.body()
        terms = [(factor, [body.value(features[n]) for n in product]) for factor, product in found.terms]
        result = body.computed(sum_term(terms))
        head = Struct(problem.wording.target.name, (*flat.space.head.args, result))
        rule = flat.space.written(Clause(head, tuple(body.goals)))
        if sample.allowance.fits(rule):
            before, after = problem.wording.listing([rule.body])
            used = [features[number] for _, product in found.terms for number in product]
            return problem.program((*before, rule, *after), used, None)
    return None
