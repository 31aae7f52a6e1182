"""What sets apart a program whose last argument is only meant to come near a number."""

from __future__ import annotations

from dataclasses import asdict, dataclass
from math import sqrt
from typing import Literal, TypeAlias

import numpy as np

from ilp.logic.rows import Floats
from ilp.phrases import amount

LossName: TypeAlias = Literal["squared", "absolute"]
ERRORS = {"mae": "MAE", "rmse": "RMSE", "r2": "R²"}
"""Each with the name that users read."""


@dataclass(frozen=True)
class Regression:
    loss: LossName
    constant: float
    """The best single number for the training examples, which the rules are measured against."""

    @property
    def average(self) -> str:
        return "mean" if self.loss == "squared" else "median"


@dataclass(frozen=True)
class Errors:
    mae: float
    rmse: float
    r2: float | None
    """The share of the true numbers' variance that is explained, if they vary."""

    @classmethod
    def of(cls, truth: Floats, predicted: Floats | float, weights: Floats | None = None) -> Errors:
        squares = float(np.average((truth - predicted) ** 2, weights=weights))
        variance = float(np.average((truth - np.average(truth, weights=weights)) ** 2, weights=weights))
        mae = float(np.average(np.abs(truth - predicted), weights=weights))
        return cls(mae, sqrt(squares), 1 - squares / variance if variance else None)

    def figures(self) -> dict[str, str]:
        return {name: error_figure(name, value) for name, value in asdict(self).items()}

    def __repr__(self) -> str:
        return ", ".join(f"{ERRORS[name]} {text}" for name, text in self.figures().items() if text != "-")


def error_figure(name: str, value: float | None) -> str:
    return f"{round(value, 3) + 0.0:.3f}" if name.endswith("r2") and value is not None else amount(value)


@dataclass(frozen=True)
class ErrorEstimate:
    """From examples that were held out in training."""

    errors: Errors
    baseline: Errors
    """Of a constant."""
    is_of_later: bool
