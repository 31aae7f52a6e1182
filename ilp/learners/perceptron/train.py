"""Training one linear threshold unit: Rosenblatt's rule, and Hebb's."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ilp.learners.perceptron.inputs import Inputs
from ilp.logic.rows import Floats, Ids, Mask
from ilp.logic.terms import Term
from ilp.work.events import Run

Outcome = Literal["converged", "cycled", "limit", "one pass"]


@dataclass(frozen=True)
class Trained:
    """The unit that fires for `label`: when its net input exceeds its threshold."""

    label: Term
    weights: Floats
    threshold: float
    errors: tuple[int, ...]
    """In each epoch."""
    outcome: Outcome
    kept: str
    """Which weights these are: `last`, `averaged` or `pocket`."""

    def margins(self, inputs: Inputs) -> Floats:
        return inputs.margins(np.append(self.weights, self.threshold))


def plain_epoch(
    places: Ids,
    values: Floats,
    targets: NDArray[np.uint8],
    rate: float,
    weights: Floats,
    lag: Floats,
    pocket: Floats,
    step: int,
    run: int,
    longest: int,
) -> tuple[int, int, int]:
    """One pass of w += rate * (target - output) * input. Gives the errors, `run` and `longest`.

    `lag` sums each change times the step at which it came, so the mean weights are w - lag / steps.
    `pocket` holds the weights with the `longest` `run` of right answers (Gallant 1990).
    """
    errors = 0
    for row, (on, inputs, target) in enumerate(zip(places, values, targets.tolist(), strict=True)):
        error = target - int((weights[on] * inputs).cumsum()[-1] > 0)
        if not error:
            run += 1
            continue
        if run > longest:
            longest, pocket[:] = run, weights
        change = rate * error * inputs
        np.add.at(weights, on, change)
        np.add.at(lag, on, (step + row) * change)
        run, errors = 0, errors + 1
    return errors, run, longest


epoch: Callable[..., tuple[int, int, int]]
try:
    epoch = import_module("ilp.learners.perceptron._epoch").epoch
except ImportError:
    epoch = plain_epoch


@dataclass(frozen=True)
class Trainer:
    inputs: Inputs
    order: NDArray[np.int64]
    """In which the rows are shown, the same in each epoch. One that counts for more comes several times."""
    rate: float
    epochs: int
    keep: str
    run: Run

    def perceptron(self, label: Term, targets: Mask, weights: Floats) -> Trained:
        shown = [np.ascontiguousarray(a[self.order]) for a in (*self.inputs[:2], targets.view(np.uint8))]
        lag, pocket = np.zeros_like(weights), weights.copy()
        errors: list[int] = []
        seen = {self._fingerprint(weights)}
        outcome: Outcome = "limit"
        streak = longest = steps = 0
        while len(errors) < self.epochs and not (errors and self.run.over):
            wrong, streak, longest = epoch(*shown, self.rate, weights, lag, pocket, steps, streak, longest)
            errors.append(wrong)
            steps += len(self.order)
            if not wrong:
                return self._best(label, targets, {"last": weights}, errors, "converged")
            # Corrections that cancel out prove that no weights satisfy all the rows that caused them.
            if (state := self._fingerprint(weights)) in seen:
                outcome = "cycled"
                break
            seen.add(state)
        kept = {"averaged": weights - lag / steps, "pocket": weights if streak > longest else pocket}
        return self._best(
            label, targets, {k: w for k, w in kept.items() if self.keep in (k, "best")}, errors, outcome
        )

    def hebb(self, label: Term, targets: Mask, weights: Floats) -> Trained:
        """w += rate * (target - mean target) * input, with the threshold midway between the classes."""
        times = np.bincount(self.order, minlength=len(targets))
        changes = self.rate * (times * (targets - targets[self.order].mean()))[:, None] * self.inputs.values
        weights = weights + np.bincount(self.inputs.places.ravel(), changes.ravel(), len(weights))
        margins = self.inputs.margins(weights)
        weights[-1] += (margins[targets].mean() + margins[~targets].mean()) / 2
        return self._best(label, targets, {"last": weights}, [self._wrong(weights, targets)], "one pass")

    def _best(
        self, label: Term, targets: Mask, kinds: dict[str, Floats], errors: list[int], outcome: Outcome
    ) -> Trained:
        """The weights with the fewest errors, cut to six digits where that costs nothing."""
        choices = [(kind, w) for kind, exact in kinds.items() for w in (_shortened(exact), exact)]
        kept, weights = min(choices, key=lambda choice: self._wrong(choice[1], targets))
        return Trained(label, weights[:-1], float(weights[-1]), tuple(errors), outcome, kept)

    def _wrong(self, weights: Floats, targets: Mask) -> int:
        return int(((self.inputs.margins(weights) > 0) != targets)[self.order].sum())

    def _fingerprint(self, weights: Floats) -> int:
        """Equal for weights that differ by rounding alone. Adding 0 turns -0.0 into 0.0."""
        return hash(((weights / self.rate).round(12) + 0.0).tobytes())


def _shortened(weights: Floats) -> Floats:
    return np.array([float(f"{weight:.6g}") for weight in weights.tolist()])
