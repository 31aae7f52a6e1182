"""The four classifiers."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import ClassifierMixin
from sklearn.utils import column_or_1d
from sklearn.utils.class_weight import compute_sample_weight
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from ilp.errors import InputError
from ilp.formats.tables.cells import value_term
from ilp.formats.tables.column_types import spellings
from ilp.learners import id3, perceptron
from ilp.learners.attributes.tables import learnable
from ilp.learners.attributes.wording import RowWording
from ilp.logic.rows import Floats
from ilp.program.probabilities import smoothed_shares
from ilp.program.program import Program
from ilp.report.tree import tree_dot, tree_text
from ilp.search.options import Options
from ilp.sklearn.base import TableEstimator, WeightedEstimator, one_thread, seed_of, weighted_rows
from ilp.task.bias import Limits
from ilp.task.table import Column, Table
from ilp.work.events import Run


class _Classifier(ClassifierMixin, TableEstimator):  # type: ignore[misc]
    """After `fit`, `model_` is the learner's own structure."""

    _usual_target = "class"

    @property
    def model_(self) -> Any:
        return self.hypothesis_.model

    def predict(self, X: Any) -> NDArray[Any]:
        table = self._table(X)
        return np.asarray(self.classes_[self.model_.predict(table)])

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
        _warn_of_look_alikes(classes.tolist())
        terms = (cell if isinstance(cell, str) else value_term(cell) for cell in classes.tolist())
        return replace(Column.of("", terms), codes=codes.astype(np.int32))


def _warn_of_look_alikes(classes: Sequence[object]) -> None:
    """As scikit-learn requires, the classes stay as they are given."""
    words = [each for each in classes if isinstance(each, str)]
    usual = set(spellings(each.strip() for each in words).values())
    if len(usual) < len(words):
        example = next(each for each in words if each not in usual)
        message = f"y has classes that differ only in case or spaces, such as {example!r}: each counts apart"
        warnings.warn(message, stacklevel=2)


class _PlainClassifier(_Classifier):
    """Every row counts the same."""

    def _learn(self, table: Table) -> Program:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        with one_thread():
            hypothesis = self._learn(learnable(self._training_table(X, y)))
        model: Any = hypothesis.model
        self._keep(hypothesis, model.attributes)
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
        seed = seed_of(given.pop("random_state"))
        return perceptron.classifier(
            table, RowWording.of(table), perceptron.PerceptronSettings(**given), Run(math.inf), seed
        )

    def decision_function(self, X: Any) -> NDArray[np.float64]:
        """How far each class's unit is above its threshold; of two classes, that of `classes_[1]`."""
        table = self._table(X)
        model: perceptron.Perceptron = self.model_
        margins = model.margins(table)
        return margins if len(model.units) > 1 else margins[:, 0]


class _WeightedClassifier(_Classifier, WeightedEstimator):
    """A row counts for its `sample_weight` times its `class_weight`."""

    class_weight: Any

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        table = self._training_table(X, y)
        assert table.label
        factors = compute_sample_weight(self.class_weight, self.classes_[table.label.codes])
        kept, weights = weighted_rows(table, sample_weight, factors)
        assert kept.label
        self.places_ = kept.label.places_in(table.label)[:-1]
        """In `classes_`, of the model's own classes."""
        self._fit(learnable(kept), weights)
        return self

    def _fit(self, table: Table, weights: Floats) -> None:
        raise NotImplementedError

    def _probabilities(self, table: Table) -> Floats:
        raise NotImplementedError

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
        self._learn(learn, table, weights, Options(limits=Limits(min_precision=self.min_precision)))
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

        self._learn(learn, table, weights, Options())

    def _probabilities(self, table: Table) -> Floats:
        return np.asarray(self.model_.probabilities(table))
