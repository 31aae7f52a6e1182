"""A function is judged by what it answers first, with its outputs unbound."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ilp.engine.client import FAILED, PROVED, STUCK
from ilp.evaluation.counting import Proofs
from ilp.evaluation.first_answers import FirstAnswers
from ilp.evaluation.kinds.scorer import Counted, Scorer, covered_counts, unsettled_note
from ilp.evaluation.results import Evaluation, Fault, Mistake
from ilp.logic.rows import Mask, among
from ilp.logic.terms import Struct
from ilp.phrases import quantity
from ilp.program.program import Counts, Program, Reading
from ilp.program.theory import Theory
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld

FUNCTION = "Scored as a function, by its first answer: any output but an example's counts as negative."


@dataclass(frozen=True)
class FunctionScorer(Scorer):
    """Each distinct input is one example. It is right if its first answer is any of the positives."""

    outputs: tuple[int, ...] = ()

    def counted(self, options: Options) -> Counted:
        task = self.task
        with self._arranged(options, None) as (program, needs, rules):
            theory = self._answering(
                program, "function", FirstAnswers.of(rules, task.pos.ids, self.outputs), 0
            )
            theory = self._with_computed(theory, rules)
            if task.test:
                first = FirstAnswers.of(rules, task.test[0].ids, self.outputs)
                theory = replace(
                    theory, tested=(Counts(len(task.test[0]), 0), covered_counts(*_right_and_wrong(first)))
                )
        return Counted(theory, needs, task.background)

    def evaluation(self, seed: int, world: ClosedWorld | None = None) -> Evaluation:
        with self._consult() as program:
            calls = FirstAnswers.of(program, self.task.pos.ids, self.outputs)
        return self._evaluated(calls)

    @staticmethod
    def coverage(theory: Theory) -> Iterator[str]:
        covered, examples = theory.covered, quantity(theory.examples.pos, "example")
        yield f"Their first answer is right for {covered.pos:,} of {examples} and wrong for {covered.neg:,}."
        yield "The target was read as a function: any other output for an example's input is wrong."

    @staticmethod
    def test_figures(cases: Counts, covered: Counts) -> str:
        return f"{covered.pos:,} of {cases.pos:,} right"

    def _answering(self, program: Program, reading: Reading, first: FirstAnswers, negatives: int) -> Theory:
        proved = among(self.task.pos.ids, first.answers[first.right])
        return self._theory(program, reading, *_right_and_wrong(first), proved, negatives)

    def _evaluated(self, calls: FirstAnswers) -> Evaluation:
        wrong, silent = (calls.clause >= 0) & ~calls.right, (calls.clause < 0) & ~calls.stuck
        faults: dict[Fault, Mask] = {"wrong answer": wrong, "no answer": silent, "stuck": calls.stuck}
        mistakes = [
            Mistake(fault, self._goal(calls.expected[row]), *self._answer(calls, row))
            for fault, rows in faults.items()
            for row in self._first(rows)
        ]
        whole, stuck = calls.confusion(calls.clause >= 0), int(calls.stuck.sum())
        measures = whole.measures()
        measures.update(accuracy=whole.recall, balanced_accuracy=None)
        return Evaluation(
            self.task.target,
            "function",
            FUNCTION,
            whole,
            **measures,
            clauses=self._clauses(lambda number, _: calls.confusion(calls.clause == number)),
            mistakes=tuple(mistakes),
            wrong=int((~calls.right).sum()),
            outputs=self.outputs,
            notes=unsettled_note(stuck),
        )

    def _answer(self, calls: FirstAnswers, row: int) -> tuple[tuple[int, ...], Struct | None]:
        number = int(calls.clause[row])
        return ((number + 1,), self._goal(calls.answers[row])) if number >= 0 else ((), None)


def _right_and_wrong(first: FirstAnswers) -> tuple[Proofs, Proofs]:
    """A function's first answers, with an outcome for each distinct input."""
    wrong = (first.clause >= 0) & ~first.right
    right_outcomes = np.where(first.right, PROVED, FAILED).astype(np.int8)
    wrong_outcomes = np.select([wrong, first.stuck], [PROVED, STUCK], FAILED).astype(np.int8)
    return (
        Proofs(right_outcomes, np.flatnonzero(first.right), first.clause[first.right]),
        Proofs(wrong_outcomes, np.flatnonzero(wrong), first.clause[wrong]),
    )
