"""A table of attributes, as the table learners see it."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ilp.errors import InputError
from ilp.logic.builtins import PROTECTED, RESERVED
from ilp.logic.rows import Ids, Mask, Symbols
from ilp.logic.terms import Predicate, Real, Term
from ilp.task.calendar import FIRST_DATE, part_of
from ilp.task.column_type import ColumnType
from ilp.task.large import StoredTable

Storage: TypeAlias = Literal[
    "integer", "single", "double", "decimal", "boolean", "text", "enum", "date", "timestamp", "zoned",
    "interval", "bytes", "nested", "other",
]  # fmt: skip
"""A kind of SQL type. `single` is a float of four bytes, and `zoned` a timestamp with a time zone."""
TRUE, FALSE = "true", "false"
"""The values of a column that says whether something holds."""
ROW = "row"
"""The type of a row's name."""
RENAMED = "_column"
MOST_EXAMPLES = 20_000_000
"""Rows times classes."""
MOST_NUMBERED_CLASSES = 100
FEW_CLASSES, _ROWS_A_CLASS = 10, 5
_CLASS_NAME = re.compile(r"(?:class|label|code|category|type|kind|cluster)$", re.I)
_YES = frozenset({"yes", "y", "true", "t", "1", "+", "pos", "positive"})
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
    heading: str = field(default="", compare=False)
    """In a `Table`, that of the source's column which it was made from."""
    part: str = field(default="", compare=False)
    """What it gives of that column, if not all: `number` or `text`."""
    storage: Storage | None = field(default=None, compare=False)
    """Of a `written` column from a database, how that holds it."""
    is_plain: bool = field(default=False, compare=False)
    """Of a `written` column: each cell is text that is empty, or a bare decimal such as -12.5."""

    @classmethod
    def of(cls, name: str, cells: Iterable[Term | None], numeric: bool = False) -> Column:
        """From one term a row; None is a missing value."""
        symbols = Symbols()
        codes = np.array([-1 if cell is None else symbols.intern(cell) for cell in cells], np.int32)
        return cls(name, codes, tuple(symbols.terms), numeric)

    @classmethod
    def of_numbers(cls, name: str, numbers: NDArray[np.float64]) -> Column:
        """NaN is a missing value, and whole numbers are integers."""
        distinct, codes = np.unique(numbers, return_inverse=True)
        known = distinct[~np.isnan(distinct)]
        values = tuple(number_terms(known))
        return cls(name, np.where(codes < len(known), codes, -1).astype(np.int32), values, numeric=True)

    @property
    def predicate(self) -> Predicate:
        return Predicate(self.name, 2)

    @property
    def stored_heading(self) -> str:
        """Of a column as it was read, the name by which SQL knows it."""
        written = self.written or self
        return written.heading or written.name

    @property
    def is_date(self) -> bool:
        """Whether it holds dates as numbers that read like them. Times of day alone are not dates."""
        are_moments = self.part == "number" and self.type is not None and self.type.holds == "dates"
        return are_moments and bool((self.value_numbers[:-1] >= FIRST_DATE).all())

    @cached_property
    def value_numbers(self) -> NDArray[np.float64]:
        """A numeric column's `values`, and then NaN for the code -1."""
        return np.fromiter((*self.values, np.nan), np.float64, len(self.values) + 1)

    @cached_property
    def value_ends(self) -> NDArray[np.float64]:
        """Beside `value_numbers`, the last moment that each date can mean."""
        return part_of(self.value_numbers, "end")

    def numbers(self) -> NDArray[np.float64]:
        """A numeric column's cells, NaN where missing."""
        return self.value_numbers[self.codes]

    def places_in(self, other: Column) -> Ids:
        """For each of its values, and then for the code -1, the code that it has in `other`, or -1."""
        return places_among(self.values, other.values)

    def cells(self) -> list[Term | None]:
        values = (*self.values, None)
        return [values[code] for code in self.codes.tolist()]

    def first_row(self, value: Term) -> int:
        """The place of the first row that holds it."""
        return int((self.codes == self.values.index(value)).argmax())

    def take(self, rows: Mask | NDArray[np.integer]) -> Column:
        """Those rows, less the values that none of them holds."""
        codes = self.codes[rows]
        is_used = np.zeros(len(self.values) + 1, np.bool_)
        is_used[codes] = True
        used = np.flatnonzero(is_used[:-1])
        if len(used) == len(self.values):
            return replace(self, codes=codes, written=None)
        renumber = np.full(len(self.values) + 1, -1, np.int32)
        renumber[used] = np.arange(len(used))
        values = tuple(map(self.values.__getitem__, used.tolist()))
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
    name: str = ""
    key: str | None = None
    """The heading of the column that names its rows. Without one they are numbered."""
    source: tuple[Column, ...] = field(default=(), repr=False, compare=False)
    """Every column as it was read, under its heading."""
    primary_key: tuple[str, ...] = ()
    """If it has several columns."""
    dialect: str | None = None
    """That of the database which holds it."""
    stored_name: str = ""
    """What its source calls it, if the rules know it by another `name`."""
    stored: StoredTable | None = field(default=None, repr=False, compare=False)
    """Set if its database is too large to read whole. These rows may then be only some of the table's."""

    def __len__(self) -> int:
        return len(self.row_names)

    @property
    def columns(self) -> list[Column]:
        return [column for column in (*self.features, self.label) if column]

    @cached_property
    def names(self) -> Column:
        """The rows' names, as a column."""
        codes = np.arange(len(self), dtype=np.int32)
        return Column("", codes, self.row_names, numeric=False, heading=self.key or "")

    def column(self, heading: str) -> Column:
        """As it was read."""
        return next(column for column in self.source if column.name == heading)

    def free_heading(self, name: str) -> str:
        """That name, or one like it that no column has."""
        while any(column.name.lower() == name for column in self.source):
            name += "_"
        return name

    @property
    def is_cut(self) -> bool:
        """Whether its database may have rows that it lacks."""
        return self.stored is not None and len(self) < self.stored.rows

    def take(self, rows: Mask | NDArray[np.integer]) -> Table:
        names = tuple(map(self.row_names.__getitem__, np.arange(len(self))[rows].tolist()))
        features = tuple(column.take(rows) for column in self.features)
        others = tuple(column.take(rows) for column in self.others)
        return Table(names, features, self.label and self.label.take(rows), others, self.types, self.name)


def places_among(terms: Sequence[Term], others: Sequence[Term]) -> Ids:
    """The place of each term among the others, or -1; and then one more -1."""
    places = dict(zip(others, range(len(others)), strict=True))
    return np.array([*(places.get(term, -1) for term in terms), -1], np.int32)


def number_term(value: float) -> int | float:
    """Whole numbers are integers, so that 2 and 2.0 are one value whichever program saved them."""
    return int(value) if value.is_integer() and abs(value) < 2**53 else Real(value)


def number_terms(values: NDArray[np.float64]) -> list[int | float]:
    """The `number_term` of each."""
    terms, is_whole = np.empty(len(values), object), (values == np.floor(values)) & (np.abs(values) < 2**53)
    terms[is_whole] = values[is_whole].astype(np.int64)
    terms[~is_whole] = np.fromiter(map(Real, values[~is_whole].tolist()), object)
    return list(terms)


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
        if column.name in names and not column.numeric:
            for value in column.values:
                if not isinstance(value, int | float):
                    row = table.row_names[column.first_row(value)]
                    raise InputError(f"column {column.name} must hold numbers, but row {row} has {value!r}")


def are_classes(label: Column) -> bool:
    """Whether its values repeat enough to be classes."""
    has_fractions = any(isinstance(value, float) for value in label.values)
    if len(label.values) <= FEW_CLASSES:
        return not has_fractions or 2 * len(label.values) <= len(label.codes)
    if label.numeric and (has_fractions or len(label.values) > MOST_NUMBERED_CLASSES):
        return False
    return len(label.values) * _ROWS_A_CLASS <= len(label.codes)


def is_measurement(label: Column) -> bool:
    """Whether it holds amounts. Whole numbers are classes only if they are few, or its name says so."""
    may_be_classes = len(label.values) <= FEW_CLASSES or _CLASS_NAME.search(label.name)
    return label.numeric and not (may_be_classes and are_classes(label))


def affirmative(classes: Iterable[Term]) -> Term | None:
    """The one that says yes, if one does."""
    found = [each for each in classes if str(each).casefold() in _YES]
    return found[0] if len(found) == 1 else None


def positive_class(classes: Sequence[Term], counts: Sequence[int]) -> int:
    """The place of the one that says yes, or else of the rarest."""
    yes = affirmative(classes)
    return classes.index(yes) if yes is not None else counts.index(min(counts))
