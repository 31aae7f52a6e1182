"""The rows of a database's table as examples."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from math import inf

from ilp.language.database.calls import DatabaseCalls
from ilp.language.database.entities import Field, Route
from ilp.language.database.routes import many_routes, single_routes
from ilp.language.database.tables import table_entities
from ilp.language.database.text import without_repeats
from ilp.language.features.candidates import MOST_LINKS
from ilp.language.features.kinds import Branching, Domain, Feature, calls_in
from ilp.language.features.space import Space
from ilp.language.features.values import Reached
from ilp.language.limits import LimitCheck
from ilp.language.prices import Prices
from ilp.language.refinement.reach import NEAREST_WORK, Reach
from ilp.language.refinement.vocabulary import Vocabulary
from ilp.logic.clauses import Clause, folded, unfolded
from ilp.logic.rows import Ids
from ilp.logic.terms import Predicate, Struct, Var
from ilp.relations.sources import Relations
from ilp.task.bias import Language, Limits, Mode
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
        self.root, self._clock = table_entities(task, use, timeline)
        self._many, relations = many_routes(self.root, effort), Relations(task)
        self._calls = calls = DatabaseCalls(self.root, self._clock, relations)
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
        return max(self._many.values(), default=1)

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
        root, clock, links = self.root, self._clock, self._calls.links
        calls = dict.fromkeys(goal.predicate for feature in used for goal in calls_in(feature))
        routes = [links[call] for call in calls if call in links]
        if any(route[-1].target is root for route in routes):
            yield f"The rules read other rows of {root.name}: keep them in the tables that you predict on."
        if clock:
            guarded = (route for route in routes if clock.guards(route))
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
                yield (
                    f"The rules read later rows: some have a {names} at or after the example's own {own}. "
                    f"If the answer is needed by then, use --before {own}."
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
