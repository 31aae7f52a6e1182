"""The rows that drawn examples reach along keys, as queries."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp

from ilp.formats.tables.large.examples import Among, Examples
from ilp.formats.tables.large.questions import NUMBERS, WRITTEN, large_table, trimmed
from ilp.task.database import Database, Reference, Way

_ROWS, _REACHED, _VISITS = "t", "reached", "visits"


class Extent(NamedTuple):
    rows: int
    visits: int
    """A row counts once for each time that an example reaches it."""


class Reach:
    def __init__(
        self, database: Database, examples: Examples, rates: Sequence[float], among: Among | None
    ) -> None:
        self._database, self._examples = database, examples
        self._stratum = examples.stratum(_ROWS, rates, among)
        self._is_drawn = exp.paren(self._stratum).is_(exp.null()).not_()

    def extent(self, way: Way) -> Extent:
        rows, visits = self._rows(self._joins(way))
        query = rows.select(exp.Count(this=exp.Star()), exp.Sum(this=visits))
        [(count, total)] = large_table(self._database.root_table).ask(query)
        return Extent(count, int(total or 0))

    def query(self, name: str, ways: Iterable[Way]) -> exp.Select:
        """The rows of a table that those ways lead to. The examples' own also get their stratum, or NULL."""
        stored, is_root = large_table(self._database.tables[name]), name == self._database.root
        query = stored.all_columns(_ROWS).from_(
            self._examples.source(_ROWS) if is_root else stored.source(_ROWS)
        )
        by_step: dict[Reference, list[exp.Query]] = {}
        for joins in (self._joins(way) for way in ways if way):
            by_step.setdefault(joins[-1], []).append(self._keys(joins, with_visits=False))
        reasons = [self._is_drawn] if is_root else []
        for number, (step, (first, *others)) in enumerate(by_step.items()):
            keys, alias = exp.union(first, *others) if others else first, f"{_REACHED}_{number}"
            query = query.join(keys.subquery(alias), on=self._on(step, alias), join_type="left")
            reasons.append(exp.column(_key(0), alias).is_(exp.null()).not_())
        return (query.select(self._stratum) if is_root else query).where(exp.or_(*reasons))

    def _joins(self, way: Way) -> Way:
        """The way, with one step in place of the two that go through an id which has no table."""
        joins: list[Reference] = []
        for step in way:
            if self._database.tables[step.child].stored is None:
                before = joins.pop()
                step = Reference(before.child, before.columns, step.parent, step.parent_columns)
            joins.append(step)
        return tuple(joins)

    def _rows(self, joins: Way) -> tuple[exp.Select, exp.Expr]:
        """The rows at the end of a way, with no columns yet, and how often each is reached."""
        if not joins:
            return exp.Select().from_(self._examples.source(_ROWS)).where(self._is_drawn), exp.convert(1)
        table = large_table(self._database.tables[joins[-1].parent])
        keys = self._keys(joins, with_visits=True).subquery(_REACHED)
        rows = exp.Select().from_(table.source(_ROWS)).join(keys, on=self._on(joins[-1], _REACHED))
        return rows, exp.column(_VISITS, _REACHED)

    def _keys(self, joins: Way, *, with_visits: bool) -> exp.Select:
        """The different values by which the last step is taken."""
        rows, visits = self._rows(joins[:-1])
        cells = [own for own, _ in self._pairs(joins[-1])]
        keys = rows.select(*(cell.as_(_key(place)) for place, cell in enumerate(cells))).group_by(*cells)
        return keys.select(exp.Sum(this=visits).as_(_VISITS)) if with_visits else keys

    def _on(self, step: Reference, keys: str) -> exp.Expr:
        pairs = enumerate(self._pairs(step))
        return exp.and_(*(theirs.eq(exp.column(_key(place), keys)) for place, (_, theirs) in pairs))

    def _pairs(self, step: Reference) -> Iterator[list[exp.Expr]]:
        """Each column with its partner. Text is matched loosely: a row too many does no harm."""
        tables = self._database.tables[step.child], self._database.tables[step.parent]
        for names in zip(step.columns, step.parent_columns, strict=True):
            sides = [(large_table(t), t.column(n).stored_heading) for t, n in zip(tables, names, strict=True)]
            kinds = {stored.storage(heading) for stored, heading in sides}
            if kinds <= NUMBERS or (len(kinds) == 1 and not kinds & WRITTEN):
                yield [stored.cell(heading, _ROWS) for stored, heading in sides]
            else:
                yield [trimmed(stored.text(heading, _ROWS), folds=True) for stored, heading in sides]


def _key(place: int) -> str:
    return f"key_{place}"
