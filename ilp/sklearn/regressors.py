"""The two regressors."""

from __future__ import annotations

from importlib import import_module
from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.utils import check_array, column_or_1d

from ilp.evaluation.classify import classify
from ilp.learners.attributes.tables import check_choice
from ilp.logic.rows import Floats
from ilp.program.regression import LossName
from ilp.search.options import Options
from ilp.sklearn.base import WeightedEstimator, weighted_rows
from ilp.task.database import Database
from ilp.task.table import Column, with_safe_names


class _Regressor(RegressorMixin, WeightedEstimator):  # type: ignore[misc]
    _usual_target = "value"
    _module: str

    def __init__(
        self,
        *,
        loss: LossName = "squared",
        max_body: int | None = None,
        max_clauses: int | None = None,
        negation: bool = True,
        time_limit: float = 600,
        random_state: int | None = 0,
    ) -> None:
        self.loss, self.max_body, self.max_clauses, self.negation = loss, max_body, max_clauses, negation
        self.time_limit, self.random_state = time_limit, random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        check_choice("loss", self.loss, ("squared", "absolute"))
        table, weights = weighted_rows(self._training_table(X, y), sample_weight)
        self._learn(import_module(self._module).learn, table, weights, Options(loss=self.loss))
        return self

    def predict(self, X: Any) -> Floats:
        table = self._table(X)
        database = Database.of(with_safe_names(table))
        return classify(self.hypothesis_, database, np.arange(len(table))).answers.numbers()

    def _label(self, y: Any) -> Column:
        numbers = check_array(column_or_1d(y, warn=True), ensure_2d=False, dtype=np.float64, input_name="y")
        return Column.of_numbers("", numbers)


class FoilRegressor(_Regressor):
    """A short list of rules, each with a value. The parameters are those of `ilp learn`."""

    _module = "ilp.learners.regression.rules"


class BoostRegressor(_Regressor):
    """A sum of weighted clauses. The parameters are those of `ilp learn --learner boost`."""

    _module = "ilp.learners.regression.sums"
