"""How many examples are drawn, and the ways along which they get all their rows.

The ways are those that rules can take, less any that would bring in too much of the database.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from ilp.formats.names import fold
from ilp.formats.tables.large.examples import Among, Examples
from ilp.formats.tables.large.questions import large_table
from ilp.formats.tables.large.reach import Extent, Reach
from ilp.formats.text import MAX_CELLS
from ilp.task.database import MOST_LINKS, MOST_RELATED, MOST_REREAD, Database, Reference, Way
from ilp.task.large import Drawing

MOST_DRAWN = 50_000
"""Examples. The learners look at no more."""
USUAL_ROWS = 2_000_000
"""That the examples may reach, beyond those which the fewest of them do."""
FEWEST_DRAWN = 2_000
MOST_ROWS = 5_000_000
"""In a sample. To keep to it, there may be fewer examples still."""
_FEWEST_IDS = 20
_TRIED = 1_000
"""Examples by whose rows the size of a sample is foreseen."""
_LONGEST = MOST_LINKS + 2
"""A row that is counted may be tested by, or get its date from, rows that are further on."""


@dataclass(frozen=True)
class Choice:
    examples: int
    ways: tuple[Way, ...]
    too_wide: tuple[Way, ...]
    """Rules could have taken them, had the database been small."""
    among: Among | None


def chosen(database: Database, examples: Examples, drawing: Drawing) -> Choice:
    """Where a table's histories are too long for examples from all over, they come from only some ids."""
    first = _Chooser(database, examples, drawing, None).choice()
    for way in first.too_wide:
        step, history = way[0], large_table(database.tables[way[-1].parent])
        is_only_way = not any(other and other[-1].parent == way[-1].parent for other in first.ways)
        if is_only_way and step in database.references and len(step.columns) == 1:
            root, share = database.root_table, min(1, MOST_ROWS / 2 / history.rows)
            ids, _ = large_table(root).distinct([root.column(step.columns[0]).stored_heading])
            if share * ids >= _FEWEST_IDS:
                second = _Chooser(database, examples, drawing, Among(step, share)).choice()
                if way in second.ways:
                    return second
    return first


class _Chooser:
    def __init__(self, database: Database, examples: Examples, drawing: Drawing, among: Among | None) -> None:
        self._among, self._has_histories = among, False
        self._database, self._drawing, self._root = database, drawing, database.root_table.name
        self._all, self._tried = examples.count, min(_TRIED, examples.count)
        rates = examples.rates(self._tried, favours_rare=drawing.favours_rare)
        self._reach = Reach(database, examples, rates.tolist(), among)
        self._taken: dict[Way, Extent] = {(): Extent(self._tried, self._tried)}
        """For each way, what the examples that are tried reach along it."""

    def choice(self) -> Choice:
        histories, too_wide = self._extend(()), []
        while self._drawing.is_forecast and histories:
            way, extent = histories.pop(0)
            if self._size(FEWEST_DRAWN, self._taken | {way: extent}) <= MOST_ROWS:
                self._taken[way], self._has_histories = extent, True
                histories += self._extend(way)
            else:
                too_wide.append(way)
        return Choice(self._examples(), tuple(self._taken), tuple(too_wide), self._among)

    def _extend(self, start: Way) -> list[tuple[Way, Extent]]:
        """Take the ways that go on from one. It returns those that only a forecast could use."""
        pending, long = [start], []
        for way in pending:
            for step, is_single in self._steps(way):
                longer = (*way, step)
                extent = self._taken[way] if is_single else self._reach.extent(longer)
                if not is_single and self._is_long(longer, extent):
                    long.append((longer, extent))
                else:
                    self._taken[longer] = extent
                    pending.append(longer)
        return long

    def _steps(self, way: Way) -> Iterator[tuple[Reference, bool]]:
        """Each with whether it leads to at most one row. They include all that the rules' routes have."""
        visited = [self._root, *(step.parent for step in way)]
        is_simple = len(set(visited)) == len(visited)
        for step, is_single in self._leaving(visited[-1]):
            if way and step == way[-1].reversed():
                is_possible = len(way) == 1 and way[0] in self._database.references
            elif step in self._database.references:
                is_possible = len(way) < _LONGEST and (step not in way or len(way) == 1)
            else:
                is_new = is_simple and (step.parent not in visited or len(way) <= 1)
                is_possible = is_new and len(way) < (_LONGEST if is_single else MOST_LINKS)
            if is_possible and fold(step.parent) not in self._drawing.excluded:
                yield step, is_single

    def _leaving(self, table: str) -> Iterator[tuple[Reference, bool]]:
        for each in self._database.references:
            if each.child == table:
                yield each, True
            if each.parent == table:
                yield each.reversed(), each.columns == (self._database.tables[each.child].key,)

    def _is_long(self, way: Way, extent: Extent) -> bool:
        """Whether its rows are many, and many examples share them."""
        rows = large_table(self._database.tables[way[-1].parent]).rows
        most = max(MOST_RELATED, MOST_REREAD * rows / self._all)
        return len(way) > 1 and extent.visits / self._tried > most

    def _size(self, examples: float, extents: Mapping[Way, Extent]) -> float:
        """At most the rows that so many examples would reach. A very wide row counts for several."""
        by_table, times = Counter[str](), min(examples, self._all) / self._tried
        for way, (rows, visits) in extents.items():
            name, most = way[-1].parent if way else self._root, min(visits * times, rows * max(1, times))
            if (
                self._among
                and way[:1] == (self._among.step,)
                and (stored := self._database.tables[name].stored)
            ):
                most = min(most, max(rows, self._among.share * stored.rows))
            by_table[name] += round(most)
        tables = ((self._database.tables[name], count) for name, count in by_table.items())
        return sum(
            min(count, table.stored.rows) * max(1, 2 * len(table.source) * USUAL_ROWS / MAX_CELLS)
            for table, count in tables
            if table.stored
        )

    def _examples(self) -> int:
        """The learners keep to the usual rows, but a history that is shared does not count against those."""
        usual = self._size(FEWEST_DRAWN, self._taken) + USUAL_ROWS
        allowed = MOST_ROWS if self._has_histories else min(MOST_ROWS, usual)
        examples = float(min(MOST_DRAWN, self._all))
        while examples > 1 and self._size(examples, self._taken) > allowed:
            examples *= 0.95
        return round(examples)
