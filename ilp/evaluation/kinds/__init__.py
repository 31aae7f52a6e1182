"""A scorer for each kind of program. The kind is chosen here, once."""

from __future__ import annotations

from collections.abc import Mapping

from ilp.evaluation.kinds.classes import ClassScorer
from ilp.evaluation.kinds.functions import FunctionScorer
from ilp.evaluation.kinds.numbers import NumberScorer
from ilp.evaluation.kinds.relations import RelationScorer
from ilp.evaluation.kinds.scorer import Scorer
from ilp.logic.goals import CUT
from ilp.program.program import Program
from ilp.task.kind import Kind
from ilp.task.task import Task

_SCORERS: Mapping[Kind, type[Scorer]] = {
    Kind.RELATION: RelationScorer,
    Kind.FUNCTION: FunctionScorer,
    Kind.CLASSES: ClassScorer,
}


def scorer_of(learned: Program) -> type[Scorer]:
    return NumberScorer if learned.regression else _SCORERS[learned.kind]


def scorer_for(task: Task, rules: Program, outputs: tuple[int, ...], mistakes: int | None = None) -> Scorer:
    """With `outputs`, it judges by the first answer. It keeps so many `mistakes` of each kind."""
    if predicts_number(rules, has_amounts=task.kind is Kind.NUMBERS):
        return NumberScorer(task, rules, mistakes, (task.target.arity - 1,))
    if task.kind.is_of_rows:
        return ClassScorer(task, rules, mistakes, task.outputs)
    return (
        FunctionScorer(task, rules, mistakes, outputs) if outputs else RelationScorer(task, rules, mistakes)
    )


def predicts_number(rules: Program, *, has_amounts: bool) -> bool:
    """Rules that do not say so do if the label holds amounts."""
    return bool(rules.regression) or (has_amounts and rules.kind is not Kind.CLASSES)


def function_outputs(rules: Program, task: Task, function: bool | None = None) -> tuple[int, ...]:
    """The places to leave unbound if the rules are judged by their first answer, or else none."""
    if task.kind.is_of_rows:
        return task.outputs
    if function is None:
        is_decision_list = any(CUT in clause.body for clause in rules.own) and task.has_one_output_each()
        function = is_decision_list or Kind.FUNCTION in (rules.kind, task.kind)
    return (rules.outputs or task.outputs) if function else ()
