"""What the estimators share: frames become tables, and parameters become options."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, cast

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.utils import check_array, check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data
from threadpoolctl import threadpool_limits

from ilp.errors import InputError
from ilp.formats.tables.columns import assemble, with_roles
from ilp.formats.tables.frames import columns_at, frame_columns
from ilp.logic.rows import Floats
from ilp.program.columns import columns_read, possible_headings, with_column_types
from ilp.program.emit import emit
from ilp.program.program import Program
from ilp.program.retelling import Reteller
from ilp.prose.glossary import Glossary
from ilp.search.options import Options
from ilp.task.database import Database
from ilp.task.table import Column, Table, check_numbers, safe_names, with_safe_names
from ilp.task.table_task import table_task
from ilp.task.task import Task
from ilp.work.events import Run


class TableEstimator(BaseEstimator):  # type: ignore[misc]
    """After `fit`, `hypothesis_` has its clauses."""

    _usual_target: str

    hypothesis_: Program

    def _training_table(self, X: Any, y: Any) -> Table:
        columns = frame_columns(self._validated(X, y))
        _check_filled(columns)
        check_consistent_length(columns[0].codes, y)
        target = getattr(y, "name", None)
        label = self._label(y)
        names = [column.name for column in columns]
        target = target if isinstance(target, str) and target else self._usual_target
        while target in names:
            target += "_label"
        *self.columns_, self.target_ = safe_names([*names, target])
        named = [replace(column, name=name) for column, name in zip(columns, self.columns_, strict=True)]
        table = assemble(named, None, self.columns_)
        self.types_ = table.types
        self.numeric_ = {column.name for column in table.features if column.numeric}
        return replace(table, label=replace(label, name=self.target_))

    def to_prolog(self) -> str:
        """Rules for `target_(Row, Answer)` that answer as `predict` does."""
        check_is_fitted(self)
        program = with_column_types(self.hypothesis_, self.types_)
        *features, label = (Column.of(name, ()) for name in (*self.columns_, self.target_))
        reteller = Reteller(program, Glossary(database=Database.of(Table((), tuple(features), label))))
        comments = [str(sentence or "") for sentence in reteller.sentences()]
        return emit(reteller.named(program), comments=comments)

    def to_facts(self, X: Any) -> str:
        """The rows as the facts that those rules read, numbered from 1."""
        with Database.of(with_safe_names(self._table(X))).background(self.hypothesis_.needs) as background:
            return background.source()

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.string = True
        return tags

    def _validated(self, X: Any, y: Any = "no_validation") -> Any:
        if not hasattr(X, "columns"):
            X = check_array(X, dtype=None, ensure_all_finite=False, estimator=self)
        is_fitting, header = not isinstance(y, str), getattr(X, "columns", ())
        if is_fitting:
            self._header = header
        elif hasattr(header, "equals") and header.equals(self._header):
            return X  # To check a wide frame's names takes longer than to predict a row.
        validate_data(self, X, y, reset=is_fitting, skip_check_array=True)
        return X

    def _keep(self, hypothesis: Program, read: Iterable[str] = ()) -> None:
        """`read` has the columns that the model reads, beside those that its clauses do."""
        self.hypothesis_ = hypothesis
        headings = possible_headings([*read, *(each.name for each in columns_read(hypothesis))])
        used = {place: name for place, name in enumerate(self.columns_) if name in headings}
        self.used_columns_ = used or {0: self.columns_[0]}  # One is needed, to count the rows.

    def _label(self, y: Any) -> Column:
        raise NotImplementedError

    def _table(self, X: Any) -> Table:
        """Of the columns that the model reads."""
        check_is_fitted(self)
        columns = columns_at(self._validated(X), self.used_columns_, self.types_)
        _check_filled(columns)
        table = with_roles(columns, label=None, key=None, ids=())
        table = replace(table, features=(*table.features, *table.others), others=())
        check_numbers(table, self.numeric_)
        return table


class WeightedEstimator(TableEstimator):
    """A row counts for its `sample_weight`. One that counts for 0 is left out."""

    max_body: int | None
    max_clauses: int | None
    negation: bool
    time_limit: float
    random_state: int | None

    def _learn(
        self, learn: Callable[[Task, Options, Run], Program], table: Table, weights: Floats, options: Options
    ) -> None:
        options = replace(
            options,
            seed=seed_of(self.random_state),
            negation=self.negation,
            row_weights=None if np.ptp(weights) == 0 else weights,
            limits=replace(options.limits, max_body=self.max_body, max_clauses=self.max_clauses),
        )
        task = table_task(table)
        with task.background, one_thread():
            self._keep(learn(options.applied_to(task), options, Run(self.time_limit)))


def one_thread() -> AbstractContextManager[object]:
    """The products of a search are small, so the threads of BLAS would only spin, or fight over cores."""
    return cast("AbstractContextManager[object]", threadpool_limits(1, user_api="blas"))


def _check_filled(columns: Sequence[Column]) -> None:
    if not columns or not len(columns[0].codes):
        raise InputError(f"the table has no {'rows' if columns else 'columns'}")


def weighted_rows(table: Table, sample_weight: Any, factors: Floats | float = 1) -> tuple[Table, Floats]:
    """The rows that count, and their weights, whose mean is 1."""
    weights = np.ones(len(table)) if sample_weight is None else np.asarray(sample_weight, np.float64)
    if weights.shape != (len(table),) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise InputError("sample_weight must have one number for each row, and none below 0")
    weights = weights * factors
    if not weights.any():
        raise InputError("all weights are zero: some sample_weight must be above zero")
    return table.take(weights > 0), weights[weights > 0] / weights[weights > 0].mean()


def seed_of(random_state: Any) -> int:
    if isinstance(random_state, int):
        return random_state
    return int(check_random_state(random_state).randint(2**31))
