"""Multinomial logistic models, fitted by Newton's method. Scores are examples by classes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ilp.logic.rows import Floats, Ids

_LEAST_SLOPE = 0.1
"""Scores that held-out examples barely confirm still rank, and stay close to the classes' shares."""
_HALVINGS = 20
_CALIBRATING_STEPS = 25


def softmax(scores: Floats) -> Floats:
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def log_loss(scores: Floats, targets: Floats) -> float:
    """`targets` has each example's weight in the column of its class."""
    scores = scores - scores.max(axis=1, keepdims=True)
    return float(targets.sum(axis=1) @ np.log(np.exp(scores).sum(axis=1)) - (targets * scores).sum())


def newton_step(start: Floats, gradient: Floats, hessian: Floats, loss: Callable[[Floats], float]) -> Floats:
    """It is halved until the loss falls."""
    step, before = np.linalg.solve(hessian + 1e-6 * np.eye(len(start)), gradient), loss(start)
    tried = (start - step / 2**halvings for halvings in range(_HALVINGS))
    return next((each for each in tried if loss(each) <= before), start)


@dataclass(frozen=True)
class Calibration:
    """`slope * scores + offsets` are log-probabilities, but for a constant (Platt 1999)."""

    slope: float
    offsets: Floats
    evidence: float
    """The nats by which they beat the classes' plain shares."""

    @classmethod
    def of(cls, scores: Floats, classes: Ids, weights: Floats) -> Self:
        """Each class shares one more example with all, so that clean data gives no infinite slope."""
        count = scores.shape[1]
        doubts = (1 / (np.bincount(classes, weights, count) + 1))[classes, None]
        targets = weights[:, None] * ((1 - doubts) * np.eye(count)[classes] + doubts / count)

        def loss(parameters: Floats) -> float:
            return log_loss(parameters[0] * scores + parameters[1:], targets)

        parameters = plain = np.append(0, np.log(targets.sum(axis=0)))
        for _ in range(_CALIBRATING_STEPS):
            shares = softmax(parameters[0] * scores + parameters[1:])
            expected = shares * weights[:, None]
            centred = scores - (shares * scores).sum(axis=1, keepdims=True)
            gradient = np.append(((expected - targets) * scores).sum(), (expected - targets).sum(axis=0))
            hessian = np.empty((count + 1, count + 1))
            hessian[0, 0] = (expected * centred**2).sum()
            hessian[0, 1:] = hessian[1:, 0] = (expected * centred).sum(axis=0)
            hessian[1:, 1:] = np.diag(expected.sum(axis=0)) - expected.T @ shares
            earlier, parameters = parameters, newton_step(parameters, gradient, hessian, loss)
            if np.abs(parameters - earlier).max() < 1e-3:
                break
        if parameters[0] < _LEAST_SLOPE:
            return cls(_LEAST_SLOPE, plain[1:] - _LEAST_SLOPE * np.average(scores, 0, weights), 0)
        return cls(float(parameters[0]), parameters[1:], loss(plain) - loss(parameters))

    def applied(self, scores: Floats) -> Floats:
        return self.slope * scores + self.offsets
