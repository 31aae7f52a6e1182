"""Reads several tables with their keys, and finds which of them a target means."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeAlias

from ilp.errors import InputError
from ilp.formats.names import choose, fold, is_reference, mentions
from ilp.formats.sources import Sources
from ilp.formats.tables.columns import Sheet
from ilp.formats.tables.database import check_headers, database_of
from ilp.formats.tables.implied import with_shared_ids
from ilp.formats.tables.inventory import typed
from ilp.formats.tables.key_cells import spelled_alike, with_keys_apart, with_whole_keys
from ilp.formats.tables.label_copies import label_leaks
from ilp.formats.tables.notation import notices_about
from ilp.formats.tables.relation_task import as_relations, relation_task, relational_bias, row_type
from ilp.formats.tables.schema import Schema, completed, declared_schema, with_keys
from ilp.formats.tables.schema_text import read_schema, reference_line, schema_lines
from ilp.formats.tables.selection import relations_named
from ilp.formats.text import read_text
from ilp.phrases import listing
from ilp.task.bias import Mode
from ilp.task.database import Database
from ilp.task.expectations import Expectations
from ilp.task.table import MOST_EXAMPLES, are_classes, is_measurement
from ilp.task.table_task import column_task
from ilp.task.task import Task

Keys: TypeAlias = tuple[Schema, list[str]]
"""A schema, and the statements for what was guessed of it."""


@dataclass(frozen=True)
class Tables:
    sheets: Sequence[Sheet]
    sources: Sources
    """For its programs and schemas, and what the rules expect."""
    unread: Sequence[Sheet] = ()
    keys: Keys | None = None
    """If they are settled, as they are before a sample is drawn."""

    @classmethod
    def of(cls, sheets: Sequence[Sheet], sources: Sources, keys: Keys | None = None) -> Tables:
        read = [sheet for sheet in sheets if sheet.columns]
        unread = [sheet for sheet in sheets if not sheet.columns]
        for sheet in unread:
            if sheet.fault and sheet.name in sources.expected.tables:
                raise sheet.fault
        check_headers(read)
        return cls(spelled_alike(read), replace(sources, urls=(), frames={}), unread, keys)

    def table_named(self, target: str) -> str | None:
        wanted = {fold(target), fold(target.rpartition("/")[0]), fold(target.removesuffix("_rel"))}
        return next((sheet.name for sheet in self.sheets if fold(sheet.name) in wanted), None)

    def column_named(self, target: str) -> tuple[str, str] | None:
        """The table and the column that `column`, `table.column` or `table_column` means, if any."""
        places = [(sheet, column.name) for sheet in self.sheets for column in sheet.columns]
        wanted, root = {fold(target), fold(target.removesuffix("/2"))}, self.sources.expected.table
        bare = [(sheet, name) for sheet, name in places if fold(name) in wanted]
        for found in (
            [(sheet, name) for sheet, name in places if fold(f"{sheet.name}.{name}") in wanted],
            [(sheet, name) for sheet, name in bare if root is not None and fold(sheet.name) == fold(root)],
            [(sheet, name) for sheet, name in bare if sheet.view is None and root is None],
            bare if root is None else [],
            [(sheet, name) for sheet, name in places if fold(f"{sheet.name}_{name}") in wanted],
        ):
            if len(found) > 1:
                names = " or ".join(f"{sheet.name}.{name}" for sheet, name in found)
                raise InputError(f"the target {target} could be {names}: say which")
            if found:
                return found[0][0].name, found[0][1]
        return None

    def _check_read(self, target: str) -> None:
        """A target that is nowhere may be in a table that could not be read."""
        if self.table_named(target) is None and self.column_named(target) is None:
            faulty = [sheet for sheet in self.unread if sheet.fault]
            named = [sheet for sheet in faulty if fold(sheet.name) == fold(target.partition(".")[0])]
            for sheet in named or (each for each in faulty if each.view is None):
                assert sheet.fault
                raise sheet.fault

    def to_classify(self, target: str, columns: Collection[str]) -> Database | None:
        """For rules about `target` that read those `columns` of a row. The label may be absent.

        None if the target is a relation that is no classification.
        """
        root = self.sources.expected.table
        if root is None and self.table_named(target):
            return None
        if place := self.column_named(target):
            database, _ = self.database(*place)
            return database if root is not None or _is_attribute(database, self.sources.expected) else None
        names = [sheet.name for sheet in self.sheets]
        if root is None and "." in target:
            root = target.partition(".")[0]
        return self.database(
            self._guessed_root(target, columns) if root is None else choose(root, names, "table"), None
        )[0]

    def _guessed_root(self, target: str, columns: Collection[str]) -> str:
        """The table that has those columns; of several, the one that no other refers to."""
        tables = self.sheets
        for column in map(fold, columns):
            having = [
                s
                for s in tables
                if any(column in (fold(c.name), fold(f"{s.name}_{c.name}")) for c in s.columns)
            ]
            tables = having or tables
        parents = {each.parent for each in self.schema()[0].references}
        found = [sheet.name for sheet in tables if len(tables) == 1 or sheet.name not in parents]
        if len(found) != 1:
            raise InputError(
                f"no table has a column {target}: say whose rows to classify with --target TABLE.{target}"
            )
        return found[0]

    def schema(self, root: str | None = None, label: str | None = None) -> Keys:
        if self.keys:
            return self.keys
        declared = declared_schema(self.sheets)
        if self.sources.schemas:
            declared = schema = read_schema(self.sources.schemas, self.sheets)
        else:
            schema = completed(declared, self.sheets, {root: label} if root and label else {})
        known = set(schema_lines(declared))
        guesses = [line for line in schema_lines(schema) if line not in known]
        return with_keys(schema, self.sheets, self.sources.expected), guesses

    def database(self, root: str | None, label: str | None) -> tuple[Database, list[str]]:
        """With what the user should know of it."""
        schema, guesses = self.schema(root, label)
        sheets, sources = with_whole_keys(self.sheets, schema), self.sources
        database = database_of(sheets, schema, root, label, sources.programs, sources.expected.types)
        texts = list(map(read_text, sources.programs))
        called = frozenset(p for p in database.known if any(mentions(text, p.name) for text in texts))
        unread = {sheet.name: sheet.fault if sheet.view is None else None for sheet in self.unread}
        database = replace(database, called=called, unread=unread)
        notices = [n for sheet in (*sheets, *self.unread) for n in notices_about(sheet, is_alone=False)]
        notices += (f"Left out: {sheet.fault}" for sheet in self.unread if sheet.fault)
        if root is not None and not sources.schemas:
            database, implied = with_shared_ids(database)
            notices += implied
        if joins := [each for each in schema.references if reference_line(each) in guesses]:
            named = listing(
                (f"{each.child}.{'+'.join(each.columns)} to {each.parent}" for each in joins), most=3
            )
            notices.append(f"These joins were inferred: {named}. `ilp schema` prints all the keys, to edit.")
        return database, notices

    def tasks(self, targets: Sequence[str]) -> list[Task]:
        if not targets:
            names = (f"{sheet.name}.{column.name}" for sheet in self.sheets for column in sheet.columns)
            tables = listing(sheet.name for sheet in self.sheets)
            raise InputError(
                f"name the column or table to learn with --target; there are: {tables}; {listing(names)}"
            )
        whole = {table for target in targets if (table := self.table_named(target))}
        tasks: list[Task] = []
        for target in targets:
            self._check_read(target)
            is_table = self.table_named(target) is not None and self.sources.expected.table is None
            if is_table or not (place := self.column_named(target)):
                self._check_qualified(target)
                shared = next((task for task in tasks if task.database and not task.table), None)
                task = self._relation(target, whole, shared)
            else:
                task = self._column(*place, whole)
            tasks.append(task.replace(reread=partial(self._reread, target)))
        if len({task.table.name if task.table else id(task.background) for task in tasks}) > 1:
            raise InputError(
                "targets that are learned together must be columns of one table, or all be tables"
            )
        return _without_each_other(tasks)

    def _check_qualified(self, target: str) -> None:
        table, dot, column = target.partition(".")
        if dot and self.table_named(target) is None and not self.sources.programs:
            sheets = {sheet.name: sheet for sheet in self.sheets}
            table = choose(table, sheets, "table")
            choose(column, (each.name for each in sheets[table].columns), f"column of {table}")

    def _relation(self, target: str, whole: set[str], other: Task | None) -> Task:
        """Targets that are learned together share one background."""
        if other and other.database:
            return relation_task(other.database, target, other.notices, (), other.background)
        database, notices = self.database(None, None)
        database = as_relations(database, whole)
        return relation_task(database, target, notices, self.sources.expected.calls)

    def _column(self, table: str, label: str, whole: set[str]) -> Task:
        database, notices = self.database(table, label)
        column = database.root_table.label
        assert column
        if not _is_attribute(database, self.sources.expected):
            database = as_relations(database, whole)
            notices.append(
                "The target has too many values to be classes, or names rows: it is learned as a relation."
            )
            task = relation_task(database, column.name, notices, self.sources.expected.calls)
            head = task.bias.head
            is_computed = head is not None and head.types[1] not in task.bias.identifiers
            return (
                task.replace(bias=replace(task.bias, head=head.with_inputs([0])))
                if head and is_computed
                else task
            )
        leaks, said = label_leaks(database)
        notices += said
        if not any(table in (each.child, each.parent) for each in database.references):
            notices.append(f"No key joins {table} to another table, so only its own columns are used.")
        task = column_task(database, notices, self.sources.expected.calls)
        head = Mode(column.name, ("+", "#"), (row_type(database.root_table), f"{column.name}_value"))
        bias = relational_bias(database, task.background)
        return task.replace(bias=replace(bias, head=head, recursion=False, excluded=bias.excluded | leaks))

    def _reread(self, target: str, expected: Expectations) -> Task:
        sheets = [with_keys_apart(sheet, expected) for sheet in typed(self.sheets, expected)]
        return Tables.of([*sheets, *self.unread], replace(self.sources, expected=expected)).tasks([target])[0]


def _is_attribute(database: Database, expected: Expectations) -> bool:
    """Whether the label holds amounts or classes.

    A foreign key holds classes only if it leads to a list of names that nothing else is joined to.
    """
    table = database.root_table
    label = table.label
    assert label
    if is_measurement(label):
        return not expected.is_relation
    if not are_classes(label) or len(table) * len(label.values) > MOST_EXAMPLES:
        return False
    own = [each for each in database.references if (each.child, *each.columns) == (table.name, label.heading)]
    others = {name for each in database.references if each not in own for name in (each.child, each.parent)}
    if own:
        return own[0].parent != table.name and own[0].parent not in others
    return not is_reference(label.heading) or len(label.values) ** 2 <= len(table)


def _without_each_other(tasks: Sequence[Task]) -> list[Task]:
    """No label is a feature of another: when one is unknown, so are the rest."""
    labels = [f"{t.table.name}.{t.table.label.heading}" for t in tasks if t.table and t.table.label]

    def without(task: Task) -> Task:
        if task.database is None or len(labels) < 2:
            return task
        others = {p for name in labels for p in relations_named(task.database, name, with_views=True)}
        others &= task.database.relations.keys()
        return task.replace(bias=replace(task.bias, excluded=task.bias.excluded | others))

    return list(map(without, tasks))
