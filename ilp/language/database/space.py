"""The rows of a database's table as examples."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from math import inf
from typing import cast

import numpy as np

from ilp.formats.names import says_birth
from ilp.language.database.calls import DatabaseCalls
from ilp.language.database.entities import Field, Route
from ilp.language.database.routes import lead_of, many_routes, single_routes
from ilp.language.database.tables import table_entities
from ilp.language.database.text import without_repeats
from ilp.language.features.kinds import Branching, Domain, Feature, Timing, calls_in
from ilp.language.features.space import Space
from ilp.language.features.values import EXAMPLE, Reached
from ilp.language.limits import LimitCheck
from ilp.language.prices import Prices
from ilp.language.refinement.parts import Part
from ilp.language.refinement.reach import NEAREST_WORK, Reach
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.logic.clauses import Clause, folded, unfolded
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Var
from ilp.phrases import listing
from ilp.prose.english import one
from ilp.relations.sources import Relations
from ilp.task.bias import Language, Limits, Mode
from ilp.task.database import MOST_LINKS
from ilp.task.table import ROW
from ilp.task.task import Task
from ilp.task.timeline import Timeline

REACH = Reach(NEAREST_WORK, MOST_LINKS, 200, rich=False)
"""The routes are few and known, so nearly every cell along them can be offered."""


class DatabaseSpace(Space):
    """An example is the number of a row. With a `timeline`, each sees only what is earlier."""

    is_relation, reach = False, REACH
    most_related = inf
    """Its routes have been chosen with their sizes in mind."""

    def __init__(
        self, task: Task, use: frozenset[Predicate] | None, timeline: Timeline | None, effort: float
    ) -> None:
        assert task.database
        self._cells = task.database.known
        self.root, self.clock = table_entities(task, use, timeline)
        self._many, relations = many_routes(self.root, effort), Relations(task)
        self._calls = calls = DatabaseCalls(self.root, self.clock, relations)
        for start in ((), *self._many):
            for route in single_routes(self.root, start):
                calls.add(route)
        head, rows = Mode(self.root.name, ("+",), (ROW,)), frozenset(calls.row_types.values())
        language = Language(
            head, tuple(calls.modes), False, False, Limits(), {}, frozenset(), rows, {}, frozenset()
        )
        vocabulary = Vocabulary(language, relations, Prices(task, language), doubts=False)
        super().__init__(vocabulary, LimitCheck(task, language))
        self.columns = calls.columns

    @property
    def related(self) -> float:
        return max((each.rows for each in self._many.values() if not each.is_long), default=1)

    @property
    def longest(self) -> float:
        return max((each.rows for each in self._many.values() if each.is_long), default=1)

    def timing(self, goals: Part) -> Timing | None:
        clock, links = self.clock, self._calls.links
        if clock is None or any(goal.predicate not in links for goal in goals):
            return None
        route = links[goals[-1].predicate]
        ends = {len(links[goal.predicate]): cast(Var, goal.args[-1]) for goal in goals}
        dated = [length for length in range(lead_of(route) + 1, len(route) + 1) if route[length - 1].dated_by]
        if not dated or len(goals) != len(route):
            return None

        def first_ticks(rows: Mapping[Var, Ids]) -> Ids:
            ticks = [clock.rows_first_seen(route[length - 1])[rows[ends[length]]] for length in dated]
            return np.asarray(np.max(ticks, axis=0))

        last = dated[-1]
        now = self._calls.time(EXAMPLE, (), clock.route, clock.field)
        time = self._calls.time(ends[last], route[:last], *route[last - 1].dated_by[0])
        return Timing(now, time, lead_of(route), clock.ticks, first_ticks, self._many[route].is_long)

    def domain(self, kind: str) -> Domain | None:
        return self._calls.domains.get(kind)

    def rows_named(self, call: Predicate) -> str | None:
        if call in self._calls.users:
            return self._calls.users[call].name
        entity = self._calls.links[call][-1].target
        return None if entity.is_passage else entity.name

    def may_repeat(self, call: Predicate) -> bool:
        return call in self._calls.users and self.relations.may_repeat(self._calls.users[call])

    def written(self, clause: Clause) -> Clause:
        meanings = self._calls.meanings
        whole = unfolded(clause, [meanings[call]() for call in clause.calls if call in meanings])
        return folded(without_repeats(whole, self._cells))

    def notes(self, used: Sequence[Feature], examples: Ids) -> Iterator[str]:
        """Which rows rules with these features see, where rows have dates."""
        root, clock, links = self.root, self.clock, self._calls.links
        calls = dict.fromkeys(goal.predicate for feature in used for goal in calls_in(feature))
        routes = [links[call] for call in calls if call in links]
        if any(route[-1].target is root for route in routes):
            yield f"The rules read other rows of {root.name}: keep them in the tables that you predict on."
        if labelled := [route for route in routes if route[-1].target.requires]:
            days = labelled[0][-1].dated_by[0][1].margin
            unit = " days" if clock and clock.field.column.is_date else ""
            delay = f" of {days:g}{unit} ago or more" if days else ""
            yield f"The rules read the labels of earlier rows{delay}: keep them in the table to predict on."
        if clock:
            guarded = (route for route in routes if clock.guards(route) and route not in labelled)
            guards = [
                self._name((*route, *onward), date)
                for route in guarded
                for onward, date in route[-1].dated_by
            ]
            if guards:
                names, own = " and ".join(dict.fromkeys(guards)), self._name(clock.route, clock.field)
                yield f"The rules see only rows whose {names} is before {own}."
        elif root.dated_by:
            dates = {route: date for route in routes if (date := route[-1].target.dated_by)}
            later = [
                self._name(route, date)
                for route, date in dates.items()
                if self._has_later(route, date, examples)
            ]
            if later:
                own, names = self._name((), root.dated_by), " or ".join(dict.fromkeys(later))
                own_dates = [self._name((), each) for each in root.fields if each.column.is_date]
                others = [each for each in own_dates if each != own and not says_birth(each)]
                choice = f". If it is needed by another date, name that: {listing(others)}" if others else ""
                yield (
                    f"The rules read later rows: some have {one(names)} at or after the example's own {own}. "
                    f"If the answer is needed by then, use --before {own}{choice}."
                )

    def _has_later(self, route: Route, date: Field, examples: Ids) -> bool:
        """Whether some example leads to a row whose date is not before its own."""
        assert self.root.dated_by
        calls = {each: call for call, each in self._calls.links.items()}
        goals = tuple(Struct(calls[route[: n + 1]].name, (Var(n), Var(n + 1))) for n in range(len(route)))
        rows = Reached.of(self.relations, examples).below(Branching(goals, "")).bindings.values
        own = self.root.dated_by.column.numbers()[rows[Var(0)]]
        return bool((date.column.numbers()[rows[Var(len(route))]] >= own).any())

    def _name(self, route: Route, field: Field) -> str:
        return f"{(route[-1].target if route else self.root).name}.{field.column.heading}"
