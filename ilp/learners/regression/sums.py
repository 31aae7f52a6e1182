"""`--learner boost` for a number: the sum of the weights of the clauses that hold."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ilp.learners.boost.learner import MOST_WEIGHTED
from ilp.learners.boost.program import proved_once, summing
from ilp.learners.regression.problem import NumberProblem
from ilp.logic.clauses import Clause
from ilp.logic.terms import Struct, Term, Var
from ilp.models.boosting.fitting import fit_numbers
from ilp.models.boosting.selection import WeightedRule
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.table import number_term
from ilp.task.task import Task
from ilp.work.events import Run

NUMBER, POINTS, TOTAL = Var(0, "Number"), Var(1, "Points"), Var(2, "Total")


def learn(task: Task, options: Options, run: Run) -> Program:
    problem = NumberProblem(task, options, run, spare_clauses=0)
    sample, wording = problem.sample, problem.wording
    boosted = fit_numbers(sample, task.bias.limits.max_clauses or MOST_WEIGHTED, problem.rng)
    rules = sorted(
        (r for r in boosted.rules if problem.rounded(r.weight)), key=lambda rule: -abs(rule.weight)
    )
    points = list(_points(problem, [WeightedRule(0, (), boosted.bases[0]), *rules]))
    before, after = wording.listing(clause.body for clause in points)
    total = summing(POINTS, Struct(wording.helper("points"), (*wording.subject, POINTS)), TOTAL)
    head = Struct(task.target.name, (*wording.subject, NUMBER))
    main = Clause(head, (total, Struct("is", (NUMBER, _tidied(problem, TOTAL)))))
    used = [test.feature for rule in rules for test in sample.tests(rule.tests)]
    return problem.program((*before, main, *points, *after), used, sample.error_estimate(boosted.held_out))


def _points(problem: NumberProblem, rules: Sequence[WeightedRule]) -> Iterator[Clause]:
    for rule in rules:
        clause = problem.sample.clause(rule.tests)
        head = Struct(problem.wording.helper("points"), (*clause.head.args, problem.rounded(rule.weight)))
        yield Clause(head, proved_once(clause) if problem.sample.is_relation else clause.body)


def _tidied(problem: NumberProblem, total: Term) -> Term:
    """The total without the noise of adding floats, and within the range of the training numbers."""
    if problem.decimals > 0:
        scale = number_term(10.0**problem.decimals)
        total = Struct("/", (Struct("round", (Struct("*", (total, scale)),)), scale))
    truth = problem.flat.targets
    assert truth is not None
    return Struct(
        "max", (number_term(float(truth.min())), Struct("min", (number_term(float(truth.max())), total)))
    )
