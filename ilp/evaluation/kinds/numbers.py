"""A regression is judged by how near its first answer comes to each example's number."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ilp.errors import InputError
from ilp.evaluation.classify import classify_examples
from ilp.evaluation.confusion import Confusion
from ilp.evaluation.first_answers import FirstAnswers
from ilp.evaluation.kinds.functions import FunctionScorer
from ilp.evaluation.kinds.scorer import Counted, unsettled_note
from ilp.evaluation.number_results import ClauseErrors, NumberEvaluation
from ilp.evaluation.results import Fault, Mistake
from ilp.logic.printer import format_term
from ilp.logic.rows import Floats, Ids, Mask, row_keys
from ilp.logic.terms import is_finite
from ilp.phrases import amount, quantity
from ilp.program.emit import emit
from ilp.program.needs import with_hidden_needs
from ilp.program.regression import Errors, Regression
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld


@dataclass(frozen=True)
class NumberScorer(FunctionScorer):
    def counted(self, options: Options) -> Counted:
        task, program = self.task, self.rules
        context = None if task.table else task.background
        if context:
            program = with_hidden_needs(program, context, context)
            program = replace(program, text=emit(program, context))
        scorer = replace(self, rules=program)
        calls = scorer._calls()
        result, answered = scorer._measured(calls), calls.clause >= 0
        # Each answer counts as right, so that a clause's count is that of the examples that it answers.
        theory = self._answering(
            program, "function", replace(calls, answers=calls.expected, right=answered), 0
        )
        theory = replace(theory, errors=(result.errors, result.baseline), uncovered=())
        return Counted(theory, [frozenset()] * len(program.clauses), context)

    def evaluation(self, seed: int, world: ClosedWorld | None = None) -> NumberEvaluation:
        return self._measured(self._calls())

    @staticmethod
    def coverage(theory: Theory) -> Iterator[str]:
        assert theory.errors and theory.regression
        (own, plain), regression = theory.errors, theory.regression
        examples = quantity(theory.examples.pos, "training example")
        yield f"A regression for the {regression.average}. On {examples}: {own}."
        yield f"The constant {amount(regression.constant)} gets {plain}."

    def _calls(self) -> FirstAnswers:
        """With an entry for each example, since an input may have been measured twice."""
        if self.task.table:
            return classify_examples(self.rules, self.task)
        examples = self.task.pos.ids
        with self._consult() as program:
            first = FirstAnswers.of(program, examples, self.outputs)
        keys = row_keys(np.vstack([first.expected, examples])[:, :-1])
        order = np.argsort(keys[: len(first.expected)])
        own = order[keys[: len(order)].searchsorted(keys[len(order) :], sorter=order)]
        return FirstAnswers(
            examples, first.answers[own], first.clause[own], first.right[own], first.stuck[own]
        )

    def _measured(self, calls: FirstAnswers) -> NumberEvaluation:
        truth, answered = self._numbers(calls.expected, "example"), calls.clause >= 0
        regression = self.rules.regression or Regression("squared", float(truth.mean()))
        predicted = np.full(len(truth), float(regression.constant))
        predicted[answered] = self._numbers(calls.answers[answered], "answer")
        sizes, stuck = np.abs(predicted - truth), int(calls.stuck.sum())
        is_wrong = (sizes > 0) | ~answered
        worst = np.lexsort([-sizes, answered])[: is_wrong.sum()][: self.most_mistakes]
        silent = int((~answered).sum())
        return NumberEvaluation(
            self.task.target,
            "numbers",
            regression_said(regression.constant),
            Confusion(tp=len(truth) - silent, fn=silent - stuck, stuck_pos=stuck),
            *(None,) * 5,
            clauses=(),
            mistakes=tuple(self._mistake(calls, row) for row in worst.tolist()),
            wrong=int(is_wrong.sum()),
            outputs=self.outputs,
            notes=(*unsettled_note(stuck), *silent_note(silent)),
            errors=Errors.of(truth, predicted),
            baseline=Errors.of(truth, regression.constant),
            by_clause=tuple(self._by_clause(calls, truth, predicted)),
            truth=truth,
            predicted=predicted,
        )

    def _numbers(self, rows: Ids, noun: str) -> Floats:
        ids, codes = np.unique(rows[:, -1], return_inverse=True)
        terms = [self.task.background.symbols.terms[each] for each in ids.tolist()]
        is_number: Mask = np.array(list(map(is_finite, terms)), np.bool_)[codes]
        if not is_number.all():
            goal = format_term(self._goal(rows[is_number.argmin()]))
            raise InputError(f"the rules predict a number, but the {noun} {goal} ends with none")
        return np.array(terms, np.float64)[codes]

    def _mistake(self, calls: FirstAnswers, row: int) -> Mistake:
        fault: Fault = (
            "stuck" if calls.stuck[row] else "no answer" if calls.clause[row] < 0 else "wrong answer"
        )
        return Mistake(fault, self._goal(calls.expected[row]), *self._answer(calls, row))

    def _by_clause(self, calls: FirstAnswers, truth: Floats, predicted: Floats) -> Iterator[ClauseErrors]:
        for number, clause in enumerate(self.rules.own):
            if (own := calls.clause == number).any():
                errors = Errors.of(truth[own], predicted[own])
                yield ClauseErrors(number + 1, clause, int(own.sum()), float(truth[own].mean()), errors)


def regression_said(constant: float) -> str:
    return f"Scored as a regression, beside the constant {amount(constant)}."


def silent_note(count: int) -> tuple[str, ...]:
    said = f"The rules give no number for {quantity(count, 'example')}; the constant stands in."
    return (said,) if count else ()
