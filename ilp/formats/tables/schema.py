"""How tables refer to each other: by declared keys, or else by the names of their columns."""

import re
from collections.abc import Sequence

from ilp.errors import InputError
from ilp.formats.names import is_reference
from ilp.formats.tables.columns import Sheet, is_unique
from ilp.task.table import Column

_ID_WORD = re.compile(r"(?i:(?:^|[_ .-])(?:id|key)$|^id[_ .-])|(?<=[a-z])I[dD]$")


class Schema:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = {sheet.name: sheet for sheet in sheets}
        for sheet in sheets:
            if self._sheets[sheet.name] is not sheet:
                raise InputError(f"two tables are called {sheet.name}", sheet.source)
        self.names = frozenset(self._sheets)
        self.keys = {sheet.name: key for sheet in sheets if (key := _key(sheet))}
        """By table, the column that names its rows."""
        self._references = {
            (sheet.name, column.name): table
            for sheet in sheets
            for column in sheet.columns
            if (table := self._referent(sheet, column))
        }
        self._referred = frozenset(self._references.values())
        self.identifiers = self._referred | (self.keys.keys() & {table for table, _ in self._references})
        """The tables that take part in references. Each is the type of its own ids."""

    def type_of(self, sheet: Sheet, column: Column) -> str | None:
        """None leaves it to the data, in which an age would look like an id: quantities get a type."""
        if table := self._references.get((sheet.name, column.name)):
            return table
        if sheet.name not in self.identifiers:
            return None
        if column is self.keys[sheet.name]:
            return sheet.name
        return f"{column.name}_value" if column.numeric and not is_reference(column.name) else None

    def is_link(self, sheet: Sheet) -> bool:
        """Whether it only joins other tables' rows, so that its own id says nothing."""
        key = self.keys.get(sheet.name)
        if key is None or sheet.name in self._referred or (sheet.name, key.name) in self._references:
            return False
        return all(self._points_elsewhere(sheet, column) for column in sheet.columns if column is not key)

    def _points_elsewhere(self, sheet: Sheet, column: Column) -> bool:
        if (sheet.name, column.name) in self._references or is_reference(column.name):
            return True
        values = set(column.values)
        if column.numeric:
            return not self._references and any(
                values <= set(key.values) for name, key in self.keys.items() if name != sheet.name
            )
        others = (
            c for other in self._sheets.values() if other is not sheet for c in other.columns if is_unique(c)
        )
        return any(not values.isdisjoint(other.values) for other in others)

    def _referent(self, sheet: Sheet, column: Column) -> str | None:
        if column.name in sheet.references:
            declared = sheet.references[column.name].lower()
            return next((name for name in self.keys if name.lower() == declared), None)
        if not is_reference(column.name):
            return None
        return next((name for name in self.keys if name != sheet.name and _names(column.name, name)), None)


def _key(sheet: Sheet) -> Column | None:
    """Declared, or called `id`, or called after its own table."""
    for column in sheet.columns:
        named = column.name.lower() in ("id", "_id") or (
            is_reference(column.name) and _names(column.name, sheet.name)
        )
        if is_unique(column) and (column.name == sheet.key if sheet.key else named):
            return column
    return None


def _names(column: str, table: str) -> bool:
    """Whether `company_id` or `CompanyId` is called after the table `company` or `companies`."""
    stem = _ID_WORD.sub("", column).lower()
    return bool(stem) and table.lower() in (stem, stem + "s", stem + "es", stem[:-1] + "ies")
