"""SQLite files, opened only for reading."""

import sqlite3
from contextlib import closing
from pathlib import Path

from ilp.errors import InputError
from ilp.formats.tables.column_types import value_column
from ilp.formats.tables.columns import Sheet, column_names
from ilp.formats.text import MAX_CELLS, check_size

_TABLES = """SELECT name FROM sqlite_master
             WHERE type = 'table' AND name NOT GLOB 'sqlite_*' AND sql NOT LIKE 'CREATE VIRTUAL%'"""


def read_sheets(path: Path) -> list[Sheet]:
    check_size(path)
    try:
        with closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as connection:
            sheets = [_sheet(connection, name, path) for (name,) in connection.execute(_TABLES).fetchall()]
    except sqlite3.Error as error:
        raise InputError(f"cannot be read as SQLite: {error}", path) from None
    if not sheets:
        raise InputError("the database has no tables", path)
    return sheets


def _sheet(connection: sqlite3.Connection, table: str, path: Path) -> Sheet:
    quoted = '"' + table.replace('"', '""') + '"'
    (count,) = connection.execute(f"SELECT count(*) FROM {quoted}").fetchone()
    cursor = connection.execute(f"SELECT * FROM {quoted}")
    names = column_names([description[0] for description in cursor.description], path)
    if count * len(names) > MAX_CELLS:
        raise InputError(f"table {table} has more than the limit of {MAX_CELLS:,} cells", path)
    cells = list(zip(*cursor, strict=True)) or [()] * len(names)
    keys = connection.execute("SELECT name FROM pragma_table_info(?) WHERE pk", (table,)).fetchall()
    references = connection.execute('SELECT "from", "table" FROM pragma_foreign_key_list(?)', (table,))
    columns = [value_column(name, values) for name, values in zip(names, cells, strict=True)]
    return Sheet(
        table, columns, path, key=keys[0][0] if len(keys) == 1 else None, references=dict(references)
    )
