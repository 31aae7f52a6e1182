"""What the user's own predicates, in Prolog files beside tables, read of those tables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator

from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, possible_calls
from ilp.logic.terms import Predicate, Struct, Term, Var, variables
from ilp.task.background import Background
from ilp.task.database import Database


class OwnPredicates:
    def __init__(self, database: Database, background: Background) -> None:
        self._database, self._infos = database, background.predicates()
        self._clauses: dict[Predicate, list[Clause]] = defaultdict(list)
        for file in background.loaded_files():
            for clause in background.engine.read_clauses(file):
                self._clauses[clause.head.predicate].append(clause)

    def __iter__(self) -> Iterator[Predicate]:
        return (each for each in self._infos if each.arity and each not in self._database.known)

    def table_of(
        self, predicate: Predicate, place: int = 0, callers: tuple[Predicate, ...] = ()
    ) -> str | None:
        """The table whose rows that argument names, if its clauses show it."""
        if predicate not in callers:
            for clause in self._clauses[predicate]:
                subject = clause.head.args[place]
                if isinstance(subject, Var):
                    for goal in called_goals(clause.body):
                        for inner in (n for n, arg in enumerate(goal.args) if arg == subject):
                            if goal.predicate in self._database.known:
                                table = self._table_named(goal, inner)
                            else:
                                table = self.table_of(goal.predicate, inner, (*callers, predicate))
                            if table:
                                return table
        return None

    def _table_named(self, goal: Struct, place: int) -> str | None:
        """The table whose row is named by that argument of one of the tables' relations."""
        facts = self._database.known[goal.predicate]
        table, column = self._database.tables[facts.table], facts.columns[place]
        if column is table.names or column.heading == table.key:
            return table.name
        for each in self._database.references:
            if (each.child, each.columns) == (table.name, (column.heading,)) and not facts.part:
                return (
                    each.parent if each.parent_columns == (self._database.tables[each.parent].key,) else None
                )
        return None

    def only_looks_up(self, predicate: Predicate, allowed: Collection[Predicate]) -> bool:
        """Whether it reads just `allowed` relations, of its first argument's row and rows it leads to."""
        return self._looks_up(predicate, {0}, {0}, allowed, ())

    def _looks_up(
        self,
        predicate: Predicate,
        given: set[int],
        rows: set[int],
        allowed: Collection[Predicate],
        callers: tuple[Predicate, ...],
    ) -> bool:
        """The places `given` are bound, and those among `rows` name a row."""
        if predicate in callers:
            return self._infos[predicate].calls.isdisjoint(self._database.known)
        if not self._clauses[predicate] or self._infos[predicate].changes_database:
            return False
        for clause in self._clauses[predicate]:
            args = clause.head.args
            if any(not isinstance(args[place], Var) for place in rows):  # A fact about a row has no date.
                return False
            bound: set[Term] = set(variables(tuple(args[place] for place in given)))
            named = {args[place] for place in rows}
            goals = list(called_goals(clause.body))
            if {p for p in possible_calls(clause.body) if p in self._infos} - {g.predicate for g in goals}:
                return False  # It calls something in a way that is not followed here.
            for goal in goals:
                if goal.predicate in self._database.known:
                    if goal.predicate not in allowed or goal.args[0] not in bound:
                        return False
                    named |= {arg for n, arg in enumerate(goal.args) if self._table_named(goal, n)}
                    bound.update(goal.args)
                elif goal.predicate in self._infos:
                    inputs = {n for n, arg in enumerate(goal.args) if arg in bound}
                    subjects = {n for n, arg in enumerate(goal.args) if arg in named}
                    if not self._looks_up(goal.predicate, inputs, subjects, allowed, (*callers, predicate)):
                        return False
                    bound.update(goal.args)
        return True
