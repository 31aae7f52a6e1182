"""A table of attributes, as the table learners see it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.builtins import PROTECTED, RESERVED
from ilp.logic.rows import Ids, Mask, Symbols
from ilp.logic.terms import Predicate, Term
from ilp.task.column_type import ColumnType

ROW = "row"
"""The type of a row's name."""
RENAMED = "_column"
MOST_EXAMPLES = 20_000_000
"""Rows times classes."""
_FEW_CLASSES, _ROWS_A_CLASS = 10, 5
# Of arity 2: Prolog's hooks in `user`, and what the rules and everyday queries call.
_NEEDED = frozenset({"resource", "file_search_path", "distinct", "forall", "format", "member"})


@dataclass(frozen=True)
class Column:
    """The relation `name(Row, Value)`. Row i holds `values[codes[i]]`, or nothing where the code is -1."""

    name: str
    codes: Ids
    values: tuple[Term, ...]
    numeric: bool
    """The values are quantities, not categories."""
    type: ColumnType | None = None
    written: Column | None = field(default=None, repr=False, compare=False)
    """The same column with each cell as its source had it, if that may differ."""

    @classmethod
    def of(cls, name: str, cells: Iterable[Term | None], numeric: bool = False) -> Column:
        """From one term a row; None is a missing value."""
        symbols = Symbols()
        codes = np.array([-1 if cell is None else symbols.intern(cell) for cell in cells], np.int32)
        return cls(name, codes, tuple(symbols.terms), numeric)

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, 2)

    def numbers(self) -> NDArray[np.float64]:
        """A numeric column's cells, NaN where missing."""
        return np.array([*self.values, np.nan], np.float64)[self.codes]

    def cells(self) -> list[Term | None]:
        values = (*self.values, None)
        return [values[code] for code in self.codes.tolist()]

    def first_row(self, value: Term) -> int:
        """The place of the first row that holds it."""
        return int((self.codes == self.values.index(value)).argmax())

    def take(self, rows: Mask | NDArray[np.integer]) -> Column:
        """Those rows, less the values that none of them holds."""
        codes = self.codes[rows]
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        renumber = np.full(len(self.values) + 1, -1, np.int32)
        renumber[used] = np.arange(len(used))
        values = tuple(self.values[code] for code in used.tolist())
        return replace(self, codes=renumber[codes], values=values, written=None)


@dataclass(frozen=True)
class Table:
    row_names: tuple[Term, ...]
    features: tuple[Column, ...]
    label: Column | None = None
    others: tuple[Column, ...] = ()
    """Facts that rules may read, but that learners leave alone."""
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    """By the heading of each column of its source."""

    def __len__(self) -> int:
        return len(self.row_names)

    @property
    def columns(self) -> list[Column]:
        return [column for column in (*self.features, self.label) if column]

    def take(self, rows: Mask | NDArray[np.integer]) -> Table:
        names = tuple(self.row_names[row] for row in np.arange(len(self))[rows].tolist())
        features = tuple(column.take(rows) for column in self.features)
        others = tuple(column.take(rows) for column in self.others)
        return Table(names, features, self.label and self.label.take(rows), others, self.types)


def safe_names(names: Sequence[str]) -> list[str]:
    """The columns' predicates. One that would clash with Prolog's own gets a suffix: `length_column`."""
    safe = list(names)
    for place, name in enumerate(names):
        if name in _NEEDED or Predicate(name, 2) in RESERVED or Predicate(name, 2) in PROTECTED:
            while name in safe:
                name += RENAMED
            safe[place] = name
    return safe


def with_safe_names(table: Table) -> Table:
    """The rules can redefine a built-in as their label, unless they call that built-in themselves."""
    columns = table.columns
    safe = [replace(c, name=n) for c, n in zip(columns, safe_names([c.name for c in columns]), strict=True)]
    label = table.label
    if label and (label.predicate in RESERVED or label.name == "distinct"):
        label = safe[-1]
    others = tuple(replace(column, name=safe_names([column.name])[0]) for column in table.others)
    return replace(table, features=tuple(safe[: len(table.features)]), label=label, others=others)


def check_numbers(table: Table, names: Collection[str]) -> None:
    """Refuse text in the columns that a classifier does arithmetic on."""
    for column in table.features:
        for value in column.values if column.name in names and not column.numeric else ():
            if not isinstance(value, int | float):
                row = table.row_names[column.first_row(value)]
                raise InputError(f"column {column.name} must hold numbers, but row {row} has {value!r}")


def check_classes(table: Table) -> None:
    """Refuse a label that is a measurement."""
    label = table.label
    if label and label.numeric and len(label.values) > _FEW_CLASSES:
        has_fractions = any(isinstance(value, float) for value in label.values)
        if has_fractions or len(label.values) * _ROWS_A_CLASS > len(table):
            raise InputError(
                f"column {label.name} holds {len(label.values):,} different numbers, and there is no "
                "regression: group them into a few ranges, such as low, middle and high, and learn those"
            )


def term_ids(terms: Sequence[Term], symbols: Symbols) -> Ids:
    return np.fromiter(map(symbols.intern, terms), np.int32, len(terms))
