"""The table learners as scikit-learn classifiers. They take data frames with text columns as they are."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.formats.tables.cells import value_term
from ilp.formats.tables.column_types import with_types
from ilp.formats.tables.columns import assemble
from ilp.formats.tables.frames import frame_columns
from ilp.learners import id3, perceptron
from ilp.learners.attributes.tables import learnable
from ilp.learners.attributes.wording import RowWording
from ilp.logic.rows import Floats
from ilp.program.columns import with_column_types
from ilp.program.emit import emit
from ilp.program.probabilities import smoothed_shares
from ilp.program.program import Program
from ilp.report.tree import tree_dot, tree_text
from ilp.search.options import Options
from ilp.task.bias import Limits
from ilp.task.database import Database
from ilp.task.table import Column, Table, check_numbers, safe_names, with_safe_names
from ilp.task.table_task import table_task
from ilp.task.task import Task
from ilp.work.events import Run

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils import check_array, check_consistent_length, check_random_state, column_or_1d
    from sklearn.utils.class_weight import compute_sample_weight
    from sklearn.utils.multiclass import check_classification_targets
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        "ilp.sklearn needs scikit-learn 1.6 or later: `pip install scikit-learn`, or the extra [sklearn]"
    ) from error

__all__ = ["BoostClassifier", "FoilClassifier", "ID3Classifier", "PerceptronClassifier"]


class _Classifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the learner's own structure and `hypothesis_` has its clauses."""

    hypothesis_: Program

    def _training_table(self, X: Any, y: Any) -> Table:
        columns = self._columns(X, y)
        check_consistent_length(columns[0].codes, y)
        target = getattr(y, "name", None)
        label = self._label(y)
        names = [column.name for column in columns]
        target = target if isinstance(target, str) and target else "class"
        while target in names:
            target += "_label"
        *self.columns_, self.target_ = safe_names([*names, target])
        table = assemble(self._named(columns), None, self.columns_)
        self.types_ = table.types
        self.numeric_ = [column.name for column in table.features if column.numeric]
        return learnable(replace(table, label=replace(label, name=self.target_)))

    @property
    def model_(self) -> Any:
        return self.hypothesis_.model

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        return np.asarray(self.classes_[self.model_.predict(table)])

    def to_prolog(self) -> str:
        """Rules for `target_(Row, Class)` that classify as `predict` does."""
        check_is_fitted(self)
        return emit(with_column_types(self.hypothesis_, self.types_))

    def to_facts(self, X: Any) -> str:
        """The rows as the facts that those rules read, numbered from 1."""
        with Database.of(with_safe_names(self._table(X))).background(self.hypothesis_.needs) as background:
            return background.source()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _columns(self, X: Any, y: Any = "no_validation") -> list[Column]:
        if not hasattr(X, "columns"):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        fitting = not isinstance(y, str)
        validate_data(self, X, y, reset=fitting, skip_check_array=True)
        columns = frame_columns(X)
        if not columns or not len(columns[0].codes):
            raise InputError(f"the table has no {'rows' if columns else 'columns'}")
        return columns

    def _named(self, columns: list[Column]) -> list[Column]:
        return [replace(column, name=name) for column, name in zip(columns, self.columns_, strict=True)]

    def _label(self, y: Any) -> Column:
        cells = column_or_1d(y, warn=True)
        if cells.dtype == object:
            distinct = dict.fromkeys(cells.tolist())
            if any(value_term(cell) is None for cell in distinct if not isinstance(cell, str)):
                raise InputError("y has missing values: leave those rows out")
            if all(isinstance(cell, str) for cell in distinct):
                cells = cells.astype(str)  # Sorts many times faster.
        check_classification_targets(cells)
        classes, codes = np.unique(cells, return_inverse=True)
        self.classes_ = classes.astype(np.asarray(y).dtype)
        terms = (cell if isinstance(cell, str) else value_term(cell) for cell in classes.tolist())
        return replace(Column.of("", terms), codes=codes.astype(np.int32))

    def _table(self, X: Any) -> Table:
        check_is_fitted(self)
        table = assemble(with_types(self._named(self._columns(X)), self.types_), None, self.columns_)
        table = replace(table, features=(*table.features, *table.others), others=())
        check_numbers(table, self.numeric_)
        return table


class _PlainClassifier(_Classifier):
    """Every row counts the same."""

    def _learn(self, table: Table) -> Program:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        self.hypothesis_ = self._learn(self._training_table(X, y))
        return self


class ID3Classifier(_PlainClassifier):
    """A decision tree. The parameters are those of `ilp learn --learner id3`."""

    def __init__(
        self,
        *,
        criterion: str = "gain",
        split: str = "auto",
        prune: bool | None = None,
        tree_depth: int = id3.DEEPEST,
        textbook: bool = False,
    ) -> None:
        self.criterion, self.split, self.prune = criterion, split, prune
        self.tree_depth, self.textbook = tree_depth, textbook

    def _learn(self, table: Table) -> Program:
        return id3.classifier(
            table, RowWording.of(table), id3.TreeSettings(**self.get_params()), Run(math.inf)
        )

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """The classes' shares of the training rows at the node where each row stops."""
        table = self._table(X)
        counts = self.model_.counts(table)
        return np.asarray(counts / counts.sum(axis=1, keepdims=True))

    def to_text(self) -> str:
        check_is_fitted(self)
        return tree_text(self.model_)

    def to_graphviz(self) -> str:
        check_is_fitted(self)
        return tree_dot(self.model_)


class PerceptronClassifier(_PlainClassifier):
    """Linear threshold units. The parameters are those of `ilp learn --learner perceptron`."""

    def __init__(
        self,
        *,
        rule: str = "perceptron",
        rate: float = 1.0,
        epochs: int | None = None,
        init: str = "zero",
        shuffle: bool = True,
        keep: str = "best",
        random_state: int | None = 0,
    ) -> None:
        self.rule, self.rate, self.epochs, self.init = rule, rate, epochs, init
        self.shuffle, self.keep, self.random_state = shuffle, keep, random_state

    def _learn(self, table: Table) -> Program:
        given = self.get_params()
        seed = _seed(given.pop("random_state"))
        return perceptron.classifier(
            table, RowWording.of(table), perceptron.PerceptronSettings(**given), Run(math.inf), seed
        )

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """How far each class's unit is above its threshold; of two classes, that of `classes_[1]`."""
        table = self._table(X)
        model: perceptron.Perceptron = self.model_
        margins = model.margins(table)
        return margins if len(model.units) > 1 else margins[:, 0]


class _WeightedClassifier(_Classifier):
    """A row counts for its `sample_weight` times its `class_weight`. One that counts for 0 is left out."""

    class_weight: Any
    max_body: int | None
    max_clauses: int | None
    negation: bool
    time_limit: float
    random_state: int | None

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = self._training_table(X, y)
        assert table.label
        weights = np.ones(len(table)) if sample_weight is None else np.asarray(sample_weight, np.float64)
        if weights.shape != (len(table),) or not (np.isfinite(weights) & (weights >= 0)).all():
            raise InputError("sample_weight must have one number for each row, and none below 0")
        if self.class_weight is not None:
            weights = weights * compute_sample_weight(self.class_weight, self.classes_[table.label.codes])
        if not weights.any():
            raise InputError("all weights are zero: some sample_weight must be above zero")
        kept = learnable(table.take(weights > 0))
        assert kept.label
        self.places_ = kept.label.places_in(table.label)[:-1]
        """In `classes_`, of the model's own classes."""
        self._fit(kept, weights[weights > 0] / weights[weights > 0].mean())
        return self

    def _fit(self, table: Table, weights: Floats) -> None:
        raise NotImplementedError

    def _probabilities(self, table: Table) -> Floats:
        raise NotImplementedError

    def _run(
        self, learn: Callable[[Task, Options, Run], Program], table: Table, weights: Floats, **limits: Any
    ) -> None:
        options = Options(
            _seed(self.random_state),
            negation=self.negation,
            row_weights=None if np.ptp(weights) == 0 else weights,
            limits=Limits(max_body=self.max_body, max_clauses=self.max_clauses, **limits),
        )
        task = table_task(table)
        with task.background:
            self.hypothesis_ = learn(options.applied_to(task), options, Run(self.time_limit))

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        return np.asarray(self.classes_[self.places_[self.model_.predict(table)]])

    def predict_proba(self, X: Any) -> Floats:
        table = self._table(X)
        probabilities = np.zeros((len(table), len(self.classes_)))
        probabilities[:, self.places_] = self._probabilities(table)
        return probabilities


class FoilClassifier(_WeightedClassifier):
    """A decision list of FOIL's rules. The parameters are those of `ilp learn`.

    `predict_proba` gives the classes' shares of the training rows that the same rule answered.
    `predict` must name a class, so where `min_precision` leaves a row unanswered it gives the commonest.
    """

    def __init__(
        self,
        *,
        max_body: int | None = None,
        max_clauses: int | None = None,
        min_precision: float | None = None,
        negation: bool = True,
        class_weight: Any = None,
        time_limit: float = 600,
        random_state: int | None = 0,
    ) -> None:
        self.max_body, self.max_clauses, self.min_precision = max_body, max_clauses, min_precision
        self.negation, self.class_weight = negation, class_weight
        self.time_limit, self.random_state = time_limit, random_state

    def _fit(self, table: Table, weights: Floats) -> None:
        from ilp.learners.rule_list.learner import learn

        assert table.label
        self._run(learn, table, weights, min_precision=self.min_precision)
        answers = self.model_.answers
        if self.model_.default is None:
            answers[-1] = np.bincount(table.label.codes).argmax()
        self.answers_ = answers
        self.counts_ = np.zeros((len(answers), len(self.places_)))
        self.counts_[np.arange(len(answers)), answers] = 1e-9  # A tie goes to the rule's own class.
        np.add.at(self.counts_, (self.model_.deciding(table), table.label.codes), weights)

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        return np.asarray(self.classes_[self.places_[self.answers_[self.model_.deciding(table)]]])

    def _probabilities(self, table: Table) -> Floats:
        return np.asarray(smoothed_shares(self.counts_)[self.model_.deciding(table)])


class BoostClassifier(_WeightedClassifier):
    """A scorecard of weighted clauses. The parameters are those of `ilp learn --learner boost`."""

    def __init__(
        self,
        *,
        max_body: int | None = None,
        max_clauses: int | None = None,
        negation: bool = True,
        class_weight: Any = None,
        time_limit: float = 600,
        random_state: int | None = 0,
    ) -> None:
        self.max_body, self.max_clauses, self.negation = max_body, max_clauses, negation
        self.class_weight, self.time_limit, self.random_state = class_weight, time_limit, random_state

    def _fit(self, table: Table, weights: Floats) -> None:
        from ilp.learners.boost.learner import learn

        self._run(learn, table, weights)

    def _probabilities(self, table: Table) -> Floats:
        return np.asarray(self.model_.probabilities(table))


def _seed(random_state: Any) -> int:
    if isinstance(random_state, int):
        return random_state
    return int(check_random_state(random_state).randint(2**31))
