"""A schema as SQL, which users can edit and name beside the tables."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from ilp.errors import InputError
from ilp.formats.names import choose, sql_quoted
from ilp.formats.tables.columns import Sheet
from ilp.formats.tables.schema import Schema
from ilp.formats.text import read_text
from ilp.task.database import Reference
from ilp.task.joins import are_unique

if TYPE_CHECKING:
    from sqlglot import exp

_FORMS = "write ALTER TABLE t ADD PRIMARY KEY (id); or ALTER TABLE t ADD FOREIGN KEY (x) REFERENCES u (id);"


def schema_lines(schema: Schema) -> list[str]:
    keys = (
        f"ALTER TABLE {_quoted(table)} ADD PRIMARY KEY ({_quoted(*key)});"
        for table, key in schema.keys.items()
    )
    return [*keys, *map(reference_line, schema.references)]


def reference_line(key: Reference) -> str:
    return (
        f"ALTER TABLE {_quoted(key.child)} ADD FOREIGN KEY ({_quoted(*key.columns)}) "
        f"REFERENCES {_quoted(key.parent)} ({_quoted(*key.parent_columns)});"
    )


def _quoted(*names: str) -> str:
    return ", ".join(map(sql_quoted, names))


def read_schema(paths: Sequence[Path], sheets: Sequence[Sheet]) -> Schema:
    """The keys in `ALTER TABLE` and `CREATE TABLE` statements. The SQL is parsed, and never run."""
    statements = [(path, line, statement) for path in paths for line, statement in _statements(path)]
    reader = _KeyReader(sheets)
    for read in (reader.primary_keys, reader.foreign_keys):
        for path, line, statement in statements:
            try:
                read(statement)
            except InputError as error:
                raise InputError(error.message, path, line) from None
    return Schema(reader.keys, tuple(dict.fromkeys(reader.references)))


def _statements(path: Path) -> Iterator[tuple[int, exp.Expr]]:
    """Those that are about a table, each with its first line."""
    from itertools import groupby

    from sqlglot import Dialect, TokenType, errors, exp

    text, dialect = read_text(path), Dialect.get_or_raise("duckdb")
    try:
        tokens = dialect.tokenize(text)
    except errors.TokenError:
        raise InputError("a quote or a comment is not closed", path) from None
    for is_end, group in groupby(tokens, lambda token: token.token_type is TokenType.SEMICOLON):
        words = list(group)
        opening = [token.text.upper() for token in words[:2]]
        if is_end or opening[0] in _OTHER_STATEMENTS or (opening[0] == "CREATE" and opening[1:] != ["TABLE"]):
            continue
        try:
            [statement] = dialect.parser().parse(words, text)
        except errors.ParseError:
            statement = None
        if not isinstance(statement, exp.Alter | exp.Create):
            raise InputError(f"this is no key: {_FORMS}", path, words[0].line)
        yield words[0].line, statement


_OTHER_STATEMENTS = frozenset({"BEGIN", "COMMENT", "COMMIT", "DROP", "GRANT", "PRAGMA", "SELECT", "SET"})


class _KeyReader:
    def __init__(self, sheets: Sequence[Sheet]) -> None:
        self._sheets = {sheet.name: sheet for sheet in sheets}
        self.keys: dict[str, tuple[str, ...]] = {}
        self.references: list[Reference] = []

    def primary_keys(self, statement: exp.Expr) -> None:
        from sqlglot import exp

        sheet = self._sheet(statement)
        for key in statement.find_all(exp.PrimaryKey, exp.PrimaryKeyColumnConstraint):
            self.keys[sheet.name] = self._unique(sheet, self._columns(sheet, key), may_have_gaps=False)

    def foreign_keys(self, statement: exp.Expr) -> None:
        from sqlglot import exp

        child = self._sheet(statement)
        for reference in statement.find_all(exp.Reference):
            parent, own = self._sheet(reference), self._columns(child, reference.parent or reference)
            listed = reference.this.expressions
            theirs = self._columns(parent, reference.this) if listed else self.keys.get(parent.name, ())
            if len(own) != len(theirs):
                raise InputError(f"name as many columns of {parent.name} as of {child.name}: {_FORMS}")
            theirs = self._unique(parent, theirs, may_have_gaps=True)
            self.references.append(Reference(child.name, own, parent.name, theirs))

    def _sheet(self, node: exp.Expr) -> Sheet:
        from sqlglot import exp

        table = node.this.find(exp.Table)
        return self._sheets[choose(table.name if table else "", self._sheets, "table")]

    def _columns(self, sheet: Sheet, node: exp.Expr) -> tuple[str, ...]:
        """Those that a constraint lists, or else the one that it is written beside."""
        from sqlglot import exp

        parts = node.expressions or [node.find_ancestor(exp.ColumnDef)]
        names = (name.name for part in parts if part and (name := part.find(exp.Identifier)))
        return tuple(
            choose(name, (c.name for c in sheet.columns), f"column of {sheet.name}") for name in names
        )

    def _unique(self, sheet: Sheet, names: tuple[str, ...], *, may_have_gaps: bool) -> tuple[str, ...]:
        columns = [sheet.column(name) for name in names]
        has_gaps = any((column.codes < 0).any() for column in columns)
        if not are_unique(columns) or (has_gaps and not may_have_gaps):
            raise InputError(
                f"{', '.join(names)} is no key of {sheet.name}: it has a gap or a repeated value"
            )
        return names
