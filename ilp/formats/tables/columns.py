"""The roles of a table's columns: the one that names the row, the label, and the features."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.names import choose
from ilp.formats.text import MAX_COLUMNS
from ilp.task.table import Column, Table

_UNNAMED = re.compile(r"column_\d+|Unnamed: \d+|__index_level_0__")
_REFERENCE = re.compile(r"(?i:.*[_ .-](?:id|key)|id[_ .-].*)|.*[a-z](?:Id|ID)")
_ALWAYS_ID = re.compile(r"_?id|uu?id|guid|identifier|row[_ .]?(?:id|names?)", re.I)
_COUNTER = re.compile(r"#|n[or]\.?|index|idx|key|row|case|example|instance|record|sample|serial|name", re.I)
_FEW_ROWS = 8  # in fewer, words may all differ by chance


@dataclass(frozen=True)
class Sheet:
    """A table as it was read, before its columns have roles."""

    name: str
    columns: Sequence[Column]
    source: Path | None = None
    label: str | None = None
    """The column to learn, in a format that says."""
    notices: tuple[str, ...] = ()
    written: Sequence[Column] = ()
    """Where the cells were text, the same columns with each as it was written."""
    key: str | None = None
    """A declared primary key."""
    references: Mapping[str, str] = field(default_factory=dict)
    """Declared foreign keys: by column, the table whose rows it names."""


def column_names(header: Sequence[object], source: str | Path | None = None) -> list[str]:
    if len(header) > MAX_COLUMNS:
        raise InputError(f"{len(header):,} columns are more than the limit of {MAX_COLUMNS:,}", source)
    names = [" ".join(str(cell).split()) or f"column_{place}" for place, cell in enumerate(header, 1)]
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError(f"two columns are called {twice[0]}: rename one", source)
    return names


def is_reference(name: str) -> bool:
    """Whether a column's name says that it holds ids, as `customer_id` does."""
    return bool(_REFERENCE.fullmatch(name) or _ALWAYS_ID.fullmatch(name))


def is_unique(column: Column) -> bool:
    return len(column.values) == len(column.codes)


def id_columns(columns: Sequence[Column]) -> list[Column]:
    """Those that only tell rows apart, the likeliest first."""

    def identifies(column: Column) -> bool:
        if not is_unique(column):
            return False
        if is_reference(column.name):
            return True
        if column is columns[0] and (_COUNTER.fullmatch(column.name) or _counts_rows(column)):
            return not any(isinstance(value, float) for value in column.values)
        return not column.numeric and len(column.codes) >= _FEW_ROWS

    found = [column for column in columns if _ALWAYS_ID.fullmatch(column.name) or identifies(column)]
    return sorted(found, key=lambda column: (not _ALWAYS_ID.fullmatch(column.name), _counts_rows(column)))


def _counts_rows(column: Column) -> bool:
    """The unnamed index that pandas and R write first."""
    return bool(_UNNAMED.fullmatch(column.name)) and all(type(value) is int for value in column.values)


def assemble(
    columns: Sequence[Column],
    target: str | None,
    features: Collection[str] = (),
    source: str | Path | None = None,
) -> Table:
    """`features` are columns that must not be taken for ids."""
    label = None
    if target is not None:
        by_name = {column.name: column for column in columns}
        label = by_name[
            choose(target if target in by_name else target.removesuffix("/2"), by_name, "column", source)
        ]
    ids = [column for column in id_columns(columns) if column is not label and column.name not in features]
    key = next((column for column in ids if is_unique(column)), None)
    count = len(columns[0].codes) if columns else 0
    names = tuple(key.values[code] for code in key.codes.tolist()) if key else tuple(range(1, count + 1))
    dropped = {column.name for column in (*ids, label) if column}
    kept = [column for column in columns if column.name not in dropped]
    return Table(names, tuple(replace(c, numeric=False) if is_reference(c.name) else c for c in kept), label)
