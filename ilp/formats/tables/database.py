"""Several tables, in files or in SQLite. Each is a relation, and a wide one is a relation for each column."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import numpy as np

from ilp.errors import InputError
from ilp.formats.names import fold, is_reference
from ilp.formats.relations import choose_predicate, legal, renamings
from ilp.formats.tables.cells import text_term
from ilp.formats.tables.column_types import spellings, with_types
from ilp.formats.tables.columns import Sheet, is_unique
from ilp.formats.tables.derived import split_column
from ilp.formats.tables.schema import Schema
from ilp.logic.rows import Rows, Symbols
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.task.background import Background
from ilp.task.bias import Bias, Mode
from ilp.task.column_type import ColumnType
from ilp.task.inference.declared import undeclared
from ilp.task.table import MOST_EXAMPLES, Column
from ilp.task.task import Task

_WIDEST = 4  # a wider table is of no use as one literal


@dataclass(frozen=True)
class _Relation:
    name: str
    sheet: Sheet
    columns: tuple[Column, ...]
    is_attribute: bool = False
    """It gives one column's value for each row."""
    made_from: tuple[Column, ...] = ()
    """The table's own columns, where `columns` are derived from them."""

    @property
    def column_types(self) -> dict[str, ColumnType]:
        return {f"{self.sheet.name}.{c.name}": c.type for c in self.made_from or self.columns if c.type}

    @property
    def predicate(self) -> Predicate:
        return legal(self.name, len(self.columns))

    def rows(self, symbols: Symbols) -> Rows:
        """A tuple with a missing value is an absent fact."""
        ids = np.column_stack(
            [np.array([*map(symbols.intern, c.values), -1], np.int32)[c.codes] for c in self.columns]
        )
        return Rows(ids[(ids >= 0).all(axis=1)], symbols)


def names_in(targets: Sequence[str]) -> set[str]:
    return {fold(name) for target in targets for name in (target, target.rpartition("/")[0])}


def types_of_table(table: str, types: Mapping[str, ColumnType]) -> dict[str, ColumnType]:
    """By column. Learned rules file them under `table.column`, and others under a relation's name."""
    return {
        name.removeprefix(prefix): column_type
        for prefix in ("", f"{table}_", f"{table}.")
        for name, column_type in types.items()
        if name.startswith(prefix)
    }


def with_table_types(sheets: Sequence[Sheet], types: Mapping[str, ColumnType]) -> list[Sheet]:
    return [replace(s, columns=with_types(s.columns, types_of_table(s.name, types))) for s in sheets]


def relation_tasks(
    sheets: Sequence[Sheet], targets: Sequence[str], programs: Sequence[Path] = ()
) -> list[Task]:
    wanted = names_in(targets)
    _check_headers(sheets)
    sheets = _spelled_alike(sheets)
    schema = Schema(sheets)
    relations = _named([r for sheet in sheets for r in _relations(sheet, schema, wanted)])
    if not targets:
        raise InputError(f"name the table or column to learn with --target; there are: {listing(relations)}")
    symbols = Symbols()
    facts = {predicate: relation.rows(symbols) for predicate, relation in relations.items()}
    background = Background({**facts}, files=programs, symbols=symbols)
    modes = {predicate: _mode(relation, schema) for predicate, relation in relations.items()}
    bias = Bias(modes=tuple(modes.values()), identifiers=schema.identifiers)
    notices = [notice for sheet in sheets for notice in sheet.notices] + renamings(relations)
    qualified = {
        fold(f"{r.sheet.name}.{r.columns[-1].name}"): p for p, r in relations.items() if r.is_attribute
    }
    types = {predicate: relation.column_types for predicate, relation in relations.items()}
    tasks = []
    for name in targets:
        target = qualified.get(fold(name)) or choose_predicate(name, background.predicates(), None)
        head, neg = modes.get(target), None
        if head and relations[target].is_attribute and head.types[1] not in schema.identifiers:
            neg = _other_classes(facts[target])
            head = replace(head, markers=("+", "-" if neg is None else "#"))
        own_bias, pos = replace(bias, head=head), facts.get(target)
        task = Task(target, background, pos, neg, bias=own_bias, notices=notices, column_types=types)
        tasks.append(task.replace(reread=partial(_reread, sheets, name, programs)))
    return tasks


def _reread(
    sheets: Sequence[Sheet], target: str, programs: Sequence[Path], types: Mapping[str, ColumnType]
) -> Task:
    return relation_tasks(with_table_types(sheets, types), [target], programs)[0]


def _spelled_alike(sheets: Sequence[Sheet]) -> list[Sheet]:
    """A word is spelled one way in all the tables, so that they join on it."""

    worded = [column for sheet in sheets for column in sheet.columns if _holds_words(column)]
    preferred = (word for column in worded if column.type for word in column.type.details)
    others = (value for column in worded for value in column.values if isinstance(value, str))
    common = ColumnType("words", tuple(spellings([*preferred, *others]).values()))

    def respelled(sheet: Sheet) -> Sheet:
        types = {column.name: common for column in sheet.columns if _holds_words(column)}
        return replace(sheet, columns=with_types(sheet.columns, types))

    return list(map(respelled, sheets))


def _holds_words(column: Column) -> bool:
    """Ids are left out, since their case matters."""
    return column.type is not None and column.type.holds == "words" and not is_reference(column.name)


def _relations(sheet: Sheet, schema: Schema, wanted: set[str]) -> Iterator[_Relation]:
    key = schema.keys.get(sheet.name)
    rest = tuple(column for column in sheet.columns if column is not key)
    is_target = fold(sheet.name) in wanted
    has_target = not is_target and any({fold(c.name), fold(f"{sheet.name}.{c.name}")} & wanted for c in rest)
    has_target = has_target and not wanted & {fold(name) for name in schema.names}
    gaps = any((column.codes < 0).any() for column in rest)
    if len(rest) > 1 and not has_target and (is_target or schema.is_link(sheet)):
        yield _Relation(sheet.name, sheet, rest)
    elif not has_target and (len(sheet.columns) <= 2 or not (key or gaps or len(rest) > _WIDEST)):
        yield _Relation(sheet.name, sheet, tuple(sheet.columns))
    else:
        key = key or _row_names(sheet)
        yield _Relation(sheet.name, sheet, (key,))
        taken = {column.name for column in sheet.columns}
        for column in (each for each in rest if each is not key):
            is_wanted = {fold(column.name), fold(f"{sheet.name}.{column.name}")} & wanted
            is_whole = is_reference(column.name) or is_wanted
            for part in [column] if is_whole else split_column(column, taken, sheet.source):
                yield _Relation(part.name, sheet, (key, part), is_attribute=True, made_from=(key, column))


def _row_names(sheet: Sheet) -> Column:
    first = sheet.columns[0]
    if is_unique(first) and (is_reference(first.name) or not first.numeric):
        return first
    names = tuple(f"{sheet.name}_{number}" for number in range(1, len(first.codes) + 1))
    return Column("", np.arange(len(names), dtype=np.int32), names, numeric=False)


def _named(relations: Sequence[_Relation]) -> dict[Predicate, _Relation]:
    """A column's name is prefixed with its table's where it would clash."""
    uses = Counter(relation.name for relation in relations)
    named: dict[Predicate, _Relation] = {}
    for relation in relations:
        if relation.is_attribute and uses[relation.name] > 1:
            relation = replace(relation, name=f"{relation.sheet.name}_{relation.name}")
        if named.setdefault(relation.predicate, relation) is not relation:
            raise InputError(f"two tables give the relation {relation.predicate}", relation.sheet.source)
    return named


def _mode(relation: _Relation, schema: Schema) -> Mode:
    types = tuple(schema.type_of(relation.sheet, column) for column in relation.columns)
    return replace(undeclared(relation.predicate), types=types)


def _other_classes(labels: Rows) -> Rows | None:
    """So that a row with no label is no negative example. None if the values are too many to be classes."""
    classes = np.unique(labels.ids[:, 1])
    if len(labels) * len(classes) > MOST_EXAMPLES:
        return None
    row, other = np.nonzero(labels.ids[:, 1:] != classes)
    return Rows(np.column_stack([labels.ids[row, 0], classes[other]]), labels.symbols)


def _check_headers(sheets: Sequence[Sheet]) -> None:
    """Without a header, a file would silently lose its first tuple."""
    values = {value for sheet in sheets for c in sheet.columns if not c.numeric for value in c.values}
    for sheet in sheets:
        names = [text_term(column.name) for column in sheet.columns]
        if sheet.is_text and all(name in values or not isinstance(name, str) for name in names):
            message = (
                f"the first line ({listing(names)}) looks like data: add a header that names the columns"
            )
            raise InputError(message, sheet.source, 1)
