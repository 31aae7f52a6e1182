"""Which rows of the target's table are drawn. Every engine draws the same, since all work out one formula."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlglot import exp

from ilp.formats.tables.column_types import value_column
from ilp.formats.tables.large.questions import large_table, numbered
from ilp.logic.rows import Floats
from ilp.task.database import Reference
from ilp.task.table import FEW_CLASSES, Column, Table

_MOST_CLASSES = 1_000
_PRIME, _FACTOR, _OFFSET = 2**31 - 1, 1_327_217_885, 1_013_904_223
"""Products of two numbers below the prime fit in 64 bits."""
_HEX_DIGITS = 8


@dataclass(frozen=True)
class Stratum:
    """The rows of one class, or all that may be drawn."""

    rows: int
    spellings: tuple[str, ...] = ()
    """Of the class, as the engine turns its cells to text."""


@dataclass(frozen=True)
class Among:
    """Examples are drawn from only a share of the things that one of their columns refers to."""

    step: Reference
    share: float


class Examples:
    def __init__(self, table: Table, label: Column | None) -> None:
        """With no `label`, any row may be drawn."""
        self._table, self._stored, self._label = table, large_table(table), label
        self._number = table.free_heading("row")
        self.strata = self._strata()

    @property
    def count(self) -> int:
        return sum(each.rows for each in self.strata)

    def _strata(self) -> list[Stratum]:
        stored, label, count = self._stored, self._label, exp.Count(this=exp.Star())
        if label is None:
            return [Stratum(stored.rows)]
        rows = exp.Select().from_(stored.source("t")).where(self._is_labelled("t"))
        if not label.numeric or len(label.values) <= FEW_CLASSES:
            cells = stored.selected(label.stored_heading, "t"), stored.text(label.stored_heading, "t")
            found = stored.ask(rows.select(*cells, count).group_by(*cells).limit(_MOST_CLASSES + 1))
            if len(found) <= _MOST_CLASSES:
                return _classes(value_column(label.name, [row[0] for row in found], label.type), found)
        return [Stratum(stored.ask(rows.select(count))[0][0])]

    def _is_labelled(self, alias: str) -> exp.Expr:
        if self._label is None:
            return exp.true()
        return self._stored.cell(self._label.stored_heading, alias).is_(exp.null()).not_()

    def rates(self, wanted: int, *, favours_rare: bool) -> Floats:
        """For each stratum, the share of its rows to draw, so that there are about so many in all."""
        sizes = np.array([each.rows for each in self.strata], np.float64)
        if not favours_rare or wanted >= sizes.sum():
            return np.full(len(sizes), min(1, wanted / sizes.sum()))
        rising = np.sort(sizes)
        # What is left for each class, if all the smaller ones are taken whole.
        shares = (wanted - (rising.cumsum() - rising)) / np.arange(len(sizes), 0, -1)
        return np.asarray(np.minimum(1, shares.max() / sizes))

    def source(self, alias: str) -> exp.Expr:
        """The table. Its rows have numbers if they have no key."""
        if self._table.key:
            return self._stored.source(alias)
        return numbered(self._table, self._number, self._stored.dialect).subquery(alias)

    def stratum(self, alias: str, rates: Sequence[float], among: Among | None) -> exp.Expr:
        """The place of a row's stratum if the row is drawn, or else NULL."""
        case, table = exp.Case(), self._table
        heading = table.column(table.key).stored_heading if table.key else self._number
        for place, (each, rate) in enumerate(zip(self.strata, rates, strict=True)):
            tests = [self._is_labelled(alias)]
            if self._label and each.spellings:
                text = self._stored.text(self._label.stored_heading, alias)
                tests = [text.isin(*map(exp.Literal.string, each.spellings))]
            if among:
                parent = table.column(among.step.columns[0]).stored_heading
                tests.append(self._is_low(parent, alias, among.share))
            if (within := rate / (among.share if among else 1)) < 1:
                tests.append(self._is_low(heading, alias, within))
            case.when(exp.and_(*tests), str(place), copy=False)
        return case

    def _is_low(self, heading: str, alias: str, rate: float) -> exp.Expr:
        """That a cell, once it is scrambled, is among that share of the lowest."""
        if heading != self._number and self._stored.storage(heading) != "integer":
            digest = exp.MD5(this=self._stored.text(heading, alias))
            return digest < exp.Literal.string(f"{int(rate * 16**_HEX_DIGITS):0{_HEX_DIGITS}x}")
        rest = exp.cast(exp.Abs(this=self._stored.cell(heading, alias) % _PRIME), "bigint")
        spread = (rest * _FACTOR + _OFFSET) % _PRIME
        return (spread * spread) % _PRIME < int(rate * _PRIME)


def _classes(labels: Column, found: Sequence[tuple[object, str, int]]) -> list[Stratum]:
    """A stratum for each class. `labels` are the cells that were `found`, each with its text and its rows."""
    strata = [Stratum(0)] * len(labels.values)
    for code, (_, text, rows) in zip(labels.codes.tolist(), found, strict=True):
        if code >= 0:
            strata[code] = Stratum(strata[code].rows + rows, (*strata[code].spellings, text))
    return strata
