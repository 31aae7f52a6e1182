"""Trained units over a table's columns: classifying with them in Python, and in Prolog."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ilp.learners.attributes.wording import Wording
from ilp.learners.perceptron.inputs import Encoder, Inputs, OneHot
from ilp.learners.perceptron.train import Trained
from ilp.logic.clauses import Clause
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Real, Struct, Term, Var
from ilp.task.table import Table

_NAMES = ("Class", "Input", "Value", "Weight", "Net", "Threshold", "Margin", "Cell")
UNIT, INPUT, VALUE, WEIGHT, NET, THRESHOLD, MARGIN, CELL = map(Var, range(len(_NAMES)), _NAMES)


@dataclass(frozen=True)
class Perceptron:
    """Two classes share one unit. More have one each, and the one furthest above its threshold wins."""

    encoders: tuple[Encoder, ...]
    classes: tuple[Term, ...]
    units: tuple[Trained, ...]

    @property
    def inputs(self) -> list[str]:
        """Their names, beside each unit's weights."""
        return [name for encoder in self.encoders for name in encoder.names]

    @property
    def attributes(self) -> list[str]:
        return [encoder.column for encoder in self.encoders]

    def margins(self, table: Table) -> Floats:
        """Rows by units: net input less threshold."""
        inputs = Inputs.of(self.encoders, table)
        return np.column_stack([unit.margins(inputs) for unit in self.units])

    def predict(self, table: Table) -> Ids:
        """Each row's place in `classes`."""
        margins = self.margins(table)
        if len(self.units) > 1:
            return np.asarray(margins.argmax(axis=1), np.int32)
        firing = self.classes.index(self.units[0].label)
        return np.where(margins[:, 0] > 0, firing, 1 - firing).astype(np.int32)


def perceptron_clauses(model: Perceptron, wording: Wording) -> tuple[Clause, ...]:
    def about_subject(suffix: str, *args: Term) -> Struct:
        return Struct(wording.helper(suffix), (*wording.subject, *args))

    def fact(suffix: str, *args: Term) -> Struct:
        return Struct(wording.helper(suffix), args)

    keys = [(encoder.column, key) for encoder in model.encoders for key in _keys(encoder)]
    weights = [
        (column, fact("weight", key, unit.label, Real(weight)))
        for unit in model.units
        for (column, key), weight in zip(keys, unit.weights.tolist(), strict=True)
        if weight
    ]
    columns = list(dict.fromkeys(column for column, _ in weights))
    each, generator = wording.generator(columns)
    products = Struct(",", (about_subject("input", INPUT, VALUE), fact("weight", INPUT, UNIT, WEIGHT)))
    total = Struct("aggregate_all", (Struct("sum", (Struct("*", (WEIGHT, VALUE)),)), products, NET))
    margin = about_subject("margin", UNIT, MARGIN)
    net = total if weights else Struct("=", (NET, 0))
    excess = Struct("is", (MARGIN, Struct("-", (NET, THRESHOLD))))
    read = set(columns)
    inputs = (_input(encoder, wording) for encoder in model.encoders if encoder.column in read)
    return (
        *_decisions(model, wording, each, margin),
        Clause(margin, (fact("threshold", UNIT, THRESHOLD), net, excess)),
        *(Clause(about_subject("input", key, value), body) for key, value, body in inputs),
        *(Clause(fact("threshold", unit.label, Real(unit.threshold))) for unit in model.units),
        *(Clause(weight) for _, weight in weights),
        *generator,
        *wording.definitions(columns),
    )


def _decisions(model: Perceptron, wording: Wording, each: Struct, margin: Struct) -> Iterator[Clause]:
    if len(model.units) > 1:
        head = wording.answer(CELL)
        assert head
        winner = (Struct("max", (MARGIN, UNIT)), margin, Struct("max", (NET, CELL)))
        yield Clause(head, (each, Struct("aggregate_all", winner)))
        return
    firing = model.units[0].label
    for label in sorted(model.classes, key=lambda label: label != firing):
        if head := wording.answer(label):
            test = Struct(">" if label == firing else "=<", (MARGIN, 0))
            yield Clause(head, (each, margin, test)).substitute({UNIT: firing})


def _keys(encoder: Encoder) -> list[Term]:
    """Terms that name its inputs: `colour(red)`, or just the column where it has one input."""
    if isinstance(encoder, OneHot) and len(encoder.values) > 1:
        return [Struct(encoder.column, (value,)) for value in encoder.values]
    return [encoder.column]


def _input(encoder: Encoder, wording: Wording) -> tuple[Term, Term, tuple[Struct, ...]]:
    """An input's key, its value, and the goals that compute them."""
    cell = wording.cell(encoder.column, CELL)
    if isinstance(encoder, OneHot):
        if len(encoder.values) == 1:
            return encoder.column, 1, (wording.cell(encoder.column, encoder.values[0]),)
        return Struct(encoder.column, (CELL,)), 1, (cell,)
    if (encoder.centre, encoder.scale) == (0, 1):
        return encoder.column, CELL, (cell,)
    scaled = Struct("/", (Struct("-", (CELL, Real(encoder.centre))), Real(encoder.scale)))
    return encoder.column, VALUE, (cell, Struct("is", (VALUE, scaled)))
