"""The task of learning one of several tables as a relation, or a column as a function of its row."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from ilp.formats.names import is_reference
from ilp.formats.relations import choose_predicate, renamings
from ilp.formats.tables.database import whole_relation
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate
from ilp.task.background import Background
from ilp.task.bias import Bias, Mode
from ilp.task.database import Database, TableFacts
from ilp.task.inference.declared import undeclared
from ilp.task.table import Column, Table, with_safe_names
from ilp.task.task import Task

_WIDEST = 4  # a wider table is of no use as one literal


def as_relations(database: Database, targets: Collection[str]) -> Database:
    """With a narrow table, and one of the `targets`, as a single relation. A label is a relation too."""
    relations = dict(
        pair for table in database.tables.values() for pair in _shaped(table, database, table.name in targets)
    )
    aliases = {
        p: facts for p, facts in database.known.items() if facts.table not in targets and not facts.part
    }
    return replace(database, relations=relations, aliases=aliases, root=None)


def _shaped(table: Table, database: Database, is_target: bool) -> Iterator[tuple[Predicate, TableFacts]]:
    """A table that is added to the input may add to these, but takes none away."""
    rest = [column for column in table.source if column.name != table.key]
    has_id = table.key is not None and (is_reference(table.key) or table.column(table.key).numeric)
    foreign = {name for each in database.references if each.child == table.name for name in each.columns}
    is_referred = any(each.parent == table.name for each in database.references)
    could_link = has_id and len(rest) > 1 and table.name != database.root
    is_narrow = len(table.source) <= 2 or (
        not has_id and len(table.source) <= _WIDEST and all((column.codes >= 0).all() for column in rest)
    )
    if is_target or (is_narrow and table.name != database.root):
        yield whole_relation(table, with_key=not (has_id and len(rest) > 1))
        return
    if could_link and all(is_reference(column.name) or column.name in foreign for column in rest):
        yield whole_relation(table, with_key=False)
        if not is_referred and all(is_reference(column.name) for column in rest):
            return
    yield from ((p, facts) for p, facts in database.relations.items() if facts.table == table.name)
    if label := with_safe_names(table).label:
        yield label.predicate, TableFacts(table.name, (table.names, label))


def relation_task(
    database: Database,
    target: str,
    notices: Sequence[str],
    called: Collection[Predicate],
    background: Background | None = None,
) -> Task:
    """The background also gets the aliases that are `called`, which the search leaves alone."""
    background = background or database.background(called)
    predicate = choose_predicate(target, background.predicates(), None)
    bias = relational_bias(database, background)
    bias = replace(bias, head=next((mode for mode in bias.modes if mode.predicate == predicate), None))
    facts = database.relations.get(predicate)
    pos = Rows(facts.ids(background.symbols), background.symbols) if facts is not None else None
    notices = (*notices, *renamings(database.relations))
    return Task(predicate, background, pos, bias=bias, database=database, notices=notices)


def relational_bias(database: Database, background: Background) -> Bias:
    """Keys give types, so that rules join on them and never test their values."""
    joined = {name for each in database.references for name in (each.child, each.parent)}
    identifiers = frozenset(
        row_type(table) for table in database.tables.values() if table.name in joined or not table.key
    )
    modes = tuple(
        _mode(predicate, facts, database, identifiers) for predicate, facts in database.relations.items()
    )
    aliases = frozenset(database.known.keys() & background.predicates().keys() - database.relations.keys())
    return Bias(None, modes, excluded=aliases, identifiers=identifiers)


def row_type(table: Table) -> str:
    return table.name if table.key else f"{table.name}_row"


def _mode(predicate: Predicate, facts: TableFacts, database: Database, identifiers: Collection[str]) -> Mode:
    table = database.tables[facts.table]

    def type_of(column: Column) -> str | None:
        """None leaves it to the data, in which an age would look like an id: quantities get a type."""
        for each in (each for each in database.references if len(each.columns) == 1):
            if (table.name, column.heading) in (
                (each.child, *each.columns),
                (each.parent, *each.parent_columns),
            ):
                is_key = each.parent_columns == (database.tables[each.parent].key,)
                return each.parent if is_key else f"{each.parent}_{each.parent_columns[0]}"
        if column is table.names and not table.key:
            return row_type(table)
        if row_type(table) not in identifiers:
            return None
        if column.heading == table.key:
            return table.name
        return f"{column.heading}_value" if column.numeric and not is_reference(column.heading) else None

    return replace(undeclared(predicate), types=tuple(map(type_of, facts.columns)))
