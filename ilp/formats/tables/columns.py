"""The roles of a table's columns: the one that names the row, the label, and the features."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import ALWAYS_ID, choose, fold, is_reference, names_things
from ilp.formats.tables.derived import split_column
from ilp.formats.text import MAX_COLUMNS
from ilp.task.column_type import ColumnType
from ilp.task.database import Reference
from ilp.task.large import StoredTable
from ilp.task.table import Column, Table

_UNNAMED = re.compile(r"column_\d+|Unnamed: \d+")
_COUNTER = re.compile(r"#|n[or]\.?|index|idx|key|row|case|example|instance|record|sample|serial|name", re.I)
_ROWS_A_CATEGORY = 10
FEW_ROWS = 8  # in fewer, words may all differ by chance


@dataclass(frozen=True)
class Sheet:
    """A table as it was read, before its columns have roles."""

    name: str
    columns: Sequence[Column]
    source: str | Path | None = None
    label: str | None = None
    """The column to learn, in a format that says."""
    notices: tuple[str, ...] = ()
    is_text: bool = False
    """Nothing but its place says that its first line is a header."""
    index: Collection[str] = ()
    """The columns that a data frame stored as its index."""
    key: tuple[str, ...] = ()
    """A declared primary key."""
    references: tuple[Reference, ...] = ()
    """Declared foreign keys. One with no `parent_columns` refers to the parent's primary key."""
    view: str | None = None
    """Its SQL, if it is a view."""
    dialect: str | None = None
    """That of the database which holds it."""
    fault: InputError | None = None
    """Why it cannot be read. It then has no columns."""
    stored_name: str = ""
    """What its source calls it, if the rules know it by another `name`."""
    stored: StoredTable | None = None
    """Set if its database is too large to read whole. These rows may then be only some of the table's."""

    @property
    def rows(self) -> int:
        """How many the table has, read or not."""
        return self.stored.rows if self.stored else len(self.columns[0].codes)

    def column(self, name: str) -> Column:
        return next(column for column in self.columns if column.name == name)

    def placed(self, table: Table) -> Table:
        """The table that was made of it, told where it came from."""
        key = self.key if len(self.key) > 1 else ()
        return replace(
            table,
            name=self.name,
            primary_key=key,
            dialect=self.dialect,
            stored_name=self.stored_name,
            stored=self.stored,
        )


@dataclass(frozen=True)
class Expected:
    """What is known of a table before it is read."""

    names: Collection[str] = ()
    """Of some columns. They help to tell the header from a title above it."""
    types: Mapping[str, ColumnType] = field(default_factory=dict)
    """As decided in training."""
    every_row: bool = False
    """Each row needs an answer, so none is taken for units or a total."""
    only_named: bool = False
    """No other column's values will be asked for."""

    def may_need(self, name: str) -> bool:
        """Whether rules may read the column, or rows be named by it. A predicate may add a suffix."""
        if not self.only_named or is_reference(name) or ALWAYS_ID.fullmatch(name):
            return True
        own = fold(name)
        return any(each.startswith(own) for each in self._folded_names)

    def type_of(self, name: str) -> ColumnType | None:
        return self.types.get(name) or self._folded.get(fold(name))

    @cached_property
    def _folded_names(self) -> list[str]:
        return [fold(name) for name in self.names]

    @cached_property
    def _folded(self) -> dict[str, ColumnType]:
        return {fold(name): each for name, each in self.types.items()}


def column_names(header: Sequence[object], source: str | Path | None = None) -> list[str]:
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{len(header):,} columns are more than the limit of {MAX_COLUMNS:,}", source)
    names = [" ".join(str(cell).split()) or f"column_{place}" for place, cell in enumerate(header, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two columns are called {twice[0]}: rename one", source)
    return names


def is_unique(column: Column) -> bool:
    return len(column.values) == len(column.codes)


def id_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that only tell rows apart, the likeliest first."""

    def identifies(column: Column) -> bool:
        if not is_unique(column):
            return False
        if is_reference(column.name):
            return column.type is None or column.type.holds != "dates"
        if column is columns[0] and (_COUNTER.fullmatch(column.name) or _counts_rows(column)):
            return not any(isinstance(value, float) for value in column.values)
        is_words = column.type is None or column.type.holds in ("words", "declared_values")
        return is_words and not column.numeric and len(column.codes) >= FEW_ROWS

    found = [column for column in columns if ALWAYS_ID.fullmatch(column.name) or identifies(column)]
    return sorted(found, key=lambda column: (not ALWAYS_ID.fullmatch(column.name), _counts_rows(column)))


def _counts_rows(column: Column) -> bool:
    """The unnamed index that pandas and R write first."""
    return bool(_UNNAMED.fullmatch(column.name)) and all(type(value) is int for value in column.values)


def assemble(
    columns: Sequence[Column],
    target: str | None,
    features: Collection[str] = (),
    source: str | Path | None = None,
    index: Collection[str] = (),
) -> Table:
    """`features` are columns that must not be taken for ids, and `index` those that are ids."""
    label = None
    if target is not None:
        by_name = {column.name: column for column in columns}
        label = by_name[
            choose(target if target in by_name else target.removesuffix("/2"), by_name, "column", source)
        ]
    ids = [*(column for column in columns if column.name in index), *id_columns(columns)]
    ids = [column for column in ids if column is not label and column.name not in features]
    key = next((column for column in ids if is_unique(column)), None)
    return with_roles(columns, label, key, {column.name for column in ids})


def with_roles(
    columns: Sequence[Column],
    label: Column | None,
    key: Column | None,
    ids: Collection[str],
    foreign_keys: Collection[str] = (),
) -> Table:
    """`key` names the rows, `ids` are left out, and `foreign_keys` are names and never quantities."""
    count = len(columns[0].codes) if columns else 0
    names = tuple(map(key.values.__getitem__, key.codes.tolist()) if key else range(1, count + 1))
    kept = [column for column in columns if column.name not in ids and column is not label]
    taken, tested, others = {column.name for column in columns}, list[Column](), list[Column]()
    for each in kept:
        column = each if each.heading == each.name else replace(each, heading=each.name)
        is_time = column.type is not None and column.type.holds in ("dates", "durations")
        if not is_time and (names_things(column.name) or column.name in foreign_keys):
            tested.append(replace(column, numeric=False))
            continue
        first, *rest = split_column(column, taken)
        # Beside its number, text that seldom repeats could only be memorised, and a time's spelling
        # differs from one source to the next.
        is_rare = rest and rest[0].numeric and len(first.values) * _ROWS_A_CATEGORY > count
        (others if is_time or is_rare else tested).append(first)
        tested += rest
    types = {column.name: column.type for column in (*kept, label) if column and column.type}
    if label:
        is_id = is_reference(label.name) or label.name in foreign_keys
        label = replace(label, heading=label.name, numeric=label.numeric and not is_id)
    return Table(
        names, tuple(tested), label, tuple(others), types, "", key.name if key else None, tuple(columns)
    )
