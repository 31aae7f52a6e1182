"""A table of attributes, as the table learners see it, and the task that it poses."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.builtins import PROTECTED, RESERVED
from ilp.logic.rows import Ids, Mask, Rows, Symbols
from ilp.logic.terms import Predicate, Term
from ilp.task.background import Background
from ilp.task.bias import Bias, Mode
from ilp.task.task import Task

ROW = "row"
"""The type of a row's name."""
RENAMED = "_column"
MOST_EXAMPLES = 20_000_000
"""Rows times classes."""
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

    def take(self, rows: Mask | NDArray[np.integer]) -> Column:
        """Those rows, less the values that none of them holds."""
        codes = self.codes[rows]
        used = np.flatnonzero(np.bincount(codes + 1)[1:])
        renumber = np.full(len(self.values) + 1, -1, np.int32)
        renumber[used] = np.arange(len(used))
        return replace(self, codes=renumber[codes], values=tuple(self.values[code] for code in used.tolist()))


@dataclass(frozen=True)
class Table:
    row_names: tuple[Term, ...]
    features: tuple[Column, ...]
    label: Column | None = None

    def __len__(self) -> int:
        return len(self.row_names)

    def take(self, rows: Mask | NDArray[np.integer]) -> Table:
        names = tuple(self.row_names[row] for row in np.arange(len(self))[rows].tolist())
        features = tuple(column.take(rows) for column in self.features)
        return Table(names, features, self.label and self.label.take(rows))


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
    columns = _columns(table)
    safe = [replace(c, name=n) for c, n in zip(columns, safe_names([c.name for c in columns]), strict=True)]
    label = table.label
    if label and (label.predicate in RESERVED or label.name == "distinct"):
        label = safe[-1]
    return Table(table.row_names, tuple(safe[: len(table.features)]), label)


def _columns(table: Table) -> list[Column]:
    return [column for column in (*table.features, table.label) if column]


def check_numbers(table: Table, names: Collection[str]) -> None:
    """Refuse text in the columns that a classifier does arithmetic on."""
    for column in table.features:
        for code, value in enumerate(column.values if column.name in names and not column.numeric else ()):
            if not isinstance(value, int | float):
                row = table.row_names[int((column.codes == code).argmax())]
                raise InputError(f"column {column.name} must hold numbers, but row {row} has {value!r}")


def table_background(table: Table) -> Background:
    """A fact `column(Row, Value)` for each cell of the features that is not missing."""
    symbols = Symbols()
    rows = term_ids(table.row_names, symbols)
    columns = with_safe_names(table).features
    facts: dict[str | Predicate, Rows] = {c.predicate: _facts(c, rows, symbols) for c in columns}
    return Background(facts, symbols=symbols)


def table_task(table: Table, notices: Sequence[str] = ()) -> Task:
    """Learn `label(Row, Class)`. A row's other classes are the negatives; a row with none is no example."""
    label = table.label
    if label is None:
        names = ", ".join(column.name for column in table.features)
        raise InputError(f"name the column to learn with --target; the columns are {names}")
    if not len(table):
        raise InputError("the table has no rows")
    if not (label.codes >= 0).any():
        raise InputError(f"no row has a value in column {label.name}")
    if len(table) * len(label.values) > MOST_EXAMPLES:
        raise InputError(
            f"column {label.name} has {len(label.values):,} different values, too many to be classes; "
            "group them into a few ranges or kinds first"
        )
    pairs = zip(_columns(table), _columns(table := with_safe_names(table)), strict=True)
    label = table.label or label
    renamed = [
        f"Column {old.name} is {new.predicate} in the rules, since Prolog has its own {old.predicate}."
        for old, new in pairs
        if old.name != new.name
    ]
    background = table_background(table)
    symbols = background.symbols
    rows, classes = term_ids(table.row_names, symbols), term_ids(label.values, symbols)
    codes = label.codes[:, None]
    row, other = np.nonzero((codes >= 0) & (codes != np.arange(len(classes))))
    neg = Rows(np.column_stack([rows[row], classes[other]]), symbols)
    pos = _facts(label, rows, symbols)
    return Task(
        label.predicate,
        background,
        pos,
        neg,
        bias=_bias(table, label),
        table=table,
        notices=(*notices, *renamed),
    )


def term_ids(terms: Sequence[Term], symbols: Symbols) -> Ids:
    return np.fromiter(map(symbols.intern, terms), np.int32, len(terms))


def _facts(column: Column, rows: Ids, symbols: Symbols) -> Rows:
    known = column.codes >= 0
    return Rows(
        np.column_stack([rows[known], term_ids(column.values, symbols)[column.codes[known]]]), symbols
    )


def _bias(table: Table, label: Column) -> Bias:
    """Each column has a type of its own, so rules test cells and never join one row to another."""

    def mode(column: Column, numeric: bool) -> Mode:
        return Mode(column.name, ("+", "-" if numeric else "#"), (ROW, f"{column.name}_value"), recall=1)

    return Bias(
        head=mode(label, False),
        modes=tuple(mode(column, column.numeric) for column in table.features),
        recursion=False,
        constants_by_mode=True,
        numeric=frozenset(f"{column.name}_value" for column in table.features if column.numeric),
        keys=frozenset({ROW}),
    )
