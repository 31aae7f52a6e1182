"""A hidden call for each link and each cell along a database's routes.

A call that may see only the past has its guard inside, so no search can drop that. Each route has its own
type of row, so the refiner follows no other.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache, partial
from itertools import count

from ilp.formats.names import is_reference, says_year
from ilp.language.database import answers
from ilp.language.database.clock import Clock
from ilp.language.database.entities import Entity, Field, OwnFacts, Route
from ilp.language.database.routes import names_parent
from ilp.language.database.text import SOURCE, Meaning
from ilp.language.features.kinds import Domain, Feature, Lookup, Scale
from ilp.logic.clauses import Clause
from ilp.logic.terms import Predicate, Struct, Term, Var
from ilp.relations.sources import Relation, Relations
from ilp.task.bias import Marker, Mode
from ilp.task.calendar import CALENDAR_PARTS, part_of
from ilp.task.table import ROW, TRUE, Column


class DatabaseCalls:
    def __init__(self, root: Entity, clock: Clock | None, relations: Relations) -> None:
        self._root, self._clock, self._relations = root, clock, relations
        self.modes: list[Mode] = []
        self.row_types: dict[Route, str] = {(): ROW}
        self.domains: dict[str, Domain] = {}
        """By type."""
        self.columns: dict[Feature, Column] = {}
        """Those of the examples' own table that are seen whole. They need no search, so they have no mode."""
        self.links: dict[Predicate, Route] = {}
        """Each call that leads to a row, with the route that it ends."""
        self.users: dict[Predicate, Predicate] = {}
        """Each call of one of the user's own predicates."""
        self.meanings: dict[Predicate, Callable[[], Clause]] = {}
        self._cells, self._linked_rows = cache(answers.cells), cache(answers.linked_rows)
        self._fresh = map(Var, count(-1, -1))
        """For the lookups that no refiner makes."""
        self.time = cache(self._time)

    def add(self, route: Route) -> None:
        """Add the last link of a route whose beginning is known, and what can be read at its end."""
        entity = route[-1].target if route else self._root
        if route:
            self._add_link(route)
        is_single = all(link.is_single for link in route)
        for field in entity.fields:
            # The column that a row was found by only repeats what led to it.
            is_given = bool(route) and any(field is theirs for _, theirs in route[-1].pairs)
            if not is_given and not (is_single and names_parent(entity, field)):
                for part in ("", "days", *CALENDAR_PARTS) if field.column.is_date else [""]:
                    self._add_cell(route, field, part)
        for facts in entity.own_facts:
            self._add_users(route, entity, facts)

    def _add_link(self, route: Route) -> None:
        link, clock = route[-1], self._clock
        clock = clock if clock and link.dated_by and clock.guards(route) else None

        def meaning(text: Meaning) -> list[Term]:
            if clock:
                text.now(clock)
            row = text.follow(SOURCE, (link,))
            for onward, date in link.dated_by:
                if clock:
                    text.require_earlier(text.follow(row, onward), date, clock)
            if link.target.requires:
                text.cell(row, link.target.requires)
            return [row]

        self.row_types[route] = kind = f"row {len(self.row_types)}"
        mode = self._mode(route[:-1], clock, [kind], partial(self._linked_rows, link, clock), meaning)
        self.links[mode.predicate] = route
        self.modes.append(mode)

    def _add_cell(self, route: Route, field: Field, part: str) -> None:
        clock = self._clock if self._clock and self._clock.hides(route, field) else None

        def meaning(text: Meaning) -> list[Term]:
            if clock:
                text.require_earlier(SOURCE, field, clock)
            return [text.cell(SOURCE, field, part)]

        is_time = field.margin is not None and not field.column.is_date
        kind = self._type_of(field.column, part, "days" if is_time else None)
        mode = self._mode(route, clock, [kind], partial(self._cells, field, clock), meaning)
        if route or part or clock or is_time:
            self.modes.append(mode)
        else:
            self.columns[self._lookup(mode, Var(0))] = field.column

    def _time(self, row: Var, start: Route, onward: Route, field: Field) -> Lookup:
        """The time in a field of the row that single links lead to from `row`, which is at `start`."""

        def relation() -> Relation:
            return answers.cells(field, None, onward)

        def meaning(text: Meaning) -> list[Term]:
            return [text.cell(text.follow(SOURCE, onward), field, field.scale_part)]

        kind = self._type_of(field.column, field.scale_part, "days")
        return self._lookup(self._mode(start, None, [kind], relation, meaning), row)

    def _lookup(self, mode: Mode, row: Var) -> Lookup:
        value = next(self._fresh)
        return Lookup((Struct(mode.name, (row, value)),), value, self.domains[str(mode.types[-1])])

    def _add_users(self, route: Route, entity: Entity, facts: OwnFacts) -> None:
        def meaning(text: Meaning) -> list[Term]:
            others: list[Term] = [next(text.fresh) for _ in facts.others]
            text.goals.append(Struct(facts.predicate.name, (SOURCE, *others)))
            return others or [TRUE]

        columns = facts.others or [Column.of(facts.predicate.name, [TRUE])]
        kinds = [self._type_of(column, "") for column in columns]
        mode = self._mode(route, None, kinds, partial(answers.own_answers, facts, entity.size), meaning)
        self.users[mode.predicate] = facts.predicate
        self.modes.append(mode)

    def _mode(
        self,
        start: Route,
        clock: Clock | None,
        outputs: Sequence[str],
        relation: Callable[[], Relation],
        meaning: Callable[[Meaning], list[Term]],
    ) -> Mode:
        """A new call from the row at the end of a route. `meaning` writes its goals and gives its outputs."""
        inputs = [self.row_types[start], ROW] if clock else [self.row_types[start]]
        markers: list[Marker] = ["+"] * len(inputs)
        markers += ["-"] * len(outputs)
        mode = Mode(f"$call {len(self.meanings)}", tuple(markers), (*inputs, *outputs))

        def definition() -> Clause:
            results = meaning(text := Meaning())
            return text.clause(mode.name, len(inputs), results)

        self.meanings[mode.predicate] = definition
        self._relations.add_source(mode.predicate, relation)
        return mode

    def _type_of(self, column: Column, part: str, scale: Scale | None = None) -> str:
        kind = f"{id(column)} {part}"
        if kind not in self.domains:
            name = column.name.removesuffix("_number") + (f"_{part}" if part in CALENDAR_PARTS else "")
            numbers = cache(lambda: part_of(column.value_numbers, part) if part else column.value_numbers)
            scale, ids = scale or _scale(column, part), range(len(column.values))
            self.domains[kind] = Domain(
                name, scale, column.values, lambda codes: numbers()[codes], ids, _may_expire(column, part)
            )
        return kind


def _may_expire(column: Column, part: str) -> bool:
    if column.is_date:
        return part in ("", "year")
    return is_reference(column.heading) or says_year(column.heading)


def _scale(column: Column, part: str) -> Scale:
    if part:
        return "days" if part == "days" else "part"
    if column.numeric:
        return "date" if column.is_date else "quantity"
    return "category"
