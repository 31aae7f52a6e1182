"""The perceptron: linear threshold units, emitted as Prolog."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from ilp.errors import InputError
from ilp.learners.attributes.tables import check_choice, class_weights, learn_classifier
from ilp.learners.attributes.wording import Wording
from ilp.learners.perceptron.inputs import Inputs, encoder
from ilp.learners.perceptron.model import Perceptron, perceptron_clauses
from ilp.learners.perceptron.train import Trained, Trainer
from ilp.logic.terms import Term
from ilp.phrases import listing, quantity
from ilp.program.program import Program
from ilp.search.options import Options
from ilp.task.table import Table
from ilp.task.task import Task
from ilp.work.events import Event, Run

__all__ = ["Perceptron", "PerceptronSettings", "Trained", "classifier", "fit", "learn"]


@dataclass(frozen=True)
class PerceptronSettings:
    rule: str = "perceptron"
    rate: float = 1.0
    epochs: int | None = None
    """By default as many as show a million rows, but from 20 to 1,000."""
    init: str = "zero"
    shuffle: bool = True
    keep: str = "best"
    """The weights to give when training does not converge."""
    balanced: bool = False

    def __post_init__(self) -> None:
        check_choice("rule", self.rule, ("perceptron", "hebb"))
        check_choice("init", self.init, ("zero", "random"))
        check_choice("keep", self.keep, ("best", "averaged", "pocket"))
        if not 0 < self.rate < math.inf:
            raise InputError(f"rate must be a number above 0, not {self.rate}")
        if self.epochs is not None and self.epochs < 1:
            raise InputError(f"epochs must be at least 1, not {self.epochs}")


@dataclass(frozen=True)
class Epochs(Event):
    label: Term
    errors: tuple[int, ...]

    def __str__(self) -> str:
        return f"unit {self.label}, errors in each epoch: {' '.join(map(str, self.errors))}"


def learn(task: Task, options: Options, run: Run) -> Program:
    given: dict[str, Any] = {**options.settings, "balanced": options.balanced}
    train = partial(classifier, settings=PerceptronSettings(**given), run=run, seed=options.seed)
    return learn_classifier(task, options, run, train)


def classifier(table: Table, wording: Wording, settings: PerceptronSettings, run: Run, seed: int) -> Program:
    model = fit(table, settings, run, seed)
    if run.tracing:
        for unit in model.units:
            run.emit(Epochs(unit.label, unit.errors))
    return wording.program(perceptron_clauses(model, wording), model, _notes(model))


def fit(table: Table, settings: PerceptronSettings, run: Run, seed: int = 0) -> Perceptron:
    """The units for a table whose rows all have a class."""
    label = table.label
    assert label
    rng = np.random.default_rng(seed)
    encoders = tuple(encoder(column) for column in table.features if column.values)
    inputs = Inputs.of(encoders, table)
    weights = class_weights(label.codes, balanced=settings.balanced)
    shown = np.repeat(np.arange(len(table)), np.round(weights / weights.min()).astype(int)[label.codes])
    order = rng.permutation(shown) if settings.shuffle else shown
    epochs = settings.epochs or min(max(1_000_000 // len(order), 20), 1000)
    trainer = Trainer(inputs, order, settings.rate, epochs, settings.keep, run)
    train = trainer.hebb if settings.rule == "hebb" else trainer.perceptron

    def unit(name: Term) -> Trained:
        start = rng.uniform(-0.5, 0.5, inputs.width) if settings.init == "random" else np.zeros(inputs.width)
        return train(name, label.codes == label.values.index(name), start)

    firing = label.values if len(label.values) > 2 else (_later(*label.values),)
    return Perceptron(encoders, label.values, tuple(map(unit, firing)))


def _later(one: Term, other: Term) -> Term:
    """Of two classes, the unit fires for the one that sorts last: yes, true, 1."""
    if isinstance(one, int | float) and isinstance(other, int | float):
        return max(one, other)
    return max(one, other, key=str)


def _notes(model: Perceptron) -> Iterator[str]:
    """One for the units that ended in the same way."""
    alike = defaultdict(list)
    for unit in model.units:
        alike[unit.outcome, unit.kept].append(unit)
    for (outcome, kept), units in alike.items():
        most = quantity(max(len(unit.errors) for unit in units), "epoch")
        if len(model.units) == 1:
            who, what, epochs = "The perceptron", "the data", most
        elif len(units) == 1:
            who, what, epochs = f"The unit for {units[0].label}", "that class", most
        else:
            who, what = f"Each unit for {listing((unit.label for unit in units), 5)}", "its class"
            epochs = most if outcome == "limit" else f"at most {most}"
        ending = f"These are the {kept} weights."
        yield {
            "converged": f"{who} converged in {epochs}.",
            "cycled": f"{who} repeated its weights after {epochs}: {what} is not linearly separable. "
            + ending,
            "limit": f"{who} did not converge in {epochs}. {ending}",
            "one pass": f"{who} made one pass of Hebb's rule.",
        }[outcome]
