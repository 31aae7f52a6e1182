"""The tables that a classifier is to be run on, read as its rules expect. They need no label."""

from __future__ import annotations

from dataclasses import replace

from ilp.errors import InputError
from ilp.formats.names import fold
from ilp.formats.sources import Sources
from ilp.formats.tables.columns import Expected, Sheet, assemble
from ilp.formats.tables.inventory import only_table, sheets_in
from ilp.formats.tables.several import Tables
from ilp.formats.tables.sheets import as_expected, read_sheet
from ilp.logic.terms import Predicate
from ilp.phrases import listing
from ilp.program.columns import columns_read, computed_with, expectations, heading, label_heading
from ilp.program.new_data import check_new_data
from ilp.program.program import Program
from ilp.task.background import Background
from ilp.task.database import EARLIER, Database
from ilp.task.table import check_numbers, with_safe_names


def open_tables(
    program: Program, sources: Sources, target: str | None = None, *, only_named: bool = False
) -> Database | None:
    """None if the rules, beside several tables, are about a relation and classify nothing.

    With `only_named`, the cells of a column that the rules do not read may be left as they were written.
    """
    label, expected = label_heading(program), expectations(program)
    if sources.format == "database" and expected.is_relation:
        return None
    if (
        target
        and not fold(target.removesuffix("/2")).endswith(fold(label))
        and not fold(label).endswith(fold(target))
    ):
        raise InputError(f"the rules predict {label}, not {target}", program.file)
    columns = [heading(predicate.name) for predicate in columns_read(program)]
    types = expected.types if program.table is None else expected.types_of(program.table)
    wanted = Expected(
        [*columns, *types, label], types, every_row=True, only_named=only_named and program.table is None
    )
    sources = replace(sources, expected=expected)
    sheets = (
        [read_sheet(sources.files[0], wanted)]
        if sources.format == "tables" and sources.files
        else sheets_in(sources, [target] if target else ())
    )
    if (alone := only_table(sheets)) and not sources.programs:
        sheets = [as_expected(alone, wanted)]
        if program.table is None:
            return _checked(_alone(sheets[0], label, [*columns, *types]), program, sheets[0])
        sheets = [replace(sheets[0], name=program.table, stored_name=sheets[0].stored_name or sheets[0].name)]
    database = Tables.of(sheets, sources).to_classify(label if program.table else target or label, columns)
    return database and _checked(database, program, next(s for s in sheets if s.name == database.root))


def _alone(sheet: Sheet, label: str, features: list[str]) -> Database:
    own = label if any(each.name == label for each in sheet.columns) else None
    table = assemble(sheet.columns, own, features, sheet.source, sheet.index)
    return Database.of(with_safe_names(sheet.placed(table)))


def _checked(database: Database, program: Program, root: Sheet) -> Database:
    if hidden := [p.name for p in database.relations if p in program.calls and p != program.target]:
        raise InputError(
            f"the rules define {listing(hidden)}, which would hide the table's own cells", program.file
        )
    if database.root_table.label is None and Predicate(EARLIER + program.target.name, 2) in program.needs:
        message = (
            f"the rules read earlier rows' labels, and this table has no column {label_heading(program)}"
        )
        raise InputError(message, root.source)
    if not database.programs and (unknown := [p for p in columns_read(program) if p not in database.known]):
        with Background() as bare:
            missing = [heading(each.name) for each in unknown if not bare.defines(each)]
        own = expectations(program).types_of(database.root_table.name)
        if sources := [
            max((h for h in own if name.startswith(h)), key=len, default=name) for name in missing
        ]:
            raise InputError(
                f"the rules need a column that this table lacks: {listing(dict.fromkeys(sources))}",
                root.source,
            )
    check_new_data(program, expectations(program), database)
    for table in database.tables.values():
        try:
            check_numbers(table, computed_with(program))
        except InputError as error:
            raise InputError(error.message, root.source if table.name == root.name else table.name) from None
    return database
