"""Whether a large database would take longer over some rules than arrays would, reading included.

Where an aggregate depends on the example, as under `--before`, SQL pairs each example with every row of its
id. Arrays sort those rows once.
"""

from __future__ import annotations

from ilp.formats.tables.large.questions import large_table
from ilp.program.plan.nodes import Cell, Node, Row, Total
from ilp.program.plan.unfolding import Unfolder
from ilp.program.program import Program
from ilp.program.sql.summaries import is_tied
from ilp.task.database import Database

_PAIRS_A_ROW = {"sqlite": 20, "postgres": 20, "duckdb": 200}
"""That an engine gets through while one row is read and run by arrays. Spark may have any number of cores."""


def is_slow(program: Program, database: Database) -> bool:
    """It raises `PlanError` if the rules have no plan."""
    unfolder, root = Unfolder(program, database), large_table(database.root_table)
    if root.dialect not in _PAIRS_A_ROW:
        return False
    answers = unfolder.answers(program.target, is_first_only=True)
    nodes = [
        each for answer in answers for each in (*answer.conditions, *answer.outputs) if isinstance(each, Node)
    ]
    seen = set(nodes)
    for node in nodes:
        new = set(node.parts()) - seen
        seen |= new
        nodes += new
    tied = {(n.rows, n.links): n for n in nodes if isinstance(n, Total) and is_tied(n, unfolder.example)}
    pairs = root.rows * sum(_rows_an_id(total, unfolder.example) for total in tied.values())
    return pairs > _PAIRS_A_ROW[root.dialect] * stored_rows(database)


def stored_rows(database: Database) -> int:
    return sum(table.stored.rows for table in database.tables.values() if table.stored)


def _rows_an_id(total: Total, example: Row) -> float:
    """On average, the rows that an aggregate ranges over."""
    first, last = total.rows[0], large_table(total.rows[-1].names.table)
    cells = [cell for link in total.links for cell in (link.left, link.right) if isinstance(cell, Cell)]
    if any(cell.row is example and cell.field.names_rows for cell in cells):  # No two examples share a row.
        return last.rows / max(1, large_table(example.names.table).rows)
    heading = next((cell.field.column.heading for cell in cells if cell.row is first), None)
    if not heading:
        return last.rows
    table = first.names.table
    ids, _ = large_table(table).distinct([table.column(heading).stored_heading])
    return last.rows / max(1, ids)
