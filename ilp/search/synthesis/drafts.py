"""A program for the target in one direction, from expressions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.program.invention import Invention
from ilp.search.judge import Judge
from ilp.search.listings import Listing
from ilp.search.problem import Problem
from ilp.search.shapes import arrange, split
from ilp.search.synthesis.expressions import YES, Expression, Lambda
from ilp.search.synthesis.operations import BOTH, NOT, cases_of, denied, require
from ilp.search.synthesis.sequences import any_item
from ilp.search.synthesis.writing import HELPER, ClauseWriter, Helpers
from ilp.search.verdict import Verdict


class Draft:
    def __init__(self, problem: Problem, outputs: tuple[int, ...], listing: Listing | None = None) -> None:
        """With a `listing`, the expressions give lists, and the target holds of each of their items."""
        self._helpers, self._outputs, self._listing = Helpers(problem), outputs, listing
        self._target = problem.task.target
        self._clauses: list[Clause] = []

    def add_function(self, function: Lambda, first: Sequence[Expression] = ()) -> None:
        """Add a clause for each case. Each begins with the goals of the expressions `first`."""
        cases = cases_of(function.body) if self._outputs else ((each, None) for each in _ways(function.body))
        for conditions, value in cases:
            clause = ClauseWriter(self._helpers)
            inputs = [clause.bind(each, clause.fresh()) for each in function.parameters]
            require(clause, (*first, *conditions))
            output = clause.term(value) if value else YES
            if self._listing:
                output = any_item(self._listing, clause, output)
            self._clauses.append(clause.finished(target_goal(self._target, self._outputs, inputs, output)))

    def verdict(self, judge: Judge) -> Verdict | None:
        clauses, inventions = _without_wrapper(self._clauses, list(self._helpers.inventions.values()))
        clauses.sort(key=lambda each: each.is_recursive)
        if len(clauses) > 1 and self._helpers.problem.language.limits.min_positives:
            return None  # It binds each clause, and only the whole program is counted.
        if self._listing:
            verdict = judge.whole_program(clauses, False, inventions)
            if not verdict:
                return None
            # Those prices are for clauses about single tuples, which a table of labels lets fit by chance.
            cost = verdict.fit.cost - sum(map(self._helpers.problem.coincidences.price, clauses))
            fit, lists = replace(verdict.fit, cost=cost), len(self._listing.lists)
            return replace(verdict, fit=fit, outputs=self._outputs[1:], lists=lists)
        is_function = self._helpers.problem.is_function_of(self._outputs)
        verdict = judge.whole_program(clauses, False, inventions, as_function=is_function)
        # It was built from the positives, so nothing has yet kept it from the negatives.
        return replace(verdict, outputs=self._outputs) if verdict and not judge.refutes(verdict) else None


def target_goal(target: Predicate, outputs: tuple[int, ...], inputs: Sequence[Term], output: Term) -> Struct:
    """Several outputs are the arguments of one term."""
    places = (*(place for place in range(target.arity) if place not in outputs), *outputs)
    return arrange(
        target.name, places, [*inputs, *(split(output)[1] if len(outputs) > 1 else [output][: len(outputs)])]
    )


def _ways(test: Expression) -> list[list[Expression]]:
    """The tests of each clause. One that holds if either of two does gets a clause for each."""
    if test.operation is NOT and test.args[0].operation is BOTH:
        return [[denied(each)] for each in test.args[0].args]
    return [[test]]


def _without_wrapper(
    clauses: list[Clause], inventions: list[Invention]
) -> tuple[list[Clause], list[Invention]]:
    """If the target only passes its arguments on to a helper, the helper's clauses are its own."""
    if len(clauses) > 1 or len(clauses[0].body) != 1 or not inventions:
        return clauses, inventions
    head, (call,), helper = clauses[0].head, clauses[0].body, inventions[-1]
    is_wrapper = call.predicate == helper.predicate and len(call.args) == len(head.args) == len(
        clauses[0].variables
    )
    if (
        not is_wrapper
        or set(call.args) != set(head.args)
        or not all(isinstance(arg, Var) for arg in head.args)
    ):
        return clauses, inventions

    def turned(goal: Struct) -> Struct:
        if goal.predicate != helper.predicate:
            return goal
        return Struct(head.name, tuple(goal.args[call.args.index(arg)] for arg in head.args))

    renamed = [Clause(turned(each.head), tuple(map(turned, each.body))) for each in helper.clauses]
    own = [each for each in renamed if each.head.predicate == head.predicate]
    others = tuple(each for each in renamed if each not in own)
    further = [Invention(others, f"a step of {head.name}", price=HELPER)] if others else []
    return own, [*inventions[:-1], *further]
