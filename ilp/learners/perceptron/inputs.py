"""From a table's cells to a unit's inputs: categories one-hot, numbers scaled, a missing cell 0."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, NoReturn, TypeAlias

import numpy as np

from ilp.errors import InputError
from ilp.logic.rows import Floats, Ids
from ilp.logic.terms import Term
from ilp.task.table import Column, Table, places_among


@dataclass(frozen=True)
class OneHot:
    column: str
    values: tuple[Term, ...]

    @cached_property
    def names(self) -> list[str]:
        return [f"{self.column} = {value}" for value in self.values]

    def places(self, column: Column) -> Ids:
        """For each row, which of these inputs is on, or -1."""
        return places_among(column.values, self.values)[column.codes]


@dataclass(frozen=True)
class Scaled:
    """(number - centre) / scale."""

    column: str
    centre: float
    scale: float

    @property
    def names(self) -> list[str]:
        return [self.column]


Encoder: TypeAlias = OneHot | Scaled


def encoder(column: Column) -> Encoder:
    if not column.numeric:
        return OneHot(column.name, column.values)
    numbers = column.numbers()[column.codes >= 0]
    if np.isinf(numbers).any():
        _refuse_infinite(column.name)
    if ((numbers == 0) | (numbers == 1)).all():
        return Scaled(column.name, 0.0, 1.0)
    size = np.abs(numbers).max()  # Divided out first, so that squares cannot overflow.
    mean, deviation = float((numbers / size).mean() * size), float((numbers / size).std() * size)
    if not deviation:
        return Scaled(column.name, mean, 1.0)
    digits = 2 - int(np.floor(np.log10(deviation)))
    return Scaled(column.name, round(mean, digits), round(deviation, digits))


def _refuse_infinite(name: str) -> NoReturn:
    raise InputError(f"column {name} holds an infinite number, which cannot be weighed")


class Inputs(NamedTuple):
    """A row's input number `places[row, k]` is `values[row, k]`, and its others are 0.

    The last input is always -1, so its weight is the threshold.
    """

    places: Ids
    values: Floats
    width: int

    @classmethod
    def of(cls, encoders: Sequence[Encoder], table: Table) -> Inputs:
        columns = {column.name: column for column in table.features}
        shape = (len(encoders) + 1, len(table))
        places, values = np.zeros(shape, np.int32), np.ones(shape)
        centres, scales = np.zeros((len(values), 1)), np.ones((len(values), 1))
        for slot, each in enumerate(encoders):
            if isinstance(each, OneHot):
                places[slot] = each.places(columns[each.column])
            else:
                values[slot], centres[slot], scales[slot] = (
                    columns[each.column].numbers(),
                    each.centre,
                    each.scale,
                )
        for slot in np.flatnonzero(np.isinf(values).any(axis=1)).tolist():
            _refuse_infinite(encoders[slot].column)
        values -= centres
        values /= scales
        values[np.isnan(values) | (places < 0)], values[-1] = 0, -1
        starts = np.cumsum([0, *(len(each.names) for each in encoders)], dtype=np.int32)
        return cls((places.clip(0) + starts[:, None]).T, values.T, int(starts[-1]) + 1)

    def margins(self, weights: Floats) -> Floats:
        """Net input less threshold. It adds in the emitted Prolog's order, so both round alike."""
        terms = weights.take(self.places.T)
        terms *= self.values.T
        return sum(terms, np.zeros(len(self.places)))
