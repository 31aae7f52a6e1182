"""What `--use` and `--exclude` mean by a table or a column."""

from ilp.formats.names import fold
from ilp.formats.tables.views import views_reading
from ilp.logic.terms import Predicate
from ilp.task.database import Database


def relations_named(database: Database, name: str, *, with_views: bool) -> set[Predicate]:
    """The relations of `table`, `table.column` or a heading. `with_views` adds the views that read those."""
    tables = [table for table in (*database.tables, *database.unread) if fold(table) == fold(name)]
    columns = [
        (table.name, column.name)
        for table in database.tables.values()
        for column in table.source
        if fold(name) in (fold(f"{table.name}.{column.name}"), fold(column.name)) and not tables
    ]
    views = views_reading(database, tables, columns) if with_views else []
    return database.relations_of([*tables, *views], columns)
