"""Makes a program answer queries with unbound arguments, and finds the mode it needs where it cannot."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from itertools import chain

import numpy as np

from ilp.engine.client import OK
from ilp.logic.builtins import COMMITTING, GATHERING, INEQUALITIES, UNIFY
from ilp.logic.clauses import Clause
from ilp.logic.goals import called_goals, is_negation, is_test
from ilp.logic.rows import Rows
from ilp.logic.terms import Predicate, Row, Struct, Var, variables
from ilp.program.emit import emit
from ilp.program.ordering import Ordered, in_join_order, localise, order
from ilp.program.program import Program
from ilp.relations.sources import Relations
from ilp.search.options import Options
from ilp.task.closed_world import ClosedWorld
from ilp.task.kind import Kind
from ilp.task.task import Task

Places = frozenset[int]
_TRIAL_EXAMPLES = 200


class Arranger:
    """`world` is the closed world, where that supplies the negatives."""

    def __init__(self, task: Task, program: Program, options: Options, world: ClosedWorld | None) -> None:
        target = program.target
        self._task, self._target, self._options, self._world = task, target, options, world
        self._predicates = task.usable()
        self._tables = {p for clause in program.clauses for p in clause.calls if self._is_table(p)}
        # An invented relation over tables is as good as one.
        for invented in program.invented:
            if program.calls[invented] <= {*filter(self._is_table, program.needs), *self._tables, invented}:
                self._tables |= {invented} if _are_safe(program, invented) else set()
        clauses = tuple(map(localise, program.clauses))
        own = [clause for clause in clauses if clause.head.predicate == target]
        self._keeps_order = program.kind is Kind.FUNCTION or any(map(self._order_matters, own))
        datalog = (
            not self._keeps_order and any(c.is_recursive for c in own) and all(map(self._is_datalog, own))
        )
        self._program = replace(
            program, clauses=clauses, tabled=program.tabled | {target} if datalog else program.tabled
        )
        # Tabled Datalog ends in any order of literals, and gives every answer if each clause does.
        if datalog and not any(order(clause, (), {*self._tables, target}).starved for clause in own):
            self._tables.add(target)

    @cached_property
    def _relations(self) -> Relations:
        return Relations(self._task)

    def arranged(self) -> tuple[Program, tuple[Places, ...]]:
        """The program, and the places that each clause needs bound."""
        background = self._task.background
        with background.engine.program(emit(self._draft(), background)) as module:
            pairs = [self._arrange(clause, module) for clause in self._program.clauses]
        return replace(self._program, clauses=tuple(c for c, _ in pairs)), tuple(p for _, p in pairs)

    def _draft(self) -> Program:
        """The program with each test after its binders, which needs no trial."""
        clauses = (
            order(c, (), self._tables).clause if self._movable(c) else c for c in self._program.clauses
        )
        return replace(self._program, clauses=tuple(clauses))

    def _movable(self, clause: Clause) -> bool:
        return clause.head.predicate == self._target and not self._keeps_order

    def _arrange(self, clause: Clause, module: str) -> tuple[Clause, Places]:
        everything = frozenset(range(clause.head.predicate.arity))
        if clause.head.predicate != self._target:
            return clause, frozenset()
        if self._keeps_order:
            computes = self._program.kind is not Kind.RELATION
            return clause, everything - set(self._program.output_places if computes else ())
        if self._program.kind is Kind.RELATION and clause.canonical() not in map(
            Clause.canonical, self._options.start
        ):
            clause = self._guarded(self._joined(clause, module))
            self._tables |= set(filter(self._is_table, clause.calls))
        if found := self._working(clause, frozenset(), module):
            return found, frozenset()
        best, needed = clause, everything
        for place in sorted(everything, key=lambda each: (each in self._program.outputs, each), reverse=True):
            if len(needed) > 1 and (found := self._working(clause, needed - {place}, module)):
                best, needed = found, needed - {place}
        return best, needed

    def _working(self, clause: Clause, bound: Places, module: str) -> Clause | None:
        """An order of `clause` that answers rightly with only those places bound."""
        given = set(variables(tuple(clause.head.args[place] for place in bound)))
        orders = [order(clause, given, self._tables, calls_wait=wait) for wait in (False, True)]
        sure = (o.clause for o in orders if not o.starved)
        tried = (o.clause for o in dict.fromkeys(orders) if self._passes_trial(o, bound, module))
        return next(chain(sure, tried), None)

    def _passes_trial(self, ordered: Ordered, bound: Places, module: str) -> bool:
        """Only a trial shows whether rules can generate an argument. A test never can."""
        if any(is_test(literal) for literal in ordered.starved):
            return False
        examples = _spread(self._task.pos)
        head, body = ordered.clause.head, ordered.clause.body
        engine = self._task.background.engine
        return engine.call("ilp_measure", "generates", module, head, body, tuple(bound), examples) == "true"

    def _joined(self, clause: Clause, module: str) -> Clause:
        """Its tables in the order of their fan-out, if it has only tables and tests."""
        joins = [goal.predicate for goal in clause.body if not is_test(goal)]
        if self._options.search == "greedy" or len(joins) < 2 or not self._tables.issuperset(joins):
            return clause
        if self._target in joins or not all(self._is_listed(each, module) for each in joins):
            return clause
        return in_join_order(clause, len(self._task.pos) + len(self._task.neg or ()), self._relations)

    def _is_listed(self, table: Predicate, module: str) -> bool:
        """Whether its rows are at hand. Those of an invented one are asked for first."""
        if not self._relations.is_table(table):
            found = self._task.background.engine.all_answers(table, module)
            if (found.status == OK).all():
                self._relations.add_table(table, found.outputs)
        return self._relations.is_table(table)

    def _guarded(self, clause: Clause) -> Clause:
        """An argument that only negations and aggregates mention gets a table that lists its type."""
        binders = tuple(g for g in clause.body if not is_test(g) and g.predicate not in GATHERING)
        negations = tuple(g for g in clause.body if is_negation(g) or g.predicate in INEQUALITIES | GATHERING)
        loose = set(variables(negations)) - set(variables(binders))
        guards = {
            arg: Struct(table.name, (arg,))
            for place, arg in enumerate(clause.head.args)
            if isinstance(arg, Var) and arg in loose and (table := self._type_table(place))
        }
        longer = Clause(clause.head, (*guards.values(), *clause.body))
        most = self._options.limits.max_body or self._task.bias.limits.max_body
        return longer if most is None or longer.size - 1 <= most else clause

    def _type_table(self, place: int) -> Predicate | None:
        table = self._task.background.table
        examples = [rows.ids[:, place] for rows in (self._task.pos, self._task.neg) if rows is not None]
        values = self._world.domains[place] if self._world else np.concatenate(examples)
        fitting = (p for p in self._allowed_tables() if np.isin(values, table(p)).all())
        return min(fitting, key=lambda predicate: len(table(predicate)), default=None)

    def _allowed_tables(self) -> Iterator[Predicate]:
        bias, options = self._task.bias, self._options
        only = [names for names in (options.use, bias.predicates) if names is not None]
        for predicate in self._predicates:
            listed = predicate not in options.exclude and all(predicate in names for names in only)
            if predicate.arity == 1 and listed and self._is_table(predicate):
                yield predicate

    def _is_table(self, predicate: Predicate) -> bool:
        return predicate in self._predicates and self._task.background.is_table(predicate)

    def _order_matters(self, clause: Clause) -> bool:
        infos = (self._predicates.get(predicate) for predicate in clause.calls)
        return any(goal.predicate in COMMITTING for goal in clause.body) or any(
            info.changes_database for info in infos if info
        )

    def _is_datalog(self, clause: Clause) -> bool:
        """It builds no new terms, so it has finitely many answers, and it never negates its own relation."""
        goals = list(called_goals(clause.body))
        plain = all(
            goal.predicate in self._tables or goal.predicate in (UNIFY, self._target) or is_test(goal)
            for goal in goals
        )
        args = [arg for goal in (clause.head, *goals) for arg in goal.args]
        flat = all(isinstance(arg, Var) or next(variables(arg), None) is None for arg in args)
        negated = {goal.predicate for goal in called_goals(filter(is_negation, clause.body))}
        return plain and flat and self._target not in negated


def _are_safe(program: Program, predicate: Predicate) -> bool:
    """Whether its clauses bind their heads' variables, and build no terms."""
    own = [clause for clause in program.clauses if clause.head.predicate == predicate]
    return all(set(clause.head.args) <= set(variables(clause.body)) for clause in own)


def _spread(rows: Rows | None) -> tuple[Row, ...]:
    return tuple(rows.take(slice(None, None, len(rows) // _TRIAL_EXAMPLES + 1))) if rows else ()
