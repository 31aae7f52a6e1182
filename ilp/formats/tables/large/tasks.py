"""The tasks of a large database. They hold a sample, and can draw another."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

import numpy as np

from ilp.formats.sources import Sources
from ilp.formats.tables.columns import Sheet, is_unique
from ilp.formats.tables.implied import with_own_ids
from ilp.formats.tables.key_cells import with_keys_apart
from ilp.formats.tables.large.drawing import Drawer, Drawn
from ilp.formats.tables.large.questions import large_table
from ilp.formats.tables.schema import Schema
from ilp.formats.tables.several import Keys, Tables
from ilp.logic.rows import Rows
from ilp.task.expectations import Expectations
from ilp.task.large import Drawing
from ilp.task.task import Task


@dataclass(frozen=True)
class LargeTasks:
    previews: Sequence[Sheet]
    sources: Sources
    targets: Sequence[str]
    pose: Callable[[Sequence[Sheet], Keys | None], list[Task]]
    """Gives the targets' tasks on some rows of the tables."""
    whole: Callable[[], list[Task]]
    _made: dict[Drawing | None, list[Task]] = field(default_factory=dict)

    @cached_property
    def _drawer(self) -> Drawer:
        return Drawer(self.previews)

    def tasks(self, drawing: Drawing | None) -> list[Task]:
        """They have all the rows if there is no `drawing`, a target is a relation, or no sample will do."""
        if drawing not in self._made:
            with large_table(next(each for each in self.previews if each.stored)).layout.store.connected():
                sampled = drawing and self._sampled(drawing)
            self._made[drawing] = sampled or (self.tasks(None) if drawing else self.whole())
        return self._made[drawing]

    def _sampled(self, drawing: Drawing) -> list[Task] | None:
        tables = Tables.of(self.previews, self.sources)
        if any(map(tables.table_named, self.targets)):
            return None
        places = [place for target in self.targets if (place := tables.column_named(target))]
        if len(places) < len(self.targets) or len({table for table, _ in places}) != 1:
            self.pose(self.previews, None)  # It says what is wrong with the targets.
            return None
        root, heading = places[0]
        schema, guesses = tables.schema(root, heading)
        database, _ = replace(tables, keys=(schema, guesses)).database(root, heading)
        if drawing.is_forecast:
            database, _ = with_own_ids(database)
        label = database.root_table.column(heading) if len(places) == 1 else None
        if (found := self._drawer.drawn(database, label, drawing)) is None:
            return None
        sheets = [with_keys_apart(sheet, self.sources.expected) for sheet in found.sheets]
        tasks = self.pose(sheets, (_borne_out(schema, sheets), guesses))
        if any(task.table is None for task in tasks):
            return None
        return [self._marked(task, found, number) for number, task in enumerate(tasks)]

    def _marked(self, task: Task, found: Drawn, number: int) -> Task:
        """The task, whose examples are only the rows that were drawn."""
        assert task.database

        def own(examples: Rows) -> Rows:
            return examples.take(np.flatnonzero(found.sample.stands_for[task.rows_named(examples.ids[:, 0])]))

        return task.replace(
            pos=own(task.pos),
            neg=None if task.neg is None else own(task.neg),
            database=replace(task.database, sample=found.sample),
            notices=(*found.notices, *task.notices),
            reread=task.reread and partial(self._reread, task.reread, found, number),
            redraw=partial(self._task, number),
        )

    def _task(self, number: int, drawing: Drawing | None) -> Task:
        return self.tasks(drawing)[number]

    def _reread(
        self, reread: Callable[[Expectations], Task], found: Drawn, number: int, expected: Expectations
    ) -> Task:
        task = reread(expected)
        if task.table is not None and len(task.table) == len(found.sample.stands_for):
            return self._marked(task, found, number)
        whole = self._task(number, None)
        return whole.reread(expected) if whole.reread else whole


def _borne_out(schema: Schema, sheets: Sequence[Sheet]) -> Schema:
    """The schema, without any key that the first rows suggested and the sample breaks."""
    broken = {
        sheet.name
        for sheet in sheets
        if (key := schema.row_key(sheet.name)) and not is_unique(sheet.column(key))
    }
    return replace(schema, keys={table: key for table, key in schema.keys.items() if table not in broken})
