"""The tables of an input: each one read by the types of training, under the name that the rules know."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from ilp.errors import InputError, without_password
from ilp.formats.names import fold
from ilp.formats.sources import PARQUET_SUFFIXES, Sources, is_database, suffix
from ilp.formats.tables import stored
from ilp.formats.tables.column_types import with_types
from ilp.formats.tables.columns import Expected, Sheet
from ilp.formats.tables.frames import frame_sheet
from ilp.formats.tables.key_cells import with_keys_apart
from ilp.formats.tables.label_copies import written_by_predict
from ilp.formats.tables.large import previews
from ilp.formats.tables.servers import SPARK, server_of
from ilp.formats.tables.sheets import read_sheets
from ilp.formats.tables.store import Store
from ilp.phrases import listing
from ilp.task.expectations import Expectations

_PART = re.compile(r"(?<![a-z])(train(?:ing)?|test|valid(?:ation)?|dev)(?![a-z])", re.I)


def sheets_in(sources: Sources, targets: Sequence[str] = ()) -> list[Sheet]:
    """Every table. One that is left out has no columns, and a fault or a notice that says why."""
    expected = sources.expected
    sheets = [frame_sheet(name, frame) for name, frame in sources.frames.items()]
    reader_for = previews.reader_for if sources.is_in_part else None
    stores = [Store(server_of(url), url, without_password(url)) for url in sources.urls]
    stores += [Store(SPARK, sources.spark, SPARK.name)] if sources.spark else []
    sheets += [sheet for store in stores for sheet in stored.read_sheets(store, reader_for)]
    sheets = typed(sheets, expected)
    if sources.is_in_part and sources.files and suffix(sources.files[0]) in PARQUET_SUFFIXES:
        sheets += typed(previews.parquet_previews(sources.files), expected)
    else:
        sheets += [sheet for file in sources.files for sheet in _sheets_of(file, expected, reader_for)]
    if not any(sheet.columns for sheet in sheets):
        raise next(sheet.fault for sheet in sheets if sheet.fault)
    named = [s.name for s in sheets if any(fold(t.partition(".")[0]) == fold(s.name) for t in targets)]
    sheets = _without_predictions(sheets, [*named, *expected.tables])
    renamed = _new_names(sheets, sources, named)
    kept = [sheet for sheet in sheets if sheet.name in renamed or sheet.name not in renamed.values()]
    sheets = [_renamed(s, renamed[s.name], expected) if s.name in renamed else s for s in kept]
    return [
        with_keys_apart(sheet, expected) for sheet in _without_held_out(sheets, [*named, *expected.tables])
    ]


def only_table(sheets: Sequence[Sheet]) -> Sheet | None:
    """The one table, with the notices of any that were left out on purpose. None if there are several."""
    tables = [sheet for sheet in sheets if sheet.columns or sheet.fault]
    if len(tables) > 1:
        return None
    return replace(tables[0], notices=tuple(notice for sheet in sheets for notice in sheet.notices))


def typed(sheets: Sequence[Sheet], expected: Expectations) -> list[Sheet]:
    """The sheets, read again by the types of training."""
    return [_typed(sheet, expected) for sheet in sheets]


def _typed(sheet: Sheet, expected: Expectations) -> Sheet:
    try:
        return replace(sheet, columns=with_types(sheet.columns, expected.types_of(sheet.name)))
    except InputError as error:
        raise InputError(f"in {sheet.stored_name or sheet.name}, {error.message}", sheet.source) from None


def _sheets_of(file: Path, expected: Expectations, reader_for: stored.ReaderFor | None) -> list[Sheet]:
    if is_database(file):
        return typed(stored.read_sheets(Store(server_of(file), file, file), reader_for), expected)
    try:
        sheets = read_sheets(file, Expected(types=expected.types_of(file.stem)))
    except InputError as fault:
        return [Sheet(file.stem, (), file, fault=fault)]
    if len(sheets) == 1 and sheets[0].is_text:
        return [replace(sheets[0], name=file.stem)]
    return typed(sheets, expected)


def _without_predictions(sheets: Sequence[Sheet], needed: Sequence[str]) -> list[Sheet]:
    """`ilp predict` copies a table, with its label, and adds the answers."""
    kept = []
    for sheet in sheets:
        copied = (other for other in sheets if other is not sheet and _is_predicted_copy(sheet, other))
        if sheet.name not in needed and (original := next(copied, None)):
            notice = f"Left out, since it holds predictions for {original.name}: {sheet.name}."
            sheet = Sheet(sheet.name, (), sheet.source, notices=(notice,))
        kept.append(sheet)
    return kept


def _is_predicted_copy(sheet: Sheet, other: Sheet) -> bool:
    """The rows that it answered may have had no label."""
    added = written_by_predict(sheet.columns)
    own, theirs = ({column.name for column in each.columns} for each in (sheet, other))
    copied = own - added
    return bool(added and copied) and copied <= theirs and len(theirs - copied) <= 1 and not added <= theirs


def _new_names(sheets: Sequence[Sheet], sources: Sources, named: Sequence[str]) -> dict[str, str]:
    """For each table that stands in for one of training, that one's name."""
    expected, present = sources.expected, [sheet.name for sheet in sheets]
    renamed = {}
    for test, train in _parts([*present, *expected.tables]):
        if _part_of(test) == "test" and test in present and (sources.is_held_out or train not in present):
            renamed[test] = train
    root = expected.table
    if root is None:
        return renamed
    if named and named[0] not in expected.tables:
        return {old: new for old, new in renamed.items() if new != root} | {named[0]: root}
    if root in named:
        return {old: new for old, new in renamed.items() if new != root}
    if fold(root) in map(fold, [*present, *renamed.values()]):
        return renamed
    wanted = {fold(name) for name in expected.columns_of(root)} - {fold(expected.label)}
    alike = [
        sheet.name
        for sheet in sheets
        if sheet.name not in expected.tables and wanted <= {fold(column.name) for column in sheet.columns}
    ]
    if len(alike) > 1:
        raise InputError(
            f"no table is called {root}, and {listing(alike)} all have its columns: "
            f"say whose rows to classify with --target TABLE.{expected.label}"
        )
    return renamed | dict.fromkeys(alike, root)


def _renamed(sheet: Sheet, name: str, expected: Expectations) -> Sheet:
    references = tuple(replace(each, child=name) for each in sheet.references)
    return _typed(replace(sheet, name=name, stored_name=sheet.name, references=references), expected)


def _without_held_out(sheets: Sequence[Sheet], needed: Sequence[str]) -> list[Sheet]:
    """`train.csv` and `test.csv` are one table in parts, and only the first may be learned from."""
    held_out = {other for other, _ in _parts([sheet.name for sheet in sheets]) if other not in needed}
    notices = (f"Held out from learning: {listing(sorted(held_out))}.",)
    return [Sheet(s.name, (), s.source, notices=notices) if s.name in held_out else s for s in sheets]


def _parts(names: Sequence[str]) -> Iterator[tuple[str, str]]:
    """Each name of a part for testing or validating, with that of the training part of the same table."""
    training = {_PART.sub("*", name.lower()): name for name in names if _part_of(name).startswith("train")}
    for name in names:
        whole = _PART.sub("*", name.lower())
        if whole in training and not _part_of(name).startswith("train"):
            yield name, training[whole]


def _part_of(name: str) -> str:
    found = _PART.search(name)
    return found[0].lower() if found else ""
