"""What both regressions start from: the examples' numbers and features, for a table or for a relation."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from math import floor, log10

import numpy as np

from ilp.errors import InputError
from ilp.language.features.kinds import Feature
from ilp.language.limits import LimitWatch
from ilp.learners.attributes.tables import example_weights, table_features, training_rows, training_table
from ilp.learners.attributes.wording import RowWording, Wording
from ilp.learners.boost.learner import rare_tables
from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids, Mask, Rows, row_keys
from ilp.logic.terms import Predicate, Var
from ilp.models.boosting.forest import MOST_FOLDS
from ilp.models.losses import AbsoluteLoss, Loss, SquaredLoss
from ilp.models.weighted.sample import Allowance, WeightedSample
from ilp.program.program import Program
from ilp.program.regression import ErrorEstimate, LossName, Regression
from ilp.relations.window import LARGEST_WINDOW, Window, spread
from ilp.search.features.relations import relation_features
from ilp.search.features.table import FeatureTable
from ilp.search.options import Options
from ilp.search.problem import Problem
from ilp.task.bias import Mode
from ilp.task.inference import infer_language
from ilp.task.kind import Kind
from ilp.task.table import number_term
from ilp.task.task import Task
from ilp.work.events import Run

RANGES = 3
"""Of the numbers, with about equally many examples each. Features are chosen by how they tell these apart."""
DIGITS = 3
"""Of the numbers' spread, that a value in a rule keeps."""
NO_SIGNAL = "No rule came nearer to the held-out numbers than a constant did."
NO_ROOM = "The limit --max-clauses left room only for a constant."

_LOSSES: Mapping[LossName, type[Loss]] = {"squared": SquaredLoss, "absolute": AbsoluteLoss}


@dataclass(frozen=True)
class InputWording(Wording):
    """`target(Inputs..., Number)`."""

    @property
    def subject(self) -> tuple[Var, ...]:
        return super().subject[:-1]


class NumberProblem:
    def __init__(self, task: Task, options: Options, run: Run, spare_clauses: int) -> None:
        """Of the clauses that the user allows, so many are needed beside those that test something."""
        assert options.loss
        self.rng, self._loss, limits = np.random.default_rng(options.seed), options.loss, task.bias.limits
        self._optional: frozenset[Predicate] = frozenset()
        if limits.max_clauses is not None:
            limits = replace(limits, max_clauses=limits.max_clauses - spare_clauses)
        if task.table:
            self.wording: Wording = RowWording.of(task)
            self.flat, negation = self._of_table(task, options, run), task.bias.negation is not False
        else:
            self.wording = InputWording(task.target, {each.name for each in task.background.predicates()})
            self.flat, negation = self._of_relation(task, options, run)
        weights, allowance = example_weights(self.flat, options), Allowance(LimitWatch(limits), negation)
        self.sample = WeightedSample(
            self.flat, weights, allowance, self.rng, run, _LOSSES[options.loss], MOST_FOLDS
        )
        truth = self.sample.loss.truth
        typical = float(np.ptp(np.quantile(truth, [0.25, 0.75])) or np.std(truth) or abs(truth[0]) or 1)
        self.decimals = DIGITS - 1 - floor(log10(typical))
        """The places that values are rounded to."""

    def rounded(self, value: float) -> int | float:
        return number_term(round(float(value), self.decimals) + 0.0)

    def program(
        self, clauses: Iterable[Clause], used: Sequence[Feature], estimate: ErrorEstimate | None
    ) -> Program:
        constant = self.sample.loss.constant(self.sample.rows)[0]
        target, is_relation = self.wording.target, self.sample.is_relation
        has_no_room = self.sample.allowance.watch.limits.max_clauses == 0
        program = Program.of(
            target,
            clauses,
            kind=Kind.FUNCTION if is_relation else Kind.NUMBERS,
            outputs=(target.arity - 1,) if is_relation else (),
            regression=Regression(self._loss, self.rounded(constant)),
            estimate=estimate,
            notes=tuple(self.flat.notes(used)) if used else (NO_ROOM if has_no_room else NO_SIGNAL,),
        )
        return replace(program, optional=self._optional.intersection(program.needs))

    def _of_table(self, task: Task, options: Options, run: Run) -> FeatureTable:
        label = training_table(task).label
        assert label
        numbers = label.numbers()
        flat = table_features(task, options, training_rows(task), _ranges(numbers, RANGES), self.rng, run)
        return replace(flat, targets=numbers)

    def _of_relation(self, task: Task, options: Options, run: Run) -> tuple[FeatureTable, bool]:
        """Its features are those that tell the inputs with higher numbers from the others."""
        examples = task.pos.ids[spread(len(task.pos), LARGEST_WINDOW)]
        numbers = np.array([task.background.symbols.terms[each] for each in examples[:, -1].tolist()], float)
        is_high = _ranges(numbers, 2) > 0
        problem = _higher_problem(task, options, examples[:, :-1], is_high)
        window = Window(examples[is_high, :-1], examples[~is_high, :-1])
        flat = relation_features(problem, window, np.ones(len(window)), run)
        self._optional = frozenset(rare_tables(problem))
        return replace(
            flat, targets=np.append(numbers[is_high], numbers[~is_high])
        ), problem.language.negation


def _higher_problem(task: Task, options: Options, inputs: Ids, is_high: Mask) -> Problem:
    """The relation that holds of the inputs with higher numbers. Its rules cannot read the numbers."""
    head, name = task.bias.head, f"{task.target.name} is high"
    hidden = task.background.predicates().keys() - task.usable().keys() | {task.target}
    bias = replace(
        task.bias,
        head=head and Mode(name, ("+",) * inputs.shape[1], head.types[:-1]),
        excluded=task.bias.excluded | hidden,
        recursion=False,
    )
    keys, symbols = row_keys(inputs), task.background.symbols
    high, low = inputs[is_high], inputs[~np.isin(keys, keys[is_high])]
    target = Predicate(name, inputs.shape[1])
    higher = Task(target, task.background, Rows(high, symbols), Rows(low, symbols), bias=bias)
    return Problem(higher, infer_language(higher), replace(options, loss=None))


def _ranges(numbers: Floats, count: int) -> Ids:
    """The range that each falls into. There are at least two, unless all are equal."""
    distinct = np.unique(numbers)
    if len(distinct) < 2:
        raise InputError(f"every example has the number {distinct[0]:g}: there is nothing to predict")
    tops = np.quantile(numbers, np.arange(1, count) / count, method="lower")
    return np.unique(np.minimum(tops, distinct[-2])).searchsorted(numbers).astype(np.int32)
